// The order of a question's options, and which questions a review asks.

/**
 * @import { ChoiceData, QuestionData, ReviewData } from "../contract.js"
 * @import { ProgressRecord } from "./progress-format.js"
 */

export const LETTERS = "ABCDEF";
const MIX = 5;
/** A question that was corrected is not asked again for this long. */
const REST_MS = 24 * 60 * 60 * 1000;

/**
 * An order that differs between salts and names, and holds for each.
 * @template {{ id: string }} Item
 * @param {Item[]} items
 * @param {string} name
 * @param {number} salt
 */
export function shuffled(items, name, salt) {
  const rank = (/** @type {Item} */ { id }) =>
    [...`${salt}${name}${id}`].reduce((hash, letter) => {
      const mixed = Math.imul(hash ^ (letter.codePointAt(0) ?? 0), 0x85ebca6b);
      return mixed ^ (mixed >>> 15);
    }, 1);
  return items.toSorted((one, other) => rank(one) - rank(other));
}

/**
 * Where options have letters, a room and its handouts must agree on them.
 * @param {ChoiceData} question
 */
export function lettered({ answers, id }) {
  return shuffled(answers, id, 0);
}

/**
 * @param {ReviewData} review
 * @param {ProgressRecord} progress
 * @param {Date} now
 */
export function toReview({ questions, situations, topics }, { answers, views, salt }, now) {
  /** @typedef {(question: QuestionData) => boolean} Test */
  /** @type {(choice: ChoiceData) => boolean} */
  const isMissed = ({ id }) => id in answers && answers[id].missedAt > answers[id].passedAt;
  /** @type {Test} */
  const isResting = ({ id }) =>
    id in answers && answers[id].missedAt > 0 && +now - answers[id].passedAt < REST_MS;
  /** @type {Test} */
  const isOpen = (question) => !isMissed(question) && !isResting(question);
  /** @type {Test} */
  const isMet = ({ lesson }) => Object.keys(views).some((view) => view.startsWith(`${lesson}.`));
  /** @type {(list: QuestionData[], test: Test) => QuestionData[]} */
  const preferring = (list, test) => list.toSorted((one, other) => +test(other) - +test(one));

  // The mix changes from day to day.
  const core = questions.filter((question) => question.core && isOpen(question));
  const mix = preferring(shuffled(core, now.toDateString(), salt.value), ({ id }) => id in answers);
  const fromExercises = topics.flatMap(({ title, views, situations }) =>
    situations.map(({ view, choice }) => ({ ...choice, label: title, study: views[view] })),
  );
  return {
    missed: [...questions, ...situations, ...fromExercises].filter(isMissed),
    mix: mix.slice(0, MIX),
    situations: preferring(situations.filter(isOpen), isMet).map((question) =>
      isMet(question) ? question : { ...question, label: "From a lesson that you have not opened" },
    ),
  };
}
