// What the student has done, kept in this browser. Version 1 is the shape of `EMPTY`.

import { emit } from "./page.js";

const KEY = "covariate-shift-lab.progress";
const EMPTY = {
  version: 1,
  salt: 0, // fixes the order of each question's options
  tour: "core",
  last: "", // a view, as "lesson.view"
  views: {}, // "seen" or "done"
  answers: {}, // { choice, right, missed }
  exercises: {}, // true, under "lesson.kind"
  rounds: {}, // by seed: { link, round, choice, scores }
};
export const MAX_BYTES = 1e6;

const is = (type) => (value) => typeof value === type;
const mapOf = (check) => (map) => map?.constructor === Object && Object.values(map).every(check);
const shaped = (checks) => (value) => Boolean(value) && Object.entries(checks).every(([k, check]) => check(value[k]));
const [isText, isFlag] = [is("string"), is("boolean")];
const isWhole = shaped({
  salt: Number.isFinite,
  tour: isText,
  last: isText,
  views: mapOf((state) => ["seen", "done"].includes(state)),
  answers: mapOf(shaped({ choice: isText, right: isFlag, missed: isFlag })),
  exercises: mapOf(isFlag),
  rounds: mapOf(shaped({ link: mapOf(isText), round: isText, choice: isText, scores: mapOf(Number.isFinite) })),
});

const fresh = () => ({ ...structuredClone(EMPTY), salt: Math.floor(Math.random() * 2 ** 31) });

export let progress = fresh();
export let trouble = ""; // why nothing is being remembered

function parse(text) {
  let found;
  try {
    found = JSON.parse(text);
  } catch {
    throw new Error("is damaged, or is not saved progress");
  }
  if (found?.version > EMPTY.version) throw new Error("comes from a newer version of the course");
  if (found?.version !== EMPTY.version || !isWhole(found)) throw new Error("is damaged, or is not saved progress");
  return found;
}

// Each change starts from what is stored, so that two tabs add to each other. What cannot be read is left alone.
export function update(change) {
  const blocked = "This browser blocks storage, so the course cannot remember your progress after this visit.";
  try {
    const stored = trouble === blocked ? null : localStorage.getItem(KEY);
    if (stored !== null) progress = parse(stored);
    trouble = "";
  } catch (error) {
    const unread = `The progress stored here ${error.message}, so the course cannot remember. Clear it to start anew.`;
    trouble = error instanceof DOMException ? blocked : unread;
  }
  change(progress);
  try {
    if (!trouble) localStorage.setItem(KEY, JSON.stringify(progress));
  } catch {
    trouble = blocked;
  }
  emit("progress");
}

export function clear() {
  try {
    localStorage.removeItem(KEY);
  } catch {
    // `update` says that storage is blocked.
  }
  progress = fresh();
  update(() => {});
  emit("replaced");
}

// Adds a saved file's progress to this browser's. It throws, with the cause, if the file is not whole.
export function merge(text) {
  const loaded = parse(text);
  update((own) => {
    const done = Object.entries(own.views).filter(([, state]) => state === "done");
    own.views = { ...own.views, ...loaded.views, ...Object.fromEntries(done) };
    for (const part of ["answers", "exercises", "rounds"]) own[part] = { ...own[part], ...loaded[part] };
    Object.assign(own, { salt: loaded.salt, tour: loaded.tour, last: loaded.last || own.last });
  });
  emit("replaced");
}

export function markView(id, state) {
  if (progress.views[id] !== "done") update(({ views }) => (views[id] = views[id] === "done" ? "done" : state));
}

addEventListener("storage", ({ key, newValue }) => {
  if (key === KEY && newValue === null) progress = fresh();
  else if (key === KEY) update(() => {});
});
update(() => {});
