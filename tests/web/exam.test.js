// Judging a typed answer, and the practice exam.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

import fc from "fast-check";

import { EXAM, isOpen, report, setPaper } from "../../lecture_core/web/core/exam.js";
import { judge } from "../../lecture_core/web/core/problems.js";
import { FakeStorage, SEEDED, Tab } from "./support.js";

const problem = (answer, decimals = 2, slips = []) => ({
  answer,
  decimals,
  slips,
  tolerance: 0.501 * 10 ** -decimals,
});
const choice = (id, right) => ({ id, answers: [{ id: right, correct: true }, { id: "inverse" }] });
const topic = (lesson) => ({
  lesson,
  title: lesson,
  views: { idea: { href: "idea", core: true }, more: { href: "more", core: false } },
  situations: [
    { view: "idea", choice: choice(`${lesson}.clinic`, "down") },
    { view: "more", choice: choice(`${lesson}.beyond`, "up") },
  ],
  problems: [{ id: "work", view: "idea", variants: [problem(4), problem(2.5)] }],
  derivation: {
    view: "idea",
    steps: ["target", "weights"].map((step) => ({
      line: choice(`${lesson}.derive.${step}.line`, "ratio"),
      reason: choice(`${lesson}.derive.${step}.reason`, "match"),
    })),
  },
});
const TOPICS = ["start", "kmm", "mmd"].map(topic);

test("an answer counts if it is rounded correctly, and not if its last digit is wrong", () => {
  const check = (millionths, decimals) => {
    const asked = problem(millionths / 1e6, decimals);
    const typed = (steps) => (asked.answer + steps * 10 ** -decimals).toFixed(decimals);
    assert.equal(judge(asked, typed(0)).kind, "right");
    assert.equal(judge(asked, typed(1.1)).kind, "wrong");
    assert.equal(judge(asked, typed(-1.1)).kind, "wrong");
  };
  fc.assert(fc.property(fc.integer({ min: -1e8, max: 1e8 }), fc.integer({ min: 0, max: 4 }), check), SEEDED);
});

test("a slip, a rough rounding and a word each get their own feedback", () => {
  const asked = problem(0.757, 2, [{ value: 4 / 3, feedback: "upside down" }]);
  assert.deepEqual(
    ["1.33", "4/3", "9"].map((typed) => judge(asked, typed).feedback),
    ["upside down", "upside down", ""],
  );
  assert.match(judge(asked, "0.75").feedback, /close/);
  assert.equal(judge(asked, "many").kind, "unread");
});

test("every paper asks two things of each topic, from the core, and has all three kinds", () => {
  const check = (seed) => {
    const paper = setPaper(TOPICS, seed);
    assert.deepEqual(
      paper.map((item) => item.topic),
      TOPICS.flatMap((each) => [each, each]),
    );
    assert.equal(new Set(paper.map(({ kind }) => kind)).size, 3);
    assert.ok(paper.every(({ study }) => study.core));
  };
  fc.assert(fc.property(fc.nat(), check), SEEDED);
  const papers = [1, 2, 3, 4, 5, 6].map((seed) => String(setPaper(TOPICS, seed).map(({ id }) => id)));
  assert.ok(new Set(papers).size > 3);
});

test("an exam of version 1 opens, and is marked", () => {
  const storage = new FakeStorage();
  storage.setItem(EXAM.key, readFileSync(new URL("../stored/exam-1.json", import.meta.url), "utf8"));
  const { exam } = new Tab(storage).app;
  assert.deepEqual(report(exam.paper(TOPICS), exam.sitting), [
    { title: "start", marks: 2, outOf: 4, study: [TOPICS[0].views.idea] },
  ]);
});

test("two tabs share one exam: neither replaces it, and nothing changes once it is handed in", () => {
  const storage = new FakeStorage();
  const [one, other] = [new Tab(storage).app.exam, new Tab(storage).app.exam];
  one.start(TOPICS, 1);
  one.answer("a", "1");
  other.start(TOPICS, 2);
  other.answer("b", "2");
  other.handIn(3);
  one.answer("a", "late");
  const { sitting } = new Tab(storage).app.exam;
  assert.deepEqual([sitting.startedAt, sitting.answers, isOpen(sitting)], [1, { a: "1", b: "2" }, false]);
});

test("where a percentage is asked for, the sign may be typed or left out", () => {
  const asked = { answer: 78.1, decimals: 1, tolerance: 0.05, slips: [], inPerCent: true };
  assert.deepEqual(
    ["78.1", "78,1 %", "0.781"].map((typed) => judge(asked, typed).kind),
    ["right", "right", "wrong"],
  );
  assert.equal(judge({ ...asked, answer: 0.781, inPerCent: false }, "78.1%").kind, "right");
});
