/** elm/http's requests as waits, and their replies as tasks. */
import { now } from "../../base/clock.ts";
import type { Recorder } from "../record/recorder.ts";
import { EventKind, NameKind, TaskKind } from "../../protocol/ring.ts";
import { Routes } from "./routes.ts";

const MAX_KEPT_TIMINGS = 256;
/** Node has neither. */
const page: { document?: Document; location?: Location } = globalThis;

function parseUrl(url: string): URL | undefined {
  try {
    return new URL(url, page.document?.baseURI);
  } catch {
    return undefined;
  }
}

/** Returns a function that makes a new request report to the recorder. */
export function recordRequests(recorder: Recorder): (xhr: XMLHttpRequest) => XMLHttpRequest {
  const routes = new Routes();
  const arrivals = new Arrivals();
  return (xhr) => {
    const open = xhr.open.bind(xhr);
    const listen = xhr.addEventListener.bind(xhr);
    let wait = { name: 0, serial: 0, start: 0, url: "" };

    xhr.open = (method: string, url: string) => {
      open(method, url, true);
      arrivals.observe();
      const name = recorder.names.id(NameKind.Wait, `${method} ${routes.nameOf(parseUrl(url), page.location?.origin)}`);
      wait = { name, serial: recorder.event(EventKind.Wait, name), start: now(), url };
    };
    xhr.addEventListener = (type: string, listener: EventListenerOrEventListenerObject) =>
      listen(type, (event) => {
        const ready = type === "load" ? arrivals.take(wait.url, wait.start) : undefined;
        recorder.begin(TaskKind.Http, wait.name, wait.serial, ready);
        try {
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
