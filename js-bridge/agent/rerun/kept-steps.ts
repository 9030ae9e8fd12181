import { now } from "../../base/clock.ts";
import type { ElmFile } from "../../protocol/hooks.ts";
import { FIELD_BYTES, newBytes } from "./new-bytes.ts";

/** The inputs of one step: enough to run it again. `message` names the Msg that it handles, or for a draw, shows. */
export type Step = { serial: number; file: ElmFile; path: string; message: string } & (
  | { kind: "init"; flags: unknown }
  | { kind: "update"; msg: unknown; model: unknown; result: unknown }
  | { kind: "draw"; model: unknown; previous?: { model: unknown } | undefined }
);

export const MAX_KEPT_STEPS = 128;
/** Measuring a step may visit this many values for each millisecond that the step took, which is about 1% of that. */
const VISITS_PER_MS = 400;
const LEAST_VISITS = 64;
/** If that is too few, the step is taken to have filled memory about as fast as a JavaScript engine can. */
const MOST_BYTES_PER_MS = 2 ** 19;

type Update = Step & { kind: "update" };

const addedBy = ({ msg, model, result }: Update, limit: number): ReturnType<typeof newBytes> =>
  newBytes([msg, (result as { a: unknown }).a], [undefined, model], limit);

interface Kept {
  step: Step;
  /** What has been added to the model since the kept step before it. */
  bytes: number;
  /** How long an update took. */
  ms: number;
}

/**
 * The latest steps. They stay in the page's memory, and are never part of a profile.
 *
 * They hold old models, which share most of their parts. So each step is charged for what is new in its model, and
 * the oldest go when the sum is over the budget. The latest Msg's are kept even then, until recording is paused.
 */
export class KeptSteps {
  private readonly budget: number;
  /** Oldest first. */
  private kept: Kept[] = [];
  private readonly counts = new Map<string, number>();
  private bytes = 0;
  private measuredAt = 0;

  constructor(budget: number) {
    this.budget = budget;
  }

  /** An update is measured, by the time since `taskStart` or since the update before it. */
  keep(step: Step, taskStart = 0): void {
    if (step.serial === 0) return;
    const ms = step.kind === "update" ? now() - Math.max(taskStart, this.measuredAt) : Infinity;
    const bytes = step.kind === "update" ? this.measure(step, ms) : 0;
    this.kept.push({ step, bytes, ms });
    this.counts.set(step.message, (this.counts.get(step.message) ?? 0) + 1);
    this.bytes += bytes;
    if (this.kept.length > MAX_KEPT_STEPS) this.dropCommonest();
    while (step.kind === "update" && this.bytes > this.budget && this.kept.length > 1) this.drop(0);
  }

  /** By their serials, which rise. */
  all(): Map<number, Step> {
    const steps = this.kept.map(({ step }) => step).sort((a, b) => a.serial - b.serial);
    return new Map(steps.map((step) => [step.serial, step]));
  }

  /** Lets go of the latest Msg's steps too, if a thorough look shows that they are over the budget. */
  trim(): void {
    if (this.bytes <= this.budget) return;
    const isLarge = ({ step }: Kept): boolean =>
      step.kind === "update" && addedBy(step, this.budget / FIELD_BYTES).bytes >= this.budget;
    if (this.kept.some(isLarge)) this.clear();
  }

  clear(): void {
    this.kept = [];
    this.counts.clear();
    this.bytes = 0;
  }

  private measure(step: Update, ms: number): number {
    const { bytes, whole } = addedBy(step, LEAST_VISITS + ms * VISITS_PER_MS);
    this.measuredAt = now();
    return whole ? bytes : Math.max(bytes, ms * MOST_BYTES_PER_MS);
  }

  /** The oldest step of the Msg that has most, so that a timer's steps do not push out a click's. Of single steps, the quickest. */
  private dropCommonest(): void {
    const most = Math.max(...this.counts.values());
    const least = most > 1 ? Infinity : Math.min(...this.kept.map(({ ms }) => ms));
    const at = this.kept.findIndex(({ step, ms }) => this.counts.get(step.message) === most && ms <= least);
    // Steps that follow each other mostly replace the same parts, so the gap is charged as its largest step.
    const [dropped, next] = [this.kept[at]!, this.kept[at + 1]];
    if (next && at > 0 && dropped.bytes > next.bytes) [dropped.bytes, next.bytes] = [next.bytes, dropped.bytes];
    this.drop(at);
  }

  private drop(at: number): void {
    const { step, bytes } = this.kept.splice(at, 1)[0]!;
    const left = this.counts.get(step.message)! - 1;
    if (left > 0) this.counts.set(step.message, left);
    else this.counts.delete(step.message);
    this.bytes -= bytes;
  }
}
