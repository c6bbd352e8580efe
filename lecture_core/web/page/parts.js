// Mounts the part of a page that Python names. A part ends when its signal is aborted.

import { ChartRow } from "../charts/row.js";
import { mountChallenge } from "../course/challenge.js";
import { mountCourseMap } from "../course/map.js";
import { mountReading } from "../course/reading.js";
import { mountReference } from "../course/reference.js";
import { mountReview } from "../course/review.js";
import { mountTourLinks } from "../course/tour-links.js";
import { mountUploadNotice } from "../course/uploads.js";
import { mountHomework } from "../homework/page.js";
import { mountEditor } from "../present/editor.js";
import { mountProjector } from "../present/projector.js";
import { mountPointing } from "../stage/pointing.js";
import { mountScript } from "../stage/script.js";
import { Stage } from "../stage/stage.js";
import { element, find } from "./dom.js";
import { mountHeading } from "./heading.js";
import { typeset } from "./prose.js";
import { scrollToFragment } from "./scrolling.js";

/**
 * @import { Part } from "../contract.js"
 * @import { App } from "../core/app.js"
 */

/**
 * @param {App} app
 * @param {HTMLElement} root
 * @param {Part} part
 * @param {AbortSignal} signal
 */
function mountContent(app, root, { data }, signal) {
  switch (data?.kind) {
    case "lesson": {
      const picture = app.addPicture(data, signal);
      if (data.isGame) return mountChallenge(app, picture, root, signal);
      mountPointing(app, new Stage(app, picture, find(root, ".lab-pinned"), signal), signal);
      mountReading(app, picture, root, signal);
      return mountScript(app, picture, find(root, ".lab-script"), signal);
    }
    case "charts":
      return new ChartRow(app, root.appendChild(element("div", { className: "lab-charts" })), signal).show(
        data.charts,
      );
    case "reference":
      return mountReference(app, root, data, signal);
    case "review":
      return mountReview(app, root, data, signal);
    case "tours":
      return mountEditor(app, root, data, signal);
    case "homework":
      return mountHomework(app, root, data, signal);
    case "uploads":
      return mountUploadNotice(app, root, data);
  }
}

/**
 * @param {App} app
 * @param {ParentNode} parent
 * @param {Part} part
 * @param {AbortSignal} signal
 */
export function mountPart(app, parent, part, signal) {
  const root = parent.appendChild(element("div", { className: "lab-part", innerHTML: part.html }));
  signal.addEventListener("abort", () => root.remove());
  mountContent(app, root, part, signal);
  // Whatever else its HTML holds is found by its class.
  if (root.querySelector(".lab-heading")) {
    app.tab.arrive();
    mountHeading(app, root, signal);
  }
  if (root.querySelector("[data-action=projector]")) mountProjector(app, root, signal);
  if (root.querySelector(".lab-tour")) mountTourLinks(app, root, signal);
  if (root.querySelector(".lab-course")) mountCourseMap(app, find(root, ".lab-course"), signal);
  typeset(app, root).then(scrollToFragment);
}
