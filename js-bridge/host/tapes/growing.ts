/** Plays a tape on less and less of its data, as the engine asks, and has it fit how each action grows. */
import { sourceOf } from "../../agent/hooks/elm.ts";
import { Vocabulary } from "../../agent/record/vocabulary.ts";
import { CountedBuild, RepeatingBuild } from "../../lab/tape/builds.ts";
import { type Cues, runsOf } from "../../lab/tape/cues.ts";
import { DataPlaces } from "../../lab/tape/data-places.ts";
import { nodesIn } from "../../lab/tape/dom.ts";
import { Player } from "../../lab/tape/player.ts";
import type { Growths } from "../../protocol/results.ts";
import { completed, type RecordedRun, type Sparse } from "../../protocol/tape.ts";
import { Counting, withHooks } from "../../rewrite/counting.ts";
import { Depths } from "../../rewrite/depths.ts";
import { scriptOf } from "../../rewrite/script.ts";
import { type EngineModule, loadEngine } from "../engine/load.ts";
import { buildsOf, type Compiled, matchRuns } from "./playing.ts";

const NO_CODE = "The page does not hold the app's own code. Save a tape, and use `elm-impact play --scale 10`.";

/** A call that ends so many repeats early is too brief to matter. */
const MOST_REPEATS = 300;
/** The time for repeats, which is shared among the inputs. A long tape warms its code by itself. */
const REPEATS_MS = 3000;
const FEW_INPUTS = 50;

function nodeCountOf({ page }: Player): number {
  let count = 0;
  for (const holder of page.holders) for (const walk = nodesIn(holder); !walk.next().done;) count++;
  return count;
}

export function growTape(
  module: EngineModule,
  runs: Cues[],
  compiled: Compiled[],
  onProgress: (share: number) => void = () => undefined,
): Growths {
  const depths = new Depths();
  const counting = new Counting(depths);
  const builds = compiled.flatMap((one) =>
    buildsOf(one, (script) => Object.assign(new CountedBuild(counting, script), { hooked: withHooks(script) })),
  );
  const { matched } = matchRuns(runs, [{ name: compiled[0]!.name, builds }]);
  const data = new DataPlaces(
    matched.map(({ run }) => run),
    Vocabulary.of(compiled.map(({ text }) => text).join("\n")),
  );
  const growing = new module.Growing({
    places: data.places,
    functions: counting.functions,
    definitions: depths.definitions,
  });
  try {
    for (let trial = growing.next(); trial.purpose !== "none"; trial = growing.next()) {
      onProgress(trial.progress);
      const [less, isCounted] = [data.cutTo(trial.shares), trial.purpose === "count"];
      for (const {
        run,
        builds: [build],
      } of matched) {
        const repeats = trial.purpose === "time-warm" ? MOST_REPEATS : 1;
        const timed = isCounted
          ? undefined
          : new RepeatingBuild(build!.hooked, repeats, REPEATS_MS / Math.max(FEW_INPUTS, run.inputs.length));
        const player = new Player(timed ?? build!, run, less);
        // A player that has lost its way goes on. The engine leaves out what did not happen as on all the data.
        for (let input, nodes = 0; (input = player.next());) {
          if (isCounted && (input.message || /^(start|frame|animation)$/.test(input.kind))) nodes = nodeCountOf(player);
          input.ms -= timed?.takeSurplusMs() ?? 0;
          growing.add(input, isCounted ? build!.takeCounts() : [], isCounted ? depths.take() : [], nodes);
        }
      }
    }
    return growing.conclude();
  } finally {
    growing.delete();
  }
}

/** The same for what a page has recorded. It has an engine of its own, whose memory goes with it. */
export async function growRecorded(recorded: RecordedRun[], onProgress: (share: number) => void): Promise<Growths> {
  const compiled = new Map<string, Compiled>();
  for (const run of recorded) {
    const source = await sourceOf(run);
    if (!source) throw new Error(NO_CODE);
    compiled.set(source, { name: "The page", text: scriptOf(source, run) });
  }
  const entries = recorded
    .flatMap(({ lines }) => lines.trimEnd().split("\n"))
    .map((line) => completed(JSON.parse(line) as Sparse));
  return growTape(await loadEngine(), runsOf(entries), [...compiled.values()], onProgress);
}
