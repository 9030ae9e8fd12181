/** Makes findings, by passing between the lab, which gathers and times, and the engine, which judges. */
import type { Inspection } from "../lab/inspect/inspection.ts";
import { type Slice, Unsound } from "../lab/run/pace.ts";
import { classOf } from "../base/problem.ts";
import type { Step } from "../agent/steps/kept-steps.ts";
import type { Candidate, Located, PointToInspect } from "../protocol/evidence.ts";
import type { ElmFile } from "../protocol/hooks.ts";
import type { Recipe } from "../protocol/results.ts";
import type { Finding, FindingsOptions } from "../protocol/types.ts";
import { type Access, foundAt } from "./engine/questions.ts";
import type { Fixes } from "./fixes.ts";
import type { Realms } from "./realms.ts";
import { locate, patch } from "./sources.ts";
import type { JobQueue } from "./job-queue.ts";

/** The share of a point's progress that stands for gathering the evidence. */
const GATHERING_SHARE = 0.4;

export interface FindingsOwner {
  realms: Realms;
  jobs: JobQueue;
  fixes: Fixes;
  access: () => Promise<Access>;
  changed: () => void;
}

/** Of several candidates, those that a patch can be written for. If there are none, it is all of them. */
async function writable(
  file: ElmFile,
  all: Candidate[],
): Promise<{ members: Candidate[]; located: Located; unwritten: number[] }> {
  const places = await Promise.all(all.map(({ recipe }) => locate(file, recipe)));
  const isKept = places.map(({ isMechanical }) => isMechanical || !places.some((one) => one.isMechanical));
  return {
    members: all.filter((_, i) => isKept[i]),
    located: places[isKept.indexOf(true)]!,
    unwritten: all.filter((_, i) => !isKept[i]).map(({ key }) => key),
  };
}

export class Findings {
  /** From 0 to 1 while points are being inspected, and otherwise negative. */
  progress = -1;
  private readonly owner: FindingsOwner;
  /** How many visits each point had, in each of its actions, when it was inspected. */
  private readonly inspectedAt = new Map<string, number>();
  /** The findings whose patches have not been asked for yet, by their ids. */
  private readonly unpatched = new Map<string, { file: ElmFile; recipes: Recipe[] }>();
  private patching = Promise.resolve();

  constructor(owner: FindingsOwner) {
    this.owner = owner;
  }

  /** Makes every point count as not inspected. */
  forget(): void {
    this.inspectedAt.clear();
  }

  /** Inspects whatever has had a visit since it last was. An opened file has only the findings that it was saved with. */
  async make({ point, signal, onProgress }: FindingsOptions): Promise<Finding[]> {
    const access = await this.owner.access();
    const { module, engine, call } = access;
    if (point !== undefined && !call(() => module.isPointOrAction(engine, point)))
      throw new RangeError(`There is no point named ${point}, and no such action.`);
    if (!call(() => module.showsFile(engine)))
      await this.owner.jobs.run({ signal }, (slice) =>
        this.inspectAll(slice, (visits, before) => visits !== before, point, onProgress),
      );
    await this.patching;
    signal?.throwIfAborted();
    onProgress?.(1);

    const { findings, inspections } = foundAt(access, point === undefined ? [] : [point]);
    const obstacle = inspections.every((one) => one.obstacle) ? inspections[0] : undefined;
    if (obstacle && !call(() => module.showsFile(engine)))
      throw new Unsound(`${obstacle.point} could not be inspected. ${obstacle.obstacle!}`);
    return findings;
  }

  /** The same for points that are new, or whose visits have doubled, and only while the app is left alone. */
  makeWhenIdle(signal: AbortSignal): Promise<void> {
    return this.owner.jobs.run({ signal, patient: true }, (slice) =>
      this.inspectAll(slice, (visits, before) => visits >= 2 * before),
    );
  }

