/** What is learned by running the app's code again. A profile keeps these, so add a field only at the end. */
import { choice, flag, integer, list, type Of, real, struct, text } from "./shapes.ts";

/** The outcome of one Verify: four gains, and the range that it was about, which is empty for all. */
export const Verification = struct("Verification", {
  point: text,
  function: text,
  speedup: real,
  predicted: real,
  measured: real,
  low: real,
  high: real,
  startMs: real,
  endMs: real,
});
export type Verification = Of<typeof Verification>;

export const ViewLibrary = choice("ViewLibrary", ["none", "html", "elm-ui", "elm-css"]);
export type ViewLibrary = Of<typeof ViewLibrary>;

/**
 * What a fix does. `lab/fixes` makes a treatment of each but `none`, and `node/source/edits` makes a patch of those
 * that are mechanical.
 */
export const Edit = choice("Edit", [
  "none",
  "lazy",
  "unlazy",
  "keyed",
  "hoist",
  "defer",
  "set",
  "remember",
  "keep",
  "keep-equal",
  "defer-part",
  "defer-items",
  "index",
  "skip-draws",
  "share-sheets",
  "union",
  "defer-handler",
  "contain",
  "case",
  "group",
  "cons",
  "tail-call",
  "omit-hidden",
  "parse-once",
  "propagate",
  "batch",
]);
export type Edit = Of<typeof Edit>;

/** Elm 0.19.1 writes a record's fields in alphabetical order, and 0.19.3 the shortest first. */
export const FieldOrder = choice("FieldOrder", ["unknown", "alphabetical", "by-length"]);
export type FieldOrder = Of<typeof FieldOrder>;

/** A further call that a fix changes. One that makes a single row of a list has the row's item in `variable`. */
export const OtherCall = struct("OtherCall", { holder: text, callee: text, ordinal: integer, variable: text });
export type OtherCall = Of<typeof OtherCall>;

/** One place of a small value through which a change matters. The fix works it out before the call, and passes it. */
export const Lifted = struct("Lifted", {
  /** The full names of the functions that lead from the call to it. None if it is written in the holder. */
  route: list(text),
  /** In the compiled code, where each call of the route begins and ends, and then the value itself. */
  offsets: list(integer),
  mentions: list(text),
  /** `Bool`, `Int`, `Float`, `String`, `Char`, `Maybe`, `List`, `Dict` or `Set`, if the values showed that. */
  valueType: text,
  /** If a collection is read under an `if`, how many of those out, from 1. It is then passed as empty unless it is read. */
  guard: integer,
});
export type Lifted = Of<typeof Lifted>;

/** Where a fix goes and what it does, in names alone. Both its treatment and its patch are made from this. */
export const Recipe = struct("Recipe", {
  edit: Edit,
  /** The top-level definition that holds the call, and the function that is called: full Elm names. */
  holder: text,
  callee: text,
  /** Which of the holder's calls of that function it is, in the compiled code. */
  ordinal: integer,
  /** The names in the call. The compiler reorders code, so these tell which call it is in the source. */
  mentions: list(text),
  /** Whether it is the function that `List.map` is given, and so is called for each item. */
  eachItem: flag,
  library: ViewLibrary,
  /** For each argument, whether the fix passes it as it is. The others are worked out from `inputs`. */
  kept: list(flag),
  /** Variables, or fields of them: `model.items`. For `keyed`, the field of an item that is its key. For `defer`, the function that takes the value.
   * For `omit-hidden`, the values of `class` that hide. For `parse-once`, the parsers. */
  inputs: list(text),
  /** `let` values that the fix moves. */
  moved: list(text),
  /** False where `--optimize` has renamed the fields in `inputs`. */
  fieldsAreNamed: flag,
  /** `Int` or `String`, for the keys of a list or the members of a set, if the values showed that. */
  keyType: text,
  others: list(OtherCall),
  /** For `keyed`, the JavaScript fields that lead from an item to its key. */
  keyPath: list(text),
  /** Under `--optimize`, `inputs` gives the key's field by its place in this order. */
  fieldOrder: FieldOrder,
  /** Whether the code that is moved could crash or never end, so that it must stay behind the conditions around it. */
  guarded: flag,
  /** With `eachItem`, how many arguments the map adds: 2 for `List.indexedMap`. */
  itemArguments: integer,
  /** Each different value of these is one of `inputs`, in brackets. */
  lifted: list(Lifted),
  /** With `eachItem`, whether the `List.map` that made the items moves inside `lazy` too. */
  fused: flag,
  /** For `contain`, an element's usual height in pixels. */
  height: integer,
  /** For `lazy`, whether it also skips fields that have a `value` or `checked`, and no handler for a change of it. */
  skipsFields: flag,
  /** For `lazy` on a list of rows, the function of the element that they are spliced into. They get one of their own. */
  group: text,
  /** The places among that element's attributes of those that the new one needs too. */
  spacings: list(integer),
});
export type Recipe = Of<typeof Recipe>;

/** `unchecked` is a patch that no compiler could be asked about. */
export const PatchState = choice("PatchState", ["none", "waiting", "compiled", "unchecked"]);

