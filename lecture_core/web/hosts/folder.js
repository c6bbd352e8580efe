// The host that is an exported folder of static files.

import { FrameIndex } from "../core/frame-index.js";
import { Trouble } from "../core/host.js";
import { startStaticPage } from "./static-page.js";

/**
 * @import { ExportedPage, FramePack, Site } from "../contract.js"
 * @import { Host } from "../core/host.js"
 */

/** @param {Site} site */
export function start(site) {
  const base = new URL(".", location.href);
  /** @type {Map<string, Promise<any>>} */
  const files = new Map();
  /** @type {Map<string, FrameIndex>} For each page that has been loaded. */
  const indexes = new Map();

  /** @param {string} path */
  async function unpacked(path) {
    const { body } = await fetch(new URL(path, base));
    return new Response(body?.pipeThrough(new DecompressionStream("gzip")));
  }

  /** @param {string} name */
  async function unpack(name) {
    try {
      return await (await unpacked(`${site.files}/${name}`)).json();
    } catch {
      files.delete(name); // so that it is tried again
      throw new Trouble("lost");
    }
  }

  /** @param {string} name */
  function load(name) {
    if (!files.has(name)) files.set(name, unpack(name));
    return files.get(name);
  }

  /** @param {string} name */
  async function partOf(name) {
    /** @type {ExportedPage} */
    const { part, packs } = await load(`${name}.bin`);
    if (part.data?.kind === "lesson" && !indexes.has(name))
      indexes.set(name, new FrameIndex(part.data.views, packs));
    return part;
  }

  /** @param {string} href */
  function pageOf(href) {
    return new URL(href, location.href).pathname.slice(base.pathname.length).replace(/(^index)?\.html$/, "");
  }

  /** @type {Omit<Host, "showPage">} */
  const host = {
    base,
    environment: site.environment,
    server: null,
    onlyView: null,
    pageOf,
    locate(href) {
      const { search, hash } = new URL(href, location.href);
      return new URL(`${pageOf(href) || "index"}.html${search}${hash}`, base);
    },
    holdsView: (view) => site.views.includes(view),
    holds: (lesson, link) => Boolean(indexes.get(lesson)?.find(link)),
    async frame(lesson, link) {
      await partOf(lesson);
      const found = indexes.get(lesson)?.find(link);
      if (!found) throw new Trouble("absent");
      /** @type {FramePack} */
      const { frames, figures, data } = await load(found.pack);
      const { index } = found;
      const charts = frames[index].charts.map((chart, place) => ({
        ...chart,
        figure: figures[place][index],
        data: data[place][index],
      }));
      return { ...frames[index], charts };
    },
    async plotlyAddress() {
      const script = await (await unpacked(site.environment.plotly)).blob();
      return URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    },
    async lesson(name) {
      const { data } = await partOf(name);
      if (data?.kind !== "lesson") throw new Trouble("absent");
      return data;
    },
  };
  startStaticPage(site, host, partOf);
}
