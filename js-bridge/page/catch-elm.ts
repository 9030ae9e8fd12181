/** Catches the Elm code of a page, a frame or a worker as it is loaded. */
import type { Agent } from "../agent/agent.ts";
import { Memo } from "../agent/intercept/memo.ts";
import { profileCurrentScript } from "../agent/intercept/script.ts";
import { trapExports } from "../agent/intercept/trap.ts";
import { Problem } from "../base/problem.ts";
import type { Options } from "../host/options.ts";

export interface Catcher {
  isOff: () => boolean;
  complain: (problem: Problem) => void;
  /** Resolves when there is time to prepare for the next load. A worker keeps nothing for that. */
  idle?: Promise<unknown>;
}

export function catchElm({ runtime, recorder, problems }: Agent, options: Options, catcher: Catcher): void {
  if (Object.hasOwn(globalThis, "Elm") && !options.inBundle) {
    catcher.complain(
      new Problem(
        "The elm-impact tag comes after the Elm script, so that script is not profiled.",
        "Move the tag above it, without async or defer.",
      ),
    );
  }
  const memo = catcher.idle && new Memo();
  // A failure to load has been told already.
  catcher.idle?.then(() => recorder.own(() => memo?.prepare())).catch(() => undefined);
  trapExports((path) => {
    if (catcher.isOff() || runtime.instrumentedIsExporting) return undefined;
    try {
      return recorder.own(() => profileCurrentScript(runtime, memo, options, path, (message) => problems.add(message)));
    } catch (error) {
      catcher.complain(Problem.of(error, "The Elm code could not be rewritten"));
      return undefined;
    }
  });
}
