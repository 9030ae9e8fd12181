/** Counts the changes that elm/virtual-dom is about to make. */

const Kind = { Lazy: 1, Reorder: 8, Move: 9 } as const;

interface Patch {
  $: number;
  s: unknown;
}

/** A keyed node's patch holds its children's in `w`, and the children to insert in `x` and `y`. */
interface Keyed {
  w?: unknown[];
  x?: unknown[];
  y?: unknown[];
}

export function countPatches(patches: unknown[]): number {
  let count = 0;
  for (const { $: kind, s: data } of patches as Patch[]) {
    if (kind === Kind.Lazy && Array.isArray(data)) {
      count += countPatches(data);
    } else if (kind === Kind.Reorder || kind === Kind.Move) {
      const { w = [], x = [], y = [] } = (data ?? {}) as Keyed;
      count += countPatches(w) + x.length + y.length + Number(kind === Kind.Move);
    } else {
      count++;
    }
  }
  return count;
}
