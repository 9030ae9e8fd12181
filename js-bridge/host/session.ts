/** One page's recording: the recorder, the engine that it feeds, and the questions asked of that. */
import type { Engine } from "#engine";
import { Feed } from "./engine/feed.ts";
import { type EngineModule, loadEngine } from "./engine/load.ts";
import { type Access, report, type Run, writeWhole } from "./engine/questions.ts";
import type { Bytes } from "../base/bytes.ts";
import { Runtime } from "../agent/hooks/index.ts";
import { observePage } from "../agent/hooks/page.ts";
import type { Options } from "./options.ts";
import { describe, Problem, ROUTES } from "../base/problem.ts";
import { Calibration } from "../agent/record/calibrate.ts";
import { measureClock, now, yieldToPage } from "../base/clock.ts";
import { Recorder } from "../agent/record/recorder.ts";
import { startSampler } from "../agent/record/sampler.ts";
import { createMemory } from "../agent/ring/memory.ts";
import type { DataFormat } from "../protocol/formats.ts";
import { RealmKind } from "../protocol/ring.ts";
import type { Report, ReportOptions, TriedFix, Verdict, VerifyOptions } from "../protocol/types.ts";
import { Unsound } from "../agent/rerun/pace.ts";
import { runExperiment } from "../agent/treat/faster.ts";
import { Findings } from "./findings.ts";
import { Fixes } from "./fixes.ts";
import { Workshop } from "./workshop.ts";

export const NO_ELM = `No Elm code has been found. A tag sees only plain scripts that come after it. ${ROUTES}`;

/** The part of the memory budget that is for the models of kept steps. The rest is the profile's. */
const KEPT_SHARE = 1 / 4;
const SLICE_MS = 6;

export interface Loaded {
  module: EngineModule;
  engine: Engine;
  feed: Feed;
}

export interface SessionListener {
  changed: () => void;
  /** The engine has failed, and recording has stopped. */
  failed: (problem: Problem) => void;
  /** Resolves when the profiler may do its own start-up. */
  appStarted?: () => Promise<unknown>;
  /** What would make the times of a task that ran now mislead, if anything. */
  disturbance?: () => string | undefined;
}

function realmKind(): RealmKind {
  if (typeof document === "undefined") return RealmKind.Process;
  return top === self ? RealmKind.Page : RealmKind.Iframe;
}

export class Session {
  readonly recorder: Recorder;
  readonly runtime: Runtime;
  readonly findings: Findings;
  readonly fixes: Fixes;
  readonly loaded: Promise<Loaded>;
  readonly ready: Promise<void>;
  /** For the report's warnings. */
  readonly problems: string[] = [];
  private readonly clock = measureClock();
  private readonly workshop: Workshop;
  private readonly listener: SessionListener;
  private parts: Loaded | undefined;
  private failure: Problem | undefined;
  private clearing = false;
  private verifying = false;

  constructor(options: Options, listener: SessionListener) {
    this.listener = listener;
    const shared = options.sample && globalThis.crossOriginIsolated && typeof SharedArrayBuffer === "function";
    this.recorder = new Recorder(createMemory(shared), this.clock);
    this.runtime = new Runtime(this.recorder, options.memoryBytes * KEPT_SHARE);
    const { runtime } = this;
    const { changed } = listener;
    const workshop = (this.workshop = new Workshop(this.recorder, this.clock));
    const fixes = (this.fixes = new Fixes(runtime, changed));
    this.findings = new Findings({ runtime, workshop, fixes, changed, access: () => this.analysed() });
    runtime.attachListeners.push((reloaded) => reloaded && this.forgetCode());
    this.recorder.listeners.push({
      beforeTaskEnd: () => {
        const disturbance = this.recorder.live ? listener.disturbance?.() : undefined;
        if (disturbance) runtime.remarks.add(disturbance);
      },
      afterTaskEnd: () => this.finishClearing(),
    });
    const sampler = shared
      ? startSampler(this.recorder, (cause) => this.warn(`The sampler is not running, so stacks are polled: ${cause}.`))
      : undefined;
    const calibration = new Calibration(this.recorder, this.clock);
    this.loaded = this.load(options, observePage(this.recorder), calibration);
    this.ready = Promise.all([this.loaded, sampler, this.loaded.then(() => calibration.start())]).then(() => undefined);
    // The failure has been told once already, whether or not the page asks.
    this.ready.catch(() => undefined);
  }

