/**
 * The ring's records, defined once: the build turns this file into the engine's `protocol/ring.hpp`.
 *
 * A record is a run of 32-bit words. The first holds its type in the low byte and its length in
 * words above that. The fields below follow in order, then a tail of any length. An `f64` takes two
 * words; times are `f64` milliseconds on the page's `performance.now()` clock.
 */
export const RECORDS = {
  /** `ready`: when it could have started (for a frame, its tick). `cause`: an event's serial, or minus a `Post`'s ticket. */
  TaskBegin: {
    time: "f64",
    serial: "i32",
    kind: "i32",
    source: "i32",
    cause: "i32",
    ready: "f64",
    sampled: "i32",
    /** A name for the fixes that are in force, or 0. */
    fixes: "i32",
  },
  /** Times inside a task leave out the probes' cost so far; `wall` does not. */
  TaskEnd: { time: "f64", serial: "i32", wall: "f64" },
  /** Opens an exactly timed span. */
  Enter: { time: "f64", serial: "i32", name: "i32", role: "i32", program: "i32" },
  Exit: { time: "f64", serial: "i32" },
  /**
   * The probes on the stack until `time`, inside the exact span that the record `serial` left open:
   * the first `keep` of the previous stack, then the tail. The only record of the sampler's lane.
   */
  Stack: { time: "f64", serial: "i32", keep: "i32" },
  /** Tail: `length` bytes of UTF-8. */
  Event: {
    time: "f64",
    serial: "i32",
    kind: "i32",
    name: "i32",
    ref: "i32",
    value: "f64",
    length: "i32",
  },
  /** Tail: pairs of a probe and its calls since the last such record. Each step but a task's first follows one. */
  Calls: {},
  /** Tail: for each argument, the misses it caused and how many of those had an equal value. */
  Lazy: { name: "i32", hits: "i32", misses: "i32", functionChanged: "i32", missTime: "f64" },
} as const;

export const RecordType = {
  TaskBegin: 0,
  TaskEnd: 1,
  Enter: 2,
  Exit: 3,
  Stack: 4,
  Event: 5,
  Calls: 6,
  Lazy: 7,
} as const satisfies Record<keyof typeof RECORDS, number>;

export const NameKind = {
  /** A function of the app's own. */
  Function: 0,
  /** A function of a package. */
  Library: 1,
  Kernel: 2,
  Phase: 3,
  Message: 4,
  Module: 5,
  Wait: 6,
  Port: 7,
  /** An event type, or a name that the user chose. */
  Label: 8,
} as const;

export const TaskKind = {
  Init: 0,
  Input: 1,
  Port: 2,
  /** `Time.every`. */
  Interval: 3,
  Sleep: 4,
  Http: 5,
  Frame: 6,
  /** Elm was entered by a route that has no hook. */
  Other: 7,
  /** The profiler's own work. */
  Profiler: 8,
  /** A script was fetched and compiled, and worked out its constants. */
  Load: 9,
} as const;

export const Role = { Phase: 0, Init: 1, Message: 2, Draw: 3 } as const;

export const EventKind = {
  /** A wait began. `value` is the wall time. */
  Wait: 0,
  FrameRequest: 1,
  /** `value` is the wall time. */
  PortOut: 2,
  Mark: 3,
  /** `value` is its length in milliseconds. */
  Measure: 4,
  Counter: 5,
  Progress: 6,
  Begin: 7,
  /** `ref` is the serial of its `Begin`. */
  End: 8,
  /** `ref` is how many values before it on this port went unrecorded, as during a pause. */
  PortIn: 9,
  /** Only in opened files: an interval that is on no thread, and an arrow. `value` is the length in milliseconds. */
  Async: 10,
  Flow: 11,
  /** A script that ended at this time made the browser lay out the page. `value` is how long that took, in milliseconds. */
  ForcedLayout: 12,
  /** The rest of the task follows from the wait `ref`, or with 0, from nothing before it. */
  Resume: 13,
  /** No frame will be recorded for the messages so far: the page was hidden, or tasks went unrecorded. */
  FramesStop: 14,
  /** The page stood still, as in the back-forward cache. Nobody waited for what was under way. */
  Freeze: 15,
  /** The request `ref` is over. `name` is its status or why it has none, and `value` the bytes that came. */
  Reply: 16,
  /** A script that Chromium found long. `value` is its length in milliseconds. */
  Script: 17,
  /** A message was posted to another realm. `ref` is its ticket, and `value` the wall time. */
  Post: 18,
  /** The latest Msg left the model as the very object that it was. */
  Unchanged: 19,
  /** A script has been evaluated. `value` is the length of its Elm code. */
  Loaded: 20,
  /**
   * The latest step threw, in the function `name`. If the stack was so deep that it may have overflowed, the text has
   * the names in one turn of the recursion, with spaces between them.
   */
  Crash: 21,
  /** `name` is the class of the error that the crash `ref` threw. */
  Thrown: 22,
} as const;

export const SiteKind = {
  /** A top-level definition, or an entry of Elm's kernel. */
  Definition: 0,
  Let: 1,
  /** Entering one is not a call of the function that it is written in. */
  Lambda: 2,
  /** All uses of `(==)` in one definition. */
  Call: 3,
} as const;

export const RealmKind = {
  Page: 0,
  Iframe: 1,
  Worker: 2,
  Process: 3,
  /** These two have spans but no tasks: a thread of another profiler's file, and one of a merged file. */
  Imported: 4,
  Merged: 5,
} as const;

export const ENUMS = { RecordType, NameKind, TaskKind, Role, EventKind, SiteKind, RealmKind };

export type RecordType = (typeof RecordType)[keyof typeof RecordType];
export type NameKind = (typeof NameKind)[keyof typeof NameKind];
export type TaskKind = (typeof TaskKind)[keyof typeof TaskKind];
export type SiteKind = (typeof SiteKind)[keyof typeof SiteKind];
export type RealmKind = (typeof RealmKind)[keyof typeof RealmKind];
export type Role = (typeof Role)[keyof typeof Role];
export type EventKind = (typeof EventKind)[keyof typeof EventKind];

/** The words of a record without its tail. */
export function fixedWords(record: keyof typeof RECORDS): number {
  return Object.values<string>(RECORDS[record]).reduce((sum, type) => sum + (type === "f64" ? 2 : 1), 1);
}
