/** Saves tapes from pages, plays them in this process, and holds the player's DOM to the browser's. */
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { CountedBuild } from "../../js-bridge/lab/tape/builds.ts";
import { runsOf } from "../../js-bridge/lab/tape/cues.ts";
import { Player } from "../../js-bridge/lab/tape/player.ts";
import { Taped } from "../../js-bridge/protocol/tape.ts";
import { Counting } from "../../js-bridge/rewrite/counting.ts";
import { scriptsIn } from "../../js-bridge/rewrite/script.ts";
import { cli, scratch } from "./cli.js";

export async function saveTape(page, options, file = path.join(scratch(), "run.elmtape")) {
  const bytes = await page.evaluate(async (given) => (await ElmImpact.tape(given)).toBase64(), options);
  writeFileSync(file, bytes, "base64");
  return file;
}

const EMPTY = { "std::string": "", bool: false };
const emptyOf = (shape) =>
  shape.form === "plain" ? (EMPTY[shape.cpp] ?? 0) : { list: [], choice: shape.words?.[0], struct: null }[shape.form];

/** A tape's entries, as docs/tape-format.md says to read them. */
export function entriesIn(file) {
  const lines = readFileSync(file, "utf8").trim().split("\n").slice(1, -1);
  return lines.map(JSON.parse).map((entry) => ({
    ...Object.fromEntries(Object.entries(Taped.cases[entry.type]).map(([key, shape]) => [key, emptyOf(shape)])),
    ...entry,
  }));
}

/** Returns the player at the end of the tape's last run, with all that it has sent in `sent`. */
export function playHere(file, source) {
  const player = new Player(new CountedBuild(new Counting(), scriptsIn(source)[0]), runsOf(entriesIn(file)).at(-1));
  const sent = {};
  while (player.next()) {
    assert.deepEqual([player.loss, player.crash], [{ kind: "none", name: "", detail: "" }, ""]);
    for (const [channel, all] of player.commands) (sent[channel] ??= []).push(...all);
  }
  return Object.assign(player, { sent });
}

const shapeOf = (node) =>
  node.localName
    ? [node.localName, node.namespaceURI, [...node.$facts], node.childNodes.map(shapeOf), node === node.$screen.focused]
    : node.data;

/** Runs in the page. The browser builds the player's tree, so that both are written in its own words. */
function linesOfBoth(selector, shape) {
  const inert = document.implementation.createHTMLDocument();
  let focused;
  const build = (given) => {
    if (!Array.isArray(given)) return inert.createTextNode(given);
    const [tag, namespace, facts, children, hasFocus] = given;
    const element = namespace ? inert.createElementNS(namespace, tag) : inert.createElement(tag);
    element.append(...children.map(build));
    for (const [name, value] of facts) {
      if (name === "innerhtml") element.innerHTML = value;
      else if (name.startsWith("style.")) element.style[name.slice("style.".length)] = value;
      else if (!name.startsWith(".")) element.setAttribute(name, value === true ? "" : value);
    }
    for (const [name, value] of facts) if (name.startsWith(".")) element[name.slice(1)] = value;
    if (hasFocus) focused = element;
    return element;
  };
  const lines = (node, active, depth = 0) => {
    if (node.nodeType !== node.ELEMENT_NODE) return node.data ? [`${depth} ${JSON.stringify(node.data)}`] : [];
    const style = [...node.style].map((name) => `${name}:${node.style.getPropertyValue(name)}`).sort();
    const facts = [...node.attributes].filter(({ name, value }) => value && name !== "style" && name !== "value");
    const field = /^(input|textarea|select)$/.test(node.localName) ? [node.value, node.checked] : [];
    const own = [
      node.localName,
      facts.map(({ name, value }) => `${name}=${value}`).sort(),
      style,
      field,
      node === active,
    ];
    return [`${depth} ${JSON.stringify(own)}`, ...[...node.childNodes].flatMap((one) => lines(one, active, depth + 1))];
  };
  const played = build(shape);
  const active = document.activeElement === document.body ? undefined : document.activeElement;
  return [lines(played, focused), lines(document.querySelector(selector), active)];
}

/** A line for each node: of the player's `node`, by default its first root, and then of the page's `selector`. */
export const domsOf = (player, page, [selector, node = player.page.rootOf(1)]) =>
  page.evaluate(linesOfBoth, selector, shapeOf(node));

/** The exit code, with what `--json` prints. */
export function checkJson(tape, before, after, ...flags) {
  const { status, stdout, stderr } = cli(["check", tape, before, after, "--json", ...flags]);
  assert.ok(stdout, stderr);
  return { status, ...JSON.parse(stdout) };
}
