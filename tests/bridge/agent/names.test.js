import assert from "node:assert/strict";
import { test } from "node:test";
import { Vocabulary } from "../../../js-bridge/agent/record/vocabulary.ts";
import { wordsIn } from "../../../js-bridge/rewrite/words.ts";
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

test("a request is named by the words of its route that the code holds", () => {
  const vocabulary = new Vocabulary();
  const code = `f('/api/v2/items/', '.json', "users", 'https://other.test/mail?to=', '1', 'größe', 'a sentence of secrets')`;
  vocabulary.add({ words: wordsIn(code) });
  const nameOf = (url) => vocabulary.request("GET", new URL(url, "http://here.test"), "http://here.test").slice(4);
  const routes = {
    "/api/v2/items/17?token=1": "/api/v2/items/:id",
    "/items/1": "/items/:id",
    "/items/17.json": "/items/:id.json",
    "/users/ann.smith/": "/users/:id/",
    "/users/secrets/größe": "/users/:id/gr%C3%B6%C3%9Fe",
    "https://me:secret@other.test:81/mail/ann%40example.photos": "other.test/mail/:id",
    "https://ann.other.test/mail": ":host/mail",
    "data:text/plain,secret": "data:",
  };
  assert.deepEqual(Object.keys(routes).map(nameOf), Object.values(routes));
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
  assert.deepEqual(chosen({ include: ["elm/core"] }), ["Main", "Page.Home", "List", "Element"]);
  assert.deepEqual(chosen({ include: ["author/project"] }), ["Main", "Page.Home"]);
  assert.deepEqual(chosen({ include: ["(", "M.in"] }), []);
});

test("a bad option is named, and its default is used", () => {
  const complaints = [];
  const options = readOptions({ memoryMb: "lots", portPairs: "a:b c", capture: "fast" }, (one) => complaints.push(one));
  assert.deepEqual(
    [options.profileBytes + options.keptBytes, options.portPairs, options.sample],
    [128 * 2 ** 20, [["a", "b"]], true],
  );
  assert.deepEqual(
    complaints.map((one) => one.split(" ")[0]),
    ['data-memory-mb="lots"', 'data-port-pairs="c"', 'data-capture="fast"'],
  );
});
