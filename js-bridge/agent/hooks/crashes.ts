/**
 * Notes where a step threw. The error is never caught, since throwing it again would change the line that the page's
 * own handlers are told. So its class is known only if it gets as far as the window.
 */
import { setWeakTimer } from "../../base/clock.ts";
import { classOf } from "../../base/problem.ts";
import { EventKind, NameKind } from "../../protocol/ring.ts";
import type { Recorder } from "../record/recorder.ts";

/** No browser overflows its stack in fewer calls. */
const DEEP = 500;
/** One turn of a recursion is looked for in this many stack frames. */
const TOP_FRAMES = 100;

export class Crashes {
  private readonly recorder: Recorder;
  private hasCrashed = false;
  /** The serial of the crash whose error is on its way up. */
  private unwinding = 0;

  constructor(recorder: Recorder) {
    this.recorder = recorder;
    recorder.listeners.push({ afterTaskEnd: () => (this.hasCrashed = false) });
    (globalThis as Partial<Pick<Window, "addEventListener">>).addEventListener?.(
      "error",
      ({ error }) => this.noteError(error),
      true,
    );
  }

  /** Runs `fn` in an exact span. */
  inPhase<A extends unknown[], R>(name: number, fn: (...args: A) => R, ...args: A): R {
    const { recorder } = this;
    const { mark } = recorder;
    let hasReturned = false;
    recorder.enter(name);
    try {
      const result = fn(...args);
      hasReturned = true;
      return result;
    } finally {
      if (!hasReturned && !this.hasCrashed) this.noteCrash();
      recorder.exitTo(mark);
    }
  }

  /** The probes' stack is still as it was when the error was thrown. */
  private noteCrash(): void {
    const { names, memory } = this.recorder;
    const depth = Math.min(memory.stack[0]!, memory.stack.length - 1);
    const probes = [...memory.stack.subarray(Math.max(1, depth - TOP_FRAMES), depth + 1)].map(
      (probe) => names.probes[probe < 0 ? ~probe : probe]!,
    );
    const recursive = probes.filter((probe) => depth >= DEEP && probes.indexOf(probe) !== probes.lastIndexOf(probe));
    const suspects = recursive.length > 0 ? recursive : probes;
    const culprit =
      (suspects.findLast(({ name }) => names.names[name]!.kind === NameKind.Function) ?? suspects.at(-1))?.name ?? 0;
    const turn = recursive.map(({ name, givenTo }) => givenTo ?? names.names[name]!.text);
    const text = turn.length > 0 ? [...new Set([names.names[culprit]!.text, ...turn])].join(" ") : "";
    this.hasCrashed = true;
    this.unwinding = this.recorder.event(EventKind.Crash, culprit, { text });
    // If the page catches it, a later error is not this one.
    setWeakTimer(() => (this.unwinding = 0), 0);
  }

  noteError(error: unknown): void {
    const { recorder, unwinding: ref } = this;
    this.unwinding = 0;
    if (ref) recorder.event(EventKind.Thrown, recorder.names.id(NameKind.Label, classOf(error)), { ref });
  }
}
