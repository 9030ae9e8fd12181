/** Edits on source that has tripped them up. Each patch goes through the product's own compiling. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { NO_RECIPE } from "../../js-bridge/lab/inspect/traced-steps.ts";
import { findCompiler, withScratchCopy } from "../../js-bridge/node/compile.ts";
import { Project } from "../../js-bridge/node/project.ts";
import { Patcher } from "../../js-bridge/node/source/patcher.ts";
import { elmParser } from "../../js-bridge/node/source/syntax.ts";
import { seedPackages } from "../../scripts/elm.ts";
import { inRoot } from "../../scripts/paths.ts";
import { scratch } from "../support/cli.js";

const parse = await elmParser(readFileSync(inRoot("dist/tree-sitter-elm.wasm")));
const HEAD = "module Main exposing (..)\n\nimport Html exposing (..)\n\n\n";
const LAZY = { edit: "lazy", library: "html", holder: "Main.view" };
const KEYED = {
  edit: "keyed",
  library: "html",
  holder: "Main.view",
  callee: "Html.ul",
  keyType: "Int",
  inputs: ["id"],
  keyPath: ["id"],
};
const ROWS = "view rows =\n    ul [] (List.map (\\row -> text row.name) rows)\n";
const SET = { edit: "set", holder: "Main.common", callee: "List.member", keyType: "Int" };
const HOIST = { edit: "hoist", holder: "Main.spread", callee: "Main.slot", guarded: true };
const SLOT = `${HEAD}slot n =\n    modBy n 100\n\n\n`;
const BY_PLACE = { ...KEYED, fieldsAreNamed: false, inputs: ["0"] };
const PLACES = `${HEAD}view : List { count : Int, id : Int, name : String } -> Html msg\n${ROWS}`;

/** With `adds`, the patch compiles and has such lines. Without it there must be none. */
const CASES = {
  "a set of a type variable": {
    source: `${HEAD}common : List ( a, b ) -> List a -> List a\ncommon pairs items =\n    List.filter (\\item -> List.member item (List.map Tuple.first pairs)) items\n`,
    recipe: SET,
  },
  "a set of floats": {
    source: `${HEAD}common : List Float -> List Float -> List Float\ncommon seen items =\n    List.filter (\\item -> List.member item seen) items\n`,
    recipe: SET,
  },
  "a key that is written as a Float": {
    source: `${HEAD}view : List { id : Float, name : String } -> Html msg\n${ROWS}`,
    recipe: KEYED,
    adds: /String\.fromFloat row\.id/,
  },
  "a key that only the compiler knows to be a Float": {
    source: `${HEAD}view scale =\n    ul [] (List.map (\\row -> text row.name) [ { id = scale / 1, name = "a" } ])\n`,
    recipe: KEYED,
    adds: /String\.fromFloat row\.id/,
  },
  "a key of a type variable": {
    source: `${HEAD}view : List { id : a, name : String } -> Html msg\n${ROWS}`,
    recipe: KEYED,
  },
  "a field by its place, in alphabetical order": {
    source: PLACES,
    recipe: { ...BY_PLACE, fieldOrder: "alphabetical" },
    adds: /row\.count/,
  },
  "a field by its place, the shortest first": {
    source: PLACES,
    recipe: { ...BY_PLACE, fieldOrder: "by-length" },
    adds: /row\.id/,
  },
  "a field by its place, in an order that is not known": { source: PLACES, recipe: BY_PLACE },
  "an exposed node that a parameter hides": {
    source: `module Main exposing (..)\n\nimport Html exposing (text, ul)\nimport Html.Keyed exposing (node)\n\n\nview node =\n    ul [] (List.map (\\row -> text row.name) node.rows)\n`,
    recipe: KEYED,
    adds: /Html\.Keyed\.node "ul"/,
  },
  "a first import, after the module's doc comment": {
    source: `module Main exposing (common)\n\n{-| About it.\n-}\n\n\n{-| About this.\n-}\ncommon : List Int -> List Int -> List Int\ncommon seen items =\n    List.filter (\\item -> List.member item seen) items\n`,
    recipe: SET,
    adds: /^ -\}\n[ +]\n\+import Set$/m,
  },
  "a let whose annotation has its holder's type variables": {
    source: `${HEAD}view : (a -> String) -> List a -> Int -> Html msg\nview label items clicks =\n    let\n        labels : List a -> List String\n        labels =\n            List.map label\n    in\n    div [] [ text (String.fromInt clicks), ul [] (List.map text (labels items)) ]\n`,
    recipe: { ...LAZY, callee: "Html.ul", kept: [false, false], inputs: ["label", "items"], moved: ["labels"] },
    adds: /^- {8}labels : List a -> List String$/m,
  },
  "narrowing, where an inner annotation has the first letter": {
    source: `${HEAD}type alias Model =\n    { names : List String, clicks : Int }\n\n\nnames : Model -> Html msg\nnames model =\n    let\n        twice : a -> List a\n        twice one =\n            [ one, one ]\n    in\n    ul [] (List.map text (List.concatMap twice model.names))\n\n\nview : Model -> Html msg\nview model =\n    div [] [ names model ]\n\n\nalone : Model -> Html msg\nalone =\n    names\n`,
    recipe: { ...LAZY, callee: "Main.names", kept: [false], inputs: ["model.names"] },
    adds: /^\+names : \{ b \| names : List String \}/m,
  },
  "a parameter that would shadow a port": {
    source: `port ${HEAD}port rows : Int -> Cmd msg\n\n\nview model =\n    div [] [ ul [] (List.map text model.rows) ]\n`,
    recipe: { ...LAZY, callee: "Html.ul", kept: [false, false], inputs: ["model.rows"] },
    adds: /^\+viewLazy rows_ =$/m,
  },
  "a view in a type that --optimize unboxes": {
    source: `${HEAD}type Block msg\n    = Block (Html msg)\n\n\ncard : String -> Block msg\ncard title =\n    Block (text title)\n\n\nview : String -> List (Block msg)\nview title =\n    [ card title ]\n`,
    recipe: { ...LAZY, callee: "Main.card", kept: [true], inputs: ["title"] },
    adds: /Block \(Html\.Lazy\.lazy cardLazy title\)/,
  },
  "code that may crash, out of a fold over a list that may be empty": {
    source: `${SLOT}spread items =\n    List.foldl (\\item sum -> sum + item + slot (List.length items)) 0 items\n`,
    recipe: HOIST,
    adds: /^\+ {4}if List\.isEmpty items then\n\+ {8}0$/m,
  },
  "an argument whose text means something else in a let function that moves along": {
    source: `${HEAD}row : Bool -> String -> Html msg\nrow isOn title =\n    text title\n\n\nview chosen ids =\n    let\n        label id =\n            Debug.toString (id == chosen)\n    in\n    div [] (List.map (\\id -> row (id == chosen) (label (id + 1))) ids)\n`,
    recipe: { ...LAZY, callee: "Main.row", kept: [true, false], inputs: ["(…)", "chosen", "id"], moved: ["label"] },
    adds: /^\+ {12}Debug\.toString \(id == chosen\)$|^ {13}Debug\.toString \(id == chosen\)$/m,
  },
  "a field that a pattern names and nothing uses": {
    source: `${HEAD}panel : { title : String, clicks : Int } -> Html msg\npanel { title, clicks } =\n    text title\n\n\nview model =\n    div [] [ panel model ]\n`,
    recipe: { ...LAZY, callee: "Main.panel", kept: [false], inputs: ["model.title"] },
    adds: /lazy panelLazy model\.title \]/,
  },
  "a record inside a record, for a function with two callers": {
    source: `${HEAD}cards : { wall : { titles : List String, clicks : Int } } -> Html msg\ncards model =\n    ul [] (List.map text model.wall.titles)\n\n\nalone =\n    cards\n\n\nview model =\n    div [] [ cards model ]\n`,
    recipe: { ...LAZY, callee: "Main.cards", kept: [false], inputs: ["model.wall.titles"] },
    adds: /cards \{ wall = \{ titles = titles \} \}/,
  },
  "two andThens that hide a tail call": {
    source: `${HEAD}walk : Int -> List String -> Maybe Int\nwalk sum words =\n    if sum > 9 then\n        Just sum\n\n    else\n        List.head words |> Maybe.andThen (\\word -> Maybe.andThen (\\n -> walk (sum + n) (List.drop 1 words)) (String.toInt word))\n`,
    recipe: { edit: "tail-call", holder: "Main.walk", callee: "Maybe.andThen", mentions: ["walk"] },
    adds: /^\+ {16}case String\.toInt word of\n\+ {20}Just n ->\n\+ {24}walk \(sum \+ n\)/m,
  },
  "an andThen whose result is worked on, so that no case makes a tail call": {
    source: `${HEAD}walk : List String -> Maybe Int\nwalk words =\n    List.head words |> Maybe.andThen (\\_ -> Maybe.map negate (walk (List.drop 1 words)))\n`,
    recipe: { edit: "tail-call", holder: "Main.walk", callee: "Maybe.andThen", mentions: ["walk"] },
  },
  "code that may crash, under a condition on the item": {
    source: `${SLOT}spread size items =\n    List.map (\\item -> item > 0 && slot size > 3) items\n`,
    recipe: HOIST,
  },
};

for (const [name, { source, recipe, adds }] of Object.entries(CASES)) {
  test(`${name}: ${adds ? "the patch compiles" : "there is no patch"}`, async () => {
    const folder = scratch({
      "elm.json": readFileSync(inRoot("tests/fixtures/waste/elm.json")),
      "src/Main.elm": source,
    });
    seedPackages(folder);
    const project = Project.around(folder);
    const { located, patch, trouble } = await withScratchCopy(project, findCompiler(), async (compile) => {
      assert.equal(await compile(new Map([["Main", source]])), "none");
      return new Patcher(project, parse).patch([{ ...NO_RECIPE, ...recipe }], compile);
    });
    assert.ok(located.line > 1);
    if (adds) assert.equal(trouble, "none");
    assert.match(patch, adds ?? /^$/);
  });
}
