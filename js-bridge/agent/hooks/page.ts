/** What the page itself can tell: its `performance.mark`s and `measure`s, its heap, and forced layouts. */
import { now } from "../../base/clock.ts";
import type { Recorder } from "../record/recorder.ts";
import { EventKind, NameKind } from "../../protocol/ring.ts";
import { isObject } from "./elm.ts";

export const MAX_METADATA_LENGTH = 4096;
const HEAP_INTERVAL_MS = 250;
const LONG_FRAME = "long-animation-frame";

/** Chromium reports a frame that takes over 50 ms, with the scripts that ran in it. */
interface LongFrame extends PerformanceEntry {
  scripts: (PerformanceEntry & { forcedStyleAndLayoutDuration: number })[];
}

/** A word that has a path, a file's ending a query or a `key=value` is taken for a URL. `done?` and `row#3` are not. */
const URL_LIKE = /\/.*[?#]|\.\w+[?#]|\?[^?!)]|#.*=/;

/** Any library on the page can make marks, and some put URLs in them. This cuts out queries, fragments and credentials. */
export const withoutSecrets = (text: string): string =>
  text.replace(/[^\s"]+/g, (word) => {
    const bare = word.replace(/(?<=\/\/)[^/?#]*@/, "");
    return URL_LIKE.test(bare.slice(0, MAX_METADATA_LENGTH)) ? bare.replace(/[?#].*/, "") : bare;
  });

function withoutSecretsInside(_key: string, value: unknown): unknown {
  if (typeof value === "string") return withoutSecrets(value);
  if (!isObject(value) || Object.keys(value).every((key) => key === withoutSecrets(key))) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [withoutSecrets(key), field]));
}

/** A mark's metadata as JSON. Data that cannot be written, or is too long, is replaced by a note that says so. */
export function metadataOf(data: unknown): string {
  if (data === undefined || data === null) return "";
  try {
    const json = (JSON.stringify(data, withoutSecretsInside) as string | undefined) ?? "";
    return json.length <= MAX_METADATA_LENGTH ? json : JSON.stringify(`(more than ${MAX_METADATA_LENGTH} characters)`);
  } catch {
    return JSON.stringify("(not JSON)");
  }
}

/** Returns a function that records whatever is new. */
export function observePage(recorder: Recorder): () => void {
  const record = (entries: PerformanceEntryList): void => {
    for (const entry of entries as PerformanceMark[]) {
      const kind = entry.entryType === "mark" ? EventKind.Mark : EventKind.Measure;
      const details = { time: entry.startTime, value: entry.duration, text: metadataOf(entry.detail) };
      recorder.event(kind, recorder.names.id(NameKind.Label, withoutSecrets(entry.name)), details);
    }
  };
  const observer = new PerformanceObserver((list) => record(list.getEntries()));
  for (const type of ["mark", "measure"]) observer.observe({ type, buffered: true });

  const recordLayouts = (entries: PerformanceEntryList): void => {
    for (const { startTime, duration, forcedStyleAndLayoutDuration: value } of (entries as LongFrame[]).flatMap(
      ({ scripts }) => scripts,
    ))
      if (value > 0) recorder.event(EventKind.ForcedLayout, 0, { time: startTime + duration, value });
  };
  const longFrames = new PerformanceObserver((list) => recordLayouts(list.getEntries()));
  if (PerformanceObserver.supportedEntryTypes.includes(LONG_FRAME)) longFrames.observe({ type: LONG_FRAME });

  const heap = recorder.names.id(NameKind.Label, "Heap (MB)");
  let heapReadAt = -Infinity;
  return () => {
    record(observer.takeRecords());
    recordLayouts(longFrames.takeRecords());
    // With nothing new since the last reading, another would only stretch the recording.
    if (heapReadAt > recorder.lastEnd || now() - heapReadAt < HEAP_INTERVAL_MS) return;
    heapReadAt = now();
    const { memory } = performance as { memory?: { usedJSHeapSize: number } };
    if (memory && recorder.lastEnd > 0) {
      recorder.event(EventKind.Counter, heap, { value: memory.usedJSHeapSize / 2 ** 20, time: recorder.lastEnd });
    }
  };
}
