/** Times a program's start-up, messages and draws, and the phases inside them. */
import type { Recorder } from "../record/recorder.ts";
import { NameKind, Role, TaskKind } from "../../protocol/ring.ts";
import type { ElmFile, Program } from "../../protocol/hooks.ts";
import type { Phase } from "../../protocol/phases.ts";
import type { KeptSteps } from "../verify/kept-steps.ts";
import { type AnyFunction, apply2, curry, type ElmExports, type ElmFunction, isObject, programsOf } from "./elm.ts";
import type { Frames } from "./frames.ts";
import type { MessageNames } from "./message-names.ts";
import { inSpan, timeOf } from "./tasks.ts";

/** At a hot reload, elm-watch calls `init` with this to get the new functions, and starts nothing. */
const ELM_WATCH_QUERY = "__elmWatchReturnData";

export interface ProgramContext {
  recorder: Recorder;
  frames: Frames | undefined;
  kept: KeptSteps;
  nextProgramId: () => number;
}

/** One for each compiled file, which may start any number of programs. */
export class ProgramHooks {
  private readonly context: ProgramContext;
  private readonly recorder: Recorder;
  private readonly file: ElmFile;
  private readonly messageNames: MessageNames;
  private readonly phase: Record<Phase, number>;
  /** The program whose `init` is running. */
  starting: Program = { id: 0, path: "", debugged: false };
  /** The serial of the message or draw that is running. */
  private step = 0;
  private patchesInDraw = 0;

  constructor(context: ProgramContext, file: ElmFile, messageNames: MessageNames) {
    this.context = context;
    this.recorder = context.recorder;
    this.file = file;
    this.messageNames = messageNames;
    this.phase = this.recorder.names.phases;
  }

  /** Makes each `init` tell which program it starts. */
  label(exports: ElmExports): ElmExports {
    for (const { path, module } of programsOf(exports)) {
      const init = module["init"] as AnyFunction;
      module["init"] = (args) => {
        const outer = this.starting;
        this.starting = { id: 0, path, debugged: false };
        try {
          return init(args);
        } finally {
          this.starting = outer;
        }
      };
    }
    return exports;
  }

  initialize(initialize: AnyFunction): AnyFunction {
    const name = this.recorder.names.id(NameKind.Message, "start-up");
    return (...args) => {
      const program = this.starting;
      if (args.includes(ELM_WATCH_QUERY)) return initialize(...args);
      this.recorder.begin(TaskKind.Init, 0);
      try {
        return this.inStep(name, Role.Init, program, initialize, args);
      } finally {
        this.recorder.end();
      }
    };
  }

  sendToApp(send: AnyFunction): AnyFunction {
    const program = this.starting;
    return (...args) => {
      const { recorder } = this;
      // Messages that come by a route without a hook, such as a link or the history, start their own task.
      const event = recorder.busy ? undefined : (globalThis as { event?: Event }).event;
      if (event) recorder.begin(TaskKind.Input, recorder.names.id(NameKind.Label, event.type), 0, timeOf(event));
      else recorder.begin(TaskKind.Other, 0);
      try {
        const name = recorder.live ? this.messageName(program, args[0]) : 0;
        return this.inStep(name || this.phase.debugger, name ? Role.Message : Role.Phase, program, send, args);
      } finally {
        recorder.end();
      }
    };
  }

  timed(phase: "init" | "subscriptions", fn: ElmFunction): ElmFunction {
    return (argument) => inSpan(this.recorder, this.phase[phase], fn, argument);
  }

  /** The debugger's `update`, which holds the app's. */
  debugged(update: ElmFunction, program = this.starting): ElmFunction {
    program.debugged = true;
    return curry(2, (message, model) => inSpan(this.recorder, this.phase.debugger, apply2, update, message, model));
  }

  update(update: ElmFunction, { path } = this.starting): ElmFunction {
    return curry(2, (message, model) => {
      this.context.kept.keep(this.step, { file: this.file, path, kind: "update", message, model });
      return inSpan(this.recorder, this.phase.update, apply2, update, message, model);
    });
  }

  view(view: ElmFunction): ElmFunction {
    const { path } = this.starting;
    let shown: { model: unknown } | undefined;
    return (model) => {
      if (shown)
        this.context.kept.keep(this.step, { file: this.file, path, kind: "draw", previous: shown.model, model });
      shown = { model };
      return inSpan(this.recorder, this.phase.view, view, model);
    };
  }

  animator(makeAnimator: AnyFunction): AnyFunction {
    return (initialModel, draw) => {
      const program = this.starting;
      program.id = this.context.nextProgramId();
      return makeAnimator(initialModel, (model: unknown) => {
        this.patchesInDraw = 0;
        return this.inStep(this.phase.draw, Role.Draw, program, draw as AnyFunction, [model]);
      });
    };
  }

  /** Any diff or patch after the app's own, in one draw, is of the debugger's corner or window. */
  drawing(phase: "diff" | "patch", fn: AnyFunction): AnyFunction {
    return (...args) => {
      const isDebugger = this.file.manifest.mode === "debug" && this.patchesInDraw > 0;
      const result = inSpan(this.recorder, this.phase[isDebugger ? "debugger" : phase], fn, ...args);
      if (phase === "patch") this.patchesInDraw++;
      return result;
    };
  }

  private inStep(name: number, role: Role, program: Program, fn: AnyFunction, args: unknown[]): unknown {
    const { mark } = this.recorder;
    const outer = this.step;
    this.step = this.recorder.enter(name, role, program.id);
    try {
      return fn(...args);
    } finally {
      this.step = outer;
      this.recorder.exitTo(mark);
      const drawnInFrame = role === Role.Draw && this.recorder.inFrame;
      if (program.id && !drawnInFrame) this.context.frames?.watch();
    }
  }

  /** 0 for the debugger's own messages. */
  private messageName({ debugged }: Program, message: unknown): number {
    if (debugged && !(isObject(message) && message["$"] === "UserMsg")) return 0;
    const own = debugged ? (message as { a: unknown }).a : message;
    return this.recorder.names.id(NameKind.Message, this.messageNames.name(own));
  }
}
