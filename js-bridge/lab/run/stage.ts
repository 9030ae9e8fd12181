/** An iframe of our own, out of sight, in which patching and layout can be timed without touching the app's DOM. */
import { now } from "../../base/clock.ts";
import type { AnyFunction, Scope } from "../../protocol/hooks.ts";
import { isObject } from "../../agent/hooks/elm.ts";
import {
  childrenOf,
  type Facts,
  isParent,
  Kind,
  sheetOf,
  shown,
  type VirtualNode,
  withChildren,
} from "./virtual-dom.ts";

/** Elements that would load or run something, and custom ones, become this. */
const STAND_IN = "span";
/** Chromium renders such an element from this many screens down. */
const NEAR_SCREENS = 2.5;
const ACTIVE_TAG =
  /-|^(img|image|iframe|frame|video|audio|source|track|link|script|object|embed|meta|base|use|feImage)$/i;
const ACTIVE_FACT = /^(a0$|a4$|on|src|href|poster|data$|background|auto|action|form|ping|innerHTML|outerHTML|is$)/i;
const LOADS = /@import[^;]*;|(url|image-set|src)\([^)]*\)/gi;

function inertFacts(facts: Facts, isStyles = false): Facts {
  const inert: Facts = {};
  for (const [key, value] of Object.entries(facts)) {
    if (!isStyles && ACTIVE_FACT.test(key)) continue;
    if (key === "a1" || key === "a3") inert[key] = inertFacts(value as Facts, key === "a1");
    else if (!isObject(value)) inert[key] = typeof value === "string" ? value.replace(LOADS, "none") : value;
  }
  return inert;
}

/** The same tree without listeners, and without anything that would make a request or take the focus. */
export function inert(root: VirtualNode): VirtualNode {
  const node = shown(root);
  if (node.$ === Kind.Text) return node;
  if (!isParent(node)) return { $: Kind.Element, c: STAND_IN, d: {}, e: [], b: 0 };
  const sheet = sheetOf(node);
  const element = { ...node, c: ACTIVE_TAG.test(node.c) ? STAND_IN : node.c, d: inertFacts(node.d) };
  if (sheet !== undefined) return withChildren(element, [{ $: Kind.Text, a: sheet.replace(LOADS, "") }], null);
  return withChildren(element, childrenOf(node).map(inert));
}

export class Stage {
  private readonly iframe: HTMLIFrameElement;
  private readonly kernel: Record<string, AnyFunction>;
  private shown: { tree: VirtualNode; element: Node } | undefined;

  /** `scope` is a copy's. It gets the page's size, and those of its sheets that can be read and that Elm did not make. */
  constructor(parent: ParentNode, scope: Scope, elmSheets: Set<string>) {
    this.kernel = scope as Record<string, AnyFunction>;
    this.iframe = Object.assign(document.createElement("iframe"), { inert: true, ariaHidden: "true" });
    this.iframe.style.cssText = `position:fixed;left:0;top:0;border:0;visibility:hidden;width:${innerWidth}px;height:${innerHeight}px`;
    parent.append(this.iframe);
    const inner = this.iframe.contentWindow as Window & typeof globalThis;
    const sheet = new inner.CSSStyleSheet();
    const sheets = [...document.styleSheets].filter(({ ownerNode }) => !elmSheets.has(ownerNode?.textContent ?? ""));
    sheet.replaceSync(sheets.flatMap(rulesOf).join("").replace(LOADS, "none"));
    inner.document.adoptedStyleSheets = [sheet];
  }

  /** Shows an inert tree from scratch. Returns how long the layout took. */
  show(tree: VirtualNode): number {
    const element = this.kernel["_VirtualDom_render"]!(tree, () => undefined) as Node;
    this.iframe.contentDocument!.body.replaceChildren(element);
    this.shown = { tree, element };
    return this.layOut();
  }

  /** Does what the browser would have before the next change: it shows the skipped elements that are in view. */
  settle(): void {
    const skipped = this.iframe.contentDocument!.querySelectorAll<HTMLElement>("[style*=content-visibility]");
    for (const element of skipped) {
      if (element.getBoundingClientRect().top > NEAR_SCREENS * innerHeight) break;
      element.style.contentVisibility = "visible";
    }
    this.layOut(true);
  }

  /** The heights of some elements of what is shown, each given by its place in the tree. Only blocks in the flow have one. */
  heightsOf(paths: number[][]): number[] {
    return paths.map((path) => {
      const element = path.reduce<Node | undefined>((at, i) => at?.childNodes[i], this.shown!.element) as
        Element | undefined;
      const { display = "", position = "" } = element ? getComputedStyle(element) : {};
      const isInFlow = /^(block|flex|grid|list-item|flow-root)$/.test(display) && !/absolute|fixed/.test(position);
      return isInFlow ? element!.getBoundingClientRect().height : 0;
    });
  }

  /** Turns what is shown into another inert tree, as Elm would. */
  change(tree: VirtualNode, hitTests = false): { patch: number; layout: number } {
    const { tree: before, element } = this.shown!;
    const patches = this.kernel["_VirtualDom_diff"]!(before, tree);
    const start = now();
    this.kernel["_VirtualDom_applyPatches"]!(element, before, patches, () => undefined);
    return { patch: now() - start, layout: this.layOut(hitTests) };
  }

  close(): void {
    this.iframe.remove();
  }

  /** A hit test also makes the browser do all that comes between layout and painting. */
  private layOut(hitTests = false): number {
    const start = now();
    this.iframe.contentDocument!.documentElement.getBoundingClientRect();
    if (hitTests) this.iframe.contentDocument!.elementFromPoint(innerWidth / 2, innerHeight / 2);
    return now() - start;
  }
}

function rulesOf(sheet: CSSStyleSheet): string[] {
  try {
    return [...sheet.cssRules].map(({ cssText }) => cssText).filter((text) => !/^@(font-face|import)/.test(text));
  } catch {
    // It is from another origin.
    return [];
  }
}
