/** The object that rewritten code knows as `$$`. */
import { type ProbeRange, ProbeRanges } from "../record/probe-ranges.ts";
import { Equalities } from "./equality.ts";
import type { Recorder } from "../record/recorder.ts";
import { EventKind, NameKind } from "../../protocol/ring.ts";
import { MAX_PROBES } from "../ring/memory.ts";
import type { ElmFile, Hooks, Scope, Seams } from "../../protocol/hooks.ts";
import { KeptSteps, type Turn } from "../steps/kept-steps.ts";
import { RELOAD, Tape } from "../tape/tape.ts";
import { withTaping } from "../tape/taping.ts";
import { countersFor } from "../record/gates.ts";
import { LAZY_PROBE } from "../record/names.ts";
import { Vocabulary } from "../record/vocabulary.ts";
import type { ProbeSite } from "../../protocol/manifest.ts";
import { Crashes } from "./crashes.ts";
import { Frames } from "./frames.ts";
import { recordRequests } from "./http.ts";
import { LazyTally } from "./lazy.ts";
import { MessageNames, NAME_KEY } from "./message-names.ts";
import { noteApplication, probeValue, unwrap } from "./point-free.ts";
import { ProgramHooks } from "./programs.ts";
import { Screens } from "./screens.ts";
import { type Swap, Swapper } from "./swap.ts";
import { StartUp } from "./start-up.ts";
import { Tasks } from "./tasks.ts";

/** What the lab needs of a file whose programs are running. */
export interface RunningFile {
  file: ElmFile;
  scope: () => Scope;
  nameOf: (msg: unknown) => string;
  /** Those that made the models which its programs have now, and which they drew last. */
  latestTurns: () => Turn[];
  /** Hooks for code that has these probes, and shares the rest with the file. */
  hooksFor: (sites: ProbeSite[]) => Hooks;
  /** Makes its programs use other parts, or their own again, and draws each once with them. */
  swap: (swap: Swap) => void;
}

/** The most memory for the models that kept steps hold, and for the tape. */
export interface Budgets {
  keptBytes: number;
  tapeBytes: number;
}

/** What the compiled files of a page share. */
export class Runtime {
  readonly recorder: Recorder;
  readonly frames: Frames | undefined;
  readonly tasks: Tasks;
  readonly startUp: StartUp;
  readonly crashes: Crashes;
  readonly kept: KeptSteps;
  readonly tape: Tape;
  readonly remarks = new Set<string>();
  readonly equalities = new Equalities();
  readonly files: ElmFile[] = [];
  readonly programs = new Set<string>();
  readonly screens = new Screens();
  readonly vocabulary = new Vocabulary();
  /** Those of the files whose code can be run again. */
  readonly running = new Map<ElmFile, RunningFile>();
  readonly attachListeners: ((reloaded: boolean) => void)[] = [];
  private readonly lazy: LazyTally;
  private programCount = 0;
  private instrumentedIsLoading = false;
  /** After a hot reload the running programs have the hooks of an earlier copy of their file, so all copies share one. */
  private readonly swappers = new Map<ElmFile, Swapper>();
  private readonly ranges: ProbeRanges;
  /** The probes that each file's next hot reload makes useless. */
  private readonly replaceable = new Map<ElmFile, ProbeRange[]>();

  constructor(recorder: Recorder, { keptBytes, tapeBytes }: Budgets) {
    this.tape = new Tape(tapeBytes);
    this.kept = new KeptSteps(keptBytes, (work) => recorder.own(work));
    this.recorder = recorder;
    this.frames = typeof requestAnimationFrame === "function" ? new Frames(recorder, this.remarks) : undefined;
    this.ranges = new ProbeRanges(recorder.names.probes.length, MAX_PROBES);
    this.startUp = new StartUp(recorder);
    this.crashes = new Crashes(recorder);
    this.tasks = new Tasks(recorder, this.vocabulary, this.startUp, this.frames);
    this.lazy = new LazyTally(recorder);
  }

  readonly nextProgramId = (): number => ++this.programCount;

