/** The public API. Everything here is a promise to users: add to it, and change nothing. */

export interface CurvePoint {
  /** The share of the function's time removed: 0, 0.05 … 1. */
  speedup: number;
  /** The share of the latency, or of the period, that goes away. */
  gain: number;
  /** The 95% interval. One visit is too few to have one. */
  low: number | null;
  high: number | null;
  /** S_i and I_ij. Null where the virtual time is 0. */
  apparentSpeedup: number | null;
  impactScore: number | null;
}

export interface Impact {
  /** The name of the function, module, phase or wait. */
  function: string;
  curve: CurvePoint[];
  /** Its share of the work in the replayed tasks: what a plain profiler would report. */
  share: number;
  /** The speedup by which messages would be handled or drawn in another order. */
  reordersFrom: number | null;
}

export interface Point {
  name: string;
  kind: "latency" | "throughput";
  origin: "message" | "chain" | "start-up" | "frames" | "section" | "progress" | "watched";
  visits: number;
  /** Of the latency, or of the period. */
  meanMs: number;
  p50Ms: number;
  p95Ms: number;
  /** For frames: the share that miss the budget. */
  missedShare?: number;
  /** For a Msg: the mean of each phase. */
  phaseMs?: Record<"update" | "view" | "diff" | "patch" | "render", number>;
  /** Functions, best first. */
  impacts: Impact[];
  modules: Impact[];
  phases: Impact[];
  waits: Impact[];
  /** The names in `ReportOptions.together`, sped up as one. */
  together?: Impact;
  /** What is worth doing, and what is missing from the data, in sentences. */
  advice: string[];
  caveats: string[];
}

export interface Report {
  capture: "sampled" | "polled" | "imported";
  /** Of `total` and `self`. */
  unit: "ms" | "count";
  /** What is still held since `clear()`. All figures cover just that. */
  window: { startMs: number; endMs: number };
  /** How long the app kept the thread busy. */
  busyMs: number;
  /** By falling self time. */
  functions: { name: string; calls: number | null; total: number; self: number }[];
  phases: { name: string; total: number; self: number }[];
  points: Point[];
  lazy: {
    function: string;
    hits: number;
    misses: number;
    missMs: number;
    /** One entry for each argument after the function. */
    missesByArgument: number[];
    /** Of those, the misses in which the argument's value was equal anyway. */
    equalByArgument: number[];
    missesByFunction: number;
  }[];
  dropped: number;
  warnings: string[];
  clockResolutionMs: number;
  memoryBytes: number;
}

export interface ReportOptions {
  /** By default, all points. */
  points?: string[];
  /** How many functions and modules each point lists. By default, 20. */
  top?: number;
  /** Speed up a function while it is on the stack (the default), or only while it is on top. */
  time?: "total" | "self";
  /** Functions, modules, phases or waits to speed up as one. */
  together?: string[];
}

export interface VerifyOptions {
  point: string;
  function: string;
  /** Above 0, and at most 1. */
  speedup: number;
  signal?: AbortSignal;
  onProgress?: (share: number) => void;
}

/** Gains. `low` and `high` are the 95% interval of `measured`. */
export interface Verdict {
  predicted: number;
  measured: number;
  low: number;
  high: number;
}

export interface OverlayContents {
  open: boolean;
  /** Whether the latest change has been drawn. */
  settled: boolean;
  /** Each text in view, placed in the page's CSS pixels. */
  texts: { text: string; x: number; y: number; width: number; height: number }[];
}

export interface ElmImpact {
  /** Resolves when the engine has loaded. Recording does not wait for it. */
  readonly ready: Promise<void>;
  show(): void;
  hide(): void;
  toggle(): void;
  pause(): void;
  resume(): void;
  clear(): void;
  /** An instant, with JSON metadata. */
  mark(name: string, data?: unknown): void;
  /** A sample of a cost or quantity of your own. */
  counter(name: string, value: number): void;
  /** A throughput point. */
  progress(name: string): void;
  /** A latency point. */
  begin(name: string): { end(): void };
  /** Makes a function or port a latency point, or stops that. */
  watch(name: string, watched?: boolean): void;
  /** Declares that each value sent to one port is answered, in order, on another. */
  pairPorts(request: string, reply: string): void;
  report(options?: ReportOptions): Promise<Report>;
  /** Rejects, with the reason, if the experiment would be unsound. */
  verify(options: VerifyOptions): Promise<Verdict>;
  /** What the overlay shows, for tools that cannot read a canvas. */
  overlay(): OverlayContents;
}
