/** Keeps the estimates for more data up to date with what the user does, while the overlay shows them. */
import { now, sleep } from "../base/clock.ts";
import { describe } from "../base/problem.ts";
import { IDLE_MS } from "../host/job-queue.ts";
import type { Session } from "../host/session.ts";
import { savingJobOf } from "../host/tapes/saving.ts";
import type { Status } from "../protocol/overlay.ts";
import { growInWorker } from "./own-workers.ts";

export interface GrowerOwner {
  /** Some function grows so fast that its fix is worth looking for, however little it gains today. */
  foundRising: () => void;
  changed: () => void;
}

export class AutoGrower {
  readonly status: Pick<Status, "growing" | "growthFailure"> = { growing: -1, growthFailure: "" };
  private readonly session: Session;
  private readonly owner: GrowerOwner;
  private isWanted = false;
  private isStopped = false;
  private running: AbortController | undefined;
  /** The time of the latest input that the estimates are of. */
  private seenUntil: number | undefined;

  constructor(session: Session, owner: GrowerOwner) {
    this.session = session;
    this.owner = owner;
  }

  setWanted(isWanted: boolean): void {
    this.isWanted = isWanted;
    if (isWanted) this.look();
    else this.running?.abort();
  }

  stop(): void {
    this.isStopped = true;
    this.status.growthFailure = "Stopped. Nothing is estimated until you ask again.";
    this.running?.abort();
  }

  growAgain(): void {
    this.isStopped = false;
    this.forget();
  }

  forget(): void {
    this.seenUntil = undefined;
    this.look();
  }

  private get lastInput(): number {
    return this.session.realms.latest("lastInput");
  }

  private look(): void {
    if (!this.isWanted || this.isStopped || this.running || this.seenUntil === this.lastInput) return;
    const { signal } = (this.running = new AbortController());
    Object.assign(this.status, { growing: 0, growthFailure: "" });
    this.owner.changed();
    this.grow(signal)
      .catch((error: unknown) => {
        if (signal.aborted) this.seenUntil = undefined;
        else this.status.growthFailure = `There is no estimate. ${describe(error)}`;
      })
      .finally(() => {
        this.running = undefined;
        this.status.growing = -1;
        this.owner.changed();
      });
  }

  private async grow(stopping: AbortSignal): Promise<void> {
    const { jobs, realms } = this.session;
    // The worker's times would suffer from the app's, and the app's from the worker's.
    while (now() - this.lastInput < IDLE_MS) await sleep(IDLE_MS);
    this.seenUntil = this.lastInput;
    const progress = (share: number): void => {
      this.status.growing = share;
      this.owner.changed();
    };
    const growths = await jobs.run({ signal: stopping }, async (_, signal) => {
      const { runs } = savingJobOf(await realms.tapes(), true);
      signal.throwIfAborted();
      return growInWorker(runs, { signal, progress });
    });
    const { module, engine, call } = await this.session.access();
    call(() => module.setGrowths(engine, growths));
    if (call(() => module.hasRising(growths))) this.owner.foundRising();
  }
}
