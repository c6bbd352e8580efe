// Bars, box plots and heat maps on the canvas, at the widths that Plotly gives them.

import { drawErrorBars, stroke, valueAt } from "./sketch.js";

/**
 * @import { Trace } from "./plotly.js"
 * @import { Pen } from "./text.js"
 */

/** @typedef {(value: number) => number} ToPixel */

/** As shares of the distance between two categories. */
const BARS_WIDTH = 0.8;
const BOX_WIDTH = 0.49;

/**
 * @param {Pen} pen
 * @param {Trace[]} group They stand side by side in each category.
 * @param {ToPixel} toX
 * @param {ToPixel} toY
 */
export function drawBars(pen, group, toX, toY) {
  const width = BARS_WIDTH / group.length;
  for (const [place, bars] of group.entries()) {
    const isFlat = bars.orientation === "h";
    const shift = (place + 0.5) * width - BARS_WIDTH / 2;
    const x = bars.x.map((value) => (isFlat || value === null ? value : value + shift));
    const y = bars.y.map((value) => (isFlat && value !== null ? value + shift : value));
    pen.globalAlpha = bars.opacity ?? 1;
    for (const [index, across] of x.entries()) {
      const up = y[index];
      if (across === null || up === null) continue;
      const [left, right] = (isFlat ? [0, across] : [across - width / 2, across + width / 2]).map(toX);
      const [bottom, top] = (isFlat ? [up - width / 2, up + width / 2] : [0, up]).map(toY);
      pen.fillStyle = valueAt(bars.marker?.color ?? "", index);
      pen.fillRect(left, top, right - left, bottom - top);
    }
    drawErrorBars(pen, { ...bars, x, y }, toX, toY);
  }
}

/**
 * @param {Pen} pen
 * @param {Trace} box
 * @param {ToPixel} toX
 * @param {ToPixel} toY
 */
export function drawBox(pen, box, toX, toY) {
  const [middle] = box.x;
  if (middle === null) return;
  const levels = [box.lowerfence, box.q1, box.median, box.q3, box.upperfence];
  const [lowest, low, median, high, highest] = levels.map((level) => toY(level?.[0] ?? 0));
  const centre = toX(middle);
  const half = toX(middle + BOX_WIDTH / 2) - centre;
  pen.globalAlpha = box.opacity ?? 1;
  pen.beginPath();
  pen.rect(centre - half, high, 2 * half, low - high);
  pen.fillStyle = box.fillcolor ?? "";
  pen.fill();
  for (const [level, reach, from] of [
    [median, half, median],
    [lowest, half / 2, low],
    [highest, half / 2, high],
  ]) {
    pen.moveTo(centre - reach, level);
    pen.lineTo(centre + reach, level);
    pen.moveTo(centre, from);
    pen.lineTo(centre, level);
  }
  stroke(pen, { width: 2, ...box.line });
}

/**
 * @param {[number, string][]} scale
 * @returns {(share: number) => string}
 */
function colourScale(scale) {
  const stops = scale.map(([at, colour]) => ({ at, parts: colour.match(/[\d.]+/g)?.map(Number) ?? [] }));
  return (share) => {
    const after = Math.max(
      stops.findIndex(({ at }) => at >= share),
      1,
    );
    const [from, to] = [stops[after - 1], stops[after]];
    const mix = (share - from.at) / (to.at - from.at);
    return `rgba(${from.parts.map((part, index) => part + mix * (to.parts[index] - part)).join()})`;
  };
}

/**
 * In whole pixels, so that neighbours leave no seam.
 * @param {number[]} centres
 * @param {ToPixel} toPixel
 */
function cellEdges(centres, toPixel) {
  const [first, second = first + 1] = centres;
  const [last, lastButOne = last - 1] = centres.toReversed();
  const wider = [2 * first - second, ...centres, 2 * last - lastButOne];
  return wider.slice(1).map((centre, before) => Math.round(toPixel((centre + wider[before]) / 2)));
}

/**
 * @param {Pen} pen
 * @param {Trace} map
 * @param {ToPixel} toX
 * @param {ToPixel} toY
 */
export function drawHeatmap(
  pen,
  { x, y, z = [], colorscale = [], zmin, zmax, xgap = 0, opacity = 1 },
  toX,
  toY,
) {
  const values = z.flat().filter((value) => value !== null);
  const [low, high] = [zmin ?? Math.min(...values), zmax ?? Math.max(...values)];
  const colourOf = colourScale(colorscale);
  const [across, down] = [cellEdges(x.map(Number), toX), cellEdges(y.map(Number), toY)];
  pen.globalAlpha = opacity;
  for (const [row, cells] of z.entries()) {
    const [top, bottom] = [down[row], down[row + 1]].sort((one, other) => one - other);
    for (const [column, value] of cells.entries()) {
      if (value === null) continue;
      const inset = Math.floor(xgap / 2);
      pen.fillStyle = colourOf(Math.min(Math.max((value - low) / (high - low || 1), 0), 1));
      pen.fillRect(
        across[column] + inset,
        top + inset,
        across[column + 1] - across[column] - xgap,
        bottom - top - xgap,
      );
    }
  }
}
