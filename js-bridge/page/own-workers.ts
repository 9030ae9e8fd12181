/** Workers that run this same script, and do what would otherwise hold up the app: the lab's work, and saving a tape. */
import { connect } from "../base/calls.ts";
import { loadEngine } from "../host/engine/load.ts";
import { type SavedTape, saveTape, type SavingJob } from "../host/tapes/saving.ts";
import { serveLab } from "../lab/worker/serve.ts";

/** The function that the build wraps around the whole script. */
declare const elmImpact: () => void;

/** In the data that the worker's script is given, the key of what it is for. */
export const PURPOSE = "purpose";
type Purpose = "lab" | "tape";

/** Taken before the app's workers are watched. */
const { Worker: PlainWorker } = globalThis;

export function startOwnWorker(purpose: Purpose): Worker {
  const script = `(${String(elmImpact)})({${PURPOSE}:"${purpose}"})`;
  const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  try {
    return new PlainWorker(url, { name: `elm-impact ${purpose}` });
  } finally {
    URL.revokeObjectURL(url);
  }
}

/** On the page itself, if that allows no such worker. */
export async function saveInWorker(job: SavingJob): Promise<SavedTape> {
  let worker: Worker;
  try {
    worker = startOwnWorker("tape");
  } catch {
    return saveTape(job);
  }
  return new Promise<SavedTape>((resolve, reject) => {
    worker.onerror = (event) => (event.preventDefault(), resolve(saveTape(job)));
    connect<{ saveTape: typeof saveTape }>(worker, {}).theirs.saveTape(job).then(resolve, reject);
  }).finally(() => worker.terminate());
}

export function serve(purpose: string): void {
  if (purpose === "tape") connect(self, { saveTape });
  else
    serveLab(
      self,
      loadEngine().then((module) => (graph) => module.cut(graph)),
    );
}
