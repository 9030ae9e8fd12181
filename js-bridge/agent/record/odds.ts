/**
 * How likely the poller is to read the clock at each *edge*: the entry or the exit of one probe.
 *
 * A reading gives all the time since the previous one to the stack at its edge. For that to be fair, an
 * edge must be picked in proportion to the *stretch* of code that runs just before it. Say that readings
 * are D = 10 µs apart on average, and an edge ends a stretch of w = 1 µs. Picking it with a chance of
 * w / (D + w) = 1/11 gives it 11 µs once in 11 times, which is the 1 µs each that it is due.
 *
 * Each edge's w is learned in bursts that read the clock at every edge. The clock may tick far more rarely
 * than that, but its ticks fall on stretches in proportion to their lengths, so the sums come out right.
 * Until an edge has been seen often, it is taken to be like the others. That keeps the readings, and so the bursts,
 * coming at their pace in code of any grain.
 */
import { withRoom } from "../../base/arrays.ts";

/** D is at least this many readings long, so readings by chance cost half a percent of the time. */
const LEAST_UNACCOUNTED = 200;
const MOST_UNACCOUNTED = 4000;
/** A stretch that cannot be told from none is taken to last this long. */
const SHORTEST_MS = 1.5e-5;
/** The mean stretch counts as this many ticks' worth of evidence about each edge. */
const PRIOR_TICKS = 0.5;
/** The mean is of about this much running time. A longer stretch is of a call that is timed anyway. */
const MEAN_OVER_MS = 20;
const LONGEST_MS = 0.02;
/** How often chance should read the clock at most, as a share of the time. */
export const CHANCE_BUDGET = 2 / LEAST_UNACCOUNTED;
const RANDOM_NUMBERS = 4099;

export const entryEdge = (probe: number): number => 2 * probe;
export const exitEdge = (probe: number): number => 2 * probe + 1;

export class Odds {
  private readonly resolution: number;
  private stretches = new Float64Array(0);
  private time = new Float32Array(0);
  private readonly uniform = Float32Array.from({ length: RANDOM_NUMBERS }, xorshift());
  private readonly exponential = this.uniform.map((value) => -Math.log(value));
  private next = 0;
  private readonly recent = { time: 0.01, edges: 10.5 };
  /** D, in readings. */
  private unaccounted = LEAST_UNACCOUNTED;

  constructor(resolution: number) {
    this.resolution = resolution;
  }

  reserve(probes: number): void {
    this.stretches = withRoom(this.stretches, entryEdge(probes));
    this.time = withRoom(this.time, entryEdge(probes));
  }

  learn(edge: number, passed: number): void {
    this.stretches[edge]!++;
    // A longer stretch is not typical: it is the garbage collector's pause, or a long call, which credit will now time.
    this.time[edge]! += Math.min(passed, 2 * this.resolution);
  }

  /** Spaces the readings further apart while they take more than `CHANCE_BUDGET`, and closer again when they do not. */
  pace(tooOften: boolean): void {
    this.unaccounted = Math.min(
      MOST_UNACCOUNTED,
      Math.max(LEAST_UNACCOUNTED, this.unaccounted * (tooOften ? 1.05 : 0.98)),
    );
  }

  /** So many edges were passed in this much time. */
  notePace(edges: number, passed: number): void {
    const time = Math.min(passed, edges * LONGEST_MS);
    const kept = MEAN_OVER_MS / (MEAN_OVER_MS + time);
    this.recent.time = (this.recent.time + time) * kept;
    this.recent.edges = (this.recent.edges + edges) * kept;
  }

  /** `readingCost` is the part of each learned stretch that was the reading itself. */
  chance(edge: number, readingCost: number): number {
    const prior = PRIOR_TICKS * this.resolution;
    const mean = this.recent.time / this.recent.edges + readingCost;
    const length = (this.time[edge]! + prior) / (this.stretches[edge]! + prior / mean) - readingCost;
    const w = Math.max(length, SHORTEST_MS);
    return w / (this.unaccounted * readingCost + w);
  }

  /** How many calls to let pass, so that each is picked with this chance however few there are. */
  gap(chance: number): number {
    return Math.floor(this.exponential[this.advance()]! * Math.max(0, 1 / chance - 0.5));
  }

  toss(chance: number): boolean {
    return this.uniform[this.advance()]! < chance;
  }

  private advance(): number {
    return (this.next = (this.next + 1) % RANDOM_NUMBERS);
  }
}

/** Numbers in (0, 1]. A generator of its own, so that a page that seeds `Math.random` sees the same numbers. */
function xorshift(): () => number {
  let seed = 0x2545f491;
  return () => {
    seed ^= seed << 13;
    seed ^= seed >>> 17;
    seed ^= seed << 5;
    return ((seed >>> 0) + 1) / 2 ** 32;
  };
}
