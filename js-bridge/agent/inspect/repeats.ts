/** Calls that are made again with the same inputs within one step. */
import type { Repeat } from "../../protocol/evidence.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { lazyArity } from "../../rewrite/code/calls.ts";
import { ByIdentity, unboxed } from "../rerun/values.ts";
import { type Inputs, remembering } from "../treat/reuse.ts";
import { chooseInputs, describeInputs, valuesOf } from "./inputs.ts";
import { callersOf, LEAST_SHARE, type Scene, sum } from "./scene.ts";
import type { NotedCall } from "./trace.ts";

/** For each run, the calls that these sites made. */
const callsByRun = (scene: Scene, sites: CallSite[]): NotedCall[][] =>
  scene.runsOf(sites).map(({ after }) => sites.flatMap((site) => after.sites.get(site)?.calls ?? []));

function inputsWithin(scene: Scene, byRun: NotedCall[][]): Inputs | undefined {
  const calls = sum(byRun, ({ length }) => length);
  const sample = byRun.at(-1)![0];
  if (!sample || calls < 2 * byRun.length) return undefined;
  return chooseInputs(scene.setting.file, sample, (valueOf) => {
    return sum(byRun, (run) => new Set(run.map((call) => unboxed(valueOf(call)))).size) <= calls / 2;
  });
}

/** The sites that call one top-level function of the app's with all its arguments, if there are several. */
function namesakesOf(scene: Scene, site: CallSite): CallSite[] {
  const arity = ({ args, perItem }: CallSite): number => args.length + perItem;
  const isAlike = (other: CallSite): boolean => other.callee === site.callee && arity(other) === arity(site);
  return site.isOwn && !site.unit.bindings.of.has(site.head)
    ? [site, ...scene.sites().filter((other) => other !== site && isAlike(other))]
    : [site];
}

/** Whether a call is made while a sort that is written in the same definition runs. */
const isInSort = (call: NotedCall): boolean =>
  [...callersOf(call)].some(({ site }) => site.unit === call.site.unit && /^List\.sort(By|With)$/.test(site.callee));

export function* gatherRepeats(scene: Scene, repeats: Repeat[]): Generator<void> {
  const done = new Set<CallSite>();
  for (const site of scene.costly) {
    yield;
    if (done.has(site) || lazyArity(site.head) > 0) continue;
    const group = namesakesOf(scene, site);
    const shared = group.length > 1 ? inputsWithin(scene, callsByRun(scene, group)) : undefined;
    const sites = shared?.isDirect ? group : [site];
    const byRun = callsByRun(scene, sites);
    const inputs = shared?.isDirect ? shared : inputsWithin(scene, byRun);
    if (!inputs || typeof byRun.at(-1)![0]!.result === "function") continue;
    for (const one of sites) done.add(one);

    const again = byRun.flatMap((run) => {
      const seen = new ByIdentity<true>();
      return run.filter((call) => seen.get(valuesOf(call, inputs)) ?? (seen.set(valuesOf(call, inputs), true), false));
    });
    const noted = sum(byRun, ({ length }) => length);
    if (again.length < noted / 2 || scene.shareOf(again) < LEAST_SHARE) continue;
    const distinct = (noted - again.length) / byRun.length;
    const isConstant = sites.every(({ variables, perItem }) => variables.length + perItem === 0);
    const inSort = isInSort(again[0]!);
    const isOneSite = sites.filter((one) => again.some((call) => call.site === one)).length === 1;
    const edit = isOneSite && (inSort || (site.perItem === 0 && (isConstant || distinct < 1.5))) ? "hoist" : "none";
    const subject = scene.subject(
      scene.dominantCallee(site).callee,
      scene.recipeFor(site, { edit, ...describeInputs(site, inputs) }),
      scene.runsOf(sites),
      { treatment: remembering(sites, inputs, false), removes: again },
    );
    const calls = sum(sites, (one) => scene.countOf(one));
    repeats.push({
      subject,
      acrossSteps: false,
      calls,
      places: sites.length,
      noted: noted / byRun.length,
      distinct,
      isConstant,
      callsOwnCode: site.isOwn,
      inView: scene.isDraw,
      inSort,
    });
  }
}
