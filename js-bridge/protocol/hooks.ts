/**
 * The contract between rewritten code and the agent. `rewrite/hook-calls.ts` writes calls of these
 * members, and `agent/hooks` implements them. Rewritten code knows the object as `$$`.
 */
import type { Located, Patched } from "./evidence.ts";
import type { Recipe } from "./results.ts";
import type { Manifest, PackedSites } from "./manifest.ts";
import type { Listing, ListingRequest, PatchRequest } from "./source.ts";

/** A curried function. One of 2 to 9 arguments has its arity in `a` and its direct form in `f`. */
export interface ElmFunction {
  (argument: unknown): unknown;
  a?: unknown;
  f?: (...args: unknown[]) => unknown;
}

export type AnyFunction = (...args: unknown[]) => unknown;

/** What a compiled file exports: modules, nested by their names, each with an `init`. */
export interface ElmExports {
  [name: string]: ElmExports | AnyFunction;
}

/** The top-level values of compiled Elm, by their JavaScript names. */
export type Scope = Record<string, unknown>;

export type SetTimer = (callback: () => void, ms: number) => unknown;
export type RequestFrame = (callback: FrameRequestCallback) => unknown;

export interface OutgoingPort {
  subscribe: (callback: AnyFunction) => void;
  unsubscribe: (callback: AnyFunction) => void;
}

/** One running program. */
export interface Program {
  /** 0 until it has a view: a worker's messages end with their update. */
  id: number;
  path: string;
  debugged: boolean;
}

/** What runs at every entry and exit of a probed function. */
export interface FastPath {
  /** Slot 0 is the depth. */
  stack: Int32Array;
  enter: (probe: number) => void;
  exit: <T>(result: T) => T;
  exitLoop: <T>(turns: number, result: T) => T;
}

/**
 * The further places at which the page enters Elm's kernel. A tape is recorded at these and at some of the other hooks,
 * and played at the same ones.
 */
export interface Seams {
  /** Takes the listener that `Browser.application` gives a link. */
  link: (handle: (event: Event) => void) => (event: Event) => void;
  /** Takes the node that a program is about to take over. */
  firstNode: (node: Node) => Node;
  /** Takes what the clock or the time zone has just said. */
  asked: (value: unknown, question: Question) => unknown;
  /** The app is about to change the URL. */
  navigating: () => void;
  /** A decoder has read `value` from a field, has missed a field, or is about to list the fields. */
  read: (value: unknown, holder: object, key: string | number) => unknown;
  absent: (isThere: false, holder: object, key: string) => boolean;
  listing: (holder: object) => object;
  /** A value becomes a `Json.Value`, or is about to be written as JSON. */
  kept: (value: unknown) => unknown;
  encoding: (value: unknown) => unknown;
  /** Takes the element that `Browser.Dom` has looked for, and the function that then uses it, or the window. */
  found: (node: unknown, id: string) => unknown;
  measuring: (use: (node?: unknown) => unknown, id: string) => (node?: unknown) => unknown;
  /** Takes the task by which an outgoing port sleeps. */
  portSleep: (task: Record<string, unknown>, name: string) => Record<string, unknown>;
  /** Takes a request, a file dialog, a file reader or an image that begins, and then each of its listeners. */
  source: (source: object, kind: string, url: string) => object;
  outcome: (listener: (event: Event) => void) => (event: Event) => void;
  /** Takes the function by which Markdown asks the page's `hljs`. */
  highlighter: (highlight: Highlight) => Highlight;
}

/** `tick` is the time of an animation's frame. */
export type Question = "now" | "tick" | "offset" | "zone";
export type Highlight = (code: string, language: string | undefined) => string;

/** Unless it says otherwise, a hook returns its first argument or a wrapper of it. */
export interface Hooks extends FastPath, Seams {
  /** The number of the file's first probe. */
  base: number;
  /** The calls of each of the file's sites that had no stack frame. */
  counters: Int32Array;
  /** Is shown a sample of the objects that `(==)` compares. */
  comparing: (value: unknown) => void;
  /** Applies a function as Elm does. It is used where the result may be a definition's value. */
  apply: (fn: ElmFunction, ...args: unknown[]) => unknown;
  /** Takes a definition that has no function body, and returns its `value` or a stand-in. */
  value: (site: number, isRecursive: boolean, value: unknown) => unknown;
  /** Before and after a top-level constant is worked out. */
  making: () => void;
  made: (value: unknown, identifier: string) => unknown;
  /** The key under which an `--optimize` build's values keep their constructors' names. */
  nameKey: symbol;
  /** Whether two functions are one but for their wrappers. */
  same: (a: unknown, b: unknown) => boolean;
  /** Takes the wrappers off a lazy node's arguments, in place. */
  unwrapAll: (refs: unknown[]) => void;
  /** Takes the values of `Manifest.exported`. */
  functions: (values: unknown[]) => void;
  /** Takes a function that gives the values of all top-level names. */
  scope: (read: () => Scope) => void;
  /** Takes a partial application that is given to `lazy`, and the function that it applies. */
  partial: (partial: unknown, fn: unknown) => unknown;

