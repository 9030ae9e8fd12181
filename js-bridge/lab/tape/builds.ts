/** The builds that a tape is played on. */
import { evaluate } from "../../agent/evaluate.ts";
import { MessageNames, NAME_KEY } from "../../agent/hooks/message-names.ts";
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
  private readonly names: MessageNames;

  constructor({ code, manifest, exports }: Rewritten, given: Record<string, unknown> = {}) {
    const nothing = (): void => undefined;
    this.has = (module) => exportsProgram(exports, module.split("."));
    this.load = loaderOf(code, given);
    const names = (this.names = new MessageNames(manifest));
    // The inert hooks are found by a proxy, which is too slow for those that run for each node or field.
    const frequent: Partial<Hooks> = {
      nameKey: NAME_KEY,
      tagged: (inner, outer) => (names.tagged(inner, outer), outer),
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

export class CountedBuild extends PlainBuild {
  private readonly meter: MeterPort;

  constructor(counting: Counting, script: string) {
    const rewritten = counting.rewrite(script);
    const nothing = (): void => undefined;
    const counts = new Float64Array(counting.functions.length * KINDS);
    const meter = { counts, sort: mergeSort, count: nothing, settle: nothing };
    super(rewritten, { $$meter: meter });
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
