// The class's own samples or attempts, which take the place of the stage's charts.

import { ChartRow } from "../charts/row.js";
import { element, setHtml } from "../page/dom.js";

/**
 * @import { App } from "../core/app.js"
 * @import { Poll } from "../core/votes.js"
 */

/**
 * @param {App} app
 * @param {HTMLElement} stage
 * @param {AbortSignal} signal
 */
export function mountClassPicture(app, stage, signal) {
  const { votes, clicker, tab, events } = app;
  const summary = element("div");
  const charts = element("div", { className: "lab-charts" });
  const box = element("div", { className: "lab-class" }, charts, summary);
  /** @type {ChartRow | undefined} */
  let row;
  let drawn = { poll: "", changes: -1 };
  let isFetching = false;

  /** Moving a slider brings back the stage. Attempts stay hidden while they could be copied. */
  function wanted() {
    const activity = clicker.question?.activity;
    const poll = activity && votes.on(clicker.topic).findLast(({ request }) => request.link === tab.path);
    return poll && !(activity === "attempts" && poll.isOpen) ? poll : null;
  }

  /**
   * @param {Poll} poll
   * @param {number} changes
   */
  async function fetchPicture(poll, changes) {
    isFetching = true;
    const picture = await votes.pictureOf(poll).catch(() => null); // the next count tries again
    isFetching = false;
    if (!picture || signal.aborted) return;
    drawn = { poll: poll.id, changes };
    row ??= new ChartRow(app, charts, signal);
    place();
    setHtml(summary, picture.summary);
    row.show(picture.charts, { isMoving: poll.isOpen });
  }

  function place() {
    const isShown = wanted()?.id === drawn.poll;
    if (isShown && !box.isConnected) stage.append(box);
    if (!isShown) box.remove();
  }

  function draw() {
    const poll = wanted();
    const changes = poll && votes.tallies.get(poll.id)?.changes;
    place();
    if (!poll || typeof changes !== "number" || isFetching) return;
    if (poll.id !== drawn.poll || changes !== drawn.changes) fetchPicture(poll, changes);
  }

  events.on(["votes", "frame", "address", "projector"], draw, signal);
}
