/** Which parts of a tape's data are cut, and what they are called. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Vocabulary } from "../../../js-bridge/agent/record/vocabulary.ts";
import { DataPlaces } from "../../../js-bridge/lab/tape/data-places.ts";

const times = (length, make) => Array.from({ length }, (_, i) => make(i));

/** `words` are the texts in the app's code. */
function halved(flags, words) {
  const entry = { type: "start", flags };
  const vocabulary = Vocabulary.of(words.map((word) => `'${word}'`).join());
  const data = new DataPlaces([{ allInputs: [entry], head: {} }], vocabulary);
  return { places: data.places, half: data.cutTo(data.places.map(() => 0.5)).get(entry) };
}

test("a reference stays whole whatever it is called, and a count is left as it is", () => {
  const users = times(20, (id) => ({ id }));
  const orders = times(40, (id) => ({ id, owner: (7 * id) % 20, stars: 15 + (id % 3) }));
  const { half } = halved({ users, orders }, ["users", "orders"]);
  assert.deepEqual([half.users.length, half.orders.length], [10, 20]);
  assert.deepEqual(new Set(half.orders.map(({ owner }) => owner)), new Set(times(10, (id) => id)));
  assert.deepEqual(new Set(half.orders.map(({ stars }) => stars)), new Set([15, 16, 17]));
});

test("a tree is cut level by level", () => {
  const node = (id) => ({ id, kids: [2 * id, 2 * id + 1].filter((kid) => kid < 32).map(node) });
  const idsIn = ({ id, kids }) => [id, ...kids.flatMap(idsIn)];
  const { places, half } = halved({ tree: node(1), title: "" }, ["tree", "title"]);
  assert.deepEqual(places, [{ name: "flags: tree", items: 31 }]);
  assert.deepEqual(new Set(idsIn(half.tree)), new Set(times(16, (i) => i + 1)));
});

test("no key of a dictionary is told, though the code holds it by chance", () => {
  const members = times(20, String);
  const { places } = halved({ teams: { rare: members, secret: members } }, ["teams", "rare"]);
  assert.deepEqual(places, [{ name: "flags: teams.*", items: 20 }]);
});

test("an object that is keyed by ids is cut like a list, inside a string too", () => {
  const byId = (length) => JSON.stringify(Object.fromEntries(times(length, (i) => [`k${i}`, { n: 1 }])));
  assert.deepEqual(halved({ saved: byId(20) }, ["saved"]).half, { saved: byId(10) });
});
