/** Has findings made without being asked, while the overlay is open. With it closed, this does nothing at all. */
import type { Session } from "../host/session.ts";

export class AutoInspector {
  /** By the user, until they ask again. */
  isStopped = false;
  private readonly session: Session;
  private watching: AbortController | undefined;
  private looking = false;
  /** When the app's latest task had ended, at the last look. */
  private seenUntil = -1;

  constructor(session: Session) {
    this.session = session;
  }

  /** Whether there is something that has not been looked at yet. */
  get isBehind(): boolean {
    return (
      this.watching !== undefined &&
      !this.isStopped &&
      this.looking &&
      this.session.realms.latest("lastInput") > this.seenUntil
    );
  }

  setWatching(watching: boolean): void {
    if (watching === (this.watching !== undefined)) return;
    this.watching?.abort();
    this.watching = watching ? new AbortController() : undefined;
    this.session.jobs.setOnCall(watching && !this.isStopped);
    this.look();
  }

  stop(): void {
    this.isStopped = true;
    this.watching?.abort();
    this.watching &&= new AbortController();
    this.session.jobs.setOnCall(false);
  }

  /** Does what was left undone because it would hold up the app. What goes wrong is told with the findings. */
  lookOnPage(): void {
    if (this.watching) this.session.findings.make({ signal: this.watching.signal }).catch(() => undefined);
  }

  lookAgain(): void {
    this.isStopped = false;
    this.session.jobs.setOnCall(this.watching !== undefined);
    this.session.findings.forget();
    this.seenUntil = -1;
    this.look();
  }

  /** Call it whenever more has been recorded. */
  look(): void {
    const { session, watching } = this;
    const lastEnd = session.realms.latest("lastEnd");
    if (!watching || this.isStopped || this.looking || lastEnd === this.seenUntil) return;
    this.looking = true;
    const wasBehind = this.isBehind;
    session.findings.makeWhenIdle(watching.signal).then(
      () => this.finish(lastEnd, wasBehind),
      // If it has only given way to another job, it goes on after that one.
      (error: unknown) => this.finish(error instanceof DOMException ? -1 : lastEnd, wasBehind),
    );
  }

  private finish(seenUntil: number, wasBehind: boolean): void {
    this.looking = false;
    this.seenUntil = seenUntil;
    if (wasBehind) this.session.change(() => undefined);
    // More may have been recorded meanwhile.
    this.look();
  }
}
