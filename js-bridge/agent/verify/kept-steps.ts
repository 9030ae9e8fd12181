import type { ElmFile } from "../../protocol/hooks.ts";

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
