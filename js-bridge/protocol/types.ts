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
  /** Only where several have that name: one that tells them apart, and that the API accepts. */
  label?: string;
  curve: CurvePoint[];
  /** Its share of the work in the replayed tasks: what a plain profiler would report. Null in a Coz file. */
  share: number | null;
  /** The speedup by which messages would be handled or drawn in another order. */
  reordersFrom: number | null;
}

export interface Point {
  name: string;
  /** The ids of the fixes that were being tried in its visits, if any. */
  fixes?: string[];
  kind: "latency" | "throughput";
  origin: "message" | "chain" | "start-up" | "frames" | "section" | "progress" | "watched" | "experiments";
  visits: number;
  /** Of the latency, or of the period. */
  meanMs: number;
  /** Null in a Coz file. */
  p50Ms: number | null;
  p95Ms: number | null;
  /** For frames: the share that miss the budget. */
  missedShare?: number;
  /** For a Msg: the mean of each phase. `view` includes the bodies of lazy views. */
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

export interface FunctionTotals {
  name: string;
  /** Only where several have that name: one that tells them apart, and that the API accepts. */
  label?: string;
  /** The app's own functions have none. */
  package?: string;
  /** A file and a line, where a plugin or `serve` could see the project, or an opened file tells them. */
  source?: string;
  /** Null where they were not counted: in sampled stacks, and for a value that only holds lambdas. */
  calls: number | null;
  total: number;
  self: number;
  /** For a function that is too brief to time. Its `total` and `self` are 0, and its time is in its callers'. */
  countedOnly?: true;
  /** For a function with lambdas in it, each place apart. `ordinal` counts those of one kind, from 0. */
  sites?: {
    kind: "definition" | "let" | "lambda" | "call";
    /** For the calls of `(==)`, the definition that makes them. */
    in?: string;
    ordinal: number;
    line?: number;
    calls: number;
    total: number;
    self: number;
  }[];
}

export type FindingKind =
  | "missing-lazy"
  | "broken-lazy"
  | "missing-keyed"
  | "repeated-call"
  | "unused-result"
  | "quadratic"
  | "idle-message"
  | "style-tags"
  | "forced-layout"
  | "large-dom"
  | "eager-constant"
  | "forced-draw"
  | "unbatched"
  | "dev-only"
  | "stack-overflow";

/** Wasted work, what to change, and what that gains. */
export interface Finding {
  /** The same in the next recording of the same code. */
  id: string;
  /** A later release may have more kinds. */
  kind: FindingKind | (string & {});
  point: string;
  /** The full Elm name. */
  function: string;
  /** Where to edit. */
  site: { file: string; line: number } | null;
  /** The share of the point's latency, or of its period, that goes away, with its 95% interval if it is proven. */
  gain: number;
  low: number | null;
  high: number | null;
  /** The point's mean, and the part of it that goes away. */
  beforeMs: number;
  savedMs: number;
  /** Whether the gain was measured with the fix. Otherwise it is a bound. */
  proven: boolean;
  /** In sentences: what is wasted, how that is known, what to change, "52 ms → 9 ms", and how sure that is. */
  title: string;
  evidence: string;
  fix: string;
  outcome: string;
  certainty: string;
  /** The ids of better findings that save some of the same time, so that their gains do not add up. */
  overlaps: string[];
  /** A unified diff of the Elm source, where that can be read and the fix is mechanical. One that fails to compile is not given. */
  patch: string | null;
  /** Why there is no patch though one could be written, or why it was not compiled. */
  patchNote?: string;
  /**
   * How far the fix was checked: on a `copy` of the running program, and then `compiled` as a patch, or `played` on a
   * tape. Null for a bound, and in older files.
   */
  checked: "copy" | "compiled" | "played" | null;
  /** The action that it gains most for. `outcome` is about that, and the other figures are about the point. */
  action: string | null;
  /** How the app would behave differently. Null for a fix that preserves its behaviour. */
  changes: string | null;
}

export interface FindingsOptions {
  /** A point or an action. By default, the points that keep people waiting longest. */
  point?: string;
  signal?: AbortSignal;
  onProgress?: (share: number) => void;
}

export interface TriedFix {
  undo(): void;
}

/** What a person did and waited for, with all that it caused. */
export interface Action {
  /** `click → Opened`, `typing → Typed`, `start-up`, `frames`, `timer → Tick` */
  name: string;
  visits: number;
  /** From the event to the last frame that shows something it caused. For `frames`, the period. */
  meanMs: number;
  points: string[];
  /** One or two sentences: how long it takes, why, and what to change. */
  verdict: string;
  /** Whether it is a timer or a poll, which nobody waits for. */
  background: boolean;
  /** The id of the finding that the verdict names, or else the function that it does. */
  finding?: string;
  function?: string;
  /** What its `finding` saves of this action. */
  savedMs?: number;
  /** They add up to `meanMs`. `layout` includes style. `render` is both that and paint, where they were not told apart. */
  partsMs: Record<
    | "inputDelay"
    | "update"
    | "view"
    | "diff"
    | "patch"
    | "layout"
    | "paint"
    | "render"
    | "network"
    | "timers"
    | "scripts"
    | "frame",
    number
  >;
  /**
   * Parts of those parts. `download` is in `network`, `parse` and the wait for a `port` are in `scripts`, and `constants`,
   * `flags` and `init` are in `update`. `untold` is time that cannot be told, and is in `frame`.
   */
  detailMs: Record<"download" | "parse" | "port" | "constants" | "flags" | "init" | "untold", number>;
  /** For the start-up: the length of its Elm code, and its costly constants. */
  scriptBytes?: number;
  constants?: { name: string; ms: number }[];
  /** The part of `layout` that a script forced. Only Chromium tells, and only in frames of over 50 ms. */
  forcedLayoutMs: number;
  /** The subscribers of ports, and in Chromium the page's long scripts. */
  scripts: { name: string; ms: number }[];
}

/** What was counted when the latest visit of a point was run again for its findings. */
export interface Census {
  point: string;
  /** How many nodes the program then has in the DOM. */
  nodes: number;
  calls: { caller: string; callee: string; count: number }[];
  /** The nodes of each view function. `unchanged` ones were made again and compared, and changed nothing. */
  views: { function: string; built: number; removed: number; patched: number; unchanged: number }[];
}

export interface Report {
  /** The longest waited for first, and background last. */
  actions: Action[];
  /** The latest 200. `outcome` is a status, `timeout`, `network error`, `cancelled`, `pending`, or in old files `unknown`. */
  requests: { name: string; sentBy: string; outcome: string; bytes: number; ms: number | null }[];
  censuses: Census[];
  /** The steps that threw. `error` is the class, and never the text. `explanation` says it all in sentences. */
  crashes: { message: string; function: string; error: string; count: number; explanation: string }[];
  /** What follows the names of the latest points and actions, in brackets, if a fix is being tried: `with fix`. */
  fixesLabel?: string;
  verifications: (Verdict & { point: string; function: string; speedup: number })[];
  /** Those that have been made so far, best first. */
  findings: Finding[];
  /** The points that were searched for waste, with how many steps were run again, or else why none could be. */
  inspections: {
    point: string;
    steps: number;
    obstacle?: string;
    /** The action whose visits of the point were inspected. */
    action?: string;
    /** The costliest candidates that did not become findings. */
    passedOver: { function: string; kind: string; reason: string }[];
  }[];
  capture: "sampled" | "polled" | "imported";
  /** Of `total` and `self`. */
  unit: "ms" | "count";
  /** What is still held since `clear()`. All figures cover just that. */
  window: { startMs: number; endMs: number };
  /** How long the app kept the thread busy. */
  busyMs: number;
  /** By falling self time. */
  functions: FunctionTotals[];
  phases: { name: string; label?: string; total: number; self: number }[];
  /** Those of an opened or merged file, and those of a recording that has several. */
  threads: { name: string; startMs: number; endMs: number }[];
  points: Point[];
  lazy: {
    function: string;
    label?: string;
    hits: number;
    misses: number;
    missMs: number;
    /** One entry for each argument after the function. */
    missesByArgument: number[];
    /** Of those, the misses in which the argument's value was equal anyway. It is a lower bound: comparing may cost only so much. */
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
  /** Only the visits that begin in it, or lie mostly in it, count. By default, all do. */
  range?: { startMs: number; endMs: number };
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

export type ExportFormat = "elm-impact" | "trace" | "speedscope" | "collapsed" | "coz" | "html";

/** A file's bytes, or its address. */
export type Loadable = Uint8Array | ArrayBuffer | Blob | string | URL;

export interface LoadOptions {
  /** Show it (the default), compare with it, or add it to what is shown as more tracks. */
  as?: "profile" | "baseline" | "merge";
  name?: string;
  /** For a merge: how long after the shown profile it begins. By default, wall time decides. */
  offsetMs?: number;
  onProgress?: (share: number) => void;
}

export interface CompareOptions {
  /** The point to break down. By default, the baseline's most costly one that both have. */
  point?: string;
  /** The share by which a point must be slower to count among `regressions`: 0.1 is 10%. */
  failAbove?: number;
}

/** A mean for one visit, in the comparison's unit. */
export interface Change {
  before: number;
  after: number;
  /** As a share of `before`. Null for something new. */
  change: number | null;
  /** Half the width of the difference's 95% interval. It takes two visits on each side. */
  margin: number | null;
  verdict: "slower" | "faster" | "same";
}

export interface Comparison extends Change {
  unit: "ms" | "count";
  /** What the figures are about, apart from `points`. Null, for all that the two hold, if they share no point. */
  point: string | null;
  summary: string;
  points: (Change & { name: string; visitsBefore: number; visitsAfter: number })[];
  /** Total time, the largest change first. */
  functions: (Change & { name: string; self: Change })[];
  /** For functions that became faster: the gain that the baseline predicted, and their part of the real one. */
  predictions: { function: string; speedup: number; predicted: number; real: number; summary: string }[];
  /** The boxes of the two diff flame graphs, each after its parent. */
  merged: (Change & { name: string; depth: number })[];
  inOrder: (Change & { name: string; depth: number })[];
  /** Names of points, or "total". */
  regressions: string[];
  warnings: string[];
}

export type Panel =
  | "findings"
  | "impact"
  | "timeline"
  | "flames"
  | "functions"
  | "source"
  | "messages"
  | "lazy"
  | "traffic"
  | "compare"
  | "warnings";

/** The overlay's panel and selection. */
export interface View {
  panel?: Panel | undefined;
  point?: string | undefined;
  function?: string | undefined;
  range?: { startMs: number; endMs: number };
  /** The action that Findings leads with, and the id of the finding that is open. */
  action?: string | undefined;
  finding?: string | undefined;
  /** Of the curves: the slider, by default 0.5, the time that is sped up, and what is sped up with `function`. */
  speedup?: number | undefined;
  time?: "total" | "self" | undefined;
  together?: string[] | undefined;
  /** What Impact ranks. By default, functions. */
  ranked?: "functions" | "modules" | "phases" | "waits" | undefined;
  /** Above 1, Findings estimates each action with so many times the data. */
  scale?: number | undefined;
  /** The time that the timeline shows. Without it, the timeline follows the app. */
  zoom?: { startMs: number; endMs: number };
  /** The part of a flame graph's width that is shown, in shares from 0 to 1. */
  flameZoom?: { from: number; to: number };
  /** The function whose calls the flame graph merges. */
  focus?: string | undefined;
  /** The panels' buttons that are on. */
  switches?:
    | ("inverted" | "collapse-recursion" | "fold-libraries" | "by-calls" | "by-module" | "in-order" | "list-messages")[]
    | undefined;
}

export interface LinkOptions {
  /** The address of a hosted viewer. By default, the tag's `data-viewer`. */
  viewer?: string;
}

export interface OverlayContents {
  open: boolean;
  /** Whether a file is shown in place of the recording. */
  showsFile: boolean;
  /** Whether the latest change has been drawn. */
  settled: boolean;
  /** Each text in view, placed in the page's CSS pixels. */
  texts: { text: string; x: number; y: number; width: number; height: number }[];
}

export interface TapeOptions {
  /** Leaves passwords and credentials as they are. By default, they are replaced. */
  keepSecrets?: boolean;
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
  /** Looks for wasted work in the latest steps. Best first. Rejects, with the reason, if none can be run again. */
  findings(options?: FindingsOptions): Promise<Finding[]>;
  /** Puts a finding's fix into the running app, if it is proven or only its layout is untimed, but no batching. Rejects, with the reason, if that would be unsound. */
  tryFix(id: string): Promise<TriedFix>;
  /** Rejects, with the reason, if the experiment would be unsound. */
  verify(options: VerifyOptions): Promise<Verdict>;
  /** What is shown, by default in elm-impact's own format. */
  export(format?: ExportFormat): Promise<Uint8Array>;
  /** All that has entered the app since it started, so it holds the app's data. Rejects, with the reason, if it would not play. */
  tape(options?: TapeOptions): Promise<Uint8Array>;
  /** Opens a file of any format. `report` and `export` are then about it, while recording goes on. */
  load(file: Loadable, options?: LoadOptions): Promise<void>;
  /** Goes back from a file to the recording. */
  close(): void;
  /** Makes what is shown the baseline, which outlasts a reload. */
  pin(): Promise<void>;
  unpin(): Promise<void>;
  /** What is shown, against the baseline. */
  compare(options?: CompareOptions): Promise<Comparison>;
  /** A link that holds the profile and the view. Rejects if the profile is too large for one. */
  link(options?: LinkOptions): Promise<string>;
  view(): View;
  /** Opens the overlay on a view. */
  select(view: View): Promise<void>;
  /** What the overlay shows, for tools that cannot read a canvas. */
  overlay(): OverlayContents;
}
