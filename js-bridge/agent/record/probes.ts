/**
 * The code that runs at every entry and exit of an Elm function.
 *
 * The fast path pushes the probe on the shadow stack and counts down the probe's *gate*. When a gate
 * runs out, the slow path adds the calls that passed it to the probe's count, and sets it again.
 * A function keeps the stack's depth from its entry and restores it at its exit, so the stack is right
 * again after a caught exception. If `enter` returns `~depth`, that exit takes the slow path too.
 *
 * When polling, the slow path also reads the clock, and gives the time since the last reading to the
 * current stack. That is too dear for every call, so there are two ways to be picked:
 *
 * - By chance, for short calls: see `odds.ts`.
 * - By *credit*, for calls that may be long. Timing a call at both ends costs its probe one credit, and
 *   the probe earns one back for each `CREDIT_PRICE` readings' worth of time that the call took. So a
 *   function of 1 ms stays timed, while one of 50 ns soon has no credit left.
 */
import type { FastPath } from "../../protocol/hooks.ts";
import type { Lane } from "../ring/lane.ts";
import { RecordType } from "../../protocol/ring.ts";
import { Control, MAX_PROBES, type Memory } from "../ring/memory.ts";
import { StackWriter } from "../ring/stack-writer.ts";
import { type Clock, now } from "../../base/clock.ts";
import { CHANCE_BUDGET, entryEdge, exitEdge, Odds } from "./odds.ts";

/** A call that lasts as long as this many readings of the clock earns back the credit that timing it cost. */
const CREDIT_PRICE = 100;
const TIMED_CALLS_PER_TASK = 2;
const FIRST_CREDIT = 8;
const MIN_CREDIT_CAP = 64;
const MAX_TIMED_DEPTH = 4096;
const BURST_READINGS = 512;
const BURST_CHANCE = 1 / 300;
const RARE_BURST_CHANCE = BURST_CHANCE / 8;
/** When the sampler runs, the slow path is needed only to count calls and their cost, so it is rare. */
const BOOKING_CHANCE = 1 / 2000;
/** A tail loop that turned this often reads the clock when it ends. */
const LONG_LOOP = 1024;
const SLOW_PATH_COST_MS = 2e-5;
const STACK_WRITE_COST_MS = 2e-4;
const STACK_COPY_COST_MS = 2e-6;
/** Probe 0 has no function: its gate counts the kernel's work. */
const KERNEL_WORK = 0;

export interface Probes extends FastPath {
  /** An estimate of the share of `(==)`'s steps that compared boxed `Char`s. */
  charShare: () => number;
  beginTask: (polling: boolean) => void;
  /** Writes the task's call counts to `lane`, if given, and forgets them. */
  endTask: (lane?: Lane) => void;
  /** The probes that were entered since the task began. */
  entered: () => Int32Array;
  /** Tells the poller that the time until `wall` has been accounted for. */
  skipTo: (wall: number) => void;
  /** What one call's probes and one reading of the clock cost, in milliseconds. */
  costs: { call: number; reading: number };
  /** How many calls have had a stack frame, and how often the clock has been read. */
  counts: { framed: number; readings: number };
}

