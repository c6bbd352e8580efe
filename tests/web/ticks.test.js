import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { linearTicks, logTicks } from "../../lecture_core/web/core/ticks.js";
import { SEEDED } from "./support.js";

const texts = (ticks) => ticks.map(({ text }) => text).join(" ");
const read = (text) =>
  Number(
    text
      .replaceAll("−", "-")
      .replaceAll(",", "")
      .replace(/^(-?)10</, (_, sign) => `${sign}1×10<`)
      .replace(/×10<sup>(.*)<\/sup>/, "e$1"),
  );

test("ticks are round, and are spelled as people write them", () => {
  assert.equal(texts(linearTicks([-0.25, 0.65], 5)), "−0.2 0 0.2 0.4 0.6");
  assert.equal(texts(linearTicks([-0.11, 0.11], 3, "+.0%")), "−10% 0% +10%");
  assert.equal(texts(logTicks([-6.2, 0.2], 4)), "10<sup>−6</sup> 0.0001 0.01 1");
});

test("any range gets a few ticks inside it, and each label is its value", () => {
  const ranges = fc.tuple(
    fc.integer({ min: -999, max: 999 }),
    fc.integer({ min: 1, max: 999 }),
    fc.integer({ min: -8, max: 6 }),
  );
  const property = fc.property(ranges, ([start, length, power]) => {
    const range = [start, start + length].map((end) => end * 10 ** power);
    const ticks = linearTicks(range, 6);
    assert.ok(ticks.length >= 2 && ticks.length <= 7);
    for (const { value, text } of ticks) {
      assert.ok(Math.abs(read(text) - value) <= 1e-6 * length * 10 ** power, text);
      assert.ok(Math.abs(value - (range[0] + range[1]) / 2) < 0.501 * length * 10 ** power);
    }
  });
  fc.assert(property, SEEDED);
});
