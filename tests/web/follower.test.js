// Whatever the order of moves and answers, the last frame is that of the link.

import assert from "node:assert/strict";
import { mock, test } from "node:test";
import fc from "fast-check";
import { Follower } from "../../lecture_core/web/core/follower.js";
import { SEEDED, Tab } from "./support.js";

const turn = () => new Promise(setImmediate);

/** `width=auto` is tuned to 2. Each request waits until the test answers it. */
function stage() {
  const waiting = [];
  const asked = [];
  const frame = (_, link) =>
    new Promise((answer) => {
      asked.push(link);
      const untuned = link.width === "auto" ? { width: "2" } : {};
      waiting.push(() => answer({ link, sample: {}, untuned, charts: [`${link.width} ${link.seed}`] }));
    });
  const { app } = new Tab(undefined, "kmm?view=fit&width=auto&scenario=cubic&seed=0", { host: { frame } });
  const follower = new Follower(app, app.picture, new AbortController().signal);
  app.events.emit("link");
  const answer = () => (waiting.shift()?.(), turn());
  return { picture: app.picture, follower, asked, answer };
}

test("a drag holds the automatic settings while it moves, and ends on its own frame", async () => {
  mock.timers.enable({ apis: ["setTimeout"] });
  const steps = fc.array(fc.oneof(fc.integer({ min: 1, max: 6 }), fc.constantFrom("answer", "wait")));
  const property = fc.asyncProperty(steps, async (sequence) => {
    const { picture, follower, asked, answer } = stage();
    await answer();
    const gesture = { takesDrafts: true };
    for (const step of [9, ...sequence]) {
      if (step === "answer") await answer();
      else if (step === "wait") mock.timers.tick(200);
      else picture.change({ seed: String(step) }, gesture);
      if (!follower.isBehind) assert.deepEqual(picture.frame.charts, [`auto ${picture.link.seed}`]);
    }
    for (let count = 0; count < 4; count++) {
      await answer();
      mock.timers.tick(200);
    }
    assert.deepEqual([asked[1].width, picture.link.width, follower.isBehind], ["2", "auto", false]);
    assert.deepEqual(picture.frame.charts, [`auto ${picture.link.seed}`]);
  });
  await fc.assert(property, SEEDED);
  mock.timers.reset();
});
