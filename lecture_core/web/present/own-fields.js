// The fields of a stop for the lecturer's own card and question, with a preview.

import { LETTERS } from "../core/questions.js";
import { showOwnMaterial } from "../course/own-material.js";
import { element } from "../page/dom.js";

/**
 * @import { ToursData, WrittenStop } from "../contract.js"
 * @import { App } from "../core/app.js"
 * @import { Stop } from "../core/course.js"
 */

const PREVIEW_AFTER_MS = 400;

/**
 * @param {App} app
 * @param {Stop} stop
 * @param {ToursData["longest"]} longest
 * @param {(fields: Partial<WrittenStop>) => void} describe
 */
export function ownFields(app, stop, longest, describe) {
  const preview = element("div", { className: "lab-own" });
  const slip = element("p", { className: "lab-remark lab-warning", role: "status" });
  const answer = element("select", { onchange: () => change({ answer: answer.value }) });
  let typed = stop;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let later;

  function drawAnswers() {
    const { prompt, options = [] } = typed;
    const listed = options
      .slice(0, LETTERS.length)
      .map((text, at) => new Option(`${LETTERS[at]}. ${text}`, LETTERS[at]));
    answer.replaceChildren(new Option("None: it asks for an opinion", ""), ...listed);
    answer.value = typed.answer ?? "";
    const slips = [
      (prompt || options.length) &&
        !(prompt && options.length > 1) &&
        "Your question needs its text and at least two options.",
      options.length > LETTERS.length && `Only the first ${LETTERS.length} options are used.`,
      options.some(({ length }) => length > longest.option) &&
        `An option is cut after ${longest.option} characters.`,
    ];
    slip.textContent = slips.filter(Boolean).join(" ");
  }

  async function drawPreview() {
    await app.material.load(typed);
    showOwnMaterial(app, preview, typed);
  }

  /** @param {Partial<WrittenStop>} fields */
  function change(fields) {
    typed = { ...typed, ...fields };
    describe(fields);
    drawAnswers();
    clearTimeout(later);
    later = setTimeout(drawPreview, PREVIEW_AFTER_MS);
  }

  /** @type {(label: string, key: "card" | "prompt" | "explanation", rows: number, placeholder: string) => HTMLElement} */
  const text = (label, key, rows, placeholder) => {
    const area = element("textarea", { rows, placeholder, value: stop[key] ?? "", maxLength: longest[key] });
    area.oninput = () => change({ [key]: area.value });
    return element("label", {}, label, area);
  };
  const options = element("textarea", {
    rows: 3,
    placeholder: "One on each line",
    value: stop.options?.join("\n") ?? "",
  });
  options.oninput = () => {
    const lines = options.value.split("\n").flatMap((line) => line.trim() || []);
    // The mark follows its option when others are added or removed.
    const moved = lines.indexOf(typed.options?.[LETTERS.indexOf(typed.answer || "?")] ?? "");
    change(
      moved >= 0 && moved < LETTERS.length ? { options: lines, answer: LETTERS[moved] } : { options: lines },
    );
  };

  const details = element(
    "details",
    {
      open: Boolean(stop.card || stop.prompt) || stop.link === app.course.outline.cardLink,
      ontoggle: drawPreview,
    },
    element("summary", {}, "A card or a question of your own"),
    text("Card", "card", 3, "Markdown, with formulas between dollar signs: $w(x) = q(x)/p(x)$"),
    text("Your question", "prompt", 2, ""),
    element("label", {}, "Options", options),
    element("label", {}, "Right answer", answer),
    text("Explanation", "explanation", 2, "It is shown with the answer"),
    slip,
    preview,
  );
  drawAnswers();
  return details;
}