  /** Each takes the function of its name wherever the kernel looks that up, so Elm uses the same one as without us. */
  setTimeout: (given: SetTimer) => SetTimer;
  setInterval: (given: SetTimer) => SetTimer;
  requestAnimationFrame: (given: RequestFrame) => RequestFrame;
  request: (xhr: XMLHttpRequest) => XMLHttpRequest;
  /** Takes the callback of a task that waits, and a name for the wait. */
  awaited: (callback: (result: unknown) => void, wait: string) => (result: unknown) => void;
  /** The app is about to go back or forward in the history. */
  traversing: () => void;
  listener: (handle: (event: Event) => void) => (event: Event) => void;
  incomingPort: (send: (value: unknown) => void, name: string) => (value: unknown) => void;
  outgoingPort: (setUp: (name: string) => OutgoingPort) => (name: string) => OutgoingPort;

  exports: (exports: ElmExports) => ElmExports;
  /** The program that is starting. */
  program: () => Program;
  initialize: (initialize: AnyFunction) => AnyFunction;
  sendToApp: (send: AnyFunction) => AnyFunction;
  animator: (makeAnimator: AnyFunction) => AnyFunction;
  init: (init: ElmFunction) => ElmFunction;
  subscriptions: (subscriptions: ElmFunction) => ElmFunction;
  update: (update: ElmFunction, program?: Program) => ElmFunction;
  /** Takes the debugger's `update`, which holds the app's. */
  debugged: (update: ElmFunction, program?: Program) => ElmFunction;
  view: (view: ElmFunction) => ElmFunction;
  diff: (diff: AnyFunction) => AnyFunction;
  patch: (applyPatches: AnyFunction) => AnyFunction;
  /** A tagger turned the Msg `inner` into `outer`, which is returned. */
  tagged: (inner: unknown, outer: unknown) => unknown;
  /** Returns `same`. */
  lazyCompared: (before: unknown[], after: unknown[], same: boolean) => boolean;
  /** Before and after the body of a lazy view. */
  lazyForcing: () => void;
  lazyForced: (node: unknown) => unknown;
}

/** The script that holds some Elm code: as it was, or gzipped and in base64. Without either, it cannot be run again. */
export interface Source {
  source?: string | undefined;
  packedSource?: string | undefined;
}

/** One compiled Elm file. */
export interface ElmFile extends Source {
  manifest: Manifest;
  /** The result of `wordsIn` for its Elm code, where there is no `source` to find that in. */
  words?: string[];
  /** Some of its letters outside ASCII: as the rewriter read them, and as they reached the page. */
  letters?: [written: string, read: string] | undefined;
  /** What the Elm code may take from the code around it, by name. A copy needs that too. */
  surroundings?: () => Record<string, unknown>;
  /** Whether a tape is played on it. Its models are then nobody's but ours. */
  isPlayed?: boolean;
  /** What a hot reload has in common with the file that it replaces. */
  id?: string;
  /** A URL that opens a function's file, with `{source}` in it. */
  editor?: string;
  /** A stack trace from where it was loaded, which names the server that `editor` and `locator` are paths of. */
  loadedAt?: string;
  /** A URL that answers a `SourceQuestion`. */
  locator?: string;
}

/** The `Server-Timing` metric in which `serve` tells how long it took to rewrite a script. */
export const REWRITING = "elm-impact";

/** A global function that stands in for a `locator`, on a site that has no server. */
export const SOURCES = "$$elmImpactSources";
export type SourceQuestion = Recipe | PatchRequest | ListingRequest;
export type PageSources = (question: SourceQuestion) => Promise<Located | Patched | Listing>;

/** The method of `ElmImpact` that takes an `InstrumentedFile` and returns its hooks, or nothing. */
export const ATTACH = "$$attach";

export interface InstrumentedFile extends ElmFile {
  version: string;
  /** In place of the manifest's own. */
  sites: PackedSites;
}

/** The method of a page's `ElmImpact` that gives its recording at once, for `record`. */
export const SNAPSHOT = "$$snapshot";
/** The method that waits until the last message's frame and the workers' records are in that recording. */
export const SETTLED = "$$settled";

export interface Snapshot {
  timeOrigin: number;
  /** Its Elm programs. */
  name: string;
  hasElm: boolean;
  /** Empty until the engine has loaded. */
  base64: string;
  /** How long it took to make. */
  costMs: number;
}

/** The methods that give `record` a page's `RecordedTape`: at once, and with what its workers have. */
export const TAPE_NOW = "$$tapeNow";
export const WHOLE_TAPE = "$$wholeTape";
