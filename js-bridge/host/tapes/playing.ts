/** Plays a tape on one build or on two, side by side, and has the engine judge what they did. */
import { describe } from "../../base/problem.ts";
import { PlayedPair } from "../../lab/compare/played.ts";
import { CountedBuild } from "../../lab/tape/builds.ts";
import type { Cues } from "../../lab/tape/cues.ts";
import { type Build, NO_LOSS, Player } from "../../lab/tape/player.ts";
import type { Ending, PlayResult } from "../../protocol/play.ts";
import { Counting } from "../../rewrite/counting.ts";
import { scriptsIn } from "../../rewrite/script.ts";
import type { EngineModule } from "../engine/load.ts";

/** A file of compiled Elm, and what the user calls it. */
export interface Compiled {
  name: string;
  text: string;
}

export type Judging = Partial<Pick<Ending, "limit" | "scale" | "growths">>;

/** One for each file of Elm's in it. */
export function buildsOf<B extends Build>({ name, text }: Compiled, make: (script: string) => B): B[] {
  try {
    return scriptsIn(text).map(make);
  } catch (error) {
    throw new Error(`${name} cannot be played on. ${describe(error)}`, { cause: error });
  }
}

/** Each run that all sides can play, with its build on each. It is an error if there is none. */
export function matchRuns<B extends Build>(
  runs: Cues[],
  sides: { name: string; builds: B[] }[],
): { matched: { run: Cues; builds: B[] }[]; leftOut: string[] } {
  const all = runs.map((run) => ({
    run,
    builds: sides.flatMap(({ builds }) => builds.find((build) => run.modules.every(build.has)) ?? []),
  }));
  const matched = all.filter(({ builds }) => builds.length === sides.length);
  const leftOut = [...new Set(all.filter((one) => !matched.includes(one)).flatMap(({ run }) => run.modules))];
  if (matched.length > 0) return { matched, leftOut };
  const lacking = sides.find(({ builds }) => !leftOut.every((module) => builds.some((build) => build.has(module))));
  throw new Error(
    lacking
      ? `The tape is of ${leftOut.join(", ")}, and ${lacking.name} has no such program.`
      : "The tape has no program.",
  );
}

/** `isTelling` is false if a build's top level threw, or if it ran out of stack, which is the player's and not the page's. */
export function playTape(
  module: EngineModule,
  runs: Cues[],
  compiled: Compiled[],
  { limit = Infinity, scale = 1, growths = [] }: Judging = {},
): PlayResult & { isTelling: boolean } {
  const counting = new Counting();
  const sides = compiled.map((one) => ({
    ...one,
    builds: buildsOf(one, (script) => new CountedBuild(counting, script)),
  }));
  const { matched, leftOut } = matchRuns(runs, sides);
  const parting = { difference: "none", input: 0, where: "", before: "", after: "" } as const;
  const ending: Ending = {
    functions: counting.functions,
    losses: sides.map(() => NO_LOSS),
    parting,
    leftOut,
    limit,
    scale,
    growths,
  };
  const tallying = new module.Tallying(sides.length);
  let [inputs, isTelling] = [0, true];
  try {
    for (const { run, builds } of matched) {
      const players = builds.map((build) => new Player(build, run));
      const pair = players[1] && new PlayedPair(players[0]!, players[1]);
      const sidesInTurn = [...players.keys()];
      for (
        let left = run.inputs.length;
        left > 0 && ending.losses.every((loss) => loss === NO_LOSS);
        left--, inputs++
      ) {
        // The one that goes second finds the caches as the first has left them.
        for (const side of sidesInTurn.reverse()) {
          const [player, build] = [players[side]!, builds[side]!];
          const [input, counts] = [player.next()!, build.takeCounts()];
          // How far it got depends on the engine.
          const hasOverflowed = /^(Range|Internal)Error$/.test(player.crash);
          isTelling &&= !hasOverflowed && player.hasLoaded;
          tallying.add(side, input, hasOverflowed ? [] : counts);
          ending.losses[side] = player.loss;
        }
        const isOpen = ending.parting === parting && ending.losses.every((loss) => loss === NO_LOSS);
        const found = isOpen ? pair?.difference() : undefined;
        if (found) ending.parting = { ...found, input: inputs };
      }
    }
    return { ...tallying.conclude(ending), isTelling };
  } finally {
    tallying.delete();
  }
}
