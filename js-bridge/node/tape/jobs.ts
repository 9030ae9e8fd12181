/** What the command line has a thread do with a tape. A thread has a stack deeper than any browser's, and gives all its memory back. */
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { Bytes } from "../../base/bytes.ts";
import type { Compiled, Judging } from "../../host/tapes/playing.ts";
import type { SavedTape, SavingJob } from "../../host/tapes/saving.ts";
import type { PlayResult } from "../../protocol/play.ts";
import type { Growths } from "../../protocol/results.ts";

const STACK_MB = 4;

export interface TapeFile {
  name: string;
  blob: Blob;
}

/** An Elm project, with texts that stand in for those of some of its modules. */
export interface ProjectState {
  root: string;
  texts: Map<string, string>;
}

export interface Jobs {
  play: (tape: TapeFile, builds: Compiled[], judging?: Judging) => Promise<PlayResult>;
  /** `mayRise` is whether the lab might have a fix for what grows fastest. */
  grow: (tape: TapeFile, build: Compiled) => Promise<{ growths: Growths; mayRise: boolean }>;
  profile: (tape: TapeFile, build: Compiled, project: ProjectState | undefined, growths?: Growths) => Promise<Bytes>;
  save: (job: SavingJob) => Promise<SavedTape>;
}

export async function inThread<K extends keyof Jobs>(
  job: K,
  ...args: Parameters<Jobs[K]>
): Promise<Awaited<ReturnType<Jobs[K]>>> {
  const thread = new Worker(new URL("tape-thread.js", import.meta.url), {
    workerData: { job, args },
    resourceLimits: { stackSizeMb: STACK_MB },
  });
  try {
    const [result] = (await once(thread, "message")) as [Awaited<ReturnType<Jobs[K]>>];
    return result;
  } finally {
    await thread.terminate();
  }
}
