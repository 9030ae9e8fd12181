import assert from "node:assert/strict";
import { test } from "node:test";
import { MessageNames } from "../../../js-bridge/agent/hooks/message-names.ts";
import { readOptions } from "../../../js-bridge/host/options.ts";
import { moduleTest, parseElmName } from "../../../js-bridge/rewrite/elm-names.ts";

test("JavaScript's names give back Elm's", () => {
  assert.deepEqual(parseElmName("$author$project$Page$Home$view"), {
    package: "author/project",
    module: "Page.Home",
    name: "view",
  });
  assert.deepEqual(parseElmName("$elm$core$Task$cyclic$loop"), { package: "elm/core", module: "Task", name: "loop" });
  for (const other of ["_List_map", "$temp$x", "F2"]) assert.equal(parseElmName(other), undefined);
});

test("an optimized Msg is named by its tag, and never by a number that it carries", () => {
  const enumerations = ["A", "B", "C", "D"].map((name) => ({ name, module: name, tag: 1, arity: -1 }));
  const constructors = [
    { name: "Got", module: "Main", tag: 0, arity: 1 },
    { name: "Red", module: "Main", tag: 0, arity: -1 },
    ...enumerations,
  ];
  const names = new MessageNames({ mode: "optimize", sites: [], constructors });
  const wrapped = { $: 0, a: 0 };
  names.tagged(0, wrapped);
  assert.deepEqual(
    [wrapped, 0, 1, 7].map((message) => names.name(message)),
    ["Got", "Red", "Msg#1", "Msg"],
  );
});

test("patterns choose modules and packages", () => {
  const names = [
    "$author$project$Main$f",
    "$author$project$Page$Home$f",
    "$elm$core$List$map",
    "$mdgriffith$elm_ui$Element$el",
  ];
  const chosen = (filter) =>
    names
      .map(parseElmName)
      .filter(moduleTest(filter))
      .map(({ module }) => module);
  assert.deepEqual(chosen({}), ["Main", "Page.Home", "Element"]);
  assert.deepEqual(chosen({ exclude: ["mdgriffith/elm-ui", "Main"] }), ["Page.Home"]);
  assert.deepEqual(chosen({ include: ["Page.*", "elm/*"] }), ["Page.Home", "List"]);
  assert.deepEqual(chosen({ include: ["(", "M.in"] }), []);
});

test("a bad option is named, and its default is used", () => {
  const complaints = [];
  const options = readOptions({ memoryMb: "lots", portPairs: "a:b c", capture: "fast" }, (one) => complaints.push(one));
  assert.deepEqual([options.memoryBytes, options.portPairs, options.sample], [128 * 2 ** 20, [["a", "b"]], true]);
  assert.deepEqual(
    complaints.map((one) => one.split(" ")[0]),
    ['data-memory-mb="lots"', 'data-port-pairs="c"', 'data-capture="fast"'],
  );
});
