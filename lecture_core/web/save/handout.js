// A lesson or a tour on one page, to print: each picture with its numbers, its text and its questions.

import { lessonAsk, ownAsk } from "../core/asking.js";
import { kindOf } from "../core/host.js";
import { linkOf } from "../core/links.js";
import { LETTERS } from "../core/questions.js";
import { answeringBlocks, labelledPrompt } from "../course/questions.js";
import { button, element, find, findAll } from "../page/dom.js";
import { typeset } from "../page/prose.js";
import { chartImage } from "./image.js";

/**
 * @import { ChoiceData, LessonData, PracticeData, ViewData } from "../contract.js"
 * @import { App } from "../core/app.js"
 * @import { Ask } from "../core/asking.js"
 * @import { Stop, Tour } from "../core/course.js"
 */

/**
 * @param {Ask} question
 * @param {HTMLElement} prompt
 */
function printedAsk({ options, right, explanation }, prompt) {
  const key = right < 0 ? explanation : `<b>Answer: ${LETTERS[right]}.</b> ${explanation}`;
  return element(
    "div",
    { className: "lab-question" },
    prompt,
    element("ol", { type: "A" }, ...options.map((innerHTML) => element("li", { innerHTML }))),
    element("p", { className: "lab-key", innerHTML: key }),
  );
}

/** @param {ChoiceData} question */
function printed(question) {
  return printedAsk(lessonAsk(question), labelledPrompt(question));
}

/**
 * @param {App} app
 * @param {Stop} stop
 */
async function printedMaterial(app, stop) {
  await app.material.load(stop);
  const question = ownAsk(app, stop);
  const card = element("div", { className: "lab-own-card", innerHTML: app.material.of(stop).card });
  const asked = question ? printedAsk(question, element("p", { innerHTML: question.prompt })) : "";
  return element("div", { className: "lab-prose" }, card, asked);
}

/** @param {PracticeData} practice */
function printedPractice({ problems, derivation, situations }) {
  const key = (/** @type {string} */ innerHTML) => element("div", { className: "lab-key", innerHTML });
  return [
    ...problems.flatMap(({ title, variants: [{ prompt, solution }] }) => [
      element("h2", {}, `Work it out: ${title}`),
      element("div", { innerHTML: prompt }),
      key(`<h3>Solution</h3>${solution}`),
    ]),
    element("h2", {}, `Derive it: ${derivation.title}`),
    element("div", { innerHTML: derivation.start }),
    ...derivation.steps.flatMap(({ line, reason }) => [printed(line), printed(reason)]),
    key(derivation.result),
    element("h2", {}, "New situations"),
    ...situations.map(({ choice }) => printed(choice)),
  ];
}

/**
 * @param {LessonData} lesson
 * @param {ViewData} view
 */
function lessonText(lesson, view) {
  const text = element("div", { className: "lab-prose lab-lesson-text", innerHTML: view.text });
  for (const question of lesson.questions) {
    for (const place of findAll(text, `[data-ask="${question.name}"]`)) {
      for (const block of answeringBlocks(place)) block.classList.add("lab-key");
      place.replaceWith(printed(question));
    }
  }
  if (lesson.exercises) {
    text.querySelector("[data-practice]")?.replaceWith(...printedPractice(lesson.exercises.practice));
  }
  for (const part of findAll(text, "form, .lab-answer, .lab-remark, .lab-facts, .lab-differs, .lab-charts")) {
    part.remove();
  }
  for (const fold of findAll(text, "details", HTMLDetailsElement)) fold.open = true;
  for (const link of findAll(text, "a")) {
    const className = link.matches(".lab-do, .lab-curve") ? link.className : "";
    link.replaceWith(element("span", { className }, ...link.childNodes));
  }
  return text;
}

/**
 * @param {App} app
 * @param {Stop} stop
 * @param {AbortSignal} signal
 * @returns {Promise<HTMLElement[]>}
 */
