// What anywidget runs in the notebook's own page. It imports nothing, because it is sent as text.
//
// The app runs in an iframe, which keeps its styles, keys and dialogs to itself. This module makes that
// iframe, and carries its messages to notebook/live_view.py and back:
//
//   open    the view and the link that Python has      files   the style sheet, the modules and plotly.js
//   frame   a link's frame, or a report of progress    cancel  that frame is no longer wanted
//   move    the controls have changed the link         rest    and have come to rest there
//   commit  the truth of a round of the challenge      ping    nothing

/** @import { Environment, Part } from "../contract.js" */

/**
 * The part of anywidget's model that is used here.
 * @typedef {object} Model
 * @property {(content: object) => void} send
 * @property {(event: string, listener: (message: any, buffers: DataView<ArrayBuffer>[]) => void) => void} on
 * @property {(event: string, listener: (message: any, buffers: DataView<ArrayBuffer>[]) => void) => void} off
 * @property {(name: string, value: string) => void} set
 * @property {() => void} save_changes
 */

/**
 * @typedef {object} Opening
 * @property {Part} part
 * @property {string} link
 * @property {string} title
 * @property {number} revision Of the link, as Python last set it.
 * @property {string} version Of the files.
 * @property {Environment} environment
 * @property {string} savedClass Marks the saved picture, which is the cell's next output.
 */

/** @typedef {{ styles: string, modules: string, plotly: string }} Files Their blob: addresses. */

/**
 * All that the app in the iframe has of the notebook.
 * @typedef {object} Notebook
 * @property {Environment} environment
 * @property {(kind: string, content?: object) => Promise<any>} ask
 * @property {(link: string) => void} rest
 * @property {(height: number) => void} resize
 */

/** @typedef {{ open(opening: Opening): void, setDark(isDark: boolean): void }} Cell What it can be told. */

const PATIENCE_MS = 2000;
const LONGEST_WAIT_MS = 60000;
const THEME_MS = 500;
const SILENT =
  "Waiting for the kernel. If it is busy with a cell, this picture will catch up. " +
  "If it was stopped or restarted, run this cell again.";
const NOTICE_STYLE =
  "position:absolute;inset:min(30%,14em) 4% auto;margin:0 auto;max-width:max-content;padding:0.5em 0.9em;" +
  "border:1px solid;border-radius:8px;font:14px/1.3 sans-serif;color:#6b4a00;background:#fff6dc";
// Nothing in the iframe can make a request, whatever a later change to the app may try.
const POLICY = "default-src blob: data: 'unsafe-inline' 'unsafe-eval'";

/** Requests to Python. They wait for as long as the kernel is silent, and `onSilence` hears of it. */
class Kernel {
  name = Math.random().toString(36).slice(2);
  /** @type {Map<number, { message: object, resolve: (answer: [any, DataView<ArrayBuffer>[]]) => void }>} */
  #waiting = new Map();
  #count = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #model;
  #onSilence;

  /**
   * @param {Model} model
   * @param {(isSilent: boolean) => void} onSilence
   */
  constructor(model, onSilence) {
    this.#model = model;
    this.#onSilence = onSilence;
  }

