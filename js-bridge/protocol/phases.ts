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
]);
export type Phase = Of<typeof Phase>;
