import type { Lane } from "./lane.ts";
import { fixedWords, RecordType } from "../../protocol/ring.ts";
import { withRoom } from "../../base/arrays.ts";

/** Above this depth a probe is written only once, which keeps totals and self times right. */
const VERBATIM_DEPTH = 160;
const MAX_DEPTH = 512;
const STACK_RECORD_WORDS = fixedWords("Stack");
/** Stacks leave this share of a lane to the records of tasks, phases and causes. */
const RESERVED_SHARE = 1 / 8;
const FIRST_COARSE_INTERVAL_MS = 0.5;

/** A probe whose exit is to be polled stands on the stack complemented. */
export const probeOf = (entry: number): number => (entry < 0 ? ~entry : entry);

/** Writes shadow stacks to a lane, each as its difference from the one before. */
export class StackWriter {
  private readonly lane: Lane;
  private readonly stack: Int32Array;
  private seen = new Int32Array(0);
  private frames = new Int32Array(MAX_DEPTH + 1);
  private previous = new Int32Array(MAX_DEPTH + 1);
  private previousCount = 0;
  private previousSerial = 0;
  private previousTime = 0;
  private count = 0;
  private stamp = 0;

  constructor(lane: Lane, stack: Int32Array) {
    this.lane = lane;
    this.stack = stack;
  }

  /** Copies the stack frames above `base`, up to `depth`. */
  capture(base: number, depth: number): void {
    const { stack, frames } = this;
    const top = Math.min(depth, stack.length - 1);
    let count = 0;
    let at = base + 1;
    for (; at <= top && count < VERBATIM_DEPTH; at++) frames[count++] = probeOf(stack[at]!);
    if (at <= top) {
      this.stamp = (this.stamp + 1) | 0;
      for (let i = 0; i < count; i++) this.isNew(frames[i]!);
      for (; at < top && count < MAX_DEPTH; at++) {
        const probe = probeOf(stack[at]!);
        if (this.isNew(probe)) frames[count++] = probe;
      }
      frames[count++] = probeOf(stack[top]!);
    }
    this.count = count;
  }

  /** Records that the captured stack held until `time`. */
  write(time: number, serial: number): void {
    const { lane, frames, previous, count } = this;
    if (!this.hasRoom(time)) {
      lane.countLoss();
      return;
    }
    const comparable = serial === this.previousSerial ? Math.min(count, this.previousCount) : 0;
    let keep = 0;
    while (keep < comparable && frames[keep] === previous[keep]) keep++;

    lane.begin(RecordType.Stack).f64(time).i32(serial).i32(keep);
    for (let i = keep; i < count; i++) lane.i32(frames[i]!);
    lane.commit();

    this.previous = frames;
    this.frames = previous;
    this.previousCount = count;
    this.previousSerial = serial;
    this.previousTime = time;
  }

  /** Whether this capture meets the probe for the first time. */
  private isNew(probe: number): boolean {
    if (probe >= this.seen.length) this.seen = withRoom(this.seen, probe + 1);
    if (this.seen[probe] === this.stamp) return false;
    this.seen[probe] = this.stamp;
    return true;
  }

  /**
   * Nothing drains the ring during a long task. Once it is half full, stacks are spaced out, twice
   * as far for each further sixteenth, so that the whole task is covered, more coarsely.
   */
  private hasRoom(time: number): boolean {
    const { capacity, free } = this.lane;
    const room = free - capacity * RESERVED_SHARE - STACK_RECORD_WORDS - this.count;
    const roomy = (capacity * (1 - RESERVED_SHARE)) / 2;
    if (room >= roomy) return true;
    const interval = FIRST_COARSE_INTERVAL_MS * 2 ** (16 * (1 - room / roomy));
    return room >= 0 && time - this.previousTime >= interval;
  }
}
