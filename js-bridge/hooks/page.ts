/** What the page itself can tell: its `performance.mark`s and `measure`s, and its heap. */
import { now } from "../record/clock.ts";
import type { Recorder } from "../record/recorder.ts";
import { EventKind, NameKind } from "../ring/layout.ts";

export const MAX_METADATA_LENGTH = 4096;
const HEAP_INTERVAL_MS = 250;

/** A mark's metadata as JSON. Data that cannot be written, or is too long, is replaced by a note that says so. */
export function metadataOf(data: unknown): string {
  if (data === undefined || data === null) return "";
  try {
    const json = (JSON.stringify(data) as string | undefined) ?? "";
    return json.length <= MAX_METADATA_LENGTH ? json : JSON.stringify(`(more than ${MAX_METADATA_LENGTH} characters)`);
  } catch {
    return JSON.stringify("(not JSON)");
  }
}

/** Any library on the page can make marks, and some put URLs in them. This cuts out their queries and credentials. */
const withoutSecrets = (text: string): string => text.replace(/\?[^\s"\\?=]*=[^\s"\\]*|(?<=:\/\/)[^\s"\\/]*@/g, "");

/** Returns a function that records whatever is new. */
export function observePage(recorder: Recorder): () => void {
  const record = (entries: PerformanceEntryList): void => {
    for (const entry of entries as PerformanceMark[]) {
      const kind = entry.entryType === "mark" ? EventKind.Mark : EventKind.Measure;
      const details = { time: entry.startTime, value: entry.duration, text: withoutSecrets(metadataOf(entry.detail)) };
      recorder.event(kind, recorder.names.id(NameKind.Label, withoutSecrets(entry.name)), details);
    }
  };
  const observer = new PerformanceObserver((list) => record(list.getEntries()));
  for (const type of ["mark", "measure"]) observer.observe({ type, buffered: true });

  const heap = recorder.names.id(NameKind.Label, "Heap (MB)");
  let heapReadAt = -Infinity;
  return () => {
    record(observer.takeRecords());
    // With nothing new since the last reading, another would only stretch the recording.
    if (heapReadAt > recorder.lastEnd || now() - heapReadAt < HEAP_INTERVAL_MS) return;
    heapReadAt = now();
    const { memory } = performance as { memory?: { usedJSHeapSize: number } };
    if (memory && recorder.lastEnd > 0) {
      recorder.event(EventKind.Counter, heap, { value: memory.usedJSHeapSize / 2 ** 20, time: recorder.lastEnd });
    }
  };
}
