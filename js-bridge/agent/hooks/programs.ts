/** Times a program's start-up, messages and draws, and the phases inside them. */
import type { Recorder } from "../record/recorder.ts";
import { EventKind, NameKind, Role, TaskKind } from "../../protocol/ring.ts";
import type { ElmFile, Program } from "../../protocol/hooks.ts";
import type { Phase } from "../../protocol/phases.ts";
import type { KeptSteps } from "../steps/kept-steps.ts";
import type { Crashes } from "./crashes.ts";
import { appMessageIn, DRAWS_TWICE } from "./debugger.ts";
import {
  type AnyFunction,
  apply2,
  curry,
  type ElmExports,
  type ElmFunction,
  type ElmObject,
  programsOf,
} from "./elm.ts";
import type { Frames } from "./frames.ts";
import type { MessageNames } from "./message-names.ts";
import { countPatches } from "./patches.ts";
import type { Screen, Screens } from "./screens.ts";
import { START_UP, StepInputs } from "../steps/step-inputs.ts";
import type { Swapper } from "./swap.ts";
import type { StartUp } from "./start-up.ts";
import type { Tasks } from "./tasks.ts";
import { TEST_RUNNER, testRunBy } from "./test-runner.ts";

/** At a hot reload, elm-watch calls `init` with this to get the new functions, and starts nothing. */
const ELM_WATCH_QUERY = "__elmWatchReturnData";

const ONE_PASS = "elm-safe-virtual-dom compares the trees as it changes the DOM, so patch includes all of diff.";

export interface ProgramContext {
  /** The modules of all the programs that can be started. */
  programs: Set<string>;
  screens: Screens;
  recorder: Recorder;
  frames: Frames | undefined;
  tasks: Tasks;
  startUp: StartUp;
  crashes: Crashes;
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
  private readonly swapper: Swapper;
  readonly inputs: StepInputs;
  private readonly phase: Record<Phase, number>;
  /** The program whose `init` is running. */
  starting: Program = { id: 0, path: "", debugged: false };
  /** The module of the program that was started last. */
  latestPath = "";
  private runnerModel: unknown;
  /** The recorder's mark while flags are being decoded. */
  private flagsMark: number | undefined;
  private patchesInDraw = 0;
  /** The parts of the draw that is running, as they come. */
  private drawn: Partial<Screen> = {};

  constructor(context: ProgramContext, file: ElmFile, messageNames: MessageNames, swapper: Swapper) {
    this.context = context;
    this.recorder = context.recorder;
    this.file = file;
    this.messageNames = messageNames;
    this.swapper = swapper;
    this.inputs = new StepInputs(context.kept, context.recorder, file);
    this.phase = this.recorder.names.phases;
  }

  /** Makes each `init` tell which program it starts. */
  label(exports: ElmExports): ElmExports {
    for (const { path, module } of programsOf(exports)) {
      this.context.programs.add(path);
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
      this.inputs.noteMessage(program, START_UP);
      const { recorder, startUp } = this.context;
      // The runtime decodes the flags, and then calls `init`, which ends this phase.
      const withFlags: AnyFunction = (...given) => {
        if (this.file.manifest.programKinds.some(({ init }) => init)) this.flagsMark = recorder.mark;
        if (this.flagsMark !== undefined) recorder.enter(this.phase.flags);
        return initialize(...given);
      };
      recorder.begin(TaskKind.Init, 0, startUp.causeOfInit());
      try {
        const app = this.inStep(name, Role.Init, program, withFlags, args);
        if (program.id) startUp.awaitData();
        return app;
      } finally {
        this.flagsMark = undefined;
        recorder.end();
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
        if (name) this.inputs.noteMessage(program, recorder.names.names[name]!.text);
        return this.inStep(name || this.phase.debugger, name ? Role.Message : Role.Phase, program, send, args);
      } finally {
        recorder.end();
      }
    };
  }

  init(init: ElmFunction): ElmFunction {
    const program = this.starting;
    return (flags) => {
      if (this.flagsMark !== undefined) this.recorder.exitTo(this.flagsMark);
      this.flagsMark = undefined;
      return this.inputs.init(program, flags, () => this.context.crashes.inPhase(this.phase.init, init, flags));
    };
  }

  subscriptions(subscriptions: ElmFunction): ElmFunction {
    return (model) => this.context.crashes.inPhase(this.phase.subscriptions, subscriptions, model);
  }

