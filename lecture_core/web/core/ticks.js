// Round values along an axis, for the charts whose ticks Python leaves open.

/** @typedef {{ value: number, text: string }} Tick */

const GROUPED = new Intl.NumberFormat("en", { maximumSignificantDigits: 10 });

/** @param {string} text */
const withMinus = (text) => text.replaceAll("-", "−");

/**
 * @param {number} value
 * @param {string} [format] As d3 spells it. Python uses percentages, with or without a sign.
 */
function spelled(value, format = "") {
  const sign = format.startsWith("+") && value > 0 ? "+" : "";
  const exact = (/** @type {number} */ each) => Number(each.toPrecision(10));
  if (format.endsWith("%")) return withMinus(`${sign}${exact(100 * value)}%`);
  const size = Math.abs(exact(value));
  if (size && (size < 1e-4 || size >= 1e6)) {
    const [digits, power] = exact(value).toExponential().split("e");
    return withMinus(`${digits === "1" ? "" : `${digits}×`}10<sup>${Number(power)}</sup>`);
  }
  return withMinus(size >= 1e4 ? GROUPED.format(value) : String(exact(value)));
}

/**
 * The multiples of a step that lie in the range.
 * @param {number[]} range
 * @param {number} step
 */
function multiples(range, step) {
  const first = Math.ceil(Math.min(...range) / step - 1e-9);
  const last = Math.floor(Math.max(...range) / step + 1e-9);
  return Array.from({ length: Math.max(last - first + 1, 0) || 0 }, (_, index) => (first + index) * step + 0);
}

/**
 * @param {number[]} range
 * @param {number} most About as many as there is room for.
 * @param {string} [format]
 * @returns {Tick[]}
 */
export function linearTicks(range, most, format) {
  const rough = Math.abs(range[1] - range[0]) / most;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((digit) => digit * power >= rough) ?? 10);
  return multiples(range, step).map((value) => ({ value, text: spelled(value, format) }));
}

/**
 * @param {number[]} range In powers of ten.
 * @param {number} most
 * @param {string} [format]
 * @returns {Tick[]}
 */
export function logTicks(range, most, format) {
  const [low, high] = [Math.min(...range), Math.max(...range)];
  if (high - low < 1) return linearTicks([10 ** low, 10 ** high], most, format);
  const decades = multiples([low - 1, high], Math.ceil((high - low) / most));
  return decades
    .flatMap((power) => (high - low < 2.5 ? [1, 2, 5] : [1]).map((digit) => digit * 10 ** power))
    .filter((value) => Math.log10(value) > low - 1e-9 && Math.log10(value) < high + 1e-9)
    .map((value) => ({ value, text: spelled(value, format) }));
}
