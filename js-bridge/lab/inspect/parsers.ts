/** Parsers that read the same text again. Each top-level parser is wrapped, so a library may do the running. */
import { curry, type ElmObject, isObject } from "../../agent/hooks/elm.ts";
import { isRecord } from "../../agent/hooks/values.ts";
import type { Reparse } from "../../protocol/evidence.ts";
import type { AnyFunction, ElmFunction } from "../../protocol/hooks.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { Edits } from "../../rewrite/edits.ts";
import { parseElmName } from "../../rewrite/elm-names.ts";
import { isFunction, soleResult, unwrapFunction } from "../../rewrite/syntax.ts";
import { type Copy, Rerun } from "../run/copy.ts";
import type { Slice } from "../run/pace.ts";
import { splicesOf, type Treatment } from "../run/treatment.ts";
import { NO_RECIPE, type TracedSteps } from "./traced-steps.ts";

interface Entry {
  name: string;
  outer: Entry | undefined;
}

/** What the alternatives of one parser, the `holder`, read again. */
interface Tally {
  holder: string;
  alternatives: string[];
  parser: string;
  work: number;
}

const chainOf = (entry: Entry | undefined): Entry[] => {
  const chain: Entry[] = [];
  for (let at = entry; at; at = at.outer) chain.push(at);
  return chain.reverse();
};

/** A parser is given a text and a place in it, bare or in a record. Another function has no key. */
function placeIn(args: unknown[]): { text: string; at: string } | undefined {
  const values = args.flatMap((arg) => (isRecord(arg) ? Object.values(arg) : [arg]));
  const [text, numbers] = [
    values.find((one) => typeof one === "string"),
    values.filter((one) => typeof one === "number"),
  ];
  return text !== undefined && numbers.length > 0 ? { text, at: numbers.join() } : undefined;
}

class Readings {
  readonly tallies = new Map<string, Tally>();
  /** For each parser, how often it ran, and at how many places. */
  readonly counts = new Map<string, { calls: number; places: number }>();
  private first = new Map<string, Entry>();
  private top: Entry | undefined;
  private text = "";
  private isAgain = false;
  private readonly spent: () => number;

  constructor(spent: () => number) {
    this.spent = spent;
  }

  /** A parser is a function, which a dev build keeps in a constructor. */
  readonly named = (name: string, value: unknown): unknown => {
    const fn = (isObject(value) && "$" in value ? value["a"] : value) as ElmFunction;
    if (typeof fn !== "function") return value;
    const wrapped = fn.f ? curry(fn.a as number, this.noting(name, fn.f)) : this.noting(name, fn);
    return fn === value ? wrapped : { ...(value as ElmObject), a: wrapped };
  };

  private noting(name: string, run: AnyFunction): AnyFunction {
    return (...args) => {
      const place = placeIn(args);
      if (!place) return run(...args);
      if (!this.top || place.text !== this.text) [this.first, this.text] = [new Map<string, Entry>(), place.text];
      const [entry, key] = [{ name, outer: this.top }, `${name} ${place.at}`];
      const earlier = this.first.get(key);
      const count = this.counts.get(name) ?? { calls: 0, places: 0 };
      this.counts.set(name, { calls: count.calls + 1, places: count.places + Number(!earlier) });
      if (!earlier) this.first.set(key, entry);
      const tally = earlier && !this.isAgain ? this.tallyFor(earlier, entry) : undefined;
      const start = tally ? this.spent() : 0;
      [this.top, this.isAgain] = [entry, this.isAgain || tally !== undefined];
      const result = run(...args);
      this.top = entry.outer;
      if (tally) [tally.work, this.isAgain] = [tally.work + this.spent() - start, false];
      return result;
    };
  }

  /** The alternatives are the parsers in which the two readings part. */
  private tallyFor(earlier: Entry, later: Entry): Tally {
    const [these, those] = [chainOf(earlier), chainOf(later)];
    const fork = these.findIndex((entry, i) => entry !== those[i]);
    const alternatives = [...new Set([these[fork]!.name, those[fork]?.name ?? later.name])];
    const holder = these[fork - 1]?.name ?? later.name;
    const tally = this.tallies.get(holder) ?? { holder, alternatives: [], parser: later.name, work: 0 };
    if (alternatives.length > 1) tally.alternatives = [...new Set([...tally.alternatives, ...alternatives])];
    return this.tallies.set(holder, tally).get(holder)!;
  }
}

/** Wraps each of the app's constants that is made by a call. One that names itself is the result of a function. */
function naming({ linker: { file }, fixed }: Copy, readings: Readings): Treatment {
  return {
    splices: (helper) =>
      file.units.flatMap((unit) => {
        const name = parseElmName(unit.declares[0] ?? "");
        const isFunctionText = /^var \S+ = (F\d\(\s*)?function \(\w/.test(unit.text);
        if (!name || !file.isOwn(name) || isFunctionText || fixed.has(unit)) return [];
        const value = isFunction(unit.value) && unit.value.params.length === 0 ? soleResult(unit.value) : unit.value;
        const edits = new Edits();
        if (value?.type === "CallExpression" && !unwrapFunction(value))
          edits.wrap(value, ` ${helper}.named("${name.module}.${name.name}",`, ")");
        return splicesOf(unit, edits);
      }),
    start: () => ({ helper: readings }),
  };
}

export async function gatherReparses(
  traced: TracedSteps,
  copy: Copy,
  slice: Slice,
  reparses: Reparse[],
): Promise<void> {
  const readings = new Readings(copy.spent);
  const version = await slice(() => copy.treated(naming(copy, readings)));
  const start = copy.spent();
  for (const { step } of traced.runs) await slice(() => new Rerun(version, step).check());
  const tallies = [...readings.tallies.values()].sort((a, b) => b.work - a.work);
  const share = (tallies[0]?.work ?? 0) / (copy.spent() - start || 1);
  if (share < LIMITS.leastShare) return;
  const { holder, alternatives, parser } = tallies[0]!;
  const { calls, places } = readings.counts.get(parser)!;
  const recipe = { ...NO_RECIPE, holder, callee: parser };
  reparses.push({
    candidate: traced.candidate(holder, recipe, traced.runs, { removes: [], share }),
    alternatives,
    calls: calls / traced.runs.length,
    places: places / traced.runs.length,
  });
}
