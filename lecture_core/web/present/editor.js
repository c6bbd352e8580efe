// The page of tours: present any one, and arrange, save and share one's own.

import { duration } from "../core/course.js";
import { blankTour, TOUR_VERSION } from "../core/library-format.js";
import { fillChooser } from "../course/tour-links.js";
import { element, find, onActions, onFile, say, singleClick } from "../page/dom.js";
import { showHandout } from "../save/handout.js";
import { stopRow, textField } from "./stop-rows.js";
import { Transfer } from "./transfer.js";

/**
 * @import { ToursData } from "../contract.js"
 * @import { App } from "../core/app.js"
 * @import { StopEditor } from "./stop-rows.js"
 */

/**
 * @param {App} app
 * @param {HTMLElement} root
 * @param {ToursData} known
 * @param {AbortSignal} signal
 */
export function mountEditor(app, root, known, signal) {
  const { library, course, guide, tab, host, events } = app;
  const select = find(root, "[name=tour]", HTMLSelectElement);
  const status = find(root, ".lab-edits [role=status]");
  const form = find(root, "form");
  const list = find(root, ".lab-stops");
  const transfer = new Transfer(app, root, status);
  const button = (/** @type {string} */ action) =>
    find(root, `.lab-tours [data-action=${action}]`, HTMLButtonElement);
  let name = tab.link.name ?? "";
  let isTyping = false;
  const { page } = tab;

  /** The visitor's own come first, also those with no stops yet. */
  function allTours() {
    const own = host.server ? library.tours.map((tour) => course.whole(tour.id, tour)) : [];
    return [...own, ...course.tours.filter((tour) => !library.find(tour.name))];
  }

  function shown() {
    const usual = host.server ? library.current.id : guide.followed.name;
    const tours = allTours();
    return tours.find((tour) => tour.name === name) ?? tours.find((tour) => tour.name === usual) ?? tours[0];
  }

  /**
   * @param {string} wanted
   * @param {string} [said]
   */
  function show(wanted, said = "") {
    name = wanted;
    tab.replace({ name });
    tab.flush();
    say(status, "note", said);
    draw();
  }

  /**
   * Typing leaves the page as it is, so that the field keeps its focus.
   * @param {() => void} change
   */
  function type(change) {
    isTyping = true;
    change();
    isTyping = false;
  }

  /** @type {StopEditor} */
  const editor = {
    describe: (stop, fields) => type(() => library.describeStop(shown().name, stop.key, fields)),
    move(stop, index, label) {
      library.move(shown().name, stop.key, index);
      const row = list.children[index];
      find(row, row.querySelector(`[aria-label^=${label}]:enabled`) ? `[aria-label^=${label}]` : "a").focus();
    },
    remove(stop, index) {
      say(status, "note", `Removed stop ${index + 1}.`);
      library.remove(shown().name, stop.key);
      button("undo").focus({ preventScroll: true });
    },
  };

  /** @param {import("../core/library-format.js").StoredTour} own */
  function headFields(own) {
    const field = (/** @type {string} */ label, /** @type {"title" | "about"} */ key) =>
      textField(label, { value: own[key], maxLength: known.longest[key] }, (text) =>
        type(() => library.describe(own.id, { [key]: text })),
      );
    return [field("Title of the tour", "title"), field("About it", "about")];
  }

  function draw() {
    const tour = shown();
    const stored = library.find(tour.name);
    const own = stored?.received ? undefined : stored;
    const { trouble, isUnreadable } = library.store;
    fillChooser(select, allTours(), tour.name);
    if (trouble) say(status, "warning", trouble);
    button("clear-tours").hidden = !isUnreadable;
    if (isTyping) return;
    for (const action of ["present", "take", "handout", "share-tour", "save-tour"]) {
      button(action).disabled = !tour.stops.length;
    }
    button("copy-tour").hidden = Boolean(own);
    button("empty").hidden = !own;
    button("delete").hidden = !library.store.value.tours.some(({ id }) => id === tour.name);
    button("undo").disabled = !library.canUndo;
    button("redo").disabled = !library.canRedo;
    form.hidden = !own;
    const head = own ? headFields(own) : [element("h2", {}, tour.title), element("p", {}, tour.about)];
    const size = element("p", {}, tour.stops.length ? duration(tour) : "No stops yet.");
    find(root, ".lab-tour-head").replaceChildren(...head, size);
    list.replaceChildren(
      ...tour.stops.map((_, index) => stopRow(app, tour, index, known, own ? editor : null)),
    );
  }

  /** @param {"undo" | "redo"} way */
  function reverse(way) {
    const before = library.tours.map(({ id }) => id);
    const result = library.reverse(way);
    if (!result) return;
    const returned = library.tours.find(({ id }) => !before.includes(id));
    const done = `${way === "undo" ? "Undone" : "Redone"}: ${result.words}.`;
    const kept = `Not ${way === "undo" ? "undone" : "redone"}: ${result.words}. The tour has changed since, and is kept.`;
    show((returned ?? library.current).id, result.isDone ? done : kept);
  }

  async function addPasted() {
    const field = find(form, "textarea", HTMLTextAreaElement);
    const { name: id, stops } = shown();
    const { maxStops } = course.outline;
    const text = field.value;
    const lines = text.split("\n").flatMap((line) => line.trim() || []);
    if (!lines.length) return say(status, "note", "Paste an address first.");
    if (stops.length + lines.length > maxStops)
      return say(status, "failure", `A tour may have ${maxStops} stops.`);
    const reading = await transfer.read(
      "json",
      JSON.stringify({ version: TOUR_VERSION, stops: lines }),
      "That",
    );
    // If the field has changed, an earlier press has added these already.
    if (!reading || field.value !== text) return;
    const isLeftOut = (/** @type {number} */ index) =>
      reading.faults.some((fault) => new RegExp(`^Stop ${index + 1} .* was left out`).test(fault));
    field.value = lines.filter((_, index) => isLeftOut(index)).join("\n");
    say(status, "note", "Added.");
    library.append(id, reading.tour.stops);
    transfer.sayFaults(reading);
  }

  /** @param {string} packed */
  async function receive(packed) {
    if (!host.server) return say(status, "note", "A tour in a link needs the live app.");
    const reading = await transfer.read("link", packed, "The tour in this link");
    if (!reading) return;
    name = library.receive(reading.tour);
    draw();
    transfer.sayFaults(reading);
  }

  select.onchange = () => {
    const { value } = select;
    if (library.find(value)?.received === false) library.makeCurrent(value);
    show(value);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    addPasted();
  };
  onFile(find(root, "[type=file]", HTMLInputElement), async (file) => {
    const reading = await transfer.read("file", file, "That file");
    if (!reading) return;
    show(
      library.add(reading.tour, `loading “${reading.tour.title}”`),
      "Loaded, and kept beside your other tours.",
    );
    transfer.sayFaults(reading);
  });

  /** @type {Record<string, () => unknown>} */
  const actions = {
    present() {
      guide.choose(shown().name);
      app.votes.beginAnew();
      app.clicker.present(shown(), 0);
    },
    take() {
      guide.choose(shown().name);
      guide.goTo(shown(), 0);
    },
    handout: () => showHandout(app, shown(), false),
    "copy-tour": () =>
      show(
        library.add(shown().written, `copying “${shown().title}”`),
        "Copied, and kept beside your other tours.",
      ),
    empty: () =>
      show(library.add(blankTour(""), "starting again"), "A new tour. The last one is still in the list."),
    delete() {
      const { name: id, title } = shown();
      library.delete(id);
      show(library.current.id, `Deleted “${title}”.`);
    },
    "clear-tours"() {
      library.store.clear();
      show(library.current.id, "Cleared.");
    },
    "add-card"() {
      const { name: id, stops } = shown();
      const { maxStops, cardLink } = course.outline;
      if (stops.length >= maxStops) return say(status, "failure", `A tour may have ${maxStops} stops.`);
      library.append(id, [{ link: cardLink }]);
      list.lastElementChild?.querySelector("input")?.focus();
    },
    "save-tour": () => transfer.save(shown()),
    "share-tour": () => transfer.share(shown()),
  };
  // These buttons take each other's places, so a second click would land on another.
  const once = Object.entries(actions).map(([action, act]) => [action, singleClick(act)]);
  onActions(
    root,
    { ...Object.fromEntries(once), undo: () => reverse("undo"), redo: () => reverse("redo") },
    signal,
  );
  // A stop with no picture is shown on this page, in place of the editor.
  const showCard = () => {
    if (tab.page !== page) return;
    find(root, ".lab-tours").hidden = Boolean(guide.here);
    find(root, ".lab-card-page").hidden = !guide.here;
  };
  events.on("address", showCard, signal);
  events.on("tours", draw, signal);
  draw();
  if (tab.link.t) receive(tab.link.t);
}
