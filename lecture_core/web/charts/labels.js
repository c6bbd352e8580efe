// Python places a label without knowing the chart's width. Here those that would be cut off are moved in.

import { anchorOf, widthOf } from "./text.js";

/**
 * @import { PixelAxis } from "./axes.js"
 * @import { Axis, PlotlyFigure } from "./plotly.js"
 */

/**
 * How far a label must move to lie between two ends. One whose point is out of sight stays there.
 * @param {number} at
 * @param {number} width
 * @param {string | undefined} side
 * @param {number[]} ends
 */
function shiftOf(at, width, side, [first, last]) {
  if (at < first || at > last) return 0;
  const left = at - width * anchorOf(side);
  return Math.max(Math.min(left, last - width - 2), first + 2) - left;
}

/**
 * The place of a pixel, in the units of the axis's range: on a log axis, a power of ten.
 * @param {Axis} axis
 * @param {PixelAxis} pixels
 * @param {number} pixel
 */
function placeOf({ range: [from, to] }, { length }, pixel) {
  return from + ((to - from) * pixel) / length;
}

/**
 * @param {PlotlyFigure} figure As `arrange` has left it.
 * @param {PixelAxis} x
 */
export function keepLabelsInside({ data, layout }, x) {
  const { xaxis, yaxis, font, shapes, annotations } = layout;
  const valueOf = (/** @type {number} */ place) => (xaxis.type === "log" ? 10 ** place : place);
  const plot = [0, x.length];
  for (const trace of data) {
    if (trace.mode !== "text") continue;
    const at = x.toPixel(Number(trace.x?.[0]));
    const width = widthOf(trace.text?.[0] ?? "", { ...font, ...trace.textfont });
    const shift = shiftOf(at, width, trace.textposition, plot);
    if (Math.abs(shift) > 0.5) trace.x = [valueOf(placeOf(xaxis, x, at + shift))];
  }
  // A shape's own label cannot be moved, so a note takes its place.
  for (const shape of shapes) {
    const { label, xref, x0, x1 } = shape;
    if (!label?.text || xref === "paper") continue;
    const at = (x.toPixel(x0) + x.toPixel(x1)) / 2;
    if (Math.abs(shiftOf(at, widthOf(label.text, font), label.xanchor, plot)) < 0.5) continue;
    const xanchor = label.xanchor ? "right" : "center";
    const place = { x: placeOf(xaxis, x, at), y: yaxis.range[1], xanchor, yanchor: "top" };
    annotations.push({ ...place, text: label.text, font: label.font, showarrow: false });
    delete shape.label;
  }
  for (const note of annotations) {
    const at = x.toPixel(valueOf(note.x)) + (note.xshift ?? 0);
    const width = widthOf(note.text, { ...font, ...note.font }) + 4;
    const shift = shiftOf(at, width, note.xanchor, [-2, layout.width - x.offset]);
    note.xshift = (note.xshift ?? 0) + Math.round(shift);
  }
}
