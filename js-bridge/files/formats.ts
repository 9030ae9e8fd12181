import type { ExportFormat } from "../types.ts";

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
