/** A window of its own for the overlay's canvas, so that it does not cover the app. */
import { isToggleKey } from "./input.ts";

const SIZE = "popup,width=900,height=800";

/** `home` is the window that GLFW listens to for keys. `closed` is called when the user closes the new one. */
export function popOut(home: Window, canvas: HTMLCanvasElement, closed: () => void): Window {
  const popup = open("", "", SIZE);
  if (!popup) throw new Error("The browser blocked the window. Allow pop-ups for this page, and try again.");
  popup.document.title = `elm-impact: ${document.title || location.host}`;
  popup.document.body.style.cssText = home.document.body.style.cssText;
  popup.document.body.append(canvas);
  for (const type of ["keydown", "keyup", "keypress"] as const) {
    popup.addEventListener(type, (event) => {
      if (isToggleKey(event)) return;
      if (!home.dispatchEvent(new KeyboardEvent(type, event))) event.preventDefault();
    });
  }
  const close = (): void => popup.close();
  addEventListener("pagehide", close);
  popup.addEventListener("pagehide", () => {
    removeEventListener("pagehide", close);
    home.document.body.append(canvas);
    closed();
  });
  return popup;
}
