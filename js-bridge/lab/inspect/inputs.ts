/** Chooses what to take as a call's inputs: its arguments, or else the least that they matter through. */
import { LIMITS } from "../../protocol/limits.ts";
import { type Binding, freeIn } from "../../rewrite/code/bindings.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { lazyArity, pathOf } from "../../rewrite/code/calls.ts";
import { type Node, startOf } from "../../rewrite/syntax.ts";
import type { ElmObject } from "../../agent/hooks/elm.ts";
import { isRecord } from "../../agent/hooks/values.ts";
import { distinct, type Inputs, type Path } from "../fixes/inputs.ts";
import { DependencyGraph, type Observer } from "./dependencies.ts";
import { Lifts, type SameOf } from "./lifts.ts";
import type { TracedSteps } from "./traced-steps.ts";
import type { NotedCall } from "./trace.ts";

export interface Chosen extends Inputs {
  valuesOf: (call: NotedCall) => unknown[];
  isIndirect: boolean;
}

const valueAt = (call: NotedCall, { variable, fields }: Path): unknown =>
  fields.reduce(
    (value, field) => (value as ElmObject | undefined)?.[field],
    call.variables[call.site.variables.indexOf(variable)],
  );

/** For each item that the `List.map` before a site made, the one that it was made from. */
function itemsBeforeMap(traced: TracedSteps, { feeder }: CallSite): Map<unknown, unknown> {
  const maker = traced.sites().find(({ node }) => node === feeder);
  const traces = traced.runs.flatMap(({ before, after }) => [before ?? [], after].flat());
  const calls = maker ? traces.flatMap(({ sites }) => sites.get(maker)?.calls ?? []) : [];
  return new Map(calls.map(({ result, args }) => [result, args.at(-1)]));
}

/**
 * For `viewRows (sort model.rows) model`, neither argument is ever the same object twice. But the call reads only
 * `model.rows` and, inside `viewRows`, `model.theme`, which may well be. With `mostOfView`, the call is a view that can
 * take that many inputs, and they may be values that it works out itself. Returns nothing if no inputs will do.
 */
export function chooseInputs(
  traced: TracedSteps,
  sample: NotedCall,
  sameOf: SameOf,
  mostOfView?: number,
): Chosen | undefined {
  const { file, cutOf } = traced.setting;
  const { site } = sample;
  const { unit, args, head, perItem } = site;
  const isFamiliar = (valueOf: (call: NotedCall) => unknown): boolean =>
    sameOf((call) => [valueOf(call)]) > LIMITS.familiarShare;
  if (sample.args.length !== args.length + perItem) return undefined;
  const isView = mostOfView !== undefined;
  const fused = isView && site.feeder !== undefined && !isFamiliar((call) => call.args.at(-1));
  const earlier = fused ? itemsBeforeMap(traced, site) : undefined;
  if (earlier?.size === 0) return undefined;
  const argumentsOf = (call: NotedCall): unknown[] =>
    earlier ? call.args.with(-1, earlier.get(call.args.at(-1)) ?? call.args.at(-1)) : call.args;
  const familiar = sample.args.map((_, i) => isFamiliar((call) => argumentsOf(call)[i]));
  if (!familiar.slice(args.length).every(Boolean)) return undefined;

  const lifts = new Lifts(traced, site, sameOf, fused);
  const chosen = (inputs: Inputs, isIndirect = false): Chosen => ({
    ...inputs,
    isIndirect,
    valuesOf: (call) => [
      ...argumentsOf(call).filter((_, i) => inputs.kept[i] ?? true),
      ...inputs.paths.map((path) => valueAt(call, path)),
      ...distinct(inputs.lifts).map((lift) => lifts.valueOf(lift, call)),
    ],
  });
  if (!unit.bindings.of.has(head) && site.isOwn && familiar.every(Boolean) && !fused)
    return chosen({ kept: args.map(() => true), paths: [], moved: [], lifts: [], fused });

  // An argument such as `id == model.chosen` is mostly the same, though what it is made from is not.
  const isPassedOn = (i: number): boolean => site.isOwn || (lazyArity(head) > 0 && i > 0);
  const kept = args.map(
    (arg, i) =>
      isPassedOn(i) && familiar[i]! && pathOf(arg).base.type !== "Identifier" && freeIn(unit.bindings, arg).length > 0,
  );
  const code = [head, ...args.filter((_, i) => !kept[i]), ...(fused ? [site.feeder!] : [])];
  const fields: Observer = {
    sameOf: (path) => sameOf((call) => [valueAt(call, path)]),
    isRecord: (path) => isRecord(valueAt(sample, path)),
  };
  const graphOf = (observer: Observer): DependencyGraph =>
    new DependencyGraph(file, site, lifts.terms.root, code, observer);
  const found = lookThroughLets(site, code, (variable) => graphOf(fields).follow([variable]));
  const graph = graphOf(isView ? { ...fields, lifts } : fields);
  if (!found || !graph.follow(found.sources)) return undefined;

  const most = Math.max(0, (mostOfView ?? LIMITS.mostLazyOfHtml) - perItem - kept.filter(Boolean).length);
  const values = graph.values.map(({ same, isSource, isLifted, feeds }) => ({ same, isSource, isLifted, feeds }));
  const cut = cutOf({ values, most });
  const inputs = cut.values.map((index) => graph.values[index]!);
  const paths = inputs.flatMap(({ path }) => path ?? []);
  return cut.exists
    ? chosen({ kept, paths, moved: found.moved, lifts: inputs.flatMap((one) => one.lifts), fused }, graph.isIndirect)
    : undefined;
}

/** Adds to `code` the `let` values that will not do as inputs themselves, so that they move inside the fix. */
function lookThroughLets(
  site: CallSite,
  code: Node[],
  willDo: (variable: Binding) => boolean,
): { sources: Binding[]; moved: Binding[] } | undefined {
  const moved: Binding[] = [];
  const canMove = ({ init }: Binding): boolean => init !== undefined && !site.unit.bindings.of.has(pathOf(init).base);
  // Each one adds to what is read of the others, so all are asked again.
  for (;;) {
    const variables = new Set(code.flatMap((one) => freeIn(site.unit.bindings, one)));
    const sources = [...variables].filter((one) => !moved.includes(one));
    if (!sources.every((variable) => site.variables.includes(variable))) return undefined;
    const novel = sources.find((variable) => canMove(variable) && !willDo(variable));
    if (!novel) return { sources, moved: moved.sort((a, b) => startOf(a.init!) - startOf(b.init!)) };
    moved.push(novel);
    code.push(novel.init!);
  }
}
