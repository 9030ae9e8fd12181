/** Counts the hits and misses of `Html.Lazy`, and which arguments caused the misses. */
import { now } from "../../base/clock.ts";
import type { Recorder } from "../record/recorder.ts";
import { NameKind, RecordType } from "../../protocol/ring.ts";
import { areEqual } from "./values.ts";

/** How many values a comparison may visit before the argument counts as really changed. */
const COMPARISON_BUDGET = 2000;
const MAX_RECORD_WORDS = 64;

interface Tally {
  hits: number;
  misses: number;
  functionChanged: number;
  missTime: number;
  changed: number[];
  equalAnyway: number[];
}

export class LazyTally {
  /** The names of top-level functions, by their value. */
  readonly functions = new WeakMap<object, number>();
  private readonly recorder: Recorder;
  private readonly tallies = new Map<number, Tally>();
  private readonly anonymous: number;
  private miss: { tally: Tally; start: number } | undefined;

  constructor(recorder: Recorder) {
    this.recorder = recorder;
    this.anonymous = recorder.names.id(NameKind.Label, "(a lambda)");
    recorder.listeners.push({ beforeTaskEnd: () => this.flush() });
  }

  /** The first name that a function gets is its own. Later ones are aliases. */
  name(fn: unknown, name: number | undefined): void {
    if (typeof fn === "function" && name !== undefined && !this.functions.has(fn)) this.functions.set(fn, name);
  }

  compared(before: unknown[], after: unknown[], same: boolean): void {
    if (!this.recorder.live) return;
    const at = this.functionIndex(after);
    const tally = this.tallyOf(this.functions.get(after[at] as object) ?? this.anonymous, after.length - at - 1);
    if (same) {
      tally.hits++;
      return;
    }
    tally.misses++;
    const start = now();
    if (before.length !== after.length || before[at] !== after[at]) tally.functionChanged++;
    for (let i = at + 1; i < after.length && before.length === after.length; i++) {
      if (before[i] === after[i]) continue;
      tally.changed[i - at - 1]!++;
      if (areEqual(before[i], after[i], { budget: COMPARISON_BUDGET })) tally.equalAnyway[i - at - 1]!++;
    }
    const { probeCost } = this.recorder.memory;
    const end = now();
    probeCost[0]! += end - start;
    this.miss = { tally, start: end - probeCost[0]! };
  }

  /** The view function of the latest miss has returned. */
  forced(): void {
    if (!this.miss) return;
    this.miss.tally.missTime += now() - this.recorder.memory.probeCost[0]! - this.miss.start;
    this.miss = undefined;
  }

  /** elm-ui and elm-css put a helper of theirs first, and the user's function after it. */
  private functionIndex(refs: unknown[]): number {
    const { names } = this.recorder.names;
    const first = this.functions.get(refs[0] as object);
    if (first !== undefined && names[first]!.kind === NameKind.Function) return 0;
    const isHelper = first === undefined || /(^|\.)(Lazy|Styled)\./.test(names[first]!.text);
    if (!isHelper || typeof refs[1] !== "function") return 0;
    return first !== undefined || this.functions.has(refs[1]) ? 1 : 0;
  }

  private tallyOf(name: number, argumentCount: number): Tally {
    let tally = this.tallies.get(name);
    if (!tally) {
      tally = { hits: 0, misses: 0, functionChanged: 0, missTime: 0, changed: [], equalAnyway: [] };
      this.tallies.set(name, tally);
    }
    while (tally.changed.length < argumentCount) {
      tally.changed.push(0);
      tally.equalAnyway.push(0);
    }
    return tally;
  }

  private flush(): void {
    if (this.tallies.size === 0) return;
    const lane = this.recorder.memory.main;
    for (const [name, tally] of this.tallies) {
      if (!this.recorder.hasRoom(MAX_RECORD_WORDS)) {
        lane.countLoss();
        continue;
      }
      lane.begin(RecordType.Lazy).i32(name).i32(tally.hits).i32(tally.misses).i32(tally.functionChanged);
      lane.f64(Math.max(0, tally.missTime));
      tally.changed.forEach((changed, i) => lane.i32(changed).i32(tally.equalAnyway[i]!));
      lane.commit();
    }
    this.tallies.clear();
  }
}
