/** Against Elm's own diff. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { viewWorkOf } from "../../../js-bridge/lab/inspect/view-work.ts";
import { FIXTURES } from "../../support/site.js";

const source = readFileSync(`${FIXTURES}/Sandbox.optimize.js`, "utf8").replace(
  "_Platform_export({",
  "scope.kernel = [_VirtualDom_node, _VirtualDom_keyedNode, _VirtualDom_text, _VirtualDom_map, _VirtualDom_diff, _List_fromArray];$&",
);
const scope = {};
new Function(source).call(scope);
const [node, keyedNode, text, map, diff, list] = scope.kernel;

function workBetween(before, after, keyed) {
  const makers = new WeakMap();
  const row = (label) => {
    const made = node("li")(list([]))(list([text(label)]));
    makers.set(made, "row");
    return made;
  };
  const page = (labels) =>
    map(String)(
      keyed
        ? keyedNode("ul")(list([]))(list(labels.map((a) => ({ a, b: row(a) }))))
        : node("ul")(list([]))(list(labels.map(row))),
    );
  const trees = [before, after].map((labels) => page([...labels]));
  const { built, removed, patched, unchanged } = viewWorkOf(...trees, diff(...trees), makers).views.find(
    (one) => one.function === "row",
  );
  return [built, removed, patched, unchanged];
}

test("a row is an element and a text: built, removed, patched, or made in vain", () => {
  assert.deepEqual(workBetween("abc", "xabc", false), [2, 0, 3, 3]);
  assert.deepEqual(workBetween("abc", "xabc", true), [2, 0, 0, 6]);
  assert.deepEqual(workBetween("abc", "a", false), [0, 4, 0, 2]);
  assert.deepEqual(workBetween("abc", "ac", true), [0, 2, 0, 4]);
});
