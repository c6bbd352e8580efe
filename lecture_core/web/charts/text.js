// Text on the canvas, as Plotly sets it. A label may have <br>, <b> and <sup>.

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {{ text: string, isBold: boolean, isRaised: boolean }} Run */
/** @typedef {{ size: number, family: string, color: string, weight?: number }} Font */

export const LINE_HEIGHT = 1.3;
const RAISED_SIZE = 0.7;
/**
 * The share of a label that lies before its point. For a curve's name, Plotly gives the side on which it lies.
 * @type {Record<string, number>}
 */
const ANCHORS = { left: 0, top: 0, right: 1, bottom: 1, "middle right": 0, "middle left": 1 };

/** @param {string} [side] Any other is the middle. */
export function anchorOf(side = "") {
  return ANCHORS[side] ?? 0.5;
}

const ruler = /** @type {Pen} */ (document.createElement("canvas").getContext("2d"));

/**
 * @param {string} label
 * @returns {Run[][]} For each line.
 */
export function linesOf(label) {
  if (!/[<&]/.test(label)) return [[{ text: label, isBold: false, isRaised: false }]];
  return label.split("<br>").map((innerHTML) => {
    const { childNodes } = Object.assign(document.createElement("template"), { innerHTML }).content;
    return [...childNodes].map(({ textContent, nodeName }) => ({
      text: textContent ?? "",
      isBold: nodeName === "B",
      isRaised: nodeName === "SUP",
    }));
  });
}

/**
 * @param {Pen} pen
 * @param {Font} font
 * @param {Run} run
 */
function takeFont(pen, { size, family, weight = 400 }, { isBold, isRaised }) {
  pen.font = `${isBold ? 700 : weight} ${isRaised ? RAISED_SIZE * size : size}px ${family}`;
}

/** @type {Map<string, number>} A drag measures the same few labels at every step. */
const widths = new Map();
document.fonts.addEventListener("loadingdone", () => widths.clear());

/**
 * @param {Run} run
 * @param {Font} font
 */
function widthOfRun(run, font) {
  const key = [font.size, font.weight, font.family, run.isBold, run.isRaised, run.text].join();
  let width = widths.get(key);
  if (width === undefined) {
    takeFont(ruler, font, run);
    width = ruler.measureText(run.text).width;
    widths.set(key, width);
  }
  return width;
}

/** @type {(line: Run[], font: Font) => number} */
const widthOfLine = (line, font) => line.reduce((sum, run) => sum + widthOfRun(run, font), 0);

/**
 * @param {string} label
 * @param {Font} font
 */
export function widthOf(label, font) {
  return Math.max(...linesOf(label).map((line) => widthOfLine(line, font)));
}

/**
 * @param {Pen} pen
 * @param {string} label
 * @param {Font} font
 * @param {number[]} point Its height is that of the first line's baseline.
 * @param {number} anchor The share of each line that lies to the left of the point.
 * @param {string} [halo] A colour around the letters.
 */
export function write(pen, label, font, [x, y], anchor, halo) {
  for (const [row, line] of linesOf(label).entries()) {
    let left = x - anchor * widthOfLine(line, font);
    for (const run of line) {
      const baseline = y + font.size * (row * LINE_HEIGHT - (run.isRaised ? 0.6 * RAISED_SIZE : 0));
      takeFont(pen, font, run);
      if (halo) {
        pen.setLineDash([]);
        Object.assign(pen, { strokeStyle: halo, lineWidth: 3 });
        pen.strokeText(run.text, left, baseline);
      }
      pen.fillStyle = font.color;
      pen.fillText(run.text, left, baseline);
      left += widthOfRun(run, font);
    }
  }
}
