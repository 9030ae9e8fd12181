/** Rewrites one compiled Elm program so that it reports to the hooks. */
import type { DefinitionCache, Placed } from "./cache.ts";
import type { Unit } from "./code/compiled-file.ts";
import { joinClues, noClues, tagOf } from "./constructors.ts";
import { type Definition, examine, kernelArity, missingArguments } from "./definition.ts";
import { Edits } from "./edits.ts";
import { type ModuleFilter, moduleTest, parseElmName } from "./elm-names.ts";
import { PROBE_BINDINGS } from "./probe-text.ts";
import { callHook, NODE, wrapInHook } from "./hook-calls.ts";
import { probeKernel } from "./kernel-probes.ts";
import type { BuildMode, Manifest, ProbeSite } from "../protocol/manifest.ts";
import { diffsInPatch, hookRuntime } from "./runtime.ts";
import type { ElmScope } from "./scope.ts";
import { endOf, startOf } from "./syntax.ts";
import { briefTest, type Workload, workloadOfValue } from "./workload.ts";

/** The pieces that elm-optimize-level-2 lifts out of a definition, and its copies of a function. */
const LIFTED = /_(a\d+|fn_unwrapped)$/;

export interface Rewriting extends ModuleFilter {
  /** An expression for the hooks, given the finished manifest. Without it, `$$` must be in scope. */
  hooks?: (manifest: Manifest) => string;
  /** `placed` are the definitions that were cut out before the scope was parsed. */
  reuse?: { cache?: DefinitionCache; placed: (Placed & { at: number })[] } | undefined;
}

/** One without sites, clues or program kinds. `cutOut` are the places of definitions that the scope lacks. */
export function manifestOf(scope: ElmScope, cutOut: { at: number }[] = []): Manifest {
  return {
    mode: buildMode(scope),
    diffsInPatch: diffsInPatch(scope),
    sites: [],
    clues: noClues(),
    exported: [],
    programKinds: [],
    statements: [...scope.starts, ...cutOut.map(({ at }) => at)].sort((a, b) => a - b),
    body: { start: startOf(scope.first), end: startOf(scope.last) },
    exports: { start: startOf(scope.exports), end: endOf(scope.exports) },
  };
}

export function rewrite(source: string, scope: ElmScope, edits: Edits, options: Rewriting): Manifest {
  const manifest = manifestOf(scope, options.reuse?.placed);
  const prelude = hookRuntime(source, scope, edits, manifest);
  probeKernel(source, scope, edits, manifest);

  const placed = [...(options.reuse?.placed ?? []), ...examineAll(source, scope, options)];
  placed.sort((a, b) => a.definition.madeAt + a.shift - b.definition.madeAt - b.shift);
  manifest.clues = joinClues(placed.map(({ definition }) => definition));
  const byIdentifier = new Map(placed.map(({ definition }) => [definition.identifier, definition]));
  const arities = (name: string): Definition["arity"] | undefined =>
    byIdentifier.get(name)?.arity ?? kernelArity(scope.definitions.get(name));
  const isBrief = briefTest((name) => {
    const kernel = scope.definitions.get(name);
    return byIdentifier.get(name)?.workload ?? (kernel && workloadOfValue(kernel));
  });
  const functions: string[] = [];
  for (const { definition, shift } of placed) {
    const first = manifest.sites.length;
    const brief = definition.workloads.map(isBrief);
    edits.adopt(definition.edits, shift, { first, brief });
    definition.sites.forEach((site, i) =>
      manifest.sites.push({ ...site, start: site.start + shift, end: site.end + shift, brief: brief[i]! }),
    );
    if (!definition.named) continue;
    manifest.sites[first]!.arity = missingArguments(definition.arity, arities);
    manifest.exported.push(first);
    const curried = definition.identifier.replace(/\$$/, "");
    functions.push(byIdentifier.has(curried) ? curried : definition.identifier);
  }
  // Its calls bypass the functions that an experiment would replace.
  if (isOptimizedFurther(scope)) manifest.programKinds = [];

  edits.insert(startOf(scope.last), `;${callHook("functions", `[${functions.join()}]`)};`);
  if (manifest.programKinds.length > 0) {
    const names = new Set([
      ...byIdentifier.keys(),
      ...[...scope.definitions.keys()].filter((name) => !parseElmName(name)),
    ]);
    edits.insert(startOf(scope.last), `${callHook("scope", `function(){return{${[...names].join()}}}`)};`);
  }
  wrapInHook(edits, scope.exports, "exports", NODE);
  const hooks = options.hooks ? `$$=${options.hooks(manifest)},` : "";
  edits.insert(startOf(scope.first), `const ${hooks}${PROBE_BINDINGS};${prelude}`);
  return manifest;
}

function examineAll(source: string, scope: ElmScope, options: Rewriting): Placed[] {
  const wanted = moduleTest(options);
  const lifts = isOptimizedFurther(scope);
  const optimized = buildMode(scope) === "optimize";
  const placed: Placed[] = [];
  for (const [identifier, value] of scope.definitions) {
    const lifted = lifts ? LIFTED.exec(identifier) : null;
    const name = parseElmName(identifier.slice(0, lifted?.index));
    if (!name) continue;
    const definition = examine(identifier, name, value, {
      wanted: wanted(name),
      part: lifted !== null && lifted[1] !== "fn_unwrapped",
      optimized,
    });
    placed.push({ definition, shift: 0 });
    const statement = scope.statements.get(identifier);
    if (statement && !lifts) options.reuse?.cache?.remember(source, statement, definition);
  }
  return placed;
}

export function isOptimizedFurther({ definitions }: ElmScope): boolean {
  return definitions.get("_Json_run")?.type === "FunctionExpression";
}

export function buildMode({ definitions }: ElmScope): BuildMode {
  if (definitions.has("_Debugger_element")) return "debug";
  return tagOf(definitions.get("_List_Nil")) === undefined ? "dev" : "optimize";
}

/** Puts probes in one definition that is to run beside a file's others. Its probes are numbered from 0. */
export function probeDefinition(
  { declares: [identifier = ""], text, value }: Unit,
  isBrief: (workload: Workload) => boolean,
): { text: string; sites: ProbeSite[] } {
  const name = parseElmName(identifier);
  if (!name || !value) return { text, sites: [] };
  const definition = examine(identifier, name, value);
  const sites = definition.sites.map((site, i) => ({ ...site, brief: isBrief(definition.workloads[i]!) }));
  const edits = new Edits();
  edits.adopt(definition.edits, 0, { first: 0, brief: sites.map((site) => site.brief) });
  return { text: edits.apply(text), sites };
}
