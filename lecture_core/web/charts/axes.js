// Lays out a chart: its margins and its ticks. The canvas and Plotly both follow this layout, so nothing moves
// when one takes over from the other.

import { linearTicks, logTicks } from "../core/ticks.js";
import { LINE_HEIGHT, linesOf, widthOf } from "./text.js";

/**
 * @import { Tick } from "../core/ticks.js"
 * @import { Axis, Layout } from "./plotly.js"
 * @import { Font } from "./text.js"
 */

/**
 * @typedef {object} PixelAxis
 * @property {number} offset From the edge of the plot's element.
 * @property {number} length
 * @property {(value: number) => number} toPixel From `offset`. It may lie beyond the axis.
 */

/** Plotly keeps a title inside the chart, so with this distance it stands at the very edge. */
const FAR = 1000;

/**
 * @param {Axis} axis
 * @param {number} offset
 * @param {number} length
 * @param {boolean} isUp
 * @returns {PixelAxis}
 */
function pixelAxis({ range: [from, to], type }, offset, length, isUp) {
  const toPixel = (/** @type {number} */ value) => {
    // A zero on a log axis goes far off the chart, as in Plotly's own curves.
    const along = type === "log" ? Math.log10(Math.max(value, 1e-300)) : value;
    const share = (along - from) / (to - from);
    return length * (isUp ? 1 - share : share);
  };
  return { offset, length, toPixel };
}

/**
 * @param {Axis} axis
 * @param {number} most
 * @returns {Tick[]}
 */
function ticksOf(axis, most) {
  const { tickvals, ticktext = [], range, type, tickformat, visible = true } = axis;
  if (!visible) return [];
  if (!tickvals) return (type === "log" ? logTicks : linearTicks)(range, most, tickformat);
  const { toPixel } = pixelAxis(axis, 0, 1, false);
  const ticks = tickvals.map((value, index) => ({ value, text: ticktext[index] }));
  return ticks.filter(({ value }) => Math.abs(toPixel(value) - 0.5) < 0.5001);
}

/**
 * Names are never left out, so they wrap and then shrink. Numbers that would touch are thinned.
 * @param {Axis} axis
 * @param {Tick[]} ticks
 * @param {number} length
 * @param {Font} font
 */
function fitAcross(axis, ticks, length, font) {
  const { toPixel } = pixelAxis(axis, 0, length, false);
  if (ticks.some(({ text }) => /\p{L}{2}/u.test(text.replace(/<[^>]*>/g, "")))) {
    const room = length / ticks.length - 4;
    const wrapped = ticks.map(({ value, text }) => ({
      value,
      text: widthOf(text, font) > room ? text.replace(/ (?!.* )/, "<br>") : text,
    }));
    const widest = Math.max(...wrapped.map(({ text }) => widthOf(text, font)));
    return { ticks: wrapped, size: Math.floor(font.size * Math.min(1, room / widest)) };
  }
  /** @type {(all: Tick[]) => boolean} */
  const touch = (all) =>
    all.slice(1).some((tick, before) => {
      const needed = (widthOf(tick.text, font) + widthOf(all[before].text, font)) / 2 + 4;
      return Math.abs(toPixel(tick.value) - toPixel(all[before].value)) < needed;
    });
  let kept = ticks;
  for (let every = 2; touch(kept); every++) kept = ticks.filter((_, index) => index % every === 0);
  return { ticks: kept, size: font.size };
}

/**
 * Makes a unit as long on one axis as on the other, by widening a range or else the margins.
 * @param {Layout} layout
 */
