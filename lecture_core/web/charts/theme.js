// Dresses Python's figures for this page: its colours, its type and, on a projector, its scale.

/**
 * @import { ChartPart } from "../contract.js"
 * @import { Line, Marker, PlotlyFigure } from "./plotly.js"
 */

/**
 * @typedef {object} Theme
 * @property {string} background
 * @property {string} text
 * @property {string} font
 * @property {number} [fontsLoaded] Text that was drawn before a font came is drawn again.
 * @property {number} scale
 * @property {Record<string, string> | null} swaps On a dark page, the colour that stands for each light one.
 */

/**
 * @param {HTMLElement} row
 * @param {number} count Of its charts.
 * @param {Record<string, string>} darkSwaps
 * @returns {Theme}
 */
export function readTheme(row, count, darkSwaps) {
  const style = getComputedStyle(row);
  const [background, text, font] = ["background-color", "text-color", "font"].map((name) =>
    style.getPropertyValue(`--st-${name}`).trim(),
  );
  // Projector mode sets the page's type by the size of the screen, and the charts follow if they have room.
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const onProjector = document.documentElement.classList.contains("lab-projector");
  const scale = onProjector ? Math.max(1, Math.min(rem / 14, row.clientWidth / count / 305)) : 1;
  const fontsLoaded = Number(document.fonts.check(`1em ${font}`));
  return {
    background,
    text,
    font,
    fontsLoaded,
    scale,
    swaps: style.colorScheme === "dark" ? darkSwaps : null,
  };
}

/**
 * @param {{ line?: Line, marker?: Marker }} mark
 * @param {number} scale
 */
function thicken({ line, marker }, scale) {
  if (line?.width) line.width *= 1.4 * scale;
  if (marker?.line?.width) marker.line.width *= scale;
  if (!marker?.size) return;
  marker.size = Array.isArray(marker.size) ? marker.size.map((each) => each * scale) : marker.size * scale;
}

/**
 * @param {ChartPart} chart
 * @param {Theme} theme
 * @param {string[]} [pointed] If the chart has marks of these names, all others fade.
 * @returns {PlotlyFigure}
 */
export function themed(chart, { background, text, font, scale, swaps }, pointed = []) {
  const coloured = swaps
    ? chart.figure.replace(/rgba\((\d+,\d+,\d+),/g, (_, rgb) => `rgba(${swaps[rgb] ?? rgb},`)
    : chart.figure;
  /** @type {{ data: PlotlyFigure["data"], layout: Pick<PlotlyFigure["layout"], "xaxis" | "yaxis" | "shapes" | "annotations" | "width" | "height"> }} */
  const { data, layout } = JSON.parse(coloured);
  if (scale !== 1) [...data, ...layout.shapes].forEach((mark) => thicken(mark, scale));
  if (data.some(({ name }) => pointed.includes(name))) {
    for (const trace of data) if (!pointed.includes(trace.name)) trace.opacity = 0.3 * (trace.opacity ?? 1);
  }
  // A curve's name lies over the other curves, on a halo.
  data.sort((one, other) => Number(one.mode === "text") - Number(other.mode === "text"));
  for (const trace of data) if (trace.mode === "text") trace.halo = background;
  const axis = {
    gridcolor: "rgba(128,128,128,0.14)",
    linecolor: "rgba(128,128,128,0.6)",
    showline: true,
    zeroline: false,
    hoverformat: ".3~g",
  };
  for (const { title } of [layout.xaxis, layout.yaxis]) title.font = { size: 14 * scale };
  const dress = {
    font: { family: font, color: text, size: 13 * scale },
    paper_bgcolor: background,
    plot_bgcolor: background,
    margin: { l: 52 * scale, r: 10 * scale, t: 8 * scale, b: 42 * scale },
    showlegend: false, // see legend.js
    modebar: { orientation: "v", bgcolor: "rgba(0,0,0,0)", color: "#888", activecolor: text },
    hovermode: "closest",
    // A drag that misses a handle does nothing, and a swipe scrolls the page. The zoom button is still there.
    dragmode: false,
  };
  const axes = { xaxis: { ...axis, ...layout.xaxis }, yaxis: { ...axis, ...layout.yaxis } };
  return { data, layout: { ...dress, ...layout, ...axes } };
}
