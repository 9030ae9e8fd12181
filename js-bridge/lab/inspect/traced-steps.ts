/** The traces of steps that are alike, and the making of candidates from them. */
import type { Scope } from "../../protocol/hooks.ts";
import type { Candidate, Cut, Dependencies } from "../../protocol/evidence.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { CallCost, OtherCall, Recipe, ViewLibrary } from "../../protocol/results.ts";
import { type CallSite, mentionsOf } from "../../rewrite/code/call-sites.ts";
import { lazyArity } from "../../rewrite/code/calls.ts";
import type { CompiledFile } from "../../rewrite/code/compiled-file.ts";
import { isObject } from "../../agent/hooks/elm.ts";
import type { Step } from "../../agent/steps/kept-steps.ts";
import type { ViewLibraries } from "../run/view-libraries.ts";
import type { Hazards } from "./hazards.ts";
import type { NotedCall, Trace, Tracer } from "./trace.ts";

export interface Run {
  step: Step;
  /** For a draw, the one before it with every lazy view run. For an update, the one inspected before it. */
  before: Trace | undefined;
  after: Trace;
}

/** A candidate, and what the lab needs to prove it. */
export interface CandidateCalls {
  candidate: Candidate;
  /** The steps to time, each with the one that must be run before it, if any. */
  steps: { step: Step; earlier: Step | undefined }[];
  /** The calls that the fix would take away, or `"draw"` for all of them. */
  removes: NotedCall[] | "draw";
}

export const NO_RECIPE: Recipe = {
  edit: "none",
  holder: "",
  callee: "",
  ordinal: 0,
  mentions: [],
  eachItem: false,
  library: "none",
  kept: [],
  inputs: [],
  moved: [],
  fieldsAreNamed: true,
  keyType: "",
  others: [],
  keyPath: [],
  fieldOrder: "unknown",
  guarded: false,
  itemArguments: 0,
  lifted: [],
  fused: false,
  height: 0,
  skipsFields: false,
  group: "",
  spacings: [],
};

/** A call that a fix changes as well as its own. */
export const otherCall = ({ holder, callee, ordinal }: CallSite, variable = ""): OtherCall => ({
  holder,
  callee,
  ordinal,
  variable,
});

export const sum = <T>(items: T[], amount: (item: T) => number): number =>
  items.reduce((total, item) => total + amount(item), 0);

export interface Setting {
  file: CompiledFile;
  /** Of a version that is not watched. */
  scope: Scope;
  cutOf: (graph: Dependencies) => Cut;
  libraries: ViewLibraries;
  tracer: Tracer;
  hazards: Hazards;
  /** Of the whole inspection. A candidate's key is its place here. */
  candidates: CandidateCalls[];
}

export class TracedSteps {
  readonly setting: Setting;
  readonly runs: Run[];
  readonly isDraw: boolean;
  readonly work: number;
  /** The sites that took a share of the work worth looking at, the costliest first. */
  readonly costly: CallSite[];
  private readonly shares: Map<CallSite, number>;
  private readonly calls = new Map<CallSite, NotedCall[]>();
  private readonly inside = new Map<CallSite, Map<CallSite, number>>();

  constructor(setting: Setting, runs: Run[]) {
    this.setting = setting;
    this.runs = runs;
    this.isDraw = runs[0]!.step.kind === "draw";
    this.work = sum(runs, ({ after }) => after.work);
    const shares = (this.shares = new Map(this.sites().map((site) => [site, this.shareOf(this.allOf(site))])));
    this.costly = [...shares.keys()]
      .filter((site) => shares.get(site)! >= LIMITS.leastShare)
      .sort((a, b) => shares.get(b)! - shares.get(a)!);
    for (const { site, parent, work } of this.sites().flatMap((one) => this.allOf(one))) {
      if (!parent) continue;
      const times = this.inside.get(parent.site) ?? new Map<CallSite, number>();
      this.inside.set(parent.site, times.set(site, (times.get(site) ?? 0) + work));
    }
  }

  sites(): CallSite[] {
    return [...new Set(this.runs.flatMap(({ after }) => [...after.sites.keys()]))];
  }

  callsOf(site: CallSite): NotedCall[] {
    if (!this.calls.has(site))
      this.calls.set(
        site,
        this.runs.flatMap(({ after }) => after.sites.get(site)?.calls ?? []),
      );
    return this.calls.get(site)!;
  }

  /** With a lazy site's bodies. */
  allOf(site: CallSite): NotedCall[] {
    return [...this.callsOf(site), ...this.runs.flatMap(({ after }) => after.sites.get(site)?.bodies ?? [])];
  }

