// Projector mode: a clicker steps through the presets, and a question can be put to the room.

import { keyOf, linkOf, open, remember, state } from "./link.js";
import { base, element, emit, on, onActions, openDialog } from "./page.js";
import { typeset } from "./prose.js";
import { shuffled } from "./questions.js";

const KEYS = { PageDown: 1, PageUp: -1 };
const modes = document.documentElement.classList;

function askTheRoom(root, questions) {
  const [tabs, body] = [element("div", { className: "lab-presets" }), element("div", { className: "lab-room" })];
  const button = (label, onclick) => element("button", { type: "button", onclick }, label);
  let [asked, revealed] = [questions[0], false];
  const put = (question, reveal) => {
    [asked, revealed] = [question, reveal];
    [...tabs.children].forEach((tab, index) => (tab.ariaPressed = questions[index] === question));
    const answers = shuffled(question.answers, question.id).map(({ text, feedback, correct }) =>
      reveal && correct ? `<li class="lab-right"><b>${text}</b> — ${feedback}</li>` : `<li>${text}</li>`,
    );
    body.innerHTML = `<p>${question.prompt}</p><ol type="A">${answers.join("")}</ol>`;
    typeset(body);
    toggle.textContent = reveal ? "Hide the answer" : "Show the answer";
  };
  const toggle = button("", () => put(asked, !revealed));
  const run = button("Run the experiment", () => {
    dialog.close();
    open(asked.href, { step: asked.href });
  });
  tabs.append(...questions.map((question, index) => button(`Question ${index + 1}`, () => put(question, false))));
  put(asked, false);
  const dialog = openDialog(root, "Predict", tabs, body, toggle, Object.assign(run, { className: "lab-primary" }));
}

export function mountProjector(root, { address, steps, questions }, signal) {
  const isThisLesson = (url) => new URL(url, base).pathname === base.pathname + address;
  const inView = (step) => isThisLesson(step) && linkOf(step).view === state.view.id;
  const shows = (link) => (step) => inView(step) && keyOf(linkOf(step)) === keyOf(link);

  // After a slider has moved, the clicker counts from the preset that was last on show in this view.
  function step(direction) {
    if (!isThisLesson(location.href)) return; // the next lesson is on its way
    const first = steps.findIndex(inView);
    const before = shows(state.view.opening)(steps[first]) ? first : first - direction / 2 - 0.5;
    const last = steps.indexOf(state.memory.step);
    const next = steps[(last >= 0 && inView(steps[last]) ? last : before) + direction];
    if (next) open(new URL(next, base), { step: next });
  }

  on("frame", ({ link }) => {
    // A view opens before its presets, even if one of them is the same picture.
    const shown = keyOf(link) !== keyOf(state.view.opening) && steps.find(shows(link));
    if (shown && link === state.link && !state.gesture) remember({ step: shown });
  }, signal);

  const apply = () => {
    if (modes.contains("lab-projector") === state.projector) return;
    modes.toggle("lab-projector", state.projector);
    emit("projector");
    emit("theme");
  };
  on("link", apply, signal);
  on("projector", apply, signal);

  const press = (event) => {
    if (!state.projector || !KEYS[event.key]) return;
    event.preventDefault(); // a slider keeps the focus after a drag, and would take the key for itself
    if (!event.repeat && !document.querySelector("dialog[open]")) step(KEYS[event.key]);
  };
  addEventListener("keydown", press, { capture: true, signal });
  const ask = () => {
    const own = questions.filter(({ view }) => view === state.view.id);
    askTheRoom(root, own.length ? own : questions);
  };
  onActions(root, { back: () => step(-1), next: () => step(1), ask }, signal);
  // On the way to the next lesson the mode stays on, so that the page does not flash.
  signal.addEventListener("abort", () => linkOf(location.href).projector || modes.remove("lab-projector"));
}
