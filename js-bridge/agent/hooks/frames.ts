/** Animation frames as tasks, from the first of Elm's callbacks to the end of the browser's rendering. */
import { clearTimer, setTimer } from "../../base/clock.ts";
import type { Recorder } from "../record/recorder.ts";
import { EventKind, TaskKind } from "../../protocol/ring.ts";

const SETTLE_TIMEOUT_MS = 250;

export class Frames {
  private readonly recorder: Recorder;
  private readonly requestOwn = requestAnimationFrame.bind(globalThis);
  /** A message posted from a frame arrives once that frame has been rendered. */
  private readonly afterRender = new MessageChannel();
  private postedTick = 0;
  private requestedInTask = false;
  private watching = false;
  private waiters: (() => void)[] = [];

  constructor(recorder: Recorder) {
    this.recorder = recorder;
    recorder.listeners.push({ afterTaskEnd: () => (this.requestedInTask = false) });
    this.afterRender.port1.onmessage = (event: MessageEvent<number>) => {
      if (event.data === this.postedTick) recorder.endFrame();
      if (!this.watching) for (const wake of this.waiters.splice(0)) wake();
    };
  }

  /** Elm's `requestAnimationFrame`. */
  request(callback: FrameRequestCallback): number {
    this.noteRequest();
    return requestAnimationFrame((tick) => this.run(tick, callback));
  }

  /** Makes sure that the next frame is timed: Elm asks for none after a synchronous draw. */
  watch(): void {
    if (!this.recorder.live) return;
    this.noteRequest();
    if (this.watching) return;
    this.watching = true;
    this.requestOwn((tick) => {
      this.watching = false;
      this.run(tick, () => undefined);
    });
  }

  /** Resolves when the frame that shows the latest message has been recorded, or is not coming. */
  settled(): Promise<void> {
    if (!this.watching && !this.recorder.inFrame) return Promise.resolve();
    return new Promise((resolve) => {
      const timer = setTimer(resolve, SETTLE_TIMEOUT_MS);
      this.waiters.push(() => {
        clearTimer(timer);
        resolve();
      });
    });
  }

  private noteRequest(): void {
    if (this.requestedInTask || !this.recorder.live) return;
    this.requestedInTask = true;
    this.recorder.event(EventKind.FrameRequest, 0);
  }

  private run(tick: number, callback: FrameRequestCallback): void {
    this.recorder.begin(TaskKind.Frame, 0, 0, tick);
    try {
      callback(tick);
    } finally {
      this.recorder.end();
      this.postedTick = tick;
      this.afterRender.port2.postMessage(tick);
    }
  }
}
