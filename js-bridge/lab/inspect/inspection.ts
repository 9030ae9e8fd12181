/** Runs one point's steps again under watch, and gathers the evidence. */
import type { Step } from "../../agent/steps/kept-steps.ts";
import type { ElmObject } from "../../agent/hooks/elm.ts";
import type { Clock } from "../../base/clock.ts";
import type { Candidate, Counted, Evidence, Plan, TimedPair } from "../../protocol/evidence.ts";
import type { CallCost, Census, Recipe } from "../../protocol/results.ts";
import { Treatments } from "../fixes/treatments.ts";
import type { Copies } from "../run/copies.ts";
import { type Copy, Rerun, type Treated } from "../run/copy.ts";
import { Instrumenter } from "../run/instrumenter.ts";
import { inSlices, type Slice } from "../run/pace.ts";
import type { PageAccess } from "../run/stage.ts";
import { Staging } from "../run/staging.ts";
import { ViewLibraries } from "../run/view-libraries.ts";
import type { VirtualNode } from "../run/virtual-dom.ts";
import { takeCensus } from "./census.ts";
import { Proofs } from "./proofs.ts";
import { gatherBlocks } from "./blocks.ts";
import { gatherChars } from "./chars.ts";
import { gatherEager } from "./constants.ts";
import { Hazards } from "./hazards.ts";
import { gatherHidden } from "./hidden.ts";
import { gatherIdle } from "./idle.ts";
import { gatherLazyMisses } from "./lazy-misses.ts";
import { gatherReparses } from "./parsers.ts";
import { gatherRepeats } from "./repeats.ts";
import { gatherShifts } from "./rows.ts";
import { gatherScans } from "./scans.ts";
import { senderOf, stopperOf } from "./senders.ts";
import { findOverlaps, type CandidateCalls, NO_RECIPE, type Run, type Setting, TracedSteps } from "./traced-steps.ts";
import { Tracer } from "./trace.ts";
import { gatherTrees } from "./trees.ts";
import { gatherUnchanged } from "./unchanged.ts";
import { gatherUnused } from "./unused.ts";

/** What the page wants done. It is plain data, since it may go to a worker. */
export interface Job {
  point: string;
  plan: Plan;
  /** Those that were in force in the plan's steps. */
  fixes: Recipe[][];
  /** The engine's, of each kind of work. */
  weights: number[];
  /** The largest tree that may be shown on the page. */
  mostNodes: number;
}

export interface Surroundings {
  copies: Copies;
  /** All the kept steps of that file, whichever point they belong to, by their serials. */
  steps: Map<number, Step>;
  clock: Clock;
  slice: Slice;
  nameOf: (msg: unknown) => string;
  /** The engine's choice of a call's inputs. */
  cutOf: Setting["cutOf"];
  page: PageAccess | undefined;
  /** Is told how far a timing has come. */
  onProgress: (share: number) => void;
}

/** An inspection, wherever it runs. `gather` comes first. */
export type Inspector = Pick<Inspection, "gather" | "check" | "time" | "conclude">;

function domUserAmong({ linker }: Copy, functions: string[]): string {
  const own = linker.file.ownDefinitions();
  return functions.find((name) => own.get(name)?.text.includes("$Browser$Dom$")) ?? "";
}

export class Inspection {
  private readonly job: Job;
  private readonly around: Surroundings;
  /** The one that counts its work. */
  private readonly copy: Copy;
  private readonly treatments: Treatments;
  private readonly staging: Staging | undefined;
  private readonly proofs: Proofs;
  private readonly candidates: CandidateCalls[] = [];
  /** Of the calls that matter. */
  private readonly costs: CallCost[] = [];
  private readonly costliest = new Map<boolean, number>();

