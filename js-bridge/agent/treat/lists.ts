/** Treatments for lists: keys for the rows of a view, and an index for one that is searched in a loop. */
import type { Scope } from "../../protocol/hooks.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { isObject } from "../hooks/elm.ts";
import type { Treatment } from "../rerun/treatment.ts";
import { type Cons, itemsOf, unboxed } from "../rerun/values.ts";
import type { ViewMakers } from "../rerun/view-libraries.ts";
import { redirected, redirector, type Replacement } from "./callees.ts";

/** `map` makes the rows from the items, and `parent` is given them as its last argument. */
export function keying(
  map: CallSite,
  parent: CallSite,
  keyOf: (item: unknown) => string,
  makersFor: (scope: Scope) => ViewMakers,
): Treatment {
  return {
    changesPatches: true,
    texts: (helper) => redirected([map, parent], helper),
    start(scope) {
      const { keyed } = makersFor(scope);
      const keys = new WeakMap<object, string>();
      const noteKeys: Replacement = (args, original) => {
        const rows = original(args) as Cons;
        const items = itemsOf(args[1] as Cons);
        itemsOf(rows).forEach((row, i) => isObject(row) && keys.set(row, keyOf(items[i])));
        return rows;
      };
      const useKeys: Replacement = (args, original) =>
        keyed(
          original(args),
          itemsOf(args.at(-1) as Cons).map((row, i) => keys.get(row as object) ?? `place ${i}`),
        );
      return { helper: redirector([map, parent], [noteKeys, useKeys]) };
    },
  };
}

/** A list's cells from its end, and where each item first stands among them. A longer list may share it. */
interface Index {
  cells: Cons[];
  places: Map<unknown, number>;
}

/** Answers from an index and the list's own length. Nothing means that the list must be walked after all. */
const LOOK_UPS: Record<string, (first: unknown, index: Index, length: number) => unknown> = {
  "List.member": (item, { places }, length) =>
    isObject(unboxed(item)) || Number.isNaN(item) ? undefined : (places.get(unboxed(item)) ?? Infinity) <= length,
  "List.length": (_list, _index, length) => length,
  "List.drop": (count, { cells }, length) => cells[length - Math.min(length, Math.max(0, count as number))],
};

export const hasIndex = (callee: string): boolean => callee in LOOK_UPS;

/** The index is made anew in each step, as the fix would make it. */
export function indexing(site: CallSite): Treatment {
  return {
    texts: (helper) => redirected([site], helper),
    start() {
      let known = new Map<Cons, { index: Index; length: number }>();
      const entryFor = (list: Cons): { index: Index; length: number } => {
        // A list that has grown by one item in front goes on with the index of its tail.
        const tail = list.b && known.get(list.b);
        const grows = tail && tail.length === tail.index.cells.length - 1;
        const index: Index = grows ? tail.index : { cells: [], places: new Map() };
        const added: Cons[] = [];
        for (let cell: Cons | undefined = list; cell && !(grows && cell !== list); cell = cell.b) added.push(cell);
        for (const cell of added.reverse()) {
          if (cell.b && !index.places.has(unboxed(cell.a))) index.places.set(unboxed(cell.a), index.cells.length);
          known.set(cell, { index, length: index.cells.push(cell) - 1 });
        }
        return known.get(list)!;
      };
      const lookUp: Replacement = (args, original) => {
        const { index, length } = known.get(args.at(-1) as Cons) ?? entryFor(args.at(-1) as Cons);
        return LOOK_UPS[site.callee]!(args[0], index, length) ?? original(args);
      };
      return { helper: redirector([site], [lookUp]), beginStep: () => void (known = new Map()) };
    },
  };
}
