/** Verify's treatment: one function is really made free, by handing back the results that it gave before. */
import type { Clock } from "../../base/clock.ts";
import type { TimedPair } from "../../protocol/evidence.ts";
import type { AnyFunction, ElmFile, ElmFunction } from "../../protocol/hooks.ts";
import type { ProbeSite } from "../../protocol/manifest.ts";
import { SiteKind } from "../../protocol/ring.ts";
import type { CompiledFile, Unit } from "../../rewrite/code/compiled-file.ts";
import { Edits } from "../../rewrite/edits.ts";
import { curry, isDirect } from "../hooks/elm.ts";
import type { Name } from "../record/names.ts";
import type { Recorder } from "../record/recorder.ts";
import { type Copy, Rerun } from "../rerun/copy.ts";
import type { Step } from "../rerun/kept-steps.ts";
import { type Slice, Unsound } from "../rerun/pace.ts";
import { type Match, timePairs } from "../rerun/pairs.ts";
import type { Treatment } from "../rerun/treatment.ts";

/** A JIT does not compile the same code alike twice, so the runs are spread over several versions of it. */
const ROUNDS = 6;
const EFFORT = { warmUps: 2, least: 2, most: 16, ms: 500 };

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
    for (const site of this.file.manifest.sites.filter((one) => one.package === origin && one.role !== SiteKind.Call)) {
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

  private intercept(arity: number, value: unknown): unknown {
    if (typeof value !== "function") return value;
    const fn = value as ElmFunction;
    const around =
      (run: AnyFunction): AnyFunction =>
      (...args) => {
        if (this.depth > 0) return run(...args);
        const call = this.call++;
        if (call < this.results.length) return this.results[call];
        this.depth++;
        const result = run(...args);
        this.depth--;
        if (this.recording) this.results.push(result);
        return result;
      };
    if (fn.f && typeof fn.a === "number") return curry(fn.a, around(fn.f));
    const awaiting = (partial: ElmFunction, missing: number): ElmFunction =>
      missing > 1 ? (argument) => awaiting(partial(argument) as ElmFunction, missing - 1) : around(partial);
    return isDirect(fn) ? around(fn) : awaiting(fn, arity);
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
  const faster = new Faster(copy.linker.file, target, false);
  const asItIs = { texts: faster.texts, start: () => ({ helper: { target: (_arity: number, fn: unknown) => fn } }) };
  // An engine shares what it has learned between evaluations of one text, so each gets a name of its own.
  const plain = await slice(() => copy.treated(asItIs, `$$plain${round}`));
  const free = await slice(() => copy.treated(faster, `$$free${round}`));
  const matches: Match[] = [];
  for (const step of steps.filter((one) => one.file === file)) {
    const [control, treated] = [new Rerun(plain, step), new Rerun(free, step)];
    for (const rerun of [control, treated]) await slice(() => rerun.prime());
    const results = await slice(() => faster.record(() => treated.run()));
    if (results.length === 0) continue;
    matches.push({
      step: step.serial,
      control: { run: () => control.run() },
      treated: { run: () => faster.replay(results, () => treated.run()) },
    });
  }
  return matches;
}

async function checkSoundness(experiment: Experiment, file: ElmFile): Promise<void> {
  const { target, steps, slice, copyOf } = experiment;
  const copy = await copyOf(file);
  const faster = new Faster(copy.linker.file, target, true);
  const version = await slice(() => copy.treated(faster));
  for (const step of steps.filter((one) => one.file === file)) {
    const rerun = new Rerun(version, step);
    await slice(() => rerun.prime());
    await slice(() => checkStep(experiment, faster, rerun));
  }
}

function checkStep({ recorder, target }: Experiment, faster: Faster, rerun: Rerun): void {
  recorder.probes.takeCalls();
  const results = faster.record(() => rerun.check());
  if (faster.escaped || results.some((result) => typeof result === "function"))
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
