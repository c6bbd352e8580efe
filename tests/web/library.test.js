// The visitor's tours: migration, several tours, undo, and two tabs.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

import fc from "fast-check";

import { blankTour, contentOf, written } from "../../lecture_core/web/core/library-format.js";
import { FakeStorage, LINKS, SEEDED, Tab, tourOf } from "./support.js";

const KEY = "covariate-shift-lab.tours";
const sample = (version) =>
  readFileSync(new URL(`../stored/own-tours-${version}.json`, import.meta.url), "utf8");
const linksOf = (tour) => tour.stops.map(({ link }) => link);

function libraryHolding(text) {
  const storage = new FakeStorage();
  storage.setItem(KEY, text);
  return new Tab(storage).app.library;
}

test("both tours of version 1 open whole, under the names that links and progress use", () => {
  const old = { ...JSON.parse(sample(1)), shared: tourOf([LINKS[2]], "Sent") };
  const library = libraryHolding(JSON.stringify(old));
  assert.deepEqual(written(library.current), { ...old.mine, version: 2 });
  assert.deepEqual(
    ["mine", "shared"].map((id) => written(library.find(id))),
    [old.mine, old.shared].map((tour) => ({ ...tour, version: 2 })),
  );
  assert.equal(libraryHolding(sample(1)).tours.length, 1);
});

test("tours of versions 2 and 3 open whole", () => {
  for (const version of [2, 3]) {
    assert.deepEqual(libraryHolding(sample(version)).store.value, {
      ...JSON.parse(sample(version)),
      version: 3,
    });
  }
});

test("a tour that is loaded or received is added, and only once", () => {
  const { library } = new Tab().app;
  for (const title of ["A", "B", "A"]) library.add(tourOf(LINKS, title), "");
  for (const title of ["C", "D", "C"]) library.receive(tourOf(LINKS, title));
  assert.deepEqual(
    library.tours.map(({ title }) => title),
    ["A", "B", "C", "D"],
  );
});

test("starting again twice keeps the tour, and one Undo returns to it", () => {
  const { library } = new Tab().app;
  library.append("mine", [{ link: LINKS[2] }]);
  for (let press = 0; press < 2; press++) library.add(blankTour(""), "starting again");
  assert.deepEqual(library.reverse("undo"), { words: "starting again", isDone: true });
  assert.deepEqual(library.tours.map(linksOf), [[LINKS[2]]]);
});

test("Undo outlasts typing and a reload, and keeps what another tab has added", () => {
  const tab = new Tab();
  tab.app.library.append("mine", [{ link: LINKS[1] }, { link: LINKS[2] }]);
  const [first, second] = tab.app.library.current.stops;
  tab.app.library.remove("mine", first.id);
  tab.app.library.describeStop("mine", second.id, { note: "Typed" });
  new Tab(tab.storage).app.library.append("mine", [{ link: LINKS[3] }]);
  tab.reload();
  tab.app.library.reverse("undo");
  assert.deepEqual(written(tab.app.library.current).stops, [
    { link: LINKS[1] },
    { link: LINKS[2], note: "Typed" },
    { link: LINKS[3] },
  ]);
});

test("undoing a new tour does not delete what another tab has put in it", () => {
  const tab = new Tab();
  const id = tab.app.library.add(tourOf([LINKS[1]]), "");
  new Tab(tab.storage).app.library.append(id, [{ link: LINKS[3] }]);
  assert.equal(tab.app.library.reverse("undo").isDone, false);
  assert.deepEqual(linksOf(tab.app.library.find(id)), [LINKS[1], LINKS[3]]);
});

const edit = fc.tuple(
  fc.constantFrom("load", "empty", "append", "append", "move", "remove", "delete"),
  fc.nat(5),
);

/** Each stop that it adds has a link of its own. */
function perform(library, [kind, number], count) {
  const link = `${LINKS[2]}&seed=${count}`;
  library.store.refresh();
  const { id, stops } = library.current;
  const stop = stops[number % stops.length]?.id;
  if (kind === "load") library.add(tourOf([link]), "");
  if (kind === "receive") library.receive(tourOf([link]));
  if (kind === "empty") library.add(blankTour(""), "");
  if (kind === "append") library.append(id, [{ link }]);
  if (kind === "move" && stop) library.move(id, stop, number >> 1);
  if (kind === "remove" && stop) library.remove(id, stop);
  if (kind === "delete") library.delete(id);
  if (kind === "undo" || kind === "redo") library.reverse(kind);
}

const filled = (library) => library.tours.filter(({ stops }) => stops.length).map(contentOf);

test("any sequence of edits can be undone, and then done again", () => {
  const property = fc.property(fc.array(edit, { maxLength: 25, size: "max" }), (edits) => {
    const library = libraryHolding(sample(1));
    const before = filled(library);
    edits.forEach((each, count) => perform(library, each, count));
    const after = filled(library);
    while (library.canUndo) library.reverse("undo");
    assert.deepEqual(filled(library), before);
    while (library.canRedo) library.reverse("redo");
    assert.deepEqual(filled(library), after);
  });
  fc.assert(property, SEEDED);
});

test("whatever one tab does and undoes, no stop that another tab added is lost", () => {
  const harmless = fc.tuple(
    fc.constantFrom("load", "receive", "empty", "append", "move", "undo", "redo"),
    fc.nat(5),
  );
  const steps = fc.array(fc.option(harmless, { freq: 3 }), { maxLength: 30, size: "max" });
  const property = fc.property(steps, (sequence) => {
    const storage = new FakeStorage();
    const [busy, other] = [new Tab(storage), new Tab(storage)].map(({ app }) => app.library);
    const added = [];
    for (const [count, step] of sequence.entries()) {
      perform(step ? busy : other, step ?? ["append", 0], count);
      if (!step) added.push(`${LINKS[2]}&seed=${count}`);
      const stored = new Tab(storage).app.library.tours.flatMap(linksOf);
      assert.deepEqual(
        added.filter((link) => !stored.includes(link)),
        [],
      );
    }
  });
  fc.assert(property, SEEDED);
});
