import assert from "node:assert/strict";
import { test } from "node:test";
import { KeptSteps } from "../../../js-bridge/agent/rerun/kept-steps.ts";
import { newBytes } from "../../../js-bridge/agent/rerun/new-bytes.ts";

const MB = 2 ** 20;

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
      new KeptSteps(10 * MB),
      models(() => shared),
    ).length,
    20,
  );
  assert.deepEqual(keepAll(new KeptSteps(10 * MB), models(large)), [19, 20]);

  const tight = new KeptSteps(MB);
  assert.deepEqual(keepAll(tight, models(large)), [20]);
  tight.trim();
  assert.equal(tight.all().size, 0);
});

test("an item in front of a long list is small, and a page's object is not looked into", () => {
  let list = { $: "[]" };
  for (let a = 0; a < 10_000; a++) list = { $: "::", a, b: list };
  assert.deepEqual(newBytes({ $: "::", a: 1, b: list }, list, 10), { bytes: 16 + 3 * 8, whole: true });
  assert.equal(newBytes(list, undefined, 100).whole, false);
  const element = Object.create({
    get offsetWidth() {
      return assert.fail("This would force a layout.");
    },
  });
  assert.equal(newBytes({ a: element }, undefined, 10).whole, true);
});
