/** What is learned by running the app's code again. A profile keeps these, so add a field only at the end. */
import { type Of, real, struct, text } from "./shapes.ts";

/** The outcome of one Verify. The last four are gains. */
export const Verification = struct("Verification", {
  point: text,
  function: text,
  speedup: real,
  predicted: real,
  measured: real,
  low: real,
  high: real,
});
export type Verification = Of<typeof Verification>;
