// The host that is the running app.

import { Trouble } from "../core/host.js";
import { keyOf } from "../core/links.js";
import { request } from "./requests.js";

/**
 * @import { Environment, RoomKeys } from "../contract.js"
 * @import { Host, Server } from "../core/host.js"
 */

/**
 * @param {Environment} environment
 * @param {() => void} showPage
 * @returns {Host}
 */
export function liveHost(environment, showPage) {
  const base = new URL(".", location.href);
  const at = (/** @type {string} */ path) => new URL(path, base);
  /** @type {(room: RoomKeys, path: string, method: string, body?: string) => Promise<any>} */
  const inRoom = ({ code, key }, path, method, body) =>
    request(at(`lab-rooms/${code}/${path}`), { method, body, headers: { "Lab-Token": key } });

  /** @type {Server} */
  const server = {
    commitRound: (link) => request(at(`lab-commits?${keyOf(link)}`), { method: "POST" }),
    judgeWeights: (lesson, body) => request(at(`lab-builds/${lesson}`), { method: "POST", body }),
    problem: (lesson, kind, seed) => request(at(`lab-problems/${lesson}/${kind}/${seed}`)),
    readTour: (form, body) => request(at(`lab-tours/${form}`), { method: "POST", body }),
    readAssignment: (form, body) => request(at(`lab-assignments/${form}`), { method: "POST", body }),
    paper: (asked) => request(at("lab-homework"), { method: "POST", body: JSON.stringify(asked) }),
    qrCode: (link) => request(at(`lab-share?${keyOf({ link })}`)),
    renderMaterial: (markdown) =>
      request(at("lab-material"), { method: "POST", body: JSON.stringify(markdown) }),
    newRoom: () => request(at("lab-rooms"), { method: "POST" }),
    askRoom: (room, poll, step, asked) =>
      inRoom(room, `${poll}/${step}`, step === "tally" ? "GET" : "POST", JSON.stringify(asked)),
    classPicture: (room, poll) => inRoom(room, `${poll}/picture`, "GET"),
    endRoom: (room) => inRoom(room, "end", "POST"),
    async singleFile(lesson, link, control) {
      const links = await request(at(`lab-single-file/${lesson}?${keyOf({ ...link, control })}`));
      const page = await fetch(at("lab-single-file"));
      if (!page.ok) throw new Trouble("lost");
      return { page: await page.text(), part: await request(at(`lab-parts/${lesson}`)), links };
    },
  };

  return {
    base,
    environment: { ...environment, katex: at(environment.katex).href },
    server,
    onlyView: null,
    pageOf: (href) => new URL(href, location.href).pathname.slice(base.pathname.length),
    locate: (href) => new URL(href, location.href),
    showPage,
    holdsView: () => true,
    holds: () => true,
    frame(lesson, link, { ahead, withData, ...options }) {
      const purpose = ahead ? "prefetch" : withData && "save";
      const url = at(`lab-frames/${lesson}?${keyOf(link)}`);
      return request(url, { ...options, headers: purpose ? { Purpose: purpose } : {} });
    },
    lesson: async (name) => (await request(at(`lab-parts/${name}`))).data,
  };
}
