/**
 * Reads the compiler's own output one definition at a time. Each syntax tree is then garbage while it is still young,
 * which spares the collector most of its work: for a whole tree, that costs as much as the parsing.
 */
import { parse } from "meriyah";
import type { Placed } from "./cache.ts";
import { examine } from "./definition.ts";
import { type ElmName, type ModuleFilter, moduleTest, parseElmName } from "./elm-names.ts";
import { buildMode, isOptimizedFurther } from "./index.ts";
import { type ElmScope, findElmScopes } from "./scope.ts";
import { type Cut, endOf, nameOf, type Node, startOf } from "./syntax.ts";

/** A definition begins a line, and the lines after it are indented or close a bracket. */
const DEFINITION = /^var \$.*(?:\n[\t})].*)*/gm;

export interface Piece {
  text: string;
  at: number;
}

/** The kernel, and the texts of Elm's definitions. Nothing, if the script is anything but one file as the compiler lays it out. */
export function splitDefinitions(source: string): { scope: ElmScope; pieces: Piece[] } | undefined {
  if (!source.startsWith("(function(scope){")) return undefined;
  const pieces = [...source.matchAll(DEFINITION)].map(({ 0: text, index: at }) => ({ text, at }));
  const cuts: Cut[] = [];
  let skeleton = "";
  let copied = 0;
  for (const { text, at } of pieces) {
    if (at > copied + 1 || cuts.length === 0) skeleton += source.slice(copied, at);
    else cuts.pop();
    copied = at + text.length;
    cuts.push({ at: skeleton.length, missing: copied - skeleton.length });
  }
  const [scope, other] = orNothing(() => findElmScopes(skeleton + source.slice(copied), cuts)) ?? [];
  if (!scope || other || isOptimizedFurther(scope)) return undefined;
  const kernel = [...scope.definitions.values()];
  // What looks like a definition may stand in a string, in a comment, or in some function.
  const isBetweenStatements = (at: number): boolean =>
    at > startOf(scope.first) &&
    at < startOf(scope.last) &&
    !kernel.some((node) => startOf(node) < at && at < endOf(node));
  return cuts.every(({ at, missing }) => isBetweenStatements(at + missing - 1)) ? { scope, pieces } : undefined;
}

/** Nothing, if the text is not just one definition. */
export function parsePiece(text: string): { identifier: string; name: ElmName; value: Node } | undefined {
  const [statement, more] = orNothing(() => parse(text, { ranges: { start: true, end: true } }).body as Node[]) ?? [];
  const [only, second] = statement?.type === "VariableDeclaration" ? statement.declarations : [];
  const identifier = nameOf(only?.id) ?? "";
  const name = parseElmName(identifier);
  return more || second || !name || !only?.init ? undefined : { identifier, name, value: only.init };
}

export function readPiecemeal(
  source: string,
  filter: ModuleFilter,
): { scope: ElmScope; placed: (Placed & { at: number })[] } | undefined {
  const { scope, pieces = [] } = splitDefinitions(source) ?? {};
  if (!scope) return undefined;
  const wanted = moduleTest(filter);
  const optimized = buildMode(scope) === "optimize";
  const placed: (Placed & { at: number })[] = [];
  for (const { text, at } of pieces) {
    const piece = parsePiece(text);
    if (!piece) return undefined;
    const { identifier, name, value } = piece;
    placed.push({ definition: examine(identifier, name, value, { wanted: wanted(name), optimized }), shift: at, at });
  }
  return { scope, placed };
}

/** Parsing the whole tells what is wrong, if anything is. */
function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
