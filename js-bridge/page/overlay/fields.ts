/**
 * A real `<input>` over each of the overlay's text fields. A phone shows its keyboard only for one, and it brings
 * pasting, selecting and composing with it. The canvas draws the field until it has the focus.
 */
import type { Field, Typed } from "../../protocol/overlay.ts";
import { isToggleKey } from "./input.ts";
import { element } from "./root.ts";

const OWN_EVENTS = ["keydown", "keypress", "pointerdown", "touchstart", "touchmove", "touchend", "contextmenu"];
/** iOS zooms the page for a field with smaller letters. */
const TOUCH_FONT_PIXELS = 16;

export class Fields {
  private readonly inputs = new Map<string, HTMLInputElement>();
  private readonly typed: (typed: Typed) => void;

  constructor(typed: (typed: Typed) => void) {
    this.typed = typed;
  }

  /** It must come before GLFW listens to the window, which would take Backspace from a field. */
  listenTo(window: Window): void {
    const keepOwn = (event: Event): void => {
      const [hint, input] = [...this.inputs].find(([, one]) => one === event.target) ?? [];
      // The overlay cancels touches, so one beside a field would leave the keyboard up.
      if (!input && event.type === "pointerdown") for (const one of this.inputs.values()) one.blur();
      const { key, shiftKey, isComposing } = event as KeyboardEvent;
      if (!input || isToggleKey(event as KeyboardEvent)) return;
      event.stopImmediatePropagation();
      if (event.type !== "keydown" || isComposing) return;
      if (key === "Enter") this.typed({ hint: hint!, text: input.value, step: shiftKey ? -1 : 1 });
      if (key === "Escape") input.blur();
    };
    for (const type of OWN_EVENTS) window.addEventListener(type, keepOwn, true);
  }

  show(parent: HTMLElement, fields: Field[], dark: boolean): void {
    for (const [hint, input] of this.inputs) {
      if (input.parentElement === parent && fields.some((field) => field.hint === hint)) continue;
      this.inputs.delete(hint);
      input.remove();
    }
    for (const { hint, text, x, y, width, height, takesFocus } of fields) {
      const input = this.inputs.get(hint) ?? this.create(parent, hint);
      const place = { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` };
      Object.assign(input.style, place, { colorScheme: dark ? "dark" : "light" });
      if (!input.matches(":focus")) input.value = text;
      if (takesFocus) input.focus();
    }
  }

  private create(parent: HTMLElement, hint: string): HTMLInputElement {
    const input = element(parent, "input", "");
    const letters = matchMedia("(pointer: coarse)").matches ? TOUCH_FONT_PIXELS : 13;
    Object.assign(input, {
      placeholder: hint,
      ariaLabel: hint,
      autocapitalize: "off",
      spellcheck: false,
      tabIndex: -1,
    });
    input.style.cssText = `position:fixed;box-sizing:border-box;opacity:0;padding:0 8px;border:0;border-radius:4px;outline:1px solid #62aefa;font:${letters}px system-ui,sans-serif`;
    input.onfocus = input.onblur = ({ type }) => (input.style.opacity = type === "focus" ? "1" : "0");
    input.oninput = () => this.typed({ hint, text: input.value, step: 0 });
    this.inputs.set(hint, input);
    return input;
  }
}
