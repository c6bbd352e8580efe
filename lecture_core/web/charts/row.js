// A row of charts. It paints the newest ones once for each frame of the screen.

import { chartNamed, openingChart } from "../core/front-chart.js";
import { assign, button } from "../page/dom.js";
import { Figure } from "./figure.js";
import { loadPlotly } from "./library.js";
import { readTheme } from "./theme.js";

/**
 * @import { ChartPart } from "../contract.js"
 * @import { App } from "../core/app.js"
 * @import { Picture } from "../core/picture.js"
 * @import { Theme } from "./theme.js"
 */

const REST_MS = 200; // after this long without a new frame, Plotly takes over from the canvas

export class ChartRow {
  /** @type {ChartPart[]} */
  #charts = [];
  /** @type {Figure[]} */
  #figures = [];
  /** @type {string[]} */
  #pointed = [];
  /** @type {Theme | null} */
  #theme = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #later;
  #isMoving = false;
  #isDue = false;
  /** On a phone one chart shows at a time, as it does at a stop that asks for one alone. */
  #front = 0;
  /** The chart that the stop asks for, counted from 1. With 0 it asks for all. */
  #alone = 0;
  #turner = button("", { className: "lab-turner", onclick: () => this.#turn() });
  #sizes = new ResizeObserver(() => this.#redraw());
  #app;
  #row;
  #signal;
  #stage;

  /**
   * @param {App} app
   * @param {HTMLElement} row
   * @param {AbortSignal} signal
   * @param {{ picture: Picture, onRest: () => void }} [stage] If these are the stage's charts.
   */
  constructor(app, row, signal, stage) {
    this.#app = app;
    this.#row = row;
    this.#signal = signal;
    this.#stage = stage;
    row.after(this.#turner);
    const restyle = () => {
      this.#theme = null;
      this.#redraw();
    };
    app.events.on("theme", restyle, signal);
    signal.addEventListener("abort", () => {
      this.#sizes.disconnect();
      for (const figure of this.#figures) figure.remove();
    });
    document.fonts.addEventListener("loadingdone", restyle, { signal });
  }

  /**
   * @param {ChartPart[]} charts
   * @param {{ isMoving?: boolean, isNewView?: boolean }} [how]
   */
  show(charts, { isMoving = false, isNewView = false } = {}) {
    const hasHandles = (/** @type {ChartPart[]} */ all) => all.some(({ handles }) => handles.length);
    if (isNewView || (hasHandles(charts) && !hasHandles(this.#charts)))
      this.#front = this.#alone ? this.#alone - 1 : openingChart(charts);
    this.#charts = charts;
    this.#isMoving = isMoving;
    this.#row.toggleAttribute("data-behind", true);
    this.#row.classList.toggle("lab-large", Boolean(charts[0]?.large));
    clearTimeout(this.#later);
    if (!this.#isDue) requestAnimationFrame(() => this.#signal.aborted || this.#paint());
    this.#isDue = true;
  }

  /** @param {number} chart Counted from 1, or 0 for all. */
  showAlone(chart) {
    if (chart === this.#alone) return;
    this.#alone = chart;
    if (chart) this.#front = chart - 1;
    this.#redraw();
  }

  /**
   * Fade all but the marks of these names, and bring forward the chart that they name.
   * @param {string[]} names
   * @returns {HTMLElement | undefined} That chart's figure, if it is drawn yet.
   */
  point(names) {
    const named = chartNamed(this.#charts, names);
    if (named < 0 && !this.#pointed.length) return undefined;
    this.#pointed = named < 0 ? [] : names;
    if (named >= 0) this.#front = named;
    this.#redraw();
    return this.#figures[this.#alone && named > 0 ? 0 : named]?.element;
  }

  #redraw() {
    if (this.#charts.length) this.show(this.#charts, { isMoving: this.#isMoving });
  }

  /** The canvas has the whole picture, so a failure to load Plotly costs only hovering and zooming. */
  async #rest() {
    const turn = this.#later;
    const isStale = () => turn !== this.#later || this.#isDue || this.#signal.aborted;
    this.#isMoving = false;
    this.#stage?.onRest();
    const plotly = this.#figures.length ? await loadPlotly(this.#app.host).catch(() => null) : null;
    for (const figure of [...this.#figures]) if (plotly && !isStale()) await figure.handOver(plotly);
    if (!isStale()) delete this.#row.dataset.behind;
  }

  #paint() {
    const count = this.#charts.length;
    if (this.#front >= count) this.#front = 0;
    const charts = this.#alone ? this.#charts.slice(this.#front, this.#front + 1) : this.#charts;
    const figures = this.#figures;
    const row = this.#row;
    const { events, host } = this.#app;
    this.#isDue = false;
    // Streamlit removes a page a moment before it ends its parts.
    if (!row.isConnected) return;
    for (const surplus of figures.splice(charts.length)) surplus.remove();
    while (figures.length < charts.length) {
      const figure = new Figure(events, this.#stage?.picture ?? null, () => this.#redraw());
      figures.push(figure);
      row.append(figure.element);
      this.#sizes.observe(figure.box);
    }
    for (const [index, figure] of figures.entries()) {
      figure.element.classList.toggle("lab-front", charts[index] === this.#charts[this.#front]);
    }
    row.classList.toggle("lab-alone", this.#alone > 0);
    assign(this.#turner, { textContent: `Chart ${this.#front + 1} of ${count} ›`, hidden: count < 2 });
    const theme =
      (this.#isMoving && this.#theme) || readTheme(row, charts.length, host.environment.darkSwaps);
    this.#theme = theme;
    // All the writing comes before all the measuring, so that the page is laid out once.
    const drawings = figures.map((figure, index) => figure.prepare(charts[index], theme, this.#pointed));
    const changed = drawings.map((draw) => draw());
    for (const figure of figures) figure.placeHandles();
    // Tests and benchmarks count these, and wait on data-behind.
    if (changed.includes(true)) row.dataset.paints = String(Number(row.dataset.paints ?? 0) + 1);
    this.#later = setTimeout(() => this.#rest(), this.#isMoving ? REST_MS : 0);
  }

  #turn() {
    this.#front = (this.#front + 1) % this.#charts.length;
    this.#redraw();
  }
}
