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
 */
import { MAX_PROBES } from "../ring/memory.ts";

/** D is at least this many readings long, so readings by chance cost a hundredth of the time. */
const LEAST_UNACCOUNTED = 100;
const MOST_UNACCOUNTED = 4000;
/** What a stretch is taken to last until it is known to be longer. */
const SHORTEST_MS = 1.5e-5;
/** An edge seen this often needs few more bursts. */
const WELL_KNOWN = 20_000;
/** How often chance should read the clock at most, as a share of the time. */
export const CHANCE_BUDGET = 2 / LEAST_UNACCOUNTED;
const RANDOM_NUMBERS = 4099;

export const entryEdge = (probe: number): number => 2 * probe;
export const exitEdge = (probe: number): number => 2 * probe + 1;

export class Odds {
  private readonly resolution: number;
  private readonly stretches = new Float64Array(2 * MAX_PROBES);
  private readonly time = new Float32Array(2 * MAX_PROBES);
  private readonly uniform = Float32Array.from({ length: RANDOM_NUMBERS }, xorshift());
  private readonly exponential = this.uniform.map((value) => -Math.log(value));
  private next = 0;
  /** D, in readings. */
  private unaccounted = LEAST_UNACCOUNTED;

  constructor(resolution: number) {
    this.resolution = resolution;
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

  isWellKnown(edge: number): boolean {
    return this.stretches[edge]! > WELL_KNOWN;
  }

  /** `readingCost` is the part of each learned stretch that was the reading itself. */
  chance(edge: number, readingCost: number): number {
    const time = this.time[edge]!;
    // A few ticks can fall on a very short stretch by luck, so most of a standard deviation is taken off.
    const length =
      time > 0 ? (time - 0.7 * Math.sqrt(time * this.resolution)) / this.stretches[edge]! - readingCost : 0;
    // A reading's cost varies by about as much as it is, so a shorter stretch cannot be told from none.
    const w = length > readingCost ? length : SHORTEST_MS;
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
