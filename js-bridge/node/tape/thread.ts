/** Does one of the `Jobs`. An error reaches the thread that asked. */
import { parentPort, workerData } from "node:worker_threads";
import { describe } from "../../base/problem.ts";
import { sourceOf } from "../../host/contents.ts";
import { type EngineModule, loadEngine } from "../../host/engine/load.ts";
import { growTape } from "../../host/tapes/growing.ts";
import { playTape } from "../../host/tapes/playing.ts";
import { readTape } from "../../host/tapes/reading.ts";
import type { Cues } from "../../lab/tape/cues.ts";
import { type PageSources, SOURCES } from "../../protocol/hooks.ts";
import type { Jobs, TapeFile } from "./jobs.ts";

async function runsIn(module: EngineModule, { name, blob }: TapeFile): Promise<Cues[]> {
  try {
    return await readTape(module, await sourceOf(blob));
  } catch (error) {
    throw new Error(`${name} could not be opened. ${describe(error)}`, { cause: error });
  }
}

const jobs: Jobs = {
  async play(tape, builds, judging) {
    const module = await loadEngine();
    return playTape(module, await runsIn(module, tape), builds, judging);
  },
  async grow(tape, build) {
    const module = await loadEngine();
    const growths = growTape(module, await runsIn(module, tape), [build]);
    return { growths, mayRise: module.hasRising(growths) };
  },
  async profile(tape, build, state, growths) {
    const [{ profileTape }, { Project }] = await Promise.all([
      import("../../host/tapes/profiling.ts"),
      import("../project.ts"),
    ]);
    const project = state && Project.around(state.root)?.withTexts(state.texts);
    const patcher = await project?.patcher();
    // A profile holds no patches, so only the places of findings are looked up.
    const sources: PageSources = (question) =>
      "patchOf" in question
        ? Promise.reject(new Error())
        : patcher!.answer(question, () => Promise.resolve("no-compiler"));
    if (patcher) Object.assign(globalThis, { [SOURCES]: sources });
    return profileTape(await runsIn(await loadEngine(), tape), build, (sites) => project?.locate(sites), growths);
  },
  save: async (job) => (await import("../../host/tapes/saving.ts")).saveTape(job),
};

const { job, args } = workerData as { job: keyof Jobs; args: unknown[] };
parentPort!.postMessage(await (jobs[job] as (...given: unknown[]) => Promise<unknown>)(...args));
