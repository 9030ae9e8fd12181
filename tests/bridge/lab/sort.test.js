import assert from "node:assert/strict";
import { test } from "node:test";
import { mergeSort } from "../../../js-bridge/lab/tape/sort.ts";

test("the player's sort gives what the engine's own does, and takes one pass over a sorted list", () => {
  let state = 7;
  const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
  // Elm's `sortWith` is often given one that never says that two are equal.
  for (const compare of [(a, b) => a.key - b.key, (a, b) => (a.key < b.key ? -1 : 1)]) {
    for (let length = 0; length < 70; length++) {
      const items = Array.from({ length }, (_, place) => ({ key: below(9), place }));
      assert.deepEqual(mergeSort([...items], compare), items.toSorted(compare));
    }
  }
  let comparisons = 0;
  mergeSort([...Array(1000).keys()], (a, b) => (comparisons++, a - b));
  assert.equal(comparisons, 999);
});
