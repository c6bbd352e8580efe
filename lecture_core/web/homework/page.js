// The homework page: one tab for the student, and one for the lecturer.

import { element, find, findAll, onFile, say } from "../page/dom.js";
import { currentView } from "../page/heading.js";
import { readAssignment } from "./files.js";
import { mountMaker } from "./maker.js";
import { mountStudent } from "./student.js";

/**
 * @import { HomeworkData } from "../contract.js"
 * @import { App } from "../core/app.js"
 */

/**
 * @param {App} app
 * @param {HTMLElement} root
 * @param {HomeworkData} data
 * @param {AbortSignal} signal
 */
export function mountHomework(app, root, data, signal) {
  const { tab, events, homework, drafts } = app;
  const section = find(root, "[data-section=do]");
  const status = find(section, "[role=status]");
  /** @type {string | null} The assignment on show, as in its link. */
  let opened = null;
  let life = new AbortController();

  function listBegun() {
    const latest = new Map(Object.values(homework.all).map((work) => [work.assignment, work]));
    const rows = [...latest.values()].map(({ title, packed }) =>
      element("li", {}, element("a", { href: `homework?a=${packed}` }, title)),
    );
    const list = rows.length ? [element("h3", {}, "Begun in this browser"), element("ul", {}, ...rows)] : [];
    find(section, ".lab-begun").replaceChildren(...list);
  }

  /** @param {string} packed */
  async function open(packed) {
    opened = packed;
    life.abort();
    life = new AbortController();
    const own = AbortSignal.any([signal, life.signal]);
    const [place, welcome] = [find(section, ".lab-assignment"), find(section, ".lab-no-assignment")];
    place.replaceChildren();
    say(status, "note", packed && "Opening the assignment…");
    welcome.hidden = Boolean(packed);
    listBegun();
    if (!packed) return;
    const reading = await readAssignment(app, "link", packed);
    if (own.aborted) return;
    if ("refusal" in reading) {
      welcome.hidden = false;
      return say(status, "failure", `The assignment in this link cannot be opened. ${reading.refusal}`);
    }
    say(status, "warning", reading.faults.map((fault) => `${fault} Tell your lecturer.`).join("\n"));
    mountStudent(app, place, { reading, limits: data.limits, homework, drafts }, own);
  }

  function show() {
    const view = currentView(app, root);
    for (const each of findAll(root, "[data-section]")) each.hidden = each.dataset.section !== view;
    if (view === "do" && (tab.link.a ?? "") !== opened) open(tab.link.a ?? "");
  }

  onFile(find(section, "[type=file]", HTMLInputElement), async (file) => {
    const reading = await readAssignment(app, "file", file);
    if ("refusal" in reading) say(status, "failure", `That file cannot be opened. ${reading.refusal}`);
    else if (!signal.aborted) tab.open(`homework?a=${reading.packed}`);
  });
  mountMaker(app, find(root, "[data-section=make]"), data, signal);
  events.on("address", show, signal);
}
