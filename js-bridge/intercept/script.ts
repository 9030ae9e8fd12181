/** Makes a profiled copy of the Elm code in the script that is running. */
import { evaluateCopy } from "../evaluate.ts";
import type { ElmExports } from "../hooks/elm.ts";
import type { Runtime } from "../hooks/index.ts";
import { Problem } from "../problem.ts";
import type { ModuleFilter } from "../rewrite/elm-names.ts";
import { rewrite } from "../rewrite/index.ts";
import { type ElmScope, findElmScopes } from "../rewrite/scope.ts";
import { callsTo, endOf, nameOf, type Node, startOf } from "../rewrite/syntax.ts";
import { MAX_PROBES } from "../ring/memory.ts";
import { currentStack } from "./stack.ts";

export function profileCurrentScript(runtime: Runtime, filter: ModuleFilter, path: string): ElmExports {
  const stack = currentStack();
  const script = document.currentScript;
  if (!script) {
    throw new Problem(
      "The Elm code was loaded as an ES module, or by a loader, so its source cannot be read.",
      'Load the compiler\'s output with a plain <script src="…"> tag.',
    );
  }
  const url = "src" in script ? script.src : "";
  const source = url ? fetchNow(url) : (script.textContent ?? "");
  const scope = findElmScopes(source).find((one) => exportsProgram(exportCall(one)?.arguments[0], path.split(".")));
  if (!scope) {
    throw new Problem(
      `The script's source has no program ${path}: it changed after it was loaded.`,
      "Reload the page.",
    );
  }

  const { code, manifest } = rewrite(source, scope, runtime.nextProbe, filter);
  if (manifest.sites.length > runtime.recorder.names.freeProbes) {
    throw new Problem(
      `The page has more than ${MAX_PROBES} functions to probe.`,
      "Choose fewer modules with data-include or data-exclude on the elm-impact tag.",
    );
  }
  const file = { manifest, source, start: startOf(scope.wrapper), end: endOf(scope.wrapper) };
  return evaluateCopy(locate(code, source, scope, stack, url), () => runtime.attach(file));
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
      ? "Serve the page over HTTP instead of opening it from disk."
      : "Serve it from the page's own origin, or with CORS headers, and allow it in connect-src.",
  );
}

function exportCall({ wrapper }: ElmScope): ReturnType<typeof callsTo>[number] | undefined {
  const last = wrapper.body.body.findLast(
    (statement) => statement.type === "ExpressionStatement" && callsTo(statement, "_Platform_export").length > 0,
  );
  return last && callsTo(last, "_Platform_export")[0];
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
  const padding =
    line && !url ? Number(line) - 1 - linesBetween(start, startOf(exportCall(scope)!)) : linesBetween(0, start);
  const name = url || file;
  return "\n".repeat(Math.max(0, padding)) + code + (name ? `\n//# sourceURL=${name}` : "");
}