  get hasFailed(): boolean {
    return this.failure !== undefined;
  }

  warn(message: string): void {
    if (!this.problems.includes(message)) this.problems.push(message);
  }

  setPaused(paused: boolean): void {
    this.recorder.paused = paused || this.failure !== undefined;
    if (paused) this.runtime.kept.trim();
    this.listener.changed();
  }

  /** Called from inside a task, it takes effect when that task ends. */
  clear(): void {
    this.clearing = true;
    this.recorder.endFrame();
    if (!this.recorder.busy) this.finishClearing();
  }

  /** Runs `use` once the engine has loaded, and never in the middle of a task of the app's. */
  change(use: (engine: Engine) => void): void {
    this.loaded
      .then(({ engine }) => {
        if (!this.failure) use(engine);
        this.listener.changed();
      })
      .catch((error: unknown) => this.fail(error));
  }

  /** The engine, once it has been handed all that there is. */
  async access(): Promise<Access> {
    await this.catchUp();
    return this.accessNow();
  }

  /** The same, once it has also taken all that in. After a flood of messages that takes many slices. */
  private async analysed(): Promise<Access> {
    const access = await this.access();
    while (!access.call(() => access.engine.analyse(SLICE_MS))) await access.rest();
    return access;
  }

  /** The same, for a process that is ending, perhaps in the middle of a task. */
  accessAtExit(): Access {
    while (this.recorder.busy) this.recorder.end();
    this.ask(() => this.parts!.feed.drain(), false);
    return this.accessNow();
  }

  async report(options: ReportOptions): Promise<Report> {
    return report(await this.access(), options);
  }

  async export(format: DataFormat, run?: Run): Promise<Bytes> {
    return writeWhole(await this.access(), format, run);
  }

  async verify(options: VerifyOptions): Promise<Verdict> {
    const { point, speedup, range, signal, onProgress = () => undefined } = options;
    if (this.verifying) throw new Error("Another experiment is running. Wait for it, or cancel it.");
    this.verifying = true;
    try {
      const outcome = await this.workshop.run({ signal }, async (slice) => {
        await this.analysed();
        const { recorder, clock, workshop } = this;
        const kept = this.runtime.kept.all();
        const plan = this.ask((engine) =>
          engine.planExperiment(point, options.function, [...kept.keys()], range?.startMs ?? 0, range?.endMs ?? 0),
        );
        if (plan.error) throw new Unsound(plan.error as string);
        const pairs = await runExperiment({
          target: recorder.names.names[plan.function]!,
          steps: plan.steps.map((serial) => kept.get(serial)!),
          copyOf: (file) => workshop.copyOf(file, slice),
          recorder,
          clock,
          slice,
          onProgress,
        });
        return this.ask((engine) => engine.concludeExperiment(speedup, { pairs }));
      });
      if (!outcome.point) throw new Error(`The recording of ${point} was cleared during the experiment.`);
      const { predicted, measured, low, high } = outcome;
      return { predicted, measured, low, high };
    } finally {
      this.verifying = false;
      this.listener.changed();
    }
  }

  /** Resolves once the fix is in force. */
  async tryFix(id: string): Promise<TriedFix> {
    await this.catchUp();
    this.fixes.put(id);
    // From a port's subscriber, the app is in the middle of a message, and must finish that first.
    const undo = (): void => (this.recorder.busy ? queueMicrotask(undo) : this.fixes.undo(id));
    return { undo };
  }

