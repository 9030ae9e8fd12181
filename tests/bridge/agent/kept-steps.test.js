import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { KeptSteps } from "../../../js-bridge/agent/steps/kept-steps.ts";
import { NewBytes } from "../../../js-bridge/agent/steps/new-bytes.ts";

const MB = 2 ** 20;
const keeper = (budget) => new KeptSteps(budget, (work) => work());

function newBytes(fresh, old, limit) {
  const walk = new NewBytes(fresh, old);
  const whole = walk.advance(limit);
  return { bytes: walk.bytes, whole };
}

function listOf(length) {
  let list = { $: "[]" };
  for (let a = 0; a < length; a++) list = { $: "::", a, b: list };
  return list;
}

function keepAll(kept, models) {
  for (let serial = 1; serial < models.length; serial++) {
    const [model, a] = models.slice(serial - 1, serial + 1);
    kept.keep({ serial, kind: "update", message: `Msg${serial % 3}`, msg: 0, model, result: { a } }, performance.now());
  }
  return [...kept.all().keys()];
}

test("steps that share a large model are all kept, and those that each replace it are not", () => {
  const large = () => new Uint8Array(4 * MB);
  const shared = large();
  const models = (data) => Array.from({ length: 21 }, (_, count) => ({ count, data: data() }));
  assert.equal(
    keepAll(
      keeper(10 * MB),
      models(() => shared),
    ).length,
    20,
  );
  assert.deepEqual(keepAll(keeper(10 * MB), models(large)), [19, 20]);

  const tight = keeper(MB);
  assert.deepEqual(keepAll(tight, models(large)), [20]);
  tight.trim();
  assert.equal(tight.all().size, 0);
});

test("a step too large to measure at once is charged by its time, and then by what it really holds", () => {
  // 40 bytes a cell make 4 MB, which the guess for 2 ms takes for 1 MB.
  const kept = keeper(10 * MB);
  const models = Array.from({ length: 7 }, () => listOf(100_000));
  for (let serial = 1; serial < models.length; serial++) {
    for (const until = performance.now() + 2; performance.now() < until;);
    const [model, a] = models.slice(serial - 1, serial + 1);
    kept.keep({ serial, kind: "update", message: "Grow", msg: 0, model, result: { a } }, performance.now() - 2);
  }
  kept.trim();
  assert.deepEqual([...kept.all().keys()], [5, 6]);
});

test("slow updates whose size is only guessed do not push out the steps of other messages", async () => {
  const kept = keeper(16 * MB);
  const keep = (serial, message, ms, a) => {
    const start = performance.now();
    while (performance.now() < start + ms);
    kept.keep({ serial, kind: "update", message, msg: 0, model: 0, result: { a } }, start);
  };
  keep(1, "Opened", 1, 0);
  // Each is too long to walk in its time, and holds 0.24 MB. The first guess for 40 ms is 20 MB. The app is never quiet.
  for (let serial = 2; serial <= 9; serial++) {
    keep(serial, "Typed", 40, listOf(6000));
    await sleep(150);
  }
  assert.equal(kept.all().size, 9);
});

test("an item in front of a long list is small, and a page's object is not looked into", () => {
  const list = listOf(10_000);
  assert.deepEqual(newBytes({ $: "::", a: 1, b: list }, list, 10), { bytes: 16 + 3 * 8, whole: true });
  assert.equal(newBytes(list, undefined, 100).whole, false);
  const element = Object.create({
    get offsetWidth() {
      return assert.fail("This would force a layout.");
    },
  });
  assert.equal(newBytes({ a: element }, undefined, 10).whole, true);
});
