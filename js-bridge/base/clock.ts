import { Problem } from "./problem.ts";

/** Bound at start-up, so that a page's fake timers do not reach the profiler. */
export const now: () => number = performance.now.bind(performance);
export const setTimer = setTimeout.bind(globalThis) as (run: () => void, ms: number) => number;
export const clearTimer = clearTimeout.bind(globalThis) as (id: number) => void;

/** One that does not keep a Node process alive. */
export function setWeakTimer(run: () => void, ms: number): void {
  (setTimer(run, ms) as unknown as { unref?: () => void }).unref?.();
}

export const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimer(resolve, ms));

/** Lets the page run whatever is waiting. A timer would wait 4 ms, and in a hidden tab a second. */
export function yieldToPage(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => (port1.close(), resolve());
    port2.postMessage(0);
  });
}

export interface Clock {
  /** The smallest step of `now`, in milliseconds. */
  resolution: number;
  /** What one reading costs, in milliseconds. */
  readCost: number;
}

const MIN_STEPS = 4;
/** A frozen clock must not hang the page. */
const MAX_READS = 2_000_000;

/** Watches the clock tick a few times, and for at least `leastMs`. */
export function measureClock(leastMs = 1): Clock {
  const start = now();
  const steps: number[] = [];
  const costs: number[] = [];
  let last = start;
  let readsAtStep = 0;
  for (let reads = 1; reads < MAX_READS; reads++) {
    const time = now();
    if (time === last) continue;
    // The first step began before the first reading.
    if (readsAtStep > 0) costs.push((time - last) / (reads - readsAtStep));
    steps.push(time - last);
    readsAtStep = reads;
    last = time;
    if (steps.length >= MIN_STEPS && time - start >= leastMs) break;
  }
  if (steps.length === 0) {
    throw new Problem(
      "The page's clock stands still: a fake clock was installed before elm-impact.",
      "Load elm-impact first, and install the fake clock after it.",
    );
  }
  // A longer step is one in which the thread was held up.
  return {
    resolution: Math.min(...steps),
    readCost: Math.min(Math.max(median(costs) ?? 1e-4, 2e-5), 1e-3),
  };
}

function median(values: number[]): number | undefined {
  return values.sort((a, b) => a - b)[(values.length - 1) >> 1];
}
