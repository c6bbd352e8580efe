// An item on a student's paper: a number to type, weights to paste, or choices to make.

import { readings } from "../core/numbers.js";
import { nameOfOption } from "../course/questions.js";
import { assign, button, download, element, findAll, onFile, say } from "../page/dom.js";
import { typeset } from "../page/prose.js";

/**
 * @import { PaperChoice, PaperItem, PaperStep } from "../contract.js"
 * @import { App } from "../core/app.js"
 * @import { Sitting } from "./paper.js"
 */

const PAUSE_MS = 400; // in typing, before the server reads the weights
const STALE = "This answer was typed for other numbers. Work it out again with the numbers above.";

/** @param {number} points */
export function pointsInWords(points) {
  return `${Number(points.toFixed(2))} point${points === 1 ? "" : "s"}`;
}

/**
 * @param {string} group Radio buttons of one name exclude each other.
 * @param {PaperChoice} choice
 */
function choiceFields(group, { field, prompt, options }) {
  const labels = options.map((option) => {
    const name = `${group} ${field}`;
    const radio = element("input", {
      type: "radio",
      name,
      value: option.id,
      ariaLabel: nameOfOption(option),
    });
    radio.dataset.field = field;
    return element(
      "label",
      { className: "lab-exam-option" },
      radio,
      element("span", { innerHTML: option.text }),
    );
  });
  const asked = element("p", { innerHTML: prompt });
  return [asked, element("div", { role: "radiogroup", ariaLabel: asked.textContent }, ...labels)];
}

/**
 * @param {App} app
 * @param {Sitting} sitting
 * @param {PaperItem} item
 * @param {{ number: number, onReply: () => void }} place `onReply` is called when the server has answered.
 * @param {AbortSignal} signal
 */
