import { choice, type Of } from "./shapes.ts";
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
