// The dialog that saves what is on the page: its charts, a handout, or the view as one file or a notebook.

import { shownCharts } from "../charts/figure.js";
import { asCsv } from "../core/csv.js";
import { Trouble } from "../core/host.js";
import { openDialog } from "../page/dialog.js";
import { button, download, element, findAll, say } from "../page/dom.js";
import { showHandout } from "./handout.js";
import { chartImage, SLIDE } from "./image.js";
import { asNotebook } from "./notebook.js";

/**
 * @import { App } from "../core/app.js"
 * @import { Tour } from "../core/course.js"
 * @import { Payloads } from "../core/events.js"
 * @import { Server } from "../core/host.js"
 * @import { Picture } from "../core/picture.js"
 * @import { SavedView } from "../hosts/single-file.js"
 */

const HOLDER = '<script type="application/json" id="lab-saved">';

/**
 * @param {string} words
 * @param {(HTMLElement | string)[]} buttons
 */
function row(words, ...buttons) {
  return element("div", { className: "lab-saving" }, element("span", {}, words), ...buttons);
}

/**
 * @param {App} app
 * @param {Payloads["save"]} shown
 * @param {HTMLElement} status
 */
function chartRow({ host, picture }, { chart, hidden }, status) {
  const frame = picture?.frame;
  const csv = async () => {
    let { data } = chart;
    if (!data && frame) {
      const whole = await host.frame(picture.lesson.name, frame.link, { withData: true });
      data = whole?.charts.find(({ title }) => title === chart.title)?.data;
    }
    if (!data) throw new Trouble("lost");
    download(`${name}.csv`, asCsv(JSON.parse(data)));
  };
  const name = chart.title
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .slice(0, 60);
  const image = async (/** @type {"svg" | "png"} */ format) => {
    const address = await chartImage(host, chart, format, SLIDE, hidden);
    download(`${name}.${format}`, await (await fetch(address)).blob());
  };
  const fail = () => say(status, "failure", "The server did not answer, so nothing was saved. Try again.");
  const savers = {
    SVG: () => image("svg"),
    PNG: () => image("png"),
    CSV: csv,
  };
  const buttons = Object.entries(savers).map(([kind, save]) =>
    button(kind, { onclick: () => save().catch(fail), ariaLabel: `${kind} of ${chart.title}` }),
  );
  return row(chart.title, ...buttons);
}

/**
 * @param {App} app
 * @param {Server} server
 * @param {Picture} picture
 * @param {HTMLElement} status
 * @param {AbortSignal} signal
 */
async function saveSingleFile(app, server, { lesson, view, link }, status, signal) {
  const lead = findAll(document, ".lab-lead").at(0)?.dataset.name ?? "";
  const { page, part, links } = await server.singleFile(lesson.name, link, lead);
  /** @type {SavedView} */
  const saved = { part, frames: [], server: app.host.base.href };
  for (const each of links) {
    say(status, "note", `Computing picture ${saved.frames.length + 1} of ${links.length}…`);
    const frame = await app.host.frame(lesson.name, each, { signal, withData: true });
    if (!frame) throw new Trouble("lost");
    saved.frames.push(frame);
  }
  const json = JSON.stringify(saved).replaceAll("<", "\\u003c");
  download(
    `${lesson.name}-${view.id}.html`,
    page.replace(HOLDER, () => HOLDER + json),
  );
  say(status, "right", "Saved. It opens from disk, with no network.");
}

/**
 * @param {App} app
 * @param {Picture} picture
 * @param {HTMLElement} status
 * @param {AbortSignal} signal
 */
function singleFileRow(app, picture, status, signal) {
  const { server } = app.host;
  const words = "This view, to work with no network";
  if (!server) return row(words, "Needs the live app");
  const save = button("HTML file");
  save.onclick = async () => {
    save.disabled = true;
    await saveSingleFile(app, server, picture, status, signal).catch(() =>
      say(status, "failure", "The server did not give every picture, so nothing was saved. Try again."),
    );
    save.disabled = false;
  };
  return row(words, save);
}

/**
 * The link and the script both come from the frame on show, so they agree even while another is computed.
 * @param {App} app
 * @param {Picture} picture
 * @param {HTMLElement} status
 */
function notebookRow({ course }, picture, status) {
  const onclick = () => {
    const { lesson, view, frameOfView: frame } = picture;
    if (!frame?.script || frame.failed) {
      return say(status, "failure", "This picture is not ready, so there is nothing to save yet.");
    }
    const place = course.outline.places.find(({ id }) => id === `${lesson.name}.${view.id}`);
    const link = `${lesson.address || "./"}?${new URLSearchParams(frame.link)}`;
    download(`${lesson.name}-${view.id}.ipynb`, asNotebook(place?.title ?? view.id, link, frame.script));
  };
  return row("This view, with its code, for Jupyter", button("Notebook", { onclick }));
}

/**
 * A lesson as a tour of those of its views that the host has.
 * @param {App} app
 * @param {string} lesson
 */
function lessonTour({ course, host }, lesson) {
  const places = course.outline.places.filter((place) => place.lesson === lesson && host.holdsView(place.id));
  const title = places.at(0)?.title.split(":")[0] ?? "";
  return course.whole(lesson, { version: 1, title, stops: places.map(({ link }) => ({ link })) });
}

/**
 * @param {App} app
 * @param {HTMLElement} root
 * @param {Payloads["save"][]} [charts]
 */
export function offerSaving(app, root, charts = shownCharts()) {
  const { picture, guide, host } = app;
  const status = element("p", { className: "lab-remark", role: "status" });
  const closing = new AbortController();
  const rows = charts.map((shown) => chartRow(app, shown, status));
  /** @type {(tour: Tour, withText: boolean, ariaLabel: string) => HTMLElement} */
  const handout = (tour, withText, ariaLabel) => {
    const onclick = () => {
      dialog.close();
      showHandout(app, tour, withText);
    };
    return button("Handout", { onclick, ariaLabel });
  };
  if (picture && !picture.lesson.isGame && !host.onlyView) {
    const lesson = lessonTour(app, picture.lesson.name);
    const what = host.server ? "This lesson" : "This lesson’s exported views";
    if (lesson.stops.length)
      rows.push(row(`${what}, to print`, handout(lesson, true, "Handout of the lesson")));
    rows.push(singleFileRow(app, picture, status, closing.signal));
  }
  if (picture && !picture.lesson.isGame) rows.push(notebookRow(app, picture, status));
  const tour = guide.chosen;
  if (tour) rows.push(row(`“${tour.title}”, to print`, handout(tour, false, "Handout of the tour")));
  const dialog = openDialog(
    app,
    root,
    "Save",
    ...(rows.length ? rows : ["There is no chart on this page."]),
    status,
  );
  dialog.addEventListener("close", () => closing.abort());
}
