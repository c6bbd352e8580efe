// Draws a whole chart on a canvas, many times faster than Plotly does, and to look the same.
// The offsets of the text are Plotly's own. A browser test holds the two drawings together.

import { drawBars, drawBox, drawHeatmap } from "./blocks.js";
import { sketch, stroke } from "./sketch.js";
import { anchorOf, LINE_HEIGHT, linesOf, write } from "./text.js";

/**
 * @import { PixelAxis } from "./axes.js"
 * @import { Annotation, Layout, PlotlyFigure, Shape } from "./plotly.js"
 * @import { Font, Pen } from "./text.js"
 */

/**
 * The baseline of a label's first line.
 * @param {string} label
 * @param {number} size
 * @param {number} y
 * @param {number} anchor The share of the label that lies above `y`.
 */
function baseline(label, size, y, anchor) {
  const height = size * (1.4 + LINE_HEIGHT * (linesOf(label).length - 1));
  return y - anchor * height + size;
}

/**
 * @param {Pen} pen
 * @param {Layout} layout
 * @param {PixelAxis[]} axes
 */
function drawGrid(pen, { xaxis, yaxis }, [x, y]) {
  for (const [axis, { toPixel, length }] of /** @type {const} */ ([
    [xaxis, x],
    [yaxis, y],
  ])) {
    if (axis.showgrid === false) continue;
    pen.fillStyle = axis.gridcolor;
    for (const at of axis.tickvals?.map(toPixel) ?? []) {
      if (at < 1 || at > length - 1) continue;
      if (axis === xaxis) pen.fillRect(Math.ceil(at - 1), 0, 1, y.length);
      else pen.fillRect(0, Math.ceil(at - 1), x.length, 1);
    }
  }
}

/**
 * @param {Pen} pen
 * @param {Layout} layout
 * @param {PixelAxis[]} axes
 */
function drawAxes(pen, { xaxis, yaxis, font, height }, [x, y]) {
  if (xaxis.visible === false) return;
  pen.fillStyle = xaxis.linecolor;
  pen.fillRect(-1, y.length, x.length + 1, 1);
  pen.fillRect(-1, 0, 1, y.length);
  const [across, up] = [xaxis, yaxis].map(({ tickfont }) => ({ ...font, ...tickfont }));
  xaxis.tickvals?.forEach((value, index) => {
    write(
      pen,
      xaxis.ticktext?.[index] ?? "",
      across,
      [x.toPixel(value), y.length + 1 + 1.2 * across.size],
      0.5,
    );
  });
  yaxis.tickvals?.forEach((value, index) => {
    const text = yaxis.ticktext?.[index] ?? "";
    const rise = (LINE_HEIGHT * (linesOf(text).length - 1)) / 2 - 0.35;
    write(pen, text, up, [-1 - 0.2 * up.size, y.toPixel(value) - rise * up.size], 1);
  });
  const [below, beside] = [xaxis, yaxis].map(({ title }) => ({ ...font, ...title.font }));
  write(pen, xaxis.title.text, below, [x.length / 2, height - y.offset - 0.36 * below.size], 0.5);
  pen.save();
  pen.rotate(-Math.PI / 2);
  write(pen, yaxis.title.text, beside, [-y.length / 2, beside.size - x.offset], 0.5);
  pen.restore();
}

/**
 * @param {Shape} shape
 * @param {PixelAxis[]} axes
 */
function cornersOf({ x0, x1, y0, y1, xref, yref }, [x, y]) {
  const [left, right] = xref === "paper" ? [0, x.length] : [x0, x1].map(x.toPixel);
  const [bottom, top] = yref === "paper" ? [y.length, 0] : [y0, y1].map(y.toPixel);
  return { left, right, bottom, top };
}

/**
 * A tinted interval, or a line across the chart.
 * @param {Pen} pen
 * @param {Shape} shape
 * @param {Font} font
 * @param {PixelAxis[]} axes
 */
