/** Saves a thread's profile however it ends: by itself, by `process.exit`, by a signal, or by being terminated. */
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { threadId } from "node:worker_threads";
import { describe } from "../../base/problem.ts";
import type { Session } from "../../host/session.ts";
import { writeWholeFile } from "../whole-file.ts";
import { FAILED, PENDING } from "./names.ts";
import { saveOnSignals } from "./signals.ts";
import { saveOtherThreads, saveWhenAsked, watchThreads } from "./threads.ts";

const FAILURE_EXIT_CODE = 2;

export interface Saving {
  /** `{pid}` stands for the process's id. */
  output: string;
  /** Set by `elm-impact run`, which does the telling. */
  run: string | undefined;
  tell: (message: string) => void;
}

/** The notes for `run` lie beside the profile. If they cannot be written, nor can that, and its failure is told. */
function quietly(work: () => void): void {
  try {
    work();
  } catch {
    // As above.
  }
}

export function saveAtEnd(session: Session, { output, run, tell }: Saving): void {
  const name = output.replace("{pid}", `${process.pid}`);
  const file = threadId === 0 ? name : name.replace(/(\.\w+)?$/, `-thread-${threadId}$1`);
  let isSaved = false;
  let awaitSignal: (() => void) | undefined;

  function write(): boolean {
    try {
      writeWholeFile(file, session.slicesNow());
      return true;
    } catch (error) {
      tell(describe(error));
      if (run) quietly(() => renameSync(file + PENDING, file + FAILED));
      else if (!process.exitCode) process.exitCode = FAILURE_EXIT_CODE;
      return false;
    }
  }

  /** It needs nothing but microtasks, so none of the program's own code runs meanwhile. */
  async function save(withFindings = run === "findings"): Promise<void> {
    const isWritten = write();
    if (isWritten && !run && !isSaved) tell(`saved ${file}`);
    if (isWritten && withFindings && !isSaved) {
      session.rest = () => Promise.resolve();
      // Why a point could not be inspected is saved with the profile.
      await session.findings.make({}).catch(() => undefined);
      write();
    }
    isSaved = true;
    if (run) quietly(() => rmSync(file + PENDING));
  }

  watchThreads();
  session.runtime.attachListeners.push((reloaded) => {
    if (reloaded || session.runtime.files.length > 1) return;
    if (run) quietly(() => writeFileSync(file + PENDING, ""));
    if (threadId > 0) return saveWhenAsked(save);
    awaitSignal = saveOnSignals({
      whenIdle: () => (saveOtherThreads(), save()),
      // Steps cannot be run again in the middle of one.
      atOnce: () => (saveOtherThreads(), void save(false)),
    });
  });
  process.on("exit", () => {
    saveOtherThreads();
    if (session.hasElm) void save();
    else if (threadId === 0 && !run)
      tell("No Elm code was loaded by require or import, so no profile is saved. Minified code cannot be profiled.");
    // After `process.exit`, nothing else would run the microtasks.
    if (session.hasElm && run === "findings") (process as { _tickCallback?: () => void })._tickCallback?.();
    awaitSignal?.();
  });
}
