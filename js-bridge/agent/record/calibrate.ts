import { type Clock, measureClock, now, yieldToPage } from "../../base/clock.ts";
import { CALIBRATION_PROBE } from "./names.ts";
import type { Recorder } from "./recorder.ts";

const FIRST_ROUNDS = 6;
const CALLS_IN_BATCH = 20_000;
const MAX_BATCHES = 200;
const TICKS_BETWEEN_MEASURES = 30;
/**
 * The most that is taken out of times for one call. A higher measurement means that the JIT had not yet compiled
 * the test loop, and taking out too much would make slow code look fast.
 */
const MAX_CALL_COST_MS = 5e-6;
/** The cost is measured again once the app has made this many calls, and then whenever its calls have grown by half. */
const CALLS_BEFORE_ROUND = 1e6;

/** Measures what a call's probes and a reading of the clock cost. */
export class Calibration {
  private readonly recorder: Recorder;
  private readonly clock: Clock;
  private readonly batches: Record<"plain" | "probed", () => void>;
  private readonly best = { plain: Infinity, probed: Infinity };
  private nextRoundAt = CALLS_BEFORE_ROUND;
  private readingsAtMeasure = 0;

  constructor(recorder: Recorder, clock: Clock) {
    this.recorder = recorder;
    this.clock = clock;
    const { enter, exit } = recorder.probes.fastPath;
    const plain = (x: number): { value: number } => ({ value: (x * 31 + 7) % 1009 });
    const probed = (x: number): { value: number } => (enter(CALIBRATION_PROBE), exit({ value: (x * 31 + 7) % 1009 }));
    const kept = [plain(0)];
    // A loop for each, so that each call site sees one function and can inline it.
    this.batches = {
      plain() {
        for (let i = 0; i < CALLS_IN_BATCH; i++) kept[0] = plain(i);
      },
      probed() {
        for (let i = 0; i < CALLS_IN_BATCH; i++) kept[0] = probed(i);
      },
    };
  }

  /** See `MachinePace`. Infinite until it has been measured. */
  get turnNs(): number {
    return this.best.plain * 1e6;
  }

  /** Takes a few short slices, between which the JIT can compile the loops. */
  async start(): Promise<void> {
    const { poller } = this.recorder.probes;
    for (let round = 0; round < FIRST_ROUNDS; round++) {
      await yieldToPage();
      this.round();
    }
    poller.readingCost = Math.min(poller.readingCost, this.readingCost());
  }

  /** A page is at its busiest when it starts, and its load drifts. So the costs are measured again, when enough calls or readings depend on them. */
  follow(): void {
    const { gates, poller } = this.recorder.probes;
    if (gates.passed >= this.nextRoundAt) {
      this.round();
      this.nextRoundAt = Math.max(1.5 * gates.passed, gates.passed + CALLS_BEFORE_ROUND);
    }
    if (
      (poller.readings - this.readingsAtMeasure) * poller.readingCost >=
      TICKS_BETWEEN_MEASURES * this.clock.resolution
    ) {
      this.readingsAtMeasure = poller.readings;
      poller.readingCost += (this.readingCost() - poller.readingCost) / 4;
    }
  }

  private readingCost(): number {
    return this.recorder.own(() => measureClock(0).readCost);
  }

  private round(): void {
    const { best, batches, recorder } = this;
    recorder.own(() => {
      best.plain = Math.min(best.plain, this.timeOfCall(batches.plain));
      best.probed = Math.min(best.probed, this.timeOfCall(batches.probed));
    });
    recorder.probes.callCost = Math.min(MAX_CALL_COST_MS, Math.max(0, best.probed - best.plain));
  }

  private timeOfCall(batch: () => void): number {
    const start = now();
    let batches = 0;
    do {
      batch();
      batches++;
    } while (now() - start < Math.max(1, 3 * this.clock.resolution) && batches < MAX_BATCHES);
    return (now() - start) / (batches * CALLS_IN_BATCH);
  }
}
