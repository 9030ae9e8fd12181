/** Tells which view function's nodes a draw builds, removes and patches, from the patches that Elm would apply. */
import type { Census, ViewWork } from "../../protocol/results.ts";
import { childrenOf, isParent, Kind, type VirtualNode } from "../run/virtual-dom.ts";

const Change = { Redraw: 0, Lazy: 1, Tagger: 2, RemoveLast: 6, Append: 7, Reorder: 8, Remove: 9 } as const;
/** For the nodes that only a package made. */
const NO_MAKER = "(view)";
const MAX_VIEWS = 50;

/** `r` is the index of its node, counted through the old tree. */
interface Patch {
  $: number;
  r: number;
  s: unknown;
}

/** What the patches of lists hold: where the change begins, the new children, patches, and keyed children to insert. */
interface ListChange {
  v: number;
  e: VirtualNode[];
  w: Patch[];
  x: Insert[];
  y?: Insert[];
}

/** An entry in state 2 was moved, and in any other is new. */
interface Insert {
  A: { c: number; z: VirtualNode };
}

type Makers = Pick<WeakMap<VirtualNode, string>, "get">;

const below = (node: VirtualNode): VirtualNode[] =>
  isParent(node) ? childrenOf(node) : node.$ === Kind.Tagger || node.$ === Kind.Thunk ? [node.k!] : [];
const isInDom = (node: VirtualNode): boolean => node.$ !== Kind.Tagger && node.$ !== Kind.Thunk;

/** Each node that is shown, with the view function that made it or else the nearest one around it. */
function makersIn(root: VirtualNode, makers: Makers): Map<VirtualNode, string> {
  const found = new Map([[root, makers.get(root) ?? NO_MAKER]]);
  for (const [node, maker] of found) for (const child of below(node)) found.set(child, makers.get(child) ?? maker);
  return found;
}

function forEachInDom(root: VirtualNode, use: (node: VirtualNode) => void): void {
  for (let pending = [root], node = pending.pop(); node; node = pending.pop()) {
    if (isInDom(node)) use(node);
    for (const child of below(node)) pending.push(child);
  }
}

export function viewWorkOf(
  before: VirtualNode | undefined,
  after: VirtualNode,
  patches: unknown,
  makers: Makers,
): Pick<Census, "nodes" | "views"> {
  const [old, fresh] = [before ? makersIn(before, makers) : new Map<VirtualNode, string>(), makersIn(after, makers)];
  const views = new Map<string, ViewWork>();
  const count = (node: VirtualNode, what: Exclude<keyof ViewWork, "function">): void => {
    const maker = fresh.get(node) ?? old.get(node)!;
    if (!views.has(maker)) views.set(maker, { function: maker, built: 0, removed: 0, patched: 0, unchanged: 0 });
    views.get(maker)![what]++;
  };
  const countAll = (what: "built" | "removed", roots: VirtualNode[]): void => {
    for (const root of roots) forEachInDom(root, (node) => count(node, what));
  };

  const apply = (list: Patch[], nodes: Map<number, VirtualNode>): void => {
    let previous: VirtualNode | undefined;
    for (const { $: kind, r: index, s: data } of list) {
      const node = nodes.get(index)!;
      const change = data as ListChange;
      if (kind === Change.Lazy) apply(data as Patch[], numbered(below(node)[0]!));
      else if (kind === Change.Redraw || (kind === Change.Remove && !data)) countAll("removed", [node]);
      else if (kind === Change.RemoveLast) countAll("removed", below(node).slice(change.v));
      else if (kind === Change.Append) countAll("built", change.e.slice(change.v));
      else if (kind === Change.Reorder) {
        const entries = [...change.x, ...(change.y ?? [])].map(({ A }) => A);
        countAll(
          "built",
          entries.filter(({ c }) => c !== 2).map(({ z }) => z),
        );
      } else if (kind !== Change.Tagger && node !== previous) count((previous = node), "patched");
      if (kind === Change.Redraw) countAll("built", [data as VirtualNode]);
      if (kind === Change.Reorder || (kind === Change.Remove && data)) apply(change.w, nodes);
    }
  };
  if (before) apply(patches as Patch[], numbered(before));
  else countAll("built", [after]);

  let nodes = 0;
  forEachInDom(after, (node) => (nodes++, old.has(node) || count(node, "unchanged")));
  for (const view of views.values()) view.unchanged = Math.max(0, view.unchanged - view.built - view.patched);
  const work = ({ built, removed, patched, unchanged }: ViewWork): number => built + removed + patched + unchanged;
  return { nodes, views: [...views.values()].sort((a, b) => work(b) - work(a)).slice(0, MAX_VIEWS) };
}

/** As Elm numbers them: in the document's order, with nested taggers as one, and not into lazy nodes. */
function numbered(root: VirtualNode): Map<number, VirtualNode> {
  const nodes = new Map([[0, root]]);
  for (const [index, node] of nodes) {
    let inner = node;
    while (inner.$ === Kind.Tagger) inner = inner.k;
    let next = index + 1;
    for (const child of inner !== node ? [inner] : isParent(node) ? childrenOf(node) : []) {
      nodes.set(next, child);
      next += 1 + (child.b ?? 0);
    }
  }
  return nodes;
}
