// The way through the course: Previous and Next follow the current tour, and say where one is.

import { currentTab } from "./heading.js";
import { open, state } from "./link.js";
import { base, element, on } from "./page.js";
import { markView, progress, trouble, update } from "./progress.js";
import { scrollToTop } from "./streamlit.js";
import tours from "./tours.js";

const course = tours.everything.stops;
const tourName = () => (Object.hasOwn(tours, progress.tour) ? progress.tour : "core");

// The view that the address shows, as "lesson.view".
function here(root) {
  const onPage = course.filter(({ link }) => new URL(link, base).pathname === location.pathname);
  return (onPage.find(({ id }) => id.endsWith(`.${currentTab(root)}`)) ?? onPage[0])?.id;
}

// The places of the stops before and after, and of this one if it is on the tour.
function around(stops, id) {
  const at = stops[state.memory.stop]?.id === id ? state.memory.stop : stops.findIndex((stop) => stop.id === id);
  if (at >= 0) return { before: at - 1, at, after: at + 1 };
  const rank = (other) => course.findIndex((stop) => stop.id === other);
  // A detour goes on from the stop that comes last before it in the course.
  const ranks = stops.map((stop) => (rank(stop.id) < rank(id) ? rank(stop.id) : -1));
  const before = Math.max(...ranks) < 0 ? -1 : ranks.lastIndexOf(Math.max(...ranks));
  return { before, after: before + 1 };
}

function goTo(event, stops, place) {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  open(new URL(stops[place].link, base), { stop: place });
  scrollToTop();
  if (event.detail === 0) document.querySelector(".lab-place")?.focus({ preventScroll: true });
}

function stopLink(stops, place, word, className) {
  const { link, title, note } = stops[place];
  const lines = [element("b", {}, `${word}: ${title}`), element("span", {}, word === "Next" ? note : "")];
  return element("a", { href: link, className, onclick: (event) => goTo(event, stops, place) }, ...lines);
}

function chooser() {
  const options = Object.entries(tours).map(([value, { title }]) => element("option", { value }, title));
  const select = Object.assign(element("select", {}, ...options), { value: tourName() });
  select.onchange = () => update((own) => (own.tour = select.value));
  return select;
}

export function mountTour(root, signal) {
  const [nav, top] = [root.querySelector(".lab-tour"), root.querySelector(".lab-place")];
  const [links, where] = [element("div"), element("span")];
  const meter = element("progress", { ariaLabel: "Place in the tour" });
  const [select, warning] = [chooser(), element("p", { className: "lab-remark lab-warning" })];
  nav.append(links, element("p", {}, element("label", {}, "Tour ", select), where, meter), warning);
  if (top) top.tabIndex = -1;
  const page = location.pathname;
  let drawn;

  const draw = () => {
    const [id, { title, stops }] = [here(root), tours[tourName()]];
    const { before, at, after } = around(stops, id);
    const resume = id === course[0].id && course.find((stop) => stop.id === progress.last);
    const signature = JSON.stringify([id, title, at, trouble, resume]);
    if (signature === drawn) return;
    drawn = signature;
    const end = element("a", { href: "./#course", className: "lab-next" }, element("b", {}, "The end of this tour"));
    end.append(element("span", {}, "See what else there is."));
    links.replaceChildren(
      after < stops.length ? stopLink(stops, after, "Next", "lab-next") : end,
      before >= 0 ? stopLink(stops, before, "Previous", "lab-previous") : "",
    );
    where.textContent = at === undefined ? "This view is off the tour" : `Stop ${at + 1} of ${stops.length}`;
    Object.assign(meter, { max: stops.length, value: after });
    [select.value, warning.textContent] = [tourName(), trouble];
    top?.replaceChildren(
      resume ? element("a", { href: resume.link, className: "lab-next" }, element("b", {}, `Continue: ${resume.title}`))
        : `${title} · ${at === undefined ? "a detour" : `stop ${at + 1} of ${stops.length}`}`,
    );
  };

  const arrived = () => {
    const id = here(root);
    if (!id || location.pathname !== page) return; // the next page is on its way
    // A page without views has nothing to complete.
    markView(id, id.endsWith(".") ? "done" : "seen");
    if (![course[0].id, "reference.", progress.last].includes(id)) update((own) => (own.last = id));
    draw();
  };
  on("address", arrived, signal);
  on("progress", draw, signal);
  arrived();
}
