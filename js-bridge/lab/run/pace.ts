/** How work that runs beside the app shares the thread with it. */
import { now } from "../../base/clock.ts";

const SLICE_MS = 8;

/** Runs one piece of work, after the app has had its turn. It rejects if the whole has been cancelled. */
export type Slice = <T>(work: () => T) => Promise<T>;

/** Running a step again would not measure what it claims to, or would not be safe. */
export class Unsound extends Error {
  override name = "ElmImpactUnsound";

  /** By its name, since it may come from a frame. */
  static is(error: unknown): error is Unsound {
    return (error as Partial<Error> | undefined)?.name === "ElmImpactUnsound";
  }
}

/** Runs a generator to its end, a few milliseconds at a time. */
export async function inSlices<T>(slice: Slice, work: Generator<void, T>): Promise<T> {
  for (;;) {
    const last = await slice(() => {
      const end = now() + SLICE_MS;
      for (let next = work.next(); ; next = work.next()) if (next.done || now() > end) return next;
    });
    if (last.done) return last.value;
  }
}
