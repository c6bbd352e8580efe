// The lecturer's tab: choose exercises, set their points, preview, save and share.

import { Drafts } from "../core/drafts.js";
import { Homework } from "../core/homework.js";
import { askFirst } from "../page/dialog.js";
import { assign, download, element, find, onActions, onFile, say, singleClick } from "../page/dom.js";
import { share } from "../save/share.js";
import { fileName, readAssignment } from "./files.js";
import { pointsInWords } from "./items.js";
import { mountLists } from "./maker-lists.js";
import { mountStudent } from "./student.js";

/**
 * @import { AssignmentReading, HomeworkData, WrittenAssignment } from "../contract.js"
 * @import { App } from "../core/app.js"
 * @import { BrowserStorage } from "../core/store.js"
 */

const CHOSEN = "homework maker";

function newId() {
  const bytes = [...crypto.getRandomValues(new Uint8Array(5))];
  return bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @returns {BrowserStorage} */
function storageInMemory() {
  const kept = new Map();
  return {
    getItem: (key) => kept.get(key) ?? null,
    setItem: (key, value) => kept.set(key, value),
    removeItem: (key) => kept.delete(key),
  };
}

/** @param {WrittenAssignment} assignment */
const contentOf = ({ title, about, items }) => JSON.stringify([title || "Homework", about, items]);

/**
 * @param {App} app
 * @param {HTMLElement} root
 * @param {HomeworkData} data
 * @param {AbortSignal} signal
 */
export function mountMaker(app, root, data, signal) {
  const { assignments, drafts, events, host } = app;
  const [maker, preview] = [find(root, ".lab-maker"), find(root, ".lab-preview")];
  const select = find(root, "[name=draft]", HTMLSelectElement);
  const title = find(root, "[name=title]", HTMLInputElement);
  const about = find(root, "[name=about]", HTMLTextAreaElement);
  const status = find(maker, "[role=status]");
  const latest = () => assignments.all.at(-1)?.id ?? newId();
  let id = drafts.get(CHOSEN) || latest();
  let previewLife = new AbortController();
  const current = () => assignments.get(id);

  /** @param {(old: WrittenAssignment) => Partial<WrittenAssignment>} change */
  function edit(change) {
    drafts.set(CHOSEN, id);
    say(status, "note", "");
    assignments.edit(id, change);
  }

  const drawLists = mountLists(app, maker, data, edit);

  function draw() {
    const shown = current();
    const all = assignments.find(id) ? assignments.all : [...assignments.all, shown];
    select.replaceChildren(
      ...all.map((each) => element("option", { value: each.id }, each.title || "Untitled")),
    );
    select.value = id;
    assign(title, { value: shown.title });
    assign(about, { value: shown.about });
    const total = shown.items.reduce((sum, { points }) => sum + points, 0);
    const count = `${shown.items.length} item${shown.items.length > 1 ? "s" : ""}`;
    find(root, ".lab-total").textContent = shown.items.length
      ? `${count}, ${pointsInWords(total)}`
      : "No items yet. Choose a lesson, and tick its exercises.";
    find(root, "[data-action=clear]").hidden = !assignments.store.isUnreadable;
    if (assignments.store.trouble) say(status, "warning", assignments.store.trouble);
    drawLists(shown);
  }

  /**
   * @param {string} wanted
   * @param {string} [said]
   */
  function choose(wanted, said = "") {
    id = wanted;
    drafts.set(CHOSEN, id);
    say(status, "note", said);
    draw();
  }

  /** @param {(reading: AssignmentReading) => void} use */
  const withChecked = (use) =>
    singleClick(async () => {
      if (!current().items.length) return say(status, "note", "Choose at least one exercise first.");
      const reading = await readAssignment(
        app,
        "json",
        JSON.stringify({ ...current(), app: host.base.href }),
      );
      if (signal.aborted) return;
      if ("refusal" in reading) return say(status, "failure", reading.refusal);
      say(status, "warning", reading.faults.join("\n"));
      use(reading);
    });

  /** @param {AssignmentReading | null} reading */
  function showPreview(reading) {
    previewLife.abort();
    previewLife = new AbortController();
    maker.hidden = Boolean(reading);
    preview.hidden = !reading;
    const place = find(preview, ".lab-assignment");
    place.replaceChildren();
    find(root, reading ? "[data-action=end-preview]" : "[data-action=preview]").focus();
    if (!reading) return;
    const stores = {
      homework: new Homework(storageInMemory(), events),
      drafts: new Drafts(storageInMemory()),
    };
    const setting = { reading, limits: data.limits, identifier: "preview", ...stores };
    mountStudent(app, place, setting, AbortSignal.any([signal, previewLife.signal]));
  }

  /** @param {File} file */
  async function load(file) {
    const reading = await readAssignment(app, "file", file);
    if (signal.aborted) return;
    if ("refusal" in reading) return say(status, "failure", `That file cannot be read. ${reading.refusal}`);
    const loaded = reading.assignment;
    const take = () => {
      assignments.edit(loaded.id, () => loaded);
      choose(loaded.id, `Loaded “${loaded.title}”.`);
      if (reading.faults.length) say(status, "warning", reading.faults.join("\n"));
    };
    const kept = assignments.find(loaded.id);
    if (!kept || contentOf(kept) === contentOf(loaded)) return take();
    const words = `This browser has another version of it, called “${kept.title || "Untitled"}”.`;
    askFirst(app, root, { title: "Replace the assignment?", words, label: "Use the file’s version" }, take);
  }

  const actions = {
    new: singleClick(() => choose(newId())),
    copy: singleClick(() => {
      const [old, copy] = [current(), newId()];
      assignments.edit(copy, () => ({ ...old, title: `Copy of ${old.title}`.slice(0, data.limits.title) }));
      choose(copy, "This is a new assignment, so every student gets other numbers in it.");
    }),
    delete() {
      const words = "You need its file or its link to grade it. Links that you have shared go on working.";
      askFirst(app, root, { title: "Delete this assignment?", words, label: "Delete it" }, () => {
        assignments.remove(id);
        choose(latest());
      });
    },
    clear() {
      const words = "Assignments that this browser cannot read are deleted.";
      askFirst(app, root, { title: "Clear what is stored?", words, label: "Clear it" }, () => {
        say(status, "note", "");
        assignments.store.clear();
      });
    },
    "share-assignment": withChecked(({ packed }) =>
      share(app, root, "Open this assignment", host.locate(`homework?a=${packed}`).href),
    ),
    "save-assignment": withChecked(({ assignment, file }) =>
      download(fileName("toml", assignment.title), file),
    ),
    preview: withChecked(showPreview),
    "end-preview": () => showPreview(null),
  };
  onActions(root, actions, signal);
  onFile(find(maker, "[type=file]", HTMLInputElement), load);
  select.onchange = () => choose(select.value);
  for (const field of [title, about]) {
    field.oninput = () => {
      const typed = { [field.name]: field.value };
      edit(() => typed);
    };
  }
  events.on("assignments", draw, signal);
  draw();
}
