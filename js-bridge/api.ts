/** `window.ElmImpact`. */
import { metadataOf } from "./hooks/page.ts";
import type { Profiler } from "./profiler.ts";
import type { EventDetails } from "./record/recorder.ts";
import { EventKind, NameKind } from "./ring/layout.ts";
import type { ElmImpact, ReportOptions, VerifyOptions } from "./types.ts";

export function createApi(profiler: Profiler): ElmImpact {
  const { session } = profiler;
  const { recorder } = session;
  // These calls sit in the app's own code, so a bad argument is a warning and never an exception.
  const record = (kind: EventKind, name: unknown, details?: EventDetails): number => {
    if (typeof name === "string" && name !== "")
      return recorder.event(kind, recorder.names.id(NameKind.Label, name), details);
    session.warn(
      "A call of mark, counter, progress or begin was ignored: its name must be a string that is not empty.",
    );
    return 0;
  };

  return {
    ready: session.ready,
    show: () => profiler.setOpen(true),
    hide: () => profiler.setOpen(false),
    toggle: () => profiler.toggle(),
    pause: () => session.setPaused(true),
    resume: () => session.setPaused(false),
    clear: () => profiler.clear(),
    mark: (name, data) => void record(EventKind.Mark, name, { text: metadataOf(data) }),
    counter(name, value) {
      if (Number.isFinite(value)) record(EventKind.Counter, name, { value });
      else session.warn("A call of counter was ignored: its value must be a finite number.");
    },
    progress: (name) => void record(EventKind.Progress, name),
    begin(name) {
      let serial = record(EventKind.Begin, name);
      return {
        end() {
          if (serial) record(EventKind.End, name, { ref: serial });
          serial = 0;
        },
      };
    },
    watch(name, watched = true) {
      if (typeof name === "string") session.change((engine) => engine.watch(name, watched));
      else session.warn("A call of watch was ignored: it takes the name of a function or port.");
    },
    pairPorts(request, reply) {
      if (typeof request === "string" && typeof reply === "string")
        session.change((engine) => engine.pairPorts(request, reply));
      else session.warn("A call of pairPorts was ignored: it takes the names of two ports.");
    },
    report: async (options) => session.report(checkedReport(options ?? {})),
    verify: async (options) => profiler.verify(checkedVerify(options)),
    overlay: () => profiler.contents(),
  };
}

/** The API of a profiler that is not running: an app's calls stay harmless. */
export function createInertApi(reason: string): ElmImpact {
  const nothing = (): void => undefined;
  const refuse = (): Promise<never> => Promise.reject(new Error(reason));
  return {
    ready: Promise.resolve(),
    show: nothing,
    hide: nothing,
    toggle: nothing,
    pause: nothing,
    resume: nothing,
    clear: nothing,
    mark: nothing,
    counter: nothing,
    progress: nothing,
    begin: () => ({ end: nothing }),
    watch: nothing,
    pairPorts: nothing,
    report: refuse,
    verify: refuse,
    overlay: () => ({ open: false, settled: true, texts: [] }),
  };
}

function demand(holds: boolean, message: string): void {
  if (!holds) throw new TypeError(message);
}

function checkedReport(options: ReportOptions): ReportOptions {
  const isNames = (names: unknown): boolean =>
    names === undefined || (Array.isArray(names) && names.every((name) => typeof name === "string"));
  demand(isNames(options.points), "report: points must be an array of point names.");
  demand(isNames(options.together), "report: together must be an array of names.");
  demand(
    options.top === undefined || (typeof options.top === "number" && options.top >= 0),
    "report: top must be a number, 0 or more.",
  );
  demand([undefined, "total", "self"].includes(options.time), 'report: time must be "total" or "self".');
  return options;
}

function checkedVerify(options: Partial<VerifyOptions> | undefined): VerifyOptions {
  const { point, speedup } = options ?? {};
  demand(
    typeof point === "string" && typeof options?.function === "string",
    "verify: point and function must be names, as in a report.",
  );
  demand(
    typeof speedup === "number" && speedup > 0 && speedup <= 1,
    "verify: speedup must be above 0 and at most 1. Twice as fast is 0.5.",
  );
  return options as VerifyOptions;
}
