/** Runs one point's steps again under watch, gathers the evidence, and times the treatments that the rules ask for. */
import type { Clock } from "../../base/clock.ts";
import type { Difference, Evidence, Plan, Proof } from "../../protocol/evidence.ts";
import type { CallCost } from "../../protocol/results.ts";
import type { ElmObject } from "../../agent/hooks/elm.ts";
import { type Behaviour, differenceBetween, type Drawn, repeatedKeysIn } from "../compare/behaviour.ts";
import { Treatments } from "../fixes/treatments.ts";
import { type Copy, Rerun, type Treated } from "../run/copy.ts";
import { Instrumenter } from "../run/instrumenter.ts";
import type { Step } from "../../agent/steps/kept-steps.ts";
import { inSlices, type Slice } from "../run/pace.ts";
import { type Contender, type Match, timePairs } from "../run/pairs.ts";
import { inert, Stage } from "../run/stage.ts";
import { combined, type Treatment, UNTREATED } from "../run/treatment.ts";
import { ViewLibraries } from "../run/view-libraries.ts";
import { sheetOf, type VirtualNode, walk } from "../run/virtual-dom.ts";
import { gatherBlocks } from "./blocks.ts";
import { gatherChars } from "./chars.ts";
import { gatherEager } from "./constants.ts";
import { Hazards } from "./hazards.ts";
import { gatherHidden } from "./hidden.ts";
import { gatherIdle, senderOf } from "./idle.ts";
import { gatherLazyMisses } from "./lazy-misses.ts";
import { gatherReparses } from "./parsers.ts";
import { gatherRepeats } from "./repeats.ts";
import { gatherShifts } from "./rows.ts";
import { gatherScans } from "./scans.ts";
import { findOverlaps, type CandidateCalls, type Run, type Setting, TracedSteps } from "./traced-steps.ts";
import { Tracer } from "./trace.ts";
import { gatherTrees } from "./trees.ts";
import { gatherUnchanged } from "./unchanged.ts";
import { gatherUnused } from "./unused.ts";

const EFFORT = { warmUps: 1, least: 3, most: 12, ms: 400 };
/** Two, since one Msg often undoes what it did the time before. */
const TIMED_STEPS = 2;

export interface Surroundings {
  copy: Copy;
  clock: Clock;
  slice: Slice;
  nameOf: (msg: unknown) => string;
  /** The engine's choice of a call's inputs. */
  cutOf: Setting["cutOf"];
  /** All the kept draws of the copy's file, whichever point they belong to. */
  draws: Step[];
  /** Where a `Stage` may be put. There is none without a page. */
  stageParent: ParentNode | undefined;
}

interface Checked {
  rerun: Rerun;
  behaviour: Behaviour;
}

function domUserAmong({ linker }: Copy, functions: string[]): string {
  const own = linker.file.ownDefinitions();
  return functions.find((name) => own.get(name)?.text.includes("$Browser$Dom$")) ?? "";
}

export class Inspection {
  /** Of the calls that matter, once the evidence has been gathered. */
  readonly costs: CallCost[] = [];
  private readonly around: Surroundings;
  private readonly candidates: CandidateCalls[] = [];
  private readonly controls = new Map<Step, Checked>();
  private readonly costliest = new Map<boolean, number>();
  private readonly treatments: Treatments;
  /** Every inspected step, with the one before it of its kind and Msg. */
  private readonly steps: CandidateCalls["steps"] = [];
  private untreated: Treated | undefined;
  private stage: Stage | undefined;

  constructor(around: Surroundings) {
    this.around = around;
    this.treatments = new Treatments(around.copy.linker.file, around.nameOf);
  }

  /** `stepsOf` gives those of some serials that are kept. */
  async gather(plan: Plan, stepsOf: (serials: number[]) => Step[]): Promise<Evidence> {
    const { functions, wantsLayout } = plan;
    const [steps, messages, firstScreen] = [stepsOf(plan.steps), stepsOf(plan.messages), stepsOf(plan.firstScreen)];
    const { copy, slice, clock } = this.around;
    const instrumenter = await inSlices(slice, Instrumenter.ofCalls(copy, functions));
    const tracer = new Tracer(instrumenter, clock);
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
      sender: senderOf(copy.linker, steps.find(({ kind }) => kind === "update")?.message ?? "") ?? "",
    };

