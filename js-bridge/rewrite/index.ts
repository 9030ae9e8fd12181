/** Rewrites one compiled Elm program so that it reports to the hooks. */
import { Edits } from "./edits.ts";
import { APP_PACKAGE, isConstructor, type ModuleFilter, moduleTest, parseElmName } from "./elm-names.ts";
import { PROBE_BINDINGS } from "./frames.ts";
import { probeFunctions } from "./functions.ts";
import { probeKernel } from "./kernel-frames.ts";
import type { BuildMode, Constructor, Manifest } from "./manifest.ts";
import { hookRuntime } from "./runtime.ts";
import type { ElmScope } from "./scope.ts";
import { endOf, nameOf, type Node, soleResult, startOf, unwrapFunction } from "./syntax.ts";

export interface Rewritten {
  /**
   * A function from the hooks to a replacement for the compiler's wrapper function. It has the
   * lines of the wrapper, and starts on its first.
   */
  code: string;
  manifest: Manifest;
}

export function rewrite(source: string, scope: ElmScope, firstProbe: number, filter: ModuleFilter = {}): Rewritten {
  const mode = buildMode(scope);
  const manifest: Manifest = {
    mode,
    firstProbe,
    sites: [],
    constructors: mode === "optimize" ? constructorsOf(scope) : [],
    exported: [],
    programKinds: [],
  };
  const { wrapper } = scope;
  const edits = new Edits();
  const prelude = hookRuntime(scope, edits, manifest);
  // After "use strict", which only counts as the first statement.
  const first = wrapper.body.body.find((statement) => !("directive" in statement && statement.directive))!;
  edits.insert(startOf(first), `const ${PROBE_BINDINGS};${prelude}`);
  probeKernel(scope, edits, manifest);
  const functions = probeFunctions(scope, edits, manifest, moduleTest(filter));
  edits.insert(endOf(wrapper.body) - 1, `;$$.functions([${functions.join()}]);`);

  return { code: `(function($$){return ${edits.apply(source, startOf(wrapper), endOf(wrapper))}})`, manifest };
}

function buildMode({ definitions }: ElmScope): BuildMode {
  if (definitions.has("_Debugger_element")) return "debug";
  return tagOf(definitions.get("_List_Nil")) === undefined ? "dev" : "optimize";
}

function constructorsOf({ definitions }: ElmScope): Constructor[] {
  return [...definitions].flatMap(([identifier, value]) => {
    const name = parseElmName(identifier);
    if (name?.package !== APP_PACKAGE || !isConstructor(name)) return [];
    const fn = unwrapFunction(value);
    const tag = tagOf(fn ? soleResult(fn) : value);
    // A constructor of an enumeration is a bare number, which an arity of -1 stands for.
    const arity = value.type === "Literal" ? -1 : (fn?.params.length ?? 0);
    return tag === undefined ? [] : [{ name: name.name, module: name.module, tag, arity }];
  });
}

/** The number in `3` or `{$: 3, …}`. */
function tagOf(node: Node | undefined): number | undefined {
  if (node?.type === "Literal") return typeof node.value === "number" ? node.value : undefined;
  const first = node?.type === "ObjectExpression" ? node.properties[0] : undefined;
  return first?.type === "Property" && nameOf(first.key) === "$" ? tagOf(first.value) : undefined;
}
