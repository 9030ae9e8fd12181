/** What the lab sees when it runs kept steps again. It only gathers: the rules in `src/advice` judge. */
import { Recipe } from "./results.ts";
import { choice, flag, integer, list, type Of, real, struct, text } from "./shapes.ts";

/** What the engine wants inspected for one point. Steps are given by their serials, oldest first. */
export const Plan = struct("Plan", {
  steps: list(integer),
  /** Every kept step of the point's Msg. Looking at their results takes no second run. */
  messages: list(integer),
  /** The app's functions that ran in `steps`. */
  functions: list(text),
  /** Those of packages that did. */
  libraries: list(text),
  /** Whether the page's layout must be timed. */
  wantsLayout: flag,
  /** Whether the browser's rendering takes long enough to look for parts of the page that it could skip. */
  rendersLong: flag,
  obstacle: text,
  /** The ids of the fixes that were in force in those steps, with spaces between them. */
  fixes: text,
  /** For the start-up: its costly constants, and all its steps until the first screen was whole. */
  constants: list(text),
  firstScreen: list(integer),
  /** Whether all recorded steps are so short that running any of them again holds nobody up. */
  isQuick: flag,
});
export type Plan = Of<typeof Plan>;

/**
 * What the code shows could go wrong with a fix, on inputs that nobody has tried:
 * - `controlled-field`: the view sets a field's `value` or `checked`, which Elm restores only when it diffs the field.
 * - `unheard-field`: the same, but no such field that it showed has a handler for what is typed or ticked.
 * - `focus-in-branch`: another branch shows something that can hold the focus in the same place.
 * - `unstable-key`: all that tells the rows apart can be changed by the app.
 * - `hover-option`: the view has `mouseOver` styles, and a lazy elm-ui view ignores `forceHover` and `noHover`.
 * - `rows-in-place`: an element around a list's rows might change their layout or styles.
 */
export const Hazard = choice("Hazard", [
  "none",
  "controlled-field",
  "unheard-field",
  "focus-in-branch",
  "unstable-key",
  "hover-option",
  "rows-in-place",
]);
export type Hazard = Of<typeof Hazard>;

/** The first way in which two versions of a program behaved differently. */
export const Difference = choice("Difference", [
  "none",
  "model",
  "commands",
  "subscriptions",
  "dom",
  "events",
  "styles",
  "fields",
  "focus",
  "keys",
  "crash",
]);
export type Difference = Of<typeof Difference>;

/** A value that a call's result depends on: a variable, a field of one, or something that is worked out from those. */
export const Dependency = struct("Dependency", {
  /** The share of the calls in which it was one that had been seen before. */
  same: real,
  /** Whether it is a variable at the call, and whether it would have to be worked out there. */
  isSource: flag,
  isLifted: flag,
  /** The values that are made from it, by their places in the graph. -1 is the result itself. */
  feeds: list(integer),
});
export type Dependency = Of<typeof Dependency>;

/** `most` is how many inputs a fix can take. */
export const Dependencies = struct("Dependencies", { values: list(Dependency), most: integer });
export type Dependencies = Of<typeof Dependencies>;

/** Values that stand between all the sources and the result, if enough of them stay the same. */
export const Cut = struct("Cut", { exists: flag, values: list(integer) });
export type Cut = Of<typeof Cut>;

/** A place in the code where work may be wasted. Every piece of evidence is about one. */
export const Candidate = struct("Candidate", {
  /** Its number in this inspection. */
  key: integer,
  /** The function to name in a finding. */
  function: text,
  recipe: Recipe,
  /** One of the steps in which it was seen, and how many like it were inspected. */
  step: integer,
  steps: integer,
  /** The share of those steps' time in Elm that would go away. */
  share: real,
  /** The keys of the candidates whose removal would take most of this one's time with it. */
  within: list(integer),
  treatable: flag,
  hazard: Hazard,
  /** Whether its inputs are read through a function that is passed around, whose callers no patch can follow. */
  isIndirect: flag,
});
export type Candidate = Of<typeof Candidate>;

/** A view that was built again from the inputs that it had in the draw before. */
export const Rebuilt = struct("Rebuilt", {
  candidate: Candidate,
  /** In one draw, on average. */
  calls: real,
  unchanged: real,
  /** Whether the call is of one of the app's functions, rather than markup written in place. */
  isNamed: flag,
  /** With the hazard `unheard-field`, whether it has `focus-in-branch` too. */
  sharesFocus: flag,
  /** The `let` value that it is written in, if any. */
  variable: text,
});
export type Rebuilt = Of<typeof Rebuilt>;

