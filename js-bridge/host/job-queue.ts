/** Takes the jobs that run the app's code again, one at a time, and fits their work in between the app's own. */
import type { Slice } from "../lab/run/pace.ts";
import { now, sleep } from "../base/clock.ts";
import type { Realms } from "./realms.ts";

/** A person who has not touched the app for this long has paused. */
export const IDLE_MS = 350;
/** An app that has run this lately is busy by itself, as in an animation. */
const BUSY_MS = 100;

interface Job {
  signal?: AbortSignal | undefined;
  /** Whether nobody asked for it. It then waits while the app is in use, and gives way to any other job. */
  patient?: boolean;
}

export class JobQueue {
  private readonly realms: Realms;
  private readonly rest: () => Promise<void>;
  private queue: Promise<unknown> = Promise.resolve();
  private readonly jobs = new Map<AbortController, Job>();
  /** Whether more jobs are to be expected, so that the labs should keep what they have made. */
  private isOnCall = false;

  /** `rest` lets the app have its turn. */
  constructor(realms: Realms, rest: () => Promise<void>) {
    this.realms = realms;
    this.rest = rest;
  }

  /** `work` is also given what tells it that the job has been cancelled. */
  run<T>(job: Job, work: (slice: Slice, signal: AbortSignal) => Promise<T>): Promise<T> {
    for (const [other, { patient }] of this.jobs) if (patient && !job.patient) other.abort();
    const controller = new AbortController();
    this.jobs.set(controller, job);
    const signal = AbortSignal.any([controller.signal, ...(job.signal ? [job.signal] : [])]);
    const slice = this.sliceFor(signal, job.patient ?? false);
    const result = this.queue
      .then(() => slice(() => undefined))
      .then(() => work(slice, signal))
      .finally(() => {
        this.jobs.delete(controller);
        this.restIfIdle();
      });
    this.queue = result.catch(() => undefined);
    return result;
  }

  setOnCall(isOnCall: boolean): void {
    this.isOnCall = isOnCall;
    this.restIfIdle();
  }

  /** Ends every job, since the recording or the code that it was about has gone. */
  interrupt(reason: string): void {
    for (const controller of this.jobs.keys()) controller.abort(new Error(reason));
  }

  private restIfIdle(): void {
    if (this.jobs.size === 0 && !this.isOnCall) for (const lab of this.realms.labs) lab.rest();
  }

  private sliceFor(signal: AbortSignal, patient: boolean): Slice {
    const since = (what: "lastEnd" | "lastInput"): number => now() - this.realms.latest(what);
    let lastMs = 0;
    return async (work) => {
      // An app that never rests keeps two thirds of the thread.
      await (patient && lastMs > 1 && since("lastEnd") < BUSY_MS + lastMs ? sleep(2 * lastMs) : this.rest());
      while (patient && !signal.aborted && since("lastInput") < IDLE_MS) await sleep(IDLE_MS - since("lastInput"));
      signal.throwIfAborted();
      const start = now();
      try {
        return this.realms.own.agent.recorder.own(work);
      } finally {
        lastMs = now() - start;
      }
    };
  }
}
