// Every event that passes between modules, with its payload.

/** @import { ChartPart, Frame, Report } from "../contract.js" */

/**
 * Why the stage has no frame for its link.
 * @typedef {{ kind: "working", report: Report }
 *   | { kind: "busy" | "lost" | "unreachable" | "absent" | "stopped" }} Status
 */

/**
 * @typedef {object} Payloads
 * @property {void} arrival The tab is at another history entry. The core listens, so it is first.
 * @property {void} address The same, for everything else.
 * @property {void} projector Projector mode was turned on or off.
 * @property {void} link The picture's link has changed. Its frame may not have come yet.
 * @property {Frame} frame A frame is to be shown. It may be for an earlier link of the view.
 * @property {Status} status
 * @property {void} work The visitor has changed the picture, and has let go.
 * @property {{ names: string[], moved: string[], says: string }} point An instruction was followed.
 * @property {string} chart The text asks for the chart whose title begins so.
 * @property {void} progress The stored progress has changed, here or in another tab.
 * @property {void} progressReplaced It was loaded from a file, or cleared.
 * @property {void} tours The stored tours have changed, or this tab has chosen another.
 * @property {void} drawings The stored drawings have changed.
 * @property {void} exam The stored practice exam has changed.
 * @property {void} material The HTML of a stop's card or own question has come.
 * @property {void} votes A vote was opened or closed, or there is news of it.
 * @property {void} homework A student's stored work on an assignment has changed.
 * @property {void} assignments The assignments that are being made have changed.
 * @property {void} theme The colours have changed, or the room that the charts have.
 * @property {void} dialog A dialog has opened.
 * @property {{ chart: ChartPart, hidden: Set<string> }} save A chart's own save button was pressed.
 */

export class Events {
  /** @type {Map<keyof Payloads, Set<(payload: any) => void>>} */
  #listeners = new Map();

  /**
   * @template {keyof Payloads} Type
   * @param {Type | Type[]} types
   * @param {(payload: Payloads[Type]) => void} listener
   * @param {AbortSignal} [signal] ends the listening
   */
  on(types, listener, signal) {
    if (signal?.aborted) return;
    for (const type of Array.isArray(types) ? types : [types]) {
      const listeners = this.#listeners.get(type) ?? new Set();
      this.#listeners.set(type, listeners.add(listener));
      signal?.addEventListener("abort", () => listeners.delete(listener));
    }
  }

  /**
   * @template {keyof Payloads} Type
   * @param {Type} type
   * @param {Payloads[Type] extends void ? [] : [Payloads[Type]]} payload
   */
  emit(type, ...payload) {
    const listeners = this.#listeners.get(type) ?? new Set();
    for (const listener of [...listeners]) {
      if (listeners.has(listener)) listener(payload[0]);
    }
  }
}
