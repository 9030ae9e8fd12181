/** The ways into Elm, each recorded as a task with its cause: events, timers and ports. */
import { isRealTimer, now, timeOfEvent } from "../../base/clock.ts";
import type { Recorder } from "../record/recorder.ts";
import { EventKind, NameKind, TaskKind } from "../../protocol/ring.ts";
import type { AnyFunction, OutgoingPort, SetTimer } from "../../protocol/hooks.ts";
import type { Vocabulary } from "../record/vocabulary.ts";
import type { Frames } from "./frames.ts";
import type { StartUp } from "./start-up.ts";

/** Events that a key press causes, and that the browser stamps with the time of their dispatch. */
const TYPED_EVENTS = new Set(["beforeinput", "input"]);
const SAME_KEY_PRESS_MS = 20;
/** Browsers lengthen a shorter interval to this. */
const LEAST_INTERVAL_MS = 4;
const HISTORY = "Navigation.back";
/** Going back from the first entry has no effect and no event, so a much later one is the user's own doing. */
const MAX_TRAVERSAL_MS = 2000;

/** Nothing for a script's event. That is stamped when it is made, which can be long before it is dispatched. */
const timeOf = (event: Event): number | undefined => (event.isTrusted ? timeOfEvent(event) : undefined);

export class Tasks {
  private readonly recorder: Recorder;
  private readonly vocabulary: Vocabulary;
  private readonly startUp: StartUp;
  private readonly frames: Frames | undefined;
  private traversal: { cause: number; at: number } | undefined;
  private key: { pressed: number; dispatched: number } | undefined;

  constructor(recorder: Recorder, vocabulary: Vocabulary, startUp: StartUp, frames: Frames | undefined) {
    this.frames = frames;
    this.startUp = startUp;
    this.recorder = recorder;
    this.vocabulary = vocabulary;
  }

  /** A key that waited for a busy thread shows that only in its `keydown`. */
  noteKey(event: Event): void {
    this.key =
      event.type === "keydown" && event.isTrusted ? { pressed: timeOfEvent(event), dispatched: now() } : undefined;
  }

  listener(handle: (event: Event) => void): (event: Event) => void {
    const { recorder } = this;
    return (event) => {
      recorder.begin(TaskKind.Input, this.sourceOf(event), 0, this.happenedAt(event));
      try {
        handle(event);
        if (event.type === "input" && event.isTrusted) this.frames?.timeLayoutAfterTyping();
      } finally {
        recorder.end();
      }
    };
  }

  /** A timer that the page has replaced, as a test's fake clock does, is not due at any time that we could know. */
  setTimeout(given: SetTimer): SetTimer {
    return (callback, ms) => {
      // Outgoing ports sleep for 0 ms after every message: nothing that anyone could shorten.
      const name = ms > 0 ? this.recorder.names.id(NameKind.Wait, "Process.sleep") : 0;
      const cause = this.recorder.event(EventKind.Wait, name);
      const due = isRealTimer(given) ? now() + Math.max(0, Math.trunc(ms)) : undefined;
      return given(() => this.run(TaskKind.Sleep, name, callback, cause, due), ms);
    };
  }

  setInterval(given: SetTimer): SetTimer {
    const name = this.recorder.names.id(NameKind.Label, "Time.every");
    return (callback, ms) => {
      let previous = now();
      return given(() => {
        // Some browsers keep an interval to a grid, and some count from its last firing. The second is never the
        // earlier, so going by it shows no latency that is not there. All drop the interval's fraction.
        const due = previous + Math.max(Math.trunc(ms), LEAST_INTERVAL_MS);
        previous = now();
        this.run(TaskKind.Interval, name, callback, 0, isRealTimer(given) ? due : undefined);
      }, ms);
    };
  }

