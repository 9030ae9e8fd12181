/** The treatment that makes an index for a list that is searched in a loop. */
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { isObject } from "../../agent/hooks/elm.ts";
import type { Treatment } from "../run/treatment.ts";
import { type Cons, unboxed } from "../../agent/hooks/values.ts";
import { redirected, redirector, type Replacement } from "./callees.ts";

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
    splices: (helper) => redirected([site], helper),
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
