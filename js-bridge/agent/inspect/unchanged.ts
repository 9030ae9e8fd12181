/** Calls that had the inputs of the step before: views that could be lazy, and other work that could be kept. */
import type { Rebuilt, Repeat } from "../../protocol/evidence.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { lazyArity } from "../../rewrite/code/calls.ts";
import { isObject } from "../hooks/elm.ts";
import { ByIdentity, unboxed } from "../rerun/values.ts";
import { type Inputs, lazyOn, remembering } from "../treat/reuse.ts";
import { chooseInputs, describeInputs, valuesOf } from "./inputs.ts";
import { hasAncestorIn, LEAST_SHARE, type Run, type Scene, sum } from "./scene.ts";
import type { NotedCall } from "./trace.ts";

export interface Unchanged {
  inputs: Inputs;
  /** The calls whose inputs the step before had too, and the runs that could be compared with one. */
  hits: NotedCall[];
  calls: number;
  runs: Run[];
}

export function unchangedAt(scene: Scene, site: CallSite): Unchanged | undefined {
  const runs = scene.runsOf([site]).filter(({ before }) => before);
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
  const inputs = sample && chooseInputs(scene.setting.file, sample, isFamiliar);
  if (!inputs) return undefined;
  const hits = pairs.flatMap(({ old, fresh }) => {
    const seen = new ByIdentity<true>();
    for (const call of old) seen.set(valuesOf(call, inputs), true);
    return fresh.filter((call) => seen.get(valuesOf(call, inputs)));
  });
  return { inputs, hits, calls, runs };
}

/** A view in a list, a pair, a `Maybe` or the like. `lazy` is the way to keep that, and not the model. */
function holdsViews(scene: Scene, value: unknown, depth = 3): boolean {
  if (scene.libraryOf(value) !== "none") return true;
  return depth > 0 && isObject(value) && Object.values(value).some((part) => holdsViews(scene, part, depth - 1));
}

/** The app's function that this call calls, or whose whole result it makes. Nothing for markup inside a larger view. */
function viewOf(call: NotedCall): string | undefined {
  let at: NotedCall | undefined = call;
  while (at && at.result === call.result && !at.site.isOwn) at = at.parent;
  return at && at.result === call.result ? at.site.callee : undefined;
}

export function* gatherUnchanged(scene: Scene, rebuilt: Rebuilt[], repeats: Repeat[]): Generator<void> {
  // The calls of named views that never changed. No `lazy` inside one could do better than one around it.
  const settled = new Set<NotedCall>();
  for (const site of scene.costly) {
    yield;
    if (settled.size > 0 && scene.callsOf(site).every((call) => hasAncestorIn(call.parent, settled))) continue;
    const found = lazyArity(site.head) === 0 ? unchangedAt(scene, site) : undefined;
    if (!found || scene.shareOf(found.hits) < LEAST_SHARE) continue;
    const { inputs, hits, runs } = found;
    const { result } = hits[0]!;
    const library = scene.isDraw ? scene.libraryOf(result) : "none";
    const calls = scene.countOf(site);
    const worker = scene.dominantCallee(site);
    if (library !== "none") {
      const recipe = scene.recipeFor(site, { edit: "lazy", library, ...describeInputs(site, inputs) });
      const treatment = lazyOn(site, inputs, scene.makersFor(library));
      const showsWorker = worker.isOwn && holdsViews(scene, scene.callsOf(worker)[0]?.result);
      const wrapsWorker = worker !== site && showsWorker && scene.countOf(worker) <= calls;
      const view = wrapsWorker ? undefined : viewOf(hits[0]!);
      const subject = scene.subject(view ?? (showsWorker ? worker.callee : site.holder), recipe, runs, {
        treatment,
        removes: hits,
      });
      if (site.isOwn && hits.length === found.calls) for (const call of hits) settled.add(call);
      rebuilt.push({ subject, calls, unchanged: (calls * hits.length) / found.calls, isNamed: view !== undefined });
    } else if (typeof result !== "function" && !holdsViews(scene, result)) {
      const isConstant = site.variables.length + site.perItem === 0;
      const recipe = scene.recipeFor(site, { edit: isConstant ? "hoist" : "none", ...describeInputs(site, inputs) });
      const treatment = remembering([site], inputs, true);
      // The runs that had none before them count for the share as much as the rest.
      const uncompared = scene.runs.flatMap(({ before, after }) =>
        before ? [] : (after.sites.get(site)?.calls ?? []),
      );
      const share = Math.min(1, (scene.shareOf(hits) * scene.runsOf([site]).length) / runs.length);
      const subject = scene.subject(
        worker.callee,
        recipe,
        runs,
        { treatment, removes: [...hits, ...uncompared] },
        share,
      );
      repeats.push({
        subject,
        acrossSteps: true,
        calls,
        places: 1,
        noted: calls,
        distinct: calls,
        isConstant,
        callsOwnCode: site.isOwn,
        inView: scene.isDraw,
        inSort: false,
      });
    }
  }
}
