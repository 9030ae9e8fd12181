/** One page's recording: its agents, the engine that they feed, and the questions asked of that. */
import type { Engine } from "#engine";
import { Agent } from "../agent/agent.ts";
import type { Runtime } from "../agent/hooks/index.ts";
import type { Recorder } from "../agent/record/recorder.ts";
import { startSampler } from "../agent/record/sampler.ts";
import { Unsound } from "../lab/run/pace.ts";
import type { Bytes } from "../base/bytes.ts";
import { now, timeOrigin, yieldToPage } from "../base/clock.ts";
import { describe, Problem, ROUTES } from "../base/problem.ts";
import type { DataFormat, Extract } from "../protocol/formats.ts";
import { RealmKind } from "../protocol/ring.ts";
import type { Report, ReportOptions, TriedFix, Verdict, VerifyOptions } from "../protocol/types.ts";
import { Feed } from "./engine/feed.ts";
import { type EngineModule, loadEngine } from "./engine/load.ts";
import { type Access, report, slicesOf, writeWhole } from "./engine/questions.ts";
import { Findings } from "./findings.ts";
import { Fixes } from "./fixes.ts";
import type { Options } from "./options.ts";
import { Realms } from "./realms.ts";
import { Lab } from "../lab/lab.ts";
import { JobQueue } from "./job-queue.ts";

export const NO_ELM = `No Elm code has been found. A tag sees only plain scripts that come after it in its own page. A frame needs a tag too, and a worker needs importScripts("elm-impact.js") as its first line. ${ROUTES}`;

const SLICE_MS = 6;

export interface Loaded {
  module: EngineModule;
  engine: Engine;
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
  readonly agent: Agent;
  readonly recorder: Recorder;
  readonly runtime: Runtime;
  readonly realms: Realms;
  readonly feed: Feed;
  readonly jobs: JobQueue;
  readonly findings: Findings;
  readonly fixes: Fixes;
  readonly loaded: Promise<Loaded>;
  readonly ready: Promise<void>;
  /** Lets the app have its turn. A process that is ending has none to give. */
  rest = yieldToPage;
  private readonly listener: SessionListener;
  private parts: Loaded | undefined;
  private failure: Problem | undefined;
  private clearing: { undoable: boolean } | undefined;
  private verifying = false;

  constructor(options: Options, listener: SessionListener) {
    this.listener = listener;
    const shared = options.sample && globalThis.crossOriginIsolated && typeof SharedArrayBuffer === "function";
    const agent = (this.agent = new Agent(options, shared));
    this.recorder = agent.recorder;
    this.runtime = agent.runtime;
    const { changed } = listener;
    this.feed = new Feed(agent, {
      problems: (given) => (options.standalone || this.hasElm || agent.problems.size > 0 ? given : [...given, NO_ELM]),
      afterDrain: changed,
      failed: (error) => this.fail(error),
    });
    const realms = (this.realms = new Realms(new Lab(agent), this.feed));
    const jobs = (this.jobs = new JobQueue(realms, () => this.rest()));
    const fixes = (this.fixes = new Fixes(realms, changed));
    this.findings = new Findings({ realms, jobs, fixes, changed, access: () => this.analysed() });
    this.follow(realms.own);
    const sampler = shared
      ? startSampler(this.recorder, (cause) => this.warn(`The sampler is not running, so stacks are polled: ${cause}.`))
      : undefined;
    this.loaded = this.load(options);
    const calibrated = this.loaded.then(() => agent.calibration.start());
    this.ready = Promise.all([this.loaded, sampler, calibrated]).then(() => undefined);
    // The failure has been told once already, whether or not the page asks.
    this.ready.catch(() => undefined);
  }

  get hasElm(): boolean {
    return this.feed.hasOtherRealms || this.realms.agents.some(({ runtime }) => runtime.files.length > 0);
  }

  get showsFile(): boolean {
    return !this.failure && this.parts?.module.showsFile(this.parts.engine) === true;
  }

  /** Returns what to do when the frame goes. */
  addFrame(frame: Lab, frameOrigin: number): () => void {
    this.realms.addFrame(frame, frameOrigin);
    this.follow(frame);
    return () => {
      this.realms.removeFrame(frame);
      if (frame.agent.runtime.files.length === 0) return;
      this.jobs.interrupt("A frame was closed meanwhile.");
      this.fixes.forget(frame);
      frame.rest();
    };
  }

  warn(message: string): void {
    this.agent.problems.add(message);
  }

  setPaused(paused: boolean): void {
    this.realms.setPaused(paused || this.failure !== undefined);
    this.listener.changed();
  }

  /** Called from inside a task, it takes effect when that task ends. */
  clear(undoable = false): void {
    this.clearing = { undoable };
    this.finishClearing();
  }

