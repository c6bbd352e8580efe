// Typed numbers, CSV files, the frames of a copy, and the chart in front.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

import { asCsv } from "../../lecture_core/web/core/csv.js";
import { FrameIndex } from "../../lecture_core/web/core/frame-index.js";
import { chartNamed, openingChart } from "../../lecture_core/web/core/front-chart.js";
import { readings } from "../../lecture_core/web/core/numbers.js";
import { LESSONS } from "./support.js";

test("a number is read however it is typed, as the grader reads it, and what is none is not guessed at", () => {
  const cases = JSON.parse(readFileSync(new URL("../support/typed-numbers.json", import.meta.url), "utf8"));
  const rounded = (values) => values.map((value) => value.toFixed(9));
  for (const [typed, values] of Object.entries({ ...cases, ["9".repeat(20000)]: [] })) {
    assert.deepEqual(rounded(readings(typed)), rounded(values), typed);
  }
});

test("a CSV file has each value once, and no cell that a spreadsheet would run", () => {
  const series = [
    { name: '=1+"1"', columns: [[-1, 2], [0.5, "-inf"], []] },
    { name: "KMM", columns: [["a, b"], [null], [3]] },
  ];
  const lines = asCsv({ headings: ["x", "y", "weight"], series }).split("\r\n");
  assert.deepEqual(lines.slice(1), [`"'=1+""1""",-1,0.5,`, `"'=1+""1""",2,-inf,`, '"KMM","a, b",,3', ""]);
});

test("a copy finds a frame however its link is spelled, and no frame that it lacks", () => {
  const { views } = LESSONS.kmm;
  const index = new FrameIndex(views, { pack: [views[0].opening, { ...views[0].opening, width: "2" }] });
  assert.equal(index.find({}).index, 0);
  assert.equal(index.find({ width: "2.0", knots: "5,5" }).index, 1);
  for (const link of [{ seed: "1" }, { view: "hand" }, { pin: "view=fit" }])
    assert.equal(index.find(link), undefined);
});

test("the chart in front is the one with handles, then the one that the text names", () => {
  const chart = (title, name, handles = []) => ({
    title,
    handles,
    figure: JSON.stringify({ data: [{ name }], layout: { shapes: [] } }),
  });
  const charts = [chart("The ratio", "KMM"), chart("Fit, degree 1", "KMM"), chart("Laws", "Target", [{}])];
  assert.equal(openingChart(charts), 2);
  assert.deepEqual(
    [["Fit", "KMM"], ["Target"], ["Risk"]].map((names) => chartNamed(charts, names)),
    [1, 2, -1],
  );
});
