/** Treatments for loops that walk one list again and again. Each keeps its values in order, as a `Dict` or `Set` would. */
import type { ElmObject } from "../../agent/hooks/elm.ts";
import { type Cons, itemsOf } from "../../agent/hooks/values.ts";
import type { AnyFunction, Scope } from "../../protocol/hooks.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { foldThatAppends, keysOfFilter } from "../../rewrite/code/loop-shapes.ts";
import { Edits } from "../../rewrite/edits.ts";
import { endOf, startOf } from "../../rewrite/syntax.ts";
import { splicesOf, type Treatment } from "../run/treatment.ts";

type Compare<T> = (left: T, right: T) => number;

/** The first place at which a sorted array has nothing less than `wanted`. */
function placeIn<T>(sorted: T[], wanted: T, compare: Compare<T>): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (compare(sorted[middle]!, wanted) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

const compareOf = (scope: Scope): Compare<unknown> => scope["_Utils_cmp"] as Compare<unknown>;

/** The filter is given only the items with the wanted key. They are grouped anew in each step, as the fix would do. */
export function grouping(site: CallSite): Treatment {
  const keys = keysOfFilter(site);
  const { unit, args } = site;
  const wanted = keys.map((key) => unit.text.slice(startOf(key.wanted), endOf(key.wanted)));
  return {
    splices(helper) {
      const edits = new Edits();
      edits.wrap(args[1]!, `${helper}.group([${wanted.join()}],`, ")");
      return splicesOf(unit, edits);
    },
    start(scope) {
      type Entry = { key: unknown[]; item?: unknown };
      const compare: Compare<Entry> = (a, b) =>
        a.key.reduce<number>((order, part, i) => order || compareOf(scope)(part, b.key[i]), 0);
      const keyOf = (item: unknown): unknown[] =>
        keys.map(({ fields }) => fields.reduce((at, name) => (at as ElmObject)[name], item));
      let known = new Map<Cons, Entry[]>();
      const group = (key: unknown[], list: Cons): unknown => {
        if (!known.has(list))
          known.set(
            list,
            itemsOf(list)
              .map((item) => ({ key: keyOf(item), item }))
              .sort(compare),
          );
        const [sorted, found]: [Entry[], unknown[]] = [known.get(list)!, []];
        for (let i = placeIn(sorted, { key }, compare); sorted[i] && compare(sorted[i]!, { key }) === 0; i++)
          found.push(sorted[i]!.item);
        return (scope["_List_fromArray"] as AnyFunction)(found);
      };
      return { helper: { group }, beginStep: () => void (known = new Map()) };
    },
  };
}

/** `List.member` of a list that is made of no variable. */
export function searchingConstant({ unit, head, args }: CallSite): Treatment {
  return {
    splices(helper) {
      const edits = new Edits();
      edits.wrap(head, "(", `,${helper}.member)`);
      edits.wrap(args[1]!, `(${helper}.sorted??=${helper}.sort(`, "))");
      return splicesOf(unit, edits);
    },
    start(scope) {
      const compare = compareOf(scope);
      const isIn = (item: unknown, sorted: unknown[]): boolean => {
        const at = placeIn(sorted, item, compare);
        return at < sorted.length && compare(sorted[at], item) === 0;
      };
      return {
        helper: { sort: (list: Cons) => itemsOf(list).sort(compare), member: (scope["F2"] as AnyFunction)(isIn) },
      };
    },
  };
}

/** Each item goes in front, and the list is reversed at the end. */
export function consing(site: CallSite): Treatment {
  const { fold, appends } = foldThatAppends(site)!;
  return {
    splices(helper) {
      const edits = new Edits();
      for (const list of [fold.node, fold.args[1]!]) edits.wrap(list, `${helper}.reverse(`, ")");
      for (const { head } of appends) edits.wrap(head, "(", `,${helper}.cons)`);
      return splicesOf(site.unit, edits);
    },
    start: ({ _List_Cons: cons, _List_fromArray: listOf }) => ({
      helper: {
        cons: (list: Cons, added: Cons) => (cons as AnyFunction)(added.a, list),
        reverse: (list: Cons) => (listOf as AnyFunction)(itemsOf(list).reverse()),
      },
    }),
  };
}