  private async inspectAll(
    slice: Slice,
    isStale: (visits: number, before: number) => boolean,
    only = "",
    onProgress?: (share: number) => void,
  ): Promise<void> {
    const access = await this.owner.access();
    const { points } = access.call(() => access.module.agenda(access.engine, only));
    const keyOf = ({ name, action }: PointToInspect): string => `${name}\n${action}`;
    const stale = points.filter((one) => isStale(one.visits, this.inspectedAt.get(keyOf(one)) ?? 0));
    try {
      for (const [i, one] of stale.entries()) {
        const succeeded = await this.inspect(access, slice, one, (share) => {
          const before = this.progress;
          this.progress = Math.max(before, (i + share) / stale.length);
          onProgress?.(this.progress);
          // Drawing would disturb the runs, so it is kept rare.
          if (Math.floor(this.progress * 5) > Math.floor(before * 5)) this.owner.changed();
        });
        // After a failure, the next visit is reason enough to try again.
        this.inspectedAt.set(keyOf(one), succeeded ? one.visits : (one.visits + 1) / 2);
      }
    } finally {
      this.progress = -1;
      // The compiler would disturb the timings, so it runs only after them.
      this.patching = this.patching.then(() => this.fetchPatches(access)).catch(() => undefined);
      if (stale.length > 0) this.owner.changed();
    }
  }

  private async fetchPatches({ module, engine, call }: Access): Promise<void> {
    for (const [id, { file, recipes }] of this.unpatched) {
      this.unpatched.delete(id);
      const patched = await patch(file, recipes);
      call(() => module.setLivePatch(engine, id, patched));
      this.owner.changed();
    }
  }

  private async inspect(
    { module, engine, call }: Access,
    shared: Slice,
    { name: point, action }: PointToInspect,
    onProgress: (share: number) => void,
  ): Promise<boolean> {
    const { realms, fixes } = this.owner;
    onProgress(0);
    const inspecting = call(() => new module.Inspecting(engine, point, action));
    let inspection: Inspection | undefined;
    try {
      const kept = call(() => realms.keptSteps(engine));
      const plan = call(() => inspecting.plan([...kept.keys()]));
      if (plan.obstacle) throw new Unsound(plan.obstacle);
      // Programs from several files can share the name of a Msg. The latest speaks for them.
      const { file, lab } = kept.get(plan.steps.at(-1)!)!;
      const slice = lab.sliced(shared);
      const stepsOf = (serials: number[]): Step[] =>
        serials.flatMap((serial) => kept.get(serial) ?? []).filter((step) => step.file === file);
      const steps = stepsOf(plan.steps);
      const copy = (await lab.copyOf(file, slice)).withFixes(fixes.treatmentsOf(plan.fixes, file));
      const own = (inspection = lab.inspection(file, copy, slice, (graph) => module.cut(graph)));
      const evidence = await own.gather(plan, stepsOf);
      await slice(() => inspecting.judge(evidence));

      // The number of suspects is not known, so each takes half of what is left of the bar.
      for (let left = 1 - GATHERING_SHARE; ; left /= 2) {
        onProgress(1 - left);
        const { candidate, withTreatment, along } = call(() => inspecting.next());
        if (candidate.key < 0) break;
        const { members, located, unwritten } = await writable(file, [candidate, ...along]);
        const keys = members.map(({ key }) => key);
        const proof = withTreatment
          ? await own.prove(keys, (share) => onProgress(1 - left + (share * left) / 2))
          : { pairs: [], difference: "none" as const };
        const id = await slice(() => inspecting.conclude({ ...proof, located, unwritten }));
        if (id && located.isMechanical) this.unpatched.set(id, { file, recipes: members.map(({ recipe }) => recipe) });
        if (id && proof.pairs.length > 0)
          fixes.offer(id, {
            title: call(() => module.liveTitleOf(engine, id)),
            lab,
            file,
            treatment: await slice(() => own.treatmentOf(keys)),
            linker: copy.linker,
          });
        if (id) this.owner.changed();
      }
      call(() => inspecting.finish(steps.length, ""));
      // The findings stand without it. Its many stack frames can overflow a recursion that fits otherwise.
      const census = await lab
        .takeCensus(point, copy, steps, [...plan.functions, ...plan.libraries], slice)
        .catch(() => undefined);
      if (census) call(() => module.keepCensus(engine, { ...census, costs: own.costs }));
      return true;
    } catch (error) {
      await shared(() =>
        inspecting.finish(
          0,
          Unsound.is(error)
            ? error.message
            : `Running its steps again failed (${classOf(error)}). The app is as it was.`,
        ),
      );
      return false;
    } finally {
      inspection?.close();
      inspecting.delete();
    }
  }
}
