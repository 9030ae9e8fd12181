/**
 * The code that runs at every entry and exit of an Elm function.
 *
 * The fast path pushes the probe on the shadow stack and decrements the probe's gate, which both
 * counts the call and decides when to take the slow path. A function keeps the depth that `enter`
 * returns and hands it to `exit`, so the stack mends itself after a caught exception. A
 * complemented depth sends that exit down the slow path too.
 *
 * When polling, the slow path reads the clock and gives the time that passed to the current stack.
 * Reading after a random number of calls would weigh all calls alike, so calls that may be long are
 * timed at both ends. A probe pays for that with credit, earned from the time that its calls turn
 * out to take: long functions stay timed, and timing never costs more than a tenth of what it finds.
 */
import type { Lane } from "../ring/lane.ts";
import { RecordType } from "../ring/layout.ts";
import { Control, MAX_PROBES, type Memory } from "../ring/memory.ts";
import { StackWriter } from "../ring/stack-writer.ts";
import { type Clock, now } from "./clock.ts";

/** The mean number of calls between two readings that chance decides. */
const MEAN_GAP = 400;
/** A timed call must find this many times what its two readings cost. */
const TIMING_RETURN = 10;
const TIMED_CALLS_PER_TASK = 2;
const MIN_FIRST_CREDIT = 8;
const MAX_FIRST_CREDIT = 48;
const MIN_CREDIT_CAP = 256;
const MAX_TIMED_DEPTH = 4096;
/** A tail loop that turned this often reads the clock when it ends. */
const LONG_LOOP = 1024;
const RANDOM_GAPS = 4096;
const STACK_WRITE_COST_MS = 2e-4;
const FRAME_COPY_COST_MS = 2e-6;

export interface Probes {
  enter: (probe: number) => number;
  exit: <T>(depth: number, result: T) => T;
  exitLoop: <T>(depth: number, turns: number, result: T) => T;
  /** Counts a unit of a kernel function's work, without a frame. Returns the depth. */
  work: (compared?: unknown) => number;
  /** An estimate of the share of `(==)`'s steps that compared boxed `Char`s. */
  charShare: () => number;
  beginTask: (polling: boolean) => void;
  /** Writes the task's call counts to `lane`, if given, and forgets them. */
  endTask: (lane?: Lane) => void;
  /** The probes that were entered since the task began. */
  entered: () => Int32Array;
  /** Tells the poller that the time until `wall` has been accounted for. */
  skipTo: (wall: number) => void;
  /** Sets what one call's probes cost, in milliseconds. */
  setCallCost: (ms: number) => void;
}

