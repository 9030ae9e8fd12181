/** Runs one point's steps again under watch, gathers the evidence, and times the treatments that the rules ask for. */
import type { Clock } from "../../base/clock.ts";
import type { Evidence, TimedPair } from "../../protocol/evidence.ts";
import type { CallCost } from "../../protocol/results.ts";
import { callSitesIn, literalsIn, watchedText, WATCHER } from "../../rewrite/code/call-sites.ts";
import type { Unit } from "../../rewrite/code/compiled-file.ts";
import type { ElmObject } from "../hooks/elm.ts";
import { areSameOutput, type Copy, Rerun, type Treated } from "../rerun/copy.ts";
import type { Step } from "../rerun/kept-steps.ts";
import { inSlices, type Slice } from "../rerun/pace.ts";
import { type Contender, type Match, timePairs } from "../rerun/pairs.ts";
import { inert, Stage } from "../rerun/stage.ts";
import { type Treatment, UNTREATED } from "../rerun/treatment.ts";
import { ViewLibraries } from "../rerun/view-libraries.ts";
import { sheetOf, type VirtualNode, walk } from "../rerun/virtual-dom.ts";
import { gatherIdle } from "./idle.ts";
import { gatherLazyMisses } from "./lazy-misses.ts";
import { gatherRepeats } from "./repeats.ts";
import { gatherShifts } from "./rows.ts";
import { gatherScans } from "./scans.ts";
import { findOverlaps, type Lead, type Run, Scene } from "./scene.ts";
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
  /** Where a `Stage` may be put. There is none without a page. */
  stageParent: ParentNode | undefined;
}

interface Checked {
  rerun: Rerun;
  output: unknown;
}

export class Inspection {
  /** Of the calls that matter, once the evidence has been gathered. */
  readonly costs: CallCost[] = [];
  private readonly around: Surroundings;
  private readonly leads: Lead[] = [];
  private readonly controls = new Map<Step, Checked>();
  private readonly costliest = new Map<boolean, number>();
  private untreated: Treated | undefined;
  private stage: Stage | undefined;

  constructor(around: Surroundings) {
    this.around = around;
  }

  /** `functions` are the definitions to watch. `messages` are more updates of the point's Msg, which are only looked at. */
  async gather(steps: Step[], functions: string[], messages: Step[], wantsLayout: boolean): Promise<Evidence> {
    const { copy, slice, clock, nameOf } = this.around;
    const tracer = new Tracer(clock);
    const texts = await inSlices(slice, this.watch(tracer, functions));
    const watched = await slice(() => copy.treated({ texts: () => texts, start: () => ({ helper: tracer }) }, WATCHER));
    const setting = {
      file: copy.linker.file,
      libraries: new ViewLibraries(copy.linker.file),
      tracer,
      leads: this.leads,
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
    };

    for (const runs of await this.trace(steps, watched, tracer)) {
      const first = this.leads.length;
      const scene = await slice(() => new Scene(setting, runs));
      await slice(() => this.noteCosts(scene));
      await inSlices(slice, gatherUnchanged(scene, evidence.rebuilt, evidence.repeats));
      await inSlices(slice, gatherRepeats(scene, evidence.repeats));
      await inSlices(slice, gatherScans(scene, evidence.scans));
      await gatherUnused(scene, copy, slice, evidence.unused);
      if (scene.isDraw) {
        await inSlices(slice, gatherLazyMisses(scene, evidence.misses));
        await inSlices(slice, gatherShifts(scene, evidence.shifts));
        await inSlices(slice, gatherTrees(scene, evidence.sheets, evidence.trees));
        await inSlices(slice, gatherIdle(scene, messages, copy.linker, nameOf, evidence.idle));
        if (wantsLayout) evidence.layoutMs = await this.timeLayout(runs.at(-1)!.after.output as VirtualNode);
      }
      await slice(() => findOverlaps(this.leads.slice(first)));
    }
    // The calls hold every value that the steps made.
    for (const lead of this.leads) lead.removes = [];
    return evidence;
  }

  treatmentOf(key: number): Treatment | undefined {
    return this.leads[key]?.treatment;
  }

  /** Nothing if the treatment changes a step's output. No pairs if it cannot be timed here. */
  async prove(key: number, onProgress: (share: number) => void): Promise<TimedPair[] | undefined> {
    const { copy, slice, clock, stageParent } = this.around;
    const { treatment = UNTREATED, steps } = this.leads[key]!;
    const version = await slice(() => copy.treated(treatment));
    const matches: Match[] = [];
    for (const { step, earlier } of steps.slice(-TIMED_STEPS)) {
      const control = await this.controlFor(step);
      const treated = await this.checked(version, step, earlier);
      if (!(await slice(() => areSameOutput(step, control.output, treated.output)))) return undefined;
      const contender = async ({ rerun, output }: Checked): Promise<Contender> => ({
        run: () => rerun.run(),
        onStage: treatment.changesPatches ? await this.staging(rerun.before, output as VirtualNode) : undefined,
      });
      if (treatment.changesPatches && !stageParent) return [];
      matches.push({ step: step.serial, control: await contender(control), treated: await contender(treated) });
    }
    return timePairs(matches, EFFORT, clock, slice, onProgress);
  }

  close(): void {
    this.stage?.close();
  }

  /** Of several Msgs, the update and the draw that took longest speak for the point. */
  private noteCosts(scene: Scene): void {
    const { isDraw, ms } = scene;
    if (ms < (this.costliest.get(isDraw) ?? 0)) return;
    this.costliest.set(isDraw, ms);
    this.costs.splice(0, Infinity, ...this.costs.filter(({ inDraw }) => inDraw !== isDraw), ...scene.costs());
  }

  private *watch(tracer: Tracer, functions: string[]): Generator<void, Map<Unit, string>> {
    const { file } = this.around.copy.linker;
    const own = file.ownDefinitions();
    const texts = new Map<Unit, string>();
    for (const name of functions) {
      const unit = own.get(name);
      if (!unit) continue;
      const [sites, literals] = [callSitesIn(file, unit, name), literalsIn(file, unit, name)];
      texts.set(unit, watchedText(unit, sites, tracer.sites.length, literals, tracer.literals.length));
      tracer.sites.push(...sites);
      tracer.literals.push(...literals);
      yield;
    }
    return texts;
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
    return { rerun, output: await slice(() => rerun.check()) };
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

  private async staging(before: VirtualNode | undefined, after: VirtualNode): Promise<Contender["onStage"]> {
    const { slice } = this.around;
    const [from, to] = await slice(() => [inert(before ?? { $: 0, a: "" }), inert(after)] as const);
    return async () => {
      await slice(() => this.stageFor(after).show(from));
      return slice(() => this.stageFor(after).change(to));
    };
  }

  private async timeLayout(tree: VirtualNode): Promise<number> {
    if (!this.around.stageParent) return 0;
    const show = (): Promise<number> => this.around.slice(() => this.stageFor(tree).show(inert(tree)));
    return Math.max(this.around.clock.resolution, Math.min(await show(), await show()));
  }
}
