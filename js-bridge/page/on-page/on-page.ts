/** What is drawn over the app: outlines of each draw, the element that is pointed at, and a function's elements. */
import type { Makers } from "../../lab/inspect/makers.ts";
import type { Session } from "../../host/session.ts";
import type { Status } from "../../protocol/overlay.ts";
import { element, type Root } from "../overlay/root.ts";
import { Boxes, rectOf } from "./boxes.ts";
import { Outlines } from "./outlines.ts";

const LINE_PIXELS = 33;

export interface OnPageOwner {
  /** A function's cost and findings, in a few lines. */
  about: (name: string) => string;
  picked: (name: string) => void;
  failed: (error: unknown) => void;
  changed: () => void;
}

/** The app's element at a place, in the page or in a frame of its origin. */
function elementAt(within: Document, x: number, y: number, frame?: Element): Element | undefined {
  const origin = frame ? rectOf(frame) : { x: 0, y: 0 };
  const found = within
    .elementsFromPoint(x - origin.x, y - origin.y)
    .find(({ localName }) => localName !== "elm-impact");
  const inner = (found as Partial<HTMLIFrameElement> | undefined)?.contentDocument;
  return inner ? elementAt(inner, x, y, found) : found;
}

/** The browser would scroll only the page itself under a sheet that covers it, and none of the app's own panes. */
function scrollUnder(event: WheelEvent): void {
  const pixels = event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS;
  let pane: Element | null | undefined = elementAt(document, event.clientX, event.clientY);
  for (; pane; pane = pane.parentElement) {
    if (pane.parentElement && !/auto|scroll/.test(getComputedStyle(pane).overflow)) continue;
    const { scrollLeft, scrollTop } = pane;
    pane.scrollBy({ left: event.deltaX * pixels, top: event.deltaY * pixels, behavior: "instant" });
    if (pane.scrollLeft !== scrollLeft || pane.scrollTop !== scrollTop) return event.preventDefault();
  }
}

export class OnPage {
  private readonly session: Session;
  private readonly owner: OnPageOwner;
  private readonly layer: HTMLElement;
  private readonly sheet: HTMLElement;
  private readonly marked: Boxes;
  private outlines: Outlines | undefined;
  private visible = false;
  private selected = "";
  private makers: Makers = new Map();
  /** The trees that `makers` are of, and the job that is finding newer ones. */
  private trees: unknown[] = [];
  private finding: AbortController | undefined;
  private readonly followed = new WeakSet<object>();
  private readonly remark = (): void => this.mark();

  constructor(root: Root, session: Session, owner: OnPageOwner) {
    this.session = session;
    this.owner = owner;
    this.layer = element(root.shadow, "div", "on-page");
    this.marked = new Boxes(this.layer, "marked");
    // While the user points, this takes the input that would reach the app.
    this.sheet = Object.assign(element(root.shadow, "div", "pointing"), { hidden: true });
    this.sheet.onpointermove = (event) => this.pointAt(event);
    this.sheet.onwheel = scrollUnder;
    this.sheet.onclick = (event) => {
      const name = this.pointAt(event);
      // With nothing selected, the makers would be let go before the overlay has heard of the choice.
      this.selected = name ?? this.selected;
      this.setPointing(false);
      if (name) owner.picked(name);
    };
  }

  status(): Pick<Status, "outlining" | "pointing"> {
    return { outlining: this.outlines !== undefined, pointing: !this.sheet.hidden };
  }

  /** Outlines go on with the overlay closed, since it may cover the app. */
  setVisible(visible: boolean): void {
    this.visible = visible;
    this.setPointing(false);
  }

  setOutlining(on: boolean): void {
    this.outlines?.stop();
    this.outlines = on ? new Outlines(this.layer) : undefined;
    this.refresh();
  }

  setPointing(on: boolean): void {
    this.sheet.hidden = !on;
    this.marked.show([]);
    this.refresh();
    this.owner.changed();
  }

  setSelected(name: string): void {
    if (name === this.selected) return;
    this.selected = name;
    this.refresh();
  }

  private get wantsMakers(): boolean {
    return this.visible && (!this.sheet.hidden || this.selected !== "");
  }

  /** Does nothing while nothing is drawn over the page. */
  private refresh(): void {
    const { realms, recorder } = this.session;
    const programs = realms.agents.flatMap(({ runtime }) => runtime.screens.all());
    for (const { recorder: own } of realms.agents) {
      if (this.followed.has(own)) continue;
      this.followed.add(own);
      own.listeners.push({
        afterFrame: () => (this.outlines ?? this.wantsMakers) && queueMicrotask(() => this.refresh()),
      });
    }
    if (this.outlines) recorder.own(() => this.outlines?.follow(programs));
    for (const type of ["scroll", "resize"])
      (this.wantsMakers ? addEventListener : removeEventListener)(type, this.remark, true);
    this.mark();
    const trees = programs.map(({ tree }) => tree);
    if (!this.wantsMakers) {
      this.finding?.abort();
      // They hold elements that the app may have removed.
      [this.makers, this.trees] = [new Map<Element, string[]>(), []];
    } else if (!this.finding && trees.some((tree, i) => tree !== this.trees[i])) void this.findMakers(trees);
  }

  private async findMakers(trees: unknown[]): Promise<void> {
    const { realms, jobs } = this.session;
    const { signal } = (this.finding = new AbortController());
    try {
      this.makers = await jobs.run({ signal, patient: !this.status().pointing }, async (slice) => {
        const all: Makers = new Map();
        for (const lab of realms.labs) for (const entry of await lab.makers(slice)) all.set(...entry);
        return all;
      });
      this.trees = trees;
    } catch (error) {
      // A job that has only given way to another is tried again.
      if (!(error instanceof DOMException)) this.giveUp(error, trees);
    }
    this.finding = undefined;
    this.refresh();
  }

  private giveUp(error: unknown, trees: unknown[]): void {
    this.trees = trees;
    if (this.sheet.hidden) return;
    this.setPointing(false);
    this.owner.failed(error);
  }

  private mark(): void {
    if (!this.sheet.hidden) return;
    const own = this.wantsMakers ? [...this.makers].filter(([, names]) => names.includes(this.selected)) : [];
    this.marked.show(own.map(([target]) => ({ target })));
  }

  /** Returns the function that made the element under the pointer, or else the nearest around it. */
  private pointAt({ clientX, clientY }: MouseEvent): string | undefined {
    let target: Element | null | undefined = elementAt(document, clientX, clientY);
    while (target && !this.makers.has(target)) target = target.parentElement;
    const name = target ? this.makers.get(target)![0] : undefined;
    this.marked.show(target && name ? [{ target, label: this.owner.about(name) }] : []);
    return name;
  }
}
