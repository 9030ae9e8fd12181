/** What the page itself can tell: its `performance.mark`s and `measure`s, its heap, and its long scripts. */
import type { Vocabulary } from "../record/vocabulary.ts";
import { now, ownPerformance } from "../../base/clock.ts";
import type { Recorder } from "../record/recorder.ts";
import { EventKind, NameKind } from "../../protocol/ring.ts";
import { isObject } from "./elm.ts";

export const MAX_METADATA_LENGTH = 4096;
const LONG_SCRIPT_MS = 10;
const HEAP_INTERVAL_MS = 250;
const LONG_FRAME = "long-animation-frame";

/** Chromium reports a frame that takes over 50 ms, with the scripts that ran in it. */
interface LongFrame extends PerformanceEntry {
  scripts: ScriptTiming[];
}

interface ScriptTiming extends PerformanceEntry {
  forcedStyleAndLayoutDuration: number;
  /** `event-listener`, `user-callback`, `classic-script`, `module-script`, `resolve-promise` or `reject-promise` */
  invokerType: string;
  /** `BUTTON#save.onclick`. It can hold an element's id or a URL, so no more than an event's type is taken from it. */
  invoker: string;
  sourceURL: string;
  sourceFunctionName: string;
}

/** `track`, or for a function without a name, `a listener for click`. */
function nameOfScript({ invokerType, invoker, sourceFunctionName }: ScriptTiming, vocabulary: Vocabulary): string {
  if (/^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(sourceFunctionName)) return sourceFunctionName;
  if (invokerType === "event-listener") return `a listener for ${vocabulary.eventType(invoker.split(".on").at(-1)!)}`;
  return invokerType.endsWith("script") ? "a script being loaded" : "a callback";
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

/** What is passed to `ElmImpact.mark`, as JSON. Data that cannot be written, or is too long, is replaced by a note that says so. */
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
export function observePage(recorder: Recorder, vocabulary: Vocabulary): () => void {
  const record = (entries: PerformanceEntryList): void => {
    for (const entry of entries) {
      const kind = entry.entryType === "mark" ? EventKind.Mark : EventKind.Measure;
      // Its `detail` is left out: any library on the page can put anything there.
      const details = { time: entry.startTime, value: entry.duration };
      recorder.event(kind, recorder.names.id(NameKind.Label, withoutSecrets(entry.name)), details);
    }
  };
  const observer = new PerformanceObserver((list) => record(list.getEntries()));
  for (const type of ["mark", "measure"]) observer.observe({ type, buffered: true });

  const recordScripts = (entries: PerformanceEntryList): void => {
    for (const script of (entries as LongFrame[]).flatMap(({ scripts }) => scripts)) {
      const { startTime, duration, forcedStyleAndLayoutDuration: value } = script;
      if (value > 0) recorder.event(EventKind.ForcedLayout, 0, { time: startTime + duration, value });
      if (duration >= LONG_SCRIPT_MS && !script.sourceURL.includes("elm-impact"))
        recorder.event(EventKind.Script, recorder.names.id(NameKind.Label, nameOfScript(script, vocabulary)), {
          time: startTime,
          value: duration,
        });
    }
  };
  const longFrames = new PerformanceObserver((list) => recordScripts(list.getEntries()));
  if (PerformanceObserver.supportedEntryTypes.includes(LONG_FRAME)) longFrames.observe({ type: LONG_FRAME });

  const heap = recorder.names.id(NameKind.Label, "Heap (MB)");
  let heapReadAt = -Infinity;
  return () => {
    record(observer.takeRecords());
    recordScripts(longFrames.takeRecords());
    // With nothing new since the last reading, another would only stretch the recording.
    if (heapReadAt > recorder.lastEnd || now() - heapReadAt < HEAP_INTERVAL_MS) return;
    heapReadAt = now();
    const { memory } = ownPerformance as { memory?: { usedJSHeapSize: number } };
    if (memory && recorder.lastEnd > 0) {
      recorder.event(EventKind.Counter, heap, { value: memory.usedJSHeapSize / 2 ** 20, time: recorder.lastEnd });
    }
  };
}
