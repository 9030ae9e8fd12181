/** A worker thread that is terminated, or whose process ends, gets no event. So it is asked to save first. */
import { BroadcastChannel, getEnvironmentData, setEnvironmentData, threadId, Worker } from "node:worker_threads";

const KEY = "elm-impact threads";
const SLOTS = 4096;
const State = { Nothing: 0, Unsaved: 1, Saving: 2 } as const;
/** A thread that is busy for longer than this loses its recording. */
const ANSWER_MS = 2000;
const SAVING_MS = 60_000;

/** One for each thread, shared by all. */
const states = (getEnvironmentData(KEY) as Int32Array | undefined) ?? new Int32Array(new SharedArrayBuffer(4 * SLOTS));
const ownSlot = threadId % SLOTS;

function askToSave(slots: number[]): void {
  const asked = slots.filter((slot) => slot !== ownSlot && Atomics.load(states, slot) !== State.Nothing);
  if (asked.length === 0) return;
  const channel = new BroadcastChannel(KEY);
  channel.postMessage(asked);
  channel.close();
  for (const slot of asked) {
    Atomics.wait(states, slot, State.Unsaved, ANSWER_MS);
    Atomics.wait(states, slot, State.Saving, SAVING_MS);
  }
}

export const saveOtherThreads = (): void => askToSave(threadId === 0 ? [...states.keys()] : []);

export function watchThreads(): void {
  setEnvironmentData(KEY, states);
  const { terminate } = Worker.prototype as { terminate: (this: Worker) => Promise<number> };
  Worker.prototype.terminate = function () {
    askToSave(this.threadId > 0 ? [this.threadId % SLOTS] : []);
    return terminate.call(this);
  };
}

function setState(state: number): void {
  Atomics.store(states, ownSlot, state);
  Atomics.notify(states, ownSlot);
}

/** In a worker thread that has Elm. */
export function saveWhenAsked(save: () => Promise<void>): void {
  setState(State.Unsaved);
  const channel = new BroadcastChannel(KEY).unref();
  channel.onmessage = (event) => {
    if (!(event as { data: number[] }).data.includes(ownSlot)) return;
    setState(State.Saving);
    void save().finally(() => setState(State.Nothing));
  };
  process.on("exit", () => setState(State.Nothing));
}
