/** Makes findings, by passing between the lab, which gathers and times, and the engine, which judges. */
import { classOf } from "../base/problem.ts";
import type { Inspector, Job } from "../lab/inspect/inspection.ts";
import type { Asker, Lab } from "../lab/lab.ts";
import { type Slice, Unsound } from "../lab/run/pace.ts";
import { Astray } from "../lab/worker/contract.ts";
import type { Candidate, Counted, Located, PointToInspect } from "../protocol/evidence.ts";
import type { ElmFile } from "../protocol/hooks.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Recipe } from "../protocol/results.ts";
import type { Finding, FindingsOptions } from "../protocol/types.ts";
import { type Access, foundAt } from "./engine/questions.ts";
import type { Fixes } from "./fixes.ts";
import type { Realms } from "./realms.ts";
import { locate, patch } from "./sources.ts";
import type { JobQueue } from "./job-queue.ts";

/** The share of a point's progress that stands for gathering the evidence. */
const GATHERING_SHARE = 0.4;

const NOT_COUNTED: Counted = { difference: "none", work: [] };

/** One look at all that is stale. Unless it `isAsked`, it must not hold up the page. */
interface Look {
  access: Access;
  slice: Slice;
  signal: AbortSignal;
  isAsked: boolean;
}

type Inquiry = InstanceType<Access["module"]["Inspecting"]>;

