/** Runs recorded steps again off to the side, in pairs: as they are, and with one function really faster. */
import { quietly } from "../evaluate.ts";
import { type Clock, now, yieldToPage } from "../../base/clock.ts";
import type { Recorder } from "../record/recorder.ts";
import { Copy, type Rerun, Unsound } from "./copy.ts";
import type { ElmFile } from "../../protocol/hooks.ts";
import type { Step } from "./kept-steps.ts";

const WARM_UP_ROUNDS = 2;
const MIN_ROUNDS = 12;
const MAX_ROUNDS = 80;
const TIME_BUDGET_MS = 3000;
/** A timed run is repeated until it lasts this many ticks of the clock. */
const TICKS_PER_RUN = 20;
const MAX_REPEATS = 1000;
/** With fewer calls than this, a share of the calls is a poor stand-in for a share of the time. */
const MANY_CALLS = 40;
const GOLDEN_RATIO = 0.618_033_988_75;

export interface Experiment {
  function: string;
  speedup: number;
  steps: Step[];
  signal: AbortSignal;
  onProgress: (share: number) => void;
}

export interface Measurements {
  /** Pairs of a control and a treated time. */
  rounds: number[];
  /** The share of the calls that the treated runs skipped. */
  achieved: number;
}

export async function runExperiment(recorder: Recorder, clock: Clock, experiment: Experiment): Promise<Measurements> {
  const { steps, signal, onProgress } = experiment;
  /** One piece of work, after the app has had its turn. */
  const slice = async <T>(work: () => T): Promise<T> => {
    await yieldToPage();
    signal.throwIfAborted();
    return recorder.own(() => quietly(work));
  };

  const reruns: Rerun[] = [];
  for (const file of new Set(steps.map((step) => step.file))) {
    refuseBuiltIn(file, experiment.function);
    const own = steps.filter((step) => step.file === file);
    const watchful = await slice(() => new Copy(file, experiment.function, true));
    for (const step of own) await slice(() => checkSoundness(recorder, watchful, step, experiment.function));
    const copy = await slice(() => new Copy(file, experiment.function, false));
    for (const step of own) reruns.push(await slice(() => copy.prepare(step)));
  }
  const calls = reruns.map((rerun) => rerun.results.length).filter((count) => count > 0);
  if (calls.length === 0) {
    throw new Unsound(
      `${experiment.function} is not a function that update or view calls: it is a value, such as a decoder, whose work comes later.`,
    );
  }
  const achieved = Math.min(...calls) < MANY_CALLS ? 1 : experiment.speedup;

  const repeats = reruns.map(() => 1);
  const rounds: number[] = [];
  const start = now();
  for (let round = -WARM_UP_ROUNDS, done = 0; done < 1; round++) {
    const times = [0, 0];
    for (const [i, rerun] of reruns.entries()) {
      // Each goes first in turn, so that neither always pays for the other's garbage.
      for (const treated of (round + i) % 2 === 0 ? [0, 1] : [1, 0]) {
        const phase = ((round + WARM_UP_ROUNDS) * GOLDEN_RATIO) % 1;
        const time = await slice(() => timeOf(rerun, treated * achieved, phase, repeats[i]!));
        times[treated]! += time;
        if (round < 0 && !treated)
          repeats[i] = Math.min(MAX_REPEATS, Math.ceil((TICKS_PER_RUN * clock.resolution) / time));
      }
    }
    if (round >= 0) rounds.push(...times);
    const finished = rounds.length / 2;
    done = Math.max(finished / MAX_ROUNDS, Math.min(finished / MIN_ROUNDS, (now() - start) / TIME_BUDGET_MS));
    onProgress(Math.min(1, done));
  }
  return { rounds, achieved };
}

function timeOf(rerun: Rerun, skipped: number, phase: number, repeats: number): number {
  const start = now();
  for (let i = 0; i < repeats; i++) rerun.run(skipped, phase);
  return (now() - start) / repeats;
}

function refuseBuiltIn({ manifest }: ElmFile, name: string): void {
  if (manifest.sites.some((site) => site.name === name && site.package.startsWith("elm/"))) {
    throw new Unsound(
      `${name} is part of Elm's own packages, some of which change their results in place. Verify the function of yours that calls it.`,
    );
  }
}

function checkSoundness(recorder: Recorder, copy: Copy, step: Step, name: string): void {
  recorder.probes.endTask();
  const rerun = copy.prepare(step);
  if (copy.escaped || rerun.results.some((result) => typeof result === "function")) {
    throw new Unsound(
      `${name} returns a function, a decoder or a task, whose work happens after it has returned. Handing that back would skip none of it.`,
    );
  }
  // A closure in the model is the app's own code, with its probes, and out of the copy's reach.
  const { names, probes } = recorder.names;
  if (recorder.probes.entered().some((probe) => names[probes[probe]!.name]!.text === name)) {
    throw new Unsound(
      `${name} is called through a function that is stored in the model or the Msg, where it cannot be replaced.`,
    );
  }
  rerun.run(1, 0);
}
