/**
 * A stable sort that makes the same comparisons in every engine. Like the engines' own, it takes one pass over what is
 * in order already, and asks only whether a later item goes before an earlier one.
 */
export function mergeSort<T>(items: T[], compare: (a: T, b: T) => number): T[] {
  const spare: T[] = [];
  const sort = (start: number, end: number): void => {
    if (end - start < 2) return;
    const middle = (start + end) >>> 1;
    sort(start, middle);
    sort(middle, end);
    if (compare(items[middle]!, items[middle - 1]!) >= 0) return;
    const count = middle - start;
    for (let i = 0; i < count; i++) spare[i] = items[start + i]!;
    for (let [to, left, right] = [start, 0, middle]; left < count; to++) {
      // Two single items have just been compared.
      const takesRight = right < end && (end - start === 2 || compare(items[right]!, spare[left]!) < 0);
      items[to] = takesRight ? items[right++]! : spare[left++]!;
    }
  };
  sort(0, items.length);
  return items;
}
