/** Calls that had the inputs of the step before: views that could be lazy, and other work that could be kept. */
import type { Hazard, Rebuilt, Repeat } from "../../protocol/evidence.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Recipe } from "../../protocol/results.ts";
import { ancestorsOf, elmNameOf, isTemporary } from "../../rewrite/code/bindings.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { lazyArity } from "../../rewrite/code/calls.ts";
import { isObject } from "../../agent/hooks/elm.ts";
import { ByIdentity } from "../../agent/hooks/values.ts";
import { hasOnlyUnheardFields } from "../compare/behaviour.ts";
import { describeInputs, isDirect } from "../fixes/inputs.ts";
import { groupOf } from "./groups.ts";
import { chooseInputs, type Chosen } from "./inputs.ts";
import { hasAncestorIn, type Run, type TracedSteps, sum } from "./traced-steps.ts";
import type { NotedCall } from "./trace.ts";

const MOST_INPUTS = {
  html: LIMITS.mostLazyOfHtml,
  "elm-ui": LIMITS.mostLazyOfElmUi,
  "elm-css": LIMITS.mostLazyOfElmCss,
  none: undefined,
};

export interface Unchanged {
  inputs: Chosen;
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
  const familiarBy = (valuesOf: Chosen["valuesOf"]): NotedCall[] =>
    pairs.flatMap(({ old, fresh }) => {
      const seen = new ByIdentity<true>();
      for (const call of old) seen.set(valuesOf(call), true);
      return fresh.filter((call) => seen.get(valuesOf(call)));
    });
  const library = sample && traced.isDraw ? traced.libraryOf(sample.result) : "none";
  const sameOf = (valuesOf: Chosen["valuesOf"]): number => familiarBy(valuesOf).length / calls;
  const inputs = sample && chooseInputs(traced, sample, sameOf, MOST_INPUTS[library]);
  return inputs && { inputs, hits: familiarBy(inputs.valuesOf), calls, runs };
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

/** The calls of the `List.map` that makes a site's items. */
function earlierMapsOf(traced: TracedSteps, { feeder }: CallSite): NotedCall[] {
  return traced.sites().flatMap((site) => (site.args[0] === feeder ? traced.callsOf(site) : []));
}

/** The other calls of the app's functions in a site's definition. Too cheap alone, they may gain together with it. */
function siblingsOf(traced: TracedSteps, { unit }: CallSite): CallSite[] {
  return traced
    .sites()
    .filter((one) => one.unit === unit && one.isOwn && traced.shareOfSite(one) >= LIMITS.leastSiblingShare);
}

/** The nearest `let` value that it is written in, if any. */
function variableAround({ unit: { bindings }, node }: CallSite): string {
  const variables = [...ancestorsOf(bindings, node)].flatMap((one) =>
    one.type === "VariableDeclarator" ? (bindings.of.get(one.id) ?? []) : [],
  );
  const nearest = variables.find((one) => !isTemporary(one));
  return nearest ? elmNameOf(nearest) : "";
}

function hazardOfLazy(traced: TracedSteps, recipe: Recipe, hits: NotedCall[]): Hazard {
  const { hazards, libraries, scope } = traced.setting;
  const { site, result } = hits.at(-1)!;
  const hazard = hazards.of(site, recipe, true);
  const mayBeOffered = hazard === "controlled-field" && traced.countOf(site) === 1;
  if (!mayBeOffered || hazards.of(site, recipe, false) === "hover-option") return hazard;
  return hasOnlyUnheardFields(libraries.htmlOf(recipe.library, result, scope)) ? "unheard-field" : hazard;
}

export function* gatherUnchanged(traced: TracedSteps, rebuilt: Rebuilt[], repeats: Repeat[]): Generator<void> {
  // The calls of named views that never changed and are sure to take `lazy`. None inside them could do better.
  const settled = new Set<NotedCall>();
  const fed = traced.sites().filter((site) => traced.costly.some(({ node }) => node === site.feeder));
  const sites = new Set([...fed, ...traced.costly]);
  for (const site of sites) {
    yield;
    if (settled.size > 0 && traced.callsOf(site).every((call) => hasAncestorIn(call.parent, settled))) continue;
    const found = lazyArity(site.head) === 0 ? unchangedAt(traced, site) : undefined;
    if (!found || found.hits.length === 0) continue;
    const { inputs, hits, runs } = found;
    const removes = [...hits, ...(inputs.fused ? earlierMapsOf(traced, site) : [])];
    if (traced.shareOf(removes) < LIMITS.leastSiblingShare) continue;
    const { result } = hits[0]!;
    const library = traced.isDraw ? traced.libraryOf(result) : "none";
    // What a text that never changes is made of is better hoisted.
    if (site.callee === "Html.text" && site.variables.length + site.perItem === 0) continue;
    const calls = traced.countOf(site);
    const worker = traced.dominantCallee(site);
    const group = traced.isDraw && library === "none" ? groupOf(traced, hits[0]!, inputs) : undefined;
    if (group) {
      const { isSafe, ...details } = group;
      const recipe = traced.recipeFor(site, {
        edit: "lazy",
        ...details,
        ...describeInputs(traced.setting.file, site, inputs),
      });
      const hazard = isSafe ? traced.setting.hazards.of(site, recipe, true) : "rows-in-place";
      const candidate = traced.candidate(worker.isOwn ? worker.callee : site.holder, recipe, runs, {
        hazard,
        removes,
        isIndirect: inputs.isIndirect,
      });
      const unchanged = (calls * hits.length) / found.calls;
      rebuilt.push({ candidate, calls, unchanged, isNamed: false, sharesFocus: false, variable: "" });
    } else if (library !== "none") {
      const recipe = traced.recipeFor(site, {
        edit: "lazy",
        library,
        ...describeInputs(traced.setting.file, site, inputs),
      });
      const hazard = hazardOfLazy(traced, recipe, hits);
      const showsWorker = worker.isOwn && holdsViews(traced, traced.callsOf(worker)[0]?.result);
      const wrapsWorker = worker !== site && showsWorker && traced.countOf(worker) <= calls;
      const view = wrapsWorker ? undefined : viewOf(hits[0]!);
      const candidate = traced.candidate(view ?? (showsWorker ? worker.callee : site.holder), recipe, runs, {
        hazard,
        removes,
        isIndirect: inputs.isIndirect,
      });
      const fits =
        hazard === "none" &&
        isDirect(site, inputs) &&
        recipe.inputs.length + site.perItem <= MOST_INPUTS[library] &&
        (library === "html" || calls <= LIMITS.maxLazySheets);
      for (const sibling of site.isOwn ? siblingsOf(traced, site) : []) sites.add(sibling);
      if (fits && site.isOwn && hits.length === found.calls) for (const call of hits) settled.add(call);
      rebuilt.push({
        candidate,
        calls,
        unchanged: (calls * hits.length) / found.calls,
        isNamed: view !== undefined,
        sharesFocus: hazard === "unheard-field" && traced.setting.hazards.of(site, recipe, false) === "focus-in-branch",
        variable: variableAround(site),
      });
    } else if (
      traced.shareOf(hits) >= LIMITS.leastShare &&
      typeof result !== "function" &&
      !holdsViews(traced, result)
    ) {
      const isConstant = site.variables.length + site.perItem === 0;
      const recipe = traced.recipeFor(site, {
        edit: isConstant ? "hoist" : "keep",
        ...describeInputs(traced.setting.file, site, inputs),
      });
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