const keyOf = ({ name, action }: PointToInspect): string => `${name}\n${action}`;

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
  /** The points and actions of which something was left undone, since it would have held up the page unasked. */
  private readonly postponed = new Set<string>();
  private patching = Promise.resolve();

  constructor(owner: FindingsOwner) {
    this.owner = owner;
  }

  get wantsPage(): boolean {
    return this.postponed.size > 0;
  }

  /** Makes every point count as not inspected. */
  forget(): void {
    this.inspectedAt.clear();
    this.postponed.clear();
  }

  /** Inspects whatever has had a visit since it last was. An opened file has only the findings that it was saved with. */
  async make({ point, signal, onProgress }: FindingsOptions): Promise<Finding[]> {
    const access = await this.owner.access();
    const { module, engine, call } = access;
    if (point !== undefined && !call(() => module.isPointOrAction(engine, point)))
      throw new RangeError(`There is no point named ${point}, and no such action.`);
    if (!call(() => module.showsFile(engine)))
      await this.inspectAll({ signal }, (visits, before) => visits !== before, point, onProgress);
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
    return this.inspectAll({ signal, patient: true }, (visits, before) => visits >= 2 * before);
  }

  private inspectAll(
    job: Parameters<JobQueue["run"]>[0],
    isStale: (visits: number, before: number) => boolean,
    only = "",
    onProgress?: (share: number) => void,
  ): Promise<void> {
    return this.owner.jobs.run(job, async (slice, signal) => {
      const access = await this.owner.access();
      const look = { access, slice, signal, isAsked: !job.patient };
      const { points } = access.call(() => access.module.agenda(access.engine, only));
      const stale = points.filter(
        (one) =>
          isStale(one.visits, this.inspectedAt.get(keyOf(one)) ?? 0) ||
          (look.isAsked && this.postponed.has(keyOf(one))),
      );
      try {
        for (const [i, one] of stale.entries()) {
          const succeeded = await this.inspect(look, one, (share) => {
            const before = this.progress;
            this.progress = Math.max(before, (i + share) / stale.length);
            onProgress?.(this.progress);
            // Drawing would disturb the runs, so it is kept rare.
            if (Math.floor(this.progress * 10) > Math.floor(before * 10)) this.owner.changed();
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
    });
  }

  private async fetchPatches({ module, engine, call }: Access): Promise<void> {
    for (const [id, { file, recipes }] of this.unpatched) {
      this.unpatched.delete(id);
      const patched = await patch(file, recipes);
      call(() => module.setLivePatch(engine, id, patched));
      this.owner.changed();
    }
  }

  /** In the lab's worker if that can be done, and otherwise on the page. Returns whether it could be inspected. */
  private async inspect(look: Look, target: PointToInspect, onProgress: (share: number) => void): Promise<boolean> {
    const { module, engine, call } = look.access;
    const { realms, fixes } = this.owner;
    const open = (): Inquiry => call(() => new module.Inspecting(engine, target.name, target.action));
    let inquiry = open();
    onProgress(0);
    this.postponed.delete(keyOf(target));
    try {
      const kept = call(() => realms.keptSteps(engine));
      const plan = call(() => inquiry.plan([...kept.keys()]));
      if (plan.obstacle) throw new Unsound(plan.obstacle);
      // Programs from several files can share the name of a Msg. The latest speaks for them.
      const { file, lab } = kept.get(plan.steps.at(-1)!)!;
      const job: Job = {
        point: target.name,
        plan,
        fixes: fixes.recipesOf(plan.fixes, file),
        weights: module.workWeights().ofKinds,
        mostNodes: look.isAsked ? Infinity : LIMITS.smallTreeNodes,
      };
      // What the lab tells its progress of: first the playing of the tape, and then each timing.
      const timing = { from: 0, to: GATHERING_SHARE / 2 };
      const asker: Asker = {
        file,
        steps: [...kept.values()].filter((step) => step.file === file),
        slice: lab.sliced(look.slice),
        signal: look.signal,
        cutOf: (graph) => module.cut(graph),
        onProgress: (share) => onProgress(timing.from + share * (timing.to - timing.from)),
      };
      const pursue = async (inspector: Inspector): Promise<void> => {
        await this.findAll(look, inquiry, inspector, { lab, file }, (from, to) => {
          onProgress(Object.assign(timing, { from, to }).from);
        });
        call(() => inquiry.finish(plan.steps.filter((serial) => kept.get(serial)!.file === file).length, ""));
        const { census, wantsPage } = await inspector.conclude();
        if (census) call(() => module.keepCensus(engine, census));
        if (wantsPage) this.postponed.add(keyOf(target));
      };
      const { start, end } = file.manifest.body;
      const mayUsePage = look.isAsked || (plan.isQuick && end - start <= LIMITS.smallSourceBytes);
      const prefersPage = !lab.page || (mayUsePage && lab.backlogMs(file) > LIMITS.longestBacklogMs);
      try {
        await (prefersPage ? lab.inspectHere(job, asker, pursue) : lab.inspectInWorker(job, asker, pursue));
      } catch (error) {
        if (!Astray.is(error)) throw error;
        if (!mayUsePage) {
          this.postponed.add(keyOf(target));
          throw new Unsound(`${error.message} Running it again on the page would hold up the app.`);
        }
        inquiry.delete();
        inquiry = open();
        await lab.inspectHere(job, asker, pursue);
      }
      return true;
    } catch (error) {
      const obstacle = Unsound.is(error)
        ? error.message
        : `Running its steps again failed (${classOf(error)}). The app is as it was.`;
      await look.slice(() => inquiry.finish(0, obstacle));
      return false;
    } finally {
      inquiry.delete();
    }
  }

  /** `onStage` is told between which shares of the progress the next timing lies. */
  private async findAll(
    { access: { module, engine, call }, slice }: Look,
    inquiry: Inquiry,
    inspector: Inspector,
    home: { lab: Lab; file: ElmFile },
    onStage: (from: number, to: number) => void,
  ): Promise<void> {
    const evidence = await inspector.gather();
    await slice(() => inquiry.judge(evidence));
    // The number of suspects is not known, so each takes half of what is left of the bar.
    for (let left = 1 - GATHERING_SHARE; ; left /= 2) {
      onStage(1 - left, 1 - left / 2);
      const { candidate, withTreatment, along, steps } = call(() => inquiry.next());
      if (candidate.key < 0) return;
      const { members, located, unwritten } = await writable(home.file, [candidate, ...along]);
      const recipes = members.map(({ recipe }) => recipe);
      const counted = withTreatment ? await inspector.check(members, steps) : NOT_COUNTED;
      const isTimed = withTreatment && (await slice(() => inquiry.isWorthTiming(counted)));
      const pairs = isTimed ? await inspector.time(members, steps) : [];
      const id = await slice(() => inquiry.conclude({ ...counted, pairs, located, unwritten }));
      if (!id) continue;
      if (located.isMechanical) this.unpatched.set(id, { file: home.file, recipes });
      // It has behaved as the app does, so it can be tried even where it could not be timed.
      // Only the page's own code could send a batch.
      if (isTimed && candidate.recipe.edit !== "batch")
        this.owner.fixes.offer(id, { ...home, title: call(() => module.liveTitleOf(engine, id)), recipes });
      this.owner.changed();
    }
  }
}
