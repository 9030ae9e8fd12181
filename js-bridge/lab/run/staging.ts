/** Takes trees to the page's stage, but none that is larger than the user has allowed. */
import { inert } from "./inert.ts";
import type { Linker } from "./linker.ts";
import type { Slice } from "./pace.ts";
import { type PageAccess, STAGE_KERNEL } from "./stage.ts";
import { NOTHING, sheetOf, type VirtualNode, walk } from "./virtual-dom.ts";

/** A `<style>` costs about as much as this many other nodes, since each restyles them all. */
const NODES_IN_SHEET = 20;

export class Staging {
  readonly page: PageAccess;
  /** Whether a tree has been too large. */
  wasRefused = false;
  private readonly linker: Linker;
  private readonly slice: Slice;
  private readonly mostNodes: number;
  private isOpen = false;

  constructor(page: PageAccess, linker: Linker, slice: Slice, mostNodes: number) {
    this.page = page;
    this.linker = linker;
    this.slice = slice;
    this.mostNodes = mostNodes;
  }

  /** The trees as the stage takes them, once it is open. Nothing if one of them is too large. */
  async prepare(...trees: VirtualNode[]): Promise<VirtualNode[] | undefined> {
    const [sheets, costs] = [new Set<string>(), trees.map(() => 0)];
    for (const [i, tree] of trees.entries()) {
      walk(tree, (node) => {
        const sheet = sheetOf(node);
        if (sheet !== undefined) sheets.add(sheet);
        costs[i]! += sheet !== undefined ? NODES_IN_SHEET : Number(node !== NOTHING);
      });
    }
    if (costs.some((nodes) => nodes > this.mostNodes)) {
      this.wasRefused = true;
      return undefined;
    }
    // The page's own sheets are copied, but not those that the trees bring along themselves.
    if (!this.isOpen) await this.page.open(this.linker.codeOf(STAGE_KERNEL), [...sheets]);
    this.isOpen = true;
    return this.slice(() => trees.map(inert));
  }
}
