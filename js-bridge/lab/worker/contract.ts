/** What passes between a page and the worker that its lab runs in. */
import type { Step, Turn } from "../../agent/steps/kept-steps.ts";
import type { ElmFile, Source } from "../../protocol/hooks.ts";
import type { ProbeSite } from "../../protocol/manifest.ts";
import type { EntryOf, Sparse } from "../../protocol/tape.ts";
import type { Inspector, Job } from "../inspect/inspection.ts";
import type { PageAccess } from "../run/stage.ts";

/** A kept step without its values, which the worker gets from the tape. */
export type Sketch = Pick<Step, "serial" | "kind" | "path" | "message" | "turn"> & { previous: Turn | undefined };

export interface OfWorker extends Inspector {
  /** The file comes without its sites, which would take too long to send at once. */
  load: (file: Source & Pick<ElmFile, "manifest" | "letters">, head: EntryOf<"run">) => Promise<void>;
  addSites: (sites: ProbeSite[]) => void;
  addEntries: (entries: Sparse[]) => void;
  /** Begins an inspection, in place of any other. `turns` are all that a step needs now, or may need later. */
  begin: (job: Job, steps: Sketch[], turns: Turn[], hasPage: boolean) => Promise<void>;
  end: () => void;
}

export interface OfPage extends PageAccess {
  progress: (share: number) => void;
}

/** The worker cannot do what the page could. */
export class Astray extends Error {
  override name = "ElmImpactAstray";

  /** By its name, since it may come from a frame. */
  static is(error: unknown): error is Astray {
    return (error as Partial<Error> | undefined)?.name === "ElmImpactAstray";
  }

  /** Of an error of the worker's. The page's stack has room for twice a worker's recursion. */
  static reasonOf(error: unknown): string {
    const { name = "", message = "" } = error as Partial<Error>;
    if (Astray.is(error)) return message;
    return /^(Range|Internal)Error$/.test(name)
      ? "Its recursion is too deep for a worker."
      : "It does not run in a worker.";
  }
}
