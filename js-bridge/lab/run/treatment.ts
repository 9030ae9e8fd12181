import type { Scope } from "../../protocol/hooks.ts";
import type { Unit } from "../../rewrite/code/compiled-file.ts";
import type { Edits } from "../../rewrite/edits.ts";
import type { Parts } from "../../agent/hooks/swap.ts";
import { Unsound } from "./pace.ts";
import type { Parent, VirtualNode } from "./virtual-dom.ts";

/** Puts `text` in place of a part of a definition. Those at one offset go in in their order. An empty one only keeps others away. */
export interface Splice {
  unit: Unit;
  start: number;
  end: number;
  text: string;
}

export const wholeOf = (unit: Unit, text: string): Splice => ({ unit, start: 0, end: unit.text.length, text });

export function splicesOf(unit: Unit, edits: Edits): Splice[] {
  const splices: Splice[] = [];
  edits.forEach((at, text) => splices.push({ unit, start: at, end: at, text }));
  return splices;
}

/** The texts of the definitions that several treatments change. It throws if two of them change the same code. */
export function textsWith(...treatments: Splice[][]): Map<Unit, string> {
  const meet = (a: Splice, b: Splice): boolean =>
    a.unit === b.unit && a.start <= b.end && b.start <= a.end && a.text + b.text !== "";
  if (
    treatments.some((one, i) =>
      treatments
        .slice(0, i)
        .flat()
        .some((a) => one.some((b) => meet(a, b))),
    )
  )
    throw new Unsound("Another fix that is in force changes the same code. Undo that one first.");
  const texts = new Map<Unit, string>();
  for (const { unit, start, end, text } of treatments
    .flat()
    .sort((a, b) => a.start - b.start)
    .reverse()) {
    const old = texts.get(unit) ?? unit.text;
    texts.set(unit, old.slice(0, start) + text + old.slice(end));
  }
  return texts;
}

/** A change to a program that leaves its outputs as they are. The same one is timed on a copy and tried in the app. */
export interface Treatment {
  /** Changes to some definitions, which call the `helper` by the name that it is given. */
  splices: (helper: string) => Splice[];
  /** Makes its parts for one version, whose unchanged values are `scope`. */
  start: (scope: Scope) => Treating;
  /** Whether the DOM is patched or laid out differently, so that those must be timed too. */
  changesPatches?: boolean;
  /** Whether the walks that come before painting are shortened, so that the layout must be timed with those. */
  changesPainting?: boolean;
  /** Whether its gain is that one step takes the place of a burst of them. */
  merges?: boolean;
  /** How a fix that changes the app is meant to. All else must stay the same. */
  intends?: Intended;
}

export interface Intended {
  /** Tells the elements that may lose their children. */
  empties?: (element: Parent) => boolean;
  /** Whether events may go on where they were stopped. */
  propagates?: boolean;
  /** Whether a field that has no handler for a change may be left as it was typed. */
  skipsFields?: boolean;
  /** Tells the nodes whose element is new, and whose children were its parent's. */
  isAdded?: (node: VirtualNode) => boolean;
}

export interface Treating {
  helper?: object;
  wrap?: (parts: Parts) => Parts;
  /**
   * Called before each step, with what it returned before the previous step of that kind. All that the
   * treatment remembers between steps is in there, so a step can be run many times from the same state.
   */
  beginStep?: (memory: unknown) => unknown;
}

export const UNTREATED: Treatment = { splices: () => [], start: () => ({}) };

/** Several in one version. Its memory is the list of theirs. */
export function together(treatings: Treating[]): Treating & Required<Pick<Treating, "wrap">> {
  const beginStep = (memories: unknown): unknown[] =>
    treatings.map((one, i) => one.beginStep?.((memories as unknown[] | undefined)?.[i]));
  return {
    wrap: (parts) => treatings.reduce((inner, { wrap }) => wrap?.(inner) ?? inner, parts),
    ...(treatings.some((one) => one.beginStep) && { beginStep }),
  };
}

/** Several as one. */
export function combined(treatments: Treatment[]): Treatment {
  if (treatments.length === 1) return treatments[0]!;
  return {
    splices(helper) {
      const all = treatments.map(({ splices }, i) => splices(`${helper}[${i}]`));
      // This throws if two of them meet.
      textsWith(...all);
      return all.flat();
    },
    start(scope) {
      const treatings = treatments.map(({ start }) => start(scope));
      return { ...together(treatings), helper: treatings.map(({ helper }) => helper) };
    },
    changesPatches: treatments.some(({ changesPatches }) => changesPatches),
  };
}
