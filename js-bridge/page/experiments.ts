/** An experiment shows in the overlay, and can be cancelled there, whoever began it. */
import type { Session } from "../host/session.ts";
import type { Verdict, VerifyOptions } from "../protocol/types.ts";

export class Experiments {
  private readonly session: Session;
  private readonly redraw: (frames?: number) => void;
  private running: { progress: number; controller: AbortController } | undefined;

  constructor(session: Session, redraw: (frames?: number) => void) {
    this.session = session;
    this.redraw = redraw;
  }

  /** From 0 to 1 while one runs, and otherwise negative. */
  get progress(): number {
    return this.running?.progress ?? -1;
  }

  cancel(): void {
    this.running?.controller.abort();
  }

  async verify(options: VerifyOptions): Promise<Verdict> {
    if (this.running) return this.session.verify(options);
    const running = (this.running = { progress: 0, controller: new AbortController() });
    const signal = AbortSignal.any([running.controller.signal, ...(options.signal ? [options.signal] : [])]);
    this.redraw();
    const onProgress = (share: number): void => {
      // Drawing would disturb the runs, so it is kept rare.
      if (Math.floor(share * 10) > Math.floor(running.progress * 10)) this.redraw(1);
      running.progress = share;
      options.onProgress?.(share);
    };
    try {
      return await this.session.verify({ ...options, signal, onProgress });
    } finally {
      this.running = undefined;
      this.redraw();
    }
  }
}
