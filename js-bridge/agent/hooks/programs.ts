/** Times a program's start-up, messages and draws, and the phases inside them. */
import type { Recorder } from "../record/recorder.ts";
import { EventKind, NameKind, Role, TaskKind } from "../../protocol/ring.ts";
import type { ElmFile, Program } from "../../protocol/hooks.ts";
import type { Phase } from "../../protocol/phases.ts";
import type { KeptSteps, Step } from "../rerun/kept-steps.ts";
import type { Parts } from "../rerun/linker.ts";
import { aligned, type VirtualNode } from "../rerun/virtual-dom.ts";
import {
  type AnyFunction,
  apply2,
  curry,
  type ElmExports,
  type ElmFunction,
  type ElmObject,
  isObject,
  programsOf,
} from "./elm.ts";
import type { Frames } from "./frames.ts";
import type { MessageNames } from "./message-names.ts";
import { countPatches } from "./patches.ts";
import { inSpan, type Tasks } from "./tasks.ts";
import { TEST_RUNNER, testRunBy } from "./test-runner.ts";

/** At a hot reload, elm-watch calls `init` with this to get the new functions, and starts nothing. */
const ELM_WATCH_QUERY = "__elmWatchReturnData";

const START_UP = "start-up";
const ONE_PASS = "elm-safe-virtual-dom compares the trees as it changes the DOM, so patch includes all of diff.";
const DRAWS_TWICE =
  "Elm's debugger follows each Msg with one of its own, so the view runs twice for each key: both runs are in these times and counts. Build without --debug for what your users get.";

/** What a program has drawn last. */
export interface Shown {
  file: ElmFile;
  path: string;
  model: unknown;
  tree: VirtualNode;
  element: Node;
}