async function stopContent({ frames, host }, stop, signal) {
  if (!stop.opening) return [];
  let frame;
  try {
    frame = await frames.fetch(stop.lesson, linkOf(stop.picture), { signal });
  } catch (error) {
    if (kindOf(error) !== "absent") throw error;
  }
  if (!frame) return [element("p", {}, "This picture was not exported. It needs the live app.")];
  const alone = frame.charts[(stop.chart ?? 0) - 1];
  const charts = alone ? [alone] : frame.charts;
  const size = { width: alone ? 900 : 900 / Math.max(charts.length, 2), height: 400, scale: 1 };
  const images = element("div", { className: "lab-prints" });
  for (const chart of charts) {
    images.append(element("img", { src: await chartImage(host, chart, "svg", size), alt: chart.alt }));
  }
  const content = [images, element("div", { innerHTML: frame.summary })];
  // A page without views has no text of this kind.
  if (stop.id.endsWith(".")) return content;
  const lesson = await host.lesson(stop.lesson);
  const view = lesson.views.find(({ id }) => id === frame.link.view) ?? lesson.views[0];
  const question = lesson.questions.find(({ name }) => name === `${stop.lesson}.${stop.question}`);
  if (question) {
    // Beside the lesson's text, it is printed here only if that text does not ask it.
    const className = question.view === view.id ? "lab-prose lab-stop-question" : "lab-prose";
    content.push(element("div", { className }, printed(question)));
  }
  return [...content, lessonText(lesson, view)];
}

/**
 * An empty page to print, which covers the app until it is closed.
 * @param {App} app
 * @param {string} title
 * @param {[label: string, className: string, checked: boolean][]} switches
 */
function openPage(app, title, switches) {
  const behind = find(document, app.host.environment.selectors.app);
  const opener = document.activeElement;
  const life = new AbortController();
  const { signal } = life;
  const page = element("div", { className: "lab-part lab-handout" });
  const status = element("span", { role: "status" });
  /** @type {(label: string, className: string, checked: boolean) => HTMLElement} */
  const option = (label, className, checked) => {
    const box = element("input", { type: "checkbox", checked });
    box.onchange = () => page.classList.toggle(className, box.checked);
    page.classList.toggle(className, checked);
    return element("label", {}, box, ` ${label}`);
  };
  const printer = button("Print", { className: "lab-primary", onclick: () => print(), disabled: true });
  const close = button("Close", { onclick: () => life.abort() });
  const options = switches.map((each) => option(...each));
  const tools = element("div", { className: "lab-answer" }, printer, ...options, close, status);
  page.append(tools, element("h1", {}, title));
  document.body.append(page);
  behind.inert = true;
  close.focus();
  signal.addEventListener("abort", () => {
    page.remove();
    behind.inert = false;
    if (opener instanceof HTMLElement) opener.focus();
  });
  addEventListener("keydown", ({ key }) => key === "Escape" && life.abort(), { signal });
  app.events.on("address", () => life.abort(), signal);
  return { page, printer, status, signal };
}

/**
 * @param {App} app
 * @param {string} title
 * @param {string} html
 */
export async function showSheet(app, title, html) {
  const { page, printer } = openPage(app, title, []);
  await typeset(app, page.appendChild(element("div", { className: "lab-prose", innerHTML: html })));
  printer.disabled = false;
}

/**
 * @param {App} app
 * @param {Tour} tour
 * @param {boolean} withText
 */
export async function showHandout(app, { title, about, stops }, withText) {
  const { page, printer, status, signal } = openPage(app, title, [
    ["With the answers", "lab-with-keys", false],
    ["With the lessons’ text", "lab-with-text", withText],
  ]);
  page.append(element("p", {}, about));
  try {
    for (const [index, stop] of stops.entries()) {
      status.textContent = `Drawing ${index + 1} of ${stops.length}…`;
      const heading = [element("h2", {}, `${index + 1}. ${stop.title}`), element("p", {}, stop.note)];
      const own = await printedMaterial(app, stop);
      const section = element("section", {}, ...heading, own, ...(await stopContent(app, stop, signal)));
      await typeset(app, page.appendChild(section));
      if (signal.aborted) return;
    }
    status.textContent = "";
    printer.disabled = false;
  } catch {
    status.textContent = "The server did not answer. Close this, and try again.";
  }
}
