/** From what was recorded to a tape's file, which is played once before anyone gets it. */
import { sourceOf as sourceOfElm } from "../../agent/hooks/elm.ts";
import type { Bytes } from "../../base/bytes.ts";
import { sourceOf } from "../contents.ts";
import type { Cues } from "../../lab/tape/cues.ts";
import type { RecordedRun, RecordedTape } from "../../protocol/tape.ts";
import { scriptOf } from "../../rewrite/script.ts";
import { type EngineModule, loadEngine } from "../engine/load.ts";
import { playTape } from "./playing.ts";
import { readTape } from "./reading.ts";

const NO_PROGRAM = "No Elm program has started under the profiler, so there is no tape.";
const STAND_INS =
  "That may be because its secrets were replaced. To keep them, use ElmImpact.tape({ keepSecrets: true }) or `record --keep-secrets`, and do not share the file.";

export interface SavingJob {
  runs: RecordedRun[];
  keepSecrets: boolean;
}

export interface SavedTape {
  bytes: Bytes;
  /** What it holds, and what was replaced in it. */
  notice: string;
}

export function savingJobOf(recorded: RecordedTape[], keepSecrets: boolean): SavingJob {
  const failure = recorded.find((one) => one.failure !== undefined)?.failure;
  const runs = recorded.flatMap((one) => one.runs);
  if (failure !== undefined || runs.length === 0) throw new Error(failure ?? NO_PROGRAM);
  return { runs, keepSecrets };
}

/** Why the run's own code cannot follow it. Empty if it can, or if that cannot be told here. */
function lossOf(module: EngineModule, run: Cues, script: string | undefined): string {
  try {
    const result = script === undefined ? undefined : playTape(module, [run], [{ name: "", text: script }]);
    // The code may need the bundle around it or a deeper stack, or the page may forbid running it.
    return result?.isTelling ? result.loss : "";
  } catch {
    return "";
  }
}

/** It has an engine of its own, whose memory goes with it. */
export async function saveTape({ runs, keepSecrets }: SavingJob): Promise<SavedTape> {
  const module = await loadEngine();
  const { text, notice, replaced, error } = module.writeTape(runs.map(({ lines }) => lines).join(""), keepSecrets);
  if (error) throw new Error(error);
  const bytes = new TextEncoder().encode(text);
  for (const [i, run] of (await readTape(module, await sourceOf(new Blob([bytes])))).entries()) {
    const source = await sourceOfElm(runs[i]!);
    const loss = lossOf(module, run, source && scriptOf(source, runs[i]!));
    if (loss)
      throw new Error(`${loss} ${replaced > 0 ? STAND_INS : "A script of the page may have changed the app's nodes."}`);
  }
  return { bytes, notice };
}