  private constructor(job: Job, around: Surroundings, counting: Copy) {
    const { linker } = counting;
    const { page, slice, copies } = around;
    this.job = job;
    this.around = around;
    const treatments = (this.treatments = new Treatments(linker.file, around.nameOf));
    const fixes = job.fixes.map((recipes) => treatments.ofAll(recipes));
    this.copy = counting.withFixes(fixes);
    const canStage = page && !linker.file.manifest.diffsInPatch;
    this.staging = canStage ? new Staging(page, linker, slice, job.mostNodes) : undefined;
    const plain = async (): Promise<Copy> => (await copies.plain(slice)).withFixes(fixes);
    this.proofs = new Proofs({ ...around, counting: this.copy, plain, treatments, staging: this.staging });
  }

  static async of(job: Job, around: Surroundings): Promise<Inspection> {
    const counting = await around.copies.counting(around.slice, job.weights);
    return around.slice(() => new Inspection(job, around, counting));
  }

  async gather(): Promise<Evidence> {
    const { copy, staging } = this;
    const { plan } = this.job;
    const { functions, wantsLayout } = plan;
    const [steps, messages] = [this.stepsOf(plan.steps), this.stepsOf(plan.messages)];
    const update = steps.find(({ kind }) => kind === "update");
    const firstScreen = this.stepsOf(plan.firstScreen);
    const { slice, page } = this.around;
    const instrumenter = await inSlices(slice, Instrumenter.ofCalls(copy, functions));
    const tracer = new Tracer(instrumenter, copy.spent);
    const watched = await slice(() => copy.treated(instrumenter.tellingOfCalls(tracer)));
    const setting = {
      file: copy.linker.file,
      scope: copy.scope,
      cutOf: this.around.cutOf,
      libraries: new ViewLibraries(copy.linker.file),
      tracer,
      hazards: new Hazards(copy.linker.file),
      candidates: this.candidates,
    };
    const evidence: Evidence = {
      rebuilt: [],
      misses: [],
      shifts: [],
      repeats: [],
      unused: [],
      scans: [],
      idle: [],
      sheets: [],
      trees: [],
      layoutMs: 0,
      // A step that is no longer kept may have been the one that used a constant.
      eager:
        firstScreen.length === plan.firstScreen.length
          ? await gatherEager(copy, plan.constants, firstScreen, slice)
          : [],
      domUser: wantsLayout ? domUserAmong(copy, functions) : "",
      reparses: [],
      chars: [],
      sender: (update && senderOf(copy.linker, update)) ?? "",
      stopper: (update && stopperOf(copy.linker, update)) ?? NO_RECIPE,
    };

    for (const runs of await this.trace(steps, watched, tracer)) {
      const first = this.candidates.length;
      this.proofs.steps.push(...runs.map(({ step }, i) => ({ step, earlier: runs[i - 1]?.step })));
      const traced = await slice(() => new TracedSteps(setting, runs));
      await slice(() => this.noteCosts(traced));
      await inSlices(slice, gatherUnchanged(traced, evidence.rebuilt, evidence.repeats));
      await inSlices(slice, gatherRepeats(traced, evidence.repeats));
      await inSlices(slice, gatherScans(traced, evidence.scans));
      await gatherUnused(traced, copy, this.treatments, slice, evidence.unused);
      await slice(() => gatherChars(traced, evidence.chars));
      const parses = traced.costly.some(({ callee }) => /^Parser\.(Advanced\.)?run$/.test(callee));
      if (parses || evidence.repeats.some(({ variesByFunction }) => variesByFunction))
        await gatherReparses(traced, copy, slice, evidence.reparses);
      if (traced.isDraw) {
        await inSlices(slice, gatherLazyMisses(traced, evidence.misses));
        await inSlices(slice, gatherShifts(traced, evidence.shifts));
        await inSlices(slice, gatherTrees(traced, evidence.sheets, evidence.trees));
        await gatherHidden(traced, page, slice, evidence.unused);
        if (plan.rendersLong && staging) await gatherBlocks(traced, { copy, slice, staging }, evidence.trees);
        await inSlices(slice, gatherIdle(traced, messages, copy.linker, evidence.idle));
        if (wantsLayout) evidence.layoutMs = await this.timeLayout(runs.at(-1)!.after.output as VirtualNode);
      }
      await slice(() => findOverlaps(this.candidates.slice(first)));
    }
    // A noted call keeps its arguments and its result alive, and with them all that the steps made. Let them go.
    for (const candidate of this.candidates) candidate.removes = [];
    return evidence;
  }