  /** In one of the runs that reached it, on average. */
  countOf(site: CallSite): number {
    return sum(this.runs, ({ after }) => after.sites.get(site)?.count ?? 0) / this.runsOf([site]).length;
  }

  runsOf(sites: CallSite[]): Run[] {
    return this.runs.filter(({ after }) => sites.some((site) => after.sites.has(site)));
  }

  /** A call inside another of them counts once, and each stands for its part of its site's unnoted calls. */
  shareOf(calls: NotedCall[]): number {
    const isInside = amongCallers(calls, this.setting.tracer.newMarks());
    let [total, latest, scale]: [number, CallSite | undefined, number] = [0, undefined, 0];
    for (const { site, parent, work, later } of calls) {
      if (site !== latest) [latest, scale] = [site, this.scaleOf(site)];
      // A lazy view runs after the call that made its node has returned.
      if (!isInside(parent?.site === site && lazyArity(site.head) > 0 ? parent.parent : parent))
        total += (work + later) * scale;
    }
    return Math.min(1, total / (this.work || 1));
  }

  /** How many calls each noted one stands for. */
  private scaleOf(site: CallSite): number {
    return sum(this.runs, ({ after }) => after.sites.get(site)?.count ?? 0) / Math.max(1, this.callsOf(site).length);
  }

  shareOfSite(site: CallSite): number {
    return this.shares.get(site) ?? 0;
  }

  /** For the figures beside the source. */
  costs(): CallCost[] {
    // A call's own time is without the calls that are written in its arguments, such as the earlier steps of a pipeline.
    const ownOf = (site: CallSite): number => {
      const inner = [...(this.inside.get(site) ?? [])].filter(([other]) => other.unit === site.unit);
      const noted = sum(this.allOf(site), ({ work }) => work) - sum(inner, ([, work]) => work);
      return Math.max(0, noted) * this.scaleOf(site);
    };
    const owns = new Map(this.sites().map((site) => [site, ownOf(site)]));
    const [inLines, inCalls] = [new Map<string, number>(), new Map<string, number>()];
    for (const [site, work] of owns) {
      inLines.set(site.holder, (inLines.get(site.holder) ?? 0) + work);
      if (site.callee !== site.holder) inCalls.set(site.callee, (inCalls.get(site.callee) ?? 0) + work);
    }
    // A definition also spends time on what is no call, which only its callers' times show.
    const timeOf = (holder: string): number => Math.max(inLines.get(holder)!, inCalls.get(holder) ?? 0) || 1;
    return [...this.shares]
      .filter(([, share]) => share >= LIMITS.leastListedShare)
      .sort(([, a], [, b]) => b - a)
      .slice(0, LIMITS.maxListedCalls)
      .map(([site, share]) => ({
        call: this.recipeFor(site, {}),
        inDraw: this.isDraw,
        count: this.countOf(site),
        share,
        ofHolder: Math.max(Number.EPSILON, owns.get(site)! / timeOf(site.holder)),
      }));
  }

  libraryOf(value: unknown): ViewLibrary {
    const origin = isObject(value) ? this.setting.tracer.origins.get(value) : undefined;
    return this.setting.libraries.of(value, origin && "site" in origin ? origin.site.callee : "");
  }

  /** Goes down from a library's function, through the calls in its arguments, to the one that does the work. */
  dominantCallee(site: CallSite): CallSite {
    const passed = new Set<CallSite>();
    let at = site;
    while (!at.isOwn && !passed.has(at)) {
      passed.add(at);
      const [inner, work = 0] =
        [...(this.inside.get(at) ?? [])].filter(([one]) => one.unit === site.unit).sort(([, a], [, b]) => b - a)[0] ??
        [];
      if (!inner || work < LIMITS.dominantShare * sum(this.allOf(at), (call) => call.work)) break;
      at = inner;
    }
    return at;
  }

  /** The function that does a call's work. Of those that `>>` or `<<` joins, it is the one whose calls take longest. */
  workerOf(site: CallSite): string {
    const dominant = this.dominantCallee(site);
    if (!dominant.callee.startsWith("Basics.compose")) return dominant.callee;
    const times = new Map<string, number>();
    for (const [{ holder }, work] of this.inside.get(dominant) ?? [])
      times.set(holder, (times.get(holder) ?? 0) + work);
    return [...times].sort(([, a], [, b]) => b - a)[0]?.[0] ?? dominant.callee;
  }

