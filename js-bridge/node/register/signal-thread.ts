/** The thread of `signals.ts`. It has the main thread save, and then lets the signal end the process. */
import { Session } from "node:inspector";
import { createRequire } from "node:module";
import { parentPort, workerData } from "node:worker_threads";
import { Ending, SAVE_NOW, SIGNALS, Word } from "./signal-protocol.ts";

/** A main thread that has not begun to save by then is busy, and is interrupted. */
const IDLE_MS = 200;
/** One that waits in a system call cannot be interrupted either. */
const INTERRUPT_MS = 1000;
const SAVING_MS = 60_000;

const shared = workerData as Int32Array;
const { startListeningIfSignal, stopListeningIfSignal } = createRequire(import.meta.url)(
  "internal/process/signal",
) as Record<"startListeningIfSignal" | "stopListeningIfSignal", (type: string | symbol) => void>;
process.on("newListener", startListeningIfSignal).on("removeListener", stopListeningIfSignal);

function listenFor(signals: readonly string[]): void {
  for (const signal of SIGNALS) {
    if (!signals.includes(signal)) process.off(signal, end);
    else if (process.listenerCount(signal) === 0) process.on(signal, end);
  }
}

function end(signal: NodeJS.Signals): void {
  // From here on, a second signal ends the process at once.
  listenFor([]);
  try {
    Atomics.store(shared, Word.Ending, Ending.Asked);
    parentPort!.postMessage(signal);
    if (Atomics.wait(shared, Word.Ending, Ending.Asked, IDLE_MS) === "timed-out") {
      const session = new Session();
      session.connectToMainThread();
      session.post("Runtime.evaluate", { expression: `process[Symbol.for("${SAVE_NOW}")]()` });
      Atomics.wait(shared, Word.Ending, Ending.Asked, INTERRUPT_MS);
    }
    Atomics.wait(shared, Word.Ending, Ending.Saving, SAVING_MS);
  } finally {
    process.kill(process.pid, signal);
  }
}

parentPort!.on("message", (signals: string[]) => {
  listenFor(signals);
  Atomics.add(shared, Word.OrdersDone, 1);
  Atomics.notify(shared, Word.OrdersDone);
});
