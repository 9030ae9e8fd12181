/** Catches the Elm code of a page, a frame or a worker as it is loaded, and tells of any that it cannot profile. */
import type { Agent } from "../agent/agent.ts";
import { inPlainScript, watchForElm } from "../agent/intercept/onset.ts";
import { outOfReach, profileCurrentScript } from "../agent/intercept/script.ts";
import { ExportTrap, globalPrograms } from "../agent/intercept/trap.ts";
import { Problem, ROUTES } from "../base/problem.ts";
import type { Options } from "../host/options.ts";

export interface Catcher {
  isOff: () => boolean;
  complain: (problem: Problem) => void;
}

const IN_PAGE = typeof document !== "undefined";

export function catchElm(agent: Agent, options: Options, catcher: Catcher): void {
  const { runtime, recorder } = agent;
  let hasComplained = false;
  const complain = (problem: Problem): void => {
    hasComplained = true;
    catcher.complain(problem);
  };
  if (globalPrograms().length > 0 && !options.inBundle) {
    complain(
      new Problem(
        "The elm-impact tag comes after the Elm script, so that script is not profiled.",
        "Move the tag above it, without async or defer.",
      ),
    );
  }

  const trap = new ExportTrap({
    missed: () => complain(outOfReach()),
    replace(path) {
      try {
        return recorder.own(() => profileCurrentScript(runtime, options, path));
      } catch (error) {
        complain(Problem.of(error, "The Elm code could not be rewritten"));
        return undefined;
      }
    },
  });
  const awaitExport = (): void => {
    runtime.startUp.noteScript();
    trap.set();
  };
  watchForElm(
    () => recorder.isOwning,
    () => {
      if (runtime.takeInstrumented() || catcher.isOff()) return;
      if (IN_PAGE && !inPlainScript()) complain(outOfReach());
      else awaitExport();
    },
  );

  // A minifier may drop the line by which a file is noticed. Its programs then show up in `Elm` unannounced.
  const lookForMissed = (): void => {
    const missed = hasComplained || catcher.isOff() ? [] : globalPrograms().filter((one) => !runtime.programs.has(one));
    if (missed.length === 0) return;
    complain(
      new Problem(
        `The Elm code of ${missed.join(", ")} is not profiled: it is minified, or it was loaded out of the tag's sight.`,
        `Profile a build that is not minified (--optimize alone is fine). ${ROUTES}`,
      ),
    );
  };
  agent.beforeBatch.push(lookForMissed);
  if (IN_PAGE) for (const type of ["load", "DOMContentLoaded"]) document.addEventListener(type, lookForMissed, true);
}
