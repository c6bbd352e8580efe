// Reads a number as a student types it.

const DIGITS = String.raw`(?:\d{1,3}(?: \d{3})+(?:[.,]\d+)?|[\d.,]*\d[.,]?)(?:e[-+]?\d+)?`;
const POWER = String.raw`(${DIGITS})(?: ?\^ ?[({]?([-+]?\d+(?:\.\d+)?)[)}]?)?`;
const FACTOR = new RegExp(`^([-+]?) ?${POWER}$`);
const MIXED = /^([-+]?) ?(\d+) (\d+) ?\/ ?(\d+)$/;
const LONGEST = 60;

/** A comma may be the decimal mark, or may separate thousands. */
const COMMAS = [
  (/** @type {string} */ digits) => digits.replace(",", "."),
  (/** @type {string} */ digits) => digits.replace(/,(?=\d{3}\b)/g, ""),
];

/** @param {string} typed */
function plain(typed) {
  return (
    typed
      // Unicode's plain forms would run these into the digits before them.
      .replace(/[⁺⁻]?[⁰¹²³⁴-⁹]+/g, "^$&")
      .replace(/[¼-¾⅐-⅞]/g, " $&")
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[−–]/g, "-")
      .replace(/[⁄÷]/g, "/")
      .replaceAll("**", "^")
      .replace(/[×·⋅x]/g, "*")
      .replace(/[=≈~]/g, "")
      .replace(/\s+/g, " ")
      .trim()
  );
}

/**
 * @param {string} text
 * @param {(digits: string) => string} withComma
 */
function valueOf(text, withComma) {
  const mixed = MIXED.exec(text);
  if (mixed) return Number(`${mixed[1]}1`) * (Number(mixed[2]) + Number(mixed[3]) / Number(mixed[4]));
  let value = 1;
  for (const step of `*${text}`.split(/(?=[*/])/)) {
    const factor = FACTOR.exec(step.slice(1).trim());
    if (!factor) return NaN;
    const [, sign, digits, exponent = "1"] = factor;
    const number = Number(`${sign}1`) * Number(withComma(digits.replaceAll(" ", ""))) ** Number(exponent);
    value = step[0] === "*" ? value * number : value / number;
  }
  return value;
}

/**
 * Each way to read what was typed, such as 0.25, 0,25, 1/4, 1 1/2, 25%, 15*10^-1 or 1,200.
 * @param {string} typed
 * @param {boolean} [inPerCent] Whether a percentage is asked for. 78 and 78% are then the same.
 * @returns {number[]} None if it is no number.
 */
export function readings(typed, inPerCent = false) {
  if (typed.length > LONGEST) return [];
  const text = plain(typed);
  const scale = text.endsWith("%") && !inPerCent ? 100 : 1;
  const values = COMMAS.map((withComma) => valueOf(text.replace(/ ?%$/, ""), withComma) / scale);
  return [...new Set(values.filter(Number.isFinite))];
}
