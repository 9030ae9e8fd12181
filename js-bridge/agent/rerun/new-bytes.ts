/** How much memory a step has added to what the model held before. */
import { isObject } from "../hooks/elm.ts";

const OBJECT_BYTES = 16;
export const FIELD_BYTES = 8;

/**
 * Walks `fresh` beside `old`, and skips what the two share, so that changing one field of a large model is one step.
 * `whole` is false if it gave up after `limit` values.
 */
export function newBytes(fresh: unknown, old: unknown, limit: number): { bytes: number; whole: boolean } {
  const pending = [fresh, old];
  let bytes = 0;
  while (pending.length > 0) {
    const before = pending.pop();
    const value = pending.pop();
    if (typeof value === "string") bytes += value.length;
    if (!isObject(value)) continue;
    bytes += OBJECT_BYTES + (ArrayBuffer.isView(value) ? value.byteLength : 0);
    // A `Json.Value` can be any object of the page's, whose getters must not be run.
    const isArray = Array.isArray(value);
    if (!isArray && Object.getPrototypeOf(value) !== Object.prototype) continue;
    if (isArray && value.length > limit) return { bytes: bytes + FIELD_BYTES * value.length, whole: false };
    const beside =
      isObject(before) && Object.getPrototypeOf(before) === Object.getPrototypeOf(value) ? before : undefined;
    for (const key in value) {
      if (--limit < 0) return { bytes, whole: false };
      bytes += FIELD_BYTES;
      const child = value[key];
      // The second is an item put in front of a list.
      if (key !== "$" && child !== beside?.[key] && child !== before) pending.push(child, beside?.[key]);
    }
  }
  return { bytes, whole: true };
}