function equalise({ xaxis, yaxis, margin, width, height }) {
  const rooms = [width - margin.l - margin.r, height - margin.t - margin.b];
  const spans = [xaxis, yaxis].map(({ range }) => range[1] - range[0]);
  const unit = Math.min(...rooms.map((room, index) => room / Math.abs(spans[index])));
  const [across, down] = rooms.map((room, index) => (room - unit * Math.abs(spans[index])) / 2);
  if (yaxis.constrain === "domain") {
    const [side, end] = [Math.round(across), Math.round(down)];
    Object.assign(margin, { l: margin.l + side, r: margin.r + side, t: margin.t + end, b: margin.b + end });
  } else {
    for (const [index, axis] of [xaxis, yaxis].entries()) {
      const more = (Math.sign(spans[index]) * [across, down][index]) / unit;
      axis.range = [axis.range[0] - more, axis.range[1] + more];
    }
  }
  delete yaxis.scaleanchor;
}

/**
 * @param {Axis} axis
 * @param {Tick[]} ticks
 * @param {number} size Of the ticks' type.
 * @param {number} room For its title.
 * @param {Font} font
 */
function settle(axis, ticks, size, room, font) {
  const { title } = axis;
  const needed = widthOf(title.text, { ...font, size: title.font.size });
  if (needed > room) title.font.size = Math.floor((title.font.size * room) / needed);
  title.standoff = FAR;
  Object.assign(axis, {
    tickvals: ticks.map(({ value }) => value),
    ticktext: ticks.map(({ text }) => text),
    tickfont: { size },
    tickangle: 0,
    ticks: "",
    ticklabeloverflow: "allow",
    automargin: false,
  });
}

/**
 * Writes into the layout all that Plotly would otherwise choose.
 * @param {Layout} layout
 * @param {number[]} size The width and the height of the plot's element.
 * @returns {PixelAxis[]} The x axis and the y axis.
 */
export function arrange(layout, [width, height]) {
  const { xaxis, yaxis, font, margin } = layout;
  const em = font.size;
  const titleRoom = (/** @type {Axis} */ { title, visible = true }) => (visible && title.text ? 1.5 * em : 0);
  const mostUp = Math.min(Math.max(height / (3.6 * em), 4), 9);
  const widest = Math.max(0, ...ticksOf(yaxis, mostUp).map(({ text }) => widthOf(text, font)));
  // Long names shrink before they take over the chart.
  const upSize = Math.floor(em * Math.min(1, (0.42 * width) / widest));
  // Numbers get a fixed room, so that the plot holds still while they change.
  const labels = yaxis.visible === false ? 0 : Math.max((widest * upSize) / em, 2 * em);
  margin.l = Math.ceil(titleRoom(yaxis) + labels + 0.5 * em);

  const across = width - margin.l - margin.r;
  const mostAcross = Math.min(Math.max(across / (5 * em), 5), 10);
  const first = fitAcross(xaxis, ticksOf(xaxis, mostAcross), across, font);
  const lines = Math.max(0, ...first.ticks.map(({ text }) => linesOf(text).length));
  margin.b = Math.ceil(titleRoom(xaxis) + lines * LINE_HEIGHT * first.size + 0.35 * em);
  const { toPixel } = pixelAxis(xaxis, 0, across, false);
  const ends = first.ticks.map(
    ({ value, text }) => toPixel(value) + widthOf(text, { ...font, size: first.size }) / 2,
  );
  Object.assign(margin, {
    r: Math.ceil(Math.max(margin.r, ...ends.map((end) => end - across + 1))),
    t: Math.ceil(margin.t),
    autoexpand: false,
  });
  Object.assign(layout, { width, height });
  if (yaxis.scaleanchor) equalise(layout);

  const x = pixelAxis(xaxis, margin.l, Math.max(width - margin.l - margin.r, 1), false);
  const y = pixelAxis(yaxis, margin.t, Math.max(height - margin.t - margin.b, 1), true);
  const { ticks, size } = fitAcross(xaxis, ticksOf(xaxis, mostAcross), across, font);
  settle(xaxis, ticks, size, x.length + 2 * margin.r - 4, font);
  settle(yaxis, ticksOf(yaxis, mostUp), upSize, y.length + 2 * margin.t - 4, font);
  return [x, y];
}
