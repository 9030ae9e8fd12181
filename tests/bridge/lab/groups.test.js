/** Which elements' rows can be given one of their own without showing it. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { isStyledByPlace, sharesHeight } from "../../../js-bridge/lab/inspect/groups.ts";

const element = (className, children = [], tag = "div") => ({ $: 1, c: tag, d: { className }, e: children });
const styled = (css, className = "_a1") =>
  element(className, [element(undefined, [{ $: 0, a: css }], "style"), element("_b2"), element("_b2")]);

test("elm-css's rows stay where they are if a rule goes by their places, or may", () => {
  assert.equal(isStyledByPlace(styled("._a1{gap:4px}._b2:hover{color:red}._c3 > p{margin:0}")), false);
  assert.equal(isStyledByPlace(styled("._b2:nth-child(even){color:red}")), true);
  assert.equal(isStyledByPlace(styled("._a1 > * + *{margin:4px}")), true);
  assert.equal(isStyledByPlace(styled("", "stack")), true);
});

test("elm-ui's rows stay where they are if they share their column's height", () => {
  assert.equal(sharesHeight(element("s c hf", [element("s r wf hc")])), false);
  assert.equal(sharesHeight(element("s c sev", [element("s r")])), true);
  assert.equal(sharesHeight(element("s c", [element("s r hf")])), true);
});
