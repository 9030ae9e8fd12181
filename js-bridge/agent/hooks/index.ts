/** The object that rewritten code knows as `$$`. */
import { type ProbeRange, ProbeRanges } from "../record/probe-ranges.ts";
import { Equalities } from "./equality.ts";
import type { Recorder } from "../record/recorder.ts";
import { EventKind, NameKind } from "../../protocol/ring.ts";
import { MAX_PROBES } from "../ring/memory.ts";
import type { ElmFile, Hooks, Program } from "../../protocol/hooks.ts";
import { KeptSteps } from "../rerun/kept-steps.ts";
import type { RunningFile } from "../treat/live.ts";
import type { ProbeSite } from "../../protocol/manifest.ts";
import { Frames } from "./frames.ts";
import { recordRequests } from "./http.ts";
import { LazyTally } from "./lazy.ts";
import { MessageNames, NAME_KEY } from "./message-names.ts";
import { noteApplication, probeValue, unwrap } from "./point-free.ts";
import { ProgramHooks, type Shown } from "./programs.ts";
import { Tasks } from "./tasks.ts";

/** What the compiled files of a page share. */
export class Runtime {
  readonly recorder: Recorder;
  readonly frames: Frames | undefined;
  readonly tasks: Tasks;
  readonly kept: KeptSteps;
  readonly remarks = new Set<string>();
  readonly equalities = new Equalities();
  readonly files: ElmFile[] = [];
  readonly shown = new Map<Program, Shown>();
  /** Those of the files whose code can be run again. */
  readonly running = new Map<ElmFile, RunningFile & { swaps: RunningFile["swap"][] }>();
  instrumentedIsExporting = false;
  readonly attachListeners: ((reloaded: boolean) => void)[] = [];
  private readonly lazy: LazyTally;
  private programs = 0;
  private readonly ranges: ProbeRanges;
  /** The probes that each file's next hot reload makes useless. */
  private readonly replaceable = new Map<ElmFile, ProbeRange[]>();

  /** `keptBytes` is the budget for the models that kept steps hold. */
  constructor(recorder: Recorder, keptBytes: number) {
    this.kept = new KeptSteps(keptBytes, (work) => recorder.own(work));
    this.recorder = recorder;
    this.frames = typeof requestAnimationFrame === "function" ? new Frames(recorder) : undefined;
    this.ranges = new ProbeRanges(recorder.names.probes.length, MAX_PROBES);
    this.tasks = new Tasks(recorder);
    this.lazy = new LazyTally(recorder);
  }

  readonly nextProgramId = (): number => ++this.programs;

  /** Takes in a file's probes, and returns its hooks. */
  attach(given: ElmFile): Hooks {
    const { recorder, frames, tasks, lazy } = this;
    const range = this.ranges.take(given.manifest.sites.length);
    const file = this.take(given, range);
    const own = this.probesFor(given.manifest.sites, range);
    const messageNames = new MessageNames(file.manifest);
    const programs = new ProgramHooks(this, file, messageNames);

    const hooks: Hooks = {
      ...recorder.probes.fastPath,
      ...own,
      nameKey: NAME_KEY,
      apply: noteApplication,
      same: (a, b) => unwrap(a) === unwrap(b),
      unwrapAll(refs) {
        for (let i = 0; i < refs.length; i++) refs[i] = unwrap(refs[i]);
      },
      functions(values) {
        values.forEach((value, i) =>
          lazy.name(unwrap(value), recorder.names.probes[own.base + given.manifest.exported[i]!]!.name),
        );
      },
      partial(partial, fn) {
        lazy.name(partial, lazy.functions.get(unwrap(fn) as object));
        return partial;
      },
      scope: (scope) => {
        // After a hot reload the running programs have the hooks of an earlier copy of the file.
        const swaps = [...(this.running.get(file)?.swaps ?? []), programs.swap.bind(programs)];
        this.running.set(file, {
          file,
          scope,
          swaps,
          swap: (partsOf) => swaps.forEach((swap) => swap(partsOf)),
          hooksFor: (sites) => {
            const more = this.ranges.take(sites.length);
            this.replaceable.get(file)!.push(more);
            return { ...hooks, ...this.probesFor(sites, more) };
          },
          nameOf: (msg) => messageNames.name(msg, programs.latestPath),
        });
      },

      globals: {
        setTimeout: tasks.setTimeout.bind(tasks),
        setInterval: tasks.setInterval.bind(tasks),
        requestAnimationFrame: frames?.request.bind(frames),
      },
      request: recordRequests(recorder),
      awaited: tasks.awaited.bind(tasks),
      traversing: tasks.traversing.bind(tasks),
      listener: tasks.listener.bind(tasks),
      incomingPort: tasks.incomingPort.bind(tasks),
      outgoingPort: (setUp) => (name) => tasks.outgoingPort(setUp(name), name),

      exports: programs.label.bind(programs),
      program: () => programs.starting,
      debugged: programs.debugged.bind(programs),
      initialize: programs.initialize.bind(programs),
      sendToApp: programs.sendToApp.bind(programs),
      animator: programs.animator.bind(programs),
      init: programs.init.bind(programs),
      subscriptions: programs.subscriptions.bind(programs),
      update: programs.update.bind(programs),
      view: programs.view.bind(programs),
      diff: programs.diff.bind(programs),
      patch: programs.patch.bind(programs),
      tagged(inner, outer) {
        messageNames.tagged(inner, outer);
        return outer;
      },
      lazyCompared(before, after, same) {
        lazy.compared(before, after, same);
        return same;
      },
      lazyForcing: () => programs.lazyBody(true),
      lazyForced(node) {
        lazy.forced();
        programs.lazyBody(false);
        return node;
      },
    };
    return hooks;
  }

  private probesFor(sites: ProbeSite[], { base }: ProbeRange): Pick<Hooks, "base" | "counters" | "equality" | "value"> {
    const { names, probes } = this.recorder;
    const counters = new Uint32Array(sites.length);
    probes.reserve(base + sites.length);
    names.setProbes(base, sites);
    if (sites.length > 0) probes.counters.set(base, counters);
    return {
      base,
      counters,
      equality: this.equalities.hookFor(probes.fastPath, base, counters),
      value: (site, isRecursive, value) =>
        probeValue(probes.fastPath, base + site, sites[site]!.arity, isRecursive, value),
    };
  }

  /** A file that has been instrumented ahead of time is about to export its programs. */
  noteInstrumented(): void {
    this.instrumentedIsExporting = true;
    queueMicrotask(() => (this.instrumentedIsExporting = false));
  }

  /** A file that comes again is a hot reload. It takes the place of the old one, whose runtime may live on. */
  private take(file: ElmFile, range: ProbeRange): ElmFile {
    const old = this.files.find(({ id }) => id !== undefined && id === file.id);
    if (old) {
      for (const replaced of this.replaceable.get(old)!) {
        this.ranges.release(replaced);
        this.recorder.probes.counters.delete(replaced.base);
      }
      this.kept.clear();
      this.recorder.event(EventKind.Mark, this.recorder.names.id(NameKind.Label, "hot reload"));
    } else {
      this.files.push(file);
    }
    // The first copy's probes stay, since its runtime does.
    this.replaceable.set(old ?? file, old ? [range] : []);
    for (const listener of this.attachListeners) listener(old !== undefined);
    return Object.assign(old ?? file, file);
  }
}
