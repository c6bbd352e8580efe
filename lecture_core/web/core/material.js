// A stop's card and own question. Python turns their Markdown into HTML.

/**
 * @import { MaterialData, Outline, WrittenStop } from "../contract.js"
 * @import { Events } from "./events.js"
 * @import { Host } from "./host.js"
 */

/** @param {Partial<WrittenStop>} stop */
function markdownOf({ card = "", prompt = "", options = [], explanation = "" }) {
  return { card, prompt, options, explanation };
}

/** @param {string} text */
function escaped(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

export class Material {
  /** @type {Map<string, MaterialData>} HTML, by its Markdown. */
  #known;
  /** @type {Map<string, Promise<void>>} */
  #asked = new Map();
  #host;
  #events;

  /**
   * @param {Outline} outline
   * @param {Host} host
   * @param {Events} events
   */
  constructor({ material }, host, events) {
    const none = markdownOf({});
    const pairs = [[none, none], ...material];
    this.#known = new Map(pairs.map(([markdown, html]) => [JSON.stringify(markdownOf(markdown)), html]));
    this.#host = host;
    this.#events = events;
  }

  /**
   * As HTML. Until that has come, it is the text as it was typed.
   * @param {WrittenStop} stop
   * @returns {MaterialData}
   */
  of(stop) {
    const markdown = markdownOf(stop);
    const known = this.#known.get(JSON.stringify(markdown));
    if (known) return known;
    this.load(stop);
    const [card, prompt, explanation] = [markdown.card, markdown.prompt, markdown.explanation].map(escaped);
    return { card, prompt, options: markdown.options.map(escaped), explanation };
  }

  /**
   * After a failure, the next call tries again.
   * @param {WrittenStop} stop
   */
  async load(stop) {
    const markdown = markdownOf(stop);
    const key = JSON.stringify(markdown);
    const { server } = this.#host;
    if (this.#known.has(key) || !server) return;
    if (!this.#asked.has(key)) {
      const take = (/** @type {MaterialData} */ html) => {
        this.#known.set(key, html);
        this.#events.emit("material");
      };
      const forget = () => void this.#asked.delete(key);
      this.#asked.set(key, server.renderMaterial(markdown).then(take, forget));
    }
    await this.#asked.get(key);
  }
}
