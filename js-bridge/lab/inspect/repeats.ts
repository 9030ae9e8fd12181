/** Calls that are made again with the same inputs within one step. */
import type { Repeat } from "../../protocol/evidence.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { lazyArity } from "../../rewrite/code/calls.ts";
import { isObject } from "../../agent/hooks/elm.ts";
import { ByIdentity } from "../../agent/hooks/values.ts";
import { describeInputs, isDirect } from "../fixes/inputs.ts";
import { chooseInputs, type Chosen } from "./inputs.ts";
import { isInSort, otherCall, type TracedSteps, sum } from "./traced-steps.ts";
import type { NotedCall } from "./trace.ts";

/** For each run, the calls that these sites made. */
const callsByRun = (traced: TracedSteps, sites: CallSite[]): NotedCall[][] =>
  traced.runsOf(sites).map(({ after }) => sites.flatMap((site) => after.sites.get(site)?.calls ?? []));

function repeatedAmong(calls: NotedCall[], valuesOf: Chosen["valuesOf"]): NotedCall[] {
  const seen = new ByIdentity<true>();
  return calls.filter((call) => seen.get(valuesOf(call)) ?? (seen.set(valuesOf(call), true), false));
}

function inputsWithin(traced: TracedSteps, byRun: NotedCall[][]): Chosen | undefined {
  const calls = sum(byRun, ({ length }) => length);
  const sample = byRun.at(-1)![0];
  if (!sample || calls < 2 * byRun.length) return undefined;
  return chooseInputs(traced, sample, (valuesOf) => {
    const again = sum(byRun, (run) => repeatedAmong(run, valuesOf).length);
    // Of two calls with one input, only the second is a repeat, but it is the same in both.
    return again >= calls / 2 ? 1 : again / calls;
  });
}

/** The sites that call one top-level function of the app's with all its arguments, if there are several. */
function namesakesOf(traced: TracedSteps, site: CallSite): CallSite[] {
  const arity = ({ args, perItem }: CallSite): number => args.length + perItem;
  const isAlike = (other: CallSite): boolean => other.callee === site.callee && arity(other) === arity(site);
  return site.isOwn && !site.unit.bindings.of.has(site.head)
    ? [site, ...traced.sites().filter((other) => other !== site && isAlike(other))]
    : [site];
}

/** What a function that came as an argument does cannot be seen in the code. */
const takesFunction = ({ site, variables }: NotedCall): boolean =>
  site.variables.some(({ init }, i) => !init && typeof variables[i] === "function");

/** A parser or a decoder is a function in a constructor. */
const isCode = (value: unknown): boolean =>
  typeof value === "function" || (isObject(value) && "$" in value && typeof value["a"] === "function");

function variesByFunction(calls: NotedCall[], { valuesOf }: Chosen): boolean {
  const first = valuesOf(calls[0]!);
  return calls.some((call) => valuesOf(call).some((value, i) => value !== first[i] && isCode(value)));
}

export function* gatherRepeats(traced: TracedSteps, repeats: Repeat[]): Generator<void> {
  const done = new Set<CallSite>();
  for (const site of traced.costly) {
    yield;
    if (done.has(site) || lazyArity(site.head) > 0) continue;
    const group = namesakesOf(traced, site);
    const shared = group.length > 1 ? inputsWithin(traced, callsByRun(traced, group)) : undefined;
    const sites = shared && isDirect(site, shared) ? group : [site];
    const byRun = callsByRun(traced, sites);
    const inputs = sites === group ? shared : inputsWithin(traced, byRun);
    if (!inputs || typeof byRun.at(-1)![0]!.result === "function") continue;
    for (const one of sites) done.add(one);

    const again = byRun.flatMap((run) => repeatedAmong(run, inputs.valuesOf));
    const noted = sum(byRun, ({ length }) => length);
    if (again.length < noted / 2 || traced.shareOf(again) < LIMITS.leastShare) continue;
    const distinct = (noted - again.length) / byRun.length;
    const isConstant = sites.every(({ variables, perItem }) => variables.length + perItem === 0);
    const inSort = isInSort(again[0]!);
    const isHoisted =
      again.every((call) => call.site === site) && (inSort || (site.perItem === 0 && (isConstant || distinct < 1.5)));
    const { hazards } = traced.setting;
    const recipe = traced.recipeFor(site, {
      edit: isHoisted ? "hoist" : "remember",
      others: isHoisted ? [] : sites.slice(1).map((other) => otherCall(other)),
      // A constant has been worked out once, so it always can be.
      guarded: !isConstant && (takesFunction(again[0]!) || !hazards.isTotal(site.unit, site.node)),
      ...describeInputs(traced.setting.file, site, inputs),
    });
    const candidate = traced.candidate(traced.workerOf(site), recipe, traced.runsOf(sites), {
      removes: again,
      // Elm does not diff a node that it has shown before, so a view that becomes a constant is skipped like a lazy one.
      hazard: hazards.of(site, recipe, isHoisted && isConstant),
    });
    const calls = sum(sites, (one) => traced.countOf(one));
    repeats.push({
      candidate,
      acrossSteps: false,
      calls,
      places: sites.length,
      noted: noted / byRun.length,
      distinct,
      isConstant,
      callsOwnCode: site.isOwn,
      inView: traced.isDraw,
      inSort,
      variesByFunction: variesByFunction(byRun.at(-1)!, inputs),
    });
  }
}
