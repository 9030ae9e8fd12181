/** A tape is saved and played in a worker, which runs this same script, so that the app is not held up. */
import { describe } from "../base/problem.ts";
import { type SavedTape, saveTape, type SavingJob } from "../host/tapes/saving.ts";

/** The function that the build wraps around the whole script. */
declare const elmImpact: () => void;

type Answer = SavedTape | { error: string };

/** In the data that the worker's script is given. */
export const FOR_TAPES = "forTapes";

/** Taken before the app's workers are watched. */
const { Worker: PlainWorker } = globalThis;

/** Nothing if the page allows no such worker. */
function askWorker(job: SavingJob): Promise<Answer | undefined> {
  const url = URL.createObjectURL(new Blob([`(${String(elmImpact)})({${FOR_TAPES}:""})`], { type: "text/javascript" }));
  let worker: Worker | undefined;
  return new Promise<Answer | undefined>((resolve) => {
    worker = new PlainWorker(url, { name: "elm-impact tape" });
    worker.onerror = (event) => (event.preventDefault(), resolve(undefined));
    worker.onmessage = ({ data }: MessageEvent<Answer>) => resolve(data);
    worker.postMessage(job);
  })
    .catch(() => undefined)
    .finally(() => {
      worker?.terminate();
      URL.revokeObjectURL(url);
    });
}

export async function saveInWorker(job: SavingJob): Promise<SavedTape> {
  const answer = (await askWorker(job)) ?? (await saveTape(job));
  if ("error" in answer) throw new Error(answer.error);
  return answer;
}

export function serveTapes(): void {
  addEventListener("message", ({ data: job }: MessageEvent<SavingJob>) => {
    void saveTape(job)
      .catch((error: unknown) => ({ error: describe(error) }))
      .then((answer: Answer) => postMessage(answer));
  });
}
