// Predict, then run: an answer loads the experiment that settles the question.

import { open } from "./link.js";
import { element, emit, on } from "./page.js";
import { holdInPlace } from "./streamlit.js";

const given = new Map(); // for each question of this visit, the place of the answer

function questionBox({ id, prompt, href, answers }) {
  const feedback = element("p", { className: "lab-remark", role: "status" });
  const buttons = answers.map(({ text }) => element("button", { type: "button", innerHTML: text }));
  const run = (event) => {
    event?.preventDefault();
    feedback.scrollIntoView({ block: "nearest" });
    holdInPlace(feedback);
    open(href);
  };
  const showAnswer = () => {
    const answer = answers[given.get(id)];
    buttons.forEach((button, place) => (button.ariaPressed = place === given.get(id)));
    if (!answer) return;
    feedback.className = `lab-remark lab-${answer.correct ? "right" : "note"}`;
    feedback.innerHTML = `<strong>${answer.correct ? "Right." : "Not quite."}</strong> ${answer.feedback} `;
    feedback.append(element("a", { href, onclick: run }, "See it in the experiment"));
  };
  for (const [place, button] of buttons.entries()) {
    button.onclick = () => {
      given.set(id, place);
      showAnswer();
      emit("answer");
      run();
    };
  }
  showAnswer();
  const parts = [element("p", { innerHTML: prompt }), element("div", {}, ...buttons), feedback];
  return element("div", { className: "lab-question" }, ...parts);
}

export function mount(root, { questions }) {
  root.append(...questions.map(questionBox));
}

// A dot for each of a lesson's questions, filled once it is answered. Nothing until the first is.
export function markCourse(root, data, signal) {
  const mark = () => {
    for (const marks of root.querySelectorAll("[data-questions]")) {
      const done = marks.dataset.questions.split(" ").map((id) => given.has(id));
      const [dots, count] = [done.map((is) => (is ? "●" : "○")).join(""), done.filter(Boolean).length];
      marks.textContent = count ? `${dots} ${count} of ${done.length} questions answered` : "";
    }
  };
  on("answer", mark, signal);
  mark();
}
