import { choice, type Of, real, struct, text } from "./shapes.ts";
import type { ExportFormat } from "./types.ts";

/** The formats that the engine writes. A web page is the first of them, wrapped by the bridge. */
export const DataFormat = choice("DataFormat", ["elm-impact", "trace", "speedscope", "collapsed", "coz"]);
export type DataFormat = Of<typeof DataFormat>;

/** How the name of a file in each format ends. */
export const ENDINGS: Record<ExportFormat, string> = {
  "elm-impact": ".elmimpact",
  html: ".html",
  speedscope: ".speedscope.json",
  trace: ".json",
  collapsed: ".folded",
  coz: ".coz",
};

export const FORMATS = Object.keys(ENDINGS) as ExportFormat[];

export const Holder = choice("Holder", ["shown", "recording", "baseline"]);

/** The part of a profile to write. */
export const Extract = struct("Extract", {
  of: Holder,
  /** An empty range is all of the time. */
  startMs: real,
  endMs: real,
  /** 0 for all of it as it is. Otherwise it is condensed for a link, to this share of its tasks up to `point`'s last visit. */
  share: real,
  point: text,
});
export type Extract = Of<typeof Extract>;

/** How `elm-impact report` prints. */
export const ReportStyle = choice("ReportStyle", ["summary", "full", "markdown"]);
export type ReportStyle = Of<typeof ReportStyle>;
