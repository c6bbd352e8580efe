// The maker's two lists: a lesson's exercises to tick, and the items that were chosen.

import { assign, button, element, find, findAll } from "../page/dom.js";
import { typeset } from "../page/prose.js";

/**
 * @import { ExerciseData, HomeworkData, WrittenAssignment, WrittenItem } from "../contract.js"
 * @import { App } from "../core/app.js"
 */

/**
 * @param {App} app
 * @param {HTMLElement} root
 * @param {HomeworkData} data
 * @param {(change: (old: WrittenAssignment) => Partial<WrittenAssignment>) => void} edit
 * @returns {(assignment: WrittenAssignment) => void} Draws them.
 */
export function mountLists(app, root, { groups, limits }, edit) {
  const select = find(root, "[name=lesson]", HTMLSelectElement);
  const [offered, chosen] = [find(root, ".lab-offered"), find(root, ".lab-chosen")];
  const known = new Map(
    groups.flatMap(({ lesson, exercises }) => exercises.map((each) => [each.exercise, { ...each, lesson }])),
  );
  /** @type {WrittenItem[]} */
  let items = [];
  /** @type {(change: (items: WrittenItem[]) => WrittenItem[]) => void} */
  const editItems = (change) => edit((old) => ({ items: change(old.items) }));
  /** @type {(name: string, all: WrittenItem[]) => WrittenItem[]} */
  const without = (name, all) => all.filter(({ exercise }) => exercise !== name);

  /** @param {ExerciseData} offer */
  function offerRow({ exercise, kind, title, points }) {
    const box = element("input", { type: "checkbox", value: exercise });
    box.onchange = () => {
      const added = box.checked ? [{ exercise, points }] : [];
      editItems((all) => [...without(exercise, all), ...added]);
    };
    return element("label", {}, box, element("b", {}, kind), element("span", { innerHTML: title }));
  }

  /**
   * @param {string} name
   * @param {number} by
   */
  function move(name, by) {
    editItems((all) => {
      const from = all.findIndex(({ exercise }) => exercise === name);
      return from < 0 ? all : without(name, all).toSpliced(Math.max(from + by, 0), 0, all[from]);
    });
    const row = findAll(chosen, "li").find((each) => each.dataset.item === name);
    const arrows = row ? findAll(row, "button", HTMLButtonElement).slice(0, 2) : [];
    (by < 0 ? arrows : arrows.toReversed()).find((arrow) => !arrow.disabled)?.focus();
  }

  /**
   * @param {WrittenItem} item
   * @param {number} index
   */
  function chosenRow({ exercise }, index) {
    const offer = known.get(exercise);
    const name = `item ${index + 1}`;
    const points = element("input", {
      type: "number",
      min: "0",
      max: String(limits.points),
      step: "any",
      required: true,
      ariaLabel: `Points for ${name}`,
    });
    points.oninput = () => {
      const value = Number(points.valueAsNumber.toFixed(2));
      if (points.validity.valid)
        editItems((all) =>
          all.map((each) => (each.exercise === exercise ? { exercise, points: value } : each)),
        );
    };
    // What could not be taken is replaced by the points that hold.
    points.onblur = () => (points.value = String(items[index]?.points));
    const about = element("span", {}, element("b", {}, offer ? `${offer.kind} · ${offer.lesson}` : exercise));
    about.append(
      element("span", { innerHTML: offer?.title ?? "This version of the course does not offer it." }),
    );
    const remove = (/** @type {MouseEvent} */ event) =>
      event.detail > 1 || editItems((all) => without(exercise, all));
    const isLast = index === items.length - 1;
    const controls = element(
      "span",
      { className: "lab-answer" },
      element("label", {}, points, " points"),
      button("↑", { ariaLabel: `Move ${name} up`, disabled: !index, onclick: () => move(exercise, -1) }),
      button("↓", { ariaLabel: `Move ${name} down`, disabled: isLast, onclick: () => move(exercise, 1) }),
      button("×", { ariaLabel: `Remove ${name}`, onclick: remove }),
    );
    const row = element("li", {}, element("div", {}, about, controls));
    row.dataset.item = exercise;
    return row;
  }

  function tick() {
    for (const box of findAll(offered, "input", HTMLInputElement)) {
      const checked = items.some(({ exercise }) => exercise === box.value);
      const disabled = !checked && items.length >= limits.items;
      assign(box, { checked, disabled, title: disabled ? `The limit is ${limits.items} items.` : "" });
    }
  }

  function drawOffered() {
    offered.replaceChildren(...groups[select.selectedIndex].exercises.map(offerRow));
    tick();
    typeset(app, offered);
  }

  select.append(...groups.map(({ lesson }) => element("option", {}, lesson)));
  select.onchange = drawOffered;
  drawOffered();
  return (assignment) => {
    const names = () => items.map(({ exercise }) => exercise).join();
    const before = names();
    items = assignment.items;
    if (names() !== before) {
      chosen.replaceChildren(...items.map(chosenRow));
      typeset(app, chosen);
    }
    for (const [index, input] of findAll(chosen, "input", HTMLInputElement).entries()) {
      if (input !== document.activeElement) assign(input, { value: String(items[index].points) });
    }
    tick();
  };
}
