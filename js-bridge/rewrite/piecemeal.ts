/**
 * Reads the compiler's own output one definition at a time. Each syntax tree is then garbage while it is still young,
 * which spares the collector most of its work: for a whole tree, that costs as much as the parsing.
 */
import { parse } from "meriyah";
import type { Placed } from "./cache.ts";
import { examine } from "./definition.ts";
import { type ModuleFilter, moduleTest, parseElmName } from "./elm-names.ts";
import { buildMode, isOptimizedFurther } from "./index.ts";
import { type ElmScope, findElmScopes } from "./scope.ts";
import { type Cut, endOf, nameOf, type Node, startOf } from "./syntax.ts";

/** A definition begins a line, and the lines after it are indented or close a bracket. */
const DEFINITION = /^var \$.*(?:\n[\t})].*)*/gm;

/** Nothing, if the script is anything but one compiled file laid out as the compiler does it. */
export function readPiecemeal(
  source: string,
  filter: ModuleFilter,
): { scope: ElmScope; placed: (Placed & { at: number })[] } | undefined {
  if (!source.startsWith("(function(scope){")) return undefined;
  const pieces = [...source.matchAll(DEFINITION)];
  const cuts: Cut[] = [];
  let skeleton = "";
  let copied = 0;
  for (const { 0: text, index } of pieces) {
    if (index > copied + 1 || cuts.length === 0) skeleton += source.slice(copied, index);
    else cuts.pop();
    copied = index + text.length;
    cuts.push({ at: skeleton.length, missing: copied - skeleton.length });
  }
  try {
    const [scope, other] = findElmScopes(skeleton + source.slice(copied), cuts);
    if (!scope || other || isOptimizedFurther(scope)) return undefined;
    const wanted = moduleTest(filter);
    const optimized = buildMode(scope) === "optimize";
    const kernel = [...scope.definitions.values()];
    const placed: (Placed & { at: number })[] = [];
    // What looks like a definition may stand in a string, in a comment, or in some function.
    const isBetweenStatements = (at: number): boolean =>
      at > startOf(scope.first) &&
      at < startOf(scope.last) &&
      !kernel.some((node) => startOf(node) < at && at < endOf(node));
    if (!cuts.every(({ at, missing }) => isBetweenStatements(at + missing - 1))) return undefined;
    for (const { 0: text, index: at } of pieces) {
      const [statement, more] = parse(text, { ranges: { start: true, end: true } }).body as Node[];
      const [only, second] = statement?.type === "VariableDeclaration" ? statement.declarations : [];
      const identifier = nameOf(only?.id) ?? "";
      const name = parseElmName(identifier);
      if (more || second || !name || !only?.init) return undefined;
      placed.push({
        definition: examine(identifier, name, only.init, { wanted: wanted(name), optimized }),
        shift: at,
        at,
      });
    }
    return { scope, placed };
  } catch {
    // Parsing the whole tells what is wrong, if anything is.
    return undefined;
  }
}
