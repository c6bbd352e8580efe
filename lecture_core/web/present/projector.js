// Projector mode: the clicker's bar and the drawer of controls. A page with no stage is a title card.

import { ACTIVITY, activityAsk, hasAnswer, questionsHere, whyNoVote } from "../core/asking.js";
import { fillChooser } from "../course/tour-links.js";
import { actionButton, assign, element, find, findAll, onActions } from "../page/dom.js";
import { mountClassPicture } from "./class-picture.js";
import { QuestionPanel } from "./question-panel.js";

/** @import { App } from "../core/app.js" */

/**
 * @param {App} app
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export function mountProjector(app, root, signal) {
  const { tab, guide, clicker, course, events } = app;
  const modes = document.documentElement.classList;
  const stage = findAll(root, ".lab-stage").at(0);
  const panel = new QuestionPanel(app, root, signal);
  const title = element("h2");
  const caption = element("p", { className: "lab-caption" });
  const noVote = element("p", { className: "lab-no-vote", role: "status" });
  const count = element("span", { role: "status" });
  const select = element("select", { ariaLabel: "Tour", onchange: () => guide.choose(select.value) });
  const back = actionButton("back", "Back");
  const next = actionButton("next", "Next");
  const ask = actionButton("ask", "Ask");
  const activity = actionButton("activity", "");
  const drawer = actionButton("drawer", "Controls");
  const bar = element(
    "div",
    { className: "lab-clicker" },
    select,
    ...(stage ? [drawer, activity, ask] : []),
    back,
    count,
    next,
  );
  if (stage) {
    find(stage, ".lab-desk").append(bar);
    stage.append(panel.element);
    mountClassPicture(app, stage, signal);
    find(stage, ".lab-asides").prepend(caption, noVote);
  } else {
    const hint = element("p", { className: "lab-hint" }, "Exit opens this page.");
    bar.prepend(noVote);
    root.append(element("div", { className: "lab-card" }, title, caption, panel.element, hint, bar));
  }

  function draw() {
    if (modes.contains("lab-projector") !== tab.projector) {
      modes.toggle("lab-projector", tab.projector);
      events.emit("projector");
      events.emit("theme");
    }
    panel.draw();
    if (!tab.projector) return;
    const { tour, question } = clicker;
    const { stop, here } = guide;
    const { asked, steps } = tab.memory;
    const { before, at, after } = guide.position(tour);
    assign(count, { textContent: `${at === null ? "–" : at + 1} / ${tour.stops.length}`, title: tour.title });
    assign(back, { disabled: before < 0 && !steps.length });
    const offered = activityAsk(app)?.activity;
    const hasMore = question && !asked?.revealed && (hasAnswer(question) || app.host.server);
    assign(next, { disabled: after >= tour.stops.length && !hasMore });
    const isAsking = Boolean(question && !question.activity);
    assign(ask, { disabled: !questionsHere(app).length, ariaPressed: String(isAsking) });
    const isActive = Boolean(question?.activity);
    assign(activity, { hidden: !offered, textContent: `Class ${offered}`, ariaPressed: String(isActive) });
    assign(noVote, { textContent: asked?.revealed ? "" : whyNoVote(app) });
    if (select.value !== tour.name) fillChooser(select, [...course.tours, course.presets], tour.name);
    if (stage) {
      // An answer loads its own picture, which the stop's caption does not describe.
      assign(caption, { textContent: asked?.revealed && question?.href ? "" : (stop?.own.note ?? "") });
    } else {
      const isCard = here?.link === course.outline.cardLink;
      assign(title, { textContent: (isCard ? stop?.own.title : (stop ?? here)?.title) ?? "" });
      assign(caption, { textContent: (stop ?? here)?.note ?? "" });
      clicker.fetchNext();
    }
  }

  /** @param {string | null} id */
  function put(id) {
    clicker.ask(id);
    events.emit("votes");
  }

  function nextQuestion() {
    const ids = questionsHere(app).map(({ id }) => id);
    return ids[(ids.indexOf(clicker.question?.id ?? "") + 1) % ids.length];
  }

  events.on(["address", "frame", "projector", "tours", "material", "votes"], draw, signal);
  events.on("projector", () => clicker.fetchNext(), signal);
  onActions(
    root,
    {
      back: () => clicker.step(-1),
      next: () => clicker.step(1),
      drawer: () => (drawer.ariaPressed = String(stage?.classList.toggle("lab-drawer"))),
      ask: () => put(ask.ariaPressed === "true" ? null : nextQuestion()),
      activity: () => put(activity.ariaPressed === "true" ? null : ACTIVITY),
      another: () => put(nextQuestion()),
    },
    signal,
  );
  signal.addEventListener("abort", () => {
    // On the way to the next stop the mode stays on, so that the page does not flash.
    if (!tab.href.includes("projector=")) modes.remove("lab-projector");
  });
  draw();
  setTimeout(() => signal.aborted || clicker.pageHasCome());
}
