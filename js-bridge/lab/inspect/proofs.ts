/** Holds a fix to the app's behaviour while its work is counted, and times it if the engine then asks. */
import type { Step } from "../../agent/steps/kept-steps.ts";
import type { Clock } from "../../base/clock.ts";
import type { Counted, Difference, TimedPair } from "../../protocol/evidence.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { differenceBetween, repeatedKeysIn } from "../compare/behaviour.ts";
import type { Treatments } from "../fixes/treatments.ts";
import { type Copy, Rerun, type Treated } from "../run/copy.ts";
import type { Slice } from "../run/pace.ts";
import { type Contender, type Match, timePairs } from "../run/pairs.ts";
import type { Staging } from "../run/staging.ts";
import { type Treatment, UNTREATED } from "../run/treatment.ts";
import { NOTHING, type VirtualNode } from "../run/virtual-dom.ts";
import { matchOfBurst } from "./bursts.ts";
import type { CandidateCalls } from "./traced-steps.ts";

const EFFORT = { warmUps: 1, least: 3, most: 12, ms: 400 };
/** Two, since one Msg often undoes what it did the time before. */
const TIMED_STEPS = 2;

type Placed = CandidateCalls["steps"][number];
type Seen = ReturnType<Rerun["behaviour"]>;

interface Means {
  /** All that are kept of the file. */
  steps: Map<number, Step>;
  slice: Slice;
  clock: Clock;
  onProgress: (share: number) => void;
  counting: Copy;
  plain: () => Promise<Copy>;
  treatments: Treatments;
  staging: Staging | undefined;
}

/** Looks a value up, and makes it the first time. */
async function once<K, V>(known: Map<K, V>, key: K, make: () => Promise<V>): Promise<V> {
  if (!known.has(key)) known.set(key, await make());
  return known.get(key)!;
}

const alone = (step: Step): Placed => ({ step, earlier: undefined });

const nameOf = (members: CandidateCalls[]): string =>
  members.map(({ candidate }) => `${candidate.key} ${candidate.recipe.edit}`).join();

export class Proofs {
  /** Every inspected step, with the one before it of its kind and Msg. */
  readonly steps: Placed[] = [];
  private readonly means: Means;
  private readonly untreated = new Map<Copy["scope"], Treated>();
  private readonly behaviours = new Map<Step, Seen>();
  private readonly controls = new Map<Step, Rerun>();
  private readonly checked = new Map<string, Counted>();

  constructor(means: Means) {
    this.means = means;
  }

  /** In every inspected step, and in the `others`. New keys must be unique in all the other kept draws as well. */
  check(members: CandidateCalls[], others: Step[]): Promise<Counted> {
    const { counting, slice } = this.means;
    return once(this.checked, nameOf(members), async () => {
      const treatment = await this.treatmentOf(members);
      const version = await slice(() => counting.treated(treatment));
      const own = members[0]!.steps.slice(-TIMED_STEPS).map(({ step }) => step);
      const counted = treatment.changesPatches || treatment.merges ? [] : [...own, ...others];
      const further = counted.filter((step) => !this.steps.some((placed) => placed.step === step));
      const work: TimedPair[] = [];
      for (const placed of [...this.steps, ...further.map(alone)]) {
        const { step } = placed;
        const plain = await once(this.behaviours, step, async () =>
          this.seen(await this.control(counting), alone(step)),
        );
        const fixed = await this.seen(version, placed);
        const difference = await slice(() => differenceBetween(plain, fixed, counting.scope, treatment.intends));
        if (difference !== "none") return { difference, work: [] };
        if (counted.includes(step))
          work.push({ round: 0, step: step.serial, control: plain.cost, treated: fixed.cost });
      }
      const addsKeys = members[0]!.candidate.recipe.edit === "keyed";
      return { difference: addsKeys ? await this.differenceOfKeys(version) : "none", work };
    });
  }

