/**
 * Turns fingers into what the overlay knows. A tap is a click. A move scrolls what can scroll, and drags anything else.
 * Two fingers zoom, and one that rests gets the tooltips.
 */
import type { Screen } from "#engine";
import { clearTimer, setTimer } from "../../base/clock.ts";

const SLOP_PIXELS = 8;
const LONG_PRESS_MS = 450;
const DOUBLE_TAP_MS = 300;
/** ImGui takes one change of the mouse in each frame. */
const FRAMES_FOR_TAP = 6;

interface Spot {
  x: number;
  y: number;
}

const distance = (a: Spot, b: Spot): number => Math.hypot(a.x - b.x, a.y - b.y);

export class Touches {
  private readonly canvas: HTMLCanvasElement;
  private readonly screen: Screen;
  private readonly redraw: (frames?: number) => void;
  private readonly fingers = new Map<number, Spot>();
  private gesture: "press" | "scroll" | "drag" | "rest" | "pinch" = "press";
  private start: Spot = { x: 0, y: 0 };
  private timer = 0;
  private lastTap = { at: -Infinity, spot: this.start };

  constructor(canvas: HTMLCanvasElement, screen: Screen, redraw: (frames?: number) => void) {
    this.canvas = canvas;
    this.screen = screen;
    this.redraw = redraw;
  }

  handle({ type, pointerId, clientX: x, clientY: y, timeStamp }: PointerEvent): void {
    if (type === "pointerdown") this.down(pointerId, { x, y });
    else if (!this.fingers.has(pointerId)) return;
    else if (type === "pointermove") this.move(pointerId, { x, y });
    else if (type === "pointerup" || type === "pointercancel") this.up(pointerId, type === "pointerup", timeStamp);
  }

  private down(id: number, spot: Spot): void {
    clearTimer(this.timer);
    if (this.gesture === "drag") this.mouse("mouseup", spot);
    this.fingers.set(id, spot);
    this.gesture = this.fingers.size > 1 ? "pinch" : "press";
    this.screen.pointer(true, false, false);
    if (this.gesture === "pinch") return;
    this.mouse("mousemove", (this.start = spot));
    this.timer = setTimer(() => {
      this.gesture = "rest";
      this.screen.pointer(true, false, true);
      this.redraw();
    }, LONG_PRESS_MS);
  }

  private move(id: number, spot: Spot): void {
    const before = this.fingers.get(id)!;
    const [other] = [...this.fingers].flatMap(([finger, at]) => (finger === id ? [] : [at]));
    if (this.gesture === "press" && distance(spot, this.start) < SLOP_PIXELS) return;
    this.fingers.set(id, spot);
    const [dx, dy] = [before.x - spot.x, before.y - spot.y];
    if (this.gesture === "press") {
      clearTimer(this.timer);
      const scrolls = Math.abs(dy) > Math.abs(dx) ? this.screen.scrollBy(0, dy) : this.screen.scrollBy(dx, 0);
      this.gesture = scrolls ? "scroll" : "drag";
      if (!scrolls) this.mouse("mousedown", this.start);
    } else if (this.gesture === "scroll") {
      this.screen.scrollBy(dx, dy);
    } else if (this.gesture === "pinch" && other) {
      this.mouse("mousemove", { x: (spot.x + other.x) / 2, y: (spot.y + other.y) / 2 });
      this.screen.pinch(Math.max(1, distance(spot, other)) / Math.max(1, distance(before, other)));
    }
    if (this.gesture === "drag" || this.gesture === "rest") this.mouse("mousemove", spot);
  }

  private up(id: number, isLifted: boolean, at: number): void {
    const spot = this.fingers.get(id)!;
    clearTimer(this.timer);
    this.fingers.delete(id);
    if (this.gesture === "press" && isLifted) {
      this.mouse("mousedown", spot);
      if (at - this.lastTap.at < DOUBLE_TAP_MS && distance(spot, this.lastTap.spot) < 3 * SLOP_PIXELS)
        this.screen.doubleClick();
      this.lastTap = { at, spot };
    }
    if (this.gesture === "press" || this.gesture === "drag") this.mouse("mouseup", spot);
    if (this.fingers.size === 0) this.gesture = "press";
    this.redraw(FRAMES_FOR_TAP);
  }

  /** GLFW listens for these on the canvas. */
  private mouse(type: string, { x, y }: Spot): void {
    this.canvas.dispatchEvent(new MouseEvent(type, { clientX: x, clientY: y, bubbles: true }));
  }
}
