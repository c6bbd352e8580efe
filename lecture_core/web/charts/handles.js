// A chart's handles. Python says where each position of a setting lies on the axis; a drag picks the nearest.

import { KeyRun, nearest } from "../core/gestures.js";
import { assign, element } from "../page/dom.js";

/**
 * @import { BindingPart, HandlePart, Link } from "../contract.js"
 * @import { Gesture, Picture } from "../core/picture.js"
 * @import { PixelAxis } from "./axes.js"
 */

/** @type {Record<string, { axis: number, way: number }>} */
const KEYS = {
  ArrowLeft: { axis: 0, way: -1 },
  ArrowRight: { axis: 0, way: 1 },
  ArrowDown: { axis: 1, way: -1 },
  ArrowUp: { axis: 1, way: 1 },
};

class Handle {
  element = element("div", { role: "slider", tabIndex: 0 });
  /** @type {{ offset: number[], gesture: Gesture } | null} From the handle's true place to the pointer. */
  #grip = null;
  #keys = new KeyRun();
  #picture;
  #axes;
  #declared;

  /**
   * @param {Picture} picture
   * @param {() => PixelAxis[]} axes
   * @param {HandlePart} declared
   */
  constructor(picture, axes, declared) {
    this.#picture = picture;
    this.#axes = axes;
    this.#declared = declared;
    this.element.onpointerdown = (event) => this.#grab(event);
    this.element.onpointermove = (event) => this.#drag(event);
    this.element.onlostpointercapture = () => this.#release();
    this.element.onkeydown = (event) => this.#press(event);
    this.element.onkeyup = () => picture.release();
  }

  /** @param {HandlePart} declared */
  show(declared) {
    this.#declared = declared;
    const { role, label, bindings } = declared;
    const ways = bindings.map((binding) => (binding ? 1 : 0)).join("");
    const bound = bindings.filter((binding) => binding !== null);
    const values = bound.map((binding) => this.#positionsOf(binding)[this.#indexOf(binding)]);
    const positions = this.#positionsOf(bound[0]);
    assign(this.element, {
      className: `lab-handle role-${role} lab-moves-${ways}`,
      title: `${label}. Drag it, or use the arrow keys.`,
      ariaLabel: label,
      ariaValueMin: positions[0],
      ariaValueMax: positions.at(-1),
      ariaValueNow: values[0],
      ariaValueText: values.join(", "),
    });
  }

  /** @param {BindingPart} binding */
  #positionsOf({ name, part }) {
    const control = this.#picture.view.controls[name];
    if (control?.kind === "numbers") return control.parts[part ?? 0];
    return control?.kind === "slider" ? control.positions : [];
  }

  /**
   * The link may be ahead of the frame, and its value may be automatic or lie between two positions.
   * @param {BindingPart} binding
   */
  #indexOf(binding) {
    const { at, bindings } = this.#declared;
    const value = this.#picture.link[binding.name]?.split(",")[binding.part ?? 0];
    const index = this.#positionsOf(binding).indexOf(value);
    return index < 0 ? nearest(binding.places, at[bindings.indexOf(binding)]) : index;
  }

  /** It is shown inside the axes, so that it can always be reached. */
  place() {
    const { at, bindings } = this.#declared;
    const pixels = this.#axes().map(({ offset, length, toPixel }, axis) => {
      const binding = this.#grip && bindings[axis];
      const value = binding ? binding.places[this.#indexOf(binding)] : at[axis];
      return `${offset + Math.min(Math.max(toPixel(value), 0), length)}px`;
    });
    this.element.style.translate = pixels.join(" ");
  }

  /** @param {PointerEvent} event */
  #grab(event) {
    const axes = this.#axes();
    if (event.button) return;
    // Or WebKit selects the text that the drag passes over. That also stops the focus from coming.
    event.preventDefault();
    this.element.focus({ preventScroll: true });
    const pointer = [event.clientX, event.clientY];
    const offset = axes.map(({ toPixel }, axis) => pointer[axis] - toPixel(this.#declared.at[axis]));
    this.#grip = { offset, gesture: { isHeld: true, takesDrafts: true } };
    this.element.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #drag({ clientX, clientY }) {
    const grip = this.#grip;
    const axes = this.#axes();
    if (!grip) return;
    const wanted = [clientX - grip.offset[0], clientY - grip.offset[1]];
    const moves = this.#declared.bindings.flatMap((binding, axis) => {
      if (!binding) return [];
      return [{ binding, index: nearest(binding.places.map(axes[axis].toPixel), wanted[axis]) }];
    });
    this.#move(moves, grip.gesture);
  }

  #release() {
    if (this.#grip) this.#grip.gesture.isHeld = false;
    this.#grip = null;
    this.#picture.release();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (!(event.key in KEYS)) return;
    event.preventDefault();
    const { axis, way } = KEYS[event.key];
    const binding = this.#declared.bindings[axis] ?? this.#declared.bindings[1 - axis];
    if (!binding) return;
    const last = binding.places.length - 1;
    const step = way * Math.sign(binding.places[last] - binding.places[0]) * (event.shiftKey ? 5 : 1);
    const index = Math.min(Math.max(this.#indexOf(binding) + step, 0), last);
    this.#move([{ binding, index }], this.#keys.press(event.timeStamp));
  }

  /**
   * @param {{ binding: BindingPart, index: number }[]} moves
   * @param {Gesture} gesture
   */
  #move(moves, gesture) {
    const { link, view } = this.#picture;
    // The chart may still be that of a view or a scenario that the link has left.
    if (!moves.every(({ binding: { name } }) => name in link && name in view.controls)) return;
    /** @type {Link} */
    const values = {};
    for (const { binding, index } of moves) {
      const parts = (values[binding.name] ?? link[binding.name]).split(",");
      parts[binding.part ?? 0] = this.#positionsOf(binding)[index];
      values[binding.name] = parts.join();
    }
    if (Object.entries(values).some(([name, value]) => link[name] !== value))
      this.#picture.change(values, gesture);
    this.place();
  }
}

export class Handles {
  /** @type {Handle[]} */
  #all = [];
  #picture;
  #box;
  #axes;

  /**
   * @param {Picture} picture
   * @param {HTMLElement} box
   * @param {() => PixelAxis[]} axes As they are drawn in the box.
   */
  constructor(picture, box, axes) {
    this.#picture = picture;
    this.#box = box;
    this.#axes = axes;
  }

  /**
   * Elements are kept from frame to frame, so that the one in hand keeps the pointer and the focus.
   * @param {HandlePart[]} handles
   */
  show(handles) {
    const { controls } = this.#picture.view;
    const shown = handles.filter(({ bindings }) => bindings.every((each) => !each || each.name in controls));
    for (const surplus of this.#all.splice(shown.length)) surplus.element.remove();
    for (const declared of shown.slice(this.#all.length)) {
      const handle = new Handle(this.#picture, this.#axes, declared);
      this.#all.push(handle);
      this.#box.append(handle.element);
    }
    this.#all.forEach((handle, index) => handle.show(shown[index]));
  }

  place() {
    for (const handle of this.#all) handle.place();
  }
}
