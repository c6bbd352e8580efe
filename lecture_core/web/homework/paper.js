// One student's items, and handing them in. Nothing here knows what is right.

import { button, download, element, say } from "../page/dom.js";
import { fileName } from "./files.js";
import { itemBox, pointsInWords } from "./items.js";

/**
 * @import { HomeworkRefusal, Paper } from "../contract.js"
 * @import { App } from "../core/app.js"
 * @import { Setting } from "./student.js"
 */

/** @typedef {Setting & { paper: Paper, key: string, refetch: () => Promise<Paper | HomeworkRefusal> }} Sitting */

/**
 * @param {App} app
 * @param {HTMLElement} root
 * @param {Sitting} sitting
 * @param {AbortSignal} signal
 */
export function mountPaper(app, root, sitting, signal) {
  const { homework, key, reading } = sitting;
  const { assignment } = reading;
  const trouble = element("p", { className: "lab-remark", role: "status" });
  const count = element("span");
  const status = element("p", { className: "lab-remark", role: "status" });
  const numberOf = (/** @type {{ exercise: string }} */ item) =>
    assignment.items.findIndex(({ exercise }) => exercise === item.exercise) + 1;
  const boxes = sitting.paper.items.map((item) =>
    itemBox(app, sitting, item, { number: numberOf(item), onReply: update }, signal),
  );
  const name = fileName("json", assignment.title, sitting.paper.identifier);
  const items = () => boxes.map((box) => box.item());
  /** The answers in the file that was last saved. */
  let saved = "";

  function handIn() {
    const paper = { ...sitting.paper, items: items() };
    download(name, JSON.stringify(homework.handIn(assignment, paper, new Date()), null, 1));
    saved = JSON.stringify(homework.items(key));
    saySaved();
    status.scrollIntoView({ block: "nearest" });
  }

  function saySaved() {
    if (!saved) return;
    if (saved !== JSON.stringify(homework.items(key)))
      return say(
        status,
        "warning",
        "You have changed an answer since you saved. Hand in again, and upload the new file.",
      );
    const doubts = Object.entries({
      "Not finished": items().filter((item) => !homework.isComplete(key, item)),
      "Typed for other numbers": items().filter((item) => homework.isStale(key, item)),
      "Cannot be read": items().filter((_, index) => boxes[index].isUnread()),
    });
    const lines = doubts
      .filter(([, own]) => own.length)
      .map(([words, own]) => `${words}: item${own.length > 1 ? "s" : ""} ${own.map(numberOf).join(", ")}.`);
    const next = `Saved ${name}. Now upload it to your course’s learning platform: nothing has been sent yet.`;
    say(status, lines.length ? "warning" : "right", [next, ...lines].join("\n"));
  }

  function update() {
    for (const box of boxes) box.update();
    const done = items().filter((item) => homework.isComplete(key, item)).length;
    count.textContent = `${done} of ${boxes.length} answered`;
    say(trouble, "warning", homework.store.trouble && `${homework.store.trouble} “Hand in” saves that file.`);
    saySaved();
  }

  const total = sitting.paper.items.reduce((sum, { points }) => sum + points, 0);
  const press = button("Hand in", {
    className: "lab-primary",
    onclick: (event) => event.detail > 1 || handIn(),
  });
  root.replaceChildren(
    element(
      "p",
      { className: "lab-aside" },
      `${pointsInWords(total)} in all. Your answers are kept in this browser as you go, and are not marked here. `,
      "At the end, “Hand in” saves a file for you to upload.",
    ),
    trouble,
    ...boxes.map((box) => box.root),
    element("div", { className: "lab-answer" }, press, count),
    status,
  );
  app.events.on("homework", update, signal);
  update();
}
