// A request to the app's own routes.

import { Trouble } from "../core/host.js";

/** @import { Report } from "../contract.js" */

const SILENCE_MS = 10000; // the server reports four times a second, so by then it is out of reach
const STREAM = "text/event-stream";

/** @param {NonNullable<Response["body"]>} body */
async function* serverEvents(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const texts = (rest + read.value).split("\n\n");
    rest = texts.pop() ?? "";
    for (const text of texts) yield JSON.parse(text.slice("data: ".length));
  }
}

/**
 * It throws nothing but `Trouble`.
 * @param {URL} url
 * @param {{ method?: string, body?: BodyInit, headers?: Record<string, string>, signal?: AbortSignal,
 *   onProgress?: (report: Report) => void }} [options]
 * @returns {Promise<any>} The JSON that the route answers with, or null if it has no content.
 */
export async function request(url, { method, body, headers, signal, onProgress } = {}) {
  const silent = new AbortController();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let silence;
  const heard = () => {
    clearTimeout(silence);
    silence = setTimeout(() => silent.abort(), SILENCE_MS);
  };
  try {
    heard();
    const response = await fetch(url, {
      method,
      body,
      headers: { Accept: `application/json, ${STREAM}`, ...headers },
      signal: signal ? AbortSignal.any([signal, silent.signal]) : silent.signal,
    });
    const type = response.headers.get("Content-Type") ?? "";
    if (response.status === 204) return null;
    if (!response.ok && type.includes("json")) {
      const { refusal: message } = await response.json();
      throw new Trouble("unreachable", message ? { status: response.status, message } : null);
    }
    if (response.status === 503) throw new Trouble("busy");
    if (response.status >= 500) throw new Trouble("lost");
    if (response.ok && type.includes("json")) return await response.json();
    if (!type.includes(STREAM) || !response.body) throw new Trouble("unreachable");
    for await (const event of serverEvents(response.body)) {
      heard();
      if (!event.progress) return event;
      onProgress?.(event);
    }
    throw new Trouble("lost");
  } catch (error) {
    throw error instanceof Trouble ? error : new Trouble("lost");
  } finally {
    clearTimeout(silence);
  }
}
