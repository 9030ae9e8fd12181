/** The comparator, on views and commands that Elm's own kernel has made. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { differenceBetween, hasOnlyUnheardFields } from "../../../js-bridge/lab/compare/behaviour.ts";
import { Copies } from "../../../js-bridge/lab/run/copies.ts";
import { forceNew } from "../../../js-bridge/lab/run/virtual-dom.ts";
import { Edits } from "../../../js-bridge/rewrite/edits.ts";
import { rewrite } from "../../../js-bridge/rewrite/index.ts";
import { findElmScopes } from "../../../js-bridge/rewrite/scope.ts";
import { FIXTURES } from "../../support/site.js";

const source = readFileSync(`${FIXTURES}/Kitchen.dev.js`, "utf8");
const copy = await new Copies({ source, manifest: rewrite(source, findElmScopes(source)[0], new Edits(), {}) }).plain(
  async (work) => work(),
);
const { scope } = copy;
const { F2, _List_fromArray: list, _VirtualDom_text: text, _VirtualDom_thunk: thunk, _VirtualDom_diff: diff } = scope;

const facts = { a0: {} };
const element = (tag, children = [], given = {}) => ({
  ...scope._VirtualDom_node(tag)(list([]))(list(children)),
  d: { ...facts, ...given },
});
const keyed = (keys) => ({ ...element("ul"), $: 2, e: keys.map((a) => ({ a, b: element("li") })) });
const mapped = (j, k) => ({ $: 4, j, k, b: 1 });
const sheet = (css) => element("style", [text(css)]);
const lazy = (make) => thunk([make], make);

const pair = F2((a, b) => ({ $: "Typed", a, b }));
const withId = (id) => (b) => ({ $: "Typed", a: id, b });
const field = (name, inner) => ({ $: 6, d: name, b: inner });
const typed = (toMsg) => ({ $: 9, f: toMsg, g: [field("target", field("value", scope._Json_decodeString))] });
const listening = (decoder, $ = "Normal") => element("input", [], { a0: { input: { $, a: decoder } } });
const stopping = (b) => listening({ $: 0, a: { $: "#2", a: "Go", b } }, "MayStopPropagation");

/** Each view is drawn twice, with 0 and then with 1. */
function between(plain, fixed) {
  const drawn = (view) => {
    const [before, after] = [view(0), view(1)];
    forceNew(before);
    diff(before, after);
    forceNew(after);
    return { before, after };
  };
  return differenceBetween(drawn(plain), drawn(fixed), scope);
}

const input = () => element("input", [], { value: "7" });
const button = () => element("button");
const styled = (...sheets) => element("div", sheets.map(sheet), { className: "a" });
const DRAWS = [
  ["a lazy node", () => element("p", [button()]), () => element("p", [lazy(button)]), "none"],
  ["other text", () => text("a"), () => text("b"), "dom"],
  ["another attribute", () => element("p", [], { id: "a" }), () => element("p", [], { id: "b" }), "dom"],
  ["equal partial applications", () => listening(typed(pair(1))), () => listening(typed(pair(1))), "none"],
  [
    "a partial application to another value",
    () => listening(typed(pair(1))),
    () => listening(typed(pair(2))),
    "events",
  ],
  ["a lambda that holds another value", () => listening(typed(withId(1))), () => listening(typed(withId(2))), "events"],
  ["another tagger", () => mapped(withId(1), stopping(true)), () => mapped(withId(2), stopping(true)), "events"],
  [
    "a mapped handler, and a map around the element",
    () => listening({ $: 9, f: pair(1), g: [typed(pair(2))] }),
    () => mapped(pair(1), listening(typed(pair(2)))),
    "none",
  ],
  [
    "the same maps in another order",
    () => listening({ $: 9, f: pair(1), g: [typed(pair(2))] }),
    () => mapped(pair(2), listening(typed(pair(1)))),
    "events",
  ],
  ["an event that is not stopped", () => stopping(true), () => stopping(false), "events"],
  [
    "rules in other sheets",
    () => styled(".a{top:0;left:0}"),
    () => styled(".a{left:0}", ".a{top:0}.b{top:1px}"),
    "none",
  ],
  ["another rule", () => styled(".a:hover{top:0}"), () => styled(".a:hover{top:1px}"), "styles"],
  ["a controlled field that is skipped", input, () => lazy(input), "fields"],
  ["a button that is built anew", button, (n) => (n === 0 ? button() : lazy(button)), "focus"],
  ["keys", () => element("ul", [element("li"), element("li")]), () => keyed(["a", "b"]), "none"],
  ["a key that comes twice", () => element("ul", [element("li"), element("li")]), () => keyed(["a", "a"]), "keys"],
];
for (const [name, plain, fixed, expected] of DRAWS)
  test(`${name}: ${expected}`, () => assert.equal(between(plain, fixed), expected));

test("commands and subscriptions count by what they ask for, however they are batched", () => {
  const leaf = (k, l) => ({ $: 1, k, l });
  const batch = (...all) => ({ $: 2, m: list(all) });
  const plain = { model: { a: 1 }, commands: leaf("save", pair(1)), subscriptions: batch(leaf("Time", 5)) };
  const withOther = (part) => differenceBetween(plain, { ...plain, ...part }, scope);
  assert.equal(withOther({ model: { a: 1 }, commands: batch(batch(), leaf("save", pair(1))) }), "none");
  assert.equal(withOther({ model: { a: 2 } }), "model");
  assert.equal(withOther({ commands: leaf("save", pair(2)) }), "commands");
  assert.equal(withOther({ commands: leaf("load", pair(1)) }), "commands");
  assert.equal(withOther({ subscriptions: { $: 3, n: pair(1), o: leaf("Time", 5) } }), "subscriptions");
});

const heard = (type) => ({ a0: { [type]: {} } });
for (const [what, view, isUnheard] of [
  ["a field without a handler", element("div", [input()]), true],
  ["a field with any handler", element("input", [], { value: "7", ...heard("focusout") }), false],
  ["a box in a clickable row", element("li", [element("b", [input()])], heard("click")), false],
  [
    "a field out of the keyboard's reach, in a clickable card",
    element("div", [element("input", [], { value: "7", a3: { tabIndex: "-1" } })], heard("click")),
    true,
  ],
  ["a view that showed no field", element("div"), false],
])
  test(`${what} is ${isUnheard ? "" : "not "}taken to be only for show`, () =>
    assert.equal(hasOnlyUnheardFields(view), isUnheard));
