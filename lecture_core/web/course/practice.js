// A lesson's practice: problems with ever new numbers, a derivation, and situations that no page shows.

import { judge, precision } from "../core/problems.js";
import { button, element, say } from "../page/dom.js";
import { typeset } from "../page/prose.js";
import { choiceBox, studyLink } from "./questions.js";

/**
 * @import { ChoiceData, PracticeData, ProblemData, ProblemKindData } from "../contract.js"
 * @import { App } from "../core/app.js"
 */

/** @typedef {{ seed: number, problem: ProblemData, typed: string, isTried: boolean, isShown: boolean }} Attempt */

/**
 * @param {string} exercise
 * @param {(Node | string)[]} children
 */
function section(exercise, ...children) {
  const made = element("section", {}, ...children);
  made.dataset.exercise = exercise;
  return made;
}

/**
 * @param {App} app
 * @param {string} id
 */
export function markPassed({ progress, guide }, id) {
  progress.pass(id);
  guide.markWork();
}

/**
 * @param {App} app
 * @param {PracticeData} practice
 * @param {ProblemKindData} kind
 */
function problemSection(app, { lesson, views }, { id, title, view, variants }) {
  const key = `${lesson}.${id}`;
  /** @type {(seed: number, problem: ProblemData) => Attempt} */
  const begin = (seed, problem) => ({ seed, problem, typed: "", isTried: false, isShown: false });
  /** @type {Attempt} */
  let attempt = JSON.parse(app.drafts.get(key) || "null") ?? begin(0, variants[0]);
  /** @param {Partial<Attempt>} change */
  function keep(change) {
    attempt = { ...attempt, ...change };
    app.drafts.set(key, JSON.stringify(attempt));
  }
  const [prompt, hint, solution] = [element("div", { ariaLive: "polite" }), element("div"), element("div")];
  /** @type {(name: string, ...content: HTMLElement[]) => HTMLDetailsElement} */
  const fold = (name, ...content) =>
    element("details", { className: "lab-fold" }, element("summary", {}, name), ...content);
  const hintFold = fold("Hint", hint, element("p", {}, studyLink(views[view])));
  const solutionFold = fold("Solution", solution);
  const asked = element("span");
  const input = element("input", { name: "answer", autocomplete: "off", size: 9 });
  const status = element("p", { className: "lab-remark", role: "status" });
  const form = element(
    "form",
    { className: "lab-answer" },
    element("label", {}, asked, input),
    element("button", { className: "lab-primary" }, "Check"),
    button("Another", { onclick: another, title: "The same kind of problem, with other numbers" }),
  );
  const root = section(id, element("h3", {}, title), prompt, form, status, hintFold, solutionFold);

  function drawSolution() {
    const locked = "<p>Check an answer of your own first. Then the solution appears here.</p>";
    solution.innerHTML = attempt.isTried ? attempt.problem.solution : locked;
    typeset(app, root);
  }

  function draw() {
    prompt.innerHTML = attempt.problem.prompt;
    hint.innerHTML = attempt.problem.hint;
    asked.textContent = `Your answer, ${precision(attempt.problem)} `;
    input.value = attempt.typed;
    hintFold.open = solutionFold.open = false;
    say(status, "note", "");
    drawSolution();
  }

  async function another() {
    const seed = attempt.seed + 1;
    const fresh = variants.at(seed) ?? (await app.host.server?.problem(lesson, id, seed).catch(() => null));
    keep(begin(seed, fresh ?? variants[seed % variants.length]));
    draw();
    if (!fresh) say(status, "note", "You have seen these numbers before. New ones need the live app.");
  }

  input.oninput = () => keep({ typed: input.value });
  solutionFold.ontoggle = () => {
    if (attempt.isTried && solutionFold.open) keep({ isShown: true });
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    check();
    status.scrollIntoView({ block: "nearest" });
  };

  function check() {
    const { kind, feedback } = judge(attempt.problem, input.value);
    if (kind === "unread") return say(status, "failure", feedback);
    if (kind === "right") {
      const isOwn = !attempt.isShown || app.progress.record.exercises[key];
      say(status, "right", isOwn ? "Right." : "Right. For the tick, solve another without its solution.");
      if (isOwn) markPassed(app, key);
    } else {
      say(status, "note", "");
      status.innerHTML = `Not yet. ${feedback || "Open the hint, and try again."}`;
    }
    if (!attempt.isTried) solutionFold.open = false;
    keep({ isTried: true });
    drawSolution();
  }

  draw();
  return root;
}

/**
 * Each choice appears when the one before it is right.
 * @param {App} app
 * @param {PracticeData} practice
 */
function derivationSection(app, { lesson, views, derivation }) {
  const choices = derivation.steps.flatMap(({ line, reason }) => [line, reason]);
  const steps = element("div");
  const isRight = (/** @type {ChoiceData} */ { id }) => app.progress.record.answers[id]?.right;

  /**
   * @param {number} index
   * @param {boolean} isReview
   */
  function reveal(index, isReview) {
    if (steps.children.length > index) return;
    const choice = choices.at(index);
    if (choice) {
      const onChoose = (/** @type {{ correct: boolean }} */ { correct }) => {
        if (correct && index + 1 === choices.length) markPassed(app, `${lesson}.derive`);
        if (correct) reveal(index + 1, isReview);
      };
      steps.append(choiceBox(app, choice, { onChoose, isReview }));
      if (!isReview && isRight(choice)) reveal(index + 1, isReview);
    } else {
      const again = () => {
        steps.replaceChildren();
        reveal(0, true);
        steps.querySelector("button")?.focus();
      };
      const links = [button("Derive it again", { onclick: again }), studyLink(views[derivation.view])];
      const end = steps.appendChild(element("div", { innerHTML: derivation.result }));
      end.append(element("p", { className: "lab-answer" }, ...links));
    }
    typeset(app, steps);
  }

  reveal(0, false);
  const heading = element("h2", {}, `Derive it: ${derivation.title}`);
  return section("derive", heading, element("div", { innerHTML: derivation.start }), steps);
}

/**
 * @param {App} app
 * @param {PracticeData} practice
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export function mountPractice(app, practice, root, signal) {
  const { progress } = app;
  const { lesson, views, problems, situations } = practice;
  const onChoose = () => app.guide.markWork();
  root.append(
    element("h2", {}, "Work it out"),
    element("p", {}, "Solve at least one of these. ", element("em", {}, "Another"), " gives new numbers."),
    ...problems.map((kind) => problemSection(app, practice, kind)),
    derivationSection(app, practice),
    element("h2", {}, "New situations"),
    ...situations.map(({ view, choice }) =>
      choiceBox(app, choice, { onChoose, link: studyLink(views[view]) }),
    ),
  );

  const markIfDone = () => {
    const { exercises, answers } = progress.record;
    const isSolved = problems.some(({ id }) => exercises[`${lesson}.${id}`]) && exercises[`${lesson}.derive`];
    if (isSolved && situations.every(({ choice }) => choice.id in answers)) {
      progress.markView(`${lesson}.exercises`, "done");
    }
  };
  app.events.on("progress", markIfDone, signal);
}
