/** The builds that a tape is played on. */
import { evaluate } from "../../agent/evaluate.ts";
import { apply2, curry } from "../../agent/hooks/elm.ts";
import { MessageNames, NAME_KEY } from "../../agent/hooks/message-names.ts";
import { now } from "../../base/clock.ts";
import type { AnyFunction, Hooks } from "../../protocol/hooks.ts";
import { WorkKind } from "../../protocol/play.ts";
import { type Counting, KINDS, type MeterPort, type Rewritten } from "../../rewrite/counting.ts";
import { inertHooks } from "../../rewrite/inert-hooks.ts";
import { exportsProgram } from "../../rewrite/scope.ts";
import type { Build } from "./player.ts";
import { mergeSort } from "./sort.ts";

const KIND_NUMBERS = new Map(WorkKind.words.map((kind, i) => [kind, i]));

/** Makes a function of rewritten statements, in which the player's globals hide the real ones. */
export function loaderOf(code: string, given: Record<string, unknown> = {}): Build["load"] {
  let load: AnyFunction | undefined;
  return (globals, hooks) => {
    const all = { ...globals, ...given, $$: hooks };
    // The hook has taken the exports by the time that the kernel would put them anywhere.
    load ??= evaluate(
      `"use strict";(function({${Object.keys(all).join()}}){return function(){var _Platform_export=function(){};${code}\n}})`,
    ) as AnyFunction;
    (load(all) as AnyFunction)();
  };
}

/** Rewritten code that calls the hooks, which here only name Msgs. */
export class PlainBuild implements Build {
  readonly has: Build["has"];
  readonly hooks: Hooks;
  readonly load: Build["load"];
  private names: MessageNames;

  constructor({ code, manifest, exports }: Rewritten, given: Record<string, unknown> = {}) {
    const nothing = (): void => undefined;
    this.has = (module) => exportsProgram(exports, module.split("."));
    const load = loaderOf(code, given);
    this.names = new MessageNames(manifest);
    // Names are learned as Msgs come. Each playing starts as a page does, so that the same Msg gets the same name.
    this.load = (globals, hooks) => {
      this.names = new MessageNames(manifest);
      load(globals, hooks);
    };
    // The inert hooks are found by a proxy, which is too slow for those that run for each node or field.
    const frequent: Partial<Hooks> = {
      nameKey: NAME_KEY,
      tagged: (inner, outer) => (this.names.tagged(inner, outer), outer),
      read: (value) => value,
      kept: nothing,
      listener: (handle) => handle,
      unwrapAll: nothing,
      lazyCompared: (_before, _after, same) => same,
      lazyForcing: nothing,
      lazyForced: (node) => node,
    };
    this.hooks = Object.assign(Object.create(inertHooks(0)) as Hooks, frequent);
  }

  nameOf(msg: unknown, module: string): string {
    return this.names.name(msg, module);
  }
}

/**
 * For timing work as more data would have it. A short run is mostly of code that the JIT has not compiled yet, and a
 * long one is not. So each `update` and `view`, which are pure, is run again and again, and the mean of its later
 * runs counts.
 */
export class RepeatingBuild extends PlainBuild {
  private surplusMs = 0;

  /** A call is repeated `times` over, or for `mostMs`. */
  constructor(rewritten: Rewritten, times: number, mostMs: number) {
    // With a text of its own, it inherits nothing of what the JIT has learned from an earlier build.
    super({ ...rewritten, code: `${rewritten.code}//${now()}` });
    const repeated = (run: () => unknown): unknown => {
      for (let done = 1, start = now(), early = { done: 0, ms: 0 }; ; done++) {
        const [result, ms] = [run(), now() - start];
        if (done >= times || ms >= mostMs) {
          this.surplusMs += ms - (ms - early.ms) / (done - early.done);
          return result;
        }
        if (2 * done <= times && 2 * ms <= mostMs) early = { done, ms };
      }
    };
    const own: Partial<Hooks> = {
      update: (update) => curry(2, (msg, model) => repeated(() => apply2(update, msg, model))),
      view: (view) => (model) => repeated(() => view(model)),
    };
    Object.defineProperties(this.hooks, Object.getOwnPropertyDescriptors(own));
  }

  /** What the repeats have added since the last time. */
  takeSurplusMs(): number {
    const { surplusMs } = this;
    this.surplusMs = 0;
    return surplusMs;
  }
}

export class CountedBuild extends PlainBuild {
  private readonly meter: MeterPort;

  constructor(counting: Counting, script: string) {
    const rewritten = counting.rewrite(script);
    const nothing = (): void => undefined;
    const counts = new Float64Array(counting.functions.length * KINDS);
    const meter = { counts, sort: mergeSort, count: nothing, settle: nothing };
    super(rewritten, { $$meter: meter, $$depths: counting.depths });
    this.meter = meter;
  }

  readonly count = (kind: WorkKind, amount: number): void => this.meter.count(KIND_NUMBERS.get(kind)!, amount);

  /** A row for each function that has done any work since the last time: its number, and its count of each kind. */
  takeCounts(): number[] {
    const { counts } = this.meter;
    const rows: number[] = [];
    this.meter.settle();
    for (let at = 0; at < counts.length; at += KINDS) {
      // Any other function has taken a step before it does anything else.
      if (at > 0 && counts[at] === 0) continue;
      rows.push(at / KINDS, ...counts.subarray(at, at + KINDS));
      counts.fill(0, at, at + KINDS);
    }
    return rows;
  }
}
