// Loads plotly.js, once.

import { element } from "../page/dom.js";

/**
 * @import { Host } from "../core/host.js"
 * @import { PlotlyLibrary } from "./plotly.js"
 */

/** @type {Promise<PlotlyLibrary> | null} */
let loading = null;

/** @param {Host} host */
async function load({ base, environment, plotlyAddress }) {
  const src = plotlyAddress ? await plotlyAddress() : new URL(environment.plotly, base).href;
  await new Promise((onload, onerror) => document.head.append(element("script", { src, onload, onerror })));
  return Reflect.get(window, "Plotly");
}

/**
 * After a failure, the next call tries again.
 * @param {Host} host
 */
export function loadPlotly(host) {
  loading ??= load(host).catch((error) => {
    loading = null;
    throw error;
  });
  return loading;
}
