/** The page's side of the worker that follows one file's tape, and inspects its steps. */
import type { Step, Turn } from "../../agent/steps/kept-steps.ts";
import type { Run } from "../../agent/tape/tape.ts";
import { connect, type Remote } from "../../base/calls.ts";
import type { Inspector, Job } from "../inspect/inspection.ts";
import type { Slice } from "../run/pace.ts";
import type { PageAccess } from "../run/stage.ts";
import { Astray, type OfPage, type OfWorker, type Sketch } from "./contract.ts";

/** So many are copied to the worker in about a millisecond. */
const ITEMS_IN_MESSAGE = 500;

function sketchOf(step: Step): Sketch {
  const { serial, kind, path, message, turn } = step;
  return { serial, kind, path, message, turn, previous: step.kind === "draw" ? step.previous?.turn : undefined };
}

export class LabWorker {
  /** The run's `busyMs` at the place that it has played to. */
  playedMs = 0;
  private readonly worker: Worker;
  private readonly theirs: Remote<OfWorker>;
  private readonly abandon: (reason: Error) => void;
  private failure: Error | undefined;
  private sent: { sites: number; entries: number } | undefined;
  private served: { page: PageAccess | undefined; onProgress: (share: number) => void } | undefined;

  constructor(worker: Worker) {
    const page = (): PageAccess => this.served!.page!;
    const mine: OfPage = {
      open: (...args) => page().open(...args),
      layOut: (...args) => page().layOut(...args),
      change: (...args) => page().change(...args),
      heightsOf: (...args) => page().heightsOf(...args),
      hiding: (...args) => page().hiding(...args),
      progress: (share) => this.served?.onProgress(share),
    };
    this.worker = worker;
    ({ theirs: this.theirs, abandon: this.abandon } = connect<OfWorker>(worker, { ...mine }));
    worker.onerror = (event) => {
      event.preventDefault();
      this.abandon((this.failure = new Astray("The page allows no worker of ours.")));
    };
  }

  /** `steps` are all that are kept of the run's file. */
  async begin(
    job: Job,
    { run, steps, turns }: { run: Run; steps: Step[]; turns: Turn[] },
    around: { slice: Slice; page: PageAccess | undefined; onProgress: (share: number) => void },
  ): Promise<Inspector> {
    const { theirs } = this;
    const { slice } = around;
    const { manifest, source, packedSource, letters } = run.file;
    const [head, end, { busyMs }] = [run.seal(), run.entries.length, run];
    const load = (): Promise<void> =>
      theirs.load({ manifest: { ...manifest, sites: [] }, source, packedSource, letters }, head);
    const send = async (call: () => Promise<void>): Promise<void> =>
      slice(() => (this.failure ? Promise.reject(this.failure) : call()));
    this.served = around;
    if (!this.sent) await send(() => ((this.sent = { sites: 0, entries: 0 }), load()));
    const sent = this.sent!;
    while (sent.sites < manifest.sites.length)
      await send(() => theirs.addSites(manifest.sites.slice(sent.sites, (sent.sites += ITEMS_IN_MESSAGE))));
    while (sent.entries < end) {
      const upTo = Math.min(end, sent.entries + ITEMS_IN_MESSAGE);
      await send(() => theirs.addEntries(run.entries.slice(sent.entries, (sent.entries = upTo))));
    }
    await send(() => theirs.begin(job, steps.map(sketchOf), turns, around.page !== undefined));
    this.playedMs = busyMs;
    return { gather: theirs.gather, check: theirs.check, time: theirs.time, conclude: theirs.conclude };
  }

  /** Ends the inspection. The worker stays where it is on the tape. */
  end(reason: Error): void {
    this.served = undefined;
    this.abandon(reason);
    this.theirs.end().catch(() => undefined);
  }

  close(): void {
    this.worker.terminate();
    this.abandon((this.failure = new Error("The lab has been closed.")));
  }
}