  /** It must have been checked. */
  async time(members: CandidateCalls[], others: Step[]): Promise<TimedPair[]> {
    const { slice, clock, staging, onProgress } = this.means;
    const treatment = await this.treatmentOf(members);
    const { merges, changesPatches } = treatment;
    if ((changesPatches && !staging) || (merges ? others.length < 2 : members[0]!.steps.length === 0)) return [];
    const copy = await this.means.plain();
    const version = await slice(() => copy.treated(treatment));
    const matches: Match[] = merges ? [await slice(() => matchOfBurst(version, others))] : [];
    for (const placed of merges ? [] : this.worthTiming(members, others)) {
      const { step } = placed;
      const plain = await once(this.controls, step, async () => this.primed(await this.control(copy), alone(step)));
      const control = await this.contender(plain, treatment);
      const treated = control && (await this.contender(await this.primed(version, placed), treatment));
      if (!treated) return [];
      matches.push({ step: step.serial, control, treated });
    }
    return timePairs(matches, EFFORT, clock, slice, onProgress);
  }

  /** The counts tell in which steps the fix does nothing, or the same as in another. */
  private worthTiming(members: CandidateCalls[], others: Step[]): Placed[] {
    const { work } = this.checked.get(nameOf(members))!;
    const savingIn = ({ step }: Placed): number => {
      const { control, treated } = work.find((pair) => pair.step === step.serial) ?? {};
      return control && treated ? 1 - (treated.elm + treated.diff) / (control.elm + control.diff) : NaN;
    };
    const own = members[0]!.steps.slice(-TIMED_STEPS);
    const isSecond = (one: Placed, i: number): boolean =>
      i < own.length - 1 && Math.abs(savingIn(one) - savingIn(own.at(-1)!)) < LIMITS.alikeSaving;
    return [
      ...own.filter((one, i) => !isSecond(one, i)),
      ...others.map(alone).filter((one) => Math.abs(savingIn(one)) >= LIMITS.alikeSaving),
    ];
  }

  private treatmentOf(members: CandidateCalls[]): Promise<Treatment> {
    return this.means.slice(() => this.means.treatments.ofAll(members.map(({ candidate }) => candidate.recipe)));
  }

  private control(copy: Copy): Promise<Treated> {
    return once(this.untreated, copy.scope, () => this.means.slice(() => copy.treated(UNTREATED)));
  }

  private async primed(version: Treated, { step, earlier }: Placed): Promise<Rerun> {
    const rerun = new Rerun(version, step);
    await this.means.slice(() => rerun.prime(version.treating.beginStep ? earlier : undefined));
    return rerun;
  }

  private async seen(version: Treated, placed: Placed): Promise<Seen> {
    const rerun = await this.primed(version, placed);
    return this.means.slice(() => rerun.behaviour());
  }

  private async differenceOfKeys(version: Treated): Promise<Difference> {
    const { slice, steps, counting } = this.means;
    const repeatedIn = (one: Treated, step: Step): Promise<number> =>
      slice(() => repeatedKeysIn(new Rerun(one, step).check() as VirtualNode));
    for (const step of steps.values()) {
      const repeated = step.kind === "draw" ? await repeatedIn(version, step) : 0;
      if (repeated > 0 && repeated > (await repeatedIn(await this.control(counting), step))) return "keys";
    }
    return "none";
  }

  /** Nothing if it needs the stage, and may not have it. */
  private async contender(
    rerun: Rerun,
    { changesPatches, changesPainting = false }: Treatment,
  ): Promise<Contender | undefined> {
    const { slice, staging } = this.means;
    const run = (): unknown => rerun.run();
    if (!changesPatches || rerun.step.kind !== "draw") return { rerun, run };
    const [from, to] = (await staging!.prepare(rerun.before ?? NOTHING, (await slice(run)) as VirtualNode)) ?? [];
    return from && { rerun, run, onStage: () => staging!.page.change(from, to!, changesPainting) };
  }
}
