/** Looks at Elm's values without running any of the app's code. */
import { type ElmObject, isObject } from "./elm.ts";

const isPlain = (value: unknown): value is ElmObject =>
  isObject(value) && (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype);

/** Under `--optimize` a tuple looks like one too, and may be treated as one. */
export const isRecord = (value: unknown): value is ElmObject =>
  isPlain(value) && !Array.isArray(value) && !("$" in value);

export interface Cons {
  a: unknown;
  b?: Cons;
}

/** Under `--optimize` any constructor with the tag 1 and two arguments begins like a list, so the rest is checked too. */
export function isList(value: unknown): value is Cons {
  const MAX_CHECKED = 4;
  let cell = value;
  for (let i = 0; i < MAX_CHECKED; i++, cell = cell["b"]) {
    if (!isPlain(cell)) return false;
    if (cell["$"] === "[]" || (cell["$"] === 0 && !("a" in cell))) return true;
    if ((cell["$"] !== "::" && cell["$"] !== 1) || "c" in cell) return false;
  }
  return true;
}

export function itemsOf(list: Cons): unknown[] {
  const items: unknown[] = [];
  for (let cell = list; cell.b; cell = cell.b) items.push(cell.a);
  return items;
}

/** Dev builds box a Char, so two equal ones are different objects. */
export const unboxed = (value: unknown): unknown => (value instanceof String ? value.valueOf() : value);

/** A node of a `Dict` that is not empty. */
export interface Branch {
  b: unknown;
  c: unknown;
  d: object;
  e: object;
}

export const isBranch = (value: unknown): value is Branch =>
  isObject(value) && (value["$"] === "RBNode_elm_builtin" || value["$"] === -1);

/** The `Dict` inside a `Set`, which under `--optimize` is the set itself. Any other value is given back. */
export const treeOf = (value: unknown): unknown =>
  isObject(value) && value["$"] === "Set_elm_builtin" ? value["a"] : value;

/** The first `most` nodes of a `Dict`, in the order of their keys. */
export function branchesOf(dict: unknown, most = Infinity, found: Branch[] = []): Branch[] {
  if (!isBranch(dict) || found.length >= most) return found;
  if (branchesOf(dict.d, most, found).length < most) found.push(dict);
  return branchesOf(dict.e, most, found);
}

export interface Comparison {
  /** How many values it may visit before the two count as different. */
  budget?: number;
  /** Is told how many it did. */
  spent?: { visits: number };
  /** Decides on two functions, or two objects of the page's, that are not the same one. Without it they differ. */
  areAlike?: (left: object, right: object) => boolean;
}

/** For telling whether data has changed, where its functions do not matter. */
export const BUT_FOR_FUNCTIONS: Comparison = { areAlike: () => true };

const isOpaque = (value: unknown): value is object =>
  typeof value === "function" || (isObject(value) && !isPlain(value));

/** Structural equality that never throws. As in Elm, the order in which a `Dict` was built does not count. */
export function areEqual(
  left: unknown,
  right: unknown,
  { budget = Infinity, spent = { visits: 0 }, areAlike }: Comparison = {},
): boolean {
  const pending = [left, right];
  const most = spent.visits + budget;
  while (pending.length > 0) {
    const room = most - spent.visits++;
    const a = unboxed(pending.pop());
    const b = unboxed(pending.pop());
    if (a === b || Object.is(a, b)) continue;
    if (room <= 0) return false;
    if (!isPlain(a) || !isPlain(b)) {
      if (isOpaque(a) && isOpaque(b) && areAlike?.(a, b)) continue;
      return false;
    }
    if (isBranch(a) && isBranch(b)) {
      if (a.b === b.b) pending.push(a.c, b.c, a.d, b.d, a.e, b.e);
      else {
        const both = [a, b].map((dict) => branchesOf(dict, room).flatMap((node) => [node.b, node.c]));
        spent.visits += both[0]!.length / 2;
        pending.push(...both);
      }
      continue;
    }
    const keys = Object.keys(a);
    if (keys.length > room || keys.length !== Object.keys(b).length) return false;
    for (const key of keys) pending.push(a[key], b[key]);
  }
  return true;
}

/** A map whose keys are lists of values, compared as `lazy` compares them. */
export class ByIdentity<V> {
  private readonly root = new Map<unknown, unknown>();
  /** No Elm value is this object, so it can end a key. */
  private readonly end = {};
  size = 0;

  get(keys: unknown[]): V | undefined {
    let at = this.root as Map<unknown, unknown> | undefined;
    for (let i = 0; at && i < keys.length; i++) at = at.get(unboxed(keys[i])) as typeof at;
    return at?.get(this.end) as V | undefined;
  }

  set(keys: unknown[], value: V): void {
    let at = this.root;
    for (const given of keys) {
      const key = unboxed(given);
      if (!at.has(key)) at.set(key, new Map());
      at = at.get(key) as typeof at;
    }
    if (!at.has(this.end)) this.size++;
    at.set(this.end, value);
  }
}
