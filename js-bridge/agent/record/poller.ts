/**
 * Times the shadow stack where no thread can sample it, by reading the clock in the probes' slow path. Each reading
 * gives the time since the last one to the current stack. That is too dear for every call, so there are two ways
 * to be picked:
 *
 * - By chance, for short calls: see `odds.ts`.
 * - By *credit*, for calls that may be long. Timing a call at both ends costs its probe one credit, and the probe
 *   earns one back for each `CREDIT_PRICE` readings' worth of time that the call took. So a function of 1 ms stays
 *   timed, while one of 50 ns soon has no credit left.
 *
 * A function that was short may be long next time, so its first call in a task is timed anyway, while the task's
 * *allowance* lasts. The allowance grows with time too, so that a task of very many functions stays cheap.
 */
import { withRoom } from "../../base/arrays.ts";
import type { Clock } from "../../base/clock.ts";
import { Control, type Memory } from "../ring/memory.ts";
import { probeOf, StackWriter } from "../ring/stack-writer.ts";
import type { Gates } from "./gates.ts";
import { CHANCE_BUDGET, entryEdge, exitEdge, Odds } from "./odds.ts";

const CREDIT_PRICE = 200;
const CREDIT_IN_TASK = 2;
const FIRST_ALLOWANCE = 256;
const MIN_CREDIT_CAP = 32;
const MAX_TIMED_DEPTH = 4096;
const BURST_READINGS = 512;
const BURST_CHANCE = 1 / 400;
/** A page's first bursts come sooner, since nothing has been learned yet. */
const EARLY_BURSTS = 16;
const SLOW_PATH_COST_MS = 2e-5;
const STACK_WRITE_COST_MS = 2e-4;
const STACK_COPY_COST_MS = 2e-6;

export class Poller {
  /** What one reading of the clock costs, in milliseconds, and how many there have been. */
  readingCost: number;
  readings = 0;
  /** The time until this has been accounted for. */
  lastRead = 0.5;
  private readonly memory: Memory;
  private readonly gates: Gates;
  private readonly now: () => number;
  private readonly beforeWrite: () => void;
  private readonly writer: StackWriter;
  private readonly odds: Odds;
  private readonly creditCap: number;
  /** A reading that finds this much time gone has found a long call that nobody was timing. */
  private readonly surprise: number;
  private credit = new Float32Array(0);
  /** 1 if the gate was set to a random gap, so that the call that empties it has been picked by chance. */
  private armed = new Uint8Array(0);
  /** 1 once a probe has been entered, in any task. */
  private known = new Uint8Array(0);
  /** The depths of the calls that are being timed by credit. */
  private readonly timedDepths = new Int32Array(MAX_TIMED_DEPTH);
  private timed = 0;
  private allowance = 0.5;
  private burst = 0;
  private bursts = 0;
  private callsAtRead = 0;
  private byChance = 0;

  /** `beforeWrite` brings `memory.probeCost` up to date. */
  constructor(memory: Memory, gates: Gates, clock: Clock, now: () => number, beforeWrite: () => void) {
    this.memory = memory;
    this.gates = gates;
    this.now = now;
    this.beforeWrite = beforeWrite;
    this.writer = new StackWriter(memory.main, memory.stack);
    this.odds = new Odds(clock.resolution);
    this.readingCost = clock.readCost;
    this.creditCap = Math.max(MIN_CREDIT_CAP, (8 * clock.resolution) / (CREDIT_PRICE * clock.readCost));
    this.surprise = 2 * clock.resolution + 0.1;
  }

  reserve(probes: number): void {
    this.credit = withRoom(this.credit, probes);
    this.armed = withRoom(this.armed, probes);
    this.known = withRoom(this.known, probes);
    this.odds.reserve(probes);
  }

  beginTask(): void {
    this.timed = this.burst = 0;
    this.callsAtRead = this.gates.passed;
    this.allowance = FIRST_ALLOWANCE;
  }

