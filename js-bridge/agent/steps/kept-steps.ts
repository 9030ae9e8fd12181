import { now, setWeakTimer } from "../../base/clock.ts";
import type { ElmFile } from "../../protocol/hooks.ts";
import { NewBytes } from "./new-bytes.ts";

/** Counts a file's calls of `init` and `update` from 1, as a player of its tape can too. A draw has that of its model, or 0. */
export type Turn = number;

/** The inputs of one step: enough to run it again. `message` names the Msg that it handles, or for a draw, shows. */
export type Step = { serial: number; file: ElmFile; path: string; message: string; turn: Turn } & (
  | { kind: "init"; flags: unknown }
  | { kind: "update"; msg: unknown; model: unknown; result: unknown }
  | { kind: "draw"; model: unknown; previous?: { model: unknown; turn: Turn } | undefined }
);

export const turnsOf = (step: Step): Turn[] =>
  step.kind === "draw" && step.previous ? [step.turn, step.previous.turn] : [step.turn];

export const MAX_KEPT_STEPS = 128;
/** Measuring a step may visit this many values for each millisecond that the step took, which is about 1% of that. */
const VISITS_PER_MS = 400;
const LEAST_VISITS = 64;
/** If that is too few, the step is charged by its time, until the app is quiet and the measuring can go on. */
const GUESSED_BYTES_PER_MS = 2 ** 19;
/** That may be a hundred times too high. So a Msg's first such step is measured soon, and later ones go by its rate. */
const SAFETY = 4;
/** No guess takes more than this share of the budget. */
const MOST_GUESSED_SHARE = 1 / 4;
/** No JavaScript engine fills memory faster. A walk that finds more has met parts that were only moved. */
const MOST_BYTES_PER_MS = 2 ** 23;
const QUIET_MS = 300;
const VISITS_IN_SLICE = 100_000;

interface Kept {
  step: Step;
  /** What has been added to the model since the kept step before it. */
  bytes: number;
  /** How long an update took. */
  ms: number;
  /** While `bytes` is a guess. */
  walk?: NewBytes | undefined;
}

/**
 * The latest steps. They stay in the page's memory, and are never part of a profile.
 *
 * They hold old models, which share most of their parts. So each step is charged for what is new in its model, and
 * the oldest go when the sum is over the budget. The latest Msg's are kept even then, until recording is paused.
 */
export class KeptSteps {
  private readonly budget: number;
  private readonly asOwnTime: (work: () => void) => void;
  /** Oldest first. */
  private kept: Kept[] = [];
  private readonly counts = new Map<string, number>();
  /** By Msg, the bytes for each millisecond of its step that was last measured late. */
  private readonly rates = new Map<string, number>();
  private bytes = 0;
  private measuredAt = 0;
  private isWaiting = false;

  /** `asOwnTime` runs work that is the profiler's, between the app's tasks. */
  constructor(budget: number, asOwnTime: (work: () => void) => void) {
    this.budget = budget;
    this.asOwnTime = asOwnTime;
  }

  /** An update is measured, by the time since `taskStart` or since the update before it. */
  keep(step: Step, taskStart = 0): void {
    if (step.serial === 0) return;
    const ms = step.kind === "update" ? now() - Math.max(taskStart, this.measuredAt) : Infinity;
    const kept: Kept = { step, bytes: 0, ms };
    this.kept.push(kept);
    this.counts.set(step.message, (this.counts.get(step.message) ?? 0) + 1);
    if (step.kind === "update") {
      const walk = new NewBytes([step.msg, (step.result as { a: unknown }).a], [undefined, step.model]);
      if (!walk.advance(LEAST_VISITS + ms * VISITS_PER_MS)) kept.walk = walk;
      const rate = Math.min(GUESSED_BYTES_PER_MS, SAFETY * (this.rates.get(step.message) ?? Infinity));
      const guess = Math.min(ms * rate, this.budget * MOST_GUESSED_SHARE);
      this.charge(kept, Math.max(walk.bytes, kept.walk ? guess : 0));
      this.measuredAt = now();
      if (kept.walk) this.measureWhenQuiet(QUIET_MS);
    }
    if (this.kept.length > MAX_KEPT_STEPS) this.dropCommonest();
  }

  /** By their serials, which rise. */
  all(): Map<number, Step> {
    const steps = this.kept.map(({ step }) => step).sort((a, b) => a.serial - b.serial);
    return new Map(steps.map((step) => [step.serial, step]));
  }

  /** Lets go of the latest Msg's steps too, if they are over the budget. */
  trim(): void {
    while (this.measureOn());
    if (this.bytes > this.budget) this.clear();
  }

  clear(): void {
    this.kept = [];
    this.counts.clear();
    this.bytes = 0;
  }

  private charge(kept: Kept, bytes: number): void {
    this.bytes += bytes - kept.bytes;
    kept.bytes = bytes;
    const latest = this.kept.findLast(({ step }) => step.kind === "update");
    while (this.bytes > this.budget && this.kept[0] !== latest) this.drop(0);
  }

  private measureWhenQuiet(ms: number): void {
    if (this.isWaiting) return;
    this.isWaiting = true;
    setWeakTimer(() => {
      this.isWaiting = false;
      const isBusy = now() - this.measuredAt < QUIET_MS;
      const isDue = ({ step, walk }: Kept): boolean => walk !== undefined && !(isBusy && this.rates.has(step.message));
      if (isBusy && !this.kept.some(isDue)) return this.measureWhenQuiet(QUIET_MS);
      this.asOwnTime(() => {
        if (this.measureOn(this.kept.findLast(isDue))) this.measureWhenQuiet(0);
      });
    }, ms);
  }

  /** One slice of a walk, by default of the latest that is unfinished. Returns whether there was one. */
  private measureOn(kept = this.kept.findLast(({ walk }) => walk)): boolean {
    if (!kept?.walk) return false;
    const { walk } = kept;
    const most = Math.max(kept.bytes, kept.ms * MOST_BYTES_PER_MS);
    if (walk.advance(VISITS_IN_SLICE) || walk.bytes > Math.min(most, this.budget)) {
      kept.walk = undefined;
      this.rates.set(kept.step.message, walk.bytes / kept.ms);
      this.charge(kept, Math.min(most, walk.bytes));
    }
    return true;
  }

  /** The oldest step of the Msg that has most, so that a timer's steps do not push out a click's. Of single steps, the quickest. */
  private dropCommonest(): void {
    const most = Math.max(...this.counts.values());
    const least = most > 1 ? Infinity : Math.min(...this.kept.map(({ ms }) => ms));
    this.drop(this.kept.findIndex(({ step, ms }) => this.counts.get(step.message) === most && ms <= least));
  }

  private drop(at: number): void {
    // Steps that follow each other mostly replace the same parts, so the gap is charged as its largest step.
    const [dropped, next] = [this.kept[at]!, this.kept[at + 1]];
    if (next && at > 0 && dropped.bytes > next.bytes) [dropped.bytes, next.bytes] = [next.bytes, dropped.bytes];
    const { step, bytes } = this.kept.splice(at, 1)[0]!;
    const left = this.counts.get(step.message)! - 1;
    if (left > 0) this.counts.set(step.message, left);
    else this.counts.delete(step.message);
    this.bytes -= bytes;
  }
}
