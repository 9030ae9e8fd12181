/** Plays a running app's tape as it grows, and so comes by the steps that the app has kept. */
import { apply2, curry, type ElmObject } from "../../agent/hooks/elm.ts";
import type { Step, Turn } from "../../agent/steps/kept-steps.ts";
import type { ElmFile } from "../../protocol/hooks.ts";
import { completed, type EntryOf, type Sparse } from "../../protocol/tape.ts";
import { withHooks } from "../../rewrite/counting.ts";
import { scriptOf } from "../../rewrite/script.ts";
import { Copies } from "../run/copies.ts";
import { PlainBuild } from "../tape/builds.ts";
import { Cues } from "../tape/cues.ts";
import { NO_LOSS, Player } from "../tape/player.ts";
import { Astray, type Sketch } from "./contract.ts";

const PROGRESS_REPORTS = 20;

interface Made {
  /** The flags, or else a Msg and the model before it. */
  inputs: unknown[];
  result: ElmObject;
  message: string;
}

export class Follower {
  readonly copies: Copies;
  private readonly build: PlainBuild;
  private readonly cues: Cues;
  private readonly player: Player;
  private readonly made = new Map<Turn, Made>();
  private wanted = new Set<Turn>();
  private turn = 0;
  private played = 0;

  constructor(file: ElmFile, head: EntryOf<"run">) {
    const build = (this.build = new PlainBuild(withHooks(scriptOf(file.source!, file.manifest))));
    const noting = (work: (...inputs: unknown[]) => unknown): ((...inputs: unknown[]) => unknown) => {
      const { module } = this.player;
      return (...inputs) => {
        const result = work(...inputs) as ElmObject;
        if (this.wanted.has(++this.turn))
          this.made.set(this.turn, {
            inputs,
            result,
            message: inputs.length > 1 ? build.nameOf(inputs[0], module) : "",
          });
        return result;
      };
    };
    build.hooks.init = (init) => noting(init);
    build.hooks.update = (update) =>
      curry(
        2,
        noting((msg, model) => apply2(update, msg, model)),
      );
    this.cues = new Cues(head, []);
    this.player = new Player(build, this.cues);
    // The kernel's top level looks at the window, and `init` at the URL.
    const surroundings = (): Record<string, unknown> => this.player.globals;
    this.copies = new Copies({ ...file, isPlayed: true, surroundings });
  }

  readonly nameOf = (msg: unknown): string => this.build.nameOf(msg, this.player.module);

  take(entries: Sparse[]): void {
    this.cues.add(entries.map(completed));
  }

  /** Plays to the end of what it has, and keeps what these turns made and nothing else. */
  *reach(sketches: Sketch[], turns: Turn[], onProgress: (share: number) => void): Generator<void, Map<number, Step>> {
    const { player, made } = this;
    const wanted = (this.wanted = new Set(turns));
    for (const turn of made.keys()) if (!wanted.has(turn)) made.delete(turn);
    const count = this.cues.inputs.length - this.played;
    for (let done = 0; player.loss === NO_LOSS && player.next(); this.played++) {
      if (++done % Math.ceil(count / PROGRESS_REPORTS) === 0) onProgress(done / count);
      // A worker has half the stack of a page.
      if (/^(Range|Internal)Error$/.test(player.crash)) throw new RangeError("Too deep");
      yield;
    }
    return new Map(sketches.map((sketch) => [sketch.serial, this.stepOf(sketch)]));
  }

  private stepOf({ kind, previous, ...sketch }: Sketch): Step {
    const madeAt = (turn: Turn): Made => {
      const found = this.made.get(turn);
      if (found && (kind !== "update" || found.message === sketch.message)) return found;
      throw new Astray("Its tape does not play to the same messages.");
    };
    const [{ inputs, result }, own] = [madeAt(sketch.turn), { ...sketch, file: this.copies.file }];
    if (kind === "init") return { ...own, kind, flags: inputs[0] };
    if (kind === "update") return { ...own, kind, msg: inputs[0], model: inputs[1], result };
    const before = previous === undefined ? undefined : { model: madeAt(previous).result["a"], turn: previous };
    return { ...own, kind, model: result["a"], previous: before };
  }
}
