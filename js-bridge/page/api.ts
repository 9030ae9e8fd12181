/** `window.ElmImpact`. */
import { demand, recordingApi } from "../host/api.ts";
import { tapeApi } from "../host/tapes/api.ts";
import { FORMATS } from "../protocol/formats.ts";
import type { ElmImpact, LoadOptions, VerifyOptions } from "../protocol/types.ts";
import type { Profiler } from "./profiler.ts";
import { saveInWorker } from "./own-workers.ts";

export function createApi(profiler: Profiler): ElmImpact {
  const { session, files } = profiler;
  return {
    ...recordingApi(session),
    ...tapeApi(() => session.realms.tapes(), saveInWorker),
    ready: session.ready,
    show: () => profiler.setOpen(true),
    hide: () => profiler.setOpen(false),
    toggle: () => profiler.toggle(),
    clear: () => profiler.clear(),
    async findings(options = {}) {
      demand(["undefined", "string"].includes(typeof options.point), "findings: point must be the name of a point.");
      return session.findings.make(options);
    },
    async tryFix(id) {
      demand(typeof id === "string", "tryFix: it takes the id of a finding.");
      return session.tryFix(id);
    },
    verify: async (options) => profiler.experiments.verify(checkedVerify(options)),
    async export(format = "elm-impact") {
      demand(FORMATS.includes(format), `export: the format must be one of ${FORMATS.join(", ")}.`);
      return files.export(format, profiler.view());
    },
    async load(file, options = {}) {
      await files.load(file, checkedLoad(file, options));
    },
    close: () => session.change((engine) => engine.showRecording()),
    pin: () => files.pin(),
    unpin: () => files.unpin(),
    async compare(options = {}) {
      demand(["undefined", "string"].includes(typeof options.point), "compare: point must be the name of a point.");
      demand(
        options.failAbove === undefined || options.failAbove >= 0,
        "compare: failAbove must be a share, 0 or more.",
      );
      return files.compare(options);
    },
    link: async (options = {}) => (await profiler.link(options)).link,
    view: () => profiler.view(),
    select: (view) => profiler.select(view),
    overlay: () => profiler.contents(),
  };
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
  const { range } = options ?? {};
  demand(range === undefined || range.startMs <= range.endMs, "verify: range must have a startMs, and a later endMs.");
  return options as VerifyOptions;
}