export const Novelty = choice("Novelty", [
  "built",
  "record",
  "lambda",
  "partial",
  "literal",
  "unread-field",
  "changed",
]);
export type Novelty = Of<typeof Novelty>;

/** A lazy view that ran although nothing that it reads had changed or, if that has `changed`, one that always ran. */
export const LazyMiss = struct("LazyMiss", {
  candidate: Candidate,
  calls: real,
  needless: real,
  /** From 1. 0 is the function. */
  argument: integer,
  /** The field of that argument that was new, if it is a record and the field's name is known. */
  field: text,
  novelty: Novelty,
  /** The function that `built` the new value, and the definition in which that happened. Either may be unknown. */
  maker: text,
  madeIn: text,
});
export type LazyMiss = Of<typeof LazyMiss>;

export const Movement = choice("Movement", ["added", "removed", "reordered"]);

/** An unkeyed list whose items changed places. `tag` is that of its element, if that is plain `Html`. */
export const Shift = struct("Shift", {
  candidate: Candidate,
  rows: real,
  moved: real,
  movement: Movement,
  tag: text,
  /** Whether a row can hold the focus, or typed text that the model does not. */
  holdsState: flag,
});
export type Shift = Of<typeof Shift>;

/** A call that was made again with the same inputs: within one step, or `acrossSteps`. */
export const Repeat = struct("Repeat", {
  candidate: Candidate,
  acrossSteps: flag,
  calls: real,
  /** How many places in the code make them. */
  places: integer,
  /** How many of them were looked at, from the first on, and how many different inputs those had. */
  noted: real,
  distinct: real,
  isConstant: flag,
  callsOwnCode: flag,
  inView: flag,
  /** Whether it is in the function that `List.sortBy` or `List.sortWith` is given. */
  inSort: flag,
  /** Whether the inputs that differ between the calls hold a function, of which no key can be made. */
  variesByFunction: flag,
});
export type Repeat = Of<typeof Repeat>;

/** A named parser that read the same text again, since the `alternatives` around it begin alike. */
export const Reparse = struct("Reparse", { candidate: Candidate, alternatives: list(text), calls: real, places: real });
export type Reparse = Of<typeof Reparse>;

/** `==` on `Char`s, which only a dev build boxes. */
export const BoxedChars = struct("BoxedChars", { candidate: Candidate, calls: real });
export type BoxedChars = Of<typeof BoxedChars>;

/**
 * A `let` value, an argument, a part of a record or tuple, the items that `List.map` made, what goes into a handler's
 * Msg, or a view in a part of the page that is not displayed.
 */
export const UnusedForm = choice("UnusedForm", ["let", "argument", "part", "items", "handler", "hidden"]);

/** A value that was worked out and then not looked at. */
export const Unused = struct("Unused", {
  candidate: Candidate,
  made: integer,
  used: integer,
  form: UnusedForm,
  /** The variable's name, the function that takes the argument or drops the items, or the field's name if it is known. */
  name: text,
});
export type Unused = Of<typeof Unused>;

/** One collection that was walked again and again. `recipe.callee` walks it. */
export const Scan = struct("Scan", {
  candidate: Candidate,
  calls: real,
  length: real,
  /** Whether the loop itself changes it. */
  grows: flag,
  /** Whether a call gives a list, and so may pick several items. */
  givesList: flag,
  /** Whether it is made of no variable. */
  isConstant: flag,
});
export type Scan = Of<typeof Scan>;

export const Idle = struct("Idle", {
  candidate: Candidate,
  /** Of the kept messages, those that left the model equal, and of those, the ones that sent a command. */
  total: integer,
  unchanged: integer,
  commanding: integer,
});
export type Idle = Of<typeof Idle>;

export const Sheets = struct("Sheets", {
  candidate: Candidate,
  tags: integer,
  /** How many different sheets there are, and how many of those another inspected draw did not have. */
  distinct: integer,
  novel: integer,
  fromLazy: flag,
});
export type Sheets = Of<typeof Sheets>;

