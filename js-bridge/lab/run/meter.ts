/** Makes a copy count its work, which unlike its time is the same in every run. */
import type { Scope } from "../../protocol/hooks.ts";
import { parseStatements, type Unit } from "../../rewrite/code/compiled-file.ts";
import { countedInAll, countingInto } from "../../rewrite/counting.ts";
import { mergeSort } from "../tape/sort.ts";

const counted = (text: string): string => countedInAll(text, parseStatements(text));

export class Meter {
  /** What counting code needs in its scope. */
  readonly given: Scope;
  /** The work so far, in steps. */
  readonly read: () => number;
  private readonly known = new Map<string, string>();

  /** `weights` are the engine's, one for each `WorkKind`. */
  constructor(weights: number[]) {
    const counts = new Float64Array(weights.length);
    this.given = countingInto(counts, mergeSort);
    this.read = () => {
      let work = 0;
      for (let kind = 0; kind < counts.length; kind++) work += counts[kind]! * weights[kind]!;
      return work;
    };
  }

  *prepare(units: Unit[]): Generator<void> {
    for (const { text } of units) yield void this.known.set(text, counted(text));
  }

  readonly finish = (text: string): string => this.known.get(text) ?? counted(text);
}
