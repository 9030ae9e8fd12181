/** Parsers that read the same text again. Each top-level parser is wrapped, so a library may do the running. */
import type { Reparse } from "../../protocol/evidence.ts";
import type { AnyFunction } from "../../protocol/hooks.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { placeIn, wrappingParsers } from "../fixes/parsers.ts";
import { type Copy, Rerun } from "../run/copy.ts";
import type { Slice } from "../run/pace.ts";
import { NO_RECIPE, type TracedSteps } from "./traced-steps.ts";

interface Entry {
  name: string;
  outer: Entry | undefined;
}

/** What the alternatives of one parser, the `holder`, read again. */
interface Tally {
  holder: string;
  alternatives: string[];
  /** The work of each parser that ran again. */
  again: Map<string, number>;
  work: number;
}

const chainOf = (entry: Entry | undefined): Entry[] => {
  const chain: Entry[] = [];
  for (let at = entry; at; at = at.outer) chain.push(at);
  return chain.reverse();
};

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

  noting(name: string, run: AnyFunction): AnyFunction {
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
      if (!tally) return result;
      const work = this.spent() - start;
      tally.again.set(name, (tally.again.get(name) ?? 0) + work);
      [tally.work, this.isAgain] = [tally.work + work, false];
      return result;
    };
  }

  /** The alternatives are the parsers in which the two readings part. */
  private tallyFor(earlier: Entry, later: Entry): Tally {
    const [these, those] = [chainOf(earlier), chainOf(later)];
    const fork = these.findIndex((entry, i) => entry !== those[i]);
    const alternatives = [...new Set([these[fork]!.name, those[fork]?.name ?? later.name])];
    const holder = these[fork - 1]?.name ?? later.name;
    const tally = this.tallies.get(holder) ?? { holder, alternatives: [], again: new Map<string, number>(), work: 0 };
    if (alternatives.length > 1) tally.alternatives = [...new Set([...tally.alternatives, ...alternatives])];
    return this.tallies.set(holder, tally).get(holder)!;
  }
}

export async function gatherReparses(
  traced: TracedSteps,
  copy: Copy,
  slice: Slice,
  reparses: Reparse[],
): Promise<void> {
  const readings = new Readings(copy.spent);
  const { file } = copy.linker;
  const units = file.units.filter((unit) => !copy.fixed.has(unit));
  const noting = wrappingParsers(
    file,
    units,
    () => true,
    () => ({ wrap: (name, run) => readings.noting(name, run) }),
  );
  const version = await slice(() => copy.treated(noting));
  const start = copy.spent();
  for (const { step } of traced.runs) await slice(() => new Rerun(version, step).check());
  const tallies = [...readings.tallies.values()].sort((a, b) => b.work - a.work);
  const share = (tallies[0]?.work ?? 0) / (copy.spent() - start || 1);
  if (share < LIMITS.leastShare) return;
  const { holder, alternatives, again, work } = tallies[0]!;
  const costliest = [...again].sort(([, a], [, b]) => b - a);
  const inputs = costliest.filter(([, own], i) => i === 0 || own >= LIMITS.leastShare * work).map(([name]) => name);
  const parser = inputs[0]!;
  const { calls, places } = readings.counts.get(parser)!;
  const recipe = { ...NO_RECIPE, edit: "parse-once" as const, holder, callee: parser, inputs };
  reparses.push({
    candidate: traced.candidate(holder, recipe, traced.runs, { removes: [], share }),
    alternatives,
    calls: calls / traced.runs.length,
    places: places / traced.runs.length,
  });
}