  /** Takes in a file's probes, and returns its hooks. */
  attach(given: ElmFile): Hooks {
    const { recorder, frames, tasks, lazy } = this;
    this.startUp.noteScript();
    const range = this.ranges.take(given.manifest.sites.length);
    const file = this.take(given, range);
    const own = this.probesFor(given.manifest.sites, range);
    // A page keeps the hooks of every hot reload, so they must not hold a whole manifest.
    const { exported } = given.manifest;
    const messageNames = new MessageNames(file.manifest);
    const swapper = this.swappers.get(file) ?? new Swapper();
    this.swappers.set(file, swapper);
    this.vocabulary.add(file);
    const programs = new ProgramHooks(this, file, messageNames, swapper);
    const redraw = (): void => this.screens.all().forEach((screen) => screen.file === file && screen.redraw());

    const { enter, exit } = recorder.probes.fastPath;
    const profiling: Omit<Hooks, keyof Seams> = {
      ...recorder.probes.fastPath,
      ...own,
      making: this.startUp.making,
      made: this.startUp.made,
      nameKey: NAME_KEY,
      comparing: (value) => this.equalities.sample(value),
      apply: noteApplication,
      same: (a, b) => unwrap(a) === unwrap(b),
      unwrapAll(refs) {
        for (let i = 0; i < refs.length; i++) if (typeof refs[i] === "function") refs[i] = unwrap(refs[i]);
      },
      functions(values) {
        values.forEach((value, i) => lazy.name(unwrap(value), recorder.names.probes[own.base + exported[i]!]!.name));
      },
      partial(partial, fn) {
        lazy.name(partial, lazy.functions.get(unwrap(fn) as object));
        return partial;
      },
      scope: (scope) => {
        this.running.set(file, {
          file,
          scope,
          swap: (swap) => swapper.swap(swap, redraw),
          hooksFor: (sites) => {
            const more = this.ranges.take(sites.length);
            this.replaceable.get(file)!.push(more);
            return { ...hooks, ...this.probesFor(sites, more) };
          },
          latestTurns: () => programs.inputs.latestTurns(),
          nameOf: (msg) => messageNames.name(msg, programs.latestPath),
        });
      },

      setTimeout: tasks.setTimeout.bind(tasks),
      setInterval: tasks.setInterval.bind(tasks),
      requestAnimationFrame: (given) => frames?.request(given) ?? given,
      request: recordRequests(recorder, this.vocabulary),
      awaited: tasks.awaited.bind(tasks),
      traversing: tasks.traversing.bind(tasks),
      listener: tasks.listener.bind(tasks),
      incomingPort: tasks.incomingPort.bind(tasks),
      outgoingPort: (setUp) => (name) => tasks.outgoingPort(setUp(name), name),

      exports: (exports) => (this.startUp.endLoad(), programs.label(exports)),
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
      lazyForcing: () => enter(LAZY_PROBE),
      lazyForced(node) {
        lazy.forced();
        return exit(node);
      },
    };
    const hooks = withTaping(profiling, this.tape, file, recorder);
    // A hot reload starts nothing.
    if (file === given) this.startUp.beginLoad(file);
    return hooks;
  }

  private probesFor(sites: ProbeSite[], { base }: ProbeRange): Pick<Hooks, "base" | "counters" | "value"> {
    const { names, probes } = this.recorder;
    const counters = countersFor(sites.length);
    const arities = Uint8Array.from(sites, ({ arity }) => arity);
    probes.reserve(base + sites.length);
    names.setProbes(base, sites);
    if (sites.length > 0) probes.counters.set(base, counters);
    return {
      base,
      counters,
      value: (site, isRecursive, value) => probeValue(probes.fastPath, base + site, arities[site]!, isRecursive, value),
    };
  }

  /** A file that has been instrumented ahead of time has begun to run. */
  noteInstrumented(): void {
    this.instrumentedIsLoading = true;
    void Promise.resolve().then(() => (this.instrumentedIsLoading = false));
  }

  /** Whether the file that is running is such a one. It is true once for each. */
  takeInstrumented(): boolean {
    const was = this.instrumentedIsLoading;
    this.instrumentedIsLoading = false;
    return was;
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
      this.tape.stop(`The code was hot reloaded, so no one build could play the tape. ${RELOAD}`);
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
