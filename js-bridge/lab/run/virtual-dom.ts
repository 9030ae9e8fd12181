/** The nodes of elm/virtual-dom. Their fields have the same one-letter names in every build. */
import { type ElmFunction, isObject } from "../../agent/hooks/elm.ts";

export const Kind = { Text: 0, Element: 1, Keyed: 2, Custom: 3, Tagger: 4, Thunk: 5 } as const;

export type Facts = Record<string, unknown>;
/** `b` is the number of descendants, by which patches find their nodes. */
export type VirtualNode = { b?: number } & (
  | { $: typeof Kind.Text; a: string }
  | { $: typeof Kind.Element; c: string; d: Facts; e: VirtualNode[]; f?: string | undefined }
  | { $: typeof Kind.Keyed; c: string; d: Facts; e: { a: string; b: VirtualNode }[]; f?: string | undefined }
  | { $: typeof Kind.Custom; d: Facts; g: unknown }
  | { $: typeof Kind.Tagger; j: ElmFunction; k: VirtualNode }
  | Thunk
);
export type Parent = Extract<VirtualNode, { e: unknown }>;

/** A lazy node: `l` are its references, `m` makes its subtree, and `k` caches that. */
export interface Thunk {
  $: typeof Kind.Thunk;
  l: unknown[];
  m: () => VirtualNode;
  k: VirtualNode | undefined;
}

export const NOTHING: VirtualNode = { $: Kind.Text, a: "" };

export const isParent = (node: VirtualNode): node is Parent => node.$ === Kind.Element || node.$ === Kind.Keyed;

/** Bare text is left out: under `--optimize` it looks like `Just "text"`. */
export function isVirtualNode(value: unknown): value is VirtualNode {
  if (!isObject(value)) return false;
  if (value["$"] === Kind.Tagger) return "j" in value && "k" in value;
  return (
    Array.isArray(value["$"] === Kind.Thunk ? value["l"] : value["e"]) || (value["$"] === Kind.Custom && "h" in value)
  );
}

export const childrenOf = (node: Parent): VirtualNode[] => (node.$ === Kind.Keyed ? node.e.map(({ b }) => b) : node.e);

/** The same element with other children, under `keys` or else under the keys that it has. With `null`, without any. */
export function withChildren(node: Parent, children: VirtualNode[], keys?: string[] | null): Parent {
  const b = children.reduce((sum, child) => sum + (child.b ?? 0), children.length);
  const own = keys === undefined && node.$ === Kind.Keyed ? node.e.map(({ a }) => a) : keys;
  if (!own) return { $: Kind.Element, c: node.c, d: node.d, e: children, f: node.f, b };
  return {
    $: Kind.Keyed,
    c: node.c,
    d: node.d,
    e: children.map((child, i) => ({ a: own[i]!, b: child })),
    f: node.f,
    b,
  };
}

/** The node that is shown for this one. It runs lazy nodes that have not run, as a first render would. */
export function shown(node: VirtualNode, onThunk?: (thunk: Thunk) => void): VirtualNode {
  let at = node;
  while (at.$ === Kind.Tagger || at.$ === Kind.Thunk) {
    if (at.$ === Kind.Thunk) onThunk?.(at);
    at = at.$ === Kind.Thunk ? (at.k ??= at.m()) : at.k;
  }
  return at;
}

/** Visits every node that is shown, in the document's order. */
export function walk(
  root: VirtualNode,
  visit: (node: VirtualNode, parent?: Parent) => void,
  onThunk?: (thunk: Thunk) => void,
): void {
  const pending: [VirtualNode, Parent?][] = [[root]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const node = shown(next[0], onThunk);
    visit(node, next[1]);
    if (isParent(node)) for (const child of childrenOf(node).toReversed()) pending.push([child, node]);
  }
}

/** Runs the lazy nodes that a diff has left, as patching would. It does not look into those that have run. */
export function forceNew(node: VirtualNode): void {
  if (node.$ === Kind.Element) for (const child of node.e) forceNew(child);
  else if (node.$ === Kind.Keyed) for (const { b } of node.e) forceNew(b);
  else if (node.$ === Kind.Tagger) forceNew(node.k);
  else if (node.$ === Kind.Thunk && !node.k) forceNew((node.k = node.m()));
}

/** The text of a `<style>`. */
export function sheetOf(node: VirtualNode): string | undefined {
  if (!isParent(node) || node.c !== "style") return undefined;
  return childrenOf(node).reduce((text, child) => text + (child.$ === Kind.Text ? child.a : ""), "");
}

/**
 * The tree `before`, with lazy nodes and keys just where `after` has them. Elm builds an element anew when it
 * gains or loses either, which would lose its focus and scroll position. Both trees must be of one model.
 */
export function aligned(before: VirtualNode, after: VirtualNode, inTagger = false): VirtualNode {
  if (before === after) return before;
  const [old, next] = [before.$ === Kind.Thunk ? before.k! : before, after.$ === Kind.Thunk ? undefined : after];
  // Elm joins a tagger with one right inside it, unless a lazy node stands between them.
  if (inTagger && old.$ === Kind.Tagger && (before.$ === Kind.Thunk) !== (after.$ === Kind.Thunk)) return before;
  if (after.$ === Kind.Thunk) {
    if (before.$ === Kind.Thunk && before.l.length === after.l.length && before.l.every((ref, i) => ref === after.l[i]))
      return before;
    const made = after.m();
    after.m = () => made;
    return { $: Kind.Thunk, l: [], m: after.m, k: aligned(old, made) };
  }
  if (old !== before) return aligned(old, after);
  if (old.$ === Kind.Tagger && next?.$ === Kind.Tagger) {
    const k = aligned(old.k, next.k, true);
    return { ...old, k, b: 1 + (k.b ?? 0) };
  }
  if (!isParent(old) || !isParent(after) || old.e.length !== after.e.length) return before;
  const others = childrenOf(after);
  const keys = after.$ === Kind.Keyed ? after.e.map(({ a }) => a) : null;
  return withChildren(
    old,
    childrenOf(old).map((child, i) => aligned(child, others[i]!)),
    keys,
  );
}