export interface ProgramContext {
  shown: Map<Program, Shown>;
  recorder: Recorder;
  frames: Frames | undefined;
  tasks: Tasks;
  kept: KeptSteps;
  /** What the user should know about this recording's times. */
  remarks: Set<string>;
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
  /** The module of the program that was started last. */
  latestPath = "";
  /** The serial of the message or draw that is running. */
  private step = 0;
  private message = START_UP;
  private runnerModel: unknown;
  private patchesInDraw = 0;
  /** The parts of the draw that is running, as they come. */
  private drawn: Partial<Shown> = {};
  /** The phase, diff or patch, that a lazy view's body would interrupt. */
  private drawPhase = 0;
  /** The parts that are being tried in place of the app's own, for each program that has asked. */
  private tried: { partsOf: (path: string) => Parts; made: Map<Program, Parts> } | undefined;
  private readonly redraws: (() => void)[] = [];
  /** During the draw in which parts are swapped, the old trees as they are diffed and patched. */
  private realigned: Map<unknown, VirtualNode> | undefined;
  /** Each program's latest Msg, until a draw has shown it. */
  private readonly undrawn = new Map<Program, string>();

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
        this.latestPath = path;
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
    const name = this.recorder.names.id(NameKind.Message, START_UP);
    return (...args) => {
      const program = this.starting;
      if (args.includes(ELM_WATCH_QUERY)) return initialize(...args);
      this.undrawn.set(program, START_UP);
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
      this.context.tasks.beginUnhooked();
      try {
        const name = recorder.live ? this.messageName(program, args[0]) : 0;
        if (name) this.undrawn.set(program, (this.message = recorder.names.names[name]!.text));
        return this.inStep(name || this.phase.debugger, name ? Role.Message : Role.Phase, program, send, args);
      } finally {
        recorder.end();
      }
    };
  }

  init(init: ElmFunction): ElmFunction {
    const { path } = this.starting;
    return (flags) => {
      this.context.kept.keep({ serial: this.step, file: this.file, path, message: START_UP, kind: "init", flags });
      return inSpan(this.recorder, this.phase.init, init, flags);
    };
  }

  subscriptions(subscriptions: ElmFunction): ElmFunction {
    return (model) => inSpan(this.recorder, this.phase.subscriptions, subscriptions, model);
  }

  /** Makes the programs use other parts, or their own again, and draws each once with them. */
  swap(partsOf: ((path: string) => Parts) | undefined): void {
    this.tried = partsOf && { partsOf, made: new Map() };
    this.realigned = new Map();
    try {
      for (const redraw of this.redraws) redraw();
    } finally {
      this.realigned = undefined;
    }
  }

  /** The debugger's `update`, which holds the app's. */
  debugged(update: ElmFunction, program = this.starting): ElmFunction {
    program.debugged = true;
    return curry(2, (message, model) => inSpan(this.recorder, this.phase.debugger, apply2, update, message, model));
  }

  update(update: ElmFunction, program = this.starting): ElmFunction {
    return curry(2, (msg, model) => {
      const result = inSpan(
        this.recorder,
        this.phase.update,
        apply2,
        this.triedFor(program)?.update ?? update,
        msg,
        model,
      );
      if (program.path === TEST_RUNNER) this.runnerModel = (result as ElmObject)["a"];
      const { step: serial, file, message } = this;
      const step: Step = { serial, file, path: program.path, message, kind: "update", msg, model, result };
      if (!this.tried && serial > 0) this.recorder.own(() => this.context.kept.keep(step, this.recorder.taskStart));
      return result;
    });
  }

  view(view: ElmFunction): ElmFunction {
    const program = this.starting;
    let previous: { model: unknown } | undefined;
    return (model) => {
      // The debugger draws again after messages of its own. Those draws are not the app's to improve.
      const message = this.undrawn.get(program);
      if (message !== undefined && !this.tried)
        this.context.kept.keep({
          serial: this.step,
          file: this.file,
          path: program.path,
          message,
          kind: "draw",
          model,
          previous,
        });
      if (
        message === undefined &&
        program.debugged &&
        this.recorder.live &&
        previous?.model === model &&
        !this.realigned
      )
        this.context.remarks.add(DRAWS_TWICE);
      this.undrawn.delete(program);
      previous = { model };
      this.drawn.model = model;
      return inSpan(this.recorder, this.phase.view, this.triedFor(program)?.view ?? view, model);
    };
  }

  animator(makeAnimator: AnyFunction): AnyFunction {
    return (initialModel, draw) => {
      const program = this.starting;
      program.id = this.context.nextProgramId();
      let drawn = initialModel;
      const timedDraw = (model: unknown): unknown => {
        this.patchesInDraw = 0;
        const outer = this.drawn;
        const parts: Partial<Shown> = (this.drawn = { file: this.file, path: program.path });
        try {
          return this.inStep(this.phase.draw, Role.Draw, program, draw as AnyFunction, [(drawn = model)]);
        } finally {
          this.drawn = outer;
          if (parts.element && "model" in parts) this.context.shown.set(program, parts as Shown);
        }
      };
      this.redraws.push(() => timedDraw(drawn));
      return makeAnimator(initialModel, timedDraw);
    };
  }

  diff(diff: AnyFunction): AnyFunction {
    return this.drawing("diff", (before, after) => {
      this.drawn.tree ??= after as VirtualNode;
      if (this.file.manifest.diffsInPatch) this.context.remarks.add(ONE_PASS);
      else this.realigned?.set(before, aligned(before as VirtualNode, after as VirtualNode));
      return diff(this.realigned?.get(before) ?? before, after);
    });
  }

  patch(applyPatches: AnyFunction): AnyFunction {
    const counter = this.recorder.names.id(NameKind.Label, "DOM patches");
    return this.drawing("patch", (element, before, patches, ...rest) => {
      if (Array.isArray(patches)) this.recorder.event(EventKind.Counter, counter, { value: countPatches(patches) });
      const patched = applyPatches(element, this.realigned?.get(before) ?? before, patches, ...rest);
      this.drawn.element ??= patched as Node;
      return patched;
    });
  }

  /** Elm runs the bodies of lazy views inside diff and patch, but they are view. */
  lazyBody(begins: boolean): void {
    if (this.drawPhase && this.recorder.live) this.recorder.switchTo(begins ? this.phase.view : this.drawPhase);
  }

  private triedFor(program: Program): Parts | undefined {
    if (this.tried?.made.has(program) === false) this.tried.made.set(program, this.tried.partsOf(program.path));
    return this.tried?.made.get(program);
  }

  /** Any diff or patch after the app's own, in one draw, is of the debugger's corner or window. */
  private drawing(phase: "diff" | "patch", fn: AnyFunction): AnyFunction {
    return (...args) => {
      const isDebugger = this.file.manifest.mode === "debug" && this.patchesInDraw > 0;
      const outer = this.drawPhase;
      this.drawPhase = isDebugger ? 0 : this.phase[phase];
      try {
        return inSpan(this.recorder, this.drawPhase || this.phase.debugger, fn, ...args);
      } finally {
        this.drawPhase = outer;
        if (phase === "patch") this.patchesInDraw++;
      }
    };
  }

  private inStep(name: number, role: Role, program: Program, fn: AnyFunction, args: unknown[]): unknown {
    const { mark } = this.recorder;
    const outer = this.step;
    this.step = this.recorder.enter(name, role, this.context.frames?.areStopped ? 0 : program.id);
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
  private messageName({ debugged, path }: Program, message: unknown): number {
    if (debugged && !(isObject(message) && message["$"] === "UserMsg")) return 0;
    const own = debugged ? (message as { a: unknown }).a : message;
    const test = path === TEST_RUNNER ? testRunBy(own, this.runnerModel) : undefined;
    return this.recorder.names.id(NameKind.Message, test ?? this.messageNames.name(own, path));
  }
}
