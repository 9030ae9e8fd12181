/** Saves a thread's profile however it ends: by itself, by `process.exit`, by a signal, or by being terminated. */
import { rmSync, writeFileSync } from "node:fs";
import { threadId } from "node:worker_threads";
import { describe } from "../../base/problem.ts";
import type { Session } from "../../host/session.ts";
import { writeWholeFile } from "../whole-file.ts";
import { PENDING } from "./names.ts";
import { saveOtherThreads, saveWhenAsked, watchThreads } from "./threads.ts";

const SIGNALS = ["SIGTERM", "SIGINT", "SIGHUP"] as const;
const FAILURE_EXIT_CODE = 2;

export interface Saving {
  /** `{pid}` stands for the process's id. */
  output: string;
  /** Set by `elm-impact run`, which does the telling. */
  run: string | undefined;
  tell: (message: string) => void;
}

export function saveAtEnd(session: Session, { output, run, tell }: Saving): void {
  const name = output.replace("{pid}", `${process.pid}`);
  const file = threadId === 0 ? name : name.replace(/(\.\w+)?$/, `-thread-${threadId}$1`);
  let isSaved = false;

  function write(): boolean {
    try {
      writeWholeFile(file, session.slicesNow());
      return true;
    } catch (error) {
      tell(describe(error));
      if (!process.exitCode) process.exitCode = FAILURE_EXIT_CODE;
      return false;
    }
  }

  /** It needs nothing but microtasks, so none of the program's own code runs meanwhile. */
  async function save(): Promise<void> {
    if (write() && !run && !isSaved) tell(`saved ${file}`);
    if (run === "findings" && !isSaved) {
      session.rest = () => Promise.resolve();
      // Why a point could not be inspected is saved with the profile.
      await session.findings.make({}).catch(() => undefined);
      write();
    }
    isSaved = true;
    if (run) rmSync(file + PENDING, { force: true });
  }

  function onSignal(signal: NodeJS.Signals): void {
    // Without a listener of the program's own, the signal would have ended it.
    const isFatal = process.listenerCount(signal) === 0;
    if (!isFatal) return void write();
    saveOtherThreads();
    void save().finally(() => process.kill(process.pid, signal));
  }

  watchThreads();
  session.runtime.attachListeners.push((reloaded) => {
    if (reloaded || session.runtime.files.length > 1) return;
    if (run) writeFileSync(file + PENDING, "");
    if (threadId > 0) saveWhenAsked(save);
    else for (const signal of SIGNALS) process.prependOnceListener(signal, onSignal);
  });
  process.on("exit", () => {
    saveOtherThreads();
    if (session.hasElm) void save();
    else if (threadId === 0 && !run)
      tell("No Elm code was loaded by require or import, so no profile is saved. Minified code cannot be profiled.");
    // After `process.exit`, nothing else would run the microtasks.
    if (session.hasElm && run === "findings") (process as { _tickCallback?: () => void })._tickCallback?.();
  });
}
