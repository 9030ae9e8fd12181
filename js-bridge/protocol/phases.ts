import { choice, type Of } from "./shapes.ts";

/** The parts of the work of Elm's runtime and of the browser. */
export const Phase = choice("Phase", [
  "init",
  "update",
  "subscriptions",
  "draw",
  "view",
  "diff",
  "patch",
  "render",
  // The two parts of render.
  "layout",
  "paint",
  "debugger",
  // The parts of start-up that come before init.
  "parse",
  "flags",
]);
export type Phase = Of<typeof Phase>;
