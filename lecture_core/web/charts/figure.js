// One chart. The canvas draws it at once. At rest Plotly takes over, for hovering and zooming.

import { assign, element } from "../page/dom.js";
import { arrange } from "./axes.js";
import { Handles } from "./handles.js";
import { keepLabelsInside } from "./labels.js";
import { Legend } from "./legend.js";
import { paint } from "./paint.js";
import { blank } from "./sketch.js";
import { themed } from "./theme.js";

/**
 * @import { ChartPart } from "../contract.js"
 * @import { Events } from "../core/events.js"
 * @import { Picture } from "../core/picture.js"
 * @import { PixelAxis } from "./axes.js"
 * @import { PlotlyFigure, PlotlyLibrary } from "./plotly.js"
 * @import { Theme } from "./theme.js"
 */

/** @type {Set<Figure>} */
const onPage = new Set();

/** Each chart on the page, with the marks that the visitor has hidden in it. */
export function shownCharts() {
  return [...onPage].flatMap((figure) => figure.shown ?? []);
}

export class Figure {
  #caption = element("figcaption");
  #key = element("small", { className: "lab-key" });
  #plot = element("div", { className: "lab-plot" });
  #canvas = element("canvas", { className: "lab-sketch" });
  box = element("div", {}, this.#plot, this.#canvas);
  /** @type {ChartPart | null} */
  #chart = null;
  #signature = "";
  /** @type {PlotlyFigure | null} What the canvas shows, until Plotly has drawn it too. */
  #pending = null;
  /** @type {PixelAxis[]} */
  #axes = [];
  /** @type {number[][] | null} The ranges that the visitor has zoomed to. */
  #zoom = null;
  /** @type {PlotlyLibrary | null} Set once it has drawn here. */
  #plotly = null;
  #events;
  #legend;
  #handles;
  #redraw;

  /**
   * @param {Events} events
   * @param {Picture | null} picture The one that its handles change. Without one it has none.
   * @param {() => void} redraw
   */
  constructor(events, picture, redraw) {
    this.#events = events;
    this.#redraw = redraw;
    this.#legend = new Legend(redraw);
    this.#handles = picture && new Handles(picture, this.box, () => this.#axes);
    this.element = element("figure", {}, this.#caption, this.#legend.element, this.box);
    onPage.add(this);
  }

  get shown() {
    return this.#chart && { chart: this.#chart, hidden: this.#legend.hidden };
  }

  /**
   * The title and the legend, which decide how much room the row's plots have.
   * @param {ChartPart} chart
   * @param {Theme} theme
   * @param {string[]} pointed
   * @returns {() => boolean} Draws the plot, and says whether it now shows something else.
   */
  prepare(chart, theme, pointed) {
    const { hidden } = this.#legend;
    if (chart.title !== this.#chart?.title) {
      hidden.clear();
      this.#zoom = null;
      this.#caption.replaceChildren(`${chart.title} `);
    }
    this.#chart = chart;
    assign(this.element, { ariaLabel: `${chart.title}. ${chart.alt}` });
    const figure = themed(chart, theme, pointed);
    this.#legend.draw(figure.data);
    // The key joins the shorter line, where it is less likely to wrap. A title's letters are the wider.
    const { letters, element: legend } = this.#legend;
    const line = chart.key && letters && letters < 1.5 * chart.title.length ? legend : this.#caption;
    assign(this.#key, { textContent: chart.key });
    if (this.#key.parentNode !== line) line.append(this.#key);
    this.#handles?.show(chart.handles);
    return () => {
      const size = [this.box.clientWidth, this.box.clientHeight];
      const signature = JSON.stringify([theme, pointed, size, this.#zoom, ...hidden]) + chart.figure;
      const isNew = signature !== this.#signature;
      this.#signature = signature;
      if (isNew) this.#paint(figure, size);
      return isNew;
    };
  }

  placeHandles() {
    this.#handles?.place();
  }

  /** @param {PlotlyLibrary} plotly */
  async handOver(plotly) {
    const figure = this.#pending;
    if (!figure) return;
    if (this.#plotly) await plotly.react(this.#plot, figure.data, figure.layout);
    else await this.#startPlotly(plotly, figure);
    if (figure !== this.#pending) return;
    this.#pending = null;
    this.element.classList.remove("lab-sketched");
  }

  remove() {
    this.#plotly?.purge(this.#plot);
    this.#pending = null;
    this.element.remove();
    onPage.delete(this);
  }

  /**
   * @param {PlotlyFigure} figure
   * @param {number[]} size
   */
  #paint(figure, size) {
    const { data, layout } = figure;
    for (const trace of data) trace.visible = !this.#legend.hidden.has(trace.name);
    for (const [index, range] of this.#zoom?.entries() ?? []) {
      const axis = [layout.xaxis, layout.yaxis][index];
      axis.range = [...range];
      // Python's numbers were chosen for the whole range.
      if (axis.ticktext?.every((text) => Number.isFinite(Number(text)) && axis.type === "log"))
        delete axis.tickvals;
    }
    this.#axes = arrange(layout, size);
    keepLabelsInside(figure, this.#axes[0]);
    paint(blank(this.#canvas, size[0], size[1]), figure, this.#axes);
    this.#pending = figure;
    this.element.classList.toggle("lab-sketched", true);
  }

  /**
   * @param {PlotlyLibrary} plotly
   * @param {PlotlyFigure} figure
   */
  async #startPlotly(plotly, { data, layout }) {
    this.#plotly = plotly;
    const zoom = (/** @type {number[][] | null} */ ranges) => {
      this.#zoom = ranges;
      this.#redraw();
    };
    const saveImage = () => this.shown && this.#events.emit("save", this.shown);
    const save = { name: "Save as image", icon: plotly.Icons.camera, click: saveImage };
    const reset = { name: "Reset axes", icon: plotly.Icons.home, click: () => zoom(null) };
    const modeBarButtons = [[save, "zoom2d", "pan2d", reset]];
    const config = { displaylogo: false, showTips: false, doubleClick: false, modeBarButtons };
    const plot = await plotly.newPlot(this.#plot, data, layout, config);
    plot.on("plotly_relayout", (changes) => {
      const { xaxis, yaxis } = plot.layout;
      if (Object.keys(changes).some((key) => key.includes("range")))
        zoom([[...xaxis.range], [...yaxis.range]]);
    });
    plot.on("plotly_doubleclick", () => zoom(null));
  }
}
