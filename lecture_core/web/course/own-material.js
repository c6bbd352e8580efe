// A stop's card and own question, for someone who reads the tour alone.

import { ownAsk } from "../core/asking.js";
import { LETTERS } from "../core/questions.js";
import { element } from "../page/dom.js";
import { typeset } from "../page/prose.js";

/**
 * @import { App } from "../core/app.js"
 * @import { Ask } from "../core/asking.js"
 * @import { Stop } from "../core/course.js"
 */

/**
 * It is no part of the course, so progress does not record it.
 * @param {App} app
 * @param {Ask} question
 */
function ownQuestionBox(app, { prompt, options, right, explanation }) {
  const feedback = element("p", { className: "lab-remark", role: "status" });
  const choose = (/** @type {number} */ chosen) => {
    buttons.forEach((each, option) => (each.ariaPressed = String(option === chosen)));
    const verdict = chosen === right ? "Right." : `Not quite: the answer is ${LETTERS[right]}.`;
    feedback.className = `lab-remark lab-${chosen === right ? "right" : "note"}`;
    feedback.innerHTML = right < 0 ? explanation : `<strong>${verdict}</strong> ${explanation}`;
    typeset(app, feedback);
  };
  /** @type {HTMLElement[]} */
  const buttons = options.map((text, option) => {
    const innerHTML = `${LETTERS[option]}. ${text}`;
    return element("button", {
      type: "button",
      innerHTML,
      ariaPressed: "false",
      onclick: () => choose(option),
    });
  });
  const box = element("div", { className: "lab-question", role: "group", ariaLabel: "A question" });
  box.append(element("p", { innerHTML: prompt }), element("div", {}, ...buttons), feedback);
  return box;
}

/**
 * @param {App} app
 * @param {HTMLElement} box
 * @param {Stop | null} stop
 */
export function showOwnMaterial(app, box, stop) {
  const card = stop && app.material.of(stop).card;
  const question = stop && ownAsk(app, stop);
  box.replaceChildren(
    ...(card ? [element("div", { className: "lab-own-card", innerHTML: card })] : []),
    ...(question ? [ownQuestionBox(app, question)] : []),
  );
  typeset(app, box);
}
