import assert from "node:assert/strict";
import { test } from "node:test";
import { countPatches } from "../../../js-bridge/agent/hooks/patches.ts";

test("patches inside lazy and keyed nodes are counted", () => {
  const text = { $: 3, s: "new" };
  const [removed, moved] = [{ $: 9 }, { $: 9, s: { w: [text] } }];
  const keyed = { $: 8, s: { w: [text, text, removed, moved], x: [{}], y: undefined } };
  assert.equal(countPatches([text, { $: 1, s: [keyed] }]), 1 + 2 + 1 + 2 + 1);
});
