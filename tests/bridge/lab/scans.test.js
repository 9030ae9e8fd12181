import assert from "node:assert/strict";
import { test } from "node:test";
import { isCopyOf } from "../../../js-bridge/lab/inspect/scans.ts";

const listOf = (items) => [...items].reduceRight((b, a) => ({ $: "::", a, b }), { $: "[]" });

test("a list goes on from another if few items differ, and not if the two merely begin alike", () => {
  const old = listOf("abcdefghijklmnopqrst");
  for (const copy of ["abcdefghijklmnopqrstu", "abcdefghiXjklmnopqrst", "abcdefghiXklmnopqrst", "abcdefghijklmnopqrs"])
    assert.equal(isCopyOf(listOf(copy), old), true, copy);
  assert.equal(isCopyOf(listOf("item 12".repeat(40)), listOf("item 11".repeat(40))), false);
  assert.equal(isCopyOf(listOf(""), listOf("")), false);
});
