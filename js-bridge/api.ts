/** `window.ElmImpact`. */
import { FORMATS } from "./files/formats.ts";
import { metadataOf } from "./hooks/page.ts";
import type { Profiler } from "./profiler.ts";
import type { EventDetails } from "./record/recorder.ts";
import { EventKind, NameKind } from "./ring/layout.ts";
import type { Session } from "./session.ts";
import type { ElmImpact, LoadOptions, ReportOptions, VerifyOptions } from "./types.ts";

/** The part that needs no page. */
export function recordingApi(
  session: Session,
): Pick<
  ElmImpact,
  "pause" | "resume" | "clear" | "mark" | "counter" | "progress" | "begin" | "watch" | "pairPorts" | "report"
> {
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
    pause: () => session.setPaused(true),
    resume: () => session.setPaused(false),
    clear: () => session.clear(),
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
  };
}

export function createApi(profiler: Profiler): ElmImpact {
  const { session, desk } = profiler;
  return {
    ...recordingApi(session),
    ready: session.ready,
    show: () => profiler.setOpen(true),
    hide: () => profiler.setOpen(false),
    toggle: () => profiler.toggle(),
    clear: () => profiler.clear(),
    verify: async (options) => profiler.verify(checkedVerify(options)),
    async export(format = "elm-impact") {
      demand(FORMATS.includes(format), `export: the format must be one of ${FORMATS.join(", ")}.`);
      return desk.export(format);
    },
    load: async (file, options = {}) => desk.load(file, checkedLoad(file, options)),
    close: () => session.change((engine) => engine.showRecording()),
    pin: () => desk.pin(),
    unpin: () => desk.unpin(),
    async compare(options = {}) {
      demand(["undefined", "string"].includes(typeof options.point), "compare: point must be the name of a point.");
      demand(
        options.failAbove === undefined || options.failAbove >= 0,
        "compare: failAbove must be a share, 0 or more.",
      );
      return desk.compare(options);
    },
    link: (options = {}) => profiler.link(options),
    view: () => profiler.view(),
    select: (view) => profiler.select(view),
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
    export: refuse,
    load: refuse,
    close: nothing,
    pin: refuse,
    unpin: refuse,
    compare: refuse,
    link: refuse,
    view: () => ({}),
    select: refuse,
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

function checkedLoad(file: unknown, options: LoadOptions): LoadOptions {
  const kinds = ["String", "URL", "Uint8Array", "ArrayBuffer", "Blob", "File"];
  // By its tag, since it may come from another frame.
  demand(
    kinds.includes(Object.prototype.toString.call(file).slice("[object ".length, -1)),
    "load: the file must be bytes, a Blob or a URL.",
  );
  demand(
    [undefined, "profile", "baseline", "merge"].includes(options.as),
    'load: as must be "profile", "baseline" or "merge".',
  );
  demand(["undefined", "string"].includes(typeof options.name), "load: name must be a string.");
  demand(options.offsetMs === undefined || Number.isFinite(options.offsetMs), "load: offsetMs must be a number.");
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
