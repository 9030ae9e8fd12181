/** Passes on the input that GLFW misses, and asks for frames when there is any. */
import type { Screen } from "#engine";
import { Touches } from "./touch.ts";

const PIXELS_PER_NOTCH = 100;
const LINES_PER_NOTCH = 3;

export interface InputActions {
  redraw: (frames?: number) => void;
  toggle: () => void;
  escape: () => void;
  dropped: (files: File[]) => void;
}

export function isToggleKey(event: KeyboardEvent): boolean {
  return event.code === "KeyP" && event.altKey && event.shiftKey && !event.ctrlKey && !event.metaKey;
}

export function connectInput(window: Window, canvas: HTMLCanvasElement, screen: Screen, actions: InputActions): void {
  const on = <K extends keyof WindowEventMap>(type: K, handle?: (event: WindowEventMap[K]) => void): void =>
    window.addEventListener(
      type,
      (event) => {
        handle?.(event);
        actions.redraw();
      },
      { capture: true, passive: false },
    );
  const inside = (event: MouseEvent): void => screen.pointer(true, event.shiftKey, true);
  const touches = new Touches(canvas, screen, actions.redraw);
  const point = (event: PointerEvent): void => {
    if (event.pointerType === "touch") touches.handle(event);
    else if (event.type === "pointerout") screen.pointer(false, false, true);
    else inside(event);
  };

  for (const type of ["pointermove", "pointerup", "pointercancel", "pointerout"] as const) on(type, point);
  on("pointerdown", (event) => {
    point(event);
    // Or a button that is released outside the overlay would stay down.
    canvas.setPointerCapture(event.pointerId);
    window.focus();
  });
  // GLFW and the browser would both make mouse events of these.
  for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"] as const) {
    on(type, (event) => {
      if (event.cancelable) event.preventDefault();
      event.stopPropagation();
    });
  }
  on("dblclick", () => screen.doubleClick());
  on("contextmenu", (event) => event.preventDefault());
  on("wheel", (event) => {
    // The page underneath must not scroll.
    event.preventDefault();
    event.stopPropagation();
    inside(event);
    const notch = event.deltaMode === event.DOM_DELTA_PIXEL ? PIXELS_PER_NOTCH : LINES_PER_NOTCH;
    screen.wheel(event.deltaX / notch, event.deltaY / notch);
  });
  on("keydown", (event) => {
    if (event.key.startsWith("Arrow")) event.preventDefault();
    if (event.key === "Escape") actions.escape();
    if (!isToggleKey(event) || event.repeat) return;
    event.preventDefault();
    actions.toggle();
  });
  // Firefox would start its quick find on a slash, and any browser would scroll on a space.
  on("keypress", (event) => {
    if (!event.ctrlKey && !event.metaKey) event.preventDefault();
  });
  acceptDrops(window, actions.dropped);
  on("keyup");
  on("blur");
  on("resize");
}

export function acceptDrops(target: Window | HTMLElement, dropped: (files: File[]) => void): void {
  for (const type of ["dragover", "drop"]) {
    target.addEventListener(type, (event) => {
      event.preventDefault();
      event.stopPropagation();
      if (type === "drop") dropped([...((event as DragEvent).dataTransfer?.files ?? [])]);
    });
  }
}

/**
 * Only a document with the focus may write to the clipboard: the overlay's, or for the keyboard's buttons the page's.
 * It falls back on a copy event, since the clipboard API needs a secure page and a permission.
 */
export async function copyText(overlay: Window, text: string): Promise<void> {
  const { document, navigator } = overlay.document.hasFocus() ? overlay : globalThis;
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  try {
    await navigator.clipboard.writeText(text);
  } catch (cause) {
    document.addEventListener("copy", fill);
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- nothing else works on plain HTTP
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    if (!isCopied) throw new Error("The browser did not allow copying. Press the button again.", { cause });
  }
}