  /** Takes the callback of an Elm task that has just begun to wait. With no `wait` to name, it waits for a frame. */
  awaited(callback: (result: unknown) => void, wait: string): (result: unknown) => void {
    const { recorder } = this;
    const name = wait ? recorder.names.id(NameKind.Wait, wait) : 0;
    const cause = recorder.event(EventKind.Wait, name);
    return (result) => {
      if (!recorder.busy) return this.run(TaskKind.Other, name, () => callback(result), cause);
      recorder.event(EventKind.Resume, 0, { ref: cause });
      callback(result);
      recorder.event(EventKind.Resume, 0);
    };
  }

  /** `Navigation.back` sends a Msg with the old URL at once. What it causes is the one that comes with the new URL. */
  traversing(): void {
    const { recorder } = this;
    this.traversal = { cause: recorder.event(EventKind.Wait, recorder.names.id(NameKind.Wait, HISTORY)), at: now() };
    recorder.event(EventKind.Resume, 0);
  }

  /** Begins the task of a message that comes by a route without a hook, such as a link or the history. */
  beginUnhooked(): void {
    const { recorder, traversal } = this;
    const event = recorder.busy ? undefined : (globalThis as { event?: Event }).event;
    if (!event) return recorder.begin(TaskKind.Other, 0);
    if (event.type === "popstate") this.traversal = undefined;
    if (event.type === "popstate" && traversal && (timeOf(event) ?? now()) - traversal.at < MAX_TRAVERSAL_MS)
      recorder.begin(TaskKind.Input, recorder.names.id(NameKind.Wait, HISTORY), traversal.cause, timeOf(event));
    else recorder.begin(TaskKind.Input, this.sourceOf(event), 0, timeOf(event));
  }

  incomingPort(send: (value: unknown) => void, portName: string): (value: unknown) => void {
    const name = this.recorder.names.id(NameKind.Port, portName);
    let unrecorded = 0;
    return (value) =>
      this.run(
        TaskKind.Port,
        name,
        () => {
          unrecorded = this.recorder.event(EventKind.PortIn, name, { ref: unrecorded }) ? 0 : unrecorded + 1;
          send(value);
        },
        this.startUp.causeOfValue(portName),
      );
  }

  /** Records each value sent, and times the page's subscribers. */
  outgoingPort(port: OutgoingPort, portName: string): OutgoingPort {
    const { recorder } = this;
    const name = recorder.names.id(NameKind.Port, portName);
    const timed = new WeakMap<AnyFunction, AnyFunction>();
    port.subscribe(() => this.startUp.noteRequest(recorder.event(EventKind.PortOut, name)));
    return {
      subscribe(callback) {
        if (typeof callback !== "function") return port.subscribe(callback);
        if (!timed.has(callback)) timed.set(callback, (value) => inSpan(recorder, name, callback, value));
        port.subscribe(timed.get(callback)!);
      },
      unsubscribe: (callback) => port.unsubscribe(timed.get(callback) ?? callback),
    };
  }

  private run(kind: TaskKind, source: number, work: () => void, cause = 0, ready?: number): void {
    this.recorder.begin(kind, source, cause, ready);
    try {
      work();
    } finally {
      this.recorder.end();
    }
  }

  private sourceOf({ type }: Event): number {
    this.startUp.noteEvent(type);
    return this.recorder.names.id(NameKind.Label, this.vocabulary.eventType(type));
  }

  private happenedAt(event: Event): number | undefined {
    const { key } = this;
    if (!key || !TYPED_EVENTS.has(event.type)) return timeOf(event);
    if (event.type === "input") this.key = undefined;
    const recent = now() - Math.max(key.dispatched, this.recorder.lastEnd) < SAME_KEY_PRESS_MS;
    return recent && event.isTrusted ? key.pressed : timeOf(event);
  }
}

/** Runs `fn` in an exact span. An exception passes through untouched. */
export function inSpan<A extends unknown[], R>(recorder: Recorder, name: number, fn: (...args: A) => R, ...args: A): R {
  const { mark } = recorder;
  recorder.enter(name);
  try {
    return fn(...args);
  } finally {
    recorder.exitTo(mark);
  }
}
