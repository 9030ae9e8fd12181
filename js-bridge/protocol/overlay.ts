/** What the overlay, which is C++, and the page that hosts it tell each other. */
import { DataFormat } from "./formats.ts";
import { ListingRequest } from "./source.ts";
import { choice, flag, integer, list, type Of, real, struct, text, union } from "./shapes.ts";

export const Panel = choice("Panel", [
  "findings",
  "impact",
  "timeline",
  "flames",
  "functions",
  "source",
  "messages",
  "lazy",
  "traffic",
  "compare",
  "warnings",
  "help",
]);
export type Panel = Of<typeof Panel>;

/** The panels' own settings. Each is off unless a view names it. */
export const Switch = choice("Switch", [
  "inverted",
  "collapse-recursion",
  "fold-libraries",
  "by-calls",
  "by-module",
  "in-order",
  "list-messages",
]);

/** What Impact ranks. */
export const Ranked = choice("Ranked", ["functions", "modules", "phases", "waits"]);

export const Dock = choice("Dock", ["right", "left", "bottom", "top", "float"]);
export type Dock = Of<typeof Dock>;

export const OpenAs = choice("OpenAs", ["profile", "baseline", "merge"]);

/** Something that the user asked for in the overlay, and that only the page can do. */
export const Command = union("Command", {
  pause: {},
  resume: {},
  clear: {},
  undoClear: {},
  hide: {},
  popOut: {},
  outline: { on: flag },
  pointAt: {},
  readSource: { request: ListingRequest },
  dock: { to: Dock },
  copy: { text },
  verify: { point: text, function: text, speedup: real, startMs: real, endMs: real },
  cancelVerify: {},
  tryFix: { id: text },
  undoFix: { id: text },
  inspectAgain: {},
  inspectOnPage: {},
  stopInspecting: {},
  growAgain: {},
  stopGrowing: {},
  watch: { name: text, watched: flag },
  pairPorts: { request: text, reply: text },
  edit: { source: text },
  /** `offset` is the text of the merge's field, as it was typed. */
  open: { as: OpenAs, offset: text },
  closeFile: {},
  cancelOpen: {},
  swap: {},
  moveMerged: { name: text, offset: text },
  unmerge: { name: text },
  save: { format: DataFormat },
  savePage: {},
  saveTape: {},
  copyLink: {},
  dismissNotice: {},
  pin: {},
  unpin: {},
  acceptBaseline: {},
  declineBaseline: {},
});
export type Command = Of<typeof Command>;

/** What the page tells the overlay before it is drawn. */
export const Status = struct("Status", {
  paused: flag,
  /** From 0 to 1 while Verify runs, and otherwise negative. */
  verifying: real,
  /** From 0 to 1 while a file is read or written, and otherwise negative. */
  progress: real,
  /** What is being done, or how the latest thing went. */
  notice: text,
  canCancel: flag,
  /** A baseline that the user may take. */
  offer: text,
  /** From 0 to 1 while findings are being made, and otherwise negative. */
  inspecting: real,
  /** Whether the user has stopped that, and whether some of it was left undone since it would hold up the app. */
  inspectingIsStopped: flag,
  wantsPage: flag,
  /** The ids of the findings whose fixes can be put into the app, and of those that are in it. */
  triable: list(text),
  tried: list(text),
  /** The titles of the `tried` ones, whose findings may have been cleared. */
  triedTitles: list(text),
  /** From 0 to 1 while the tape is played on less data, and otherwise negative. Why that gave nothing, if so. */
  growing: real,
  growthFailure: text,
  canLink: flag,
  /** Whether there is an editor to open, a tape that would play, and room on the page beside the overlay. */
  canEdit: flag,
  canTape: flag,
  hasRoom: flag,
  /** Whether draws are outlined on the page, and whether the user is pointing at its elements. */
  outlining: flag,
  pointing: flag,
  poppedOut: flag,
  /** Whether this is the viewer, which has no app and no page around it. */
  standalone: flag,
});
export type Status = Of<typeof Status>;

/** The overlay's `View`, by names. An empty range is all of the time. */
export const Chosen = struct("Chosen", {
  panel: Panel,
  point: text,
  target: text,
  startMs: real,
  endMs: real,
  action: text,
  finding: text,
  speedup: real,
  self: flag,
  together: list(text),
  ranked: Ranked,
  scale: real,
  zoomStartMs: real,
  zoomEndMs: real,
  flameFrom: real,
  flameTo: real,
  focus: text,
  switches: list(Switch),
});
export type Chosen = Of<typeof Chosen>;

export const Cursor = choice("Cursor", ["default", "pointer"]);

/** A text field, which the page covers with a real one. Its hint is its name, and its place is in CSS pixels. */
export const Field = struct("Field", {
  hint: text,
  text,
  x: real,
  y: real,
  width: real,
  height: real,
  takesFocus: flag,
});
export type Field = Of<typeof Field>;

/** A field's new text. `step` is 1 for Enter, -1 for Shift+Enter, and otherwise 0. */
export const Typed = struct("Typed", { hint: text, text, step: integer });
export type Typed = Of<typeof Typed>;

/** What came of drawing the overlay once. */
export const Drawn = struct("Drawn", {
  /** Whether it must be drawn again, even without input. */
  again: flag,
  commands: list(Command),
  /** The part of the title bar that drags the window, in CSS pixels. */
  gripWidth: integer,
  gripHeight: integer,
  cursor: Cursor,
  dark: flag,
  panel: Panel,
  /** The selected function. */
  target: text,
  /** Whether estimates for more data are in view. */
  showsGrowth: flag,
  fields: list(Field),
});
export type Drawn = Of<typeof Drawn>;

export const SpokenFinding = struct("SpokenFinding", { id: text, title: text, paragraphs: list(text), patch: text });

/** The verdicts and findings as plain text, for those who cannot read a canvas. */
export const Spoken = struct("Spoken", { verdicts: list(text), findings: list(SpokenFinding) });
export type Spoken = Of<typeof Spoken>;
