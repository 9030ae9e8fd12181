/** Boxes over the page's elements. They are in the profiler's own shadow tree, so the app's DOM stays as it is. */
import { element } from "../overlay/root.ts";

const MAX_BOXES = 300;

export interface Box {
  target: Element;
  label?: string | undefined;
}

/** In the top page's pixels, through any frames. */
export function rectOf(target: Element): DOMRect {
  const { x, y, width, height } = target.getBoundingClientRect();
  const view = target.ownerDocument.defaultView;
  const frame = view === window ? undefined : view?.frameElement;
  const outer = frame ? rectOf(frame) : { x: 0, y: 0 };
  return new DOMRect(x + outer.x + (frame?.clientLeft ?? 0), y + outer.y + (frame?.clientTop ?? 0), width, height);
}

export class Boxes {
  private readonly layer: HTMLElement;

  /** `kind` is the class that colours them. */
  constructor(parent: ParentNode, kind: string) {
    this.layer = element(parent, "div", `boxes ${kind}`);
  }

  /** In place of those before. All are measured first, so that the page is laid out at most once. */
  show(boxes: Box[]): void {
    const placed: [DOMRect, Box][] = [];
    for (const box of boxes) {
      const rect = rectOf(box.target);
      const isInView = rect.bottom > 0 && rect.right > 0 && rect.top < innerHeight && rect.left < innerWidth;
      if (isInView && placed.push([rect, box]) === MAX_BOXES) break;
    }
    this.layer.replaceChildren();
    for (const [{ x, y, width, height }, { label }] of placed) {
      const box = element(this.layer, "div", "box");
      Object.assign(box.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
      if (!label) continue;
      const tag = Object.assign(element(box, "span", ""), { textContent: label });
      tag.style.top = `${Math.max(0, -y)}px`;
    }
  }
}
