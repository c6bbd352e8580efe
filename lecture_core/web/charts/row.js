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
 * @import { PlotlyLibrary } from "./plotly.js"
 * @import { Theme } from "./theme.js"
 */

const REST_MS = 200; // after this long without a new frame, Plotly takes over from the sketches
const RETRY_MS = 2000;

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
  #isPainting = false;
  /** On a phone one chart shows at a time, as it does at a stop that asks for one alone. */
  #front = 0;
  /** The chart that the stop asks for, counted from 1. With 0 it asks for all. */
  #alone = 0;
  #turner = button("", { className: "lab-turner", onclick: () => this.#turn() });
  #sizes = new ResizeObserver(() => this.#isMoving || this.#redraw());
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
    app.events.on("theme", () => this.#redraw(), signal);
    signal.addEventListener("abort", () => {
      this.#sizes.disconnect();
      for (const figure of this.#figures) figure.remove();
    });
    loadPlotly(app.host).catch(() => {}); // early, beside the first frame; painting reports a failure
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
    this.#isDue = true;
    this.#row.toggleAttribute("data-behind", true);
    this.#row.classList.toggle("lab-large", Boolean(charts[0]?.large));
    clearTimeout(this.#later);
    if (!this.#isPainting) this.#keepPainting();
  }

  /** @param {number} chart Counted from 1, or 0 for all. */
  showAlone(chart) {
    if (chart === this.#alone) return;
    this.#alone = chart;
    if (chart) this.#front = chart - 1;
    if (this.#charts.length) this.#redraw();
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
    this.show(this.#charts);
  }

  async #keepPainting() {
    this.#isPainting = true;
    const plotly = await loadPlotly(this.#app.host).catch(() => null);
    try {
      while (plotly && this.#isDue) {
        await new Promise(requestAnimationFrame);
        if (this.#signal.aborted) return;
        await this.#paint(plotly);
      }
    } finally {
      this.#isPainting = false;
    }
    if (!plotly) {
      this.#row.dataset.error = "The charts could not be loaded. Trying again…";
      this.#later = setTimeout(() => this.#redraw(), RETRY_MS);
      return;
    }
    delete this.#row.dataset.error;
    if (this.#isMoving) {
      this.#later = setTimeout(() => this.#redraw(), REST_MS);
    } else {
      delete this.#row.dataset.behind;
      this.#stage?.onRest();
    }
  }

  /** @param {PlotlyLibrary} plotly */
  async #paint(plotly) {
    const count = this.#charts.length;
    if (this.#front >= count) this.#front = 0;
    const charts = this.#alone ? this.#charts.slice(this.#front, this.#front + 1) : this.#charts;
    const figures = this.#figures;
    const row = this.#row;
    const { events, host } = this.#app;
    this.#isDue = false;
    for (const surplus of figures.splice(charts.length)) surplus.remove();
    while (figures.length < charts.length) {
      const figure = new Figure(plotly, events, this.#stage?.picture ?? null, () => this.#redraw());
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
    const drawing = figures.map((figure, index) =>
      figure.draw(charts[index], theme, this.#pointed, this.#isMoving),
    );
    // Tests and benchmarks count these, and wait on data-behind.
    if ((await Promise.all(drawing)).includes(true))
      row.dataset.paints = String(Number(row.dataset.paints ?? 0) + 1);
  }

  #turn() {
    this.#front = (this.#front + 1) % this.#charts.length;
    this.#redraw();
  }
}
