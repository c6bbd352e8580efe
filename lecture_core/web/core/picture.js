// The picture on the stage. Its state is its link, which the tab keeps in the address bar.
//
// The visitor's sample is what they set by hand among the carried controls, or were sent in a link. It
// fills in any link that has no settings. Presets and answers show their own, and leave it as it is.

import { isBare, isOverlay, keyOf, pick, withoutOverlays } from "./links.js";

/**
 * @import { Frame, LessonData, Link, SettingsPart, ViewData } from "../contract.js"
 * @import { Drawings } from "./drawings.js"
 * @import { Events } from "./events.js"
 * @import { Host } from "./host.js"
 * @import { Memory, Tab } from "./tab.js"
 */

/**
 * A drag, a run of keys or a sweep. It makes one history entry, and is known by its identity.
 * One that `takesDrafts` may pass through pictures whose automatic settings are those of its start.
 * @typedef {{ isHeld?: boolean, takesDrafts?: boolean }} Gesture
 */
/** @typedef {{ tab: Tab, host: Host, events: Events, drawings: Drawings, lastSettings: Map<string, Link> }} Surroundings */

export class Picture {
  /** @type {Link} */
  link = {};
  /** @type {Frame | null} The frame on show, which may be for an earlier link. */
  frame = null;
  /** @type {Gesture | null} The gesture that asked for this link. */
  gesture = null;
  /** Counts the links that were asked for. */
  version = 0;
  /** @type {Link} Values of controls that do not apply just now. */
  #dormant = {};
  #app;

