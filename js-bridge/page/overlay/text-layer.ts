/**
 * The verdicts and findings as text, for screen readers, find-in-page and the keyboard. It lies behind the canvas,
 * and comes to the front while it has the keyboard's focus.
 */
import type { Command, Spoken, Status } from "../../protocol/overlay.ts";
import { element } from "./root.ts";

export class TextLayer {
  private readonly section: HTMLElement;
  private readonly carryOut: (command: Command) => void;
  private shown = "";

  constructor(parent: HTMLElement, carryOut: (command: Command) => void) {
    this.carryOut = carryOut;
    this.section = element(parent, "section", "text");
    Object.assign(this.section, { ariaLabel: "elm-impact: verdicts and findings", tabIndex: 0 });
    parent.prepend(this.section);
    // Keys here are not the app's.
    for (const type of ["keydown", "keyup", "keypress"] as const) {
      this.section.addEventListener(type, (event) => {
        event.stopPropagation();
        if (event.type === "keydown" && event.key === "Escape") (event.target as HTMLElement).blur();
      });
    }
  }

  show({ verdicts, findings }: Spoken, { triable, tried }: Status): void {
    const all = JSON.stringify([verdicts, findings, triable, tried]);
    if (all === this.shown) return;
    this.shown = all;
    const { section } = this;
    const focused = section.querySelector(":focus")?.id;
    const add = (tag: "h2" | "h3" | "p" | "pre", textContent: string): void =>
      void Object.assign(element(section, tag, ""), { textContent });
    const button = (id: string, textContent: string, command: Command): void => {
      const made = Object.assign(element(section, "button", ""), { id, textContent });
      made.onclick = () => this.carryOut(command);
      if (id === focused) made.focus();
    };

    section.replaceChildren();
    add("h2", "What is slow");
    for (const verdict of verdicts.length > 0 ? verdicts : ["Nothing has been recorded yet."]) add("p", verdict);
    if (findings.length > 0) add("h2", "What to change");
    for (const { id, title, paragraphs, patch } of findings) {
      add("h3", title);
      for (const paragraph of paragraphs) add("p", paragraph);
      if (patch) add("pre", patch);
      if (tried.includes(id)) button(`try ${id}`, "Undo", { type: "undoFix", id });
      else if (triable.includes(id)) button(`try ${id}`, "Try it", { type: "tryFix", id });
      if (patch) button(`copy ${id}`, "Copy patch", { type: "copy", text: patch });
    }
  }
}
