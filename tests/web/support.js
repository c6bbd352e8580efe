// A browser and a small course for the core to run in. Nothing here has a DOM.

import { App } from "../../lecture_core/web/core/app.js";

const BASE = new URL("http://course.test/lab/");

export class FakeStorage {
  items = new Map();
  /** The name of the error that reading or writing throws, if any. */
  refuses = { getItem: null, setItem: null };

  getItem(key) {
    if (this.refuses.getItem) throw new DOMException("", this.refuses.getItem);
    return this.items.get(key) ?? null;
  }

  setItem(key, value) {
    if (this.refuses.setItem) throw new DOMException("", this.refuses.setItem);
    this.items.set(key, value);
  }

  removeItem(key) {
    this.items.delete(key);
  }
}

/** It serves as both `location` and `history`. */
export class FakeHistory {
  at = 0;
  /** How many more writes it takes before it throws, as WebKit does. */
  allowance = Infinity;

  constructor(href) {
    this.entries = [{ href, state: null }];
  }

  get href() {
    return this.entries[this.at].href;
  }

  get pathname() {
    return new URL(this.href).pathname;
  }

  get state() {
    return structuredClone(this.entries[this.at].state);
  }

  pushState(state, _, href) {
    this.#spend();
    this.at += 1;
    this.entries.splice(this.at, Infinity, { href, state: structuredClone(state) });
  }

  replaceState(state, _, href) {
    this.#spend();
    this.entries[this.at] = { href, state: structuredClone(state) };
  }

  #spend() {
    if (this.allowance <= 0) throw new DOMException("", "SecurityError");
    this.allowance -= 1;
  }
}

const control = (kind, value, more) => ({
  kind,
  default: value,
  carried: false,
  under: null,
  drawing: null,
  ...more,
});
const seed = control("seed", "0", { carried: true, highest: 99 });
const width = control("slider", "1", { positions: ["0.5", "1", "2"], automatic: "auto" });
const scenario = control("select", "cubic", { carried: true, options: ["cubic", "narrow", "own"] });
const knots = control("numbers", "0,0", { carried: true, under: "scenario", drawing: "scenario=own" });
const heights = (lesson) => control("numbers", "1,1", { drawing: `${lesson}.hand` });

/** As the server completes a link: every control that applies, and no other. */
function completed(view, link) {
  const applies = (name) => name !== "knots" || link.scenario === "own";
  const names = Object.keys(view.controls).filter(applies);
  const overlays = "pin" in link ? { pin: link.pin } : {};
  const values = names.map((name) => [name, link[name] ?? view.controls[name].default]);
  return { view: view.id, ...Object.fromEntries(values), ...overlays };
}

function lessonNamed(name) {
  const views = Object.entries({
    fit: { width, scenario, knots, seed },
    hand: { heights: heights(name), seed },
  })
    .map(([id, controls]) => ({ id, controls }))
    .map((view) => ({ ...view, opening: completed(view, {}), presets: {} }));
  const address = name === "start" ? "" : name;
  const answers = ["yes", "no"].map((id) => ({ id, text: id, feedback: "So.", correct: id === "yes" }));
  const href = `${address || "./"}?view=hand&seed=7`;
  const questions = [{ id: `${name}.why`, name: `${name}.why`, view: "hand", href, prompt: "Why?", answers }];
  return { kind: "lesson", name, address, isGame: name === "game", views, questions };
}

export const LESSONS = Object.fromEntries(
  ["start", "kmm", "mmd", "game"].map((name) => [name, lessonNamed(name)]),
);

const places = Object.values(LESSONS).flatMap(({ name, address, views }) =>
  views.map(({ id, opening }) => ({
    id: `${name}.${id}`,
    lesson: name,
    address,
    link: `${address || "./"}?view=${id}`,
    opening: `${address || "./"}?${new URLSearchParams(opening)}`,
    opens: id === "fit",
    title: `${name} ${id}`,
    note: "",
    minutes: 1,
  })),
);
places.push({
  id: "reference.",
  lesson: "reference",
  address: "reference",
  link: "reference",
  opens: true,
  opening: null,
});

export const LINKS = places.map(({ link }) => link);
export const tourOf = (links, title = "A tour") => ({
  version: 1,
  title,
  about: "",
  stops: links.map((link) => ({ link })),
});

export const OUTLINE = {
  places,
  offered: { core: tourOf(LINKS.slice(0, 6), "Core"), hour: tourOf([LINKS[0], LINKS[2], LINKS[5]], "Hour") },
  presets: tourOf(LINKS.slice(0, 6), "Every preset"),
  material: [],
  cardLink: "tour?view=card",
  maxStops: 200,
};

/** One tab. It mounts pages as the real page does, and answers each link with a frame at once. */
export class Tab {
  tabStorage = new FakeStorage();

  constructor(storage = new FakeStorage(), path = "./", { host = {}, outline = OUTLINE } = {}) {
    const base = host.base ?? BASE;
    this.storage = storage;
    this.outline = outline;
    this.history = new FakeHistory(new URL(path, base).href);
    this.host = {
      base,
      server: {},
      onlyView: null,
      pageOf: (href) => new URL(href, this.history.href).pathname.slice(base.pathname.length),
      locate: (href) => new URL(href, this.history.href),
      showPage: () => (this.isDue = true),
      holdsView: () => true,
      holds: () => true,
      frame: async () => null,
      ...host,
    };
    this.reload();
  }

  /** The app, once the page that the address names has come. */
  get app() {
    if (this.isDue) this.#mount();
    const { picture } = this.current;
    if (picture && this.settled !== picture.version) {
      this.settled = picture.version;
      const link = completed(picture.view, picture.link);
      const isOwn = ([name, value]) =>
        picture.view.controls[name]?.carried && picture.view.controls[name].default !== value;
      picture.settle({ link, preset: null, sample: Object.fromEntries(Object.entries(link).filter(isOwn)) });
    }
    this.current.tab.flush();
    return this.current;
  }

  get picture() {
    return this.app.picture;
  }

  get position() {
    return this.app.guide.position(this.app.guide.followed);
  }

  reload() {
    this.current?.tab.flush();
    const { history, storage, tabStorage } = this;
    this.current = new App(this.host, this.outline, { location: history, history, storage, tabStorage });
    this.#mount();
  }

  /** Back or Forward, if there is an entry there. */
  go(steps) {
    const { history, app } = this;
    if (!history.entries[history.at + steps]) return;
    const page = history.pathname;
    history.at += steps;
    app.tab.popped();
    this.isDue = page !== history.pathname;
  }

  /** As Streamlit's menu does it, without a word to the app. */
  useMenu(page) {
    const { app, history } = this;
    if (app.tab.page === page) return;
    history.pushState(null, "", new URL(page || "./", this.host.base).href);
    this.isDue = true;
  }

  take(name, index = 0) {
    const { guide, course } = this.app;
    guide.choose(name);
    guide.goTo(course.tourNamed(name), index);
  }

  next() {
    this.app.guide.goTo(this.app.guide.followed, this.position.after);
  }

  #mount() {
    this.isDue = false;
    this.settled = null;
    this.life?.abort();
    this.life = new AbortController();
    const lesson = LESSONS[this.current.tab.page || "start"];
    if (lesson) this.current.addPicture(lesson, this.life.signal);
    this.current.tab.arrive();
    this.current.clicker.pageHasCome();
  }
}

/** The same random cases at each run. */
export const SEEDED = { seed: 18, numRuns: 200 };
