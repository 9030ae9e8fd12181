/** Verify's experiment: steps are timed as they are, and with one function's calls answered from an earlier run. */
import type { Name } from "../agent/record/names.ts";
import type { Recorder } from "../agent/record/recorder.ts";
import type { Step } from "../agent/steps/kept-steps.ts";
import type { Clock } from "../base/clock.ts";
import type { TimedPair } from "../protocol/evidence.ts";
import type { AnyFunction, ElmFile } from "../protocol/hooks.ts";
import type { ProbeSite } from "../protocol/manifest.ts";
import { SiteKind } from "../protocol/ring.ts";
import { type Copy, Rerun } from "./run/copy.ts";
import { Instrumenter } from "./run/instrumenter.ts";
import { type Slice, Unsound } from "./run/pace.ts";
import { type Match, timePairs } from "./run/pairs.ts";

/** A JIT does not compile the same code alike twice, so the runs are spread over several versions of it. */
const ROUNDS = 6;
const EFFORT = { warmUps: 2, least: 2, most: 16, ms: 500 };

/** Notes the results of a function's calls in one run, and hands them back in the next ones. */
class Skipper {
  /** Whether a lambda or `let` function written in the target ran after the target had returned. */
  escaped = false;
  readonly instrumenter: Instrumenter;
  private readonly target: Name;
  private results: unknown[] = [];
  private recording = false;
  private depth = 0;
  private call = 0;

  /** A `watchful` one looks for closures that escape, and is too slow to be timed. */
  constructor(copy: Copy, target: Name, watchful: boolean) {
    this.target = target;
    this.instrumenter = new Instrumenter(copy);
    const { text, origin } = target;
    for (const site of copy.linker.file.manifest.sites.filter(
      (one) => one.package === origin && one.role !== SiteKind.Call,
    )) {
      const isInner = site.owner === text || (site.owner !== undefined && `${site.name}.`.startsWith(`${text}.`));
      if (this.isTarget(site) || (watchful && isInner)) this.instrumenter.watchFunction(site);
    }
  }

  readonly watch = (index: number, body: AnyFunction): AnyFunction =>
    this.isTarget(this.instrumenter.functions[index]!) ? this.skipping(body) : this.noting(body);

  /** Returns the target's results in `work`. */
  record(work: () => unknown): unknown[] {
    const results: unknown[] = [];
    this.recording = true;
    this.replay(results, work);
    this.recording = false;
    return results;
  }

  replay(results: unknown[], work: () => unknown): void {
    Object.assign(this, { results, depth: 0, call: 0 });
    work();
    this.results = [];
    if (this.call !== results.length)
      throw new Unsound(
        "Handing back its results changes which lazy views run, so the two runs differ in more than its speed.",
      );
  }

  private isTarget({ name, role }: ProbeSite): boolean {
    return name === this.target.text && role !== SiteKind.Lambda;
  }

  private skipping(body: AnyFunction): AnyFunction {
    return (...args) => {
      if (this.depth > 0) return body(...args);
      const call = this.call++;
      if (call < this.results.length) return this.results[call];
      this.depth++;
      const result = body(...args);
      this.depth--;
      if (this.recording) this.results.push(result);
      return result;
    };
  }

  private noting(body: AnyFunction): AnyFunction {
    return (...args) => {
      if (this.depth === 0 && this.recording) this.escaped = true;
      return body(...args);
    };
  }
}

export interface Experiment {
  target: Name;
  steps: Step[];
  recorder: Recorder;
  clock: Clock;
  copyOf: (file: ElmFile) => Promise<Copy>;
  slice: Slice;
  onProgress: (share: number) => void;
}

/** Times the steps as they are and with the target free. The engine scales that saving to any speed-up. */
export async function runExperiment(experiment: Experiment): Promise<TimedPair[]> {
  const { target, steps, slice, clock, onProgress } = experiment;
  if (target.origin.startsWith("elm/"))
    throw new Unsound(
      `${target.text} is part of Elm's own packages, some of which change their results in place. Verify the function of yours that calls it.`,
    );
  const files = new Set(steps.map((step) => step.file));
  for (const file of files) await checkSoundness(experiment, file);

  const pairs: TimedPair[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const matches: Match[] = [];
    for (const file of files) matches.push(...(await matchesFor(experiment, file, round)));
    if (matches.length === 0)
      throw new Unsound(
        `${target.text} is not a function that update or view calls: it is a value, such as a decoder, whose work comes later.`,
      );
    const timed = await timePairs(matches, EFFORT, clock, slice, (share) => onProgress((round + share) / ROUNDS));
    pairs.push(...timed.map((pair) => ({ ...pair, round })));
  }
  return pairs;
}

/** The control has the same definitions evaluated anew, but nothing around the target: counting its calls would slow it. */
async function matchesFor(
  { target, steps, slice, copyOf }: Experiment,
  file: ElmFile,
  round: number,
): Promise<Match[]> {
  const copy = await copyOf(file);
  const skipper = new Skipper(copy, target, false);
  const { instrumenter } = skipper;
  // An engine shares what it has learned between evaluations of one text, so each gets a name of its own.
  const plain = await slice(() => copy.treated(instrumenter.tellingOfFunctions(), `$$plain${round}`));
  const free = await slice(() => copy.treated(instrumenter.tellingOfFunctions(skipper.watch), `$$free${round}`));
  const matches: Match[] = [];
  let calls = 0;
  for (const step of steps.filter((one) => one.file === file)) {
    const [control, treated] = [new Rerun(plain, step), new Rerun(free, step)];
    for (const rerun of [control, treated]) await slice(() => rerun.prime());
    const results = await slice(() => skipper.record(() => treated.run()));
    calls += results.length;
    matches.push({
      step: step.serial,
      control: { rerun: control, run: () => control.run() },
      treated: { rerun: treated, run: () => skipper.replay(results, () => treated.run()) },
    });
  }
  return calls > 0 ? matches : [];
}

async function checkSoundness(experiment: Experiment, file: ElmFile): Promise<void> {
  const { target, steps, slice, copyOf } = experiment;
  const copy = await copyOf(file);
  const skipper = new Skipper(copy, target, true);
  if (copy.fixed.size > 0 && skipper.instrumenter.functions.length === 0)
    throw new Unsound(
      `${target.text} is inside a definition that a fix has changed. Verify that definition, or undo the fix.`,
    );
  const version = await slice(() => copy.treated(skipper.instrumenter.tellingOfFunctions(skipper.watch)));
  for (const step of steps.filter((one) => one.file === file)) {
    const rerun = new Rerun(version, step);
    await slice(() => rerun.prime());
    await slice(() => checkStep(experiment, skipper, rerun));
  }
}

function checkStep({ recorder, target }: Experiment, skipper: Skipper, rerun: Rerun): void {
  recorder.probes.takeCalls();
  const results = skipper.record(() => rerun.check());
  if (skipper.escaped || results.some((result) => typeof result === "function"))
    throw new Unsound(
      `${target.text} returns a function, a decoder or a task, whose work happens after it has returned. Handing that back would skip none of it.`,
    );
  // A closure in the model is the app's own code, with its probes, and out of the copy's reach.
  const { names, probes } = recorder.names;
  if (recorder.probes.takeCalls().some((probe, i) => i % 2 === 0 && names[probes[probe]!.name] === target))
    throw new Unsound(
      `${target.text} is called through a function that is stored in the model or the Msg, where it cannot be replaced.`,
    );
}
