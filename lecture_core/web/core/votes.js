// The presenter's side of a room. The server has the votes. This browser keeps the room's key and the totals,
// so a reload rejoins, and a restart of the server loses no closed vote.

import { Trouble } from "./host.js";
import { isFlag, isNumber, isText, listOf, shaped } from "./shapes.js";
import { Store } from "./store.js";

/**
 * @import { PollRequest, RoomKeys, Tally } from "../contract.js"
 * @import { Events } from "./events.js"
 * @import { Host } from "./host.js"
 * @import { BrowserStorage, Format } from "./store.js"
 */

/**
 * One vote. Those on the same question share a `topic`. `right` is the index of the right option, or -1.
 * One that `isPast` is from an earlier run of a tour, and is only kept for the totals.
 * @typedef {{ id: string, topic: string, request: PollRequest, right: number, isOpen: boolean, isPast: boolean,
 *   voters: number, counts: number[] }} Poll
 */
/** @typedef {{ version: 1, usedAt: number, room: RoomKeys | null, polls: Poll[] }} VotesRecord */

const KEPT_MS = 24 * 60 * 60 * 1000;
const UNREACHABLE = "The server does not answer. Check the connection.";
const LOST =
  "The server no longer has this vote: it may have been restarted. Open the vote again, and the phones rejoin.";

const isRoom = shaped({ code: isText, key: isText });
const request = shaped({ label: isText, prompt: isText, options: listOf(isText), link: isText });
const totals = { voters: isNumber, counts: listOf(isNumber), right: isNumber };
const isRecord = shaped({
  usedAt: isNumber,
  room: (room) => room === null || isRoom(room),
  polls: listOf(shaped({ id: isText, topic: isText, request, isOpen: isFlag, isPast: isFlag, ...totals })),
});

/** @type {Format<VotesRecord>} */
export const VOTES = {
  key: "covariate-shift-lab.votes",
  noun: "totals of votes",
  version: 1,
  fresh: () => ({ version: 1, usedAt: 0, room: null, polls: [] }),
  read: (found) => (isRecord(found) ? found : null),
};

export class Votes {
  /** Why the last request failed. */
  trouble = "";
  /** Whether the server has lost the open vote. */
  isLost = false;
  /** @type {Promise<unknown> | null} Set while a vote is being opened or closed. */
  busy = null;
  /** @type {Map<string, Tally>} The latest news of each vote. */
  tallies = new Map();
  #host;
  #events;

  /**
   * @param {BrowserStorage} storage
   * @param {Host} host
   * @param {Events} events
   */
  constructor(storage, host, events) {
    this.store = new Store(storage, VOTES, () => events.emit("votes"));
    this.#host = host;
    this.#events = events;
    if (this.room && Date.now() - this.store.value.usedAt > KEPT_MS) this.store.clear();
  }

  get room() {
    return this.store.value.room;
  }

  get all() {
    return this.store.value.polls;
  }

  get openPoll() {
    return this.all.find(({ isOpen }) => isOpen);
  }

  /** Whether the class has voted since the tour was last begun. */
  get isInUse() {
    return this.all.some(({ isPast }) => !isPast);
  }

  /** @param {string} topic */
  on(topic) {
    return this.all.filter((poll) => poll.topic === topic && !poll.isPast);
  }

  /** A rehearsal's results, or another group's, must not show in this lecture. */
  beginAnew() {
    if (this.isInUse) this.#change((polls) => polls.map((poll) => ({ ...poll, isPast: true })));
  }

  /**
   * @param {string} topic
   * @param {PollRequest} request
   * @param {number} right
   */
  open(topic, request, right) {
    const id = Math.random().toString(36).slice(2);
    return this.#act(async () => {
      await this.#close().catch(() => this.#keep(this.openPoll));
      await this.#send(id, request);
      const poll = { id, topic, request, right, isOpen: true, isPast: false, voters: 0, counts: [] };
      this.#change((polls) => [...polls.filter((each) => each.id !== id), poll]);
    });
  }

  /** Phones that have voted in it send their votes again. */
  reopen() {
    const poll = this.openPoll;
    return this.#act(async () => poll && this.#send(poll.id, poll.request));
  }

  close() {
    return this.#act(() => this.#close());
  }

  /** Phones are sent away, and the totals are deleted. */
  end() {
    const { room } = this;
    if (room) this.#server.endRoom(room).catch(() => {}); // it expires by itself
    this.trouble = "";
    this.isLost = false;
    this.store.clear();
  }

  /**
   * Ask for the latest count.
   * @param {Poll} poll
   */
  async refresh({ id }) {
    if (!this.room) return;
    try {
      const tally = await this.#server.askRoom(this.room, id, "tally");
      if (this.busy) return;
      this.tallies.set(id, tally);
      // It may have been closed in another tab, or the answer to closing it was lost.
      if (this.openPoll?.id === id) this.#note(null);
      if (!tally.isOpen)
        this.#keep(
          this.all.find((poll) => poll.id === id),
          tally,
        );
    } catch (error) {
      if (this.openPoll?.id === id && !this.busy) this.#note(error);
    }
    this.#events.emit("votes");
  }

  /** @param {Poll} poll */
  async pictureOf({ id }) {
    return this.room && this.#server.classPicture(this.room, id);
  }

  get #server() {
    if (!this.#host.server) throw new Trouble("absent");
    return this.#host.server;
  }

  /**
   * @param {string} id
   * @param {PollRequest} request
   */
  async #send(id, request) {
    const room = this.room ?? (await this.#server.newRoom());
    this.tallies.set(id, await this.#server.askRoom(room, id, "open", request));
    this.store.update((record) => ({ ...record, room, usedAt: Date.now() }));
  }

  async #close() {
    const poll = this.openPoll;
    if (!poll || !this.room) return;
    const tally = await this.#server.askRoom(this.room, poll.id, "close");
    this.tallies.set(poll.id, tally);
    this.#keep(poll, tally);
  }

  /**
   * Note that it is closed. A vote in which nobody is counted is forgotten.
   * @param {Poll | undefined} poll
   * @param {Tally} [tally]
   */
  #keep(poll, tally) {
    const { voters = 0, counts = [] } = tally ?? {};
    if (!poll || (!poll.isOpen && poll.voters === voters)) return;
    this.#change((polls) =>
      polls
        .map((each) => (each.id === poll.id ? { ...each, isOpen: false, voters, counts } : each))
        .filter((each) => each.isOpen || each.voters),
    );
  }

  /** @param {(polls: Poll[]) => Poll[]} change */
  #change(change) {
    this.store.update((record) => ({ ...record, polls: change(record.polls) }));
  }

  /** @param {unknown} error Null after a success. */
  #note(error) {
    const refusal = error instanceof Trouble ? error.refusal : null;
    this.isLost = refusal?.status === 404;
    if (this.isLost) this.trouble = LOST;
    else this.trouble = error ? (refusal?.message ?? UNREACHABLE) : "";
  }

  /**
   * One at a time, so a second click does nothing.
   * @param {() => Promise<unknown>} action
   */
  #act(action) {
    this.store.refresh();
    this.busy ??= action()
      .then(
        () => this.#note(null),
        (error) => this.#note(error),
      )
      .finally(() => {
        this.busy = null;
        this.#events.emit("votes");
      });
    return this.busy;
  }
}
