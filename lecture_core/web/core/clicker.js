// The clicker: one press a stop. It remembers each picture that it left, so that it can return there.

import { ACTIVITY, currentAsk, hasAnswer, openingAsk, OWN, roundsOf } from "./asking.js";
import { PRESETS } from "./course.js";
import { linkOf } from "./links.js";

/**
 * @import { Frame } from "../contract.js"
 * @import { App } from "./app.js"
 * @import { Tour } from "./course.js"
 * @import { Step } from "./tab.js"
 * @import { Poll } from "./votes.js"
 */

const MOST_STEPS = 150;
const DOUBLE_PRESS_MS = 600;

export class Clicker {
  /** @type {Set<string>} */
  #fetching = new Set();
  /** @type {number[]} */
  #waiting = [];
  /** @type {string | null} */
  #shownPage = null;
  /** What this tab last put to the class. */
  #lastTopic = "";
  /** Whether a press is opening or closing a vote. Further presses wait for it. */
  #isVoting = false;
  /** The topic on which the last press could not open a vote. */
  #refused = "";
  /** When a press last opened a vote. */
  #openedAt = 0;
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    app.events.on("frame", (frame) => this.#noteFrame(frame));
    app.events.on(["address", "projector"], () => this.#closeVoteLeftBehind());
    app.events.on("arrival", () => {
      // A link from outside has nothing to do with the preset that was last on show.
      const { tab, guide, course } = app;
      if (tab.memory.isSent) tab.remember({ places: guide.placesWith(course.presets, null) });
    });
  }

  get tour() {
    return this.#app.guide.chosen ?? this.#app.course.presets;
  }

  /** What is put to the class. */
  get question() {
    return this.#app.tab.projector ? currentAsk(this.#app) : null;
  }

  /** It names the votes on that question. */
  get topic() {
    const { tab, guide } = this.#app;
    const id = tab.memory.asked?.id;
    if (id === OWN) return `${this.tour.name} ${guide.stop?.key}`;
    if (id !== ACTIVITY) return id ?? "";
    // Two stops may show one view with different settings.
    return [ACTIVITY, guide.here?.id, guide.stop?.key].filter(Boolean).join(" ");
  }

  /** @param {string | null} id Of what to put to the class. */
  ask(id) {
    this.#app.tab.remember({ asked: id ? { id, revealed: false } : null });
    this.#app.tab.flush();
    this.#closeVoteLeftBehind();
    this.fetchNext();
  }

  async openVote() {
    const { votes, tab } = this.#app;
    const { question, topic } = this;
    if (!question || tab.memory.asked?.revealed) return;
    if (votes.isLost && votes.on(topic).at(-1)?.isOpen) return votes.reopen();
    const { prompt, options, right, activity } = question;
    const label = ["First vote", "Second vote"][votes.on(topic).length] ?? "Another vote";
    return votes.open(topic, { label, prompt, options, link: activity ? tab.path : "" }, right);
  }

  async closeVote() {
    await this.#app.votes.close();
    this.returnToClass();
  }

  /** The picture on which the class has worked, if the lecturer has changed its settings since. */
  get classLink() {
    const { votes, tab } = this.#app;
    const links = this.question?.activity ? votes.on(this.topic).map(({ request }) => request.link) : [];
    return links.includes(tab.path) ? undefined : links.at(-1);
  }

  returnToClass() {
    const { tab } = this.#app;
    if (this.classLink) tab.open(this.classLink, { asked: tab.memory.asked });
  }

  /** The answer and its experiment, or else the next stop. */
  goOn() {
    const { tab, guide } = this.#app;
    const { tour, question } = this;
    const { asked, steps } = tab.memory;
    const { at, after } = guide.position(tour);
    const leavingFor = (/** @type {number | null} */ to) => [
      ...steps.slice(-MOST_STEPS),
      { href: tab.path, asked, from: guide.placeIn(tour), to: `${tour.name} ${to}` },
    ];
    if (asked && !asked.revealed && question && hasAnswer(question)) {
      if (at !== null) guide.settleAt(tour, at);
      // The answer counts as being at the place, also if the question was asked on a detour.
      const to = guide.placeIn(tour)?.index ?? at;
      tab.open(question.href ?? tab.path, { asked: { ...asked, revealed: true }, steps: leavingFor(to) });
    } else if (after < tour.stops.length) {
      this.present(tour, after, leavingFor(after));
    }
  }

  /**
   * @param {Tour} tour
   * @param {number} index
   * @param {Step[]} [steps]
   */
  present(tour, index, steps = []) {
    const { picture } = tour.stops[index];
    const id = openingAsk(this.#app, tour.stops[index]);
    const asked = id ? { id, revealed: false } : null;
    this.#app.tab.projector = true;
    this.#app.guide.goTo(tour, index, picture, { asked, steps });
  }

  /** Streamlit loses the address if it is sent on before a page has come. So presses wait for that page. */
  pageHasCome() {
    this.#shownPage = this.#app.tab.page;
    this.#takeWaiting();
  }

  #takeWaiting() {
    for (const direction of this.#waiting.splice(0)) this.step(direction);
  }

  /** @param {number} direction 1 or -1 */
  step(direction) {
    if (this.#shownPage !== this.#app.tab.page || this.#isVoting) this.#waiting.push(direction);
    else if (direction < 0) this.#back();
    else this.#forward();
  }

  /** The next press's picture is asked for in earnest, so that a study too is ready by then. */
  fetchNext() {
    const { tab, guide, course, frames, material } = this.#app;
    if (!tab.projector) return;
    const { tour } = this;
    const next = tour.stops.at(guide.position(tour).after);
    if (next) material.load(next);
    for (const href of [this.question?.href, next?.picture]) {
      const place = href && course.placeOf(href);
      if (!href || !place || !place.opening || this.#fetching.has(href)) continue;
      const link = { view: linkOf(place.opening).view, ...linkOf(href) };
      if (frames.cached(place.lesson, link)) continue;
      this.#fetching.add(href);
      frames
        .fetch(place.lesson, link, {})
        .catch(() => {}) // the press itself asks again, and reports
        .finally(() => this.#fetching.delete(href));
    }
  }

  /** With votes, the presses open one, close it, open a second, close that, and then go on. */
  async #forward() {
    const { tab, guide, votes, host } = this.#app;
    const { question, topic } = this;
    if (!question || tab.memory.asked?.revealed || !host.server) return this.goOn();
    const polls = votes.on(topic);
    const latest = polls.at(-1);
    const isOpen = latest?.isOpen;
    const isWanted = question.activity || guide.stop?.vote || votes.isInUse;
    const isDue = isWanted && polls.length < roundsOf(question) && this.#refused !== topic;
    if (!isOpen && !isDue) return this.goOn();

    const closes = isOpen && !votes.isLost;
    this.#isVoting = true;
    await votes.busy;
    if (!closes) {
      await this.openVote();
      this.#openedAt = Date.now();
    } else if (!(await this.#isDoublePress(latest))) {
      await this.closeVote();
    }
    this.#isVoting = false;
    // Neither a refusal nor a hall with no phones may hold up the lecture.
    this.#refused = votes.trouble ? topic : "";
    if (closes && votes.on(topic).length < polls.length && topic === this.topic) this.goOn();
    this.#takeWaiting();
  }

  /**
   * It would close the vote before anyone could take part, and so give away the answer.
   * @param {Poll} poll
   */
  async #isDoublePress(poll) {
    const { votes } = this.#app;
    if (Date.now() - this.#openedAt > DOUBLE_PRESS_MS) return false;
    await votes.refresh(poll);
    return !votes.tallies.get(poll.id)?.voters;
  }

  /** Only a vote that this tab has left: another tab may be opened while the class votes. */
  async #closeVoteLeftBehind() {
    const { tab, votes } = this.#app;
    const left = this.#lastTopic;
    this.#lastTopic = tab.projector && !tab.memory.asked?.revealed ? this.topic : "";
    while (votes.busy) await votes.busy;
    if (left !== this.#lastTopic && votes.openPoll?.topic === left) votes.close();
  }

  #back() {
    const { tab, guide } = this.#app;
    const { tour } = this;
    const { before, at } = guide.position(tour);
    const last = tab.memory.steps.at(-1);
    if (last?.to !== `${tour.name} ${at}`) {
      if (before >= 0) this.present(tour, before);
      return;
    }
    const memory = { asked: last.asked, steps: tab.memory.steps.slice(0, -1) };
    const index = tour.stops.findIndex(({ key }) => key === last.from?.key);
    if (index >= 0) guide.goTo(tour, index, last.href, memory);
    else tab.open(last.href, { ...memory, places: guide.placesWith(tour, null) });
  }

  /** @param {Frame} frame */
  #noteFrame({ link, preset }) {
    const { picture, guide, tab } = this.#app;
    if (!picture || picture.gesture || link !== picture.link) return;
    // With no tour, it counts from the preset that was last on show.
    const { tour } = this;
    if (preset && tour.name === PRESETS && !tab.memory.asked) {
      const here = guide.here?.id;
      const index = tour.stops.findIndex((stop) => stop.preset === preset.id && stop.id === here);
      if (index >= 0) guide.settleAt(tour, index);
    }
    this.fetchNext();
  }
}
