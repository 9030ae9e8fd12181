/** Takes the jobs that run the app's code again, one at a time, and fits their work in between the app's own. */
import { quietly } from "../agent/evaluate.ts";
import type { Recorder } from "../agent/record/recorder.ts";
import { Copy } from "../agent/rerun/copy.ts";
import type { Slice } from "../agent/rerun/pace.ts";
import { type Clock, now, sleep, yieldToPage } from "../base/clock.ts";
import type { ElmFile } from "../protocol/hooks.ts";

/** A person who has not touched the app for this long has paused. */
export const IDLE_MS = 350;
/** An app that has run this lately is busy by itself, as in an animation. */
const BUSY_MS = 100;

interface Job {
  signal?: AbortSignal | undefined;
  /** Whether nobody asked for it. It then waits while the app is in use, and gives way to any other job. */
  patient?: boolean;
}

export class Workshop {
  readonly clock: Clock;
  private readonly recorder: Recorder;
  private readonly copies = new Map<ElmFile, Copy>();
  private queue: Promise<unknown> = Promise.resolve();
  private readonly jobs = new Map<AbortController, Job>();

  constructor(recorder: Recorder, clock: Clock) {
    this.recorder = recorder;
    this.clock = clock;
  }

  run<T>(job: Job, work: (slice: Slice) => Promise<T>): Promise<T> {
    for (const [other, { patient }] of this.jobs) if (patient && !job.patient) other.abort();
    const controller = new AbortController();
    this.jobs.set(controller, job);
    const slice = this.sliceFor(
      AbortSignal.any([controller.signal, ...(job.signal ? [job.signal] : [])]),
      job.patient ?? false,
    );
    const result = this.queue
      .then(() => slice(() => undefined))
      .then(() => work(slice))
      .finally(() => this.jobs.delete(controller));
    this.queue = result.catch(() => undefined);
    return result;
  }

  /** Ends every job, since the recording or the code that it was about has gone. */
  interrupt(reason: string): void {
    for (const controller of this.jobs.keys()) controller.abort(new Error(reason));
  }

  forgetCode(): void {
    this.copies.clear();
  }

  async copyOf(file: ElmFile, slice: Slice): Promise<Copy> {
    if (!this.copies.has(file)) this.copies.set(file, await Copy.of(file, slice));
    return this.copies.get(file)!;
  }

  private sliceFor(signal: AbortSignal, patient: boolean): Slice {
    const { recorder } = this;
    let lastMs = 0;
    return async (work) => {
      // An app that never rests keeps two thirds of the thread.
      await (patient && lastMs > 1 && now() - recorder.lastEnd < BUSY_MS + lastMs ? sleep(2 * lastMs) : yieldToPage());
      while (patient && !signal.aborted && now() - recorder.lastInput < IDLE_MS)
        await sleep(IDLE_MS - (now() - recorder.lastInput));
      signal.throwIfAborted();
      const start = now();
      try {
        return recorder.own(() => quietly(work));
      } finally {
        lastMs = now() - start;
      }
    };
  }
}
