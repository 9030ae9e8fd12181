import type { Scope } from "../../protocol/hooks.ts";
import type { Unit } from "../../rewrite/code/compiled-file.ts";
import type { Parts } from "../../agent/hooks/swap.ts";

/** A change to a program that leaves its outputs as they are. The same one is timed on a copy and tried in the app. */
export interface Treatment {
  /** New text for some definitions, which calls the `helper` by the name that it is given. */
  texts: (helper: string) => Map<Unit, string>;
  /** Makes its parts for one version, whose unchanged values are `scope`. */
  start: (scope: Scope) => Treating;
  /** Whether the DOM is patched or laid out differently, so that those must be timed too. */
  changesPatches?: boolean;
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

export const UNTREATED: Treatment = { texts: () => new Map(), start: () => ({}) };

/** Several in one version. Its memory is the list of theirs. */
export function together(treatings: Treating[]): Treating & Required<Pick<Treating, "wrap">> {
  const beginStep = (memories: unknown): unknown[] =>
    treatings.map((one, i) => one.beginStep?.((memories as unknown[] | undefined)?.[i]));
  return {
    wrap: (parts) => treatings.reduce((inner, { wrap }) => wrap?.(inner) ?? inner, parts),
    ...(treatings.some((one) => one.beginStep) && { beginStep }),
  };
}
