/** Hands the inputs of one file's steps to `KeptSteps`, each under the name of the Msg that it belongs to. */
import type { ElmFile, Program } from "../../protocol/hooks.ts";
import type { Recorder } from "../record/recorder.ts";
import type { KeptSteps } from "./kept-steps.ts";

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
  private readonly drawn = new WeakMap<Program, { model: unknown }>();

  constructor(kept: KeptSteps, recorder: Recorder, file: ElmFile) {
    this.kept = kept;
    this.recorder = recorder;
    this.file = file;
  }

  noteMessage(program: Program, name: string): void {
    this.undrawn.set(program, (this.message = name));
  }

  init({ path }: Program, flags: unknown): void {
    this.kept.keep({ serial: this.serial, file: this.file, path, message: START_UP, kind: "init", flags });
  }

  update({ path }: Program, msg: unknown, model: unknown, result: unknown): void {
    const { serial, file, message, kept, recorder } = this;
    if (serial > 0)
      recorder.own(() =>
        kept.keep({ serial, file, path, message, kind: "update", msg, model, result }, recorder.taskStart),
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
    if (keep && message !== undefined)
      this.kept.keep({ serial, file, path: program.path, message, kind: "draw", model, previous });
    this.undrawn.delete(program);
    this.drawn.set(program, { model });
  }
}
