/** What a start-up waits for outside Elm's own tasks: its script before `init`, and its data by port after that. */
import { now, ownPerformance } from "../../base/clock.ts";
import { type ElmFile, REWRITING } from "../../protocol/hooks.ts";
import { EventKind, NameKind, TaskKind } from "../../protocol/ring.ts";
import { APP_PACKAGE, parseElmName } from "../../rewrite/elm-names.ts";
import type { Recorder } from "../record/recorder.ts";

/** A quicker constant cannot be told from a pause of the garbage collector's. */
const LEAST_CONSTANT_MS = 2;
/** What comes later than this after the start-up's latest step is taken to have another cause. */
const LONGEST_WAIT_MS = 3000;
/** Events that show that a person has begun to use the app. Moving the mouse over a page that loads does not. */
const DELIBERATE = /click|key|input|down|touch|submit|change/;

interface Span {
  name: number;
  ms: number;
}

/** When a script's text was asked for and had come, and when it began to run. */
interface Arrival {
  script: unknown;
  requested: number;
  received: number;
  began: number;
}

export class StartUp {
  private readonly recorder: Recorder;
  /** The profiler's own script held up every later one until now. */
  private readonly readyAt = now();
  private arrival: Arrival | undefined;
  private loading: { bytes: number; began: number; cost: number; constants: Span[] } | undefined;
  private constantBegan = 0;
  /** The event from which the start-up's next step would follow, and when that was. */
  private latest: { cause: number; at: number } | undefined;
  private stage: "script" | "data" | "over" = "script";
  private readonly portsHeard = new Set<string>();

  constructor(recorder: Recorder) {
    this.recorder = recorder;
  }

  /** A compiled file has begun to run. Under the tag that is the original, which is evaluated before its copy. */
  noteScript(): void {
    const script = typeof document === "undefined" ? undefined : (document.currentScript as HTMLScriptElement | null);
    const entry = script?.src ? ownPerformance.getEntriesByName(script.src, "resource").at(-1) : undefined;
    const began = now();
    const {
      startTime = began,
      responseEnd = began,
      serverTiming = [],
    } = (entry ?? {}) as Partial<PerformanceResourceTiming>;
    const rewriting = serverTiming.find(({ name }) => name === REWRITING)?.duration ?? 0;
    // A file that could not be profiled leaves its arrival behind.
    if (this.arrival?.script !== script || !this.arrival)
      this.arrival = { script, requested: startTime + rewriting, received: responseEnd, began };
  }

  /** The profiled code begins to run. */
  beginLoad({ manifest: { body } }: ElmFile): void {
    this.loading = { bytes: body.end - body.start, began: now(), cost: this.probeCost, constants: [] };
  }

  readonly making = (): void => void (this.constantBegan = now() - this.probeCost);

  readonly made = (value: unknown, identifier: string): unknown => {
    const ms = now() - this.probeCost - this.constantBegan;
    if (this.loading && ms >= LEAST_CONSTANT_MS) this.loading.constants.push({ name: this.nameOf(identifier), ms });
    return value;
  };

  /** Records the download, the parsing and the constants as if they had come right before now, without our work between them. */
  endLoad(): void {
    const { recorder, loading, arrival } = this;
    this.loading = this.arrival = undefined;
    if (!loading || !arrival) return;
    const evaluation = now() - loading.began - (this.probeCost - loading.cost);
    const parse = Math.max(0, arrival.began - Math.max(arrival.received, this.readyAt, recorder.recordedUntil));
    const start = now() - evaluation - parse;
    // A script that came while the app was running was not what anybody waited for at first.
    const requested = Math.max(start - (arrival.received - arrival.requested), recorder.recordedUntil);
    const download = recorder.names.id(NameKind.Wait, "download");
    const cause =
      start > requested ? recorder.past({ kind: TaskKind.Load, start: requested, end: requested, wait: download }) : 0;
    const spans = [{ name: recorder.names.phases.parse, ms: parse }, ...loading.constants];
    const event = { kind: EventKind.Loaded, value: loading.bytes };
    const loaded = recorder.past({
      kind: TaskKind.Load,
      source: download,
      cause,
      start,
      end: now(),
      spans,
      event,
      wait: 0,
    });
    if (this.stage !== "over") this.follow(loaded, "script");
  }

  /** The cause of a program's `init`. Only the first one after its script has any. */
  causeOfInit(): number {
    const cause = this.stage === "script" ? this.take() : 0;
    this.latest = undefined;
    return cause;
  }

  /** At the end of the `init` of a program that has a view. */
  awaitData(): void {
    if (this.stage !== "over") this.follow(this.latest?.cause ?? this.recorder.event(EventKind.Wait, 0), "data");
  }

  /** A value sent to the page may be the request that the data answers. */
  noteRequest(cause: number): void {
    if (this.stage === "script" || this.take()) this.follow(cause, this.stage);
  }

  noteEvent(type: string): void {
    if (this.stage === "data" && DELIBERATE.test(type)) this.stage = "over";
  }

  /** Nothing tells what a port's value answers. The first on each port, before the app is used, is taken to be its data. */
  causeOfValue(port: string): number {
    if (this.stage !== "data" || this.portsHeard.has(port)) return 0;
    this.portsHeard.add(port);
    return this.take();
  }

  private get probeCost(): number {
    return this.recorder.memory.probeCost[0]!;
  }

  private follow(cause: number, stage: StartUp["stage"]): void {
    this.latest = { cause, at: now() };
    this.stage = stage;
  }

  private take(): number {
    return this.stage !== "over" && this.latest && now() - this.latest.at < LONGEST_WAIT_MS ? this.latest.cause : 0;
  }

  private nameOf(identifier: string): number {
    const { module, name, package: origin } = parseElmName(identifier)!;
    const isOwn = origin === APP_PACKAGE;
    const kind = isOwn ? NameKind.Function : NameKind.Library;
    return this.recorder.names.id(kind, `${module}.${name}`, module, isOwn ? "" : origin.replaceAll("_", "-"));
  }
}
