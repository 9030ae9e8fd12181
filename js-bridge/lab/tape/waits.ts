/** What a played program waits for: its timers, its frames and its requests. None of them ever ends by itself. */
import { routeOf } from "../../agent/tape/data.ts";
import type { EntryOf } from "../../protocol/tape.ts";
import type { Cues } from "./cues.ts";

/** `cause` is the number of the input in which it began. */
export interface Wait {
  callback: () => void;
  cause: number;
}

interface Timer extends Wait {
  delay: number;
  repeats: boolean;
}

interface Source {
  source: object;
  route: string;
  nth: number;
  cause: number;
}

const LAST_EVENTS = /^(load|loadend|error|timeout|change)$/;

export class Waits {
  now = 0;
  /** The outgoing port whose sleep is being started. */
  sleeper = "";
  private readonly cues: Cues;
  private ids = 0;
  /** In the order that they are due, among those of one delay. */
  private readonly timers = new Map<number, Timer>();
  private readonly sleepers = new Map<string, Wait[]>();
  private readonly asked = new Map<number, Wait>();
  /** Those that belong to the frame that has begun. */
  private due: number[] = [];
  private readonly sources = new Set<Source>();
  private readonly counts = new Map<string, number>();
  private readonly starred: [string, RegExp][];

  constructor(cues: Cues) {
    this.cues = cues;
    const literal = (text: string): string => text.replace(/[\\^$.+?()[\]{}|]/g, "\\$&");
    const pattern = (route: string): RegExp => new RegExp(`^${route.split(/\*+/).map(literal).join("[^/]*")}$`);
    this.starred = [...cues.routes].filter((route) => route.includes("*")).map((route) => [route, pattern(route)]);
  }

  get intervals(): number[] {
    return [...this.timers.values()].filter(({ repeats }) => repeats).map(({ delay }) => delay);
  }

  get wantsFrame(): boolean {
    return this.asked.size > 0;
  }

  setTimer(callback: () => void, given: number, repeats: boolean): number {
    const wait = { callback, cause: this.now };
    if (this.sleeper) this.sleepers.set(this.sleeper, [...(this.sleepers.get(this.sleeper) ?? []), wait]);
    else this.timers.set(++this.ids, { ...wait, delay: Number.isFinite(given) ? given : 0, repeats });
    return this.ids;
  }

  askForFrame(callback: () => void): number {
    this.asked.set(++this.ids, { callback, cause: this.now });
    return this.ids;
  }

  cancel(id: number): void {
    this.timers.delete(id);
    this.asked.delete(id);
  }

  /** Where a build has changed a delay, its timer takes the place of the tape's. */
  takeTimer({ delay, repeats }: EntryOf<"timer">): Timer | undefined {
    let found: [number, Timer] | undefined;
    for (const one of this.timers) {
      if (one[1].repeats !== repeats) continue;
      if (one[1].delay === delay || (!found && !this.cues.delays.has(one[1].delay))) found = one;
      if (one[1].delay === delay) break;
    }
    if (found) this.timers.delete(found[0]);
    if (found && repeats) this.timers.set(...found);
    return found?.[1];
  }

  takeSleeper(port: string): Wait | undefined {
    return this.sleepers.get(port)?.shift();
  }

  /** A port that the recorded build did not have would never be woken. */
  takeUnknownSleeper(): Wait | undefined {
    for (const [port, waits] of this.sleepers) if (waits.length > 0 && !this.cues.ports.has(port)) return waits.shift();
    return undefined;
  }

  /** One callback can cancel a later one. */
  *takeFrame(entry: EntryOf<"frame">): Generator<Wait> {
    if (!entry.continues) this.due = [...this.asked.keys()];
    for (let left = this.cues.partial.has(entry) ? entry.callbacks : Infinity; left > 0 && this.due.length > 0;) {
      const id = this.due.shift()!;
      const wait = this.asked.get(id);
      if (!wait) continue;
      this.asked.delete(id);
      left--;
      yield wait;
    }
  }

  addSource(source: object, kind: string, url: string): void {
    const own = routeOf(kind, url);
    const route = this.cues.routes.has(own) ? own : (this.starred.find(([, pattern]) => pattern.test(own))?.[0] ?? own);
    const nth = this.counts.get(route) ?? 0;
    this.counts.set(route, nth + 1);
    this.sources.add({ source, route, nth, cause: this.now });
  }

  dropSource(source: object): void {
    for (const one of this.sources) if (one.source === source) this.sources.delete(one);
  }

  /** Where a build makes fewer requests of a route, its oldest takes the reply. */
  takeSource({ route, nth, event, upload }: EntryOf<"reply">): Source | undefined {
    const open = [...this.sources].filter((one) => one.route === route);
    const found = open.find((one) => one.nth === nth) ?? open.find((one) => one.nth < nth);
    if (found && !upload && LAST_EVENTS.test(event)) this.sources.delete(found);
    return found;
  }

  /** The route of a request that the tape will never answer. */
  get unanswered(): string | undefined {
    return [...this.sources].find(({ route }) => !this.cues.routes.has(route))?.route;
  }
}
