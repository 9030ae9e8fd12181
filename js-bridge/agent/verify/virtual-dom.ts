import type { ElmObject } from "../hooks/elm.ts";

const NODE = 1;
const KEYED_NODE = 2;
const TAGGER = 4;
const THUNK = 5;

/** A lazy node: `m` makes its subtree, and `k` caches it. */
export interface Thunk {
  m: () => unknown;
  k: unknown;
}

/** Runs the lazy nodes of a tree, as a first render would, if `shouldForce` agrees. */
export function forceThunks(root: unknown, shouldForce: (thunk: Thunk) => boolean = () => true): void {
  const pending = [root as ElmObject];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const kind = node["$"];
    if (kind === NODE || kind === KEYED_NODE) {
      for (const child of node["e"] as ElmObject[]) pending.push(kind === NODE ? child : (child["b"] as ElmObject));
    } else if (kind === TAGGER) {
      pending.push(node["k"] as ElmObject);
    } else if (kind === THUNK) {
      const thunk = node as unknown as Thunk;
      if (shouldForce(thunk)) pending.push((thunk.k ??= thunk.m()) as ElmObject);
    }
  }
}