  async undoClear(): Promise<void> {
    const { engine, call } = await this.access();
    call(() => engine.undoClear());
    this.listener.changed();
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

  /** The recording as a file, without waiting: for a page or a process that is ending, perhaps in the middle of a task. */
  slicesNow(): Iterable<Bytes> {
    if (!this.parts) return [];
    while (this.recorder.busy) this.recorder.end();
    this.ask(() => this.feed.drain(), false);
    return slicesOf(this.accessNow(), "elm-impact", { of: "recording" });
  }

  async report(options: ReportOptions): Promise<Report> {
    return report(await this.access(), options);
  }

  async export(format: DataFormat, extract?: Partial<Extract>): Promise<Bytes> {
    return writeWhole(await this.access(), format, extract);
  }

  async verify(options: VerifyOptions): Promise<Verdict> {
    const { point, speedup, range, signal, onProgress = () => undefined } = options;
    if (this.verifying) throw new Error("Another experiment is running. Wait for it, or cancel it.");
    this.verifying = true;
    try {
      const outcome = await this.jobs.run({ signal }, async (slice) => {
        await this.analysed();
        const kept = this.ask((engine) => this.realms.keptSteps(engine));
        const unmeasured = { predicted: 0, measured: 0, low: 0, high: 0, startMs: 0, endMs: 0 };
        const question = { ...unmeasured, point, function: options.function, speedup, ...range };
        const plan = this.ask((engine) => engine.planExperiment(question, [...kept.keys()]));
        if (plan.error) throw new Unsound(plan.error as string);
        const { lab } = kept.get(plan.steps.at(-1)!)!;
        const pairs = await lab.experiment(
          {
            target: this.recorder.names.names[plan.function]!,
            steps: plan.steps.map((serial) => kept.get(serial)!).filter((step) => step.lab === lab),
            slice,
            onProgress,
          },
          (file) => this.fixes.recipesOf(plan.fixes as string, file),
        );
        return this.ask((engine) => engine.concludeExperiment({ pairs }));
      });
      if (!outcome.point) throw new Error(`The recording of ${point} was cleared during the experiment.`);
      const { predicted, measured, low, high } = outcome;
      return { predicted, measured, low, high };
    } catch (error) {
      const reason = signal?.aborted ? "Verify was cancelled, so nothing was measured." : describe(error);
      if (!this.failure) this.parts?.engine.failExperiment(reason);
      throw error;
    } finally {
      this.verifying = false;
      this.listener.changed();
    }
  }

  /** Resolves once the fix is in force. */
  async tryFix(id: string): Promise<TriedFix> {
    await this.fixes.prepare(id, async (work) => (await this.rest(), work()));
    await this.catchUp();
    this.fixes.put(id);
    // From a port's subscriber, the app is in the middle of a message, and must finish that first.
    const undo = (): void => (this.isBusy ? queueMicrotask(undo) : this.fixes.undo(id));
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
    this.realms.setPaused(true);
    this.realms.clear();
    this.feed.connect(undefined);
    this.listener.failed(this.failure);
    return this.failure;
  }

  private get isBusy(): boolean {
    return this.realms.agents.some(({ recorder }) => recorder.busy);
  }

  private follow(lab: Lab): void {
    const { recorder, runtime } = lab.agent;
    runtime.attachListeners.push((reloaded) => reloaded && this.forgetCode(lab));
    recorder.listeners.push({
      beforeTaskEnd: () => {
        const disturbance = recorder.live ? this.listener.disturbance?.() : undefined;
        if (disturbance) runtime.remarks.add(disturbance);
      },
      afterTaskEnd: () => this.finishClearing(),
    });
  }

  private forgetCode(lab: Lab): void {
    this.jobs.interrupt("The code was reloaded meanwhile.");
    lab.rest();
    this.fixes.forget(lab);
    this.findings.forget();
    if (this.parts && !this.failure) this.parts.engine.forgetCode();
  }

  private accessNow(): Access {
    const { module, engine } = this.parts!;
    return { module, engine, call: (work) => this.ask(work), rest: () => this.rest() };
  }

  private async load(options: Options): Promise<Loaded> {
    try {
      // The app's own start comes first.
      await this.listener.appStarted?.();
      await yieldToPage();
      const module = await this.recorder.own(loadEngine);
      const engine = new module.Engine(options.profileBytes, this.agent.clock.resolution, timeOrigin, realmKind());
      for (const [request, reply] of options.portPairs) engine.pairPorts(request, reply);
      this.feed.connect(engine);
      return (this.parts = { module, engine });
    } catch (error) {
      throw this.fail(error);
    }
  }

  private finishClearing(): void {
    if (!this.clearing || this.isBusy) return;
    const { undoable } = this.clearing;
    this.clearing = undefined;
    this.jobs.interrupt("The recording was cleared meanwhile.");
    this.findings.forget();
    // The feed has taken nothing if the engine is still loading.
    const engine = this.failure ? undefined : this.parts?.engine;
    try {
      if (undoable) this.feed.drain();
      this.realms.clear();
      engine?.showRecording();
      engine?.clear(now(), undoable);
    } catch (error) {
      this.fail(error);
    }
    this.listener.changed();
  }

  /** Waits for what is under way, then hands the engine all there is. */
  private async catchUp(): Promise<void> {
    await this.loaded;
    await this.realms.settled();
    while (this.isBusy) await yieldToPage();
    this.ask(() => this.feed.drain(), false);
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