  /** The engine cannot be trusted after it has thrown: it has run out of memory, or has a bug. */
  fail(error: unknown): Problem {
    if (this.failure) return this.failure;
    this.failure =
      error instanceof Problem
        ? error
        : new Problem(
            `The profiler's engine stopped (${describe(error)}).`,
            "The app is unharmed. Reload to profile again, with a lower data-memory-mb if memory ran out.",
          );
    this.recorder.paused = true;
    this.runtime.kept.clear();
    this.parts?.feed.stop();
    this.listener.failed(this.failure);
    return this.failure;
  }

  private forgetCode(): void {
    this.workshop.interrupt("The code was reloaded meanwhile.");
    this.workshop.forgetCode();
    this.fixes.forget();
    this.findings.forget();
    if (this.parts && !this.failure) this.parts.module.forgetFindings(this.parts.engine);
  }

  private accessNow(): Access {
    const { module, engine } = this.parts!;
    return { module, engine, call: (work) => this.ask(work), rest: yieldToPage };
  }

  private async load(options: Options, recordPage: () => void, calibration: Calibration): Promise<Loaded> {
    try {
      // The app's own start comes first.
      await this.listener.appStarted?.();
      await yieldToPage();
      const module = await this.recorder.own(loadEngine);
      const engine = new module.Engine(
        options.memoryBytes * (1 - KEPT_SHARE),
        this.clock.resolution,
        performance.timeOrigin,
        realmKind(),
      );
      for (const [request, reply] of options.portPairs) engine.pairPorts(request, reply);
      const feed = new Feed(this.recorder, engine, {
        problems: () => this.currentProblems(options),
        charShare: () => this.runtime.equalities.charShare,
        beforeDrain() {
          recordPage();
          calibration.follow();
        },
        afterDrain: this.listener.changed,
        failed: (error) => this.fail(error),
      });
      return (this.parts = { module, engine, feed });
    } catch (error) {
      throw this.fail(error);
    }
  }

  private currentProblems({ standalone }: Options): string[] {
    const { stack } = this.recorder.memory;
    const problems = [...this.problems, ...this.runtime.remarks];
    if (!standalone && this.problems.length === 0 && this.runtime.files.length === 0) problems.push(NO_ELM);
    if (stack.at(-1) !== 0)
      problems.push(
        "Recursion went more than 65,535 calls deep. The deeper calls are counted, but their time is given to the last frame that fitted.",
      );
    return problems;
  }

  private finishClearing(): void {
    if (!this.clearing) return;
    this.clearing = false;
    this.recorder.lastEnd = 0;
    this.runtime.remarks.clear();
    this.workshop.interrupt("The recording was cleared meanwhile.");
    this.findings.forget();
    this.recorder.memory.stack.fill(0, -1);
    for (const lane of [this.recorder.memory.main, this.recorder.memory.sampler]) {
      lane.discard();
      lane.takeLosses();
    }
    this.runtime.kept.clear();
    // The feed has taken nothing if the engine is still loading.
    if (this.parts && !this.failure) {
      try {
        this.parts.engine.showRecording();
        this.parts.engine.clear(now());
      } catch (error) {
        this.fail(error);
      }
    }
    this.listener.changed();
  }

  /** Waits for the frame that shows the latest message, then hands the engine all there is. */
  private async catchUp(): Promise<void> {
    const { feed } = await this.loaded;
    await this.runtime.frames?.settled();
    while (this.recorder.busy) await yieldToPage();
    this.ask(() => feed.drain(), false);
  }

  private ask<T>(question: (engine: Engine) => T, asOwnTime = true): T {
    if (this.failure) throw this.failure;
    const run = (): T => question(this.parts!.engine);
    try {
      return asOwnTime ? this.recorder.own(run) : run();
    } catch (error) {
      throw this.fail(error);
    }
  }
}
