import { Problem } from "./problem.ts";

// All of these are taken at start-up, so that a fake clock that the page installs later does not reach the profiler.
export const ownPerformance = performance;
export const { timeOrigin } = performance;
export const now: () => number = performance.now.bind(performance);
export const setTimer = setTimeout.bind(globalThis) as (run: () => void, ms: number) => number;
export const clearTimer = clearTimeout.bind(globalThis) as (id: number) => void;
const readStamp = Reflect.getOwnPropertyDescriptor(Event.prototype, "timeStamp")!.get as (this: Event) => number;
const OwnEvent = Event;

/** A bound function also prints as native code, but without a name. Node's timers are written in JavaScript. */
const isNative = (fn: unknown): boolean =>
  typeof self === "undefined" || /^function \w+\(\) \{\s*\[native code\]/.test(String(fn));
const realTimers = new Set<unknown>([setTimeout, setInterval, globalThis.requestAnimationFrame].filter(isNative));

/** Whether this `setTimeout`, `setInterval` or `requestAnimationFrame` is the platform's, and so keeps to `now`. */
export const isRealTimer = (fn: unknown): boolean => realTimers.has(fn);

/**
 * When an event happened, on the clock of `now`. An event in another frame is stamped on that frame's clock, which
 * began when the frame was made. Its age is then taken from a new event of the same frame.
 */
export function timeOfEvent(event: Event): number {
  if (event instanceof OwnEvent) return readStamp.call(event);
  let base: object = event;
  while (!Object.hasOwn(base, "stopPropagation")) base = Object.getPrototypeOf(base) as object;
  const fresh = new (base.constructor as typeof Event)("");
  return now() - (readStamp.call(fresh) - readStamp.call(event));
}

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

/** The platform's own `now` refuses to be called on any other object. `Date.now`, or a test's stub, does not mind. */
const clockIsFake = ((read: () => number): boolean => {
  // With DevTools open, V8 would parse our whole script three more times for the stack of an error.
  if (typeof self !== "undefined" && isNative(read) && read !== Date.now) return false;
  try {
    read.call({});
    return true;
  } catch {
    return false;
  }
})(Reflect.get(performance, "now"));

/** Watches the clock tick a few times, and for at least `leastMs`. */
export function measureClock(leastMs = 1): Clock {
  const start = now();
  const steps: number[] = [];
  const costs: number[] = [];
  let last = start;
  let readsAtStep = 0;
  for (let reads = 1; reads < MAX_READS && !clockIsFake; reads++) {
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
      "`performance.now` is not the browser's own: a fake clock was installed before elm-impact, so nothing can be timed.",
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