    for (const runs of await this.trace(steps, watched, tracer)) {
      const first = this.candidates.length;
      this.steps.push(...runs.map(({ step }, i) => ({ step, earlier: runs[i - 1]?.step })));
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
        await inSlices(slice, gatherHidden(traced, this.around.stageParent !== undefined, evidence.unused));
        if (plan.rendersLong && this.around.stageParent)
          await gatherBlocks(traced, { ...this.around, stageFor: (tree) => this.stageFor(tree) }, evidence.trees);
        await inSlices(slice, gatherIdle(traced, messages, copy.linker, evidence.idle));
        if (wantsLayout) evidence.layoutMs = await this.timeLayout(runs.at(-1)!.after.output as VirtualNode);
      }
      await slice(() => findOverlaps(this.candidates.slice(first)));
    }
    // A noted call keeps its arguments and its result alive, and with them all that the steps made. Let them go.
    for (const candidate of this.candidates) candidate.removes = [];
    return evidence;
  }

  /** Of one candidate, or of several that are fixed together. */
  treatmentOf(keys: number[]): Treatment {
    return combined(keys.map((key) => this.treatments.of(this.candidates[key]!.candidate.recipe)));
  }

  /** It is timed only if it behaves as the app does. There are no pairs either if it cannot be timed here. */
  async prove(keys: number[], onProgress: (share: number) => void): Promise<Pick<Proof, "pairs" | "difference">> {
    const { copy, slice, clock, stageParent } = this.around;
    const { candidate, steps } = this.candidates[keys[0]!]!;
    const treatment = await slice(() => this.treatmentOf(keys));
    const version = await slice(() => copy.treated(treatment));
    const difference = await this.differenceOf(version, candidate.recipe.edit === "keyed");
    if (difference !== "none" || (treatment.changesPatches && !stageParent)) return { difference, pairs: [] };

    const contender = async ({ rerun, behaviour }: Checked): Promise<Contender> => ({
      rerun,
      run: () => rerun.run(),
      onStage:
        treatment.changesPatches && "after" in behaviour
          ? await this.staging(behaviour, treatment.changesPainting)
          : undefined,
    });
    const matches: Match[] = [];
    for (const { step, earlier } of steps.slice(-TIMED_STEPS)) {
      const [control, treated] = [await this.controlFor(step), await this.checked(version, step, earlier)];
      matches.push({ step: step.serial, control: await contender(control), treated: await contender(treated) });
    }
    return { difference, pairs: await timePairs(matches, EFFORT, clock, slice, onProgress) };
  }

  close(): void {
    this.stage?.close();
  }

  /** Of several Msgs, the update and the draw that took longest speak for the point. */
  private noteCosts(traced: TracedSteps): void {
    const { isDraw, ms } = traced;
    if (ms < (this.costliest.get(isDraw) ?? 0)) return;
    this.costliest.set(isDraw, ms);
    this.costs.splice(0, Infinity, ...this.costs.filter(({ inDraw }) => inDraw !== isDraw), ...traced.costs());
  }

  /** In every inspected step. New keys must be unique in all the other kept draws as well. */
  private async differenceOf(version: Treated, addsKeys: boolean): Promise<Difference> {
    const { copy, slice, draws } = this.around;
    for (const { step, earlier } of this.steps) {
      const [plain, fixed] = [await this.controlFor(step), await this.checked(version, step, earlier)];
      const difference = await slice(() => differenceBetween(plain.behaviour, fixed.behaviour, copy.scope));
      if (difference !== "none") return difference;
    }
    const repeatedIn = (one: Treated, step: Step): Promise<number> =>
      slice(() => repeatedKeysIn(new Rerun(one, step).check() as VirtualNode));
    for (const step of addsKeys ? draws : []) {
      const repeated = await repeatedIn(version, step);
      if (repeated > 0 && repeated > (await repeatedIn(this.untreated!, step))) return "keys";
    }
    return "none";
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
      if (isDraw && step.previous) await slice(() => rerun.check());
      const after = await slice(() => tracer.trace(() => rerun.run()));
      if (step.kind === "update") remade.set((step.result as ElmObject)["a"], (after.output as ElmObject)["a"]);
      const before = isDraw ? step.previous && primed : runs.at(-1)?.after;
      groups.set(`${step.kind} ${step.message}`, [...runs, { step, before, after }]);
    }
    return [...groups.values()];
  }

  private async checked(version: Treated, step: Step, earlier?: Step): Promise<Checked> {
    const { slice } = this.around;
    const rerun = new Rerun(version, step);
    await slice(() => rerun.prime(version.treating.beginStep ? earlier : undefined));
    return { rerun, behaviour: await slice(() => rerun.behaviour()) };
  }

  private async controlFor(step: Step): Promise<Checked> {
    const { copy, slice } = this.around;
    this.untreated ??= await slice(() => copy.treated(UNTREATED));
    if (!this.controls.has(step)) this.controls.set(step, await this.checked(this.untreated, step));
    return this.controls.get(step)!;
  }

  private stageFor(tree: VirtualNode): Stage {
    if (this.stage) return this.stage;
    // The page's own sheets are copied, but not those that the tree brings along itself.
    const sheets = new Set<string>();
    walk(tree, (node) => sheets.add(sheetOf(node) ?? ""));
    return (this.stage = new Stage(this.around.stageParent!, this.around.copy.scope, sheets));
  }

  private async staging({ before, after }: Drawn, paints = false): Promise<Contender["onStage"]> {
    const { slice } = this.around;
    const [from, to] = await slice(() => [inert(before ?? { $: 0, a: "" }), inert(after)] as const);
    return async () => {
      await slice(() => this.stageFor(after).show(from));
      if (paints) await slice(() => this.stageFor(after).settle());
      return slice(() => this.stageFor(after).change(to, paints));
    };
  }

  private async timeLayout(tree: VirtualNode): Promise<number> {
    if (!this.around.stageParent) return 0;
    const show = (): Promise<number> => this.around.slice(() => this.stageFor(tree).show(inert(tree)));
    return Math.max(this.around.clock.resolution, Math.min(await show(), await show()));
  }
}