export function createProbes(memory: Memory, clock: Clock): Probes {
  const { stack, control, probeCost } = memory;
  const writer = new StackWriter(memory.main, stack);
  // Probe 0 has no function: its gate counts kernel work.
  const gates = new Int32Array(MAX_PROBES);
  const loaded = new Int32Array(MAX_PROBES);
  const calls = new Float64Array(MAX_PROBES);
  const touched = new Int32Array(MAX_PROBES);
  const timedProbes = new Int32Array(MAX_TIMED_DEPTH);
  const timedDepths = new Int32Array(MAX_TIMED_DEPTH);
  // Geometric, so that each call is as likely to be picked however few calls a function gets.
  const gaps = Int32Array.from({ length: RANDOM_GAPS }, randomGaps());

  const creditPrice = 2 * clock.readCost * TIMING_RETURN;
  const creditPerTick = clock.resolution / creditPrice;
  const creditCap = Math.max(MIN_CREDIT_CAP, 8 * creditPerTick);
  const surprise = 2 * clock.resolution + 0.1;
  const credit = new Float32Array(MAX_PROBES).fill(
    Math.min(MAX_FIRST_CREDIT, Math.max(MIN_FIRST_CREDIT, creditPerTick)),
  );

  const state = { polling: false, touched: 0, timed: 0, gap: 0, lastRead: 0.5, callCost: 2e-6 };

  const comparisons = { all: 0, ofChars: 0 };

  function enter(probe: number): number {
    const depth = stack[0]!;
    stack[depth + 1] = probe;
    stack[0] = depth + 1;
    return --gates[probe]! < 0 ? slowEnter(probe, depth) : depth;
  }

  function exit<T>(depth: number, result: T): T {
    stack[0] = depth < 0 ? slowExit(~depth) : depth;
    return result;
  }

  function exitLoop<T>(depth: number, turns: number, result: T): T {
    return exit(turns > LONG_LOOP && depth >= 0 ? ~depth : depth, result);
  }

  function work(compared?: unknown): number {
    if (--gates[0]! < 0) slowWork(compared);
    return stack[0]!;
  }

  function slowWork(compared: unknown): void {
    gates[0] = 2 * nextGap();
    if (compared !== undefined) comparisons.all++;
    if (compared instanceof String) comparisons.ofChars++;
    if (state.polling) poll(stack[0]!);
  }

  function nextGap(): number {
    return gaps[(state.gap = (state.gap + 1) & (RANDOM_GAPS - 1))]!;
  }

  /** Books the calls that went through a probe's gate, and lets `gap` more pass. */
  function reload(probe: number, gap: number): void {
    const passed = loaded[probe]! - gates[probe]!;
    calls[probe]! += passed;
    probeCost[0]! += passed * state.callCost;
    loaded[probe] = gates[probe] = gap;
  }

  function slowEnter(probe: number, depth: number): number {
    if (calls[probe] === 0) {
      touched[state.touched++] = probe;
      credit[probe] = Math.max(credit[probe]!, TIMED_CALLS_PER_TASK);
    }
    if (!state.polling) {
      reload(probe, nextGap());
      return depth;
    }
    if (credit[probe]! < 1 || state.timed === MAX_TIMED_DEPTH) {
      const gap = nextGap();
      reload(probe, gap);
      // A stretch of time ends in an entry or in an exit: pick either with equal odds.
      if (gap & 1) return ~depth;
      poll(depth);
      return depth;
    }
    reload(probe, --credit[probe]! < 1 ? nextGap() : 0);
    poll(depth);
    timedProbes[state.timed] = probe;
    timedDepths[state.timed++] = depth;
    return ~depth;
  }

  function slowExit(depth: number): number {
    if (state.polling) poll(depth + 1);
    while (state.timed > 0 && timedDepths[state.timed - 1]! >= depth) state.timed--;
    return depth;
  }

  function poll(depth: number): void {
    const wall = now();
    probeCost[0]! += clock.readCost;
    const passed = wall - state.lastRead;
    if (passed <= 0) return;
    state.lastRead = wall;

    const base = control[Control.Base]!;
    writer.capture(base, depth);
    writer.write(wall - probeCost[0]!, control[Control.Serial]!);
    probeCost[0]! += STACK_WRITE_COST_MS + (depth - base) * FRAME_COPY_COST_MS;

    const timed = state.timed > 0 ? timedProbes[state.timed - 1]! : 0;
    const top = depth > base ? (stack[depth] ?? 0) : 0;
    if (timed) earn(timed, passed / creditPrice);
    if (top && top !== timed) earn(top, passed > surprise ? passed / creditPrice : 1);
  }

  function earn(probe: number, amount: number): void {
    credit[probe] = Math.min(creditCap, credit[probe]! + amount);
    if (credit[probe] >= 1) reload(probe, 0);
  }

  function endTask(lane?: Lane): void {
    lane?.begin(RecordType.Calls);
    for (let i = 0; i < state.touched; i++) {
      const probe = touched[i]!;
      reload(probe, 0);
      for (let left = calls[probe]!; lane && left > 0; left -= 0x7fffffff) {
        lane.i32(probe).i32(Math.min(left, 0x7fffffff));
      }
      calls[probe] = 0;
    }
    lane?.commit();
    state.polling = false;
    state.touched = state.timed = 0;
  }

  return {
    enter,
    exit,
    exitLoop,
    work,
    endTask,
    charShare: () => comparisons.ofChars / Math.max(1, comparisons.all),
    beginTask(polling) {
      endTask();
      state.polling = polling;
      probeCost[0] = 0;
    },
    entered: () => touched.subarray(0, state.touched),
    skipTo(wall) {
      state.lastRead = wall;
    },
    setCallCost(ms) {
      state.callCost = ms;
    },
  };
}

/** A generator of its own, so that a page that seeds `Math.random` sees the same numbers. */
function randomGaps(): () => number {
  let seed = 0x2545f491;
  return () => {
    seed ^= seed << 13;
    seed ^= seed >>> 17;
    seed ^= seed << 5;
    return Math.floor(-Math.log(((seed >>> 0) + 1) / 2 ** 32) * MEAN_GAP);
  };
}
