import { Problem } from "../../base/problem.ts";

export interface ProbeRange {
  base: number;
  count: number;
}

/**
 * Gives each piece of code a run of probe numbers. Code that a hot reload has replaced may still run for a while,
 * from a closure in the model, so its numbers are used again only when there are no fresh ones, the oldest first.
 */
export class ProbeRanges {
  private readonly first: number;
  private readonly end: number;
  private next: number;
  private readonly inUse = new Set<ProbeRange>();

  constructor(first: number, end: number) {
    this.next = this.first = first;
    this.end = end;
  }

  take(count: number): ProbeRange {
    const obstacles = [...this.inUse].sort((a, b) => a.base - b.base);
    for (let base of [this.next, this.first]) {
      for (const used of obstacles)
        if (used.base < base + count && base < used.base + used.count) base = used.base + used.count;
      if (base + count > this.end) continue;
      const range = { base, count };
      this.inUse.add(range);
      this.next = base + count;
      return range;
    }
    throw new Problem(
      `The page has more than ${this.end} functions to probe.`,
      "Choose fewer modules with the include and exclude options.",
    );
  }

  release(range: ProbeRange): void {
    this.inUse.delete(range);
  }
}
