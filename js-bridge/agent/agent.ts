/** All that records one realm: a page, a frame, a worker or a thread. What it has recorded leaves in batches. */
import { measureClock } from "../base/clock.ts";
import { type Budgets, Runtime } from "./hooks/index.ts";
import { observePage } from "./hooks/page.ts";
import { Calibration } from "./record/calibrate.ts";
import type { Name, Probe } from "./record/names.ts";
import { Recorder } from "./record/recorder.ts";
import { createMemory } from "./ring/memory.ts";

const URGENT_SHARE = 1 / 8;
const TOO_DEEP =
  "Recursion went more than 65,535 calls deep. The deeper calls are counted, but their time is given to the last frame that fitted.";

/** What is new since the batch before. Names and probes have the agent's own numbers. */
export interface Batch {
  /** The agent's `name`. */
  realm: string;
  names: Name[];
  probes: { base: number; list: Probe[] }[];
  sources: [name: number, source: string][];
  /** The main lane's words, then the sampler's. */
  lanes: Int32Array<ArrayBuffer>[];
  lost: number;
  /** All that the user should know, new or not. */
  problems: string[];
}

export class Agent {
  readonly clock = measureClock();
  readonly recorder: Recorder;
  readonly runtime: Runtime;
  readonly calibration: Calibration;
  readonly problems = new Set<string>();
  /** Each records what has happened in the page apart from Elm. */
  readonly beforeBatch: (() => void)[];
  private namesSent = 1;

  constructor(budgets: Budgets, sampled = false) {
    this.recorder = new Recorder(createMemory(sampled), this.clock);
    this.runtime = new Runtime(this.recorder, budgets);
    this.calibration = new Calibration(this.recorder, this.clock);
    this.beforeBatch = [observePage(this.recorder, this.runtime.vocabulary)];
  }

  /** What tells this realm from others: its Elm programs. A frame's title or a worker's name may be the app's data. */
  get name(): string {
    return [...this.runtime.programs].join(", ");
  }

  /** Whether a batch should be taken at once, before the ring fills. */
  get isUrgent(): boolean {
    const { main, sampler } = this.recorder.memory;
    return Math.max(main.used, sampler.used) > main.capacity * URGENT_SHARE;
  }

  /** Only the app's own activity is told, so that an idle page is left asleep. */
  onActivity(listen: () => void): void {
    this.recorder.listeners.push({ afterTaskEnd: listen, afterEvent: listen });
  }

  /** Ends the open frame, and records what the page itself tells. It comes before `takeBatch`. */
  roundOff(): void {
    this.recorder.endFrame();
    for (const record of this.beforeBatch) record();
    this.calibration.follow();
  }

  /** Must not be called while Elm is running. */
  takeBatch(): Batch {
    const { names, probes, untold, sources } = this.recorder.names;
    const { main, sampler, stack } = this.recorder.memory;
    const batch: Batch = {
      realm: this.name,
      names: names.slice(this.namesSent),
      probes: untold.splice(0).map(({ base, count }) => ({ base, list: probes.slice(base, base + count) })),
      sources: [...sources],
      lanes: [main.drain(), sampler.drain()],
      lost: main.takeLosses() + sampler.takeLosses(),
      problems: [...this.problems, ...this.runtime.remarks, ...(stack.at(-1) === 0 ? [] : [TOO_DEEP])],
    };
    sources.clear();
    this.namesSent = names.length;
    return batch;
  }

  setPaused(paused: boolean): void {
    this.recorder.paused = paused;
    if (paused) this.runtime.kept.trim();
  }

  /** Must not be called while Elm is running. */
  clear(): void {
    const { memory } = this.recorder;
    this.recorder.endFrame();
    this.recorder.lastEnd = 0;
    this.runtime.remarks.clear();
    this.runtime.kept.clear();
    memory.stack.fill(0, -1);
    for (const lane of [memory.main, memory.sampler]) {
      lane.discard();
      lane.takeLosses();
    }
  }
}
