/**
 * The code that runs at every entry and exit of an Elm function that has a stack frame.
 *
 * The fast path pushes the probe on the shadow stack, counts down its gate (see `gates.ts`), and pops it again.
 * The slow path is the poller's. To be called at an exit too, it complements the probe's number on the stack.
 */
import { type Clock, now } from "../../base/clock.ts";
import type { FastPath } from "../../protocol/hooks.ts";
import type { Memory } from "../ring/memory.ts";
import { CallPairs, Gates, takeCounters } from "./gates.ts";
import { Poller } from "./poller.ts";

/** Without polling, the slow path only books the cost of the calls so far, so it is rare. */
const BOOKING_GAP = 2000;
/** A tail loop that turned this often reads the clock when it ends. */
const LONG_LOOP = 1024;
const FIRST_PROBES = 256;

export class Probes {
  readonly fastPath: FastPath;
  readonly gates = new Gates();
  readonly poller: Poller;
  /** The counters of the code that is in use, by the numbers that their probes start from. */
  readonly counters = new Map<number, Int32Array>();
  /** What one call's probes cost, in milliseconds. */
  callCost = 2e-6;
  /** Whether the poller is timing the stack. */
  polling = false;
  private readonly memory: Memory;
  private readonly pairs = new CallPairs();
  private booked = 0;

  constructor(memory: Memory, clock: Clock, readClock = now) {
    this.memory = memory;
    this.poller = new Poller(memory, this.gates, clock, readClock, () => this.book());
    this.fastPath = createFastPath(memory.stack, this.gates.left, this);
    this.reserve(FIRST_PROBES);
  }

  /** Makes room for the probes below this number. */
  reserve(probes: number): void {
    this.gates.reserve(probes);
    this.poller.reserve(probes);
  }

  beginTask(polling: boolean): void {
    this.polling = polling;
    this.booked = this.gates.passed;
    this.memory.probeCost[0] = 0;
    this.poller.beginTask();
  }

  /** Returns each probe that was passed since the last time, followed by its calls. */
  takeCalls(): Int32Array {
    const { pairs } = this;
    this.gates.take(pairs);
    for (const [base, counters] of this.counters) takeCounters(counters, base, pairs);
    return pairs.take();
  }

  slowEnter(probe: number): void {
    const { stack } = this.memory;
    const isFirstInTask = this.gates.touch(probe);
    if (this.polling) {
      if (this.poller.entered(probe, stack[0]!, isFirstInTask)) stack[stack[0]!] = ~probe;
    } else {
      this.gates.set(probe, BOOKING_GAP);
      this.book();
    }
  }

  slowExit(depth: number): void {
    if (this.polling) this.poller.exiting(depth);
  }

  private book(): void {
    this.memory.probeCost[0]! += (this.gates.passed - this.booked) * this.callCost;
    this.booked = this.gates.passed;
  }
}

/** These are closures over constants, so that a JIT can put their few steps right into the app's code. */
function createFastPath(stack: Int32Array, gates: Int32Array, slow: Probes): FastPath {
  return {
    stack,
    enter(probe) {
      stack[++stack[0]!] = probe;
      if (--gates[probe]! < 0) slow.slowEnter(probe);
    },
    exit(result) {
      if (stack[stack[0]!--]! < 0) slow.slowExit(stack[0]! + 1);
      return result;
    },
    exitLoop(turns, result) {
      if (stack[stack[0]!--]! < 0 || turns > LONG_LOOP) slow.slowExit(stack[0]! + 1);
      return result;
    },
  };
}
