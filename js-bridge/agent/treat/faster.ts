/** Verify's treatment: one function is really made faster, by handing back the results that it gave before. */
import type { Clock } from "../../base/clock.ts";
import type { TimedPair } from "../../protocol/evidence.ts";
import type { AnyFunction, ElmFile, ElmFunction } from "../../protocol/hooks.ts";
import type { ProbeSite } from "../../protocol/manifest.ts";
import { SiteKind } from "../../protocol/ring.ts";
import type { CompiledFile, Unit } from "../../rewrite/code/compiled-file.ts";
import { Edits } from "../../rewrite/edits.ts";
import { curry } from "../hooks/elm.ts";
import type { Name } from "../record/names.ts";
import type { Recorder } from "../record/recorder.ts";
import { type Copy, Rerun } from "../rerun/copy.ts";
import type { Step } from "../rerun/kept-steps.ts";
import { type Slice, Unsound } from "../rerun/pace.ts";
import { type Match, timePairs } from "../rerun/pairs.ts";
import type { Treatment } from "../rerun/treatment.ts";

const EFFORT = { warmUps: 2, least: 12, most: 80, ms: 3000 };
/** With fewer calls than this, a share of the calls is a poor stand-in for a share of the time. */
const MANY_CALLS = 40;
const GOLDEN_RATIO = 0.618_033_988_75;

class Faster implements Treatment {
  /** Whether a lambda or `let` function written in the target ran after the target had returned. */
  escaped = false;
  private readonly file: CompiledFile;
  private readonly target: Name;
  private readonly watchful: boolean;
  private results: unknown[] = [];
  private recording = false;
  private depth = 0;
  private call = 0;
  private skipped = 0;
  private credit = 0;

  /** A `watchful` one looks for closures that escape, and is too slow to be timed. */
  constructor(file: CompiledFile, target: Name, watchful: boolean) {
    this.file = file;
    this.target = target;
    this.watchful = watchful;
  }

  texts = (helper: string): Map<Unit, string> => {
    const { text, origin } = this.target;
    const edits = new Map<Unit, Edits>();
    const wrap = ({ start, end }: ProbeSite, before: string): void => {
      const unit = this.file.unitAt(start);
      if (!edits.has(unit)) edits.set(unit, new Edits());
      edits.get(unit)!.wrapRange(start - unit.start, end - unit.start, before, ")");
    };
    for (const site of this.file.manifest.sites.filter((one) => one.package === origin)) {
      const isInner = site.owner === text || (site.owner !== undefined && `${site.name}.`.startsWith(`${text}.`));
      if (site.name === text && site.role !== SiteKind.Lambda) wrap(site, `${helper}.target(${site.arity},`);
      else if (this.watchful && isInner) wrap(site, `${helper}.inner(`);
    }
    return new Map([...edits].map(([unit, own]) => [unit, own.apply(unit.text)]));
  };

  start = (): { helper: object } => ({
    helper: {
      target: (arity: number, fn: unknown) => this.intercept(arity, fn),
      inner: (fn: ElmFunction) => this.watch(fn),
    },
  });

  /** Returns the target's results in `work`. */
  record(work: () => unknown): unknown[] {
    const results: unknown[] = [];
    this.recording = true;
    this.replay(results, 0, 0, work);
    this.recording = false;
    return results;
  }

  /** `skipped` is the share of the calls that get their result handed back. `phase` shifts which ones. */
  replay(results: unknown[], skipped: number, phase: number, work: () => unknown): void {
    Object.assign(this, { results, skipped, credit: phase, depth: 0, call: 0 });
    work();
    this.skipped = 0;
    if (this.call !== results.length)
      throw new Unsound(
        "Handing back its results changes which lazy views run, so the two runs differ in more than its speed.",
      );
  }

