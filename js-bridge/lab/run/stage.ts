/** An iframe of our own, out of sight, in which patching and layout can be timed without touching the app's DOM. */
import { evaluate } from "../../agent/evaluate.ts";
import { now } from "../../base/clock.ts";
import type { AnyFunction } from "../../protocol/hooks.ts";
import { LOADS } from "./inert.ts";
import { inSlices, type Slice } from "./pace.ts";
import type { VirtualNode } from "./virtual-dom.ts";

/** The functions of Elm's that a stage needs. */
export const STAGE_KERNEL = ["_VirtualDom_render", "_VirtualDom_diff", "_VirtualDom_applyPatches"];
/** Chromium renders a skipped element from this many screens down. */
const NEAR_SCREENS = 2.5;
const RULES_IN_SHEET = 500;

/** All that the lab asks of the page. Its trees are inert, and each call may come from a worker. */
export type PageAccess = Pick<Stage, "open" | "layOut" | "change" | "heightsOf" | "hiding">;

export class Stage {
  private readonly parent: () => ParentNode;
  private readonly slice: Slice;
  private iframe: HTMLIFrameElement | undefined;
  private kernel: AnyFunction[] = [];

  constructor(parent: () => ParentNode, slice: Slice) {
    this.parent = parent;
    this.slice = slice;
  }

  private get inner(): Document {
    return this.iframe!.contentDocument!;
  }

  /** `code` defines `STAGE_KERNEL`. It gets the page's size, and those of its sheets that can be read and that Elm did not make. */
  async open(code: string, elmSheets: string[]): Promise<void> {
    await this.slice(() => {
      this.kernel = evaluate(`"use strict";(function(){${code}\nreturn[${STAGE_KERNEL.join()}]})()`) as AnyFunction[];
    });
    await inSlices(this.slice, this.build(new Set(elmSheets)));
  }

  /** How long it takes to lay a tree out from scratch. */
  layOut(tree: VirtualNode): Promise<number> {
    return this.slice(() => (this.show(tree), this.timeLayout()));
  }

  /** Turns one tree into another, as Elm would. With `paints`, all that comes between layout and painting is timed too. */
  async change(from: VirtualNode, to: VirtualNode, paints: boolean): Promise<{ patch: number; layout: number }> {
    const [, diff, applyPatches] = this.kernel;
    const element = await this.slice(() => this.show(from));
    await this.slice(() => (paints ? this.settle() : void this.timeLayout()));
    return this.slice(() => {
      const patches = diff!(from, to);
      const start = now();
      applyPatches!(element, from, patches, () => undefined);
      return { patch: now() - start, layout: this.timeLayout(paints) };
    });
  }

  /** Of some elements, each given by its place in the tree, and of the screen. Only blocks in the flow have a height. */
  heightsOf(tree: VirtualNode, paths: number[][]): Promise<{ heights: number[]; screen: number }> {
    return this.slice(() => {
      const root = this.show(tree);
      const heights = paths.map((path) => {
        const element = path.reduce<Node | undefined>((at, i) => at?.childNodes[i], root) as Element | undefined;
        const { display = "", position = "" } = element ? getComputedStyle(element) : {};
        const isInFlow = /^(block|flex|grid|list-item|flow-root)$/.test(display) && !/absolute|fixed/.test(position);
        return isInFlow ? element!.getBoundingClientRect().height : 0;
      });
      return { heights, screen: innerHeight };
    });
  }

  /** Those of some values of `class` with which the page has elements, and displays none of them. It needs no `open`. */
  async hiding(values: string[]): Promise<string[]> {
    function* find(): Generator<void, string[]> {
      const found = [];
      for (const classes of values) {
        const elements = [...document.getElementsByClassName(classes)].filter(({ className }) => className === classes);
        if (elements.length > 0 && elements.every((one) => getComputedStyle(one).display === "none"))
          found.push(classes);
        yield;
      }
      return found;
    }
    return inSlices(this.slice, find());
  }

  close(): void {
    this.iframe?.remove();
  }

  private *build(elmSheets: Set<string>): Generator<void> {
    const iframe = (this.iframe = Object.assign(document.createElement("iframe"), { inert: true, ariaHidden: "true" }));
    iframe.style.cssText = `position:fixed;left:0;top:0;border:0;visibility:hidden;width:${innerWidth}px;height:${innerHeight}px`;
    this.parent().append(iframe);
    const { CSSStyleSheet } = iframe.contentWindow as Window & typeof globalThis;
    const sheets = [...document.styleSheets].filter(({ ownerNode }) => !elmSheets.has(ownerNode?.textContent ?? ""));
    const rules = sheets.flatMap(rulesOf);
    for (let at = 0; at < rules.length; at += RULES_IN_SHEET) {
      yield;
      const texts = rules.slice(at, at + RULES_IN_SHEET).map(({ cssText }) => cssText);
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(
        texts
          .filter((text) => !/^@(font-face|import)/.test(text))
          .join("")
          .replace(LOADS, "none"),
      );
      this.inner.adoptedStyleSheets.push(sheet);
    }
  }

  private show(tree: VirtualNode): Node {
    const element = this.kernel[0]!(tree, () => undefined) as Node;
    this.inner.body.replaceChildren(element);
    return element;
  }

  /** Does what the browser would have before the next change: it shows the skipped elements that are in view. */
  private settle(): void {
    for (const element of this.inner.querySelectorAll<HTMLElement>("[style*=content-visibility]")) {
      if (element.getBoundingClientRect().top > NEAR_SCREENS * innerHeight) break;
      element.style.contentVisibility = "visible";
    }
    this.timeLayout(true);
  }

  /** A hit test also makes the browser do all that comes between layout and painting. */
  private timeLayout(hitTests = false): number {
    const start = now();
    this.inner.documentElement.getBoundingClientRect();
    if (hitTests) this.inner.elementFromPoint(innerWidth / 2, innerHeight / 2);
    return now() - start;
  }
}

function rulesOf(sheet: CSSStyleSheet): CSSRule[] {
  try {
    return [...sheet.cssRules];
  } catch {
    // It is from another origin.
    return [];
  }
}
