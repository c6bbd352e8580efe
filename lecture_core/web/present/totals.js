// The totals of the closed votes, as a CSV file.

import { csvOf } from "../core/csv.js";
import { LETTERS } from "../core/questions.js";
import { download, element } from "../page/dom.js";

/** @import { Poll } from "../core/votes.js" */

const HEADINGS = ["vote", "question", "round", "option", "text", "right", "votes", "voters"];

/** @param {string} innerHTML */
function textOf(innerHTML) {
  return element("template", { innerHTML }).content.textContent;
}

/** @param {Poll[]} polls */
export function saveTotals(polls) {
  const closed = polls.filter(({ isOpen }) => !isOpen);
  const rows = closed.flatMap(({ request: { prompt, label, options }, right, counts, voters }, place) => {
    const start = [place + 1, textOf(prompt), label];
    if (!options.length) return [[...start, null, null, null, voters, voters]];
    return options.map((text, option) => {
      const isRight = option === right ? "yes" : "no";
      return [...start, LETTERS[option], textOf(text), right < 0 ? null : isRight, counts[option], voters];
    });
  });
  download("votes.csv", csvOf([HEADINGS, ...rows]));
}
