import assert from "node:assert/strict";
import { test } from "node:test";
import { Routes } from "../../../js-bridge/agent/hooks/routes.ts";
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

test("a request is named by its route", () => {
  const routes = new Routes();
  const nameOf = (url) => routes.nameOf(new URL(url, "http://here.test"), "http://here.test");
  assert.deepEqual(
    [
      "/api/v2/items/17?token=1",
      "/items/17.json",
      "/users/0b9e6a3c-52f1-4c57-9d0e-7a1b2c3d4e5f/oauth2",
      "https://me:secret@other.test/mail/ann%40example.photos",
    ].map(nameOf),
    ["/api/v2/items/:id", "/items/:id.json", "/users/:id/oauth2", "other.test/mail/:id"],
  );
  const slugs = Array.from({ length: 2000 }, (_, i) => nameOf(`/posts/about-${i.toString(36)}/likes`));
  assert.deepEqual([new Set(slugs).size, slugs.at(-1)], [25, "/posts/:id/likes"]);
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
  assert.deepEqual([options.memoryBytes, options.portPairs, options.sample], [128 * 2 ** 20, [["a", "b"]], true]);
  assert.deepEqual(
    complaints.map((one) => one.split(" ")[0]),
    ['data-memory-mb="lots"', 'data-port-pairs="c"', 'data-capture="fast"'],
  );
});