  /**
   * @param {string} kind
   * @param {object} [content]
   * @returns {Promise<[any, DataView<ArrayBuffer>[]]>} The answer, and the files that came with it.
   */
  ask(kind, content = {}) {
    const message = { ...content, kind, from: this.name, id: ++this.#count };
    if (!this.#waiting.size) this.#watch(PATIENCE_MS);
    return new Promise((resolve) => {
      this.#waiting.set(message.id, { message, resolve });
      this.#send(message);
    });
  }

  /**
   * @param {{ id: number, json: string }} answer
   * @param {DataView<ArrayBuffer>[]} buffers
   */
  hear({ id, json }, buffers) {
    const request = this.#waiting.get(id);
    this.#waiting.delete(id);
    request?.resolve([JSON.parse(json), buffers]);
    // Answers come in order, so any earlier request was lost, as when the laptop slept.
    for (const [earlier, lost] of [...this.#waiting].filter(([other]) => other < id)) {
      const message = { ...lost.message, id: ++this.#count };
      this.#waiting.delete(earlier);
      this.#waiting.set(message.id, { ...lost, message });
      this.#send(message);
    }
    this.#onSilence(false);
    this.stop();
    if (this.#waiting.size) this.#watch(PATIENCE_MS);
  }

  stop() {
    clearTimeout(this.#timer);
  }

  /** @param {number} ms */
  #watch(ms) {
    this.#timer = setTimeout(() => {
      this.#onSilence(true);
      this.#send({ kind: "ping", from: this.name, id: ++this.#count });
      this.#watch(Math.min(2 * ms, LONGEST_WAIT_MS));
    }, ms);
  }

  /** @param {object} message */
  #send(message) {
    try {
      this.#model.send(message);
    } catch {
      // The kernel is gone. That shows as silence.
    }
  }
}

/**
 * @param {DataView<ArrayBuffer>} packed
 * @param {string} type
 */
async function unpack(packed, type) {
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const content = await new Response(stream).blob();
  return URL.createObjectURL(new Blob([content], { type: `${type};charset=utf-8` }));
}

/**
 * All views in a window share their files. Each has its own copy of this module, so they meet on the window.
 * @param {Kernel} kernel
 * @param {string} version
 * @returns {Promise<Files>}
 */
async function loadFiles(kernel, version) {
  const key = Symbol.for(`covariate-shift-lab ${version}`);
  const fetchOwn = async () => {
    const [, packed] = await kernel.ask("files");
    const types = ["text/css", "text/javascript", "text/javascript"];
    const [styles, modules, plotly] = await Promise.all(types.map((type, at) => unpack(packed[at], type)));
    return { styles, modules, plotly };
  };
  /** @type {Promise<Files> | undefined} */
  const shared = Reflect.get(window, key);
  // The view that asked for them may have been removed before they came.
  const files = shared && (await Promise.race([shared, new Promise((end) => setTimeout(end, PATIENCE_MS))]));
  if (files) return files;
  const own = fetchOwn();
  Reflect.set(window, key, own);
  return own;
}

/** @param {Files} files */
function pageOf({ styles, modules }) {
  return `<!doctype html><html lang="en"><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${POLICY}">
    <link rel="stylesheet" href="${styles}"><script src="${modules}"></script>
    <body><div class="lab-shell-app lab-cell"><main class="lab-shell-scroller"></main></div>
    <script type="module">import { start } from "lab/hosts/notebook.js"; window.start = start;</script>`;
}

/**
 * Every notebook marks its theme in another way, but all have light text on a dark page.
 * @param {string} colour Of the text.
 */
function isOnDark(colour) {
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  if (!pen) return false;
  pen.fillStyle = colour; // a canvas reads any colour space
  pen.fillRect(0, 0, 1, 1);
  const [red, green, blue] = pen.getImageData(0, 0, 1, 1).data;
  return red + green + blue > 3 * 128;
}

/** @param {{ model: Model, el: HTMLElement }} widget */
function render({ model, el }) {
  const box = el.appendChild(document.createElement("div"));
  const iframe = document.createElement("iframe");
  const notice = document.createElement("p");
  const hideSaved = document.createElement("style");
  box.style.cssText = "position:relative;width:100%;min-height:5em";
  iframe.style.cssText = "display:block;width:100%;height:0;border:0;border-radius:8px";
  notice.role = "status";
  box.append(notice, hideSaved);

  const kernel = new Kernel(model, (isSilent) => {
    notice.textContent = isSilent ? SILENT : "";
    notice.style.cssText = isSilent ? NOTICE_STYLE : "margin:0";
  });
  /** @type {Cell | null} */
  let cell = null;
  let isOpening = false;
  let isStale = false;
  let colour = "";

  function followTheme() {
    const before = colour;
    colour = getComputedStyle(box).color;
    if (colour && colour !== before) cell?.setDark(isOnDark(colour));
  }

  /** Takes up the link that Python has. */
  async function open() {
    isStale = true;
    if (isOpening || !cell) return;
    isOpening = true;
    while (isStale) {
      isStale = false;
      /** @type {[Opening, unknown]} */
      const [opening] = await kernel.ask("open");
      show(opening);
    }
    isOpening = false;
  }

  /** @param {Opening} opening */
  function show(opening) {
    iframe.title = opening.title;
    hideSaved.textContent = `.${opening.savedClass} { display: none }`;
    cell?.open(opening);
  }

  async function start() {
    /** @type {[Opening, unknown]} */
    const [{ version, environment }] = await kernel.ask("open");
    const files = await loadFiles(kernel, version);
    /** @type {Notebook} */
    const notebook = {
      environment: { ...environment, plotly: files.plotly },
      ask: async (kind, content) => (await kernel.ask(kind, content))[0],
      rest(link) {
        model.set("link_at_rest", link);
        model.save_changes();
      },
      resize: (height) => (iframe.style.height = `${height}px`),
    };
    // A browser loads an iframe anew whenever it is moved, as when cells are rearranged.
    iframe.onload = () => {
      cell = Reflect.get(iframe.contentWindow ?? {}, "start")?.(notebook) ?? null;
      colour = "";
      followTheme();
      open();
    };
    iframe.srcdoc = pageOf(files);
    box.prepend(iframe);
  }

  /** @type {Parameters<Model["on"]>[1]} */
  const hear = (message, buffers) => {
    if (message.to === kernel.name) kernel.hear(message, buffers);
    else if (message.changedBy && message.changedBy !== kernel.name) open();
  };
  model.on("msg:custom", hear);
  const watchingTheme = setInterval(followTheme, THEME_MS); // no event tells of a change
  start();
  return () => {
    model.off("msg:custom", hear);
    kernel.ask("cancel");
    kernel.stop();
    clearInterval(watchingTheme);
    box.remove();
  };
}

export default { render };
