// A tour's stops, as a list and as fields. Whatever a lecturer wrote goes in as text.

import { linkOf, pick } from "../core/links.js";
import { stopLink } from "../course/tour-links.js";
import { assign, button, element } from "../page/dom.js";
import { ownFields } from "./own-fields.js";

/**
 * @import { ToursData, WrittenStop } from "../contract.js"
 * @import { App } from "../core/app.js"
 * @import { Stop, Tour } from "../core/course.js"
 */

/**
 * @typedef {object} StopEditor
 * @property {(stop: Stop, fields: Partial<WrittenStop>) => void} describe
 * @property {(stop: Stop, index: number, label: string) => void} move By the button of that label.
 * @property {(stop: Stop, index: number) => void} remove
 */

const NOTHING_TO_VOTE_ON =
  "There is nothing to vote on: this stop offers no class samples or attempts. Give it a question.";

/**
 * @param {string} label
 * @param {Partial<HTMLInputElement>} properties
 * @param {(value: string) => void} onValue
 */
export function textField(label, properties, onValue) {
  const input = element("input", { ...properties, oninput: () => onValue(input.value) });
  return element("label", {}, label, input);
}

/**
 * @param {Stop} stop
 * @param {Record<string, string>} prompts By question.
 * @param {StopEditor} editor
 */
function questionField(stop, prompts, editor) {
  const options = Object.entries({ "": "None", ...prompts }).map(([value, text]) => new Option(text, value));
  const select = element(
    "select",
    { onchange: () => editor.describe(stop, { question: select.value }) },
    ...options,
  );
  select.value = stop.question ?? "";
  return element("label", {}, "Question", select);
}

/**
 * @param {Stop} stop
 * @param {Record<string, string>} labels By control.
 * @param {StopEditor} editor
 */
function controlsField(stop, labels, editor) {
  let chosen = stop.controls ?? [];
  const boxes = Object.entries(labels).map(([name, label]) => {
    const box = element("input", { type: "checkbox", checked: chosen.includes(name) });
    box.onchange = () => {
      chosen = box.checked ? [...chosen, name] : chosen.filter((each) => each !== name);
      editor.describe(stop, { controls: chosen });
    };
    return element("label", {}, box, label);
  });
  const summary = element("summary", {}, "Controls to show, if not the usual ones");
  return element(
    "details",
    { open: chosen.length > 0 },
    summary,
    element("div", { className: "lab-pills" }, ...boxes),
  );
}

/**
 * The charts' titles are in the frame, which is fetched only when the lecturer comes to choose.
 * @param {App} app
 * @param {Stop} stop
 * @param {StopEditor} editor
 */
function chartField({ frames }, stop, editor) {
  const select = element("select", {
    onchange: () => editor.describe(stop, { chart: Number(select.value) }),
  });
  const offer = (/** @type {string[]} */ titles, /** @type {string} */ value) => {
    select.replaceChildren(
      ...["All of them", ...titles].map((title, place) => new Option(title, String(place))),
    );
    select.value = value;
  };
  const known = Math.max(stop.chart ?? 0, 2);
  offer(
    Array.from({ length: known }, (_, place) => `Only chart ${place + 1}`),
    String(stop.chart ?? 0),
  );
  const name = async () => {
    const frame = await frames.fetch(stop.lesson, linkOf(stop.picture), {}).catch(() => null);
    if (frame?.charts.length)
      offer(
        frame.charts.map(({ title }) => `Only “${title}”`),
        select.value,
      );
  };
  select.addEventListener("focus", name, { once: true });
  return element("label", {}, "Charts", select);
}

/**
 * @param {Stop} stop
 * @param {StopEditor} editor
 */
function voteField(stop, editor) {
  const box = element("input", { type: "checkbox", checked: Boolean(stop.vote) });
  box.onchange = () => editor.describe(stop, { vote: box.checked });
  const words =
    " The clicker opens a vote on its question. With no question, everyone draws a sample or tries it by hand, if the picture allows.";
  return element("label", {}, "Vote", element("small", {}, box, words));
}

/**
 * Whether Vote is ticked with nothing to vote on. Only its frame tells what a picture offers the class.
 * @param {App} app
 * @param {Stop} stop
 */
