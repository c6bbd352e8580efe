// Mounts the part that Python names. A part ends when its signal is aborted.

import * as challenge from "./challenge.js";
import * as charts from "./charts.js";
import * as heading from "./heading.js";
import { element, host } from "./page.js";
import * as questions from "./questions.js";
import * as script from "./script.js";
import * as stage from "./stage.js";
import { watchStreamlit } from "./streamlit.js";

const PARTS = {
  heading: heading.mount,
  stage: stage.mount,
  charts: charts.mount,
  questions: questions.mount,
  course: questions.markCourse,
  script: script.mount,
  challenge: challenge.mount,
  debrief: challenge.mountDebrief,
};

export function mountPart(parent, sent) {
  if (!host.selectors) watchStreamlit(Object.assign(host, sent.host));
  // Streamlit may hand over the same data again. The part then goes on as it was.
  const signature = JSON.stringify(sent);
  if (parent.mounted?.signature !== signature || parent.mounted.life.signal.aborted) {
    parent.mounted?.life.abort();
    parent.mounted = { signature, life: new AbortController() };
    const root = parent.appendChild(element("div", { className: "lab-part", innerHTML: sent.html }));
    parent.mounted.life.signal.addEventListener("abort", () => root.remove());
    PARTS[sent.part](root, sent.data, parent.mounted.life.signal);
  }
  return () => parent.mounted.life.abort();
}
