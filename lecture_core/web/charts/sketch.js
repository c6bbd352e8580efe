// Curves, points and error bars on the canvas, for the charts and their legends.

import { anchorOf, write } from "./text.js";

/**
 * @import { Line, Marker, Marks } from "./plotly.js"
 * @import { Font, Pen } from "./text.js"
 */

/** @typedef {number[]} Point */

/** @type {Record<string, number[]>} */
const DASHES = {
  dot: [1, 1],
  dash: [3, 3],
  longdash: [5, 5],
  dashdot: [3, 1, 1, 1],
  longdashdot: [5, 2, 1, 2],
};

/**
 * @param {number} count
 * @param {(corner: number) => number} reach
 */
function corners(count, reach) {
  return Array.from({ length: count }, (_, corner) => {
    const turn = (2 * Math.PI * corner) / count;
    return [reach(corner) * Math.sin(turn), -reach(corner) * Math.cos(turn)];
  });
}

/** @type {(points: Point[]) => Point[]} */
const turned = (points) => points.map(([x, y]) => [-y, x]);

// prettier-ignore
const UP = [[-1.155, 0.5], [1.155, 0.5], [0, -1]];
// prettier-ignore
const ARM = [[-0.4, -1.2], [0.4, -1.2], [0.4, -0.4]];

/** @type {Record<string, Point[][]>} The outlines of a marker of radius 1. */
// prettier-ignore
const SYMBOLS = {
  square: [[[-1, -1], [1, -1], [1, 1], [-1, 1]]],
  diamond: [corners(4, () => 1.3)],
  star: [corners(10, (corner) => (corner % 2 ? 0.535 : 1.4))],
  cross: [[...ARM, ...turned(ARM), ...turned(turned(ARM)), ...turned(turned(turned(ARM)))]],
  "triangle-up": [UP],
  "triangle-right": [turned(UP)],
  "triangle-down": [turned(turned(UP))],
  "triangle-left": [turned(turned(turned(UP)))],
  "x-thin": [[[1, 1], [-1, -1]], [[1, -1], [-1, 1]]],
  "line-ns": [[[0, 1.4], [0, -1.4]]],
};

/**
 * A marker's size, symbol and colour are one for all its points, or one for each.
 * @template Value
 * @param {Value | Value[]} value
 * @param {number} index
 */
export function valueAt(value, index) {
  return Array.isArray(value) ? value[index] : value;
}

/**
 * An empty canvas of that size on the page, as sharp as the screen.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function blank(canvas, width, height) {
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down)
    Object.assign(canvas, { width: across, height: down });
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  return pen;
}

/**
 * Along the pen's present path.
 * @param {Pen} pen
 * @param {Line} line
 */
export function stroke(pen, { width, dash = "", color = "" }) {
  if (!width) return;
  pen.setLineDash((DASHES[dash] ?? []).map((length) => length * Math.max(width, 3)));
  Object.assign(pen, { strokeStyle: color, lineWidth: width, miterLimit: 2 });
  pen.stroke();
}

/**
 * @param {Pen} pen
 * @param {Marks} marks
 * @param {(x: number) => number} toX From data to pixels.
 * @param {(y: number) => number} toY
 * @param {Font} [font]
 */
export function sketch(pen, marks, toX, toY, font) {
  const { mode = "", marker } = marks;
  const points = marks.x.map((x, index) => {
    const y = marks.y[index];
    return x === null || y === null ? null : [toX(x), toY(y)];
  });
  pen.globalAlpha = marks.opacity ?? 1;
  if (mode === "text" && points[0] && font) drawName(pen, marks, points[0], font);
  if (mode.includes("lines")) drawCurves(pen, marks, points);
  drawErrorBars(pen, marks, toX, toY);
  if (mode.includes("markers") && marker) drawMarkers(pen, marker, points);
}

/**
 * @param {Pen} pen
 * @param {Marks} marks
 * @param {Point} point
 * @param {Font} font
 */
function drawName(pen, { text = [""], textposition = "", textfont, halo }, [x, y], font) {
  write(pen, text[0], { ...font, ...textfont }, [x, y + font.size / 4], anchorOf(textposition), halo);
}

/**
 * Each unbroken stretch is drawn by itself, so that faint curves darken where they meet.
 * @param {Pen} pen
 * @param {Marks} marks
 * @param {(Point | null)[]} points
 */
function drawCurves(pen, { line = {}, fill, fillcolor = "" }, points) {
  for (const [index, point] of points.entries()) {
    if (!point) continue;
    const before = points[index - 1];
    if (!before) pen.beginPath();
    else if (line.shape === "hv") pen.lineTo(point[0], before[1]);
    pen.lineTo(point[0], point[1]);
    if (points[index + 1]) continue;
    if (fill) {
      pen.fillStyle = fillcolor;
      pen.fill();
    }
    stroke(pen, line);
  }
}

/**
 * @param {Pen} pen
 * @param {Marks} marks
 * @param {(x: number) => number} toX
 * @param {(y: number) => number} toY
 */
export function drawErrorBars(pen, { x, y, error_x, error_y }, toX, toY) {
  const bars = error_x ?? error_y;
  if (!bars) return;
  const [alongX, alongY] = error_x ? [1, 0] : [0, 1];
  pen.beginPath();
  for (const [index, reach] of bars.array.entries()) {
    const [across, up] = [x[index], y[index]];
    if (across === null || up === null) continue;
    const ends = [-reach, reach].map((by) => [toX(across + alongX * by), toY(up + alongY * by)]);
    pen.moveTo(ends[0][0], ends[0][1]);
    pen.lineTo(ends[1][0], ends[1][1]);
    for (const [endX, endY] of ends) {
      pen.moveTo(endX - alongY * bars.width, endY - alongX * bars.width);
      pen.lineTo(endX + alongY * bars.width, endY + alongX * bars.width);
    }
  }
  stroke(pen, { color: bars.color, width: bars.thickness ?? 2 });
}

/**
 * @param {Pen} pen
 * @param {Marker} marker
 * @param {(Point | null)[]} points
 */
function drawMarkers(pen, { symbol, size, color, line }, points) {
  const colour = valueAt(color, 0);
  pen.setLineDash([]);
  Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: line.width || 1 });
  for (const [index, point] of points.entries()) {
    if (!point) continue;
    const [x, y] = point;
    const radius = valueAt(size, index) / 2;
    const outlines = SYMBOLS[valueAt(symbol, index).replace("-open", "")];
    pen.beginPath();
    if (!outlines) pen.arc(x, y, radius, 0, 2 * Math.PI);
    for (const outline of outlines ?? []) {
      outline.forEach(([dx, dy], corner) =>
        pen[corner ? "lineTo" : "moveTo"](x + radius * dx, y + radius * dy),
      );
      if (outline.length > 2) pen.closePath();
    }
    if (line.width || valueAt(symbol, index).endsWith("-open")) pen.stroke();
    else pen.fill();
  }
}
