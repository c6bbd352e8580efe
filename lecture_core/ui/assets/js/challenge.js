// The challenge: a stage whose round can be committed. Only the answer to a commit holds the truth.

import { ChartRow } from "./charts.js";
import { commitRound } from "./frames.js";
import { attach, replace, show, state } from "./link.js";
import { element, on, onActions, singleClick } from "./page.js";
import { followingSeed } from "./sample.js";
import { Stage } from "./stage.js";
import { scrollToTop } from "./streamlit.js";

const commits = new Map(); // by seed, the frame of each round that this visitor has committed

const results = () => [...commits].map(([seed, { commit }]) => ({ seed, ...commit }));

function means() {
  const all = results().map(({ scores }) => scores);
  const mean = (name) => Math.round(all.reduce((sum, scores) => sum + scores[name], 0) / all.length);
  return Object.keys(all[0]).map((name) => [name, mean(name)]);
}

function standing() {
  if (!commits.size) return "A commit is final, until you reload the page.";
  const scores = means().map(([name, mean]) => `${name} ${mean}`.replaceAll(" ", "\u00a0"));
  return `Mean score after ${commits.size} round${commits.size > 1 ? "s" : ""}: ${scores.join(" · ")}`;
}

export function mount(root, { lesson }, signal) {
  const stage = new Stage(root, signal, (link) => commits.get(link.seed));
  const button = (action) => root.querySelector(`[data-action=${action}]`);

  async function commit() {
    const { link } = state;
    // Only a round that has been seen, and only once.
    if (link.seed !== state.frame?.link.seed || button("commit").ariaBusy) return;
    button("commit").ariaBusy = true;
    const frame = await commitRound(link).catch((trouble) => ({ trouble }));
    if (frame.commit) commits.set(frame.link.seed, frame);
    if (signal.aborted) return;
    button("commit").ariaBusy = null;
    if (!frame.commit) {
      const cause = { busy: "The server is busy", lost: "The connection is lost" }[frame.trouble?.message];
      stage.find("standing").textContent = `${cause ?? "That failed"}, so nothing was committed. Try again.`;
    } else if (link.seed === state.link.seed) {
      replace(frame.link);
      button("next-round").focus({ preventScroll: true });
      scrollToTop();
    }
  }

  function nextRound() {
    const input = root.querySelector("[name=seed]");
    let seed = followingSeed(input, state.link.seed);
    while (commits.has(seed)) seed = followingSeed(input, seed);
    show({ ...state.view.opening, seed });
    scrollToTop();
  }

  on("frame", (frame) => {
    // A link may spell a committed seed in another way, or leave it out.
    if (!frame.commit && !stage.follower.isBehind && commits.has(frame.link.seed)) return replace(frame.link);
    button("commit").hidden = Boolean(frame.commit);
    button("next-round").hidden = !frame.commit;
    stage.find("standing").textContent = standing();
  }, signal);
  onActions(root, { commit: singleClick(commit), "next-round": singleClick(nextRound) }, signal);
  attach(lesson, signal);
}

function tally() {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const table = element(
    "table",
    {},
    row("th", ["Seed", "Round", "Your choice", ...means().map(([name]) => name)]),
    ...results().map(({ seed, round, choice, scores }) => row("td", [seed, round, choice, ...Object.values(scores)])),
    row("td", ["Mean", "", "", ...means().map(([, mean]) => mean)]),
  );
  return [element("h2", {}, "Your tally"), element("div", { className: "lab-table", tabIndex: 0 }, table)];
}

export function mountDebrief(root, data, signal) {
  const [story, row, scores] = ["lab-debrief", "lab-charts", ""].map((className) => element("div", { className }));
  root.append(story, row, scores);
  const clues = new ChartRow(row, signal);
  let shown = null;
  const update = () => {
    const commit = state.frame?.commit;
    if (commit === shown) return;
    shown = commit;
    story.innerHTML = commit?.debrief ?? "";
    clues.show(commit?.clues ?? []);
    scores.replaceChildren(...(commits.size ? tally() : []));
  };
  on("frame", update, signal);
  update();
}
