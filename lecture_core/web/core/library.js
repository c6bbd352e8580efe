// The visitor's tours, kept in this browser. Nothing replaces a tour: a new one is kept beside it.
// Each tab has its own history of edits to undo and redo. Typing is not in it, since a field has its own.

import { applied, blankTour, contentOf, inverse, LIBRARY, stored, withTour } from "./library-format.js";
import { isText, listOf, shaped } from "./shapes.js";
import { Store } from "./store.js";

/**
 * @import { WrittenStop, WrittenTour } from "../contract.js"
 * @import { Events } from "./events.js"
 * @import { Edit, StoredTour } from "./library-format.js"
 * @import { BrowserStorage, Format } from "./store.js"
 */

/**
 * `edit` takes back what `words` describe, and `current` is then the tour that stops are added to.
 * @typedef {{ edit: Edit, words: string, current: string }} Reversal
 */
/** @typedef {{ version: 1, undo: Reversal[], redo: Reversal[] }} EditHistory */

const LONGEST_HISTORY = 100;
const reversals = listOf(shaped({ edit: shaped({ kind: isText }), words: isText, current: isText }));
const isHistory = shaped({ undo: reversals, redo: reversals });

/** @type {Format<EditHistory>} */
const HISTORY = {
  key: "covariate-shift-lab.tour-edits",
  noun: "edits",
  version: 1,
  fresh: () => ({ version: 1, undo: [], redo: [] }),
  read: (found) => (isHistory(found) ? found : null),
};

const newId = () => Math.random().toString(36).slice(2, 12);

export class Library {
  #history;

  /**
   * @param {BrowserStorage} storage
   * @param {BrowserStorage} tabStorage
   * @param {Events} events
   */
  constructor(storage, tabStorage, events) {
    this.store = new Store(storage, LIBRARY, () => events.emit("tours"));
    this.#history = new Store(tabStorage, HISTORY, () => {});
  }

  /** With the current one, though it is still blank. */
  get tours() {
    const { tours, current } = this.store.value;
    return tours.some(({ id }) => id === current) ? tours : [...tours, blankTour(current)];
  }

  /** The tour that stops are added to. */
  get current() {
    return this.find(this.store.value.current) ?? blankTour(this.store.value.current);
  }

  get canUndo() {
    return this.#history.value.undo.length > 0;
  }

  get canRedo() {
    return this.#history.value.redo.length > 0;
  }

  /** @param {string} id */
  find(id) {
    return this.tours.find((tour) => tour.id === id);
  }

  /** @param {string} id */
  makeCurrent(id) {
    if (id !== this.store.value.current) this.store.update((record) => ({ ...record, current: id }));
  }

  /**
   * Keep a tour as the visitor's own, unless they have the very same one.
   * @param {WrittenTour | StoredTour} tour
   * @param {string} words What was done, for the undo history.
   * @returns {string} Its identifier.
   */
  add(tour, words) {
    this.store.refresh();
    const same = this.tours.find((own) => !own.received && contentOf(own) === contentOf(tour));
    const id = same?.id ?? newId();
    if (same) this.makeCurrent(id);
    else this.#do({ kind: "add", tour: stored(id, tour, false), index: this.tours.length }, words, id);
    return id;
  }

  /**
   * Keep a tour that came in a link, unless it is here already.
   * @param {WrittenTour} tour
   * @returns {string} Its identifier.
   */
  receive(tour) {
    this.store.refresh();
    const same = this.tours.find((own) => contentOf(own) === contentOf(tour));
    if (same) return same.id;
    const received = stored(newId(), tour, true);
    this.store.update((record) =>
      applied(record, { kind: "add", tour: received, index: record.tours.length }),
    );
    return received.id;
  }

  /** @param {string} id */
  delete(id) {
    const { title } = this.find(id) ?? blankTour(id);
    const others = this.tours.filter((tour) => tour.id !== id && !tour.received);
    const current = id === this.current.id ? (others.at(-1)?.id ?? newId()) : this.current.id;
    this.#do({ kind: "delete", id }, `deleting “${title}”`, current);
  }

  /**
   * @param {string} id
   * @param {WrittenStop[]} stops
   */
  append(id, stops) {
    this.store.refresh();
    const index = this.find(id)?.stops.length ?? 0;
    const words = stops.length > 1 ? `adding ${stops.length} stops` : "adding a stop";
    this.#do(
      { kind: "insert", id, stops: stops.map((stop) => ({ ...stop, id: newId() })), index },
      words,
      id,
    );
  }

  /**
   * @param {string} id
   * @param {string} stop
   */
  remove(id, stop) {
    this.#do({ kind: "remove", id, stops: [stop] }, "removing a stop", id);
  }

  /**
   * @param {string} id
   * @param {string} stop
   * @param {number} index
   */
  move(id, stop, index) {
    this.#do({ kind: "move", id, stop, index }, "moving a stop", id);
  }

  /**
   * @param {string} id
   * @param {Partial<Pick<StoredTour, "title" | "about">>} fields
   */
  describe(id, fields) {
    this.store.update((record) => withTour(record, id, () => fields));
  }

  /**
   * @param {string} id
   * @param {string} stop
   * @param {Partial<WrittenStop>} fields
   */
  describeStop(id, stop, fields) {
    this.store.update((record) =>
      withTour(record, id, ({ stops }) => ({
        stops: stops.map((each) => (each.id === stop ? { ...each, ...fields } : each)),
      })),
    );
  }

  /**
   * @param {"undo" | "redo"} way
   * @returns {{ words: string, isDone: boolean } | null} It is not done if the tour has changed too much since.
   */
  reverse(way) {
    const last = this.#history.value[way].at(-1);
    if (!last) return null;
    const back = this.#reversalOf(last.edit, last.words);
    const otherWay = way === "undo" ? "redo" : "undo";
    this.#history.update((history) => ({
      ...history,
      [way]: history[way].slice(0, -1),
      [otherWay]: back ? [...history[otherWay], back] : history[otherWay],
    }));
    this.store.update((record) => ({
      ...(back ? applied(record, last.edit) : record),
      current: last.current,
    }));
    return { words: last.words, isDone: back !== null };
  }

  /**
   * @param {Edit} edit
   * @param {string} words
   * @returns {Reversal | null}
   */
  #reversalOf(edit, words) {
    this.store.refresh();
    const back = inverse(this.store.value, edit);
    return back && { edit: back, words, current: this.store.value.current };
  }

  /**
   * @param {Edit} edit
   * @param {string} words
   * @param {string} current
   */
  #do(edit, words, current) {
    const back = this.#reversalOf(edit, words);
    if (!back) return;
    this.#history.update(({ version, undo }) => ({
      version,
      undo: [...undo, back].slice(-LONGEST_HISTORY),
      redo: [],
    }));
    this.store.update((record) => ({ ...applied(record, edit), current }));
  }
}
