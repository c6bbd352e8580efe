// The assignments that a lecturer is making. A new or a loaded one is kept beside the others.

import { isNumber, isText, listOf, shaped } from "./shapes.js";
import { Store } from "./store.js";

/**
 * @import { WrittenAssignment } from "../contract.js"
 * @import { Events } from "./events.js"
 * @import { BrowserStorage, Format } from "./store.js"
 */

const isAssignment = shaped({
  id: isText,
  title: isText,
  about: isText,
  items: listOf(shaped({ exercise: isText, points: isNumber })),
});
const isWhole = shaped({ version: (version) => version === 1, assignments: listOf(isAssignment) });

/** @type {Format<{ version: 1, assignments: WrittenAssignment[] }>} */
const ASSIGNMENTS = {
  key: "covariate-shift-lab.assignments",
  noun: "assignments",
  version: 1,
  fresh: () => ({ version: 1, assignments: [] }),
  read: (found) => (isWhole(found) ? found : null),
};

/**
 * @param {string} id
 * @returns {WrittenAssignment}
 */
const blank = (id) => ({ version: 1, id, title: "", about: "", items: [] });

export class Assignments {
  /**
   * @param {BrowserStorage} storage
   * @param {Events} events
   */
  constructor(storage, events) {
    this.store = new Store(storage, ASSIGNMENTS, () => events.emit("assignments"));
  }

  get all() {
    return this.store.value.assignments;
  }

  /** @param {string} id */
  find(id) {
    return this.all.find((each) => each.id === id);
  }

  /**
   * One that has never been changed is blank, and is not stored.
   * @param {string} id
   */
  get(id) {
    return this.find(id) ?? blank(id);
  }

  /**
   * @param {string} id
   * @param {(old: WrittenAssignment) => Partial<WrittenAssignment>} change
   */
  edit(id, change) {
    this.store.update((old) => {
      const isKept = old.assignments.some((each) => each.id === id);
      const all = isKept ? old.assignments : [...old.assignments, blank(id)];
      return {
        ...old,
        assignments: all.map((each) => (each.id === id ? { ...each, ...change(each), id } : each)),
      };
    });
  }

  /** @param {string} id */
  remove(id) {
    this.store.update((old) => ({ ...old, assignments: old.assignments.filter((each) => each.id !== id) }));
  }
}