/** Wasted work, and what to do about it. `Finding` in `types.ts` is what users get of it. */
export const StoredFinding = struct("StoredFinding", {
  id: text,
  kind: text,
  point: text,
  function: text,
  /** Empty if it is not known. */
  file: text,
  line: integer,
  gain: real,
  /** Half the width of the gain's 95% interval, if it is proven. */
  margin: real,
  /** The point's mean latency or period. */
  beforeMs: real,
  proven: flag,
  /** Whether the point is the start-up, which comes once and so ranks after the others. */
  once: flag,
  title: text,
  evidence: text,
  fix: text,
  /** The ids of better findings that save some of the same time. */
  overlaps: list(text),
  recipe: Recipe,
  /** It holds source text, so it is never saved. Nor are its state and the note that explains that. */
  patch: text,
  patchState: PatchState,
  patchNote: text,
  /** Whether the fix behaved as the app does in all the inspected steps. */
  compared: flag,
  /** How the app would behave differently, if the fix does not preserve that. */
  changes: text,
  /** The action whose visits were inspected, if any, with its mean and what the fix gains of that. */
  action: text,
  actionMs: real,
  actionGain: real,
  /** The fixes of further views that are part of it, each of which would gain too little alone. */
  along: list(Recipe),
  /** The work that it saves in one of each kind of its steps. That orders findings which the clock cannot tell apart. 0 if it was not counted. */
  savedWork: real,
  /** For one that is given though it gains little today, what more data would make of its waste. */
  outlook: text,
  /** Whether its action has come only once, and not from a person. It then ranks after those that recur. */
  isStray: flag,
});
export type StoredFinding = Of<typeof StoredFinding>;

/** The folder of `elm.json`, from the folder that `record` saved the profile in. */
export const ProjectPlace = struct("ProjectPlace", { folder: text });

/** How quick the recording machine was: the nanoseconds of one turn of the loop in `calibrate.ts`. */
export const MachinePace = struct("MachinePace", { turnNs: real });

/** A candidate that did not become a finding. */
export const PassedOver = struct("PassedOver", { function: text, kind: text, reason: text });

/** That a point has been searched for waste, or why it could not be. */
export const Inspection = struct("Inspection", {
  point: text,
  steps: integer,
  obstacle: text,
  passedOver: list(PassedOver),
  action: text,
});
export type Inspection = Of<typeof Inspection>;

/** How often one function called another, itself or through a library that has no probes. */
export const CallCount = struct("CallCount", { caller: text, callee: text, count: real });
export type CallCount = Of<typeof CallCount>;

/** What became of the nodes that one view function made, apart from those of the view functions that it called. */
export const ViewWork = struct("ViewWork", {
  function: text,
  /** In the DOM. */
  built: real,
  removed: real,
  patched: real,
  /** Virtual nodes that were made again and compared, and changed nothing. */
  unchanged: real,
});
export type ViewWork = Of<typeof ViewWork>;

/**
 * One call in the code: how often it was made in a step, and its `share` of the update, or of the view and diff.
 * `ofHolder` is its part of its definition's time, without the other calls that are written inside it.
 */
export const CallCost = struct("CallCost", { call: Recipe, inDraw: flag, count: real, share: real, ofHolder: real });
export type CallCost = Of<typeof CallCost>;

/** What was counted when the latest visit of a point was run again. `nodes` is the size of the DOM that it left. */
export const Census = struct("Census", {
  point: text,
  nodes: integer,
  calls: list(CallCount),
  views: list(ViewWork),
  costs: list(CallCost),
});
export type Census = Of<typeof Census>;

/** A point's median in one of the runs that `record --repeat` made. */
export const RunResult = struct("RunResult", { point: text, ms: real });
export type RunResult = Of<typeof RunResult>;

/** Why a part of the recording is missing: a file was cut short, or `record` was stopped. No gate passes such a profile. */
export const Gap = struct("Gap", { reason: text });

export const Order = choice("Order", ["constant", "log", "linear", "n-log-n", "quadratic", "cubic", "worse"]);

/** A quantity at x times today's data: the factors of 1, ln x, x, x ln x, x² and x³. */
export const Fit = struct("Fit", { order: Order, terms: list(real) });

/** A list on a tape, such as `GET /api/orders: items`, and its length. The name has only words of the app's code. */
export const DataPlace = struct("DataPlace", { name: text, items: integer });
export type DataPlace = Of<typeof DataPlace>;

export const FunctionGrowth = struct("FunctionGrowth", { name: text, work: Fit });

export const MeasuredWork = struct("MeasuredWork", { scale: real, work: real });

/** How one action's work grows with the data. All figures are for one visit. */
export const Growth = struct("Growth", {
  action: text,
  /** Why it has no figures, if so. */
  obstacle: text,
  /** What it grows with. Sizes are told in items of the first. */
  places: list(DataPlace),
  measured: list(MeasuredWork),
  work: Fit,
  /** The usual distance of a measured value from its fit, as a share. */
  doubt: real,
  /** Those that do most of the work, today or with more data. */
  functions: list(FunctionGrowth),
  /** Of script: today, and for each unit of work once the JIT has compiled it. */
  ms: real,
  msPerWork: real,
  /** In the DOM afterwards. */
  nodes: Fit,
  /** A recursion that deepens with the data, the `andThen` that it goes through if any, and the scale that fills Chromium's stack before its JIT helps. */
  recursion: text,
  through: text,
  overflowScale: real,
  /** The id of a finding for what grows fastest, and its fix in words. */
  finding: text,
  fix: text,
});

export const Growths = struct("Growths", { all: list(Growth) });
export type Growths = Of<typeof Growths>;
