/** Makes a profiled copy of the Elm code in the script that is running. */
import { evaluateCopy } from "../evaluate.ts";
import type { ElmExports } from "../hooks/elm.ts";
import type { Runtime } from "../hooks/index.ts";
import { Problem, ROUTES } from "../../base/problem.ts";
import { Edits } from "../../rewrite/edits.ts";
import type { ModuleFilter } from "../../rewrite/elm-names.ts";
import { rewrite } from "../../rewrite/index.ts";
import { readPiecemeal } from "../../rewrite/piecemeal.ts";
import { type ElmScope, exportsProgram, findElmScopes, holdsElm, minified } from "../../rewrite/scope.ts";
import { endOf, isFunction, startOf } from "../../rewrite/syntax.ts";
import { declaredIn, firstFreeName, scopesAround } from "../../rewrite/free-names.ts";
import { exportCall } from "./export-call.ts";
import { textThatRan } from "./script-text.ts";

export function profileCurrentScript(runtime: Runtime, filter: ModuleFilter, path: string): ElmExports {
  const call = exportCall();
  if (!call) throw minified();
  // In a worker, only the stack tells which script is running.
  const script = typeof document === "undefined" ? { src: call.file, textContent: "" } : document.currentScript!;
  const url = "src" in script ? script.src : "";
  const source = url ? textThatRan(script as HTMLScriptElement, call) : script.textContent;

  const piecemeal = readPiecemeal(source, filter);
  const scopes = piecemeal ? [piecemeal.scope] : holdsElm(source) ? findElmScopes(source) : [];
  const scope = scopes.find((one) => exportsProgram(one.exports, path.split(".")));
  if (!scope) throw outOfReach();
  refuseIfEntangled(source, scope);
  const edits = new Edits();
  const manifest = rewrite(source, scope, edits, {
    include: filter.include,
    exclude: filter.exclude,
    reuse: piecemeal,
  });

  // The copy gets the original's file and lines. For an inline script, only the stack tells its line in the page.
  const [start, end] = [startOf(scope.wrapper), endOf(scope.wrapper)];
  const padding = url ? linesIn(source, 0, start) : call.line - 1 - linesIn(source, start, startOf(scope.last));
  const name = url || call.file;
  const copy = `(function($$){return ${edits.apply(source, start, end)}})${name ? `\n//# sourceURL=${name}` : ""}`;
  return evaluateCopy("\n".repeat(Math.max(0, padding)) + copy, () => runtime.attach({ manifest, source }));
}

export const outOfReach = (): Problem =>
  new Problem("The Elm code was loaded as an ES module, or by a loader, so its source cannot be read.", ROUTES);

/** The rewritten copy runs on its own, out of reach of whatever a tool has put around the original. */
function refuseIfEntangled(source: string, { wrapper, program, definitions }: ElmScope): void {
  if (definitions.has("_Utils_eq_elmWatchInternal")) {
    throw new Problem(
      "elm-watch swaps code where a tag cannot see it.",
      'Add "postprocess": ["elm-watch-node", "node_modules/elm-impact/dist/elm-watch.js"] to elm-watch.json.',
    );
  }
  const text = source.slice(startOf(wrapper), endOf(wrapper));
  if (text.includes("[elm-hot]")) throw new Problem("elm-hot swaps code where a tag cannot see it.", ROUTES);
  if (!isFunction(wrapper) || wrapper.params.length !== 1)
    throw new Problem("A bundler has taken the Elm code out of its own function.", ROUTES);
  const scopes = scopesAround(program, wrapper);
  if (scopes.some(({ type }) => type === "WithStatement"))
    throw new Problem(
      "The Elm code stands in a `with` statement, which its profiled copy would be outside of.",
      ROUTES,
    );
  const outer = new Set(scopes.flatMap((scope) => [...declaredIn(scope)]));
  const name = outer.size > 0 ? firstFreeName(wrapper, outer) : undefined;
  if (name !== undefined)
    throw new Problem(
      `The Elm code uses \`${name}\` of the script around it, which its profiled copy could not reach.`,
      ROUTES,
    );
}

function linesIn(source: string, from: number, to: number): number {
  let lines = 0;
  for (let at = source.indexOf("\n", from); at >= 0 && at < to; at = source.indexOf("\n", at + 1)) lines++;
  return lines;
}