  /** Of one candidate, or of several that are fixed together. `steps` are those of `NextCandidate`. */
  check(members: Candidate[], steps: number[]): Promise<Counted> {
    return this.proofs.check(this.callsOf(members), this.stepsOf(steps));
  }

  /** There are no pairs if it cannot be timed here. */
  time(members: Candidate[], steps: number[]): Promise<TimedPair[]> {
    return this.proofs.time(this.callsOf(members), this.stepsOf(steps));
  }

  /** `wantsPage` is whether something was left undone, because a tree was too large to show on the page. */
  async conclude(): Promise<{ census: Census | undefined; wantsPage: boolean }> {
    const { point, plan } = this.job;
    const functions = [...plan.functions, ...plan.libraries];
    const census = await takeCensus(point, this.copy, this.stepsOf(plan.steps), functions, this.around.slice)
      // The findings stand without it. Its many stack frames can overflow a recursion that fits otherwise.
      .catch(() => undefined);
    return { census: census && { ...census, costs: this.costs }, wantsPage: this.staging?.wasRefused ?? false };
  }

  /** One that the engine has found in the recording, such as a crash, has no steps to time. */
  private callsOf(members: Candidate[]): CandidateCalls[] {
    return members.map((candidate) => ({ steps: [], removes: [], ...this.candidates[candidate.key], candidate }));
  }

  private stepsOf(serials: number[]): Step[] {
    return serials.flatMap((serial) => this.around.steps.get(serial) ?? []);
  }

  /** Of several Msgs, the update and the draw with the most work speak for the point. */
  private noteCosts(traced: TracedSteps): void {
    const { isDraw, work } = traced;
    if (work < (this.costliest.get(isDraw) ?? 0)) return;
    this.costliest.set(isDraw, work);
    this.costs.splice(0, Infinity, ...this.costs.filter(({ inDraw }) => inDraw !== isDraw), ...traced.costs());
  }

  /** Returns the runs, grouped by their kind and Msg. */
  private async trace(steps: Step[], watched: Treated, tracer: Tracer): Promise<Run[][]> {
    const { slice } = this.around;
    const groups = new Map<string, Run[]>();
    // A draw is given the model that the watched update made, whose parts are known by where they were made.
    const remade = new Map<unknown, unknown>();
    for (const step of steps) {
      const runs = groups.get(`${step.kind} ${step.message}`) ?? [];
      const isDraw = step.kind === "draw";
      const rerun = new Rerun(watched, isDraw ? { ...step, model: remade.get(step.model) ?? step.model } : step);
      const primed = await slice(() => tracer.trace(() => rerun.prime()));
      if (isDraw && step.previous && !watched.ownsModels) await slice(() => rerun.check());
      const after = await slice(() => tracer.trace(() => rerun.run()));
      if (step.kind === "update") remade.set((step.result as ElmObject)["a"], (after.output as ElmObject)["a"]);
      const before = isDraw ? step.previous && primed : runs.at(-1)?.after;
      groups.set(`${step.kind} ${step.message}`, [...runs, { step, before, after }]);
    }
    return [...groups.values()];
  }

  private async timeLayout(tree: VirtualNode): Promise<number> {
    const [inert] = (await this.staging?.prepare(tree)) ?? [];
    if (!inert) return 0;
    const { page } = this.staging!;
    return Math.max(this.around.clock.resolution, Math.min(await page.layOut(inert), await page.layOut(inert)));
  }
}
