// What can be put to the class where the lecturer is: questions, and an activity on the picture.

import { lettered, LETTERS } from "./questions.js";

/**
 * @import { ChoiceData, QuestionData } from "../contract.js"
 * @import { App } from "./app.js"
 * @import { Stop } from "./course.js"
 */

/**
 * The texts are HTML.
 * @typedef {object} Ask
 * @property {string} id
 * @property {string} prompt
 * @property {string[]} options In the order of their letters. An activity has none.
 * @property {number} right The index of the right option, or -1.
 * @property {string} explanation
 * @property {string | null} href The experiment that answers it.
 * @property {"samples" | "attempts"} [activity]
 */

export const OWN = "own";
export const ACTIVITY = "activity";
const TASKS = {
  samples: "Everyone draws a sample of their own, and fits the model to it.",
  attempts: "Everyone sets the coefficients by hand. How near can you come to the solver?",
};

/**
 * @param {ChoiceData & Partial<QuestionData>} question
 * @returns {Ask}
 */
export function lessonAsk(question) {
  const answers = lettered(question);
  const right = answers.findIndex(({ correct }) => correct);
  const { name: id = "", prompt, href = null } = question;
  return {
    id,
    prompt,
    options: answers.map(({ text }) => text),
    right,
    explanation: answers[right].feedback,
    href,
  };
}

/**
 * The lecturer's own question, if the stop has a whole one.
 * @param {App} app
 * @param {Stop} stop
 * @returns {Ask | null}
 */
export function ownAsk({ material }, stop) {
  const { prompt, options, explanation } = material.of(stop);
  if (!prompt || options.length < 2) return null;
  const right = LETTERS.slice(0, options.length).indexOf(stop.answer || "?");
  return { id: OWN, prompt, options, right, explanation, href: null };
}

/**
 * @param {App} app
 * @returns {Ask | null}
 */
export function activityAsk({ picture, host }) {
  const activity = host.server && picture?.frameOfView?.activity;
  if (!activity) return null;
  return {
    id: ACTIVITY,
    prompt: TASKS[activity],
    options: [],
    right: -1,
    explanation: "",
    href: null,
    activity,
  };
}

/**
 * Whether there is anything to reveal. A question may ask for an opinion.
 * @param {Ask} ask
 */
export function hasAnswer({ right, explanation }) {
  return right >= 0 || Boolean(explanation);
}

/**
 * How many votes the clicker takes. Only a question with a right answer is discussed and put again.
 * @param {Ask} ask
 */
export function roundsOf({ right }) {
  return right >= 0 ? 2 : 1;
}

/**
 * The stop's questions, and then this view's.
 * @param {App} app
 */
export function questionsHere(app) {
  const { picture, guide } = app;
  const { stop } = guide;
  const all = picture?.lesson.questions ?? [];
  const chosen = all.filter(({ name }) => name === `${stop?.lesson}.${stop?.question}`);
  const others = all.filter((each) => !chosen.includes(each) && each.view === picture?.view.id);
  const own = stop && ownAsk(app, stop);
  return [...(own ? [own] : []), ...[...chosen, ...others].map(lessonAsk)];
}

/**
 * What is put to the class now.
 * @param {App} app
 */
export function currentAsk(app) {
  const { picture, guide, tab } = app;
  const id = tab.memory.asked?.id;
  if (id === ACTIVITY) return activityAsk(app);
  if (id === OWN) return guide.stop && ownAsk(app, guide.stop);
  const question = picture?.lesson.questions.find((each) => id === each.name);
  return question ? lessonAsk(question) : null;
}

/**
 * The identifier of what a stop opens with, if anything.
 * @param {App} app
 * @param {Stop} stop
 */
export function openingAsk(app, stop) {
  if (ownAsk(app, stop)) return OWN;
  if (stop.question) return `${stop.lesson}.${stop.question}`;
  return stop.vote ? ACTIVITY : null;
}

/**
 * Why the clicker opens no vote at this stop, though it has Vote ticked. Otherwise it is empty.
 * @param {App} app
 */
export function whyNoVote(app) {
  const { guide, host, picture, material } = app;
  const { stop } = guide;
  if (!stop?.vote) return "";
  if (!host.server) return "This stop's vote needs the live app.";
  const isComing = (stop.opening && !picture?.frameOfView) || (stop.prompt && !material.of(stop).prompt);
  if (isComing || openingAsk(app, stop) !== ACTIVITY || activityAsk(app)) return "";
  const wayOut = questionsHere(app).length
    ? "Press Ask to put a question."
    : "Give it one on the Tours page.";
  return `No vote: this stop has no question, and no class samples or attempts. ${wayOut}`;
}
