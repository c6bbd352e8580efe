// Keeps the picture up with its link. One request is out at a time, links passed meanwhile are skipped,
// and it always ends on the last one. It emits "frame", and "status" while there is none to show.
//
// A drag that changes the sample would have the estimator tune itself again at each step. So while it moves,
// the automatic settings are held at their last values. Such a frame is a draft, and never the last one.

import { kindOf } from "./host.js";
import { pick } from "./links.js";

/**
 * @import { Frame, Link, Report, ViewData } from "../contract.js"
 * @import { App } from "./app.js"
 * @import { Picture } from "./picture.js"
 */

/** @typedef {(link: Link) => Frame | undefined} FixedFrames May give a link's frame in place of the host. */

const RETRY_MS = 1000;
const DRAFT_MS = 150; // a drag that has been still for this long gets its own frame
const AHEAD_MS = 250; // frames that take longer are not worth computing on a guess

/** @param {number} ms */
export function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export class Follower {
  /** The version of the link that the frame is for. */
  #answered = 0;
  /** The version of the link whose draft was last shown. */
  #drafted = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} Set while the present link's draft is on show. */
  #stillness;
  /** @type {{ control: AbortController, view: ViewData, isStudy: boolean, isDraft: boolean } | null} */
  #request = null;
  /** @type {(() => [string, string][]) | null} Set while it is fetching ahead. */
  #neighbours = null;
  #app;
  #picture;
  #signal;
  #fixed;

  /**
   * @param {App} app
   * @param {Picture} picture
   * @param {AbortSignal} signal
   * @param {FixedFrames} [fixed]
   */
  constructor(app, picture, signal, fixed = () => undefined) {
    this.#app = app;
    this.#picture = picture;
    this.#signal = signal;
    this.#fixed = fixed;
    app.events.on("link", () => this.#follow(), signal);
    signal.addEventListener("abort", () => this.#request?.control.abort());
  }

  get isBehind() {
    return this.#answered !== this.#picture.version;
  }

  get showsDraft() {
    return this.#drafted > this.#answered;
  }

  /** Back to the picture on show, if it is of this view. */
  stop() {
    const frame = this.#picture.frameOfView;
    this.#request?.control.abort();
    if (frame && !frame.failed) this.#picture.replace(frame.link);
    else this.#giveUp("stopped");
  }

  resume() {
    this.#picture.replace(this.#picture.link);
  }

  /**
   * Fetch the other positions of one slider, until the server has better things to do.
   * @param {() => [string, string][]} neighbours Names and values, the nearest first.
   */
  async fetchAhead(neighbours) {
    const picture = this.#picture;
    const isRunning = this.#neighbours !== null;
    this.#neighbours = neighbours;
    if (isRunning) return;
    // While a handle is held, the slider's neighbours would only keep the server from its frames.
    while (!this.#signal.aborted && !picture.view.slow && !picture.gesture?.isHeld) {
      const links = this.#neighbours().map(([name, value]) => picture.withValues({ [name]: value }));
      const link = links.find((each) => !this.#known(each));
      if (!link) break;
      const started = performance.now();
      const frame = await this.#app.frames
        .fetch(picture.lesson.name, link, { ahead: true })
        .catch(() => null);
      if (!frame || frame.failed || performance.now() - started > AHEAD_MS) break;
    }
    this.#neighbours = null;
  }

  /** @param {Link} link */
  #known(link) {
    return this.#fixed(link) ?? this.#app.frames.cached(this.#picture.lesson.name, link);
  }

  /** The link of the present picture's draft, if one is due. */
  #draftLink() {
    const { link, gesture, version, view, frameOfView } = this.#picture;
    if (!gesture?.takesDrafts || !this.#app.host.server || view.slow || this.#drafted === version)
      return null;
    const held = pick(frameOfView?.untuned ?? {}, (name) => link[name] === frameOfView?.link[name]);
    return Object.keys(held).length ? { ...link, ...held } : null;
  }

  #follow() {
    const request = this.#request;
    const { link, version, view } = this.#picture;
    const frame = this.#known(link);
    const draftLink = frame ? null : this.#draftLink();
    const draft = draftLink && this.#known(draftLink);
    clearTimeout(this.#stillness);
    this.#stillness = undefined;
    const isOvertaken = draftLink && !request?.isDraft;
    if (request && (request.isStudy || request.view !== view || isOvertaken)) request.control.abort();
    if (frame) this.#deliver(version, frame);
    else if (draft) this.#deliverDraft(version, draft);
    else if (!request) this.#ask(draftLink);
  }

  /** @param {Link | null} draftLink */
  async #ask(draftLink) {
    const picture = this.#picture;
    const { events, frames } = this.#app;
    const { version, view, link, lesson } = picture;
    const request = { control: new AbortController(), view, isStudy: false, isDraft: draftLink !== null };
    const { signal } = request.control;
    this.#request = request;
    const onProgress = (/** @type {Report} */ report) => {
      if (draftLink) return;
      request.isStudy = view.slow;
      if (version === picture.version) picture.settle(report);
      else if (view.slow) return request.control.abort();
      if (this.isBehind) events.emit("status", { kind: "working", report });
    };
    let frame = null;
    try {
      frame = await frames.fetch(lesson.name, draftLink ?? link, { signal, onProgress });
    } catch (error) {
      const kind = kindOf(error);
      if (kind === "absent") {
        if (version === picture.version) this.#giveUp(kind);
      } else if (!signal.aborted) {
        if (this.isBehind) events.emit("status", { kind });
        await pause(RETRY_MS * (0.5 + Math.random())); // at random, so that a hall does not retry as one
      }
    }
    this.#request = null;
    const isNews = version > this.#answered && version >= this.#drafted;
    if (frame && isNews && view === picture.view && !signal.aborted) {
      if (draftLink) this.#deliverDraft(version, frame);
      else this.#deliver(version, frame);
    }
    if (this.isBehind && this.#stillness === undefined && !this.#signal.aborted) this.#follow();
  }

  /**
   * Only the charts and the numbers change. The controls stay as the last true frame has them.
   * @param {number} version
   * @param {Frame} draft
   */
  #deliverDraft(version, { charts, summary, warnings, table }) {
    const picture = this.#picture;
    this.#drafted = version;
    if (picture.frameOfView) {
      picture.frame = { ...picture.frameOfView, charts, summary, warnings, table, preset: null, met: false };
      this.#app.events.emit("frame", picture.frame);
    }
    if (version !== picture.version) return;
    clearTimeout(this.#stillness);
    this.#stillness = setTimeout(() => this.#signal.aborted || this.#follow(), DRAFT_MS);
  }

  /**
   * @param {number} version
   * @param {Frame} frame
   */
  #deliver(version, frame) {
    this.#picture.frame = frame;
    this.#answered = version;
    if (!this.isBehind) this.#picture.settle(frame);
    this.#app.events.emit("frame", frame);
  }

  /** @param {"absent" | "stopped"} kind */
  #giveUp(kind) {
    this.#answered = this.#picture.version;
    this.#app.events.emit("status", { kind });
  }
}
