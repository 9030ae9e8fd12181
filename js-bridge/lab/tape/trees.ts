/** A tree in JSON, such as folders or threads of comments, as a list that can be cut: its nodes, level by level. */
import { isObject } from "../../agent/hooks/elm.ts";

export interface Tree {
  /** Without their children. */
  nodes: unknown[];
  /** Makes the roots again from the first so many of `nodes`. */
  rootsOf: (nodes: unknown[]) => unknown[];
}

const childrenOf = (node: unknown, field: string): unknown[] | undefined =>
  isObject(node) && Array.isArray(node[field]) ? node[field] : undefined;

/** Nothing, unless some root has a list of items that have that same list. */
export function treeOf(roots: unknown[]): Tree | undefined {
  const nests = (root: unknown, key: string): boolean =>
    childrenOf(root, key)?.some((one) => childrenOf(one, key)) ?? false;
  const [field] = roots.flatMap((root) => (isObject(root) ? Object.keys(root).filter((key) => nests(root, key)) : []));
  if (field === undefined) return undefined;
  const all = roots.map((node) => ({ node, parent: -1 }));
  for (const [parent, { node }] of all.entries())
    for (const child of childrenOf(node, field) ?? []) all.push({ node: child, parent });
  const bare = (node: unknown): unknown => (childrenOf(node, field) ? { ...(node as object), [field]: [] } : node);
  return {
    nodes: all.map(({ node }) => bare(node)),
    rootsOf(nodes) {
      const made = nodes.map(bare);
      for (const [i, node] of made.entries()) childrenOf(made[all[i]!.parent], field)?.push(node);
      return made.slice(0, roots.length);
    },
  };
}
