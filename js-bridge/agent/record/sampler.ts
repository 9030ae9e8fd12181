import { timeOrigin } from "../../base/clock.ts";
import { classOf } from "../../base/problem.ts";
import { Control } from "../ring/memory.ts";
import type { Recorder } from "./recorder.ts";
import type { SamplerStart } from "./sampler.worker.ts";

/** The worker's bundled source, put in by the build. */
declare const SAMPLER_SOURCE: string;

/** Taken before the app's workers are watched. */
const { Worker: PlainWorker } = globalThis;

/** A sampler that takes no sample in this much of Elm's running time has died. */
const SILENCE_MS = 150;

/**
 * Starts the sampling thread and hands later tasks over to it. Resolves once it runs or has failed;
 * without it the recorder goes on polling.
 */
export function startSampler(recorder: Recorder, onFailure: (cause: string) => void): Promise<void> {
  const { buffer, control } = recorder.memory;
  return new Promise((resolve) => {
    let worker: Worker | undefined;
    const fail = (cause: string): void => {
      recorder.useSampler = false;
      worker?.terminate();
      onFailure(cause);
      resolve();
    };

    let heartbeat = 0;
    let silentMs = 0;
    recorder.listeners.push({
      afterTaskEnd(sampledMs) {
        const beat = Atomics.load(control, Control.Heartbeat);
        silentMs = beat === heartbeat ? silentMs + sampledMs : 0;
        heartbeat = beat;
        if (recorder.useSampler && silentMs > SILENCE_MS) fail("it stopped answering");
      },
    });

    try {
      const url = URL.createObjectURL(new Blob([SAMPLER_SOURCE], { type: "text/javascript" }));
      worker = new PlainWorker(url, { name: "elm-impact sampler" });
      worker.onerror = (event) => {
        event.preventDefault();
        fail("its worker could not run (a Content Security Policy needs worker-src blob:)");
      };
      worker.onmessage = () => {
        URL.revokeObjectURL(url);
        recorder.useSampler = true;
        resolve();
      };
      const start: SamplerStart = { buffer: buffer as SharedArrayBuffer, timeOrigin };
      worker.postMessage(start);
    } catch (error) {
      fail(`its worker could not be made (${classOf(error)})`);
    }
  });
}
