import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Assignments } from "../../lecture_core/web/core/assignments.js";
import { Events } from "../../lecture_core/web/core/events.js";
import { Homework, readHandIn, workKey } from "../../lecture_core/web/core/homework.js";
import { FakeStorage } from "./support.js";

const WEEK = { id: "week-3", title: "Week 3" };
const stored = (name) => readFileSync(new URL(`../stored/${name}`, import.meta.url), "utf8");

function open(homework, student, version = 1) {
  const items = ["a", "b"].map((exercise) => ({
    exercise,
    fingerprint: `${student} ${exercise} ${version}`,
    typed: "number",
    shown: "?",
  }));
  const paper = { identifier: student, student, check: "", items };
  homework.open(WEEK, "link", paper);
  return { key: workKey(WEEK.id, paper), paper, items };
}

const numbers = (homework, { paper }) =>
  Object.values(homework.handIn(WEEK, paper, new Date(0)).items).map(({ answers }) => answers.number);

test("two tabs add to one student's work, and leave another's alone", () => {
  const storage = new FakeStorage();
  const [one, two] = [0, 1].map(() => new Homework(storage, new Events()));
  const [ada, again, other] = [open(one, "ada"), open(two, "ada"), open(two, "__proto__")];
  one.answer(ada.key, ada.items[0], "number", "1");
  two.answer(again.key, again.items[1], "number", "2");
  two.answer(other.key, other.items[0], "number", "3");
  const reloaded = new Homework(storage, new Events());
  assert.deepEqual(numbers(reloaded, ada), ["1", "2"]);
  assert.deepEqual(numbers(reloaded, other), ["3", undefined]);
});

test("a corrected identifier brings the answers along as stale, and replaces none", () => {
  const homework = new Homework(new FakeStorage(), new Events());
  const [typo, ada] = [open(homework, "aad"), open(homework, "ada")];
  for (const item of typo.items) homework.answer(typo.key, item, "number", "1");
  homework.answer(ada.key, ada.items[1], "number", "2");
  homework.bring(ada.key, homework.items(typo.key));
  open(homework, "ada");
  assert.deepEqual(numbers(homework, ada), ["1", "2"]);
  assert.deepEqual(numbers(homework, typo), ["1", "1"]);
  assert.deepEqual(
    ada.items.map((item) => homework.isStale(ada.key, item)),
    [true, false],
  );
});

test("an answer to a version that the course no longer has shows as stale", () => {
  const homework = new Homework(new FakeStorage(), new Events());
  const before = open(homework, "ada");
  homework.answer(before.key, before.items[0], "number", "1");
  const after = open(homework, "ada", 2);
  assert.deepEqual(
    after.items.map((item) => homework.isStale(after.key, item)),
    [true, false],
  );
});

test("two tabs edit one assignment, and a blank one is not stored", () => {
  const storage = new FakeStorage();
  const [one, two] = [0, 1].map(() => new Assignments(storage, new Events()));
  assert.deepEqual([one.get("x").items, one.all], [[], []]);
  one.edit("x", () => ({ title: "Week 3" }));
  two.edit("x", ({ items }) => ({ items: [...items, { exercise: "a", points: 1 }] }));
  assert.deepEqual(
    two.all.map(({ title, items }) => [title, items.length]),
    [["Week 3", 1]],
  );
});

test("what version 1 stored is read", () => {
  const storage = new FakeStorage();
  storage.setItem("covariate-shift-lab.homework", stored("homework-1.json"));
  storage.setItem("covariate-shift-lab.assignments", stored("assignments-1.json"));
  const work = new Homework(storage, new Events()).items(workKey("week-3", { student: "ada" }));
  assert.equal(work["kmm.problem.kappa"].answers.number, "0,45");
  assert.equal(readHandIn(stored("hand-in-1.json")).identifier, "Ada");
  assert.throws(() => readHandIn(stored("homework-1.json")), /not saved homework/);
  assert.equal(new Assignments(storage, new Events()).get("week-3").items[0].points, 2.5);
});
