// Each kind of input: `read` gives its value in the link's spelling, and `write` shows one.

import { nearest } from "../core/gestures.js";
import { find, findAll } from "../page/dom.js";

/** @import { ControlData, SliderControl, ToggleControl, Tuned } from "../contract.js" */

/**
 * What a frame says of a control: where its automatic value lies, and which of its options apply.
 * @typedef {{ tuned?: Tuned, offered?: string[] }} Told
 */
/**
 * @typedef {object} Input
 * @property {(target: EventTarget | null, current: string) => string} read After an event at that target.
 * @property {(value: string, told: Told) => void} write
 */

/** @implements {Input} */
export class Slider {
  /** Of the thumb, among the positions. */
  index = 0;
  /** The value that it takes when it stops being automatic. */
  #released = "";
  /** It is changed in place. A new node would have the browser work out the page's styles again. */
  #value = new Text();
  #root;

  /**
   * @param {HTMLElement} root
   * @param {SliderControl} control
   */
  constructor(root, control) {
    this.#root = root;
    this.control = control;
    find(root, ".lab-value").append(this.#value);
    this.range = find(root, "[type=range]", HTMLInputElement);
    this.automatic = findAll(root, "[type=checkbox]", HTMLInputElement).at(0);
  }

  /** @param {EventTarget | null} target */
  read(target) {
    const { range, control } = this;
    if (target !== range) return this.automatic?.checked ? control.automatic : this.#released;
    return control.positions[Math.round((range.valueAsNumber - Number(range.min)) / Number(range.step))];
  }

  /**
   * @param {string} value
   * @param {Told} told
   */
  write(value, { tuned }) {
    const { range } = this;
    const { positions, automatic } = this.control;
    const isAutomatic = value === automatic;
    // A link or the tuning may name a value between two positions. The text is exact, and the thumb nearest.
    this.index = nearest(positions.map(Number), Number(isAutomatic ? tuned?.value : value));
    this.#released = tuned ? String(Number(tuned.value.toPrecision(2))) : positions[this.index];
    const text = isAutomatic ? (tuned?.text ?? "") : String(Number(value) || 0).replace(/^-/, "−");
    range.valueAsNumber = Number(range.min) + this.index * Number(range.step);
    range.ariaValueText = isAutomatic ? `Automatic ${text}` : value;
    range.style.setProperty("--share", String(this.index / (positions.length - 1)));
    this.#value.data = text;
    this.#root.classList.toggle("lab-tuned", isAutomatic);
    if (this.automatic) this.automatic.checked = isAutomatic;
  }
}

/** @type {(root: HTMLElement) => Input} */
function numberField(root) {
  const field = find(root, "input", HTMLInputElement);
  return { read: () => field.value, write: (value) => (field.value = value) };
}

/** @type {(root: HTMLElement) => Input} */
function list(root) {
  const select = find(root, "select", HTMLSelectElement);
  const options = [...select.options];
  return {
    read: () => select.value,
    write(value, { offered }) {
      // Safari would show an option that is merely hidden.
      const shown = options.filter((option) => !offered || offered.includes(option.value));
      select.replaceChildren(...shown);
      select.value = !offered || offered.includes(value) ? value : offered[0];
    },
  };
}

/** @type {(root: HTMLElement, none: string) => Input} */
function pills(root, none) {
  const boxes = findAll(root, "input", HTMLInputElement);
  return {
    read: () => boxes.flatMap((box) => (box.checked ? box.value : [])).join() || none,
    write(value) {
      for (const box of boxes) box.checked = value.split(",").includes(box.value);
    },
  };
}

/** @type {(root: HTMLElement, control: ToggleControl) => Input} */
function toggle(root, { on, off }) {
  const input = find(root, "[name]");
  return {
    read: (_, current) => (current === on ? off : on),
    write(value) {
      if (input instanceof HTMLInputElement) input.checked = value === on;
      else input.ariaPressed = String(value === on);
    },
  };
}

/**
 * @param {HTMLElement} root
 * @param {ControlData} control
 * @returns {Input}
 */
export function inputFor(root, control) {
  switch (control.kind) {
    case "slider":
      return new Slider(root, control);
    case "seed":
      return numberField(root);
    case "select":
      return list(root);
    case "radios":
      return pills(root, "");
    case "boxes":
      return pills(root, control.none);
    case "toggle":
      return toggle(root, control);
    case "numbers":
      throw new Error("Handles set these numbers. They have no input.");
  }
}
