// The stage: it shows the controls of the link's view, and paints each frame that arrives.

import { ChartRow } from "../charts/row.js";
import { Follower } from "../core/follower.js";
import { assign, find, findAll, onActions, setHtml, targetOf } from "../page/dom.js";
import { Controls } from "./controls.js";
import { mountDrawings } from "./drawings.js";
import { Play } from "./play.js";
import { sampleActions, showSampleNote } from "./sample.js";

/**
 * @import { DisplayPart, Frame, SettingsPart, ViewData } from "../contract.js"
 * @import { App } from "../core/app.js"
 * @import { Status } from "../core/events.js"
 * @import { FixedFrames } from "../core/follower.js"
 * @import { Picture } from "../core/picture.js"
 */

const STATUS = {
  busy: "The server is busy, so this is still the last picture. Trying again…",
  lost: "The connection is lost, so this is still the last picture. It will catch up when the server is back.",
  unreachable: "No picture can be had, because this app’s address lab-frames does not answer as it should.",
  stopped: "Stopped before the first picture.",
  absent: "This picture was not exported. It needs the live app.",
};
/** @type {DisplayPart} */
const NOTHING = { charts: [], summary: "", warnings: "", table: "", tuned: {}, offered: {}, met: false };

/**
 * The charts give way to a warning, but not under the pointer.
 * @param {HTMLElement} stage
 * @param {HTMLElement} charts
 * @param {AbortSignal} signal
 */
function holdStillInDrags(stage, charts, signal) {
  stage.addEventListener("pointerdown", (event) => {
    if (targetOf(event, "[type=range], .lab-handle"))
      charts.style.flex = `0 0 ${charts.getBoundingClientRect().height}px`;
  });
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, () => charts.style.removeProperty("flex"), { signal });
  }
}

export class Stage {
  /** @type {Controls | null} */
  #controls = null;
  /** @type {ViewData | null} The view whose charts are on show. */
  #charted = null;
  /** Whether the visitor has moved a pointer or pressed a key on this page. */
  #isReached = false;
  #app;
  #root;
  #play;

