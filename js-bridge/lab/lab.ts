/**
 * A realm on the engine's own thread: the page, or a frame of its origin. Its code can be run again. A frame makes its
 * own, with its own copy of the script, so that values and the code that looks at them are of one realm.
 */
import type { Agent } from "../agent/agent.ts";
import { quietly } from "../agent/evaluate.ts";
import type { Swap } from "../agent/hooks/swap.ts";
import { type Step, turnsOf } from "../agent/steps/kept-steps.ts";
import type { ElmFile } from "../protocol/hooks.ts";
import type { Recipe } from "../protocol/results.ts";
import { Treatments } from "./fixes/treatments.ts";
import { Inspection, type Inspector, type Job, type Surroundings } from "./inspect/inspection.ts";
import { type Makers, makersOfElements } from "./inspect/makers.ts";
import { Copies } from "./run/copies.ts";
import type { Linker } from "./run/linker.ts";
import { treatedParts } from "./run/live.ts";
import { type Slice, Unsound } from "./run/pace.ts";
import { Stage } from "./run/stage.ts";
import type { Treatment } from "./run/treatment.ts";
import { aligned } from "./run/virtual-dom.ts";
import { type Experiment, runExperiment } from "./verify.ts";
import { LabWorker } from "./worker/client.ts";
import { Astray } from "./worker/contract.ts";

/** What an inspection needs of the host. `steps` are all that are kept of one file. */
export type Asker = Pick<Surroundings, "slice" | "cutOf" | "onProgress"> & {
  file: ElmFile;
  steps: Step[];
  signal: AbortSignal;
};

export class Lab {
  readonly agent: Agent;
  /** Where patches and layout can be timed, and how to start a worker for inspections, if there is a page. */
  page: { stageParent: () => ParentNode; startWorker: () => Worker } | undefined;
  private readonly copies = new Map<ElmFile, Copies>();
  /** For each file its worker, or why that cannot follow its tape. */
  private readonly workers = new Map<ElmFile, LabWorker | Astray>();

  constructor(agent: Agent) {
    this.agent = agent;
  }

  /** Under the serials that `serialOf` gives for its own. */
  keptSteps(serialOf: (own: number) => number): Map<number, Step> {
    const steps = [...this.agent.runtime.kept.all().values()].map((one) => ({ ...one, serial: serialOf(one.serial) }));
    return new Map(steps.filter(({ serial }) => serial > 0).map((step) => [step.serial, step]));
  }

  /** The work prints nothing on this realm's console either. */
  sliced(slice: Slice): Slice {
    return (work) => slice(() => this.agent.recorder.own(() => quietly(work)));
  }

  /** Lets go of all that can be made again. */
  rest(): void {
    this.copies.clear();
    for (const [file, worker] of this.workers) {
      if (worker instanceof Astray) continue;
      worker.close();
      this.workers.delete(file);
    }
  }

  /** About how long a worker would play before it had the latest steps. */
  backlogMs(file: ElmFile): number {
    const worker = this.workers.get(file);
    return (this.agent.runtime.tape.runOf(file)?.busyMs ?? 0) - (worker instanceof LabWorker ? worker.playedMs : 0);
  }

  /** On this thread. */
  async inspectHere<T>(job: Job, asker: Asker, use: (inspector: Inspector) => Promise<T>): Promise<T> {
    const { file, steps, slice } = asker;
    const { clock, runtime } = this.agent;
    const page = this.page && new Stage(this.page.stageParent, slice);
    const [copies, { nameOf }] = [this.copiesOf(file), runtime.running.get(file)!];
    try {
      const bySerial = new Map(steps.map((step) => [step.serial, step]));
      return await use(await Inspection.of(job, { ...asker, steps: bySerial, copies, nameOf, clock, page }));
    } finally {
      page?.close();
    }
  }

  /** From the tape. It fails as `Astray` if the page itself might do better. */
  async inspectInWorker<T>(job: Job, asker: Asker, use: (inspector: Inspector) => Promise<T>): Promise<T> {
    const { file, steps, slice, signal, onProgress } = asker;
    const { tape, running, kept } = this.agent.runtime;
    const run = tape.runOf(file);
    if (!run) throw new Astray(tape.failure);
    const worker = this.workerFor(file);
    const page = new Stage(this.page!.stageParent, slice);
    // The worker may be in the middle of a long step, whose end nobody need wait for.
    const abort = (): void => worker.end(signal.reason as Error);
    signal.addEventListener("abort", abort);
    let inspector: Inspector | undefined;
    try {
      const turns = [...running.get(file)!.latestTurns(), ...[...kept.all().values()].flatMap(turnsOf)];
      inspector = await worker.begin(job, { run, steps, turns }, { slice, page, onProgress });
      return await use(inspector);
    } catch (error) {
      if (signal.aborted || Unsound.is(error)) throw error;
      const astray = new Astray(Astray.reasonOf(error));
      if (inspector) throw astray;
      worker.close();
      this.workers.set(file, astray);
      throw astray;
    } finally {
      signal.removeEventListener("abort", abort);
      worker.end(new Error("The inspection has ended."));
      page.close();
    }
  }

  experiment(
    given: Pick<Experiment, "target" | "steps" | "slice" | "onProgress">,
    fixesIn: (file: ElmFile) => Recipe[][],
  ): ReturnType<typeof runExperiment> {
    const slice = this.sliced(given.slice);
    const { recorder, clock } = this.agent;
    return runExperiment({
      ...given,
      slice,
      recorder,
      clock,
      copyOf: async (file) => {
        const copy = await this.copiesOf(file).plain(slice);
        return copy.withFixes(this.treatmentsOf(file, copy.linker, fixesIn(file)));
      },
    });
  }

  /** Gets ready to put fixes, and no others, into the programs of a file. */
  async treater(file: ElmFile, slice: Slice): Promise<(fixes: Recipe[][]) => void> {
    const linker = await this.copiesOf(file).linker(this.sliced(slice));
    const running = this.agent.runtime.running.get(file)!;
    return (fixes) =>
      this.agent.recorder.own(() =>
        quietly(() =>
          running.swap({
            partsOf: fixes[0] && treatedParts(running, linker, this.treatmentsOf(file, linker, fixes)),
            align: aligned as Swap["align"],
          }),
        ),
      );
  }

  /** Of all that its programs show now. */
  async makers(given: Slice): Promise<Makers> {
    const slice = this.sliced(given);
    const all: Makers = new Map();
    for (const shown of this.agent.runtime.screens.all())
      await makersOfElements(await this.copiesOf(shown.file).plain(slice), shown, slice, all);
    return all;
  }

  private copiesOf(file: ElmFile): Copies {
    return this.copies.get(file) ?? this.copies.set(file, new Copies(file)).get(file)!;
  }

  private workerFor(file: ElmFile): LabWorker {
    try {
      if (!this.workers.has(file)) this.workers.set(file, new LabWorker(this.page!.startWorker()));
    } catch {
      throw new Astray("The page allows no worker of ours.");
    }
    const worker = this.workers.get(file)!;
    if (worker instanceof Astray) throw worker;
    return worker;
  }

  private treatmentsOf(file: ElmFile, linker: Linker, fixes: Recipe[][]): Treatment[] {
    const treatments = new Treatments(linker.file, this.agent.runtime.running.get(file)!.nameOf);
    return fixes.map((recipes) => treatments.ofAll(recipes));
  }
}
