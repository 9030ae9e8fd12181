/** How much memory a step has added to what the model held before. */
import { type ElmObject, isObject } from "../hooks/elm.ts";

const OBJECT_BYTES = 16;
const FIELD_BYTES = 8;

/** A plain object of the page's can have getters too. A constructor's value has none. */
const fieldOf = (holder: ElmObject, key: string | number): unknown =>
  typeof key === "number" || "$" in holder ? holder[key] : Object.getOwnPropertyDescriptor(holder, key)?.value;

/** Walks a value beside an older one, and skips what the two share, so that changing one field of a large model is one step. */
export class NewBytes {
  /** So far. */
  bytes = 0;
  /** Each value, and then the one that it replaces. */
  private readonly pending: unknown[];

  constructor(fresh: unknown, old: unknown) {
    this.pending = [fresh, old];
  }

  /** Looks at about `limit` more values, and returns whether those were all. */
  advance(limit: number): boolean {
    const { pending } = this;
    for (let left = limit; pending.length > 0;) {
      const next = pending.at(-2);
      if (left < limit && left < (Array.isArray(next) ? next.length : 1)) return false;
      const before = pending.pop();
      left -= 1 + this.visit(pending.pop(), before);
    }
    return true;
  }

  /** Returns the number of its fields. */
  private visit(value: unknown, before: unknown): number {
    if (typeof value === "string") this.bytes += value.length;
    if (!isObject(value)) return 0;
    this.bytes += OBJECT_BYTES + (ArrayBuffer.isView(value) ? value.byteLength : 0);
    // A `Json.Value` can be any object of the page's, whose getters must not be run.
    const isArray = Array.isArray(value);
    if (!isArray && Object.getPrototypeOf(value) !== Object.prototype) return 0;
    const beside =
      isObject(before) && Object.getPrototypeOf(before) === Object.getPrototypeOf(value) ? before : undefined;
    let fields = 0;
    for (const key of isArray ? value.keys() : Object.keys(value)) {
      fields++;
      const [child, old] = [fieldOf(value, key), beside && fieldOf(beside, key)];
      // When an item is put in front of a list, the old list is the new one's tail.
      if (key !== "$" && child !== old && child !== before) this.pending.push(child, old);
    }
    this.bytes += fields * FIELD_BYTES;
    return fields;
  }
}
