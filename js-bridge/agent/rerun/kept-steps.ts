import type { ElmFile } from "../../protocol/hooks.ts";

/** The inputs of one step: enough to run it again. `message` names the Msg that it handles, or for a draw, shows. */
export type Step = { serial: number; file: ElmFile; path: string; message: string } & (
  | { kind: "init"; flags: unknown }
  | { kind: "update"; msg: unknown; model: unknown; result: unknown }
  | { kind: "draw"; model: unknown; previous?: { model: unknown } | undefined }
);

export const MAX_KEPT_STEPS = 128;

/** The latest steps. They stay in the page's memory, and are never part of a profile. */
export class KeptSteps {
  /** Each Msg has a queue of its own, so that a timer's steps do not push out a click's. */
  private readonly queues = new Map<string, Step[]>();
  private count = 0;

  keep(step: Step): void {
    if (step.serial === 0) return;
    const queue = this.queues.get(step.message);
    if (queue) queue.push(step);
    else this.queues.set(step.message, [step]);
    if (++this.count > MAX_KEPT_STEPS) this.dropOne();
  }

  /** By their serials, which rise. */
  all(): Map<number, Step> {
    const steps = [...this.queues.values()].flat().sort((a, b) => a.serial - b.serial);
    return new Map(steps.map((step) => [step.serial, step]));
  }

  clear(): void {
    this.queues.clear();
    this.count = 0;
  }

  /** The oldest of the longest queue. */
  private dropOne(): void {
    let longest: Step[] = [];
    for (const queue of this.queues.values()) if (queue.length > longest.length) longest = queue;
    const dropped = longest.shift()!;
    if (longest.length === 0) this.queues.delete(dropped.message);
    this.count--;
  }
}
