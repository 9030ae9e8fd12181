/** How Elm's debugger wraps a program under `--debug`. */
import type { Program } from "../../protocol/hooks.ts";
import { isObject } from "./elm.ts";

export const DRAWS_TWICE =
  "Elm's debugger follows each Msg with one of its own, so the view runs twice for each key: both runs are in these times and counts. Build without --debug for what your users get.";

/** The app's own Msg in what a program was sent. Nothing for the debugger's messages. */
export function appMessageIn({ debugged }: Program, sent: unknown): { msg: unknown } | undefined {
  if (!debugged) return { msg: sent };
  return isObject(sent) && sent["$"] === "UserMsg" ? { msg: sent["a"] } : undefined;
}

/** Whether one of the debugger's own messages shows another model than the latest. */
export const isTimeTravel = (sent: unknown): boolean =>
  isObject(sent) && /^(Jump|SliderJump|Up|Down|Upload)$/.test(String(sent["$"]));
