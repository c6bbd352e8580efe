// The panel of a view's controls. It joins each input to the link.

import { KeyRun } from "../core/gestures.js";
import { find, findAll } from "../page/dom.js";
import { inputFor, Slider } from "./inputs.js";

/**
 * @import { Frame, Link } from "../contract.js"
 * @import { Gesture, Picture } from "../core/picture.js"
 * @import { Input } from "./inputs.js"
 */

/**
 * `slot` keeps the control's place in the panel. `body` is in it only while the control applies, so that the
 * first slider on the page is always the lead. `shown` tells what was last written to it.
 * @typedef {{ name: string, slot: HTMLElement, body: HTMLElement, input: Input, shown: string }} Control
 */

/**
 * A tour's stop may choose the controls on show. The others fold away.
 * @param {HTMLElement} panel
 * @param {string[]} names
 */
function bringForward(panel, names) {
  const all = findAll(panel, ".lab-slot");
  const slots = names.flatMap((name) => all.filter((slot) => slot.dataset.name === name));
  panel.classList.toggle("lab-chosen", slots.length > 0);
  if (!slots.length) return;
  const [main, more] = findAll(panel, ".lab-controls");
  more.prepend(...main.children);
  main.append(...slots);
}

export class Controls {
  /** @type {string | null} The slider that the visitor is at. */
  #inHand = null;
  #arrangement = "";
  #picture;

  /**
   * @param {Picture} picture
   * @param {HTMLElement} panel
   * @param {string[]} chosen The controls that a tour's stop shows, if not the usual ones.
   * @param {() => void} onReach The visitor has come to a slider.
   */
  constructor(picture, panel, chosen, onReach) {
    this.#picture = picture;
    this.view = picture.view;
    this.chosen = chosen;
    panel.innerHTML = this.view.html;
    bringForward(panel, chosen);
    /** @type {Control[]} */
    this.all = findAll(panel, ".lab-slot").map((slot) => {
      const name = slot.dataset.name ?? "";
      const body = find(slot, ".lab-control");
      return { name, slot, body, input: inputFor(body, this.view.controls[name]), shown: "" };
    });
    for (const control of this.all) this.#bind(control, onReach);
    this.arrange({ ...this.view.opening, ...picture.link }, false);
  }

  /** The first control on show that applies. */
  get lead() {
    return this.all.find(({ slot }) => !slot.hidden);
  }

  /**
   * Which controls apply is the server's word. Their values are the picture's, which may be newer.
   * @param {Link} link As the server completed it.
   * @param {boolean} isLocked
   */
  arrange(link, isLocked) {
    const arrangement = [...Object.keys(link).sort(), isLocked].join();
    if (arrangement === this.#arrangement) return;
    this.#arrangement = arrangement;
    for (const { name, slot, body } of this.all) {
      // In a game, what does not apply is greyed and not hidden, so that the button to commit holds still.
      slot.hidden = !(name in link || this.#picture.lesson.isGame);
      if (slot.hidden) body.remove();
      else if (!body.isConnected) slot.append(body);
      const isDisabled = !(name in link) || (isLocked && slot.closest(".lab-main") !== null);
      for (const input of findAll(body, "input, select")) input.toggleAttribute("disabled", isDisabled);
    }
    for (const control of this.all) control.slot.classList.toggle("lab-lead", control === this.lead);
  }

  /** @param {Frame | null} frame */
  write(frame) {
    for (const control of this.all) {
      const { name } = control;
      const value = this.#picture.link[name] ?? this.view.controls[name].default;
      const told = { tuned: frame?.tuned[name], offered: frame?.offered[name] };
      const shown = JSON.stringify([value, told]);
      if (shown !== control.shown) control.input.write(value, told);
      control.shown = shown;
    }
  }

  /**
   * Each position of the slider in hand, or else of the first.
   * @returns {[string, string][]} Names and values, the nearest first.
   */
  neighbours() {
    const sliders = this.all.filter(
      ({ name, input }) => name in this.#picture.link && input instanceof Slider,
    );
    const control = sliders.find(({ name }) => name === this.#inHand) ?? sliders.at(0);
    if (!(control?.input instanceof Slider)) return [];
    const { index, control: declared } = control.input;
    const positions = [...declared.positions.entries()].sort(
      ([a], [b]) => Math.abs(a - index) - Math.abs(b - index),
    );
    return positions.map(([, value]) => [control.name, value]);
  }

  /**
   * @param {Control} control
   * @param {() => void} onReach
   */
  #bind(control, onReach) {
    const { name, body, input } = control;
    const picture = this.#picture;
    const keys = new KeyRun();
    /** @type {Gesture} */
    let gesture = {};
    const send = (/** @type {EventTarget | null} */ target, /** @type {Gesture | null} */ during) => {
      control.shown = "";
      picture.change({ [name]: input.read(target, picture.link[name]) }, during);
    };
    // The lead slider's frames are quick already, and are fetched ahead.
    body.onpointerdown = () => (gesture = { takesDrafts: input instanceof Slider && control !== this.lead });
    body.onkeydown = ({ timeStamp }) => (gesture = keys.press(timeStamp));
    body.onpointerup = () => picture.release();
    body.onkeyup = () => picture.release();
    body.onchange = ({ target }) => {
      if (input instanceof Slider && target === input.range) return;
      this.#inHand = null;
      // A held arrow key steps through seeds as it does along a slider.
      send(target, this.view.controls[name].kind === "seed" ? gesture : null);
    };
    for (const longRun of findAll(body, "button[name]")) {
      longRun.onclick = ({ detail }) => {
        if (detail <= 1) send(longRun, null);
      };
    }
    if (!(input instanceof Slider)) return;
    const reach = () => {
      this.#inHand = name;
      onReach();
    };
    input.range.oninput = () => {
      this.#inHand = name;
      send(input.range, gesture);
    };
    input.range.onpointerenter = reach;
    input.range.onfocus = reach;
  }
}
