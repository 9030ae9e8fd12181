import { type Clock, measureClock, now, setTimer } from "./clock.ts";
import { CALIBRATION_PROBE } from "./names.ts";
import type { Recorder } from "./recorder.ts";

const ROUNDS = 6;
const CALLS_IN_BATCH = 20_000;
const MAX_BATCHES = 200;
const TICKS_BETWEEN_MEASURES = 30;
const MAX_CALL_COST_MS = 2e-5;

/**
 * Measures what probes add to a small function. It takes a
 * few short slices, between which the JIT can compile the loops, and keeps the best of each.
 */
export async function calibrate(recorder: Recorder, clock: Clock): Promise<void> {
  const { enter, exit, costs } = recorder.probes;
  const plain = (x: number): { value: number } => ({ value: (x * 31 + 7) % 1009 });
  const probed = (x: number): { value: number } => exit(enter(CALIBRATION_PROBE), { value: (x * 31 + 7) % 1009 });
  const kept = [plain(0)];
  // A loop for each, so that each call site sees one function and can inline it.
  const plainBatch = (): void => {
    for (let i = 0; i < CALLS_IN_BATCH; i++) kept[0] = plain(i);
  };
  const probedBatch = (): void => {
    for (let i = 0; i < CALLS_IN_BATCH; i++) kept[0] = probed(i);
  };

  const timeOf = (batch: () => void): number => {
    const start = now();
    let batches = 0;
    do {
      batch();
      batches++;
    } while (now() - start < Math.max(1, 3 * clock.resolution) && batches < MAX_BATCHES);
    return (now() - start) / batches;
  };

  const best = { plain: Infinity, probed: Infinity };
  for (let round = 0; round < ROUNDS; round++) {
    await new Promise<void>((resolve) => setTimer(resolve, 4));
    recorder.own(() => {
      best.plain = Math.min(best.plain, timeOf(plainBatch) / CALLS_IN_BATCH);
      best.probed = Math.min(best.probed, timeOf(probedBatch) / CALLS_IN_BATCH);
    });
  }
  costs.call = Math.min(MAX_CALL_COST_MS, Math.max(0, best.probed - best.plain));
  costs.reading = Math.min(
    costs.reading,
    recorder.own(() => measureClock(0).readCost),
  );
}

/** What a reading costs drifts with the machine's load. Returns a function that measures it anew, when that is worth its time. */
export function followReadingCost(recorder: Recorder, clock: Clock): () => void {
  const { costs, readings } = recorder.probes;
  let measuredAt = 0;
  return () => {
    if ((readings() - measuredAt) * costs.reading < TICKS_BETWEEN_MEASURES * clock.resolution) return;
    measuredAt = readings();
    costs.reading += (recorder.own(() => measureClock(0).readCost) - costs.reading) / 4;
  };
}
