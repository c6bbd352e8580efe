// The map of the course on the start page: what is done, the tours, and saving the progress.

import { download, element, on, onActions, openDialog, say } from "./page.js";
import { clear, MAX_BYTES, merge, progress, trouble, update } from "./progress.js";
import tours from "./tours.js";

const isDone = ({ id }) => progress.views[id] === "done";

export function mountCourse(root, signal) {
  const status = root.querySelector(".lab-progress");
  const draw = () => {
    for (const chip of root.querySelectorAll("[data-view]")) {
      chip.dataset.state = progress.views[chip.dataset.view] ?? "";
    }
    for (const count of root.querySelectorAll("[data-done]")) {
      const done = tours[count.dataset.done].stops.filter(isDone).length;
      count.textContent = done ? `${done} done.` : "";
    }
    // A tour is taken up at its first stop that is not done, this page aside.
    for (const link of root.querySelectorAll("[data-tour]")) {
      const [, ...stops] = tours[link.dataset.tour].stops;
      link.href = (stops.find((stop) => !isDone(stop)) ?? stops[0]).link;
      link.onclick = () => update((own) => (own.tour = link.dataset.tour));
    }
    if (trouble) say(status, "warning", trouble);
  };

  const file = root.querySelector("[type=file]");
  file.onchange = async () => {
    try {
      if (file.files[0].size > MAX_BYTES) throw new Error("is over 1 MB, so it is not saved progress");
      merge(await file.files[0].text());
      say(status, trouble ? "warning" : "right", `Loaded, and added to what was here. ${trouble}`);
    } catch (error) {
      say(status, "failure", `That file ${error.message}. Your progress is as it was.`);
    }
    file.value = "";
  };

  const askToClear = () => {
    const yes = element("button", { type: "button", className: "lab-primary" }, "Clear it all");
    const words = element("p", {}, "Your answers, exercises and challenge rounds will be forgotten.");
    const dialog = openDialog(root, "Clear your progress?", words, yes);
    yes.onclick = () => {
      dialog.close();
      say(status, "note", "Cleared.");
      clear();
    };
  };
  const save = () => download("covariate-shift-progress.json", JSON.stringify(progress, null, 1));
  onActions(root, { "save-progress": save, "clear-progress": askToClear }, signal);
  on("progress", draw, signal);
  draw();
}
