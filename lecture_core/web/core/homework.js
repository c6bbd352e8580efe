// Students' work on assignments. The browser keeps each student's apart, and the tab knows who is at it.

import { isText, mapOf, shaped } from "./shapes.js";
import { parse, Store } from "./store.js";

/**
 * @import { ItemWork, Paper, PaperItem, WrittenAssignment } from "../contract.js"
 * @import { Events } from "./events.js"
 * @import { BrowserStorage, Format } from "./store.js"
 */

/**
 * One student's work on one assignment, with the assignment's latest link.
 * @typedef {object} Work
 * @property {string} assignment
 * @property {string} title
 * @property {string} packed
 * @property {string} identifier
 * @property {Record<string, ItemWork>} items
 */

const isItems = mapOf(shaped({ fingerprint: isText, answers: mapOf(isText) }));
const isWork = shaped({
  assignment: isText,
  title: isText,
  packed: isText,
  identifier: isText,
  items: isItems,
});
const isWhole = shaped({ version: (version) => version === 1, work: mapOf(isWork) });

/** @type {Format<{ version: 1, work: Record<string, Work> }>} */
const HOMEWORK = {
  key: "covariate-shift-lab.homework",
  noun: "homework",
  version: 1,
  fresh: () => ({ version: 1, work: {} }),
  read: (found) => (isWhole(found) ? found : null),
};

const FORMAT = "covariate-shift-lab hand-in";
const isHandIn = shaped({
  format: (format) => format === FORMAT,
  assignment: isText,
  identifier: isText,
  items: isItems,
});

/**
 * Throws `Unreadable`.
 * @param {string} text
 * @returns {{ assignment: string, identifier: string, items: Record<string, ItemWork> }}
 */
export function readHandIn(text) {
  const read = (/** @type {unknown} */ found) => (isHandIn(found) ? found : null);
  return /** @type {any} */ (parse({ ...HOMEWORK, read }, text));
}

/**
 * The key of a student's work.
 * @param {string} assignment
 * @param {Paper} paper
 */
export const workKey = (assignment, { student }) => JSON.stringify([assignment, student]);

/** @type {(work: ItemWork | undefined) => boolean} */
const isBegun = (work) => Object.values(work?.answers ?? {}).some((answer) => answer.trim());

export class Homework {
  /**
   * @param {BrowserStorage} storage
   * @param {Events} events
   */
  constructor(storage, events) {
    this.store = new Store(storage, HOMEWORK, () => events.emit("homework"));
  }

  get all() {
    return this.store.value.work;
  }

  /**
   * @param {string} key
   * @returns {Record<string, ItemWork>}
   */
  items(key) {
    return this.all[key]?.items ?? {};
  }

  /**
   * Note which variants the student sees, so that they keep them if the course changes. What they typed for
   * another variant keeps that one's fingerprint, and so shows as stale.
   * @param {WrittenAssignment} assignment
   * @param {string} packed
   * @param {Paper} paper
   */
  open({ id, title }, packed, paper) {
    const key = workKey(id, paper);
    this.store.update((old) => {
      const items = { ...old.work[key]?.items };
      for (const { exercise, fingerprint, typed } of paper.items) {
        if (typed && isBegun(items[exercise])) continue;
        items[exercise] = { fingerprint, answers: items[exercise]?.answers ?? {} };
      }
      const work = { assignment: id, title, packed, identifier: paper.identifier, items };
      return { ...old, work: { ...old.work, [key]: work } };
    });
  }

  /**
   * @param {string} key
   * @param {PaperItem} item
   * @param {string} field
   * @param {string} answer
   */
  answer(key, { exercise, fingerprint }, field, answer) {
    this.#change(key, (items) => ({
      ...items,
      [exercise]: { fingerprint, answers: { ...items[exercise]?.answers, [field]: answer } },
    }));
  }

  /**
   * Take in answers from a mistyped identifier or from a saved file. None that is here is replaced.
   * @param {string} key
   * @param {Record<string, ItemWork>} brought
   */
  bring(key, brought) {
    const begun = Object.entries(brought)
      .filter(([, work]) => isBegun(work))
      .map(
        ([exercise, { fingerprint, answers }]) => /** @type {const} */ ([exercise, { fingerprint, answers }]),
      );
    this.#change(key, (items) => ({
      ...items,
      ...Object.fromEntries(begun.filter(([exercise]) => !isBegun(items[exercise]))),
    }));
  }

  /** @param {string} key */
  remove(key) {
    this.store.update((old) => ({
      ...old,
      work: Object.fromEntries(Object.entries(old.work).filter(([each]) => each !== key)),
    }));
  }

  /**
   * Whether the answer was typed for other numbers than those now on show.
   * @param {string} key
   * @param {PaperItem} item
   */
  isStale(key, { exercise, fingerprint, typed }) {
    const work = this.items(key)[exercise];
    return Boolean(typed) && isBegun(work) && work.fingerprint !== fingerprint;
  }

  /**
   * @param {string} key
   * @param {PaperItem} item
   */
  isComplete(key, { exercise, typed, steps, fields }) {
    const answers = this.items(key)[exercise]?.answers ?? {};
    if (typed) return Boolean(answers[typed]?.trim());
    const chosen = steps
      .flatMap(({ choices }) => choices)
      .filter(({ field, options }) => options.some(({ id }) => id === answers[field]));
    return chosen.length === fields;
  }

  /**
   * The file to hand in: raw answers, and no marks.
   * @param {WrittenAssignment} assignment
   * @param {Paper} paper
   * @param {Date} now
   */
  handIn({ id, title }, paper, now) {
    const work = this.items(workKey(id, paper));
    const items = paper.items.map(({ exercise, fingerprint, shown }) => [
      exercise,
      { fingerprint, answers: work[exercise]?.answers ?? {}, shown },
    ]);
    return {
      format: FORMAT,
      version: 1,
      assignment: id,
      title,
      identifier: paper.identifier,
      check: paper.check,
      savedAt: now.toISOString(),
      items: Object.fromEntries(items),
    };
  }

  /**
   * @param {string} key
   * @param {(items: Record<string, ItemWork>) => Record<string, ItemWork>} change
   */
  #change(key, change) {
    this.store.update((old) => {
      const work = old.work[key];
      return work ? { ...old, work: { ...old.work, [key]: { ...work, items: change(work.items) } } } : old;
    });
  }
}
