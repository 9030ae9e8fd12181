/**
 * Counts calls. A probe's *gate* is a countdown: the fast path takes one off at each call, and only the call that
 * finds it empty takes the slow path. There the calls that have passed are added up, and the gate is set again.
 */
import { withRoom } from "../../base/arrays.ts";
import { MAX_PROBES } from "../ring/memory.ts";

const MAX_INT = 0x7fffffff;

/** Probes, each followed by its calls. One buffer serves every task, since a new one of this size would be dear garbage. */
export class CallPairs {
  private length = 0;
  private words = new Int32Array(256);

  add(probe: number, calls: number): void {
    for (let rest = calls; rest > 0; rest -= MAX_INT) {
      if (this.length === this.words.length) this.words = withRoom(this.words, this.length + 2);
      this.words[this.length++] = probe;
      this.words[this.length++] = Math.min(rest, MAX_INT);
    }
  }

  /** It holds until the next `add`. */
  take(): Int32Array {
    const taken = this.words.subarray(0, this.length);
    this.length = 0;
    return taken;
  }
}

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
  take(pairs: CallPairs): void {
    for (let i = 0; i < this.touchedCount; i++) {
      const probe = this.touched[i]!;
      this.set(probe, 0);
      pairs.add(probe, this.calls[probe]!);
      this.calls[probe] = 0;
    }
    this.touchedCount = 0;
  }
}

/** Every task goes through all counters, and most are 0. So they are looked at eight at a time. Unsigned ones would take a JIT more code. */
export const countersFor = (probes: number): Int32Array => new Int32Array((probes + 7) & ~7);

/** The same for the plain counters of a file's brief functions, whose probes start from `base`. */
export function takeCounters(all: Int32Array, base: number, pairs: CallPairs): void {
  for (let at = 0; at < all.length; at += 8) {
    const half = all[at]! | all[at + 1]! | all[at + 2]! | all[at + 3]!;
    if ((half | all[at + 4]! | all[at + 5]! | all[at + 6]! | all[at + 7]!) === 0) continue;
    for (let i = at; i < at + 8; i++) {
      pairs.add(base + i, all[i]! >>> 0);
      all[i] = 0;
    }
  }
}