  /**
   * @param {App} app
   * @param {Picture} picture
   * @param {HTMLElement} root
   * @param {AbortSignal} signal
   * @param {FixedFrames} [fixed]
   */
  constructor(app, picture, root, signal, fixed) {
    const { events } = app;
    this.#app = app;
    this.#root = root;
    this.picture = picture;
    this.follower = new Follower(app, picture, signal, fixed);
    this.#play = new Play(events, picture, this.follower, signal);
    this.charts = new ChartRow(app, this.part("charts"), signal, { picture, onRest: () => this.#rest() });
    events.on("link", () => this.#showLink(), signal);
    events.on(["address", "tours"], () => this.charts.showAlone(this.#chartAlone), signal);
    events.on("frame", (frame) => this.#showFrame(frame), signal);
    events.on("status", (status) => this.#showStatus(status), signal);
    mountDrawings(app, picture, this.part("drawings"), signal);
    onActions(
      root,
      {
        more: (pressed) => this.unfold(pressed.ariaExpanded !== "true"),
        readouts: () => {
          this.part("summary").classList.toggle("lab-unfolded");
          this.#markUnfolded();
        },
        retreat: () => picture.retreat(),
        stop: () => this.follower.stop(),
        resume: () => this.follower.resume(),
        ...sampleActions(picture),
      },
      signal,
    );
    // A hall that only opens a link must not fetch every position of its slider.
    const reach = () => {
      if (this.#isReached) return;
      this.#isReached = true;
      if (!this.follower.isBehind) this.#fetchAhead();
    };
    for (const type of ["pointermove", "pointerdown", "keydown"])
      addEventListener(type, reach, { signal, once: true });
    holdStillInDrags(this.part("stage"), this.part("picture"), signal);
    this.part("panel").onclick = (event) => {
      const preset = targetOf(event, "[data-preset]")?.dataset.preset;
      if (preset) picture.show(picture.view.presets[preset].link);
    };
  }

  /** @param {string} name Its class, without the prefix. */
  part(name) {
    return find(this.#root, `.lab-${name}`);
  }

  /** They are made anew for another view, or for a stop that chooses others. */
  get controls() {
    const { guide } = this.#app;
    const { stop } = guide;
    const chosen = stop?.id === guide.here?.id ? (stop?.controls ?? []) : [];
    if (this.#controls?.view !== this.picture.view || this.#controls.chosen.join() !== chosen.join()) {
      this.#controls = new Controls(this.picture, this.part("panel"), chosen, () => this.#fetchAhead());
    }
    return this.#controls;
  }

  /** An answer's experiment has charts of its own. */
  get #chartAlone() {
    const { guide, tab, clicker } = this.#app;
    const isAnswer = tab.memory.asked?.revealed && clicker.question?.href;
    return isAnswer ? 0 : (guide.stop?.chart ?? 0);
  }

  /** @param {boolean} isOpen */
  unfold(isOpen) {
    find(this.#root, "#lab-more").hidden = !isOpen;
    find(this.#root, "[data-action=more]").ariaExpanded = String(isOpen);
    // Only the stage scrolls to it. On a phone that would carry the reader away from the text.
    this.part("stage").scrollTo(0, isOpen ? this.part("stage").scrollHeight : 0);
  }

  #markUnfolded() {
    const summary = this.part("summary");
    assign(summary.querySelector("button"), {
      ariaExpanded: String(summary.classList.contains("lab-unfolded")),
    });
  }

  #fetchAhead() {
    this.follower.fetchAhead(() => this.controls.neighbours());
  }

  #showLink() {
    const { link, frameOfView } = this.picture;
    this.part("stage").toggleAttribute("data-behind", this.follower.isBehind);
    this.part("stage").classList.toggle("lab-drafted", this.follower.showsDraft);
    this.controls.write(frameOfView);
    assign(this.#root.querySelector("[data-action=pin]"), { ariaPressed: String("pin" in link) });
    assign(this.#root.querySelector("[data-action=keep]"), { ariaPressed: String("kept" in link) });
  }

  /** @param {SettingsPart} settings */
  #showSettings(settings) {
    const { link, preset, overlays, notes } = settings;
    this.controls.arrange(link, "commit" in settings);
    this.#play.standBy(this.controls.lead);
    this.#showLink();
    for (const each of findAll(this.#root, "[data-preset]")) {
      assign(each, { ariaPressed: String(each.dataset.preset === preset?.id) });
    }
    setHtml(this.part("preset-note"), preset?.note ?? "");
    setHtml(this.part("overlays"), overlays);
    setHtml(this.part("link-notes"), notes);
    if (!this.follower.isBehind || "progress" in settings) {
      showSampleNote(this.part("sample"), this.picture, settings, this.#app.tab.memory.carried);
    }
  }

  /** @param {DisplayPart} display */
  #showDisplay({ charts, summary, warnings, table, met }) {
    const { view, gesture } = this.picture;
    this.charts.show(charts, { isMoving: gesture !== null, isNewView: view !== this.#charted });
    this.#root.style.setProperty("--rows", String(Math.max(0, ...charts.map(({ rows }) => rows))));
    this.#charted = charts.length ? view : null;
    this.part("summary").classList.toggle("lab-met", met);
    setHtml(this.part("summary"), summary);
    this.#markUnfolded();
    setHtml(this.part("warnings"), warnings);
    setHtml(this.part("results"), table);
  }

  /** @param {Frame} frame */
  #showFrame(frame) {
    assign(this.part("status"), { hidden: true });
    this.#showSettings(frame);
    this.#showDisplay(frame);
  }

  /** @param {Status} status */
  #showStatus(status) {
    const box = this.part("status");
    box.hidden = false;
    box.dataset.kind = status.kind;
    if (status.kind === "working") {
      const [share, task] = status.report.progress;
      assign(find(box, "span"), { textContent: `${task}…` });
      find(box, "progress", HTMLProgressElement).value = share;
      this.#showSettings(status.report);
      if (!this.picture.frameOfView) this.#showDisplay(NOTHING);
      return;
    }
    assign(find(box, "span"), { textContent: STATUS[status.kind] });
    if (status.kind === "absent") {
      this.#showDisplay(NOTHING);
      setHtml(this.part("preset-note"), "");
    }
    this.#showLink();
  }

  #rest() {
    // A screen reader hears the sentence now, and not at each step.
    assign(this.part("spoken"), {
      textContent: this.#root.querySelector(".lab-sentence")?.textContent ?? "",
    });
    if (!this.follower.isBehind && this.#isReached) this.#fetchAhead();
  }
}
