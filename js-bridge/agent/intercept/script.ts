/** Makes a profiled copy of the Elm code in the script that is running. */
import { evaluateCopy } from "../evaluate.ts";
import type { ElmExports } from "../hooks/elm.ts";
import type { Runtime } from "../hooks/index.ts";
import { Problem, ROUTES } from "../../base/problem.ts";
import { Edits } from "../../rewrite/edits.ts";
import type { ModuleFilter } from "../../rewrite/elm-names.ts";
import { rewrite } from "../../rewrite/index.ts";
import { readPiecemeal } from "../../rewrite/piecemeal.ts";
import { type ElmScope, findElmScopes } from "../../rewrite/scope.ts";
import { endOf, isFunction, nameOf, type Node, startOf } from "../../rewrite/syntax.ts";
import { declaredIn, firstFreeName, scopesAround } from "../../rewrite/free-names.ts";
import type { Memo, Rewritten } from "./memo.ts";
import { currentStack } from "./stack.ts";

const CHANGED = "The Elm script has changed since the page loaded it.";
const FETCHED_TWICE_CURE = "Serve it with no-cache instead of no-store, or use a plugin or `elm-impact serve`.";

export function profileCurrentScript(
  runtime: Runtime,
  memo: Memo | undefined,
  { include, exclude }: ModuleFilter,
  path: string,
  warn: (message: string) => void,
): ElmExports {
  const call = exportCall();
  // In a worker, only the stack tells which script is running.
  const script = typeof document === "undefined" ? call && { src: call.file, textContent: "" } : document.currentScript;
  if (!script) {
    throw new Problem("The Elm code was loaded as an ES module, or by a loader, so its source cannot be read.", ROUTES);
  }
  const url = "src" in script ? script.src : "";
  const { source, isUncached } = url ? fetchNow(url) : { source: script.textContent, isUncached: false };
  const make = (): Rewritten => rewriteScript(source, path, { include, exclude });
  const rewritten = memo?.recall(source, [path, include, exclude], make) ?? make();
  const { manifest, start, end, exportsAt, offsets, texts } = rewritten;
  if (isUncached) {
    if (call && call.line !== 1 + linesIn(source, 0, exportsAt)) throw new Problem(CHANGED, FETCHED_TWICE_CURE);
    warn(
      `The Elm script is served with Cache-Control: no-store, so the tag had to fetch it again to read it. ${FETCHED_TWICE_CURE}`,
    );
  }

  // The copy gets the original's file and lines. For an inline script, only the stack tells its line in the page.
  const padding = call && !url ? call.line - 1 - linesIn(source, start, exportsAt) : linesIn(source, 0, start);
  const name = url || call?.file;
  let code = `${"\n".repeat(Math.max(0, padding))}(function($$){return `;
  for (let i = 0; i < offsets.length; i++) code += source.slice(offsets[i - 1] ?? start, offsets[i]) + texts[i]!;
  code += `${source.slice(offsets.at(-1), end)}})${name ? `\n//# sourceURL=${name}` : ""}`;
  return evaluateCopy(code, () => runtime.attach({ manifest, source }));
}

function rewriteScript(source: string, path: string, filter: ModuleFilter): Rewritten {
  const piecemeal = readPiecemeal(source, filter);
  const scope = (piecemeal ? [piecemeal.scope] : findElmScopes(source)).find((one) =>
    exportsProgram(one.exports, path.split(".")),
  );
  if (!scope) throw new Problem(CHANGED, "Reload the page.");
  refuseIfEntangled(source, scope);
  const edits = new Edits();
  const manifest = rewrite(source, scope, edits, { ...filter, reuse: piecemeal });
  const [offsets, texts]: [number[], string[]] = [[], []];
  edits.forEach((at, text) => {
    if (!text) return;
    offsets.push(at);
    texts.push(text);
  });
  return {
    manifest,
    start: startOf(scope.wrapper),
    end: endOf(scope.wrapper),
    exportsAt: startOf(scope.last),
    offsets,
    texts,
  };
}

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

/** Synchronous, because the app's next statement may start Elm. The browser's cache answers. */
function fetchNow(url: string): { source: string; isUncached: boolean } {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", url, false);
    request.overrideMimeType("text/javascript; charset=utf-8");
    request.send();
    if (request.status === 200)
      return {
        source: request.responseText,
        isUncached: /no-store/i.test(request.getResponseHeader("Cache-Control") ?? ""),
      };
  } catch {
    // Reported below, as a bad status is.
  }
  throw new Problem(
    `The Elm script could not be read from ${url.split("?")[0]!}.`,
    url.startsWith("file:")
      ? "Serve the page over HTTP, for example with `npx elm-impact serve FOLDER`."
      : "Serve it from the page's own origin, or with CORS headers, and allow it in connect-src.",
  );
}

function exportsProgram(modules: Node | undefined, [name = "init", ...rest]: string[]): boolean {
  if (modules?.type !== "ObjectExpression") return false;
  return modules.properties.some(
    (property) =>
      property.type === "Property" &&
      (property.key.type === "Literal" ? property.key.value : nameOf(property.key)) === name &&
      (name === "init" || exportsProgram(property.value, rest)),
  );
}

/** Where the call of `_Platform_export` stands, as the stack shows it. */
function exportCall(): { file: string; line: number } | undefined {
  const frames = currentStack().split("\n");
  const caller = frames[frames.findIndex((frame) => frame.includes("_Platform_export")) + 1] ?? "";
  const [, file, line] = /((?:blob:)?\w[\w+.-]*:\/\/\S*):(\d+):\d+\)?$/.exec(caller) ?? [];
  return file === undefined ? undefined : { file, line: Number(line) };
}

function linesIn(source: string, from: number, to: number): number {
  let lines = 0;
  for (let at = source.indexOf("\n", from); at >= 0 && at < to; at = source.indexOf("\n", at + 1)) lines++;
  return lines;
}
