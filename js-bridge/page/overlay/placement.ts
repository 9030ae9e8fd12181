/** The overlay's place on the page: docked or floating, moved and resized. */
import type { Dock } from "../../protocol/overlay.ts";
import { changeSettings, type Settings } from "../settings.ts";
import { element, type Root } from "./root.ts";

/** An event on `window`, whose `detail` is how much of each side of the page the overlay covers. */
const LAYOUT_EVENT = "elm-impact-layout";
/** On a narrower page there is no room beside the app, so the overlay lies below it. */
const NARROW_PAGE = 720;
const MIN_WIDTH = 400;
const MIN_HEIGHT = 240;
const DRAG_THRESHOLD = 4;
const EDGES = ["n", "s", "e", "w", "ne", "nw", "se", "sw"];
/** The one edge of a docked window that can be dragged. */
const FREE_EDGE: Partial<Record<Dock, string>> = { right: "w", left: "e", bottom: "n", top: "s" };

interface Place {
  x: number;
  y: number;
  width: number;
  height: number;
}

export class Placement {
  readonly element: HTMLElement;
  readonly iframe: HTMLIFrameElement;
  private readonly root: Root;
  private readonly grip: HTMLElement;
  private readonly edges: HTMLElement[];
  private readonly settings: Settings;
  private readonly fillsPage: boolean;
  private readonly onResize: () => void;
  private readonly relayOut = (): void => this.layOut();

  constructor(root: Root, settings: Settings, fillsPage: boolean, onResize: () => void) {
    this.root = root;
    this.fillsPage = fillsPage;
    this.settings = settings;
    this.onResize = onResize;
    this.element = element(root.shadow, "div", "window");
    // GLFW listens for keys on its whole window, so it gets one of its own.
    this.iframe = element(this.element, "iframe", "");
    this.iframe.title = "elm-impact profiler";
    this.iframe.tabIndex = -1;

    this.grip = element(this.element, "div", "grip");
    this.onDrag(this.grip, (from, dx, dy) => ({ dock: "float", ...from, x: from.x + dx, y: from.y + dy }));
    this.edges = EDGES.map((edge) => {
      const handle = element(this.element, "div", "edge");
      handle.dataset["edge"] = edge;
      handle.style.cursor = `${edge}-resize`;
      this.onDrag(handle, (from, dx, dy) => this.resized(edge, from, dx, dy));
      return handle;
    });
  }

  setVisible(visible: boolean): void {
    this.element.hidden = !visible;
    (visible ? addEventListener : removeEventListener)("resize", this.relayOut);
    this.layOut();
  }

  dock(dock: Dock): void {
    changeSettings(this.settings, { dock });
    this.layOut();
  }

  setGrip(width: number, height: number): void {
    Object.assign(this.grip.style, { width: `${width}px`, height: `${height}px` });
  }

  /** For the overlay to stand beside the app, or float. */
  get hasRoom(): boolean {
    return innerWidth >= NARROW_PAGE;
  }

  private get side(): Dock {
    return !this.hasRoom && this.settings.dock !== "top" ? "bottom" : this.settings.dock;
  }

  private layOut(): void {
    const { x, y, width, height } = this.place();
    // On whole device pixels, or the canvas would be resampled.
    const snap = (length: number): string => `${Math.round(length * devicePixelRatio) / devicePixelRatio}px`;
    Object.assign(this.element.style, { left: snap(x), top: snap(y), width: snap(width), height: snap(height) });
    const { side } = this;
    const free = FREE_EDGE[side];
    for (const edge of this.edges) {
      edge.hidden = this.fillsPage || (free !== undefined && edge.dataset["edge"] !== free);
      edge.classList.toggle("handle", edge.dataset["edge"] === (free ?? "s"));
    }
    this.grip.hidden = this.fillsPage || side !== this.settings.dock;
    const covered =
      this.element.hidden || side === "float" ? {} : { [side]: free === "e" || free === "w" ? width : height };
    const detail = { top: 0, right: 0, bottom: 0, left: 0, ...covered };
    this.root.cover(detail);
    dispatchEvent(new CustomEvent(LAYOUT_EVENT, { detail }));
    this.onResize();
  }

  private place(): Place {
    const { side: dock } = this;
    const { dockWidth, dockHeight, x, y } = this.settings;
    const page = { width: visualViewport?.width ?? innerWidth, height: visualViewport?.height ?? innerHeight };
    const fit = (length: number, least: number, most: number): number => Math.min(Math.max(length, least), most);
    if (this.fillsPage) return { x: 0, y: 0, ...page };
    if (dock === "left" || dock === "right") {
      const width = fit(dockWidth || Math.min(page.width * 0.5, 720), MIN_WIDTH, page.width);
      return { x: dock === "left" ? 0 : page.width - width, y: 0, width, height: page.height };
    }
    if (dock === "top" || dock === "bottom") {
      const height = fit(dockHeight || Math.min(page.height * 0.55, 560), MIN_HEIGHT, page.height);
      return { x: 0, y: dock === "top" ? 0 : page.height - height, width: page.width, height };
    }
    const width = fit(this.settings.width || 640, MIN_WIDTH, page.width);
    const height = fit(this.settings.height || page.height * 0.8, MIN_HEIGHT, page.height);
    // Enough of the title bar stays on the page to drag it back.
    return { x: fit(x, 0, page.width - 120), y: fit(y, 0, page.height - 60), width, height };
  }

  private resized(edge: string, from: Place, dx: number, dy: number): Partial<Settings> {
    const growth = (more: string, less: string, by: number): number =>
      edge.includes(more) ? by : edge.includes(less) ? -by : 0;
    const width = Math.max(MIN_WIDTH, from.width + growth("e", "w", dx));
    const height = Math.max(MIN_HEIGHT, from.height + growth("s", "n", dy));
    if (this.side !== "float") return edge === "e" || edge === "w" ? { dockWidth: width } : { dockHeight: height };
    const x = edge.includes("w") ? from.x + from.width - width : from.x;
    const y = edge.includes("n") ? from.y + from.height - height : from.y;
    return { x, y, width, height };
  }

  private onDrag(handle: HTMLElement, change: (from: Place, dx: number, dy: number) => Partial<Settings>): void {
    handle.onpointerdown = (down) => {
      const from = this.place();
      let latest: Partial<Settings> | undefined;
      handle.setPointerCapture(down.pointerId);
      handle.onpointermove = ({ clientX, clientY }) => {
        const [dx, dy] = [clientX - down.clientX, clientY - down.clientY];
        if (!latest && Math.hypot(dx, dy) < DRAG_THRESHOLD) return;
        Object.assign(this.settings, (latest = change(from, dx, dy)));
        this.layOut();
      };
      handle.onlostpointercapture = () => {
        handle.onpointermove = null;
        if (latest) changeSettings(this.settings, latest);
      };
    };
  }
}