  /**
   * It has no link until the tab's next arrival.
   * @param {Surroundings} app
   * @param {LessonData} lesson
   * @param {AbortSignal} signal
   */
  constructor(app, lesson, signal) {
    this.#app = app;
    this.lesson = lesson;
    this.view = this.viewOf(app.tab.link.view);
    app.events.on("arrival", () => this.#read(), signal);
    app.events.on("projector", () => (this.gesture = null), signal);
  }

  /** The address may already name the next page. */
  get isHere() {
    return this.#app.tab.page === this.lesson.address;
  }

  get frameOfView() {
    return this.frame?.link.view === this.view.id ? this.frame : null;
  }

  get ownSample() {
    return pick(this.#app.tab.memory.sample, (name) => this.#isCarried(name));
  }

  /**
   * The view of that name, or else the first.
   * @param {string | undefined} id
   * @returns {ViewData}
   */
  viewOf(id) {
    return this.lesson.views.find((view) => view.id === id) ?? this.lesson.views[0];
  }

  /**
   * The link that `change` would ask for.
   * @param {Record<string, string | null>} values
   * @returns {Link}
   */
  withValues(values) {
    const { controls } = this.view;
    const drawn = Object.entries(values).map(([name, value]) =>
      this.#app.drawings.latest(`${name}=${value}`),
    );
    /** @type {Link} */
    const link = Object.assign({}, ...drawn, this.#dormant, this.link);
    for (const [name, value] of Object.entries(values)) {
      if (value === null) delete link[name];
      else link[name] = value;
    }
    // A change ends a long run, unless it only reads the result.
    for (const [run, control] of Object.entries(controls)) {
      if (control.kind !== "toggle" || !control.outlasts) continue;
      const { outlasts } = control;
      const ends = Object.keys(values).some(
        (name) => name !== run && name in controls && !outlasts.includes(name),
      );
      if (ends) link[run] = control.off;
    }
    return Object.keys(values).some(isOverlay) ? link : this.#showable(link);
  }

  /**
   * @param {Record<string, string | null>} values By name, as a link spells them. Null takes an overlay away.
   * @param {Gesture | null} [gesture]
   */
  change(values, gesture = null) {
    const { controls } = this.view;
    const { tab, drawings } = this.#app;
    const link = this.withValues(values);
    const names = Object.keys(values).filter((name) => name in controls);
    for (const kind of new Set(names.map((name) => controls[name].drawing))) {
      if (kind) drawings.edit(kind, this.drawingIn(this.link, kind), this.drawingIn(link, kind));
    }
    const byHand = tab.memory.byHand || names.length > 0;
    const carried = tab.memory.carried && !names.some((name) => this.#isCarried(name));
    this.#go(link, { sample: this.#sampleWith(link, names), byHand, carried }, gesture);
  }

  /**
   * Show a stored drawing in place of the one on show. That is no edit of either.
   * @param {Link} drawing
   */
  showDrawing(drawing) {
    const link = { ...this.link, ...drawing };
    this.#go(link, { sample: this.#sampleWith(link, Object.keys(drawing)), byHand: true }, null);
  }

  /**
   * A whole picture of this view, such as a preset. A pin stays, so that two presets can be compared.
   * @param {Link} link
   * @param {Partial<Memory>} [memory]
   */
  show(link, memory = {}) {
    this.#showAlone({ ...link, ...pick(this.link, (name) => name === "pin") }, memory);
  }

  /**
   * An instruction in the text. One that invites a drawing chooses it as the visitor would, on their sample.
   * @param {Link} link
   */
  follow(link) {
    const controls = Object.entries(this.view.controls);
    const moved = controls.filter(([name, control]) => name in link && link[name] !== control.default);
    const [name] = moved[0] ?? [];
    const invites =
      moved.length === 1 && controls.some(([, { drawing }]) => drawing === `${name}=${link[name]}`);
    if (invites) this.change({ [name]: link[name] });
    else this.show(link);
  }

  /**
   * A question's experiment. If the visitor has drawn something, it stays in place of the question's drawing.
   * @param {Link} link
   */
  showAnswer(link) {
    const { controls } = this.view;
    const stays = (/** @type {string} */ name) =>
      controls[name]?.drawing && name in link && this.link[name] !== controls[name].default;
    this.show({ ...link, ...pick(this.link, stays) });
  }

  /** The view as it opens. The visitor's sample is forgotten as far as this view has a say in it. */
  reset() {
    this.#showAlone(this.view.opening, { sample: this.#sampleOfOtherViews });
  }

  /** The same settings on the view's own sample. */
  dropSample() {
    const link = pick(this.link, (name) => !this.view.controls[name]?.carried);
    this.show(link, { sample: this.#sampleOfOtherViews });
  }

  /** To the last picture that there was a frame for. */
  retreat() {
    this.#showAlone(this.frameOfView?.link ?? this.view.opening, {});
  }

  /**
   * In place of the present link, with no new history entry.
   * @param {Link} link
   */
  replace(link) {
    if (!this.isHere) return;
    this.gesture = null;
    this.#app.tab.replace(link);
    this.#ask(link);
    this.#app.tab.flush();
  }

  /** The visitor has let go. */
  release() {
    this.#app.tab.flush();
    if (this.gesture && this.isHere) this.#app.events.emit("work");
  }

  /**
   * The host has spelled the present link in full.
   * @param {SettingsPart} settings
   */
  settle({ link, sample, preset }) {
    const { tab, lastSettings } = this.#app;
    const { controls } = this.view;
    const isLongRun = (/** @type {string} */ name) =>
      controls[name]?.kind === "toggle" && controls[name].outlasts;
    const resumed = pick(link, (name) => !this.#isCarried(name) && !isLongRun(name));
    // Settings that were meant for a preset's own sample would make no sense on the visitor's.
    const isOnOwnSample = Object.keys(sample).every((name) => link[name] === tab.memory.sample[name]);
    lastSettings.set(`${this.lesson.name}.${link.view}`, isOnOwnSample || tab.memory.isSent ? resumed : {});
    this.#dormant = pick({ ...this.#dormant, ...this.link }, (name) => !(name in link || isOverlay(name)));
    this.link = link;
    if (!this.isHere) return;
    if (tab.memory.isSent && !preset) {
      tab.remember({ sample: { ...this.#sampleOfOtherViews, ...pick(link, (name) => name in sample) } });
    }
    tab.replace(link, { isSent: false });
    if (!this.gesture) tab.flush();
  }

  /**
   * The values in `link` that make up a drawing of that kind.
   * @param {Link} link
   * @param {string} kind
   * @returns {Link}
   */
  drawingIn(link, kind) {
    const controls = Object.entries(this.view.controls).filter(([, { drawing }]) => drawing === kind);
    return Object.fromEntries(controls.map(([name, control]) => [name, link[name] ?? control.default]));
  }

  /**
   * The visitor's sample, once they have set these controls.
   * @param {Link} link
   * @param {string[]} names
   */
  #sampleWith(link, names) {
    // A scenario is carried with all that refines it, whichever of them was touched.
    const familyOf = (/** @type {string} */ name) => this.view.controls[name]?.under ?? name;
    const families = names.filter((name) => this.#isCarried(name)).map(familyOf);
    return { ...this.#app.tab.memory.sample, ...pick(link, (name) => families.includes(familyOf(name))) };
  }

  get #sampleOfOtherViews() {
    return pick(this.#app.tab.memory.sample, (name) => !this.#isCarried(name));
  }

  /**
   * A copy with no server has few samples, so there none follows the visitor.
   * @param {string} name
   */
  #isCarried(name) {
    return Boolean(this.#app.host.server && this.view.controls[name]?.carried);
  }

  /**
   * Without its overlays, if the host has the picture only so.
   * @param {Link} link
   */
  #showable(link) {
    const { host } = this.#app;
    const plain = withoutOverlays(link);
    return !host.holds(this.lesson.name, link) && host.holds(this.lesson.name, plain) ? plain : link;
  }

  #read() {
    const { tab, lastSettings } = this.#app;
    this.gesture = null;
    if (!this.isHere) return;
    const view = this.viewOf(tab.link.view);
    this.view = view;
    this.#dormant = {};
    const named = pick(tab.link, (name) => Object.hasOwn(view.controls, name) || isOverlay(name));
    if (!isBare(named)) return this.#ask({ view: view.id, ...named });
    tab.remember({ carried: true, isSent: false });
    this.#ask({ view: view.id, ...lastSettings.get(`${this.lesson.name}.${view.id}`), ...this.ownSample });
  }

  /**
   * @param {Link} link
   * @param {Partial<Memory>} memory
   */
  #showAlone(link, memory) {
    this.#dormant = {};
    this.#go(this.#showable(link), { carried: false, isSent: false, byHand: false, ...memory }, null);
  }

  /**
   * Every change within a view comes through here.
   * @param {Link} link
   * @param {Partial<Memory>} memory
   * @param {Gesture | null} gesture
   */
  #go(link, memory, gesture) {
    if (!this.isHere) return;
    const { tab, events } = this.#app;
    const goesOn = gesture !== null && gesture === this.gesture;
    const begins = !goesOn && keyOf(link) !== keyOf(this.link);
    // A round of a game is one history entry, since a committed round cannot be gone back into.
    const isSameRound = this.lesson.isGame && link.seed === this.link.seed;
    if (begins && !isSameRound) tab.push(link, memory);
    else tab.replace(link, memory);
    // A gesture that has changed nothing yet has no entry of its own.
    this.gesture = begins || goesOn ? gesture : null;
    this.#ask(link);
    if (!goesOn) events.emit("work");
  }

  /** @param {Link} link */
  #ask(link) {
    this.link = link;
    this.version += 1;
    this.#app.events.emit("link");
  }
}