  /** The debugger's `update`, which holds the app's. */
  debugged(update: ElmFunction, program = this.starting): ElmFunction {
    program.debugged = true;
    return curry(2, (message, model) =>
      this.context.crashes.inPhase(this.phase.debugger, apply2, update, message, model),
    );
  }

  update(own: ElmFunction, program = this.starting): ElmFunction {
    return curry(2, (msg, model) => {
      const update = this.swapper.partsFor(program)?.update ?? own;
      const result = this.context.crashes.inPhase(this.phase.update, apply2, update, msg, model);
      if (program.path === TEST_RUNNER) this.runnerModel = (result as ElmObject)["a"];
      if ((result as ElmObject)["a"] === model) this.recorder.event(EventKind.Unchanged, 0);
      this.inputs.update(program, msg, model, result);
      return result;
    });
  }

  view(own: ElmFunction): ElmFunction {
    const { starting: program, inputs, swapper, recorder } = this;
    return (model) => {
      if (program.debugged && recorder.live && !swapper.isRedrawing && inputs.isRepeat(program, model))
        this.context.remarks.add(DRAWS_TWICE);
      inputs.draw(program, model, !swapper.isRedrawing);
      this.drawn.model = model;
      return this.context.crashes.inPhase(this.phase.view, swapper.partsFor(program)?.view ?? own, model);
    };
  }

  animator(makeAnimator: AnyFunction): AnyFunction {
    return (initialModel, draw) => {
      const program = this.starting;
      program.id = this.context.nextProgramId();
      let screen: Screen | undefined;
      const timedDraw = (model: unknown): unknown => {
        this.patchesInDraw = 0;
        const outer = this.drawn;
        const redraw = (): void => void timedDraw(model);
        const parts: Partial<Screen> = (this.drawn = { file: this.file, path: program.path, redraw });
        try {
          return this.inStep(this.phase.draw, Role.Draw, program, draw as AnyFunction, [model]);
        } finally {
          this.drawn = outer;
          if (parts.element && "model" in parts) screen = this.context.screens.show(parts as Screen, screen);
        }
      };
      return makeAnimator(initialModel, timedDraw);
    };
  }

  diff(diff: AnyFunction): AnyFunction {
    return this.drawing("diff", (before, after) => {
      this.drawn.tree ??= after;
      if (!this.file.manifest.diffsInPatch) return diff(this.swapper.forDiff(before, after), after);
      this.context.remarks.add(ONE_PASS);
      return diff(before, after);
    });
  }

  patch(applyPatches: AnyFunction): AnyFunction {
    const counter = this.recorder.names.id(NameKind.Label, "DOM patches");
    return this.drawing("patch", (element, before, patches, ...rest) => {
      if (Array.isArray(patches)) this.recorder.event(EventKind.Counter, counter, { value: countPatches(patches) });
      const patched = applyPatches(element, this.swapper.forPatch(before), patches, ...rest);
      this.drawn.element ??= patched as Node;
      return patched;
    });
  }

  /** Any diff or patch after the app's own, in one draw, is of the debugger's corner or window. */
  private drawing(phase: "diff" | "patch", fn: AnyFunction): AnyFunction {
    return (...args) => {
      const isDebugger = this.file.manifest.mode === "debug" && this.patchesInDraw > 0;
      try {
        return this.context.crashes.inPhase(this.phase[isDebugger ? "debugger" : phase], fn, ...args);
      } finally {
        if (phase === "patch") this.patchesInDraw++;
      }
    };
  }

  private inStep(name: number, role: Role, program: Program, fn: AnyFunction, args: unknown[]): unknown {
    const { mark } = this.recorder;
    const outer = this.inputs.serial;
    this.inputs.serial = this.recorder.enter(name, role, this.context.frames?.areStopped ? 0 : program.id);
    try {
      return fn(...args);
    } finally {
      this.inputs.serial = outer;
      this.recorder.exitTo(mark);
      const drawnInFrame = role === Role.Draw && this.recorder.inFrame;
      if (program.id && !drawnInFrame) this.context.frames?.watch();
    }
  }

  /** 0 for the debugger's own messages. */
  private messageName(program: Program, sent: unknown): number {
    const own = appMessageIn(program, sent);
    if (!own) return 0;
    const test = program.path === TEST_RUNNER ? testRunBy(own.msg, this.runnerModel) : undefined;
    return this.recorder.names.id(NameKind.Message, test ?? this.messageNames.name(own.msg, program.path));
  }
}
