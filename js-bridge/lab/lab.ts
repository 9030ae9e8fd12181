/**
 * A realm on the engine's own thread: the page, or a frame of its origin. Its code can be run again. A frame makes its
 * own, with its own copy of the script, so that values and the code that looks at them are of one realm.
 */
import type { Agent } from "../agent/agent.ts";
import { quietly } from "../agent/evaluate.ts";
import { takeCensus } from "./inspect/census.ts";
import { Inspection, type Surroundings } from "./inspect/inspection.ts";
import { type Makers, makersOfElements } from "./inspect/makers.ts";
import { Copy } from "./run/copy.ts";
import type { Step } from "../agent/steps/kept-steps.ts";
import type { Linker } from "./run/linker.ts";
import type { Slice } from "./run/pace.ts";
import type { Treatment } from "./run/treatment.ts";
import { aligned } from "./run/virtual-dom.ts";
import type { Swap } from "../agent/hooks/swap.ts";
import { type Experiment, runExperiment } from "./verify.ts";
import { treatedParts } from "./run/live.ts";
import type { ElmFile } from "../protocol/hooks.ts";

export class Lab {
  readonly agent: Agent;
  /** Where patches and layout can be timed, if there is a page. */
  stageParent: (() => ParentNode) | undefined;
  readonly takeCensus = takeCensus;
  private readonly copies = new Map<ElmFile, Copy>();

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

  async copyOf(file: ElmFile, slice: Slice): Promise<Copy> {
    if (!this.copies.has(file)) this.copies.set(file, await Copy.of(file, slice));
    return this.copies.get(file)!;
  }

  forgetCode(): void {
    this.copies.clear();
  }

  inspection(file: ElmFile, copy: Copy, slice: Slice, cutOf: Surroundings["cutOf"]): Inspection {
    const { clock, runtime } = this.agent;
    const { nameOf } = runtime.running.get(file)!;
    const stageParent = file.manifest.diffsInPatch ? undefined : this.stageParent?.();
    const draws = [...runtime.kept.all().values()].filter((step) => step.kind === "draw" && step.file === file);
    return new Inspection({ copy, slice, nameOf, cutOf, clock, draws, stageParent });
  }

  experiment(
    given: Pick<Experiment, "target" | "steps" | "slice" | "onProgress">,
    fixesIn: (file: ElmFile) => Treatment[],
  ): ReturnType<typeof runExperiment> {
    const slice = this.sliced(given.slice);
    const { recorder, clock } = this.agent;
    return runExperiment({
      ...given,
      slice,
      recorder,
      clock,
      copyOf: async (file) => (await this.copyOf(file, slice)).withFixes(fixesIn(file)),
    });
  }

  /** Puts these, and no others, into the programs of a file. */
  treat(file: ElmFile, fixes: { linker: Linker; treatment: Treatment }[]): void {
    const running = this.agent.runtime.running.get(file)!;
    const treatments = fixes.map(({ treatment }) => treatment);
    this.agent.recorder.own(() =>
      quietly(() =>
        running.swap({
          partsOf: fixes[0] && treatedParts(running, fixes[0].linker, treatments),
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
      await makersOfElements(await this.copyOf(shown.file, slice), shown, slice, all);
    return all;
  }
}
