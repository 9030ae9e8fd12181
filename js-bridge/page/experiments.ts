/** An experiment shows in the overlay, and can be cancelled there, whoever began it. */
import { describe } from "../base/problem.ts";
import type { Session } from "../host/session.ts";
import type { Status } from "../protocol/overlay.ts";
import type { Verdict, VerifyOptions } from "../protocol/types.ts";

const NO_REFUSAL = { refusal: "", refusedPoint: "", refusedFunction: "" };

export class Experiments {
  private readonly session: Session;
  private readonly redraw: (frames?: number) => void;
  private running: { progress: number; controller: AbortController } | undefined;
  private refused = NO_REFUSAL;

  constructor(session: Session, redraw: (frames?: number) => void) {
    this.session = session;
    this.redraw = redraw;
  }

  status(): Pick<Status, "verifying" | keyof typeof NO_REFUSAL> {
    return { verifying: this.running?.progress ?? -1, ...this.refused };
  }

  cancel(): void {
    this.running?.controller.abort();
  }

  forgetRefusal(): void {
    this.refused = NO_REFUSAL;
  }

  async verify(options: VerifyOptions): Promise<Verdict> {
    if (this.running) return this.session.verify(options);
    const running = (this.running = { progress: 0, controller: new AbortController() });
    const signal = AbortSignal.any([running.controller.signal, ...(options.signal ? [options.signal] : [])]);
    this.forgetRefusal();
    this.redraw();
    const onProgress = (share: number): void => {
      // Drawing would disturb the runs, so it is kept rare.
      if (Math.floor(share * 10) > Math.floor(running.progress * 10)) this.redraw(1);
      running.progress = share;
      options.onProgress?.(share);
    };
    try {
      return await this.session.verify({ ...options, signal, onProgress });
    } catch (error) {
      const refusal = signal.aborted ? "Verify was cancelled, so nothing was measured." : describe(error);
      this.refused = { refusal, refusedPoint: options.point, refusedFunction: options.function };
      throw error;
    } finally {
      this.running = undefined;
      this.redraw();
    }
  }
}
