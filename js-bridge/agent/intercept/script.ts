/** Makes a profiled copy of the Elm code in the script that is running. */
import { evaluateCopy } from "../evaluate.ts";
import type { ElmExports } from "../hooks/elm.ts";
import type { Runtime } from "../hooks/index.ts";
import { Problem, ROUTES } from "../../base/problem.ts";
import { Edits } from "../../rewrite/edits.ts";
import type { ModuleFilter } from "../../rewrite/elm-names.ts";
import { rewrite } from "../../rewrite/index.ts";
import { type ElmScope, findElmScopes } from "../../rewrite/scope.ts";
import { endOf, isFunction, nameOf, type Node, startOf } from "../../rewrite/syntax.ts";
import { currentStack } from "./stack.ts";

export function profileCurrentScript(runtime: Runtime, filter: ModuleFilter, path: string): ElmExports {
  const stack = currentStack();
  const script = document.currentScript;
  if (!script) {
    throw new Problem("The Elm code was loaded as an ES module, or by a loader, so its source cannot be read.", ROUTES);
  }
  const url = "src" in script ? script.src : "";
  const source = url ? fetchNow(url) : script.textContent;
  const scope = findElmScopes(source).find((one) => exportsProgram(one.exports, path.split(".")));
  if (!scope) {
    throw new Problem(
      `The script's source has no program ${path}: it changed after it was loaded.`,
      "Reload the page.",
    );
  }

  refuseIfEntangled(source, scope);

  const edits = new Edits();
  const manifest = rewrite(source, scope, edits, { include: filter.include, exclude: filter.exclude });
  const code = `(function($$){return ${edits.apply(source, startOf(scope.wrapper), endOf(scope.wrapper))}})`;
  return evaluateCopy(locate(code, source, scope, stack, url), () => runtime.attach({ manifest, source }));
}

/** The rewritten copy runs on its own, out of reach of whatever a tool has put around the original. */
function refuseIfEntangled(source: string, { wrapper, outerNames, definitions }: ElmScope): void {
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
  const helper = outerNames.find(
    (name) => /^_\w+$/.test(name) && !definitions.has(name) && new RegExp(`[^\\w$.]${name}\\(`).test(text),
  );
  if (helper) throw new Problem(`A bundler has made the Elm code depend on its helper ${helper}.`, ROUTES);
}

/** Synchronous, because the app's next statement may start Elm. The browser's cache answers. */
function fetchNow(url: string): string {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", url, false);
    request.overrideMimeType("text/javascript; charset=utf-8");
    request.send();
    if (request.status === 200) return request.responseText;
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

/**
 * Gives the copy the original's file and lines. The stack shows where the call of `_Platform_export`
 * stands, which for an inline script is the only way to learn its line in the page.
 */
function locate(code: string, source: string, scope: ElmScope, stack: string, url: string): string {
  const linesBetween = (from: number, to: number): number => source.slice(from, to).split("\n").length - 1;
  const frames = stack.split("\n");
  const caller = frames[frames.findIndex((frame) => frame.includes("_Platform_export")) + 1] ?? "";
  const [, file, line] = /(\w[\w+.-]*:\/\/\S*):(\d+):\d+\)?$/.exec(caller) ?? [];
  const start = startOf(scope.wrapper);
  const padding = line && !url ? Number(line) - 1 - linesBetween(start, startOf(scope.last)) : linesBetween(0, start);
  const name = url || file;
  return "\n".repeat(Math.max(0, padding)) + code + (name ? `\n//# sourceURL=${name}` : "");
}