  /** For a call that found its gate empty, and is at `depth` on the stack. Returns whether its exit should be polled. */
  entered(probe: number, depth: number, isFirstInTask: boolean): boolean {
    const { odds, credit } = this;
    if (isFirstInTask) this.welcome(probe);
    if (this.burst > 0) {
      this.setGate(probe, undefined);
      this.pollAt(entryEdge(probe), depth - 1);
      return true;
    }
    const atEntry = odds.chance(entryEdge(probe), this.readingCost);
    const atEither = atEntry + odds.chance(exitEdge(probe), this.readingCost);
    if (credit[probe]! >= 1 && this.timed < MAX_TIMED_DEPTH) {
      this.setGate(probe, --credit[probe]! < 1 ? atEither : undefined);
      this.poll(depth - 1);
      this.timedDepths[this.timed++] = depth;
      return true;
    }
    // Gaps have no memory, so a task's first call is picked with the same chance as any other.
    const picked = isFirstInTask ? odds.toss(atEither) : this.armed[probe] === 1;
    this.setGate(probe, atEither);
    if (!picked) return false;
    if (!odds.toss(atEntry / atEither)) return true;
    this.pollAt(entryEdge(probe), depth - 1);
    return false;
  }

  /** The call at `depth` is about to return. */
  exiting(depth: number): void {
    // An exception may have left deeper ones open.
    while (this.timed > 0 && this.timedDepths[this.timed - 1]! > depth) this.timed--;
    const isTimed = this.timed > 0 && this.timedDepths[this.timed - 1] === depth;
    if (isTimed && this.burst === 0) this.poll(depth);
    else this.pollAt(exitEdge(this.probeAt(depth)), depth);
    if (isTimed) this.timed--;
  }

  private welcome(probe: number): void {
    const isNew = this.known[probe] === 0;
    if (this.credit[probe]! >= CREDIT_IN_TASK || (this.allowance < CREDIT_IN_TASK && !isNew)) return;
    if (!isNew) this.allowance -= CREDIT_IN_TASK;
    this.known[probe] = 1;
    this.credit[probe] = CREDIT_IN_TASK;
  }

  /** To pick calls with `chance`, or else to send the very next one down the slow path. */
  private setGate(probe: number, chance: number | undefined): void {
    this.armed[probe] = chance === undefined ? 0 : 1;
    this.gates.set(probe, chance === undefined ? 0 : this.odds.gap(chance));
  }

  private probeAt(depth: number): number {
    return probeOf(this.memory.stack[depth] ?? 0);
  }

  /**
   * Reads the clock, and now and then begins a *burst*, in which every edge reads it so that `odds` can learn.
   * The start is random. A burst that began when the clock had just ticked would often end before the next
   * tick, and would learn that its stretches take no time.
   */
  private pollAt(edge: number, depth: number): void {
    if (this.burst === 0) this.byChance++;
    const passed = this.poll(depth);
    if (this.burst > 0) {
      if (this.burst-- < BURST_READINGS) this.odds.learn(edge, passed);
      return;
    }
    // A burst sends every probe of the task down the slow path once, so with many of them it has to be rarer.
    const cheapness = BURST_READINGS / (BURST_READINGS + this.gates.touchedCount);
    if (!this.odds.toss(cheapness * BURST_CHANCE * Math.max(1, EARLY_BURSTS - this.bursts))) return;
    this.bursts++;
    this.burst = BURST_READINGS;
    this.gates.forEachTouched((probe) => this.setGate(probe, undefined));
  }

  /** Returns the time since the last reading. */
  private poll(depth: number): number {
    const { control, probeCost } = this.memory;
    const wall = this.now();
    probeCost[0]! += this.readingCost + SLOW_PATH_COST_MS;
    this.readings++;
    const passed = wall - this.lastRead;
    if (passed <= 0) return 0;
    this.lastRead = wall;
    this.odds.pace(this.byChance * this.readingCost > passed * CHANCE_BUDGET + this.readingCost);
    this.byChance = 0;
    this.odds.notePace(2 * (this.gates.passed - this.callsAtRead), passed);
    this.callsAtRead = this.gates.passed;

    const base = control[Control.Base]!;
    this.beforeWrite();
    this.writer.capture(base, depth);
    this.writer.write(wall - probeCost[0]!, control[Control.Serial]!);
    probeCost[0]! += STACK_WRITE_COST_MS + (depth - base) * STACK_COPY_COST_MS;

    const timed = this.timed > 0 ? this.probeAt(Math.min(depth, this.timedDepths[this.timed - 1]!)) : 0;
    const top = depth > base ? this.probeAt(depth) : 0;
    const worth = passed / (CREDIT_PRICE * this.readingCost);
    this.allowance += worth / 2;
    if (timed && top) this.earn(timed, worth);
    if (top && top !== timed) this.earn(top, passed > this.surprise ? worth : Math.min(1, passed / this.surprise));
    return passed;
  }

  private earn(probe: number, amount: number): void {
    this.credit[probe] = Math.min(this.creditCap, this.credit[probe]! + amount);
    if (this.credit[probe] >= 1) this.setGate(probe, undefined);
  }
}
