/**
 * Tells when short tasks come thick and fast. Most of their phases are over before the sampler looks, so their functions
 * would seem to take no time, though together they keep a person waiting. They are polled instead.
 */

/** Three of the sampler's periods. */
const SHORT_MS = 0.5;
const PAUSE_MS = 2;
/** More than the events of one key, whose last is often long. */
const LEAST_TASKS = 5;

export class Flurry {
  /** How far the short tasks outnumber the others, since the last pause. */
  private lead = 0;
  private lastEnd = -Infinity;

  note(start: number, end: number): void {
    const before = start - this.lastEnd > PAUSE_MS ? 0 : this.lead;
    this.lead = end - start < SHORT_MS ? Math.min(before + 1, 2 * LEAST_TASKS) : Math.max(before - 1, 0);
    this.lastEnd = end;
  }

  goesOnAt(time: number): boolean {
    return this.lead >= LEAST_TASKS && time - this.lastEnd <= PAUSE_MS;
  }
}
