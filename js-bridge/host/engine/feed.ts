/** Moves what the recorder has written into the engine, between the app's tasks. */
import type { Engine } from "#engine";
import { clearTimer, setTimer } from "../../base/clock.ts";
import type { Recorder } from "../../agent/record/recorder.ts";

const DRAIN_DELAY_MS = 100;
const URGENT_SHARE = 1 / 8;

export interface FeedListener {
  problems: () => string[];
  charShare: () => number;
  beforeDrain: () => void;
  afterDrain: () => void;
  failed: (error: unknown) => void;
}

export class Feed {
  private readonly recorder: Recorder;
  private readonly engine: Engine;
  private readonly listener: FeedListener;
  private namesSent = 1;
  private timer: { id: number; urgent: boolean } | undefined;
  private stopped = false;

  constructor(recorder: Recorder, engine: Engine, listener: FeedListener) {
    this.recorder = recorder;
    this.engine = engine;
    this.listener = listener;
    // Only the app's activity sets a timer, so an idle page is left asleep.
    const schedule = (): void => this.schedule();
    recorder.listeners.push({ afterTaskEnd: schedule, afterEvent: schedule });
    this.schedule();
  }

  /** Must not be called while Elm is running. */
  drain(): void {
    const { recorder, engine } = this;
    const { main, sampler } = recorder.memory;
    recorder.endFrame();
    this.listener.beforeDrain();
    if (this.timer) clearTimer(this.timer.id);
    this.timer = undefined;
    recorder.own(() => {
      const { names, probes, untold, sources } = recorder.names;
      for (const { text, kind, module, origin } of names.slice(this.namesSent))
        engine.addName(text, kind, module, origin);
      for (const { base, count } of untold.splice(0)) {
        for (const [i, { name, owner, role, ordinal, line, brief }] of probes.slice(base, base + count).entries())
          engine.setProbe(base + i, name, owner, role, ordinal, line, brief);
      }
      for (const [name, source] of sources) engine.setSource(name, source);
      sources.clear();
      this.namesSent = names.length;
      main.drain((words) => engine.laneBuffer(0, words));
      sampler.drain((words) => engine.laneBuffer(1, words));
      engine.ingest(main.takeLosses() + sampler.takeLosses());
      engine.setConditions(recorder.useSampler, this.listener.charShare(), this.listener.problems());
    });
    this.listener.afterDrain();
  }

  stop(): void {
    this.stopped = true;
  }

  schedule(): void {
    const { main, sampler } = this.recorder.memory;
    const urgent = Math.max(main.used, sampler.used) > main.capacity * URGENT_SHARE;
    if (this.stopped || (this.timer && (this.timer.urgent || !urgent))) return;
    if (!this.timer && main.used === 0) return;
    if (this.timer) clearTimer(this.timer.id);
    const id = setTimer(
      () => {
        this.timer = undefined;
        try {
          if (!this.stopped && !this.recorder.busy) this.drain();
        } catch (error) {
          this.listener.failed(error);
        }
      },
      urgent ? 0 : DRAIN_DELAY_MS,
    );
    this.timer = { id, urgent };
  }
}
