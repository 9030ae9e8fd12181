/**
 * Saves the profile when a signal is about to end the process. A listener on the main thread would not do: while that
 * thread is busy the listener cannot run, and the process would ignore the signal. So another thread listens, and only
 * for the signals that the program does not handle itself.
 */
import { Worker } from "node:worker_threads";
import { Ending, SAVE_NOW, SIGNALS, Word } from "./signal-protocol.ts";

/** If the thread has not answered by then, it cannot run here. Signals then end the process, and nothing is saved. */
const ORDER_MS = 2000;

export interface Savers {
  /** Between the program's tasks. It must need nothing but microtasks. */
  whenIdle: () => Promise<void>;
  /** In the middle of one. */
  atOnce: () => void;
}

/** Returns a function to call at exit, so that a process that a signal has reached ends by that signal. */
export function saveOnSignals({ whenIdle, atOnce }: Savers): () => void {
  const shared = new Int32Array(new SharedArrayBuffer(4 * Object.keys(Word).length));
  const setEnding = (state: number): void => {
    Atomics.store(shared, Word.Ending, state);
    Atomics.notify(shared, Word.Ending);
  };
  const awaitEnd = (): void => {
    if (Atomics.load(shared, Word.Ending) === Ending.No) return;
    setEnding(Ending.Saved);
    Atomics.wait(shared, Word.Ending, Ending.Saved, ORDER_MS);
  };
  const saveNow = (): void => {
    setEnding(Ending.Saving);
    atOnce();
    awaitEnd();
  };
  Object.defineProperty(process, Symbol.for(SAVE_NOW), { value: saveNow });

  // Node lets only the main thread listen for signals, other than through its internal modules.
  const options = { workerData: shared, execArgv: ["--expose-internals"], env: {} };
  const thread = new Worker(new URL("signal-thread.js", import.meta.url), options);
  thread.on("error", () => undefined);
  thread.on("message", () => {
    setEnding(Ending.Saving);
    void whenIdle().finally(awaitEnd);
  });
  thread.unref();

  let isAnswering = true;
  /** `adding` is about to get a listener. It waits for the thread, so that a signal never reaches both. */
  const order = (adding?: unknown): void => {
    const done = Atomics.load(shared, Word.OrdersDone);
    thread.postMessage(SIGNALS.filter((signal) => signal !== adding && process.listenerCount(signal) === 0));
    isAnswering &&= Atomics.wait(shared, Word.OrdersDone, done, ORDER_MS) !== "timed-out";
  };
  const isSignal = (type: unknown): boolean => SIGNALS.some((signal) => signal === type);
  process.on("newListener", (type: unknown) => isSignal(type) && order(type));
  process.on("removeListener", (type: unknown) => isSignal(type) && order());
  order();
  return awaitEnd;
}
