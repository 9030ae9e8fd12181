/** How a file that was instrumented ahead of time finds the profiler. */
import { version } from "../../../package.json";
import { Problem } from "../../base/problem.ts";
import { ATTACH, type Hooks, type InstrumentedFile } from "../../protocol/hooks.ts";
import { unpackSites } from "../../protocol/manifest.ts";
import type { Runtime } from "./index.ts";

export function acceptInstrumented(api: object, runtime: Runtime, complain: (problem: Problem) => void): void {
  const attach = ({ sites, ...file }: InstrumentedFile): Hooks | undefined => {
    runtime.noteInstrumented();
    try {
      if (file.version === version)
        return runtime.attach({ ...file, manifest: { ...file.manifest, sites: unpackSites(sites) } });
      throw new Problem(
        `The Elm code was instrumented by elm-impact ${file.version}, and this is ${version}.`,
        "Instrument it again.",
      );
    } catch (error) {
      complain(Problem.of(error, "The Elm code could not be attached"));
      return undefined;
    }
  };
  Object.defineProperty(api, ATTACH, { value: attach });
}
