/** elm/http's requests as waits, and their replies as tasks. */
import { now } from "../../base/clock.ts";
import type { Recorder } from "../record/recorder.ts";
import { EventKind, NameKind, TaskKind } from "../../protocol/ring.ts";
import type { Vocabulary } from "../record/vocabulary.ts";

/** By the events that end a request without a status. */
const OUTCOMES: Record<string, string> = { timeout: "timeout", error: "network error", abort: "cancelled" };
const MAX_KEPT_TIMINGS = 256;
/** Node has neither. */
const page: { document?: Document; location?: Location } = globalThis;

function parseUrl(url: string): URL | undefined {
  try {
    return new URL(url, page.document?.baseURI ?? page.location?.href);
  } catch {
    return undefined;
  }
}

/** Returns a function that makes a new request report to the recorder. */
export function recordRequests(recorder: Recorder, vocabulary: Vocabulary): (xhr: XMLHttpRequest) => XMLHttpRequest {
  const arrivals = new Arrivals();
  return (xhr) => {
    const open = xhr.open.bind(xhr);
    const listen = xhr.addEventListener.bind(xhr);
    let wait = { name: 0, serial: 0, start: 0, url: "" };

    xhr.open = (method: string, url: string) => {
      arrivals.observe();
      const route = recorder.own(() => vocabulary.request(method, parseUrl(url), page.location?.origin));
      const name = recorder.names.id(NameKind.Wait, route);
      wait = { name, serial: recorder.event(EventKind.Wait, name), start: now(), url };
      try {
        open(method, url, true);
      } catch (error) {
        // Elm makes a `BadUrl` of it.
        recorder.event(EventKind.Reply, recorder.names.id(NameKind.Label, "bad URL"), { ref: wait.serial, value: 0 });
        throw error;
      }
    };
    const noteEnd = ({ type, loaded }: ProgressEvent): void => {
      const outcome = recorder.names.id(NameKind.Label, OUTCOMES[type] ?? `${xhr.status}`);
      recorder.event(EventKind.Reply, outcome, { ref: wait.serial, value: loaded });
    };
    listen("abort", noteEnd);
    xhr.addEventListener = (type: string, listener: EventListenerOrEventListenerObject) =>
      listen(type, (event) => {
        const ends = type === "load" || type in OUTCOMES;
        const ready = type === "load" ? arrivals.take(wait.url, wait.start) : undefined;
        // A tracked request also tells of its progress, which is no reply.
        recorder.begin(ends ? TaskKind.Http : TaskKind.Other, wait.name, wait.serial, ready);
        try {
          if (ends) noteEnd(event as ProgressEvent);
          (listener as EventListener)(event);
        } finally {
          recorder.end();
        }
      });
    return xhr;
  };
}

/** When replies really arrived. A load event tells only when the busy thread got to one. */
class Arrivals {
  private observer: PerformanceObserver | undefined;
  private timings: PerformanceResourceTiming[] = [];

  observe(): void {
    if (this.observer || typeof PerformanceObserver === "undefined") return;
    this.observer = new PerformanceObserver((list) => this.keep(list.getEntries()));
    this.observer.observe({ type: "resource" });
  }

  take(url: string, start: number): number | undefined {
    this.keep(this.observer?.takeRecords() ?? []);
    const href = parseUrl(url)?.href;
    const [nearest] = this.timings
      .filter((timing) => timing.name === href && timing.responseEnd >= start)
      .sort((a, b) => Math.abs(a.startTime - start) - Math.abs(b.startTime - start));
    this.timings = this.timings.filter((timing) => timing !== nearest);
    return nearest?.responseEnd;
  }

  private keep(entries: PerformanceEntryList): void {
    const replies = (entries as PerformanceResourceTiming[]).filter((one) => one.initiatorType === "xmlhttprequest");
    this.timings = [...this.timings, ...replies].slice(-MAX_KEPT_TIMINGS);
  }
}