/** The whole of a draw. The candidate is its longest list or, with the edit `contain`, the many blocks that fill it. */
export const Tree = struct("Tree", {
  candidate: Candidate,
  nodes: integer,
  /** The rows or blocks, and the nodes in them. */
  rows: integer,
  inList: integer,
  /** Text nodes that follow another, and so could be part of it. */
  splitTexts: integer,
});
export type Tree = Of<typeof Tree>;

/** A top-level constant that the first screen did not use. */
export const Eager = struct("Eager", { candidate: Candidate });
export type Eager = Of<typeof Eager>;

export const Evidence = struct("Evidence", {
  rebuilt: list(Rebuilt),
  misses: list(LazyMiss),
  shifts: list(Shift),
  repeats: list(Repeat),
  unused: list(Unused),
  scans: list(Scan),
  idle: list(Idle),
  sheets: list(Sheets),
  trees: list(Tree),
  /** What laying out all of the app's DOM once takes, if the plan asked for that. Otherwise 0. */
  layoutMs: real,
  eager: list(Eager),
  /** One of the functions that ran, which uses `Browser.Dom`. */
  domUser: text,
  reparses: list(Reparse),
  chars: list(BoxedChars),
  /** A definition that sends the point's Msg, if one is known. */
  sender: text,
  /** The fix for the one handler that both makes that Msg and stops its event, if there is such a handler. */
  stopper: Recipe,
});
export type Evidence = Of<typeof Evidence>;

/** The next candidate to prove, with any that go `along`. Its key is negative if there is none left. */
export const NextCandidate = struct("NextCandidate", {
  candidate: Candidate,
  withTreatment: flag,
  along: list(Candidate),
  /** Steps of the action's other Msgs that run the same code or, for a fix that merges steps, a burst of those. */
  steps: list(integer),
});
export type NextCandidate = Of<typeof NextCandidate>;

/** In milliseconds. `elm` is update, or view with its lazy views. The last two are 0 unless the DOM would change. */
export const StepTimes = struct("StepTimes", { elm: real, diff: real, patch: real, layout: real });
export type StepTimes = Of<typeof StepTimes>;

/** One step, run as it is and with the treatment. */
export const TimedPair = struct("TimedPair", { round: integer, step: integer, control: StepTimes, treated: StepTimes });
export type TimedPair = Of<typeof TimedPair>;

export const Timings = struct("Timings", { pairs: list(TimedPair) });
export type Timings = Of<typeof Timings>;

/** What the Elm source adds to a recipe. Everything is empty where it could not be read. */
export const Located = struct("Located", {
  file: text,
  line: integer,
  inputs: list(text),
  /** The constructor around a view's result, as in `type Block msg = Block (Html msg)`, which `--optimize` hides. */
  wrapper: text,
  /** Whether a patch can be written. */
  isMechanical: flag,
});
export type Located = Of<typeof Located>;

/** Why a patch that could be written is not given, or is given without having been compiled. */
export const PatchTrouble = choice("PatchTrouble", ["none", "no-compiler", "project-fails", "patch-fails"]);
export type PatchTrouble = Of<typeof PatchTrouble>;

export const Patched = struct("Patched", { located: Located, patch: text, trouble: PatchTrouble });
export type Patched = Of<typeof Patched>;

/** What one of each `WorkKind` weighs, in steps. */
export const Weights = struct("Weights", { ofKinds: list(real) });
export type Weights = Of<typeof Weights>;

/** A fix's behaviour, and one round of its steps in units of work. There is none of that for a fix that acts on the DOM. */
export const Counted = struct("Counted", { difference: Difference, work: list(TimedPair) });
export type Counted = Of<typeof Counted>;

/** With a `difference`, or if it saves too little `work`, nothing was timed. Otherwise, without `pairs`, the gain is a bound. */
export const Proof = struct("Proof", {
  pairs: list(TimedPair),
  difference: Difference,
  work: list(TimedPair),
  located: Located,
  /** Of several candidates, the keys of those that were left out, since no patch can be written for them. */
  unwritten: list(integer),
});
export type Proof = Of<typeof Proof>;

/** All that one finding changes. */
export const Recipes = struct("Recipes", { all: list(Recipe) });
export type Recipes = Of<typeof Recipes>;

/** A point is inspected once for each action that it is part of. */
export const PointToInspect = struct("PointToInspect", { name: text, action: text, visits: integer });
export type PointToInspect = Of<typeof PointToInspect>;
export const Agenda = struct("Agenda", { points: list(PointToInspect) });
export type Agenda = Of<typeof Agenda>;
