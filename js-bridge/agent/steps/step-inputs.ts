/** Hands the inputs of one file's steps to `KeptSteps`, each under the name of the Msg that it belongs to. */
import type { ElmFile, Program } from "../../protocol/hooks.ts";
import type { Recorder } from "../record/recorder.ts";
import type { KeptSteps, Turn } from "./kept-steps.ts";

export const START_UP = "start-up";

export class StepInputs {
  /** The serial of the message or draw that is running, or 0 if it is not recorded. */
  serial = 0;
  private readonly kept: KeptSteps;
  private readonly recorder: Recorder;
  private readonly file: ElmFile;
  private message = START_UP;
  /** Each program's latest Msg, until a draw has shown it. */
  private readonly undrawn = new WeakMap<Program, string>();
  private readonly drawn = new WeakMap<Program, { model: unknown; turn: Turn }>();
  private readonly models = new WeakMap<Program, unknown>();
  private readonly turns = new Map<Program, { latest: Turn; drawn: Turn }>();
  private turn = 0;

  constructor(kept: KeptSteps, recorder: Recorder, file: ElmFile) {
    this.kept = kept;
    this.recorder = recorder;
    this.file = file;
  }

  noteMessage(program: Program, name: string): void {
    this.undrawn.set(program, (this.message = name));
  }

  /** `work` is the app's `init`. */
  init(program: Program, flags: unknown, work: () => unknown): unknown {
    const { serial, file } = this;
    this.kept.keep({ serial, file, path: program.path, message: START_UP, turn: this.turn + 1, kind: "init", flags });
    const result = work();
    this.noteTurn(program, result);
    return result;
  }

  update(program: Program, msg: unknown, model: unknown, result: unknown): void {
    const { serial, file, message, kept, recorder } = this;
    const [{ path }, turn] = [program, this.noteTurn(program, result)];
    if (serial > 0)
      recorder.own(() =>
        kept.keep({ serial, file, path, message, turn, kind: "update", msg, model, result }, recorder.taskStart),
      );
  }

  /** Whether this draw shows nothing new, as those do that the debugger makes after its own messages. */
  isRepeat(program: Program, model: unknown): boolean {
    return !this.undrawn.has(program) && this.drawn.get(program)?.model === model;
  }

  /** Only a draw that shows a Msg of the app's is kept, and only if `keep`. */
  draw(program: Program, model: unknown, keep: boolean): void {
    const { serial, file } = this;
    const [message, previous] = [this.undrawn.get(program), this.drawn.get(program)];
    const turn = this.models.get(program) === model ? this.turnsOf(program).latest : 0;
    if (keep && message !== undefined)
      this.kept.keep({ serial, file, path: program.path, message, turn, kind: "draw", model, previous });
    this.undrawn.delete(program);
    this.drawn.set(program, { model, turn });
    this.turnsOf(program).drawn = turn;
  }

  latestTurns(): Turn[] {
    return [...this.turns.values()].flatMap(({ latest, drawn }) => [latest, drawn]);
  }

  private turnsOf(program: Program): { latest: Turn; drawn: Turn } {
    return this.turns.get(program) ?? this.turns.set(program, { latest: 0, drawn: 0 }).get(program)!;
  }

  private noteTurn(program: Program, result: unknown): Turn {
    this.models.set(program, (result as { a: unknown }).a);
    return (this.turnsOf(program).latest = ++this.turn);
  }
}
