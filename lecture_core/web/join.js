// The page on which a student votes. It is inlined into one small file, so it imports nothing.

/** @import { OwnPicture, PhonePoll, PhoneView } from "./contract.js" */
/** @typedef {{ poll: string, value: unknown }} Answer */

const KEY = "covariate-shift-lab.voter";
const RETRY_MS = 2000;
const SILENCE_MS = 12000; // the server answers a waiting phone well before this
const COMPUTING_MS = 120000; // a whole hall may ask for its samples at once
const OFFLINE = "The connection is lost. Trying again…";
const NO_ROOM =
  "This room is not open. Check the code. If it is right, the server may have been restarted: " +
  "this page joins by itself when the lecturer opens the vote again.";
const ROOM_GONE =
  "The room is not open any more: the lecturer has ended it, or the server was restarted. " +
  "After a restart, this page joins again by itself.";

const code = (new URLSearchParams(location.search).get("code") ?? "").replace(/[^a-z]/gi, "").toUpperCase();
const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const form = document.forms[0];
const pause = (/** @type {number} */ ms) =>
  new Promise((done) => setTimeout(done, ms * (0.5 + Math.random())));

/** @type {PhonePoll | null} */
let poll = null;
/** @type {Answer | null} The latest answer given on this page. */
let given = null;
/** @type {Answer | null} The one that the room has confirmed. */
let confirmed = null;
let isSending = false;
let hasJoined = false;
let waiting = new AbortController();

