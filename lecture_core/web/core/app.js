// The core, put together. It has no DOM: it is given the address, the history, the storage and the host.

import { Assignments } from "./assignments.js";
import { Clicker } from "./clicker.js";
import { Course } from "./course.js";
import { Drafts } from "./drafts.js";
import { Drawings } from "./drawings.js";
import { Events } from "./events.js";
import { Exam } from "./exam.js";
import { Frames } from "./frames.js";
import { Guide } from "./guide.js";
import { Homework } from "./homework.js";
import { Library } from "./library.js";
import { Material } from "./material.js";
import { Picture } from "./picture.js";
import { Progress } from "./progress.js";
import { Tab } from "./tab.js";
import { Votes } from "./votes.js";

/**
 * @import { LessonData, Link, Outline } from "../contract.js"
 * @import { BrowserHistory, BrowserLocation } from "./address-bar.js"
 * @import { Host } from "./host.js"
 * @import { BrowserStorage } from "./store.js"
 */

/**
 * @typedef {object} Browser
 * @property {BrowserLocation} location
 * @property {BrowserHistory} history
 * @property {BrowserStorage} storage Shared by the tabs, and kept between visits.
 * @property {BrowserStorage} tabStorage
 */

export class App {
  events = new Events();
  /** @type {Picture | null} On a page with a stage. */
  picture = null;
  /** @type {Map<string, Link>} Each view's own settings, when it was last seen. */
  lastSettings = new Map();

  /**
   * @param {Host} host
   * @param {Outline} outline
   * @param {Browser} browser
   */
  constructor(host, outline, { location, history, storage, tabStorage }) {
    const { events } = this;
    this.host = host;
    this.tabStorage = tabStorage;
    this.tab = new Tab(location, history, host, events);
    this.frames = new Frames(host);
    this.progress = new Progress(storage, events);
    this.exam = new Exam(storage, events);
    this.homework = new Homework(storage, events);
    this.assignments = new Assignments(storage, events);
    this.drafts = new Drafts(tabStorage);
    this.drawings = new Drawings(storage, events);
    this.library = new Library(storage, tabStorage, events);
    this.course = new Course(outline, host, this.library);
    this.material = new Material(outline, host, events);
    this.votes = new Votes(storage, host, events);
    this.guide = new Guide(this);
    this.clicker = new Clicker(this);
    events.on("work", () => this.guide.markWork());
    events.on("address", () => this.guide.markVisit());
  }

  /**
   * Give the page a picture, until the signal ends it.
   * @param {LessonData} lesson
   * @param {AbortSignal} signal
   */
  addPicture(lesson, signal) {
    const picture = new Picture(this, lesson, signal);
    this.picture = picture;
    signal.addEventListener("abort", () => {
      if (this.picture === picture) this.picture = null;
    });
    return picture;
  }

  /** Another tab has stored something. */
  refresh() {
    const { progress, exam, drawings, votes, library, homework, assignments } = this;
    for (const { store } of [progress, exam, drawings, votes, library, homework, assignments])
      store.refresh();
  }
}
