// A question: the student commits to an option, and gets that option's own feedback.

import { shuffled } from "../core/questions.js";
import { element, isModified } from "../page/dom.js";
import { typeset } from "../page/prose.js";

/**
 * @import { AnswerData, ChoiceData, QuestionData, ViewLink } from "../contract.js"
 * @import { App } from "../core/app.js"
 */

/**
 * The blocks after a question, which tend to answer it.
 * @param {Element} place
 */
export function answeringBlocks({ nextElementSibling: next }) {
  const blocks = [next, next?.matches("h2") ? next.nextElementSibling : null];
  return blocks.filter((block) => block instanceof HTMLElement).filter((block) => block.matches("h2, p"));
}

/**
 * A typeset formula gives its button no name, so the LaTeX stands in.
 * @param {{ text: string }} answer
 */
export function nameOfOption({ text }) {
  const option = element("span", { innerHTML: text });
  return option.querySelector(".lab-math") ? option.textContent : null;
}

/** @param {ChoiceData} choice */
export function labelledPrompt({ label, prompt }) {
  const made = element("p", { innerHTML: ` ${prompt}` });
  made.prepend(element("b", {}, label));
  return made;
}

/** @param {ViewLink} view */
export function studyLink({ href, title }) {
  return element("a", { href }, `Study “${title}”`);
}

/**
 * @param {App} app
 * @param {ChoiceData} choice
 * @param {object} options
 * @param {(answer: AnswerData, box: HTMLElement) => void} [options.onChoose]
 * @param {HTMLElement} [options.link] It follows the feedback.
 * @param {boolean} [options.isReview] An earlier answer is then not shown, and the first choice counts anew.
 */
export function choiceBox(app, choice, { onChoose, link, isReview = false }) {
  const { progress } = app;
  const answers = shuffled(choice.answers, choice.id, progress.record.salt.value);
  const feedback = element("p", { className: "lab-remark", role: "status" });
  const buttons = answers.map((answer) =>
    element("button", {
      type: "button",
      innerHTML: answer.text,
      ariaLabel: nameOfOption(answer),
      ariaPressed: "false",
      onclick: () => choose(answer),
    }),
  );
  const box = element("div", { className: "lab-question", role: "group", ariaLabel: "A question" });
  box.append(labelledPrompt(choice), element("div", {}, ...buttons), feedback);
  let isFirst = true;

  /** @param {AnswerData} answer */
  function show(answer) {
    buttons.forEach((each, index) => (each.ariaPressed = String(answers[index] === answer)));
    feedback.className = `lab-remark lab-${answer.correct ? "right" : "note"}`;
    feedback.innerHTML = `<strong>${answer.correct ? "Right." : "Not quite."}</strong> ${answer.feedback} `;
    feedback.append(link ?? "");
    return typeset(app, feedback);
  }

  /** @param {AnswerData} answer */
  async function choose(answer) {
    progress.answer(choice.id, answer, isReview && isFirst);
    isFirst = false;
    onChoose?.(answer, box);
    await show(answer);
    feedback.scrollIntoView({ block: "nearest" });
  }

  const earlier = answers.find(({ id }) => id === progress.record.answers[choice.id]?.choice);
  if (earlier && !isReview) show(earlier);
  return box;
}

/**
 * A question that an experiment settles.
 * @param {App} app
 * @param {QuestionData} question
 * @param {(box: HTMLElement) => void} run Shows the experiment.
 * @param {boolean} [isReview]
 */
export function questionBox(app, question, run, isReview = false) {
  const link = element("a", { href: question.href }, "See it in the experiment");
  const box = choiceBox(app, question, { onChoose: (_, own) => run(own), link, isReview });
  link.onclick = (event) => {
    if (isReview || isModified(event)) return;
    event.preventDefault();
    run(box);
  };
  return box;
}
