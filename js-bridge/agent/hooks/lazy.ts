/** Counts the hits and misses of `Html.Lazy`, and which arguments caused the misses. */
import { now } from "../../base/clock.ts";
import type { Recorder } from "../record/recorder.ts";
import { NameKind, RecordType } from "../../protocol/ring.ts";
import { areEqual } from "./values.ts";

/** The values that comparisons may visit in a task: so many from its start, and about 1% of its time after that. */
const FIRST_VISITS = 300;
const VISITS_PER_MS = 100;
/** One comparison may visit no more. */
const MOST_VISITS = 2000;
/** Each argument of each function has these to itself, so that a large one does not starve the others. */
const OWN_VISITS = 100;
/** In each task a function's first misses are all timed, and then one for each so many milliseconds. */
const FIRST_TIMED = 16;
const MS_PER_TIMED = 0.05;
const MAX_RECORD_WORDS = 64;

class Argument {
  changed = 0;
  equalAnyway = 0;
  ownVisits = OWN_VISITS;
  /** The latest two that were compared. Many views are often given the same ones. */
  before: unknown;
  after: unknown;
  isEqual = false;
}

class Tally {
  hits = 0;
  misses = 0;
  functionChanged = 0;
  missTime = 0;
  readonly all: Argument[] = [];
  /** How many misses have been timed. The next that is stands for `stride`, and comes after `untimed` others. */
  timed = 0;
  stride = 1;
  untimed = 0;
}

/** What told a node's function, that function's place among the node's references, and its tally. */
interface LookedUp {
  first: unknown;
  second: unknown;
  length: number;
  at: number;
  tally: Tally;
}

export class LazyTally {
  /** The names of top-level functions, by their value. */
  readonly functions = new WeakMap<object, number>();
  private readonly recorder: Recorder;
  private readonly tallies = new Map<number, Tally>();
  private readonly anonymous: number;
  private latest: LookedUp | undefined;
  private timing: { tally: Tally; start: number } | undefined;
  /** How many values the task's comparisons may visit, as of the miss that was last timed, and how many they have. */
  private allowed = FIRST_VISITS;
  private readonly spent = { visits: 0 };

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
    const { at, tally } = this.lookUp(after);
    if (same) {
      tally.hits++;
      return;
    }
    tally.misses++;
    if (before.length !== after.length || before[at] !== after[at]) tally.functionChanged++;
    for (let i = at + 1; i < after.length && before.length === after.length; i++) {
      if (before[i] === after[i]) continue;
      const argument = tally.all[i - at - 1]!;
      argument.changed++;
      if (typeof after[i] === "object" && this.isEqual(argument, before[i], after[i])) argument.equalAnyway++;
    }
    if (tally.untimed-- === 0) this.timing = { tally, start: now() - this.recorder.memory.probeCost[0]! };
  }

  /** The view function of the latest miss has returned. */
  forced(): void {
    if (!this.timing) return;
    const [{ tally, start }, time] = [this.timing, now() - this.recorder.memory.probeCost[0]!];
    this.timing = undefined;
    this.allowed = FIRST_VISITS + Math.floor(VISITS_PER_MS * (time - this.recorder.taskStart));
    tally.missTime += (time - start) * tally.stride;
    const isAffordable = ++tally.timed < FIRST_TIMED + tally.missTime / MS_PER_TIMED;
    tally.stride = isAffordable ? 1 : Math.ceil(tally.misses / FIRST_TIMED);
    tally.untimed = tally.stride - 1;
  }

  /** False too if the task cannot afford to find out. */
  private isEqual(argument: Argument, before: unknown, after: unknown): boolean {
    if (argument.before === before && argument.after === after) return argument.isEqual;
    const { spent } = this;
    const budget = Math.max(argument.ownVisits, this.allowed - spent.visits);
    if (budget <= 0) return false;
    const { visits } = spent;
    const isEqual = areEqual(before, after, { budget: Math.min(MOST_VISITS, budget), spent });
    [argument.before, argument.after, argument.isEqual] = [before, after, isEqual];
    argument.ownVisits -= spent.visits - visits;
    return isEqual;
  }

  private lookUp(refs: unknown[]): LookedUp {
    const { latest } = this;
    const first = refs[0];
    const second = typeof refs[1] === "function" ? refs[1] : undefined;
    if (latest && latest.first === first && latest.second === second && latest.length === refs.length) return latest;
    const at = this.functionIndex(refs);
    const name = this.functions.get(refs[at] as object) ?? this.anonymous;
    const tally = this.tallies.get(name) ?? this.tallies.set(name, new Tally()).get(name)!;
    while (tally.all.length < refs.length - at - 1) tally.all.push(new Argument());
    return (this.latest = { first, second, length: refs.length, at, tally });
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
      for (const { changed, equalAnyway } of tally.all) lane.i32(changed).i32(equalAnyway);
      lane.commit();
    }
    this.tallies.clear();
    this.latest = this.timing = undefined;
    [this.allowed, this.spent.visits] = [FIRST_VISITS, 0];
  }
}