export function createProbes(memory: Memory, clock: Clock): Probes {
  const { stack, control, probeCost } = memory;
  const writer = new StackWriter(memory.main, stack);
  const odds = new Odds(clock.resolution);
  const gates = new Int32Array(MAX_PROBES);
  const loaded = new Int32Array(MAX_PROBES);
  /** 1 if the gate was set to a random gap, so that the call that empties it has been picked by chance. */
  const armed = new Uint8Array(MAX_PROBES);
  const countedOnly = new Uint8Array(MAX_PROBES);
  const calls = new Float64Array(MAX_PROBES);
  const touched = new Int32Array(MAX_PROBES);
  const timedProbes = new Int32Array(MAX_TIMED_DEPTH);
  const timedDepths = new Int32Array(MAX_TIMED_DEPTH);

  const creditPerTick = clock.resolution / (CREDIT_PRICE * clock.readCost);
  const creditCap = Math.max(MIN_CREDIT_CAP, 8 * creditPerTick);
  const surprise = 2 * clock.resolution + 0.1;
  const credit = new Float32Array(MAX_PROBES).fill(Math.max(FIRST_CREDIT, creditPerTick / 2));

  const state = { polling: false, touched: 0, timed: 0, burst: 0, byChance: 0, lastRead: 0.5 };
  const costs = { call: 2e-6, reading: clock.readCost };
  const counts = { framed: 0, readings: 0 };
  const comparisons = { all: 0, ofChars: 0 };

  function enter(probe: number): number {
    const depth = stack[0]!;
    stack[(stack[0] = depth + 1)] = probe;
    return --gates[probe]! < 0 ? slowEnter(probe, depth) : depth;
  }

  function exit<T>(kept: number, result: T): T {
    stack[0] = kept < 0 ? slowExit(kept) : kept;
    return result;
  }

  function exitLoop<T>(kept: number, turns: number, result: T): T {
    return exit(turns > LONG_LOOP && kept >= 0 ? ~kept : kept, result);
  }

  function count(probe: number): void {
    if (--gates[probe]! < 0) slowCount(probe);
  }

  function work(compared?: unknown): void {
    if (--gates[KERNEL_WORK]! >= 0) return;
    if (compared !== undefined && state.burst === 0) {
      comparisons.all++;
      if (compared instanceof String) comparisons.ofChars++;
    }
    slowCount(KERNEL_WORK);
  }

  /** Counts the calls that have passed a probe's gate, and sets it again: to pick calls with `chance`, or else the very next. */
  function reload(probe: number, chance?: number): void {
    const passed = loaded[probe]! - gates[probe]!;
    calls[probe]! += passed;
    if (!countedOnly[probe]) {
      counts.framed += passed;
      probeCost[0]! += passed * costs.call;
    }
    armed[probe] = chance === undefined ? 0 : 1;
    loaded[probe] = gates[probe] = chance === undefined ? 0 : odds.gap(chance);
  }

  function touch(probe: number): void {
    touched[state.touched++] = probe;
    credit[probe] = Math.max(credit[probe]!, TIMED_CALLS_PER_TASK);
  }

  function slowCount(probe: number): void {
    if (calls[probe] === 0) touch(probe);
    countedOnly[probe] = 1;
    if (!state.polling) return reload(probe, BOOKING_CHANCE);
    const edge = entryEdge(probe);
    const picked = armed[probe]! > 0 || state.burst > 0;
    reload(probe, state.burst > 0 ? undefined : odds.chance(edge, costs.reading));
    if (picked) pollAt(edge, stack[0]!);
  }

  function slowEnter(probe: number, depth: number): number {
    if (calls[probe] === 0) touch(probe);
    if (!state.polling) {
      reload(probe, BOOKING_CHANCE);
      return depth;
    }
    if (state.burst > 0) {
      reload(probe);
      pollAt(entryEdge(probe), depth);
      return ~depth;
    }
    const atEntry = odds.chance(entryEdge(probe), costs.reading);
    const atEither = atEntry + odds.chance(exitEdge(probe), costs.reading);
    if (credit[probe]! >= 1 && state.timed < MAX_TIMED_DEPTH) {
      reload(probe, --credit[probe]! < 1 ? atEither : undefined);
      poll(depth);
      timedProbes[state.timed] = probe;
      timedDepths[state.timed++] = depth;
      return ~depth;
    }
    const picked = armed[probe]! > 0;
    reload(probe, atEither);
    if (!picked) return depth;
    if (!odds.toss(atEntry / atEither)) return ~depth;
    pollAt(entryEdge(probe), depth);
    return depth;
  }

  /** Takes a complemented depth, and returns the depth to restore. */
  function slowExit(kept: number): number {
    const depth = ~kept;
    if (state.polling) pollAt(exitEdge(stack[depth + 1] ?? 0), depth + 1);
    while (state.timed > 0 && timedDepths[state.timed - 1]! >= depth) state.timed--;
    return depth;
  }

  /**
   * Reads the clock, and now and then begins a *burst*, in which every edge reads it so that `odds` can learn.
   * The start is random. A burst that began when the clock had just ticked would often end before the next
   * tick, and would learn that its stretches take no time.
   */
  function pollAt(edge: number, depth: number): void {
    if (state.burst === 0) state.byChance++;
    const passed = poll(depth);
    if (state.burst > 0) {
      if (state.burst-- < BURST_READINGS) odds.learn(edge, passed);
    } else if (odds.toss(odds.isWellKnown(edge) ? RARE_BURST_CHANCE : BURST_CHANCE)) {
      state.burst = BURST_READINGS;
      for (let i = 0; i < state.touched; i++) reload(touched[i]!);
    }
  }

  /** Returns the time since the last reading. */
  function poll(depth: number): number {
    const wall = now();
    probeCost[0]! += costs.reading + SLOW_PATH_COST_MS;
    counts.readings++;
    const passed = wall - state.lastRead;
    if (passed <= 0) return 0;
    state.lastRead = wall;
    odds.pace(state.byChance * costs.reading > passed * CHANCE_BUDGET + costs.reading);
    state.byChance = 0;

    const base = control[Control.Base]!;
    writer.capture(base, depth);
    writer.write(wall - probeCost[0]!, control[Control.Serial]!);
    probeCost[0]! += STACK_WRITE_COST_MS + (depth - base) * STACK_COPY_COST_MS;

    const timed = state.timed > 0 ? timedProbes[state.timed - 1]! : 0;
    const top = depth > base ? (stack[depth] ?? 0) : 0;
    const worth = passed / (CREDIT_PRICE * costs.reading);
    if (timed) earn(timed, worth);
    if (top && top !== timed) earn(top, passed > surprise ? worth : Math.min(1, passed / surprise));
    return passed;
  }

  function earn(probe: number, amount: number): void {
    credit[probe] = Math.min(creditCap, credit[probe]! + amount);
    if (credit[probe] >= 1) reload(probe);
  }

  function endTask(lane?: Lane): void {
    lane?.begin(RecordType.Calls);
    for (let i = 0; i < state.touched; i++) {
      const probe = touched[i]!;
      reload(probe);
      for (let left = calls[probe]!; lane && left > 0; left -= 0x7fffffff) {
        lane.i32(probe).i32(Math.min(left, 0x7fffffff));
      }
      calls[probe] = 0;
    }
    lane?.commit();
    state.polling = false;
    state.touched = state.timed = state.burst = 0;
  }

  return {
    stack,
    enter,
    exit,
    exitLoop,
    count,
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
    costs,
    counts,
  };
}
