/** Outlines what each draw changed in the DOM, and the views that it made again only to find them as they were. */
import type { Screen } from "../../agent/hooks/screens.ts";
import { pairedChildren } from "../../lab/inspect/makers.ts";
import { shown, type VirtualNode } from "../../lab/run/virtual-dom.ts";
import { clearTimer, setTimer } from "../../base/clock.ts";
import { type Box, Boxes } from "./boxes.ts";

const SHOWN_MS = 900;
/** A smaller view is not worth making lazy. */
const LEAST_WASTED_NODES = 10;

export class Outlines {
  private readonly changed: Boxes;
  private readonly wasted: Boxes;
  private readonly observer = new MutationObserver((records) => this.note(records));
  /** The nodes of earlier draws. One that comes again was not made again. */
  private readonly seen = new WeakSet<VirtualNode>();
  private readonly roots = new WeakSet<Node>();
  private touched = new Set<Node>();
  private added = new Set<Node>();
  private timer = 0;

  constructor(parent: ParentNode) {
    this.wasted = new Boxes(parent, "wasted");
    this.changed = new Boxes(parent, "changed");
  }

  /** Call it after each frame in which Elm drew. */
  follow(programs: Screen[]): void {
    this.note(this.observer.takeRecords());
    const { touched, added } = this;
    [this.touched, this.added] = [new Set(), new Set()];
    const around = new Set<Node>();
    for (const node of [...touched, ...added])
      for (let at: Node | null = node; at && !around.has(at); at = at.parentNode) around.add(at);

    const wasted: Box[] = [];
    for (const { file, tree, element } of programs) {
      const isKnown = this.roots.has(element);
      this.roots.add(element);
      this.observer.observe(element, { subtree: true, childList: true, attributes: true, characterData: true });
      if (!file.manifest.diffsInPatch)
        this.findWaste(tree as VirtualNode, element, around, added, isKnown ? wasted : undefined);
    }
    const elements = [...touched, ...added].flatMap((node) => (isElement(node) ? node : (node.parentElement ?? [])));
    if (elements.length + wasted.length === 0) return;
    this.changed.show([...new Set(elements)].map((target) => ({ target })));
    this.wasted.show(wasted);
    clearTimer(this.timer);
    this.timer = setTimer(() => this.hide(), SHOWN_MS);
  }

  stop(): void {
    this.observer.disconnect();
    this.hide();
  }

  private hide(): void {
    this.changed.show([]);
    this.wasted.show([]);
  }

  private note(records: MutationRecord[]): void {
    for (const { target, addedNodes } of records) {
      if (addedNodes.length === 0) this.touched.add(target);
      for (const node of addedNodes) this.added.add(node);
    }
  }

  /** Returns how many nodes were made again. The largest views that hold no change go into `found`. */
  private findWaste(root: VirtualNode, place: Node, around: Set<Node>, added: Set<Node>, found?: Box[]): number {
    const node = shown(root);
    if (this.seen.has(node)) return 0;
    this.seen.add(node);
    const inside = around.has(place) && !added.has(place) ? found : undefined;
    let count = 1;
    for (const [child, at] of pairedChildren(node, place)) count += this.findWaste(child, at, around, added, inside);
    if (found && !around.has(place) && count >= LEAST_WASTED_NODES && isElement(place))
      found.push({ target: place, label: `${count.toLocaleString("en")} nodes rebuilt for nothing` });
    return count;
  }
}

/** It may be in a frame, whose classes are its own. */
const isElement = (node: Node): node is Element => node.nodeType === node.ELEMENT_NODE;
