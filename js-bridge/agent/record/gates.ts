/**
 * Counts calls. A probe's *gate* is a countdown: the fast path takes one off at each call, and only the call that
 * finds it empty takes the slow path. There the calls that have passed are added up, and the gate is set again.
 */
import { withRoom } from "../../base/arrays.ts";
import { MAX_PROBES } from "../ring/memory.ts";

const MAX_INT = 0x7fffffff;

export class Gates {
  /** The fast path holds it as a constant, so it cannot grow. Only the pages of it that are used take memory. */
  readonly left = new Int32Array(MAX_PROBES);
  /** How many probes have been entered in this task. */
  touchedCount = 0;
  /** How many calls have had a stack frame, ever. */
  passed = 0;
  private loaded = new Int32Array(0);
  private calls = new Float64Array(0);
  private touched = new Int32Array(0);

  reserve(probes: number): void {
    this.loaded = withRoom(this.loaded, probes);
    this.calls = withRoom(this.calls, probes);
    this.touched = withRoom(this.touched, probes);
  }

  /** For a call that found its gate empty. Returns whether it is the probe's first in this task. */
  touch(probe: number): boolean {
    if (this.calls[probe] !== 0) return false;
    this.touched[this.touchedCount++] = probe;
    return true;
  }

  /** Lets `gap` more calls pass on the fast path. */
  set(probe: number, gap: number): void {
    const passed = this.loaded[probe]! - this.left[probe]!;
    this.calls[probe]! += passed;
    this.passed += passed;
    this.loaded[probe] = this.left[probe] = gap;
  }

  forEachTouched(use: (probe: number) => void): void {
    for (let i = 0; i < this.touchedCount; i++) use(this.touched[i]!);
  }

  /** Adds each probe and its calls to `pairs`, and starts again from nothing. */
  take(pairs: number[]): void {
    for (let i = 0; i < this.touchedCount; i++) {
      const probe = this.touched[i]!;
      this.set(probe, 0);
      for (let rest = this.calls[probe]!; rest > 0; rest -= MAX_INT) pairs.push(probe, Math.min(rest, MAX_INT) | 0);
      this.calls[probe] = 0;
    }
    this.touchedCount = 0;
  }
}

/** Every task goes through all counters, and most are 0. So they are looked at eight at a time. */
export const countersFor = (probes: number): Uint32Array => new Uint32Array((probes + 7) & ~7);

/** The same for the plain counters of a file's brief functions, whose probes start from `base`. */
export function takeCounters(all: Uint32Array, base: number, pairs: number[]): void {
  for (let at = 0; at < all.length; at += 8) {
    const half = all[at]! | all[at + 1]! | all[at + 2]! | all[at + 3]!;
    if ((half | all[at + 4]! | all[at + 5]! | all[at + 6]! | all[at + 7]!) === 0) continue;
    for (let i = at; i < at + 8; i++) {
      for (let rest = all[i]!; rest > 0; rest -= MAX_INT) pairs.push(base + i, Math.min(rest, MAX_INT) | 0);
      all[i] = 0;
    }
  }
}
