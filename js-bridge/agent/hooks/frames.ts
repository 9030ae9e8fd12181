/** Animation frames as tasks, from the first of Elm's callbacks to the end of the browser's rendering. */
import type { RequestFrame } from "../../protocol/hooks.ts";
import { clearTimer, isRealTimer, now, setTimer } from "../../base/clock.ts";
import type { Recorder } from "../record/recorder.ts";
import { EventKind, TaskKind } from "../../protocol/ring.ts";

/** A question about the recording waits for a frame only this long, not counting time in which the thread was busy. */
const SETTLE_STEP_MS = 50;
const SETTLE_STEPS = 5;

/** No frame has this for its number. */
const AFTER_TYPING = -1;

const NO_FRAMES =
  "The page has replaced requestAnimationFrame, as a fake clock does, so Elm draws when that calls back and not with the display. The wait for it counts as timers.";

const { requestAnimationFrame: requestAtStart } = globalThis;

/** If the page has replaced `requestAnimationFrame`, an empty animation's `finish` event comes at the same point of a frame. */
function atNextFrame(callback: FrameRequestCallback): void {
  if (isRealTimer(requestAtStart)) return void requestAtStart(callback);
  const animation = new Animation();
  animation.onfinish = () => callback(Number(document.timeline.currentTime));
  animation.finish();
}

export class Frames {
  private readonly recorder: Recorder;
  private readonly remarks: Set<string>;
  /** A message posted from a frame arrives once that frame has been rendered. */
  private readonly afterRender = new MessageChannel();
  /** An observer hears of what it has begun to observe in the same frame, between layout and paint. */
  private readonly afterLayout: ResizeObserver | undefined;
  private postedTick = 0;
  /** Posted in place of the tick: once a message has held a float, Chromium can give the app its integers as floats. */
  private frameNumber = 0;
  private requestedInTask = false;
  private watching = false;
  private waiters: (() => void)[] = [];

  constructor(recorder: Recorder, remarks: Set<string>) {
    this.remarks = remarks;
    this.recorder = recorder;
    recorder.listeners.push({ afterTaskEnd: () => (this.requestedInTask = false) });
    if (typeof ResizeObserver === "function") {
      this.afterLayout = new ResizeObserver((_, observer) => (observer.disconnect(), recorder.noteLayout()));
      this.followVisibility();
    }
    this.afterRender.port1.onmessage = (event: MessageEvent<number>) => {
      if (event.data === AFTER_TYPING) return recorder.endLayout();
      if (event.data === this.frameNumber) {
        this.afterLayout?.disconnect();
        recorder.endFrame();
      }
      if (!this.watching) for (const wake of this.waiters.splice(0)) wake();
    };
  }

  /** A hidden page draws no frames, and nobody waits for one. */
  get areStopped(): boolean {
    return this.recorder.readySince === Infinity;
  }

  /** Elm's `requestAnimationFrame`. One that the page has put in its place may call back in a frame, or from a timer. */
  request(given: RequestFrame): RequestFrame {
    const { recorder } = this;
    return (callback) => {
      if (isRealTimer(given)) {
        this.noteRequest();
        return given((tick) => this.run(tick, () => callback(tick)));
      }
      // Our own callback then comes first, so the frame is open if Elm's comes in it.
      this.watch();
      const cause = recorder.event(EventKind.Wait, 0);
      return given((time) => {
        if (recorder.inFrameCallbacks) return this.run(this.postedTick, () => callback(time));
        recorder.begin(TaskKind.Sleep, 0, cause);
        try {
          if (cause && recorder.live) this.remarks.add(NO_FRAMES);
          callback(time);
        } finally {
          recorder.end();
        }
      });
    };
  }

  /**
   * Elm draws at once for `onInput`. The browser then lays out the page in the same task, to place the caret, and leaves
   * only the painting to the frame. So the rest of that task is timed as layout.
   */
  timeLayoutAfterTyping(): void {
    if (this.recorder.awaitLayout()) this.afterRender.port2.postMessage(AFTER_TYPING);
  }

  /** Makes sure that the next frame is timed: Elm asks for none after a synchronous draw. */
  watch(): void {
    if (!this.recorder.live) return;
    this.noteRequest();
    if (this.watching) return;
    this.watching = true;
    atNextFrame((tick) => {
      this.watching = false;
      this.run(tick, () => undefined);
    });
  }

  /** Resolves when the frame that shows the latest message has been recorded, or is not coming. */
  settled(): Promise<void> {
    if (this.areStopped || (!this.watching && !this.recorder.inFrame)) return Promise.resolve();
    return new Promise((resolve) => {
      let timer = 0;
      const wait = (steps: number): void =>
        steps === 0 ? resolve() : void (timer = setTimer(() => wait(steps - 1), SETTLE_STEP_MS));
      wait(SETTLE_STEPS);
      this.waiters.push(() => {
        clearTimer(timer);
        resolve();
      });
    });
  }

  private followVisibility(): void {
    const { recorder } = this;
    const note = (kind: EventKind): void => {
      if (recorder.lastEnd > 0) recorder.event(kind, 0);
    };
    const follow = (): void => {
      recorder.readySince = document.hidden ? Infinity : now();
      if (document.hidden) note(EventKind.FramesStop);
    };
    recorder.readySince = document.hidden ? Infinity : 0;
    document.addEventListener("visibilitychange", follow);
    document.addEventListener("freeze", () => note(EventKind.Freeze));
    addEventListener("pagehide", () => note(EventKind.Freeze));
    addEventListener("pageshow", (event) => event.persisted && follow());
  }

  private noteRequest(): void {
    if (this.requestedInTask || !this.recorder.live) return;
    this.requestedInTask = true;
    this.recorder.event(EventKind.FrameRequest, 0);
  }

  private run(tick: number, callback: () => void): void {
    this.recorder.begin(TaskKind.Frame, 0, 0, tick);
    try {
      callback();
    } finally {
      this.recorder.end();
      if (tick !== this.postedTick && this.recorder.live) this.afterLayout?.observe(document.documentElement);
      if (tick !== this.postedTick) this.frameNumber++;
      this.postedTick = tick;
      this.afterRender.port2.postMessage(this.frameNumber);
    }
  }
}
