// A chart's legend, as buttons that hide and show their curves. Plotly's own is too wide beside the text.

import { assign, element } from "../page/dom.js";
import { blank, sketch, valueAt } from "./sketch.js";

/** @import { Marks, Trace } from "./plotly.js" */

const WIDTH = 24;
const HEIGHT = 12;

/**
 * The pinned picture's marks rank after Plotly's default of 1000.
 * @param {Trace} trace
 */
function isPinned({ legendrank = 1000 }) {
  return legendrank > 1000;
}

/**
 * Small marks that look like this trace, in the pixels of a swatch.
 * @param {Trace} trace
 * @returns {Marks[]}
 */
function swatch({ type, mode = "lines", line, marker, fill, fillcolor }) {
  if (fill || type === "bar") {
    const box = { x: [5, WIDTH - 5, WIDTH - 5, 5, 5], y: [1, 1, HEIGHT - 1, HEIGHT - 1, 1] };
    const colour = fillcolor ?? valueAt(marker?.color, 0);
    return [{ ...box, mode: "lines", line: { ...line, dash: "solid" }, fill: "toself", fillcolor: colour }];
  }
  const marks = [];
  if (mode.includes("lines")) {
    // One of many faint curves would be too faint to see alone.
    const color = line?.color?.replace(/,0\.[0-5]\d*\)/, ",0.6)");
    const stroke = { ...line, color, width: Math.min(Math.max(line?.width ?? 0, 1.5), 3) };
    marks.push({ mode: "lines", line: stroke, x: [0, WIDTH], y: [HEIGHT / 2, HEIGHT / 2] });
  }
  if (mode.includes("markers") && marker) {
    const dot = { ...marker, size: 8, symbol: valueAt(marker.symbol, 0) };
    marks.push({ mode: "markers", marker: dot, x: [WIDTH / 2], y: [HEIGHT / 2] });
  }
  return marks;
}

export class Legend {
  element = element("div", { className: "lab-legend" });
  /** @type {Set<string>} The names of the marks that the visitor has hidden. */
  hidden = new Set();
  /** About how many letters long it is, with its swatches. */
  letters = 0;
  #signature = "";
  #onToggle;

  /** @param {() => void} onToggle */
  constructor(onToggle) {
    this.#onToggle = onToggle;
  }

  /** @param {Trace[]} traces */
  draw(traces) {
    const listed = traces.filter((trace) => trace.showlegend);
    listed.sort((one, other) => Number(isPinned(one)) - Number(isPinned(other)));
    const entries = listed.map((trace) => {
      const opacity = isPinned(trace) ? 0.35 : 1;
      return { name: trace.name, marks: swatch(trace).map((mark) => ({ ...mark, opacity })) };
    });
    const signature = JSON.stringify(entries);
    if (signature !== this.#signature) {
      this.#signature = signature;
      this.letters = entries.reduce((sum, { name }) => sum + name.length + 5, 0);
      this.element.replaceChildren(...entries.map(({ name, marks }) => this.#entry(name, marks)));
    }
    for (const [index, { name }] of entries.entries()) {
      assign(this.element.children[index], { ariaPressed: String(!this.hidden.has(name)) });
    }
  }

  /**
   * @param {string} name
   * @param {Marks[]} marks
   */
  #entry(name, marks) {
    const isWide = marks.some((mark) => mark.line && !mark.fill);
    const canvas = element("canvas", { className: isWide ? "" : "lab-narrow" });
    const pen = blank(canvas, WIDTH, HEIGHT);
    for (const mark of marks) sketch(pen, mark, Number, Number);
    const onclick = () => {
      if (!this.hidden.delete(name)) this.hidden.add(name);
      this.#onToggle();
    };
    return element("button", { type: "button", title: "Hide or show", onclick }, canvas, name);
  }
}
