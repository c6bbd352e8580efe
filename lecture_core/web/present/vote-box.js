// The presenter's controls for a vote, the way to join it, and the count.

import { roundsOf } from "../core/asking.js";
import { pause } from "../core/follower.js";
import { askFirst } from "../page/dialog.js";
import { actionButton, assign, element, onActions, singleClick } from "../page/dom.js";
import { share } from "../save/share.js";
import { saveTotals } from "./totals.js";

/**
 * @import { QrCode } from "../contract.js"
 * @import { App } from "../core/app.js"
 * @import { Ask } from "../core/asking.js"
 * @import { Poll } from "../core/votes.js"
 */

const COUNT_EVERY_MS = 300;
const DISCUSS = "Find someone who chose differently, and convince them. Then we vote again.";
const MOVED = "The class has the settings from before your change.";
const NOUNS = { samples: "sample", attempts: "attempt", question: "vote" };

export class VoteBox {
  element = element("div", { className: "lab-voting" });
  #count = element("p", { className: "lab-votes" });
  #trouble = element("p", { className: "lab-remark lab-failure", role: "alert" });
  /** @type {{ link: string, code: QrCode | null }} */
  #qr = { link: "", code: null };
  #drawn = "";
  #app;
  #onResize;

  /**
   * @param {App} app
   * @param {HTMLElement} root
   * @param {() => void} onResize
   * @param {AbortSignal} signal
   */
  constructor(app, root, onResize, signal) {
    const { votes, clicker } = app;
    this.#app = app;
    this.#onResize = onResize;
    const ending = {
      title: "End the room?",
      words:
        "The phones leave it, and the totals are deleted from this browser. Save them first if you need them.",
      label: "End the room",
    };
    const actions = {
      // These take each other's places, so a second click would land on another.
      "open-vote": singleClick(() => clicker.openVote()),
      "close-vote": singleClick(() => clicker.closeVote()),
      "class-settings": singleClick(() => clicker.returnToClass()),
      reveal: singleClick(() => clicker.goOn()),
      "save-totals": singleClick(() => saveTotals(votes.all)),
      "end-room": singleClick(() => askFirst(app, root, ending, () => votes.end())),
      "large-qr": () => share(app, root, `Join room ${votes.room?.code}`, this.#joinLink),
    };
    onActions(this.element, actions, signal);
    this.#keepCounting(signal);
  }

  get #latest() {
    const { votes, clicker } = this.#app;
    return clicker.question ? votes.on(clicker.topic).at(-1) : undefined;
  }

  get #joinLink() {
    const { host, votes } = this.#app;
    return new URL(votes.room ? `join?code=${votes.room.code}` : "join", host.base).href;
  }

  /** @param {HTMLElement[]} buttons The question's own, which stand beside those of the vote. */
  draw(buttons) {
    const { votes, clicker, tab, host } = this.#app;
    const { question } = clicker;
    const poll = this.#latest;
    const isRevealed = Boolean(tab.memory.asked?.revealed);
    if (question && host.server) this.#fetchQr();
    const { voters = poll?.voters ?? 0, phones = 0 } = (poll && votes.tallies.get(poll.id)) ?? {};
    const counted = `${voters} ${NOUNS[question?.activity ?? "question"]}${voters === 1 ? "" : "s"}`;
    const present = ` from ${Math.max(phones, voters)} phone${Math.max(phones, voters) === 1 ? "" : "s"}`;
    assign(this.#count, { textContent: poll?.isOpen ? counted + present : counted });

    const labels = buttons.map(({ textContent }) => textContent);
    const state = [question?.id, poll?.id, poll?.isOpen, isRevealed, votes.trouble, votes.all.length];
    const signature = JSON.stringify([
      state,
      labels,
      Boolean(clicker.classLink),
      this.#qr.link,
      Boolean(this.#qr.code),
    ]);
    if (signature === this.#drawn) return;
    this.#drawn = signature;
    // A lost vote is no concern of the next question.
    this.#trouble.textContent = votes.isLost && !poll?.isOpen ? "" : votes.trouble;
    const isLive = question && host.server;
    this.element.replaceChildren(
      ...(isLive ? this.#content(question, poll, isRevealed) : []),
      element(
        "div",
        { className: "lab-vote-buttons" },
        ...(isLive ? this.#buttons(poll, isRevealed) : []),
        ...buttons,
      ),
    );
    this.#onResize();
  }

  /**
   * @param {Ask} question
   * @param {Poll | undefined} poll
   * @param {boolean} isRevealed
   */
  #content(question, poll, isRevealed) {
    const { votes, clicker } = this.#app;
    if (isRevealed) return [];
    const moved = clicker.classLink ? element("p", { className: "lab-remark lab-warning" }, MOVED) : "";
    if (poll?.isOpen) return [this.#wayToJoin(), moved, this.#trouble];
    if (!poll) {
      // Once phones have voted, they can evidently reach the address.
      const innerHTML = votes.isInUse ? "" : (this.#qr.code?.warning ?? "");
      return [element("p", { className: "lab-remark lab-warning", innerHTML }), this.#trouble];
    }
    const isBetween = votes.on(clicker.topic).length < roundsOf(question);
    const discuss = isBetween ? element("p", { className: "lab-discuss" }, DISCUSS) : "";
    return [this.#count, discuss, moved, this.#trouble];
  }

  #wayToJoin() {
    const href = this.#joinLink;
    const { host, pathname } = new URL(href);
    const qr = actionButton("large-qr", "");
    qr.title = "Show it larger";
    if (this.#qr.code)
      qr.append(element("img", { src: this.#qr.code.image, alt: "QR code of the link to join" }));
    const link = element("a", { className: "lab-join", href, target: "_blank" }, host + pathname);
    const code = element(
      "p",
      { className: "lab-code" },
      "Code ",
      element("b", {}, this.#app.votes.room?.code ?? ""),
    );
    const words = element("div", {}, element("p", {}, "Scan, or go to ", link), code, this.#count);
    return element("div", { className: "lab-joining" }, qr, words);
  }

  /**
   * @param {Poll | undefined} poll
   * @param {boolean} isRevealed
   */
  #buttons(poll, isRevealed) {
    const { votes, clicker } = this.#app;
    const main =
      poll?.isOpen && !votes.isLost
        ? actionButton("close-vote", "Close the vote")
        : actionButton("open-vote", poll ? "Open the vote again" : "Open the vote");
    main.className = "lab-primary";
    const hasTotals = (isRevealed || !poll?.isOpen) && votes.all.some(({ isOpen }) => !isOpen);
    return [
      ...(isRevealed ? [] : [main]),
      ...(clicker.classLink ? [actionButton("class-settings", "Return to their settings")] : []),
      ...(hasTotals
        ? [actionButton("save-totals", "Save the totals"), actionButton("end-room", "End the room")]
        : []),
    ];
  }

  async #fetchQr() {
    const link = this.#joinLink;
    if (link === this.#qr.link) return;
    const asked = { link, code: /** @type {QrCode | null} */ (null) };
    this.#qr = asked;
    asked.code = (await this.#app.host.server?.qrCode(link).catch(() => null)) ?? null;
    if (asked.code) this.#app.events.emit("votes");
    else setTimeout(() => (asked.link = ""), 2000); // the next drawing tries again
  }

  /** @param {AbortSignal} signal */
  async #keepCounting(signal) {
    while (!signal.aborted) {
      const poll = this.#latest;
      // A sample that was asked for in time may be finished after the vote has closed.
      if (poll && (poll.isOpen || poll.request.link)) await this.#app.votes.refresh(poll);
      await pause(COUNT_EVERY_MS);
    }
  }
}
