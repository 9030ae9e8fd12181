import { type Clock, now, setTimer } from "./clock.ts";
import { CALIBRATION_PROBE } from "./names.ts";
import type { Probes } from "./probes.ts";
import type { Recorder } from "./recorder.ts";

const CALIBRATION_ROUNDS = 6;
const BATCH = 20_000;
const MAX_CALL_COST_MS = 2e-5;

/**
 * Measures what probes add to a small function. Each call of the result takes a few milliseconds
 * and refines the estimate, which settles once the JIT has compiled both loops.
 */
function createCalibration({ enter, exit }: Probes, clock: Clock): () => number {
  const plain = (x: number): { value: number } => ({ value: (x * 31 + 7) % 1009 });
  const probed = (x: number): { value: number } => exit(enter(CALIBRATION_PROBE), { value: (x * 31 + 7) % 1009 });
  const kept = [plain(0)];
  // Two loops, so that each call site sees one function and can inline it.
  const plainBatch = (): void => {
    for (let i = 0; i < BATCH; i++) kept[0] = plain(i);
  };
  const probedBatch = (): void => {
    for (let i = 0; i < BATCH; i++) kept[0] = probed(i);
  };

  function costPerCall(batch: () => void): number {
    const start = now();
    let batches = 0;
    do {
      batch();
      batches++;
    } while (now() - start < Math.max(1.5, 4 * clock.resolution) && batches < 200);
    return (now() - start) / (batches * BATCH);
  }

  let bestPlain = Infinity;
  let bestProbed = Infinity;
  return () => {
    bestPlain = Math.min(bestPlain, costPerCall(plainBatch));
    bestProbed = Math.min(bestProbed, costPerCall(probedBatch));
    return Math.min(MAX_CALL_COST_MS, Math.max(0, bestProbed - bestPlain));
  };
}

/** Measures the probes' cost in a few short slices, between which the JIT can do its work. */
export async function calibrate(recorder: Recorder, clock: Clock): Promise<void> {
  const measure = createCalibration(recorder.probes, clock);
  let cost = 0;
  for (let round = 0; round < CALIBRATION_ROUNDS; round++) {
    await new Promise<void>((resolve) => setTimer(resolve, 4));
    cost = recorder.own(measure);
  }
  recorder.probes.setCallCost(cost);
}
