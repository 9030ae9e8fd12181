/** The object that rewritten code knows as `$$`. */
import type { Recorder } from "../record/recorder.ts";
import type { Manifest } from "../rewrite/manifest.ts";
import { EventKind, NameKind } from "../ring/layout.ts";
import { type ElmFile, KeptSteps } from "../verify/kept-steps.ts";
import type { AnyFunction, ElmExports, ElmFunction } from "./elm.ts";
import { Frames } from "./frames.ts";
import { recordedRequests } from "./http.ts";
import { LazyTally } from "./lazy.ts";
import { MessageNames } from "./message-names.ts";
import { probeValue, unwrap } from "./point-free.ts";
import { ProgramHooks } from "./programs.ts";
import { Tasks } from "./tasks.ts";

/** What the compiled files of a page share. */
export class Runtime {
  readonly recorder: Recorder;
  readonly frames: Frames | undefined;
  readonly tasks: Tasks;
  readonly kept = new KeptSteps();
  readonly files: ElmFile[] = [];
  private readonly lazy: LazyTally;
  private programs = 0;

  constructor(recorder: Recorder) {
    this.recorder = recorder;
    this.frames = typeof requestAnimationFrame === "function" ? new Frames(recorder) : undefined;
    this.tasks = new Tasks(recorder);
    this.lazy = new LazyTally(recorder);
  }

  readonly nextProgramId = (): number => ++this.programs;

  /** The id that the next file's first probe must have. */
  get nextProbe(): number {
    return this.recorder.names.probes.length;
  }

  /** Takes in a file's probes, and returns its hooks. */
  attach(file: ElmFile): object {
    const { recorder, frames, tasks, lazy } = this;
    const { probes, names } = recorder;
    this.files.push(file);
    this.defineProbes(file.manifest);
    const messageNames = new MessageNames(file.manifest);
    const programs = new ProgramHooks(this, file, messageNames);
    const patchCounter = names.id(NameKind.Label, "DOM patches");

    return {
      enter: probes.enter,
      exit: probes.exit,
      exitLoop: probes.exitLoop,
      work: probes.work,
      value: (probe: number, arity: number, value: unknown) => probeValue(probes, probe, arity, value),
      same: (a: unknown, b: unknown) => unwrap(a) === unwrap(b),
      unwrapAll(refs: unknown[]) {
        for (let i = 0; i < refs.length; i++) refs[i] = unwrap(refs[i]);
      },
      functions(values: unknown[]) {
        values.forEach((value, i) => {
          const fn = unwrap(value);
          if (typeof fn !== "function" || lazy.functions.has(fn)) return;
          lazy.functions.set(fn, names.probes[file.manifest.exported[i]!]!.name);
        });
      },

      globals: {
        setTimeout: tasks.setTimeout.bind(tasks),
        setInterval: tasks.setInterval.bind(tasks),
        requestAnimationFrame: frames?.request.bind(frames),
        XMLHttpRequest: recordedRequests(recorder),
      },
      listener: tasks.listener.bind(tasks),
      incomingPort: tasks.incomingPort.bind(tasks),
      outgoingPort: (setUp: (name: string) => Parameters<Tasks["outgoingPort"]>[0]) => (name: string) =>
        tasks.outgoingPort(setUp(name), name),

      exports: (publish: AnyFunction) => (exports: ElmExports) => {
        programs.label(exports);
        return publish(exports);
      },
      initialize: programs.initialize.bind(programs),
      sendToApp: programs.sendToApp.bind(programs),
      animator: programs.animator.bind(programs),
      init: (fn: ElmFunction) => programs.timed("init", fn),
      subscriptions: (fn: ElmFunction) => programs.timed("subscriptions", fn),
      update: programs.update.bind(programs),
      view: programs.view.bind(programs),
      diff: (fn: AnyFunction) => programs.drawing("diff", fn),
      patch: (fn: AnyFunction) =>
        programs.drawing("patch", (...args) => {
          const patches = args[2];
          if (Array.isArray(patches)) recorder.event(EventKind.Counter, patchCounter, { value: countPatches(patches) });
          return fn(...args);
        }),
      tagged(inner: unknown, outer: unknown) {
        messageNames.tagged(inner, outer);
        return outer;
      },
      lazyCompared(before: unknown[], after: unknown[], same: boolean) {
        lazy.compared(before, after, same);
        return same;
      },
      lazyForced(node: unknown) {
        lazy.forced();
        return node;
      },
    };
  }

  private defineProbes({ sites }: Manifest): void {
    const { names } = this.recorder;
    for (const { name, module, kind, owner, counted } of sites) {
      names.probes.push({
        name: names.id(kind, name, module),
        owner: owner ? names.id(kind, owner, module) : 0,
        counted,
      });
    }
  }
}

/** The patch of a lazy node holds the patches of its subtree. */
function countPatches(patches: unknown[]): number {
  const THUNK_PATCH = 1;
  let count = 0;
  for (const patch of patches as { $: number; s: unknown }[]) {
    count += patch.$ === THUNK_PATCH && Array.isArray(patch.s) ? countPatches(patch.s) : 1;
  }
  return count;
}
