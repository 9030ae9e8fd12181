/** Times steps in pairs: as they are, and with a treatment. */
import { type Clock, now } from "../../base/clock.ts";
import type { StepTimes, TimedPair } from "../../protocol/evidence.ts";
import type { Rerun } from "./copy.ts";
import type { Slice } from "./pace.ts";

/** A timed run is repeated until it lasts this many ticks of the clock. */
const TICKS_PER_RUN = 20;
const MAX_REPEATS = 1000;

/** One side of a pair. */
export interface Contender {
  rerun: Pick<Rerun, "diffCost">;
  /** Runs `rerun` once. */
  run: () => void;
  /** Times the patches and the layout, in slices of its own. */
  onStage?: (() => Promise<Pick<StepTimes, "patch" | "layout">>) | undefined;
}

export interface Match {
  step: number;
  control: Contender;
  treated: Contender;
}

/** Rounds go on until the time is spent, but there are never fewer than `least` or more than `most`. */
export interface Effort {
  warmUps: number;
  least: number;
  most: number;
  ms: number;
}

export async function timePairs(
  matches: Match[],
  effort: Effort,
  clock: Clock,
  slice: Slice,
  onProgress: (share: number) => void,
): Promise<TimedPair[]> {
  const repeats = new Map<Contender, number>();
  const time = async (contender: Contender, round: number): Promise<StepTimes> => {
    const times = repeats.get(contender) ?? 1;
    contender.rerun.diffCost = 0;
    const total = await slice(() => {
      const start = now();
      for (let i = 0; i < times; i++) contender.run();
      return (now() - start) / times;
    });
    if (round < 0)
      repeats.set(
        contender,
        Math.min(MAX_REPEATS, Math.ceil((TICKS_PER_RUN * clock.resolution) / Math.max(total, clock.resolution / 4))),
      );
    const diff = contender.rerun.diffCost / times;
    return { elm: total - diff, diff, patch: 0, layout: 0, ...(round >= 0 && (await contender.onStage?.())) };
  };

  const pairs: TimedPair[] = [];
  const start = now();
  for (let round = -effort.warmUps, done = 0; done < 1; round++) {
    for (const [i, { step, control, treated }] of matches.entries()) {
      // Each goes first in turn, so that neither always pays for the other's garbage.
      const swapped = (round + i) % 2 !== 0;
      const first = await time(swapped ? treated : control, round);
      const second = await time(swapped ? control : treated, round);
      if (round >= 0) pairs.push({ round, step, control: swapped ? second : first, treated: swapped ? first : second });
    }
    const finished = Math.max(0, round + 1);
    done = Math.max(finished / effort.most, Math.min(finished / effort.least, (now() - start) / effort.ms));
    onProgress(Math.min(1, done));
  }
  return pairs;
}
