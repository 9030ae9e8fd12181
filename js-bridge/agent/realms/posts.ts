/**
 * Makes `postMessage` a cause, without touching a message. Both ends of a worker's channel count its messages, which
 * keep their order, so the two know each one by the same *ticket*.
 */
import { EventKind, NameKind } from "../../protocol/ring.ts";
import type { Recorder } from "../record/recorder.ts";

const COUNT_BITS = 20;
/** A channel's number is from 1 to this, so that a ticket fits in a word of the ring. */
export const MAX_CHANNELS = 1023;

export interface Sender {
  postMessage: (...args: unknown[]) => void;
}

export class Posts {
  private readonly recorder: Recorder;
  private latest: { event: WeakRef<Event>; ticket: number } | undefined;

  constructor(recorder: Recorder) {
    this.recorder = recorder;
    recorder.causeNow = () => (this.latest?.event.deref()?.eventPhase ? -this.latest.ticket : 0);
  }

  /** Counts what `end` sends. Returns a function that must be given each message that it receives. */
  follow(end: Sender, channel: number, inWorker: boolean, onPost?: () => void): (event: Event) => void {
    const { recorder } = this;
    const ticketOf = (count: number, toPage: boolean): number =>
      ((2 * channel + Number(toPage)) << COUNT_BITS) + (count % (1 << COUNT_BITS));
    const post = end.postMessage;
    let [sent, received] = [0, 0];
    const value = (...args: unknown[]): void => {
      // A message that cannot be copied throws, and is not counted.
      post.apply(end, args);
      const ref = ticketOf(++sent, inWorker);
      if (!recorder.live) return;
      recorder.event(EventKind.Post, recorder.names.id(NameKind.Label, "postMessage"), { ref });
      onPost?.();
    };
    Object.defineProperty(end, "postMessage", { value, writable: true, configurable: true });
    return (event) => {
      if (event.isTrusted) this.latest = { event: new WeakRef(event), ticket: ticketOf(++received, !inWorker) };
    };
  }
}
