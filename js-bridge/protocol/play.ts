/** What the player tells the engine of a tape, and what the engine makes of that. */
import { Difference } from "./evidence.ts";
import { DataPlace, Growths } from "./results.ts";
import { choice, flag, integer, list, type Of, real, struct, text } from "./shapes.ts";

/** What is counted. `src/analysis/work/weights.hpp` says what each is, and what it weighs. */
export const WorkKind = choice("WorkKind", [
  "step",
  "division",
  "virtual",
  "field",
  "native",
  "item",
  "letter",
  "conversion",
  "json",
  "regex",
  "pattern",
  "element",
  "text",
  "attribute",
  "listener",
  "move",
  "markup",
]);
export type WorkKind = Of<typeof WorkKind>;

/** An `animation` is a frame that a subscription was waiting for. */
export const InputKind = choice("InputKind", [
  "start",
  "event",
  "port",
  "sleep",
  "interval",
  "wake",
  "frame",
  "animation",
  "reply",
]);
export type InputKind = Of<typeof InputKind>;

/** One input as a build took it, with all that came during it. */
export const PlayedInput = struct("PlayedInput", {
  kind: InputKind,
  /** The type of an event, or the name of a port. */
  source: text,
  /** When it came in the recording, and for a timer how long that was set for. */
  atMs: real,
  delayMs: real,
  /** How many inputs back the one lies that set its timer, sent its request or asked for its frame. 0 for none. */
  causeAgo: integer,
  /** The name of its first Msg, if any, and whether the model changed. */
  message: text,
  changed: flag,
  crashed: flag,
  /** Whether nothing was waiting for it. */
  unheard: flag,
  /** Whether the build set its timer for another time than the tape has. */
  retimed: flag,
  ms: real,
});
export type PlayedInput = Of<typeof PlayedInput>;

export const LossKind = choice("LossKind", ["none", "start", "port", "target", "read", "question", "request"]);

/** Why a build cannot follow a tape any further. `name` comes from the code, and `detail` may be the app's data. */
export const Loss = struct("Loss", { kind: LossKind, name: text, detail: text });
export type Loss = Of<typeof Loss>;

/** The first difference between two builds. `input` counts from 0. `where` comes from the code, and holds no values. */
export const Parting = struct("Parting", {
  difference: Difference,
  input: integer,
  where: text,
  before: text,
  after: text,
});
export type Parting = Of<typeof Parting>;

/** How playing ended. `losses` has one for each build, and `functions` names the numbers in the counts. */
export const Ending = struct("Ending", {
  functions: list(text),
  losses: list(Loss),
  parting: Parting,
  /** The modules of the runs that were left out, since a build has no such program. */
  leftOut: list(text),
  /** The share by which an action's work may grow. */
  limit: real,
  /** With `growths`, which has one for each build, the figures are also given at this many times the data. */
  scale: real,
  growths: list(Growths),
});
export type Ending = Of<typeof Ending>;

/** What `play` or `check` prints, and the parts of it that decide what happens next. */
export const PlayResult = struct("PlayResult", {
  json: text,
  text,
  markdown: text,
  warnings: list(text),
  /** Sentences, each empty unless a build could not follow the tape, or the two differ. */
  loss: text,
  difference: text,
  /** The actions whose work grew past the limit. */
  grown: list(text),
  /** Taking the second build for the first with a fix: what that gains, and why it is not worth having, if so. */
  gain: text,
  drawback: text,
});
export type PlayResult = Of<typeof PlayResult>;

/** The lists of a tape, the largest first, and the names of the numbers in the counts and the depths. */
export const GrowthSetup = struct("GrowthSetup", {
  places: list(DataPlace),
  functions: list(text),
  definitions: list(text),
});
export type GrowthSetup = Of<typeof GrowthSetup>;

export const Purpose = choice("Purpose", ["none", "count", "time", "time-warm"]);

/** One playing of a tape with some share of each list. It is counted, timed as it comes or with warm code, or there is none left. */
export const Trial = struct("Trial", {
  purpose: Purpose,
  shares: list(real),
  /** How much of all the trials lies before it. */
  progress: real,
});
export type Trial = Of<typeof Trial>;
