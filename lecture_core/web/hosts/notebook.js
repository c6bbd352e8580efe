// The host that is a notebook's kernel. It runs in the iframe that notebook-widget.js makes, and shows one
// view's stage. Its address, history and storage are in memory, so the notebook's own are left alone.

import { App } from "../core/app.js";
import { Trouble } from "../core/host.js";
import { mountChallenge } from "../course/challenge.js";
import outline from "../outline.js";
import { element, find, onActions, targetOf } from "../page/dom.js";
import { offerSaving } from "../save/dialog.js";
import { Stage } from "../stage/stage.js";

/**
 * @import { LessonData } from "../contract.js"
 * @import { Browser } from "../core/app.js"
 * @import { Host, Server } from "../core/host.js"
 * @import { Picture } from "../core/picture.js"
 * @import { BrowserStorage } from "../core/store.js"
 * @import { Cell, Notebook, Opening } from "./notebook-widget.js"
 */

const BASE = new URL("file:///");
const REST_MS = 400;

/** @returns {BrowserStorage} */
function memoryStorage() {
  const items = new Map();
  return {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => items.set(key, value),
    removeItem: (key) => items.delete(key),
  };
}

/**
 * @param {string} link
 * @returns {Browser}
 */
function memoryBrowser(link) {
  const location = new URL(link, BASE);
  /** @type {History["replaceState"]} */
  const write = (state, _, href) => {
    history.state = state;
    location.href = String(href);
  };
  const history = { state: null, pushState: write, replaceState: write };
  return { location, history, storage: memoryStorage(), tabStorage: memoryStorage() };
}

/**
 * @param {Notebook} notebook
 * @param {LessonData} data
 * @returns {Host}
 */
function notebookHost({ ask, environment }, data) {
  const onlyView = `${data.name}.${data.views[0].id}`;
  /** @type {Server["commitRound"]} */
  const commitRound = (link) => ask("commit", { lesson: data.name, link });
  return {
    base: BASE,
    environment,
    // The stage alone is on show, and only the challenge's has a button that needs more than frames.
    server: data.isGame ? /** @type {Server} */ ({ commitRound }) : null,
    onlyView,
    pageOf: (href) => new URL(href, BASE).pathname.slice(1),
    locate: (href) => new URL(href, BASE),
    showPage() {},
    holdsView: (view) => view === onlyView,
    holds: () => true,
    async frame(lesson, link, { ahead, signal, onProgress }) {
      if (ahead) return null; // the kernel is the student's, and does no work on a guess
      const cancel = () => ask("cancel");
      signal?.addEventListener("abort", cancel);
      while (!signal?.aborted) {
        const answer = await ask("frame", { lesson, link });
        if (!answer.progress) return answer;
        if (!signal?.aborted) onProgress?.(answer);
      }
      throw new Trouble("lost");
    },
    lesson: async () => data,
  };
}

/**
 * Tells Python of each change that the controls make.
 * @param {Notebook} notebook
 * @param {App} app
 * @param {Picture} picture It has its first link.
 * @param {number} revision
 * @param {AbortSignal} signal
 */
function reportMoves(notebook, { events, tab }, picture, revision, signal) {
  const lesson = picture.lesson.name;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let resting;
  const rest = () => {
    if (signal.aborted || picture.frame?.link !== picture.link || picture.frame.failed) return;
    notebook.ask("rest", { lesson, link: picture.link });
    notebook.rest(tab.path);
  };
  const restSoon = () => {
    clearTimeout(resting);
    resting = setTimeout(rest, REST_MS);
  };
  events.on("link", () => notebook.ask("move", { lesson, link: picture.link, revision }), signal);
  events.on("frame", restSoon, signal);
}

/**
 * @param {Notebook} notebook
 * @param {Opening} opening
 * @param {AbortSignal} signal
 */
function mount(notebook, { part, link, revision }, signal) {
  const data = /** @type {LessonData} */ (part.data);
  const app = new App(notebookHost(notebook, data), outline, memoryBrowser(link));
  const root = element("div", { className: "lab-part", innerHTML: part.html });
  find(document, notebook.environment.selectors.scroller).replaceChildren(root);
  const picture = app.addPicture(data, signal);
  if (data.isGame) mountChallenge(app, picture, root, signal);
  else new Stage(app, picture, find(root, ".lab-pinned"), signal);
  onActions(find(root, ".lab-heading"), { save: () => offerSaving(app, root) }, signal);
  app.events.on("save", (figure) => offerSaving(app, root, [figure]), signal);
  app.tab.arrive();
  reportMoves(notebook, app, picture, revision, signal);
  return app;
}

/**
 * @param {Notebook} notebook
 * @returns {Cell}
 */
export function start(notebook) {
  const page = find(document, notebook.environment.selectors.app);
  let life = new AbortController();
  /** @type {App | null} */
  let app = null;
  // A cell that is out of sight has no size. It keeps its height, so that the notebook does not jump.
  const fit = () => page.offsetWidth && notebook.resize(Math.ceil(page.getBoundingClientRect().height));
  new ResizeObserver(fit).observe(page);
  // The app's other pages are not here.
  addEventListener("click", (event) => targetOf(event, "a[href]:not([download])") && event.preventDefault());
  return {
    open(opening) {
      life.abort();
      life = new AbortController();
      app = mount(notebook, opening, life.signal);
    },
    setDark(isDark) {
      if (isDark === page.classList.contains("lab-dark")) return;
      page.classList.toggle("lab-dark", isDark);
      app?.events.emit("theme");
    },
  };
}