async function isVoteEmpty({ frames }, { vote, question, prompt, opening, lesson, picture }) {
  if (!vote || question || prompt) return false;
  if (!opening) return true;
  const frame = await frames.fetch(lesson, linkOf(picture), {}).catch(() => null);
  return Boolean(frame && !frame.activity);
}

/**
 * A warning of that, and an editor that keeps the warning up to date.
 * @param {App} app
 * @param {Stop} stop
 * @param {StopEditor} editor
 */
function watchVote(app, stop, editor) {
  const warning = element("p", { className: "lab-remark lab-warning", role: "status" });
  let typed = stop;
  async function check() {
    const checked = typed;
    const isEmpty = await isVoteEmpty(app, checked);
    if (checked === typed) assign(warning, { textContent: isEmpty ? NOTHING_TO_VOTE_ON : "" });
  }
  /** @type {StopEditor["describe"]} */
  const describe = (_, fields) => {
    editor.describe(stop, fields);
    typed = { ...typed, ...fields };
    check();
  };
  check();
  return { warning, editor: { ...editor, describe } };
}

/**
 * The controls that apply at a stop, and what tells it from another of the same view.
 * @param {Stop} stop
 * @param {Record<string, string>} labels
 */
function settingsOf(stop, labels) {
  const own = linkOf(stop.link);
  const usual = linkOf(stop.opening ?? stop.link);
  const applying = pick(labels, (name) => name in own || name in usual);
  const changed = Object.keys(applying).filter(
    (name) => name in own && name in usual && own[name] !== usual[name],
  );
  return { applying, words: changed.map((name) => `${labels[name]}: ${own[name]}`).join(" · ") };
}

/**
 * @param {Tour} tour
 * @param {number} index
 * @param {StopEditor} editor
 */
function tools({ stops }, index, editor) {
  const stop = stops[index];
  /** @type {(label: string, disabled: boolean, act: () => void) => HTMLElement} */
  const tool = (label, disabled, act) => {
    // The second click of two would land on the stop that has taken this one's place.
    const onclick = (/** @type {MouseEvent} */ { detail }) => detail > 1 || act();
    return button(label, { ariaLabel: `${label}: stop ${index + 1}`, onclick, disabled });
  };
  return [
    tool("Up", index === 0, () => editor.move(stop, index - 1, "Up")),
    tool("Down", index === stops.length - 1, () => editor.move(stop, index + 1, "Down")),
    tool("Remove", false, () => editor.remove(stop, index)),
  ];
}

/**
 * @param {App} app
 * @param {Tour} tour
 * @param {number} index
 * @param {ToursData} known
 * @param {StopEditor | null} editing None for a tour that is only read.
 */
export function stopRow(app, tour, index, { controls, questions, longest }, editing) {
  const stop = tour.stops[index];
  if (!editing) return element("li", {}, stopLink(app, tour, index, stop.title), element("p", {}, stop.note));
  const { warning, editor } = watchVote(app, stop, editing);
  const usual = app.course.placeOf(stop.link) ?? stop;
  const text = (/** @type {string} */ label, /** @type {"title" | "note"} */ key) => {
    const properties = { value: stop.own[key] ?? "", maxLength: longest[key], placeholder: usual[key] };
    return textField(label, properties, (value) => editor.describe(stop, { [key]: value }));
  };
  const { applying, words } = settingsOf(stop, controls[stop.id] ?? {});
  const name = element(
    "span",
    {},
    stopLink(app, tour, index, usual.title),
    element("small", {}, ` ${words}`),
  );
  return element(
    "li",
    {},
    element("div", { className: "lab-answer" }, name, ...tools(tour, index, editor)),
    text("Title", "title"),
    text("Caption", "note"),
    Object.keys(questions[stop.lesson] ?? {}).length
      ? questionField(stop, questions[stop.lesson], editor)
      : "",
    stop.opening ? chartField(app, stop, editor) : "",
    voteField(stop, editor),
    warning,
    controls[stop.id] ? controlsField(stop, applying, editor) : "",
    ownFields(app, stop, longest, (fields) => editor.describe(stop, fields)),
  );
}
