/** The part of `ElmImpact` that needs no page. */
import type { Agent } from "../agent/agent.ts";
import { metadataOf, withoutSecrets } from "../agent/hooks/page.ts";
import type { EventDetails } from "../agent/record/recorder.ts";
import { EventKind, NameKind } from "../protocol/ring.ts";
import type { ElmImpact, ReportOptions } from "../protocol/types.ts";
import type { Session } from "./session.ts";

/** The calls that go into the recording of the realm that makes them. */
export function markingApi({ recorder, problems }: Agent): Pick<ElmImpact, "mark" | "counter" | "progress" | "begin"> {
  // These calls sit in the app's own code, so a bad argument is a warning and never an exception.
  const record = (kind: EventKind, name: unknown, details?: EventDetails): number => {
    if (typeof name === "string" && name !== "")
      return recorder.event(kind, recorder.names.id(NameKind.Label, withoutSecrets(name)), details);
    problems.add(
      "A call of mark, counter, progress or begin was ignored: its name must be a string that is not empty.",
    );
    return 0;
  };

  return {
    mark: (name, data) => void record(EventKind.Mark, name, { text: metadataOf(data) }),
    counter(name, value) {
      if (Number.isFinite(value)) record(EventKind.Counter, name, { value });
      else problems.add("A call of counter was ignored: its value must be a finite number.");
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
  };
}

export function recordingApi(
  session: Session,
): ReturnType<typeof markingApi> & Pick<ElmImpact, "pause" | "resume" | "clear" | "watch" | "pairPorts" | "report"> {
  return {
    ...markingApi(session.agent),
    pause: () => session.setPaused(true),
    resume: () => session.setPaused(false),
    clear: () => session.clear(),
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
    findings: refuse,
    tryFix: refuse,
    verify: refuse,
    export: refuse,
    tape: refuse,
    load: refuse,
    close: nothing,
    pin: refuse,
    unpin: refuse,
    compare: refuse,
    link: refuse,
    view: () => ({}),
    select: refuse,
    overlay: () => ({ open: false, showsFile: false, settled: true, texts: [] }),
  };
}

export function demand(holds: boolean, message: string): void {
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