  private intercept(arity: number, value: unknown): unknown {
    if (typeof value !== "function") return value;
    const fn = value as ElmFunction;
    const around =
      (run: AnyFunction): AnyFunction =>
      (...args) => {
        if (this.depth > 0) return run(...args);
        const call = this.call++;
        if ((this.credit += this.skipped) >= 1) {
          this.credit -= 1;
          if (call < this.results.length) return this.results[call];
        }
        this.depth++;
        const result = run(...args);
        this.depth--;
        if (this.recording) this.results.push(result);
        return result;
      };
    if (fn.f && typeof fn.a === "number") return curry(fn.a, around(fn.f));
    const awaiting = (partial: ElmFunction, missing: number): ElmFunction =>
      missing > 1 ? (argument) => awaiting(partial(argument) as ElmFunction, missing - 1) : around(partial);
    return awaiting(fn, arity);
  }

  private watch(fn: ElmFunction): ElmFunction {
    const around =
      (run: AnyFunction): AnyFunction =>
      (...args) => {
        if (this.depth === 0 && this.recording) this.escaped = true;
        return run(...args);
      };
    return fn.f && typeof fn.a === "number" ? curry(fn.a, around(fn.f)) : around(fn);
  }
}

export interface Experiment {
  target: Name;
  speedup: number;
  steps: Step[];
  recorder: Recorder;
  clock: Clock;
  copyOf: (file: ElmFile) => Promise<Copy>;
  slice: Slice;
  onProgress: (share: number) => void;
}

/** `achieved` is the share of the calls that the treated runs skipped. */
export async function runExperiment(experiment: Experiment): Promise<{ pairs: TimedPair[]; achieved: number }> {
  const { target, steps, slice } = experiment;
  if (target.origin.startsWith("elm/"))
    throw new Unsound(
      `${target.text} is part of Elm's own packages, some of which change their results in place. Verify the function of yours that calls it.`,
    );

  const recorded: { faster: Faster; rerun: Rerun; results: unknown[] }[] = [];
  for (const file of new Set(steps.map((step) => step.file))) {
    const copy = await experiment.copyOf(file);
    for (const watchful of [true, false]) {
      const faster = new Faster(copy.linker.file, target, watchful);
      const version = await slice(() => copy.treated(faster));
      for (const step of steps.filter((one) => one.file === file)) {
        const rerun = new Rerun(version, step);
        await slice(() => rerun.prime());
        if (watchful) await slice(() => checkSoundness(experiment, faster, rerun));
        else recorded.push({ faster, rerun, results: await slice(() => faster.record(() => rerun.run())) });
      }
    }
  }
  const calls = recorded.map(({ results }) => results.length).filter((count) => count > 0);
  if (calls.length === 0)
    throw new Unsound(
      `${target.text} is not a function that update or view calls: it is a value, such as a decoder, whose work comes later.`,
    );

  const achieved = Math.min(...calls) < MANY_CALLS ? 1 : experiment.speedup;
  const matches = recorded.map(({ faster, rerun, results }): Match => {
    const skipping = (share: number): Match["control"] => ({
      run: (round) => faster.replay(results, share, ((round + EFFORT.warmUps) * GOLDEN_RATIO) % 1, () => rerun.run()),
    });
    return { step: rerun.step.serial, control: skipping(0), treated: skipping(achieved) };
  });
  return { pairs: await timePairs(matches, EFFORT, experiment.clock, slice, experiment.onProgress), achieved };
}

function checkSoundness({ recorder, target }: Experiment, faster: Faster, rerun: Rerun): void {
  recorder.probes.endTask();
  const results = faster.record(() => rerun.check());
  if (faster.escaped || results.some((result) => typeof result === "function"))
    throw new Unsound(
      `${target.text} returns a function, a decoder or a task, whose work happens after it has returned. Handing that back would skip none of it.`,
    );
  // A closure in the model is the app's own code, with its probes, and out of the copy's reach.
  const { names, probes } = recorder.names;
  if (recorder.probes.entered().some((probe) => names[probes[probe]!.name] === target))
    throw new Unsound(
      `${target.text} is called through a function that is stored in the model or the Msg, where it cannot be replaced.`,
    );
}
