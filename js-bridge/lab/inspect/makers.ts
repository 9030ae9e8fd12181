/** Tells which view functions made the elements on the page, by drawing the model again and laying that beside the DOM. */
import type { Screen } from "../../agent/hooks/screens.ts";
import { type Copy, Rerun } from "../run/copy.ts";
import type { Slice } from "../run/pace.ts";
import { childrenOf, isParent, shown, type VirtualNode } from "../run/virtual-dom.ts";
import { countingVersion } from "./counter.ts";

/** For each element that a function returned, those that did, the innermost first. */
export type Makers = Map<Element, string[]>;

const versions = new WeakMap<Copy, Awaited<ReturnType<typeof countingVersion>>>();

/** Each child with its place in the DOM. Where something else has changed the DOM, the rest are left out. */
export function pairedChildren(node: VirtualNode, element: Node): [VirtualNode, Node][] {
  const pairs: [VirtualNode, Node][] = [];
  let place = element.firstChild;
  for (const child of isParent(node) ? childrenOf(node) : []) {
    const inner = shown(child);
    if (!place || (isParent(inner) && inner.c.toLowerCase() !== place.nodeName.toLowerCase())) break;
    pairs.push([child, place]);
    place = place.nextSibling;
  }
  return pairs;
}

export async function makersOfElements(copy: Copy, drawn: Screen, slice: Slice, makers: Makers): Promise<void> {
  if (!versions.has(copy))
    versions.set(copy, await countingVersion(copy, new Set(copy.linker.file.ownDefinitions().values()), slice));
  const { version, counter } = versions.get(copy)!;
  await slice(() => {
    const tree = new Rerun(version, { ...drawn, serial: 0, turn: 0, message: "", kind: "draw" }).check() as VirtualNode;
    const pending: [VirtualNode, Node][] = [[tree, drawn.element]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [root, element] = next;
      const names: string[] = [];
      // Taggers and lazy nodes stand around the node that is shown.
      for (let node: VirtualNode | undefined = root; node; node = "k" in node ? node.k : undefined)
        names.unshift(...counter.signatures.of(node));
      if (names.length > 0 && element.nodeType === element.ELEMENT_NODE) makers.set(element as Element, names);
      for (const pair of pairedChildren(shown(root), element)) pending.push(pair);
    }
  });
}
