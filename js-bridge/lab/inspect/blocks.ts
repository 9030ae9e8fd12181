/** The many like elements that fill a large page, which the browser could skip while they are out of view. */
import { LIMITS } from "../../protocol/limits.ts";
import { childrenOf, isParent, type Parent, shown, type VirtualNode } from "../run/virtual-dom.ts";

/** Containment does nothing to a table's rows or to inline elements. */
const BLOCK = /^(div|li|ul|ol|dl|section|article|p|pre|details|figure|blockquote|fieldset|form|a|label)$/;
/** If one block holds more of them all, the blocks inside it are better. */
const MOST_IN_ONE = 0.25;

export interface Block {
  node: Parent;
  /** The places of it and its ancestors among their siblings. */
  path: number[];
  nodes: number;
}

/** The outermost elements of one tag and one depth that are many, and hold most of the page. */
export function blocksIn(root: VirtualNode): Block[] {
  const levels: Map<string, Block[]>[] = [];
  const visit = (at: VirtualNode, path: number[]): number => {
    const node = shown(at);
    if (!isParent(node)) return 1;
    const nodes = childrenOf(node).reduce((all, child, i) => all + visit(child, [...path, i]), 1);
    const level = (levels[path.length] ??= new Map());
    if (BLOCK.test(node.c) && !node.f)
      (level.get(node.c) ?? level.set(node.c, []).get(node.c)!).push({ node, path, nodes });
    return nodes;
  };
  const all = visit(root, []);
  const fills = (blocks: Block[]): boolean => {
    const held = blocks.reduce((total, { nodes }) => total + nodes, 0);
    return (
      blocks.length >= LIMITS.leastBlocks && held >= all / 2 && blocks.every(({ nodes }) => nodes <= MOST_IN_ONE * held)
    );
  };
  return all < LIMITS.largeDomNodes ? [] : (levels.flatMap((level) => [...level.values()]).find(fills) ?? []);
}
