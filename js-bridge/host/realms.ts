/** The page's own realm, its frames and its workers. */
import type { Engine } from "#engine";
import type { Agent } from "../agent/agent.ts";
import type { Dispatch, Greeting, Order, WorkerHost } from "../agent/realms/workers.ts";
import type { Step } from "../agent/steps/kept-steps.ts";
import { clearTimer, setTimer, timeOrigin as ownOrigin } from "../base/clock.ts";
import { RealmKind } from "../protocol/ring.ts";
import type { RecordedTape } from "../protocol/tape.ts";
import { type Feed, Inlet } from "./engine/feed.ts";
import type { Lab } from "../lab/lab.ts";

/** A question about the recording waits this long for a worker that is busy. */
const FLUSH_MS = 500;
const TAPE_MS = 5000;

/** The kept steps of all labs, by their serials in the profile. */
export type KeptSteps = Map<number, Step & { lab: Lab }>;

export class Realms implements WorkerHost {
  readonly own: Lab;
  private workerCount = 0;
  private readonly feed: Feed;
  private readonly frames = new Map<Lab, Inlet>();
  /** For each worker, who waits for its answers to "flush". */
  private readonly workers = new Map<MessagePort, (() => void)[]>();

  private readonly awaitedTapes = new WeakMap<MessagePort, (tape: RecordedTape) => void>();

  constructor(own: Lab, feed: Feed) {
    this.own = own;
    this.feed = feed;
  }

  get labs(): Lab[] {
    return [this.own, ...this.frames.keys()];
  }

  get agents(): Agent[] {
    return this.labs.map(({ agent }) => agent);
  }

  /** When the latest task of a lab ended, and when the latest that a person caused began, on the page's clock. */
  latest(what: "lastEnd" | "lastInput"): number {
    const times = [...this.frames].map(
      ([{ agent }, { about }]) => (agent.recorder[what] || -Infinity) + about.timeOrigin - ownOrigin,
    );
    return Math.max(this.own.agent.recorder[what], ...times);
  }

  addFrame(frame: Lab, timeOrigin: number): void {
    const inlet = new Inlet({ kind: RealmKind.Iframe, timeOrigin });
    inlet.agent = frame.agent;
    frame.agent.setPaused(this.own.agent.recorder.paused);
    frame.agent.onActivity(() => this.feed.add(inlet));
    this.frames.set(frame, inlet);
  }

  removeFrame(frame: Lab): void {
    const { agent } = frame;
    const inlet = this.frames.get(frame)!;
    this.frames.delete(frame);
    inlet.agent = undefined;
    agent.recorder.endFrame();
    if (agent.runtime.files.length > 0 && !agent.recorder.busy) this.feed.add(inlet, agent.takeBatch());
    inlet.closed = true;
  }

  nextWorker(): number {
    return this.workerCount++;
  }

  addWorker({ timeOrigin, port }: Greeting): () => void {
    const inlet = new Inlet({ kind: RealmKind.Worker, timeOrigin });
    const waiting: (() => void)[] = [];
    this.workers.set(port, waiting);
    port.onmessage = ({ data: { batch, flushed, tape } }: MessageEvent<Dispatch>) => {
      if (batch) this.feed.add(inlet, batch);
      if (tape) this.awaitedTapes.get(port)?.(tape);
      if (flushed) waiting.shift()?.();
    };
    if (this.own.agent.recorder.paused) port.postMessage("pause" satisfies Order);
    return () => {
      this.workers.delete(port);
      inlet.closed = true;
    };
  }

  heardFromWorker(): void {
    this.feed.awaitRecords();
  }

  setPaused(paused: boolean): void {
    for (const agent of this.agents) agent.setPaused(paused);
    this.order(paused ? "pause" : "resume");
  }

  clear(): void {
    for (const agent of this.agents) if (!agent.recorder.busy) agent.clear();
    this.order("clear");
    this.feed.discard();
  }

  /** Waits for the frames that show the latest messages, and for what the workers have recorded. */
  async settled(): Promise<void> {
    const flushes = [...this.workers]
      // One that has not answered the time before is busy, or has closed itself.
      .filter(([, waiting]) => waiting.length === 0)
      .map(
        ([port, waiting]) =>
          new Promise<void>((resolve) => {
            const timer = setTimer(resolve, FLUSH_MS);
            waiting.push(() => (clearTimer(timer), resolve()));
            port.postMessage("flush" satisfies Order);
          }),
      );
    for (const flush of flushes) await flush;
    for (const { runtime } of this.agents) await runtime.frames?.settled();
  }

  /** Those of the page and its frames. */
  tapesAtHand(): RecordedTape[] {
    return this.agents.map(({ runtime }) => runtime.tape.recorded());
  }

  /** A worker that does not answer has closed itself, or is stuck. Its programs are left out. */
  async tapes(): Promise<RecordedTape[]> {
    await this.settled();
    const all = this.tapesAtHand();
    for (const port of this.workers.keys()) {
      const tape = await new Promise<RecordedTape | undefined>((resolve) => {
        const timer = setTimer(() => resolve(undefined), TAPE_MS);
        this.awaitedTapes.set(port, (answer) => (clearTimer(timer), resolve(answer)));
        port.postMessage("tape" satisfies Order);
      });
      if (tape) all.push(tape);
    }
    return all;
  }

  keptSteps(engine: Engine): KeptSteps {
    const steps = this.labs.flatMap((lab) => {
      const realm = lab === this.own ? 0 : (this.frames.get(lab)!.realm ?? -1);
      const own = realm < 0 ? [] : lab.keptSteps((serial) => engine.serialOf(realm, serial)).values();
      return [...own].map((step) => ({ ...step, lab }));
    });
    return new Map(steps.sort((a, b) => a.serial - b.serial).map((step) => [step.serial, step]));
  }

  private order(order: Order): void {
    for (const port of this.workers.keys()) port.postMessage(order);
  }
}
