type Numbers = Int32Array | Uint8Array | Float32Array | Float64Array;

/** The same array if it is long enough, and otherwise a longer one that begins with its items. */
export function withRoom<T extends Numbers>(array: T, length: number): T {
  if (length <= array.length) return array;
  const longer = new (array.constructor as new (length: number) => T)(Math.max(length, 2 * array.length));
  longer.set(array);
  return longer;
}
