// An assignment for the student at this tab: their identifier first, and then their paper.

import { readHandIn, workKey } from "../core/homework.js";
import { Unreadable } from "../core/store.js";
import { askFirst } from "../page/dialog.js";
import { button, element, onFile, say } from "../page/dom.js";
import { NO_ANSWER } from "./files.js";
import { mountPaper } from "./paper.js";

/**
 * @import { AssignmentReading, HomeworkRefusal, ItemWork, Paper } from "../contract.js"
 * @import { App } from "../core/app.js"
 * @import { Drafts } from "../core/drafts.js"
 * @import { Homework } from "../core/homework.js"
 */

/**
 * A preview has stores of its own.
 * @typedef {object} Setting
 * @property {AssignmentReading} reading
 * @property {Record<string, number>} limits
 * @property {Homework} homework
 * @property {Drafts} drafts The tab's, so that the next student at this computer is asked who they are.
 * @property {string} [identifier] To begin with.
 */

/**
 * @param {App} app
 * @param {HTMLElement} root
 * @param {Setting} setting
 * @param {AbortSignal} signal
 */
export function mountStudent(app, root, setting, signal) {
  const { reading, limits, homework, drafts } = setting;
  const { assignment, packed } = reading;
  const draftName = `homework ${assignment.id}`;
  const body = element("div");
  let life = new AbortController();

  /** Ends what is on show, and any request for it. */
  function turnPage() {
    life.abort();
    life = new AbortController();
    return AbortSignal.any([signal, life.signal]);
  }

  /**
   * @param {string} identifier
   * @param {Record<string, ItemWork>} all
   * @returns {Promise<Paper | HomeworkRefusal>}
   */
  async function fetchPaper(identifier, all) {
    const work = Object.fromEntries(
      assignment.items
        .filter(({ exercise }) => exercise in all)
        .map(({ exercise }) => [exercise, all[exercise]]),
    );
    return (await app.host.server?.paper({ packed, identifier, work }).catch(() => null)) ?? NO_ANSWER;
  }

  /**
   * @param {string} identifier
   * @param {string} mistyped The key of the work to bring along, if any.
   * @param {Record<string, ItemWork>} [brought] That work, or the answers in a saved file.
   */
  async function begin(identifier, mistyped, brought = homework.items(mistyped)) {
    const own = turnPage();
    // Only the server knows which spellings are one student, so the first answer says whose work to send.
    let paper = await fetchPaper(identifier, {});
    if (own.aborted) return;
    if ("refusal" in paper) return askIdentifier(identifier, mistyped, paper.refusal);
    const key = workKey(assignment.id, paper);
    if (Object.keys(brought).length || key in homework.all) {
      if (!(key in homework.all)) homework.open(assignment, packed, paper);
      homework.bring(key, brought);
      paper = await fetchPaper(identifier, homework.items(key));
      if (own.aborted) return;
      if ("refusal" in paper) return askIdentifier(identifier, mistyped, paper.refusal);
    }
    homework.open(assignment, packed, paper);
    drafts.set(draftName, paper.identifier);
    showPaper(paper, key, own);
  }

  /**
   * @param {Paper} paper
   * @param {string} key
   * @param {AbortSignal} own
   */
  function showPaper(paper, key, own) {
    const leave = () => {
      drafts.set(draftName, "");
      askIdentifier("", "");
    };
    const words =
      "Your answers to this assignment are deleted from this browser. A file that you saved stays.";
    const remove = () =>
      askFirst(app, root, { title: "Remove your work?", words, label: "Remove it" }, () =>
        homework.remove(key),
      );
    const who = element(
      "div",
      { className: "lab-answer lab-who" },
      element("span", { tabIndex: -1 }, "Your identifier: ", element("b", {}, paper.identifier)),
      button("Correct a typo", { onclick: () => askIdentifier(paper.identifier, key) }),
      button("Another student", { onclick: leave }),
      button("Remove my work", { onclick: remove, title: "For a computer that others use" }),
    );
    const hadFocus = body.contains(document.activeElement);
    const place = element("div");
    body.replaceChildren(who, place);
    if (hadFocus) who.querySelector("span")?.focus({ preventScroll: true });
    const refetch = () => fetchPaper(paper.identifier, homework.items(key));
    mountPaper(app, place, { ...setting, paper, key, refetch }, own);
    app.events.on("homework", () => key in homework.all || leave(), own);
  }

  /**
   * @param {string} value
   * @param {string} mistyped
   * @param {string} [refusal]
   */
  function askIdentifier(value, mistyped, refusal = "") {
    turnPage();
    const input = element("input", {
      name: "identifier",
      value,
      required: true,
      maxLength: limits.identifier,
      autocomplete: "off",
      autocapitalize: "none",
      spellcheck: false,
    });
    const status = element("p", { className: "lab-remark", role: "status" });
    const form = element(
      "form",
      { className: "lab-answer" },
      element("label", {}, "Your identifier ", input),
      element("button", { className: "lab-primary" }, mistyped ? "Correct it" : "Start"),
    );
    if (mistyped) form.append(button("Cancel", { onclick: () => begin(drafts.get(draftName), "") }));
    form.onsubmit = (event) => {
      event.preventDefault();
      say(status, "note", "Drawing your numbers…");
      begin(input.value, mistyped);
    };
    const advice = mistyped
      ? "Your answers come with you. But the new identifier has other numbers, so you must work the problems again."
      : "Type the identifier that your lecturer asked for, such as your student number. It gives you your own " +
        "numbers, and your marks are recorded under it. Capital letters do not matter.";
    const begun = Object.values(homework.all).filter((work) => work.assignment === assignment.id);
    const resume = begun.map(({ identifier }) =>
      button(`Continue as ${identifier}`, { onclick: () => begin(identifier, "") }),
    );
    const picker = element("input", { type: "file" });
    onFile(picker, async (file) => {
      try {
        const saved = readHandIn(await file.slice(0, limits.handIn).text());
        if (saved.assignment !== assignment.id) throw new Unreadable("is for another assignment");
        if (!signal.aborted) begin(saved.identifier, "", saved.items);
      } catch (error) {
        say(
          status,
          "failure",
          `That file ${error instanceof Unreadable ? error.message : "cannot be opened"}.`,
        );
      }
    });
    const load = element("label", { className: "lab-file" }, "Continue from a saved file ", picker);
    const others = element("div", { className: "lab-answer", hidden: Boolean(mistyped) }, ...resume, load);
    body.replaceChildren(element("p", {}, advice), form, others, status);
    say(status, "failure", refusal);
    input.focus({ preventScroll: true });
  }

  root.replaceChildren(
    element("h2", {}, assignment.title),
    element("p", { className: "lab-instructions", hidden: !assignment.about }, assignment.about),
    body,
  );
  const identifier = setting.identifier ?? drafts.get(draftName);
  if (identifier) {
    body.append(element("p", {}, "Drawing your numbers…"));
    begin(identifier, "");
  } else {
    askIdentifier("", "");
  }
}