  recipeFor(site: CallSite, details: Partial<Recipe>): Recipe {
    const fieldsAreNamed = this.setting.file.manifest.mode !== "optimize";
    const { holder, callee, ordinal, perItem } = site;
    return {
      ...NO_RECIPE,
      holder,
      callee,
      ordinal,
      eachItem: perItem > 0,
      itemArguments: perItem,
      mentions: mentionsOf(site, fieldsAreNamed),
      fieldsAreNamed,
      ...details,
    };
  }

  /** `runs` are those that showed it. By default it has no hazard, and can be treated if its recipe has an edit. */
  candidate(
    name: string,
    recipe: Recipe,
    runs: Run[],
    {
      removes,
      ...given
    }: Pick<CandidateCalls, "removes"> & Partial<Pick<Candidate, "share" | "treatable" | "hazard" | "isIndirect">>,
  ): Candidate {
    const { candidates } = this.setting;
    const candidate: Candidate = {
      key: candidates.length,
      function: name,
      recipe,
      step: runs.at(-1)!.step.serial,
      steps: runs.length,
      share: given.share ?? (removes === "draw" ? 1 : this.shareOf(removes)),
      within: [],
      treatable: given.treatable ?? recipe.edit !== "none",
      hazard: given.hazard ?? "none",
      isIndirect: given.isIndirect ?? false,
    };
    // A fix is timed on all steps that are alike, since it may not help each of them.
    const timed = runs.every(({ before }) => before) ? this.runs.filter(({ before }) => before) : this.runs;
    const steps = timed.map((run) => ({ step: run.step, earlier: this.runs[this.runs.indexOf(run) - 1]?.step }));
    candidates.push({ candidate, steps, removes });
    return candidate;
  }
}

/** The calls that were running when this one was made, the nearest first. */
export function* callersOf(call: NotedCall): Generator<NotedCall> {
  for (let at = call.parent; at; at = at.parent) yield at;
}

export function hasAncestorIn(from: NotedCall | undefined, calls: Set<NotedCall>): boolean {
  for (let at = from; at; at = at.parent) if (calls.has(at)) return true;
  return false;
}

/** `hasAncestorIn` for many calls, which have most of their callers in common. */
function amongCallers(calls: NotedCall[], [yes, no]: [number, number]): (from: NotedCall | undefined) => boolean {
  for (const call of calls) call.mark = yes;
  return (from) => {
    let end = from;
    while (end && end.mark !== yes && end.mark !== no) end = end.parent;
    const mark = end?.mark ?? no;
    for (let at = from; at && at !== end; at = at.parent) at.mark = mark;
    return mark === yes;
  };
}

/** Fills in `within`, for the candidates that some steps showed. */
export function findOverlaps(candidates: CandidateCalls[]): void {
  const MAX_COMPARED = 300;
  const removers = new Map<NotedCall, number[]>();
  candidates.forEach(({ removes }, i) => {
    for (const call of removes === "draw" ? [] : removes) removers.set(call, [...(removers.get(call) ?? []), i]);
  });
  for (const { candidate, removes } of candidates) {
    if (removes === "draw" || removes.length === 0) continue;
    const stride = Math.ceil(removes.length / MAX_COMPARED);
    const some = removes.filter((_, i) => i % stride === 0);
    const outers = candidates.map((one) => ({ ...one.candidate, taken: one.removes === "draw" ? some : [] }));
    for (const call of some) {
      for (const i of new Set([call, ...callersOf(call)].flatMap((one) => removers.get(one) ?? [])))
        outers[i]!.taken.push(call);
    }
    const others = outers.filter(({ key }) => key !== candidate.key);
    const isMost = (calls: NotedCall[]): boolean => new Set(calls).size > LIMITS.overlapShare * some.length;
    // A helper's results need not be kept if several lazy views take most of its calls between them.
    const isKept = /^(keep|remember)$/.test(candidate.recipe.edit);
    const views = others.filter(
      ({ recipe, hazard, taken }) => isKept && recipe.edit === "lazy" && hazard === "none" && taken.length > 0,
    );
    const shared = isMost(views.flatMap(({ taken }) => taken)) ? views : [];
    candidate.within.push(
      ...others.filter((outer) => isMost(outer.taken) || shared.includes(outer)).map(({ key }) => key),
    );
  }
}

/** Whether a call is made while a sort that is written in the same definition runs. */
export const isInSort = (call: NotedCall): boolean =>
  [...callersOf(call)].some(({ site }) => site.unit === call.site.unit && /^List\.sort(By|With)$/.test(site.callee));
