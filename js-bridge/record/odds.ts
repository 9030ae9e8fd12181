/**
 * How likely the poller is to read the clock at each site: the entry or the exit of one probe.
 *
 * A reading gives the time since the last one to the stack at its site. If the stretches that end
 * at a site last w, and D is unaccounted for on average, a chance of w / (D + w) gives the site w
 * for each of them, which is its due. So w is learned, in bursts that read the clock at every site.
 * A clock that ticks far more rarely than that still adds up to the right sums.
 */
import { MAX_PROBES } from "../ring/memory.ts";

/** D is at least this many readings long, so readings by chance cost a hundredth of the time. */
const LEAST_UNACCOUNTED = 100;
const MOST_UNACCOUNTED = 4000;
/** What a stretch is taken to last until it is known to be longer. */
const SHORTEST_MS = 1.5e-5;
/** A site seen this often needs few more bursts. */
const WELL_KNOWN = 20_000;
/** How often chance should read the clock at most, as a share of the time. */
export const CHANCE_BUDGET = 2 / LEAST_UNACCOUNTED;
const RANDOM_NUMBERS = 4099;

export const entrySite = (probe: number): number => 2 * probe;
export const exitSite = (probe: number): number => 2 * probe + 1;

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

  learn(site: number, passed: number): void {
    this.stretches[site]!++;
    // A longer one is a pause of the collector's, or a call that will be timed from now on.
    this.time[site]! += Math.min(passed, 2 * this.resolution);
  }

  /** Keeps chance within its share of the time, even where the clock was slower than thought while lengths were learned. */
  pace(tooOften: boolean): void {
    this.unaccounted = Math.min(
      MOST_UNACCOUNTED,
      Math.max(LEAST_UNACCOUNTED, this.unaccounted * (tooOften ? 1.05 : 0.98)),
    );
  }

  isWellKnown(site: number): boolean {
    return this.stretches[site]! > WELL_KNOWN;
  }

  /** `readingCost` is the part of each learned stretch that was the reading itself. */
  chance(site: number, readingCost: number): number {
    const time = this.time[site]!;
    // A tick or two may have fallen here by luck.
    const length =
      time > 0 ? (time - 0.7 * Math.sqrt(time * this.resolution)) / this.stretches[site]! - readingCost : 0;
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
