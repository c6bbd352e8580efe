// The way through the course: Previous and Next follow the current tour, and the page says where one is.

import { GIVEN } from "../core/course.js";
import { element, find, findAll, isModified } from "../page/dom.js";
import { scrollToTop } from "../page/scrolling.js";
import { showOwnMaterial } from "./own-material.js";

/**
 * @import { App } from "../core/app.js"
 * @import { Tour } from "../core/course.js"
 */

/** Set when the keyboard has gone to a stop. Its page may be yet to come, and then takes the focus. */
let wantsFocus = false;

/**
 * @param {App} app
 * @param {string} href
 * @param {() => void} go What a plain click does.
 * @param {(Node | string)[]} content
 */
function guidedLink(app, href, go, ...content) {
  const onclick = (/** @type {MouseEvent} */ event) => {
    if (isModified(event)) return;
    event.preventDefault();
    // The second click of two would land on the next stop's own link.
    if (event.detail > 1) return;
    wantsFocus = event.detail === 0;
    go();
    scrollToTop(app);
  };
  return element("a", { href, onclick }, ...content);
}

/**
 * A link that chooses the tour, and goes to one of its stops.
 * @param {App} app
 * @param {Tour} tour
 * @param {number} index
 * @param {string} text
 */
export function stopLink(app, tour, index, text) {
  const go = () => {
    app.guide.choose(tour.name);
    app.guide.goTo(tour, index);
  };
  return guidedLink(app, tour.stops[index].link, go, text);
}

/**
 * Tours that share a title are told apart by a number.
 * @param {HTMLSelectElement} select
 * @param {Tour[]} tours
 * @param {string} value
 */
export function fillChooser(select, tours, value) {
  const options = tours.map(({ name, title }, index) => {
    const earlier = tours.slice(0, index).filter((other) => other.title === title).length;
    return new Option(earlier ? `${title} (${earlier + 1})` : title, name);
  });
  select.replaceChildren(...options);
  select.value = value;
}

/**
 * @param {App} app
 * @param {Tour} tour
 * @param {number} index
 * @param {"next" | "previous" | "rejoin"} kind
 * @param {string} words
 */
function step(app, tour, index, kind, words) {
  const { title, note, link } = tour.stops[index];
  const lines = [element("b", {}, `${words}: ${title}`), element("span", {}, kind === "next" ? note : "")];
  const made = guidedLink(app, link, () => app.guide.goTo(tour, index), ...lines);
  made.className = `lab-${kind}`;
  return made;
}

/**
 * The links under the text.
 * @param {App} app
 * @param {Tour} tour
 */
function steps(app, tour) {
  const { before, at, after, isStored } = app.guide.position(tour);
  const links = [];
  if (after < tour.stops.length) {
    links.push(step(app, tour, after, "next", "Next"));
  } else {
    const lines = [element("b", {}, "The end of this tour"), element("span", {}, "See what else there is.")];
    links.push(element("a", { href: "./#course", className: "lab-next" }, ...lines));
  }
  if (before >= 0) links.push(step(app, tour, before, "previous", "Previous"));
  // A detour may have led to another part of the tour, where the student would rather go on.
  const own = tour.stops.findIndex(({ id }) => id === app.guide.here?.id);
  if (at === null && isStored && own >= 0 && own + 1 < tour.stops.length && own + 1 !== after) {
    links.push(step(app, tour, own + 1, "rejoin", "Go on from this view instead"));
  }
  return links;
}

/**
 * The line above the text.
 * @param {App} app
 * @param {Tour} tour
 */
function whereabouts(app, tour) {
  const { before, at, isStored } = app.guide.position(tour);
  if (at !== null) {
    const { title = "", note = "" } = isStored ? tour.stops[at].own : {};
    const caption = element("span", { className: "lab-caption" }, element("b", {}, title), ` ${note}`);
    return [`${tour.title} · stop ${at + 1} of ${tour.stops.length}`, title || note ? caption : ""];
  }
  if (!isStored || before < 0) return [`${tour.title} · a detour`];
  const back = () => app.guide.goTo(tour, before);
  return [
    `${tour.title} · a detour · `,
    guidedLink(app, tour.stops[before].link, back, `Back to stop ${before + 1}`),
  ];
}

/**
 * On the start page: the way to the last work, or else into the lecturer's tour.
 * @param {App} app
 * @param {Tour} tour
 */
function invitation(app, tour) {
  const { guide, course } = app;
  if (guide.here !== course.start) return [];
  const last = guide.lastWork;
  if (last) {
    const link = guidedLink(
      app,
      last.href,
      () => guide.resume(),
      element("b", {}, `Continue: ${last.title}`),
    );
    link.className = "lab-next";
    return [link];
  }
  return tour.name === GIVEN && !guide.position(tour).isStored ? [step(app, tour, 0, "next", "Next")] : [];
}

/**
 * @param {App} app
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export function mountTourLinks(app, root, signal) {
  const { guide, course, progress, events } = app;
  const nav = find(root, ".lab-tour");
  const top = findAll(root, ".lab-place").at(0);
  const welcome = findAll(root, ".lab-welcome").at(0);
  const own = element("div", { className: "lab-own" });
  top?.after(own);
  const links = element("div");
  const where = element("span");
  const meter = element("progress", { ariaLabel: "Place in the tour" });
  const select = element("select", { onchange: () => guide.choose(select.value) });
  const warning = element("p", { className: "lab-remark lab-warning" });
  nav.append(links, element("p", {}, element("label", {}, "Tour ", select), where, meter), warning);
  const page = app.tab.page;
  let drawn = "";

  const draw = () => {
    if (app.tab.page !== page) return;
    const tour = guide.followed;
    const position = guide.position(tour);
    const stop = position.isStored && position.at !== null ? tour.stops[position.at] : null;
    const { trouble } = progress.store;
    const last = guide.here === course.start && guide.lastWork;
    const titles = course.tours.map(({ name, title }) => [name, title]);
    const signature = JSON.stringify([
      guide.here?.id,
      position,
      trouble,
      last,
      titles,
      tour.name,
      tour.written,
      stop && app.material.of(stop),
    ]);
    if (signature !== drawn) {
      drawn = signature;
      links.replaceChildren(...steps(app, tour));
      where.textContent =
        position.at === null ? "A detour" : `Stop ${position.at + 1} of ${tour.stops.length}`;
      meter.max = tour.stops.length;
      meter.value = position.after;
      fillChooser(select, course.tours, tour.name);
      warning.textContent = trouble;
      top?.replaceChildren(...whereabouts(app, tour));
      showOwnMaterial(app, own, stop);
      welcome?.replaceChildren(...invitation(app, tour));
    }
  };
  const arrive = () => {
    draw();
    if (!wantsFocus || app.tab.page !== page) return;
    wantsFocus = false;
    (top ?? find(document, ".lab-heading h1")).focus({ preventScroll: true });
  };
  events.on("address", arrive, signal);
  events.on(["progress", "tours", "material"], draw, signal);
  arrive();
}
