// The clicker and the votes, with a stand-in for the room.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { whyNoVote } from "../../lecture_core/web/core/asking.js";
import { Trouble } from "../../lecture_core/web/core/host.js";
import { parse } from "../../lecture_core/web/core/store.js";
import { VOTES } from "../../lecture_core/web/core/votes.js";
import { FakeStorage, OUTLINE, SEEDED, Tab } from "./support.js";

class FakeServer {
  polls = new Map();
  voters = 3;
  refusal = null;
  newRoom = async () => ({ code: "BCDFG", key: "key" });
  endRoom = async () => null;

  async askRoom(room, id, step) {
    if (this.refusal) throw new Trouble("unreachable", this.refusal);
    if (step === "open" && !this.polls.has(id)) this.polls.set(id, true);
    if (!this.polls.has(id)) throw new Trouble("unreachable", { status: 404, message: "Gone." });
    if (step === "close") this.polls.set(id, false);
    const { voters } = this;
    const isOpen = this.polls.get(id);
    return { phones: voters, voters, changes: voters, isOpen, counts: isOpen ? [] : [voters, 0] };
  }

  get open() {
    return [...this.polls.values()].filter(Boolean).length;
  }
}

const stops = [
  { link: "kmm?view=fit", question: "why", vote: true },
  { link: "mmd?view=fit", question: "why" },
  { link: "kmm?view=hand" },
];
const outline = { ...OUTLINE, offered: { given: { version: 2, title: "Lecture", stops } } };
const settled = () => new Promise((done) => setTimeout(done));

function lecture(server = new FakeServer(), storage = new FakeStorage()) {
  const tab = new Tab(storage, "./", { host: { server }, outline });
  tab.app.clicker.present(tab.app.clicker.tour, 0);
  const press = async (direction = 1) => {
    tab.app.clicker.step(direction);
    await settled();
    const { votes, clicker, tab: own } = tab.app;
    const rounds = votes.on(clicker.topic).map(({ isOpen }) => (isOpen ? "open" : "closed"));
    return [own.page, ...rounds, ...(own.memory.asked?.revealed ? ["answer"] : [])].join(" ");
  };
  return { tab, server, press };
}

test("the clicker opens, closes, opens, closes, reveals and goes on, also over a reload", async () => {
  const { tab, press } = lecture();
  assert.equal(await press(), "kmm open");
  tab.reload();
  assert.equal(await press(), "kmm closed");
  assert.equal(await press(), "kmm closed open");
  assert.equal(await press(), "kmm closed closed");
  assert.equal(await press(), "kmm closed closed answer");
  assert.equal(await press(), "mmd");
  // Once the class has voted, every question gets a vote.
  assert.equal(await press(), "mmd open");
});

test("a hall with no phones costs one press, and a double press gives no answer away", async ({ mock }) => {
  mock.timers.enable({ apis: ["Date"], now: 1e12 });
  const { tab, server, press } = lecture();
  server.voters = 0;
  tab.app.clicker.step(1);
  assert.deepEqual([await press(), await press()], ["kmm open", "kmm open"]);
  mock.timers.tick(1000);
  assert.deepEqual([await press(), await press(), await press()], ["kmm answer", "mmd", "mmd answer"]);
});

test("a refusal is named, and does not hold up the lecture", async () => {
  const { tab, server, press } = lecture();
  server.refusal = { status: 503, message: "Full." };
  assert.equal(await press(), "kmm");
  assert.equal(tab.app.votes.trouble, "Full.");
  assert.equal(await press(), "kmm answer");
});

test("after a restart the same vote is opened again, and closed totals are kept", async () => {
  const { tab, server, press } = lecture();
  for (let count = 0; count < 3; count++) await press();
  const { votes } = tab.app;
  const { id } = votes.openPoll;
  server.polls.clear();
  await votes.refresh(votes.openPoll);
  assert.match(votes.trouble, /restarted/);
  assert.equal(await press(), "kmm closed open");
  assert.deepEqual([[...server.polls.keys()], votes.trouble, votes.all[0].counts], [[id], "", [3, 0]]);
});

test("another tab leaves the vote open, and a rehearsal's results do not show", async () => {
  const { tab, server, press } = lecture();
  await press();
  new Tab(tab.storage, "mmd", { host: { server }, outline }).app.tab.open("kmm");
  await settled();
  assert.equal(server.open, 1);
  await press();
  tab.app.votes.beginAnew();
  assert.equal(await press(), "kmm open");
  assert.equal(tab.app.votes.all.length, 2);
});

test("whatever is pressed, no vote stays open behind the lecturer", async () => {
  const acts = [
    (app) => app.clicker.step(1),
    (app) => app.clicker.step(1),
    (app) => app.clicker.step(-1),
    (app) => app.clicker.openVote(),
    (app) => app.clicker.goOn(),
    (app) => app.clicker.ask(null),
  ];
  const presses = fc.array(fc.tuple(fc.constantFrom(...acts), fc.boolean()), { maxLength: 12 });
  const property = fc.asyncProperty(presses, async (sequence) => {
    const { tab, server } = lecture();
    for (const [act, waits] of sequence) {
      act(tab.app);
      if (waits) await settled();
    }
    // Each page that comes takes the presses that have waited for it.
    for (let turn = 0; turn <= sequence.length && tab.app; turn++) await settled();
    const { votes, clicker, tab: own } = tab.app;
    assert.equal(server.open, votes.openPoll ? 1 : 0);
    if (votes.openPoll)
      assert.deepEqual([votes.openPoll.topic, own.memory.asked.revealed], [clicker.topic, false]);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 100 });
});

test("the totals of version 1 open whole, and old ones expire", () => {
  const text = readFileSync(new URL("../stored/votes-1.json", import.meta.url), "utf8");
  assert.deepEqual(parse(VOTES, text), JSON.parse(text));
  const storage = new FakeStorage();
  storage.setItem(VOTES.key, JSON.stringify({ ...JSON.parse(text), usedAt: 1 }));
  assert.deepEqual(new Tab(storage).app.votes.all, []);
});

test("with no server, a stop with a vote says why it takes none", async () => {
  assert.equal(whyNoVote(lecture().tab.app), "");
  const { tab, press } = lecture(null);
  assert.match(whyNoVote(tab.app), /needs the live app/);
  assert.deepEqual([await press(), await press(), whyNoVote(tab.app)], ["kmm answer", "mmd", ""]);
});