function drawShape(pen, shape, font, axes) {
  const { left, right, bottom, top } = cornersOf(shape, axes);
  const { type, label, line = {}, fillcolor = "" } = shape;
  pen.save();
  pen.beginPath();
  // Along an axis of the data it is cut off with the marks.
  if (shape.xref === "paper") pen.rect(-axes[0].offset, 0, 1e4, axes[1].length);
  else pen.rect(0, -axes[1].offset, axes[0].length, 1e4);
  pen.clip();
  pen.beginPath();
  if (type === "rect") {
    pen.fillStyle = fillcolor;
    pen.fillRect(left, top, right - left, bottom - top);
  } else {
    pen.moveTo(left, bottom);
    pen.lineTo(right, top);
    stroke(pen, line);
  }
  if (label?.text) {
    const own = { ...font, ...label.font };
    const { text } = label;
    if (type === "rect")
      write(pen, text, own, [(left + right) / 2, baseline(text, own.size, top + 3, 0)], 0.5);
    else if (label.xanchor === "left")
      write(pen, text, own, [right + 3, baseline(text, own.size, top + 3, 0)], 0);
    else write(pen, text, own, [right, baseline(text, own.size, top - 3, 1)], 1);
  }
  pen.restore();
}

/**
 * @param {Pen} pen
 * @param {Annotation} note
 * @param {Layout} layout
 * @param {PixelAxis[]} axes
 */
function drawNote(pen, note, { xaxis, yaxis, font }, [x, y]) {
  const { text, xanchor = "center", yanchor = "middle", xshift = 0, yshift = 0 } = note;
  // On a log axis, its place is given as a power of ten.
  const across = x.toPixel(xaxis.type === "log" ? 10 ** note.x : note.x);
  const down = y.toPixel(yaxis.type === "log" ? 10 ** note.y : note.y);
  if (across < -0.01 || across > x.length + 0.01 || down < -0.01 || down > y.length + 0.01) return;
  const own = { ...font, ...note.font };
  const inset = (/** @type {string} */ anchor) => 2 - 4 * anchorOf(anchor);
  const height = baseline(text, own.size, down - yshift + inset(yanchor), anchorOf(yanchor)) + 0.7;
  write(pen, text, own, [across + xshift + inset(xanchor), height], anchorOf(xanchor));
}

/**
 * @param {Pen} pen
 * @param {PlotlyFigure} figure
 * @param {PixelAxis[]} axes
 */
function drawMarks(pen, { data, layout }, [x, y]) {
  const shown = (/** @type {string} */ type) => data.filter((trace) => trace.visible && trace.type === type);
  pen.save();
  pen.beginPath();
  pen.rect(0, 0, x.length, y.length);
  pen.clip();
  for (const map of shown("heatmap")) drawHeatmap(pen, map, x.toPixel, y.toPixel);
  drawBars(pen, shown("bar"), x.toPixel, y.toPixel);
  for (const box of shown("box")) drawBox(pen, box, x.toPixel, y.toPixel);
  for (const marks of shown("scatter")) sketch(pen, marks, x.toPixel, y.toPixel, layout.font);
  pen.restore();
}

/**
 * @param {Pen} pen
 * @param {PlotlyFigure} figure As `arrange` has left it.
 * @param {PixelAxis[]} axes
 */
export function paint(pen, figure, axes) {
  const { layout } = figure;
  const drawShapes = (/** @type {boolean} */ below) => {
    for (const shape of layout.shapes)
      if ((shape.layer === "below") === below) drawShape(pen, shape, layout.font, axes);
  };
  pen.fillStyle = layout.paper_bgcolor;
  pen.fillRect(0, 0, layout.width, layout.height);
  pen.translate(axes[0].offset, axes[1].offset);
  drawShapes(true);
  drawGrid(pen, layout, axes);
  drawMarks(pen, figure, axes);
  drawAxes(pen, layout, axes);
  drawShapes(false);
  for (const note of layout.annotations) drawNote(pen, note, layout, axes);
}