export function itemBox(app, { homework, key, limits, refetch }, item, { number, onReply }, signal) {
  const status = element("p", { className: "lab-remark", role: "status" });
  const fields = element("div");
  const root = element(
    "section",
    { className: "lab-item", ariaLabel: `Item ${number}` },
    element("h3", {}, `${number}. ${item.heading}`, element("span", {}, pointsInWords(item.points))),
    element("h4", { innerHTML: item.title, hidden: !item.title }),
    element("div", { innerHTML: item.text }),
    fields,
    status,
  );
  root.dataset.exercise = item.exercise;
  const group = `${item.fingerprint} ${Math.random()}`;
  const answers = () => homework.items(key)[item.exercise]?.answers ?? {};
  const typed = () => answers()[item.typed] ?? "";
  /** What the server's answer depends on: the pasted weights, or which steps are locked. */
  const question = () =>
    item.typed === "weights" ? typed() : item.steps.filter(({ confirm }) => answers()[confirm]).length;
  let asked = question();
  let isWaiting = false;
  let refusal = "";
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  /** @param {number} delay */
  function askServer(delay) {
    const own = question();
    asked = own;
    isWaiting = true;
    refusal = "";
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const paper = await refetch();
      if (signal.aborted || own !== asked) return;
      isWaiting = false;
      const fresh = "items" in paper && paper.items.find(({ exercise }) => exercise === item.exercise);
      if ("refusal" in paper) refusal = paper.refusal;
      else if (!fresh || fresh.fingerprint !== item.fingerprint)
        refusal = "The course has changed. Reload the page.";
      else item = fresh;
      asked = question();
      if (item.steps.length) drawSteps();
      onReply();
    }, delay);
  }

  /** @param {PaperStep} step */
  function stepBox({ label, choices, confirm }) {
    const box = element("div", { className: "lab-step" }, element("h5", { hidden: !label }, label));
    box.append(...choices.flatMap((choice) => choiceFields(group, choice)));
    if (!confirm) return box;
    const lock = () => {
      if (answers()[confirm]) askServer(0);
      homework.answer(key, item, confirm, "yes");
    };
    const why = element("span", { className: "lab-aside" }, "You cannot change a step after you lock it.");
    box.append(
      element("div", { className: "lab-answer" }, button("Lock it, and go on", { onclick: lock }), why),
    );
    return box;
  }

  function drawSteps() {
    const hadFocus = fields.contains(document.activeElement);
    const added = item.steps.slice(fields.children.length).map(stepBox);
    fields.append(...added);
    if (hadFocus) added.at(-1)?.querySelector("input")?.focus();
    typeset(app, root);
  }

  function drawWeights() {
    const area = element("textarea", { rows: 3, spellcheck: false, maxLength: limits.weights });
    area.dataset.field = item.typed;
    const input = element("input", { type: "file", accept: ".csv,.tsv,.txt,.json" });
    onFile(input, async (file) => {
      const text = await file.slice(0, limits.weights + 1).text();
      const isText = !/[\0\ufffd]/.test(text);
      if (isText && file.size <= limits.weights) return homework.answer(key, item, item.typed, text);
      const cause = isText
        ? `is over the limit of ${limits.weights / 1000} kB`
        : "is not plain text in UTF-8";
      say(status, "failure", `That file ${cause}. Copy the weights, and paste them.`);
    });
    /** @type {(label: string, name: string) => HTMLElement} */
    const offer = (label, name) =>
      button(label, { onclick: () => download(`${item.exercise.split(".")[0]}_${name}`, item.files[name]) });
    fields.append(
      element(
        "div",
        { className: "lab-answer" },
        offer("Your sample (CSV)", "sample.csv"),
        offer("Starter script, with your sample", "starter.py"),
      ),
      element("div", { className: "lab-paste" }, element("label", {}, item.label, area)),
      element(
        "div",
        { className: "lab-answer" },
        element("label", { className: "lab-file" }, "or load a file ", input),
      ),
    );
  }

  function drawNumber() {
    const input = element("input", { autocomplete: "off", size: 12, maxLength: limits.number });
    input.dataset.field = item.typed;
    fields.append(element("div", { className: "lab-answer" }, element("label", {}, `${item.label} `, input)));
  }

  function isUnread() {
    if (!typed().trim()) return false;
    return item.typed === "number" ? !readings(typed()).length : !item.isRead && !isWaiting && !refusal;
  }

  /** @returns {["note" | "warning" | "failure", string]} */
  function remark() {
    if (refusal) return ["failure", `Your answer is kept. ${refusal}`];
    if (homework.isStale(key, item)) return ["warning", STALE];
    if (!typed().trim()) return ["note", ""];
    if (item.typed === "weights")
      return isWaiting ? ["note", "Reading them…"] : [item.isRead ? "note" : "warning", item.reading];
    if (isUnread()) return ["warning", "Type one number, such as 0.25 or 1/4."];
    const read = readings(typed(), item.inPerCent).map((value) => Number(value.toPrecision(8)));
    return ["note", read.length === 1 && read[0] === Number(typed()) ? "" : `Read as ${read.join(" or ")}.`];
  }

  function update() {
    const given = answers();
    if (question() !== asked) askServer(item.typed ? PAUSE_MS : 0);
    for (const field of findAll(root, "[data-field]")) {
      const value = given[field.dataset.field ?? ""] ?? "";
      if (field instanceof HTMLTextAreaElement) assign(field, { value });
      else if (field instanceof HTMLInputElement)
        assign(field, field.type === "radio" ? { checked: field.value === value } : { value });
    }
    for (const [index, { choices, confirm, isLocked }] of item.steps.entries()) {
      const box = fields.children[index];
      const isChosen = choices.every(({ field, options }) => options.some(({ id }) => id === given[field]));
      const disabled = isChosen && Boolean(given[confirm]);
      for (const radio of findAll(box, "input", HTMLInputElement)) assign(radio, { disabled });
      assign(box.querySelector("button"), { disabled: !isChosen });
      assign(findAll(box, ".lab-answer").at(0), { hidden: isLocked });
    }
    const [kind, words] = remark();
    if (status.textContent !== words) say(status, kind, words);
  }

  root.oninput = ({ target }) => {
    const isField = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
    if (isField && target.dataset.field) homework.answer(key, item, target.dataset.field, target.value);
  };
  if (item.typed === "number") drawNumber();
  if (item.typed === "weights") drawWeights();
  drawSteps();
  return { root, update, isUnread, item: () => item };
}
