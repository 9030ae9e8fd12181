/**
 * Keeps the lists of a tape consistent when they are cut. An order whose customer has gone is given one that stays:
 * otherwise each look-up would walk all the customers in vain, and the work would not be that of less data.
 */
import { isObject } from "../../agent/hooks/elm.ts";

/** So many of a column's values must be ids of a list for it to refer to that. Real data has a few that dangle. */
const LEAST_KNOWN = 0.9;
/** As many references as items, chosen at random, name 63% of them. */
const LEAST_SPREAD = 0.4;

/** One list, tree, or object whose keys are data, and what it stands under. */
export interface Occurrence {
  place: string;
  items: unknown[];
  /** Only for an object. */
  keys?: string[];
}

/** The ids of a list's items, each with its place in the list. */
interface Ids {
  list: Occurrence;
  column: string;
  places: Map<unknown, number>;
}

/** Makes an item again, with each text or number in it changed. A column is named by the fields that lead to it. */
function mapped(value: unknown, column: string, change: (value: unknown, column: string) => unknown): unknown {
  if (Array.isArray(value)) return value.map((one) => mapped(one, `${column}[]`, change));
  if (typeof value === "string" || typeof value === "number") return change(value, column);
  if (!isObject(value) || "$" in value) return value;
  return Object.fromEntries(Object.entries(value).map(([key, one]) => [key, mapped(one, `${column}.${key}`, change)]));
}

function columnsOf({ items }: Occurrence): Map<string, unknown[]> {
  const columns = new Map<string, unknown[]>();
  const note = (value: unknown, column: string): unknown =>
    (columns.get(column) ?? columns.set(column, []).get(column)!).push(value);
  for (const item of items) mapped(item, "", note);
  return columns;
}

/**
 * Small numbers are ids of any list by chance. Their column must be named as a reference, as `customerId` is, or be
 * spread over the list as a count or a rating would not be.
 */
function mayReferTo(column: string, values: unknown[], { column: own, places }: Ids): boolean {
  if (typeof values[0] === "string") return true;
  const isNamed = /.(_id|Id|\.id)s?(\[\])*$/.test(column);
  const isSpread = new Set(values).size >= LEAST_SPREAD * Math.min(values.length, places.size);
  return /^(\.id|\.\w*(_id|Id)|\.keys|)$/.test(own) && (isNamed || isSpread);
}

export class References {
  /** By a place and a column of it. */
  private readonly targets = new Map<string, Ids>();

  constructor(lists: Occurrence[]) {
    const longest = new Map(
      lists.toSorted((a, b) => a.items.length - b.items.length).map((list) => [list.place, list]),
    );
    const columns = new Map(Array.from(longest.values(), (list) => [list, columnsOf(list)]));
    const all: Ids[] = [];
    for (const [list, own] of columns) {
      for (const [column, values] of list.keys ? [[".keys", list.keys] as const, ...own] : own) {
        const places = new Map<unknown, number>(values.map((value, i) => [value, i]));
        if (places.size === list.items.length && values.length === places.size && !column.includes("["))
          all.push({ list, column, places });
      }
    }
    for (const [list, own] of columns) {
      for (const [column, values] of own) {
        const isOwnId = all.some(
          (ids) => ids.list === list && ids.column === column && /^(\.(id|name|key|slug)|)$/.test(column),
        );
        const refersTo = (ids: Ids): boolean =>
          (ids.list !== list || ids.column !== column) &&
          mayReferTo(column, values, ids) &&
          values.filter((value) => ids.places.has(value)).length >= LEAST_KNOWN * values.length;
        // The ids 1 to 30 of the customers are also among the 1 to 200 of the orders.
        const [target] = isOwnId
          ? []
          : all
              .filter(refersTo)
              .sort((a, b) => a.places.size - b.places.size || Number(a.list === list) - Number(b.list === list));
        if (target) this.targets.set(`${list.place}\n${column}`, target);
      }
    }
  }

  /**
   * The items of a list that stay. `keptOf` tells how many those are. References that reach past the end of their list
   * are all moved up in proportion, so that they are spread over it as they were.
   */
  keptItemsOf(list: Occurrence, keptOf: (list: Occurrence) => number): unknown[] {
    const items = list.items.slice(0, keptOf(list));
    const moved = new Map<string, (value: unknown) => unknown>();
    for (const [column, values] of columnsOf({ ...list, items })) {
      const ids = this.targets.get(`${list.place}\n${column}`);
      if (!ids) continue;
      const inOrder = [...ids.places.keys()];
      const reach = values.reduce((most: number, value) => Math.max(most, ids.places.get(value) ?? 0), 0) + 1;
      const share = Math.min(1, keptOf(ids.list) / reach);
      if (share < 1) moved.set(column, (value) => inOrder[Math.floor((ids.places.get(value) ?? NaN) * share)] ?? value);
    }
    if (moved.size === 0) return items;
    return items.map((item) => mapped(item, "", (value, column) => moved.get(column)?.(value) ?? value));
  }
}
