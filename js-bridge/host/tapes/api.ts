import type { RecordedTape } from "../../protocol/tape.ts";
import type { ElmImpact } from "../../protocol/types.ts";
import { demand } from "../api.ts";
import { type SavedTape, type SavingJob, savingJobOf } from "./saving.ts";

/** `save` makes the file of what has been recorded. Saving one says on the console what it holds. */
export function tapeApi(
  recorded: () => Promise<RecordedTape[]>,
  save: (job: SavingJob) => Promise<SavedTape>,
): Pick<ElmImpact, "tape"> {
  return {
    async tape({ keepSecrets = false } = {}) {
      demand(typeof keepSecrets === "boolean", "tape: keepSecrets must be true or false.");
      const { bytes, notice } = await save(savingJobOf(await recorded(), keepSecrets));
      console.warn(`elm-impact: ${notice}`);
      return bytes;
    },
  };
}
