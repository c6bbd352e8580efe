// The tours that a browser keeps: their shape, how earlier versions become it, and the edits that change them.
//
// An edit names tours and stops by identifier. So undoing it touches nothing that was done meanwhile.

import { isFlag, isNumber, isText, listOf, optional, shaped } from "./shapes.js";

/**
 * @import { WrittenStop, WrittenTour } from "../contract.js"
 * @import { Format } from "./store.js"
 */

/** @typedef {WrittenStop & { id: string }} StoredStop */
/**
 * A tour that was `received` in a link is shown as it came, and is copied to be edited.
 * @typedef {{ id: string, title: string, about: string, received: boolean, stops: StoredStop[] }} StoredTour
 */
/**
 * `current` is the tour that stops are added to. It need not exist yet.
 * @typedef {{ version: 3, current: string, tours: StoredTour[] }} LibraryRecord
 */

/**
 * With `only`, a tour is deleted only if that is still its content.
 * @typedef {{ kind: "add", tour: StoredTour, index: number }
 *   | { kind: "delete", id: string, only?: string }
 *   | { kind: "insert", id: string, stops: StoredStop[], index: number }
 *   | { kind: "remove", id: string, stops: string[] }
 *   | { kind: "move", id: string, stop: string, index: number }} Edit
 */

/** Of a tour's file and link. */
export const TOUR_VERSION = 2;

const stopShape = {
  link: (/** @type {unknown} */ link) => typeof link === "string" && URL.canParse(link, "file:///"),
  title: optional(isText),
  note: optional(isText),
  question: optional(isText),
  controls: optional(listOf(isText)),
  chart: optional(isNumber),
  vote: optional(isFlag),
  minutes: optional(isNumber),
  card: optional(isText),
  prompt: optional(isText),
  options: optional(listOf(isText)),
  answer: optional(isText),
  explanation: optional(isText),
};
const isOldTour = shaped({ title: isText, about: optional(isText), stops: listOf(shaped(stopShape)) });
const isVersion1 = shaped({ version: (version) => version === 1, mine: isOldTour, shared: isOldTour });
const stops = listOf(shaped({ ...stopShape, id: isText }));
// Version 3 only adds keys to a stop.
const isVersion2Or3 = shaped({
  version: (version) => version === 2 || version === 3,
  current: isText,
  tours: listOf(shaped({ id: isText, title: isText, about: isText, received: isFlag, stops })),
});

/**
 * @param {string} id
 * @returns {StoredTour}
 */
export function blankTour(id) {
  return { id, title: "My tour", about: "", received: false, stops: [] };
}

/**
 * @param {string} id
 * @param {WrittenTour | StoredTour} tour
 * @param {boolean} received
 * @returns {StoredTour}
 */
export function stored(id, { title, about = "", stops }, received) {
  return {
    id,
    title,
    about,
    received,
    stops: stops.map((stop, index) => ({ ...stop, id: `${id}-${index}` })),
  };
}

/**
 * As in a tour's file, with nothing that is empty.
 * @param {WrittenTour | StoredTour} tour
 * @returns {WrittenTour}
 */
export function written({ title, about = "", stops }) {
  const plain = stops.map((stop) => {
    const fields = Object.keys(stopShape).map((key) => [key, Reflect.get(stop, key)]);
    return {
      link: stop.link,
      ...Object.fromEntries(fields.filter(([, value]) => (Array.isArray(value) ? value.length : value))),
    };
  });
  return { version: TOUR_VERSION, title, about, stops: plain };
}

/** @param {WrittenTour | StoredTour} tour */
export function contentOf(tour) {
  return JSON.stringify(written(tour));
}

/** @type {Format<LibraryRecord>} */
export const LIBRARY = {
  key: "covariate-shift-lab.tours",
  noun: "tours",
  version: 3,
  fresh: () => ({ version: 3, current: "mine", tours: [] }),
  read(found) {
    if (!isVersion1(found)) return isVersion2Or3(found) ? { ...found, version: 3 } : null;
    // Version 1's two names become identifiers, which links and saved progress already use.
    const tours = [stored("mine", found.mine, false), stored("shared", found.shared, true)];
    return {
      version: 3,
      current: "mine",
      tours: tours.filter((tour) => contentOf(tour) !== contentOf(blankTour(""))),
    };
  },
};

/**
 * A tour that is not there is begun, so that no edit is lost.
 * @param {LibraryRecord} record
 * @param {string} id
 * @param {(tour: StoredTour) => Partial<StoredTour>} change
 * @returns {LibraryRecord}
 */
export function withTour(record, id, change) {
  const tours = record.tours.some((tour) => tour.id === id) ? record.tours : [...record.tours, blankTour(id)];
  return { ...record, tours: tours.map((tour) => (tour.id === id ? { ...tour, ...change(tour) } : tour)) };
}

/**
 * @param {LibraryRecord} record
 * @param {Edit} edit
 * @returns {LibraryRecord}
 */
export function applied(record, edit) {
  switch (edit.kind) {
    case "add": {
      const begun = record.tours.some(({ id }) => id === edit.tour.id);
      // Another tab has begun a tour under the identifier of the deleted one. Both stay.
      if (begun) return applied(record, { ...edit, tour: { ...edit.tour, id: `${edit.tour.id}-again` } });
      return { ...record, tours: record.tours.toSpliced(edit.index, 0, edit.tour) };
    }
    case "delete": {
      const goes = (/** @type {StoredTour} */ tour) =>
        tour.id === edit.id && (edit.only === undefined || edit.only === contentOf(tour));
      return { ...record, tours: record.tours.filter((tour) => !goes(tour)) };
    }
    case "insert":
      return withTour(record, edit.id, ({ stops }) => {
        const absent = edit.stops.filter(({ id }) => !stops.some((stop) => stop.id === id));
        return { stops: stops.toSpliced(edit.index, 0, ...absent) };
      });
    case "remove":
      return withTour(record, edit.id, ({ stops }) => ({
        stops: stops.filter(({ id }) => !edit.stops.includes(id)),
      }));
    case "move":
      return withTour(record, edit.id, ({ stops }) => {
        const moved = stops.filter(({ id }) => id === edit.stop);
        return { stops: stops.filter(({ id }) => id !== edit.stop).toSpliced(edit.index, 0, ...moved) };
      });
  }
}

/**
 * The edit that undoes this one, or null if it would change nothing.
 * @param {LibraryRecord} record As it is before the edit.
 * @param {Edit} edit
 * @returns {Edit | null}
 */
export function inverse(record, edit) {
  if (edit.kind === "add") return { kind: "delete", id: edit.tour.id, only: contentOf(edit.tour) };
  if (edit.kind === "insert") return { kind: "remove", id: edit.id, stops: edit.stops.map(({ id }) => id) };
  const tour = record.tours.find(({ id }) => id === edit.id);
  if (!tour) return null;
  if (edit.kind === "delete") {
    const stays = applied(record, edit).tours.includes(tour);
    return stays ? null : { kind: "add", tour, index: record.tours.indexOf(tour) };
  }
  const named = edit.kind === "move" ? [edit.stop] : edit.stops;
  const stops = tour.stops.filter(({ id }) => named.includes(id));
  if (!stops.length) return null;
  const index = tour.stops.indexOf(stops[0]);
  return edit.kind === "move" ? { ...edit, index } : { kind: "insert", id: edit.id, stops, index };
}
