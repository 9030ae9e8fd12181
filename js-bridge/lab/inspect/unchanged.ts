/** Calls that had the inputs of the step before: views that could be lazy, and other work that could be kept. */
import type { Rebuilt, Repeat } from "../../protocol/evidence.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { lazyArity } from "../../rewrite/code/calls.ts";
import { isObject } from "../../agent/hooks/elm.ts";
import { ByIdentity, unboxed } from "../../agent/hooks/values.ts";
import { describeInputs, type Inputs } from "../fixes/inputs.ts";
import { chooseInputs, valuesOf } from "./inputs.ts";
import { hasAncestorIn, type Run, type TracedSteps, sum } from "./traced-steps.ts";
import type { NotedCall } from "./trace.ts";

const LEAST_LAZY = Math.min(LIMITS.mostLazyOfHtml, LIMITS.mostLazyOfElmUi, LIMITS.mostLazyOfElmCss);

export interface Unchanged {
  inputs: Inputs;
  /** The calls whose inputs the step before had too, and the runs that could be compared with one. */
  hits: NotedCall[];
  calls: number;
  runs: Run[];
}

export function unchangedAt(traced: TracedSteps, site: CallSite): Unchanged | undefined {
  const runs = traced.runsOf([site]).filter(({ before }) => before);
  const pairs = runs.map(({ before, after }) => ({
    old: before!.sites.get(site)?.calls ?? [],
    fresh: after.sites.get(site)!.calls,
  }));
  const calls = sum(pairs, ({ fresh }) => fresh.length);
  const sample = pairs.at(-1)?.fresh[0];
  const isFamiliar = (valueOf: (call: NotedCall) => unknown): boolean => {
    const familiar = sum(pairs, ({ old, fresh }) => {
      const seen = new Set(old.map((call) => unboxed(valueOf(call))));
      return fresh.filter((call) => seen.has(unboxed(valueOf(call)))).length;
    });
    return familiar > calls / 2;
  };
  const inputs = sample && chooseInputs(traced.setting.file, sample, isFamiliar);
  if (!inputs) return undefined;
  const hits = pairs.flatMap(({ old, fresh }) => {
    const seen = new ByIdentity<true>();
    for (const call of old) seen.set(valuesOf(call, inputs), true);
    return fresh.filter((call) => seen.get(valuesOf(call, inputs)));
  });
  return { inputs, hits, calls, runs };
}

/** A view in a list, a pair, a `Maybe` or the like. `lazy` is the way to keep that, and not the model. */
function holdsViews(traced: TracedSteps, value: unknown, depth = 3): boolean {
  if (traced.libraryOf(value) !== "none") return true;
  return depth > 0 && isObject(value) && Object.values(value).some((part) => holdsViews(traced, part, depth - 1));
}

/** The app's function that this call calls, or whose whole result it makes. Nothing for markup inside a larger view. */
function viewOf(call: NotedCall): string | undefined {
  let at: NotedCall | undefined = call;
  while (at && at.result === call.result && !at.site.isOwn) at = at.parent;
  return at && at.result === call.result ? at.site.callee : undefined;
}

export function* gatherUnchanged(traced: TracedSteps, rebuilt: Rebuilt[], repeats: Repeat[]): Generator<void> {
  // The calls of named views that never changed and are sure to take `lazy`. None inside them could do better.
  const settled = new Set<NotedCall>();
  for (const site of traced.costly) {
    yield;
    if (settled.size > 0 && traced.callsOf(site).every((call) => hasAncestorIn(call.parent, settled))) continue;
    const found = lazyArity(site.head) === 0 ? unchangedAt(traced, site) : undefined;
    if (!found || traced.shareOf(found.hits) < LIMITS.leastShare) continue;
    const { inputs, hits, runs } = found;
    const { result } = hits[0]!;
    const library = traced.isDraw ? traced.libraryOf(result) : "none";
    const calls = traced.countOf(site);
    const worker = traced.dominantCallee(site);
    if (library !== "none") {
      const recipe = traced.recipeFor(site, { edit: "lazy", library, ...describeInputs(site, inputs) });
      const hazard = traced.setting.hazards.of(site, recipe, true);
      const showsWorker = worker.isOwn && holdsViews(traced, traced.callsOf(worker)[0]?.result);
      const wrapsWorker = worker !== site && showsWorker && traced.countOf(worker) <= calls;
      const view = wrapsWorker ? undefined : viewOf(hits[0]!);
      const candidate = traced.candidate(view ?? (showsWorker ? worker.callee : site.holder), recipe, runs, {
        hazard,
        removes: hits,
      });
      const fits =
        hazard === "none" &&
        recipe.inputs.length + site.perItem <= LEAST_LAZY &&
        (library === "html" || calls <= LIMITS.maxLazySheets);
      if (fits && site.isOwn && hits.length === found.calls) for (const call of hits) settled.add(call);
      rebuilt.push({ candidate, calls, unchanged: (calls * hits.length) / found.calls, isNamed: view !== undefined });
    } else if (typeof result !== "function" && !holdsViews(traced, result)) {
      const isConstant = site.variables.length + site.perItem === 0;
      const recipe = traced.recipeFor(site, { edit: isConstant ? "hoist" : "keep", ...describeInputs(site, inputs) });
      // The runs that had none before them count for the share as much as the rest.
      const uncompared = traced.runs.flatMap(({ before, after }) =>
        before ? [] : (after.sites.get(site)?.calls ?? []),
      );
      const share = Math.min(1, (traced.shareOf(hits) * traced.runsOf([site]).length) / runs.length);
      const candidate = traced.candidate(worker.callee, recipe, runs, { removes: [...hits, ...uncompared], share });
      repeats.push({
        candidate,
        acrossSteps: true,
        calls,
        places: 1,
        noted: calls,
        distinct: calls,
        isConstant,
        callsOwnCode: site.isOwn,
        inView: traced.isDraw,
        inSort: false,
        variesByFunction: false,
      });
    }
  }
}
