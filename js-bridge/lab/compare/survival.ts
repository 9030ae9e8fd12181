/** What becomes of the page's elements in a draw, by the rules of Elm's diff. */
import { childrenOf, isParent, Kind, type VirtualNode, walk } from "../run/virtual-dom.ts";

export interface Survival {
  /** The new tree's nodes whose element is one that was there before, with its focus and typed text. */
  kept: Set<VirtualNode>;
  /** Those of them that the diff did not look at, since they are the old tree's own nodes. */
  skipped: Set<VirtualNode>;
}

/** Elm takes taggers that stand right inside each other as one, and needs as many on both sides. */
function withinTaggers(node: VirtualNode): { count: number; inner: VirtualNode } {
  let [count, inner] = [0, node];
  for (; inner.$ === Kind.Tagger; inner = inner.k) count++;
  return { count, inner };
}

/** `after` must have been diffed against `before`, so that its lazy nodes hold what they show. */
export function survivalOf(before: VirtualNode | undefined, after: VirtualNode): Survival {
  const survival: Survival = { kept: new Set(), skipped: new Set() };
  const pending = before ? [[before, after] as const] : [];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [old, fresh] = next;
    if (old === fresh) {
      walk(fresh, (node) => (survival.kept.add(node), survival.skipped.add(node)));
    } else if (old.$ === Kind.Thunk && fresh.$ === Kind.Thunk) {
      pending.push([old.k!, fresh.k!]);
    } else if (old.$ === Kind.Tagger) {
      const [these, those] = [withinTaggers(old), withinTaggers(fresh)];
      if (these.count === those.count) pending.push([these.inner, those.inner]);
    } else if (isParent(old) && isParent(fresh) && old.c === fresh.c) {
      // An element may gain keys, which are then ignored for one draw, but is built anew if it loses them.
      if (old.$ === Kind.Keyed && fresh.$ !== Kind.Keyed) continue;
      survival.kept.add(fresh);
      const byKey = old.$ === Kind.Keyed ? new Map(old.e.map(({ a, b }) => [a, b])) : undefined;
      const olds = childrenOf(old);
      childrenOf(fresh).forEach((child, i) => {
        const other = byKey && fresh.$ === Kind.Keyed ? byKey.get(fresh.e[i]!.a) : olds[i];
        if (other) pending.push([other, child]);
      });
    }
  }
  return survival;
}
