/** Workers that run this same script, and do what would otherwise hold up the app: the lab's work, and playing a tape. */
import { connect, type Remote } from "../base/calls.ts";
import { loadEngine } from "../host/engine/load.ts";
import { growRecorded } from "../host/tapes/growing.ts";
import { type SavedTape, saveTape, type SavingJob } from "../host/tapes/saving.ts";
import { serveLab } from "../lab/worker/serve.ts";
import type { Growths } from "../protocol/results.ts";
import type { RecordedRun } from "../protocol/tape.ts";

/** The function that the build wraps around the whole script. */
declare const elmImpact: () => void;

/** In the data that the worker's script is given, the key of what it is for. */
export const PURPOSE = "purpose";
type Purpose = "lab" | "tape";

const NO_WORKER = "This page allows no worker from a blob: URL. Save a tape, and use `elm-impact play --scale 10`.";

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

/** What a worker for tapes does. It can call the page's `progress`. */
interface TapeJobs {
  saveTape: typeof saveTape;
  grow: (runs: RecordedRun[]) => Promise<Growths>;
}

interface Watching {
  signal?: AbortSignal;
  progress?: (share: number) => void;
}

/** `here` does the same on the page itself, if that allows no such worker. */
async function inTapeWorker<T>(
  job: (jobs: Remote<TapeJobs>) => Promise<T>,
  here: () => Promise<T>,
  { signal, progress = () => undefined }: Watching = {},
): Promise<T> {
  let worker: Worker;
  try {
    worker = startOwnWorker("tape");
  } catch {
    return here();
  }
  return new Promise<T>((resolve, reject) => {
    worker.onerror = (event) => (event.preventDefault(), resolve(here()));
    signal?.addEventListener("abort", () => reject(signal.reason as Error));
    job(connect<TapeJobs>(worker, { progress }).theirs).then(resolve, reject);
  }).finally(() => worker.terminate());
}

export const saveInWorker = (job: SavingJob): Promise<SavedTape> =>
  inTapeWorker(
    (jobs) => jobs.saveTape(job),
    () => saveTape(job),
  );

/** A dozen playings would freeze the page, so without a worker there are none. */
export const growInWorker = (runs: RecordedRun[], watching: Watching): Promise<Growths> =>
  inTapeWorker(
    (jobs) => jobs.grow(runs),
    () => Promise.reject(new Error(NO_WORKER)),
    watching,
  );

function serveTapes(): void {
  const jobs = {
    saveTape,
    grow: (runs) => growRecorded(runs, (share) => void theirs.progress(share)),
  } satisfies TapeJobs;
  const { theirs }: { theirs: Remote<{ progress: (share: number) => void }> } = connect(self, jobs);
}

export function serve(purpose: string): void {
  if (purpose === "tape") serveTapes();
  else
    serveLab(
      self,
      loadEngine().then((module) => (graph) => module.cut(graph)),
    );
}
