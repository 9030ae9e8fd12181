import type { Manifest } from "../rewrite/manifest.ts";

/** One compiled Elm file. */
export interface ElmFile {
  manifest: Manifest;
  /** The script that holds it, as it was, or in base64. Without either it cannot be copied for an experiment. */
  source?: string;
  packedSource?: string;
  /** What a hot reload has in common with the file that it replaces. */
  id?: string;
  /** A URL that opens a function's file, with `{source}` in it. */
  editor?: string;
}

/** The inputs of one update or one draw: enough to run it again. */
export type Step = { file: ElmFile; path: string; model: unknown } & (
  { kind: "update"; message: unknown } | { kind: "draw"; previous: unknown }
);

export const MAX_KEPT_STEPS = 64;

/** The latest steps, by their serials. They stay in the page's memory, and are never part of a profile. */
export class KeptSteps {
  private readonly steps = new Map<number, Step>();

  keep(serial: number, step: Step): void {
    if (serial === 0) return;
    this.steps.set(serial, step);
    if (this.steps.size > MAX_KEPT_STEPS) this.steps.delete(this.steps.keys().next().value!);
  }

  get(serial: number): Step | undefined {
    return this.steps.get(serial);
  }

  serials(): number[] {
    return [...this.steps.keys()];
  }

  clear(): void {
    this.steps.clear();
  }
}