/** A random name for this phone in this room. Its tabs share it, so that it votes once. */
function phoneName() {
  let kept = history.state;
  try {
    const stored = JSON.parse(localStorage.getItem(KEY) ?? "null");
    if (kept?.code !== code) kept = stored;
  } catch {
    // Where storage is blocked, the history entry still keeps the name over a reload.
  }
  if (kept?.code !== code)
    kept = { version: 1, code, name: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  history.replaceState(kept, "");
  try {
    localStorage.setItem(KEY, JSON.stringify(kept));
  } catch {
    // As above.
  }
  return kept.name;
}

const token = code && phoneName();

/**
 * @param {string} path
 * @param {RequestInit} options
 * @returns {Promise<{ status: number, content: any }>} The status is 0 if the server cannot be reached.
 */
async function ask(path, options) {
  try {
    const response = await fetch(`lab-rooms/${code}${path}`, { ...options, headers: { "Lab-Token": token } });
    return { status: response.status, content: await response.json() };
  } catch {
    return { status: 0, content: { refusal: OFFLINE } };
  }
}

/**
 * @param {string} text
 * @param {"" | "right" | "warning"} [kind]
 */
function say(text, kind = "") {
  if (part("status").textContent !== text) part("status").textContent = text;
  part("status").className = kind;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
function make(tag, properties) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  return made;
}

/** @param {number} option */
function letterOf(option) {
  return document.body.dataset.letters?.[option] ?? "";
}

/**
 * @param {PhonePoll} shown
 * @returns {HTMLElement[]}
 */
function inputsOf({ kind, options, sliders }) {
  if (kind === "samples")
    return [make("button", { textContent: "Draw my sample", onclick: () => answer(true) })];
  if (kind === "question") {
    return options.map((html, option) =>
      make("button", {
        innerHTML: `<b>${letterOf(option)}</b> <span>${html}</span>`,
        onclick: () => answer(option),
      }),
    );
  }
  return sliders.map(({ low, high, step, value }, index) => {
    const input = make("input", { type: "range", min: `${low}`, max: `${high}`, step: `${step}` });
    input.valueAsNumber = value;
    input.ariaLabel = `Coefficient ${index + 1}`;
    input.onchange = () =>
      answer([...part("answers").querySelectorAll("input")].map((each) => each.valueAsNumber));
    return input;
  });
}

/** @param {OwnPicture | null} own */
function showPicture(own) {
  part("chart").innerHTML = own?.chart ?? "";
  part("sentence").innerHTML = own ? `${own.sentence} ` : "";
  if (own)
    part("sentence").append(
      make("a", { href: own.link, target: "_blank", textContent: "Open it in the course" }),
    );
}

function showState() {
  if (!poll) return say("You have joined. The next vote will appear here.");
  const { kind, isOpen, hasAnswered, choice } = poll;
  const isPending = isOpen && given?.poll === poll.id && given !== confirmed;
  for (const [option, input] of [...part("answers").children].entries()) {
    input.toggleAttribute("disabled", !isOpen);
    if (kind === "question") input.ariaPressed = String(option === (isPending ? given?.value : choice));
  }
  part("answers").hidden = kind === "samples" && part("chart").hasChildNodes();
  const own = { question: `vote for ${letterOf(choice ?? 0)}`, samples: "sample", attempts: "attempt" }[kind];
  if (isPending) say("Sending…");
  else if (!isOpen)
    say(`This vote is closed. ${hasAnswered ? `Your ${own} was counted.` : "You have no answer in it."}`);
  else if (!hasAnswered) say("");
  else
    say(
      `Your ${own} is counted.${kind === "samples" ? "" : " You can change it until the vote closes."}`,
      "right",
    );
}

/** @param {PhonePoll | null} latest */
function show(latest) {
  const isNew = latest?.id !== poll?.id;
  poll = latest;
  if (isNew) {
    part("label").textContent = poll?.label ?? "Waiting for a vote";
    part("prompt").innerHTML = poll?.prompt ?? "";
    part("answers").className = poll?.kind ?? "";
    part("answers").replaceChildren(...(poll ? inputsOf(poll) : []));
    showPicture(poll?.opening ?? null);
    // After a reload, asking again brings back the student's own picture.
    if (poll?.isOpen && poll.hasAnswered && poll.kind !== "question")
      answer(poll.sliders.map(({ value }) => value));
  }
  // A restart has lost the answer, and the lecturer has opened the same vote again.
  if (poll?.isOpen && !poll.hasAnswered && given?.poll === poll.id) answer(given.value);
  showState();
}

/** @param {unknown} value */
async function answer(value) {
  if (!poll) return;
  given = { poll: poll.id, value };
  showState();
  if (isSending) return;
  // One request at a time, so that an earlier answer cannot overtake a later one.
  isSending = true;
  while (given !== confirmed && given.poll === poll?.id && poll.isOpen) {
    /** @type {Answer} */
    const sent = given;
    const signal = AbortSignal.timeout(poll.kind === "question" ? SILENCE_MS : COMPUTING_MS);
    const body = JSON.stringify(sent.value);
    const { status, content } = await ask(`/${sent.poll}/answer`, { method: "POST", body, signal });
    if (sent.poll !== poll?.id) continue;
    if (status === 200) {
      confirmed = sent;
      poll = { ...poll, hasAnswered: true, choice: typeof sent.value === "number" ? sent.value : null };
      if (content) showPicture(content);
      showState();
    } else {
      say(status === 404 ? ROOM_GONE : content.refusal, "warning");
      await pause(RETRY_MS / 2);
    }
  }
  isSending = false;
}

async function follow() {
  let state = "";
  for (;;) {
    waiting = new AbortController();
    const signal = AbortSignal.any([waiting.signal, AbortSignal.timeout(SILENCE_MS)]);
    const before = confirmed;
    const { status, content } = await ask(`?${new URLSearchParams({ state })}`, { signal });
    state = "";
    // An answer that was confirmed meanwhile may be newer than this reply.
    if (waiting.signal.aborted || (status === 200 && before !== confirmed)) continue;
    form.hidden = status !== 404;
    if (status === 200) {
      /** @type {PhoneView} */
      const view = content;
      state = view.state;
      hasJoined = true;
      show(view.poll);
    } else {
      const absent = hasJoined ? ROOM_GONE : NO_ROOM;
      say(status === 404 ? absent : content.refusal, "warning");
      await pause(RETRY_MS);
    }
  }
}

if (code) {
  part("room").textContent = `Room ${code}`;
  form.hidden = true;
  say("Joining…");
  // A request that slept with the phone may never be answered.
  document.addEventListener("visibilitychange", () => document.hidden || waiting.abort());
  follow();
}
