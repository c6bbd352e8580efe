// What a stop puts before the class, beside the charts or on a card: a card's text, a question, and its votes.

import { hasAnswer, questionsHere } from "../core/asking.js";
import { actionButton, element } from "../page/dom.js";
import { typeset } from "../page/prose.js";
import { VoteBox } from "./vote-box.js";

/**
 * @import { App } from "../core/app.js"
 * @import { Ask } from "../core/asking.js"
 * @import { Poll } from "../core/votes.js"
 */

/**
 * @param {Poll} poll
 * @param {number} option
 */
function share({ counts, voters }, option) {
  const percent = `${Math.round((100 * counts[option]) / voters)}%`;
  const bar = element("span", { className: "lab-share", title: `${counts[option]} of ${voters}` }, percent);
  bar.style.setProperty("--share", percent);
  return bar;
}

export class QuestionPanel {
  element = element("aside", { className: "lab-room", ariaLabel: "For the class", hidden: true });
  #text = element("div", { className: "lab-asked" });
  #drawn = "";
  #app;
  #votes;

  /**
   * @param {App} app
   * @param {HTMLElement} root
   * @param {AbortSignal} signal
   */
  constructor(app, root, signal) {
    this.#app = app;
    this.#votes = new VoteBox(app, root, () => this.#fit(), signal);
    this.element.append(this.#text, this.#votes.element);
    const sizes = new ResizeObserver(() => this.#fit());
    sizes.observe(this.element);
    signal.addEventListener("abort", () => sizes.disconnect());
  }

  draw() {
    const { tab, guide, clicker, votes, material, events } = this.#app;
    const { question, topic } = clicker;
    const isRevealed = Boolean(tab.memory.asked?.revealed);
    // An answer loads its own picture, which the stop's card does not describe.
    const stop = tab.projector && !(isRevealed && question?.href) ? guide.stop : null;
    const card = stop ? material.of(stop).card : "";
    const polls = question?.options.length ? votes.on(topic) : [];
    // While the class votes, an earlier split would lead it.
    const isVoting = polls.at(-1)?.isOpen && !isRevealed;
    const results = isVoting ? [] : polls.filter(({ isOpen }) => !isOpen).slice(-2);
    const signature = JSON.stringify([question, isRevealed, card, results]);
    if (signature !== this.#drawn) {
      this.#drawn = signature;
      const wasHidden = this.element.hidden;
      this.element.hidden = !question && !card;
      this.element.classList.toggle("lab-activity", Boolean(question?.activity) && !card);
      this.#text.replaceChildren(
        card ? element("div", { className: "lab-own-card", innerHTML: card }) : "",
        ...(question ? this.#content(question, isRevealed, results) : []),
      );
      if (wasHidden !== this.element.hidden) events.emit("theme");
      typeset(this.#app, this.#text).then(() => this.#fit());
    }
    this.#votes.draw(question ? this.#buttons(question, isRevealed) : []);
  }

  /**
   * @param {Ask} question
   * @param {boolean} isRevealed
   * @param {Poll[]} results
   */
  #content({ prompt, options, right, explanation }, isRevealed, results) {
    const rows = options.map((innerHTML, option) => {
      const row = element(
        "div",
        {},
        element("span", { innerHTML }),
        ...results.map((poll) => share(poll, option)),
      );
      return element("li", { className: isRevealed && option === right ? "lab-right" : "" }, row);
    });
    const headings = results.map(({ request, voters }) =>
      element("span", {}, element("small", {}, `${request.label} (${voters})`)),
    );
    return [
      element("p", { className: "lab-prompt", innerHTML: prompt }),
      results.length ? element("div", { className: "lab-rounds" }, ...headings) : "",
      rows.length ? element("ol", { type: "A" }, ...rows) : "",
      isRevealed && explanation ? element("p", { role: "status", innerHTML: explanation }) : "",
    ];
  }

  /**
   * @param {Ask} question
   * @param {boolean} isRevealed
   */
  #buttons(question, isRevealed) {
    const hasOthers = !question.activity && questionsHere(this.#app).length > 1;
    return [
      ...(hasAnswer(question) && !isRevealed ? [actionButton("reveal", "Show the answer")] : []),
      ...(hasOthers ? [actionButton("another", "Another question")] : []),
    ];
  }

  /** The type is as large as fits. */
  #fit() {
    const panel = this.element;
    for (let size = 1.4; size > 0.4; size -= 0.05) {
      panel.style.fontSize = `${size}rem`;
      if (panel.scrollHeight <= panel.clientHeight && panel.scrollWidth <= panel.clientWidth) break;
    }
  }
}
