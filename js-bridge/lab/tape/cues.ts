/** One run of a tape, sorted by when each entry is needed. Any number of players can share it. */
import type { EntryOf, Taped } from "../../protocol/tape.ts";

export type InputEntry = EntryOf<"start" | "port" | "event" | "timer" | "wake" | "frame" | "reply">;
export type StateEntry = EntryOf<"edit" | "focus" | "url">;

/** `at` is the number of the outermost input that it came in, or else of the next one. */
export interface Cue {
  entry: InputEntry | StateEntry;
  at: number;
}

export interface Outermost {
  entry: InputEntry;
  /** What changed in the page since the input before it. */
  before: Cue[];
  /** What came during it, by where. */
  nested: Map<string, Cue[]>;
  /** What the page answered, by question and in order. */
  answers: Map<string, unknown[]>;
}

export interface Reading {
  at: number;
  value: unknown;
}

const isInput = (entry: InputEntry | StateEntry): entry is InputEntry => !/^(edit|focus|url)$/.test(entry.type);

function add<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  if (lists.has(key)) lists.get(key)!.push(value);
  else lists.set(key, [value]);
}

export class Cues {
  readonly head: EntryOf<"run">;
  readonly inputs: Outermost[] = [];
  /** What the page sent at once in answer to a port's value. A build without the debugger sends that in an earlier input. */
  readonly portAnswers = new Map<string, Cue[]>();
  /** By host and field, in order. */
  readonly reads = new Map<string, Reading[]>();
  /** All that was answered to each question, in order. */
  readonly answers = new Map<string, Reading[]>();
  /** What the tape has wakes, timers and replies for. */
  readonly ports = new Set<string>();
  readonly delays = new Set<number>();
  readonly routes = new Set<string>();
  /** The frames that the next one continues. */
  readonly partial = new Set<InputEntry>();
  private readonly before: Cue[] = [];
  private woken: string[] = [];
  private frame: InputEntry | undefined;

  constructor(head: EntryOf<"run">, entries: Taped[]) {
    this.head = head;
    this.add(entries);
  }

  /** Takes in what has been recorded since. */
  add(entries: Taped[]): void {
    for (const entry of entries) {
      const [at, latest] = [this.inputs.length - 1, this.inputs.at(-1)];
      if (entry.type === "run") continue;
      if (entry.type === "read") {
        for (const [key, value] of Object.entries((entry.fields ?? {}) as Record<string, unknown>))
          add(this.reads, `${entry.host} ${key}`, { at, value });
      } else if (entry.type === "answer") {
        add(this.answers, entry.question, { at, value: entry.value });
        if (latest) add(latest.answers, entry.question, entry.value);
      } else if (entry.during && latest) {
        add(entry.during.startsWith("port ") ? this.portAnswers : latest.nested, entry.during, { entry, at });
      } else if (isInput(entry)) {
        this.inputs.push({ entry, before: this.before.splice(0), nested: new Map(), answers: new Map() });
      } else {
        this.before.push({ entry, at: at + 1 });
      }
      if (entry.type === "wake") entry.ports = this.woken = entry.ports.length > 0 ? entry.ports : this.woken;
      if (entry.type === "wake") for (const port of this.woken) this.ports.add(port);
      if (entry.type === "timer") this.delays.add(entry.delay);
      if (entry.type === "reply") this.routes.add(entry.route);
      if (entry.type === "frame" && entry.continues && this.frame) this.partial.add(this.frame);
      if (entry.type === "frame") this.frame = entry;
    }
  }

  /** Those that came during others too. */
  get allInputs(): InputEntry[] {
    const inner = [...this.inputs.flatMap(({ nested }) => [...nested.values()]), ...this.portAnswers.values()].flat();
    return [...this.inputs, ...inner].map(({ entry }) => entry).filter(isInput);
  }

  /** The modules of its programs. */
  get modules(): string[] {
    return this.inputs.flatMap(({ entry }) => (entry.type === "start" ? [entry.module] : []));
  }
}

export function runsOf(entries: Taped[]): Cues[] {
  const starts = entries.flatMap((entry, at) => (entry.type === "run" ? [at] : []));
  return starts.map((at, i) => new Cues(entries[at] as EntryOf<"run">, entries.slice(at, starts[i + 1])));
}

/** The latest that is no later than `now`, or else the first. */
export function nearest(readings: Reading[] | undefined, now: number): Reading | undefined {
  let [low, high] = [0, (readings?.length ?? 0) - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (readings![middle]!.at <= now) low = middle;
    else high = middle - 1;
  }
  return readings?.[low];
}
