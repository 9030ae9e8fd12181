import { changeSettings, type Settings } from "../settings.ts";
import { element, type Root } from "./root.ts";

export interface BadgeActions {
  toggle: () => void;
  turnedOff: () => void;
}

/** The small button that opens the overlay, with the off switch, and the place where trouble is told. */
export class Badge {
  private readonly badge: HTMLElement;
  private readonly main: HTMLButtonElement;
  private readonly switch: HTMLButtonElement;
  private readonly notice: HTMLElement;
  private readonly settings: Settings;
  private problem = "";
  private hint = "";
  private fixes = 0;

  constructor(root: Root, settings: Settings, visible: boolean, actions: BadgeActions) {
    this.settings = settings;
    this.badge = element(root.shadow, "div", "badge");
    this.badge.hidden = !visible;
    this.main = element(this.badge, "button", "main");
    this.switch = element(this.badge, "button", "switch");
    this.notice = element(root.shadow, "div", "notice");
    this.notice.role = "status";
    this.notice.hidden = true;
    // The page's tab order is its own.
    this.main.tabIndex = this.switch.tabIndex = -1;

    const startedOff = settings.off;
    const stateText = (): string =>
      settings.off
        ? "elm-impact is off. After a reload, the app's code is left as it is."
        : "Reload the page to start profiling.";
    let stopped = startedOff;
    this.main.onclick = () => {
      if (!this.notice.hidden) this.notice.hidden = true;
      else if (stopped) this.tell(stateText());
      else if (this.problem || this.hint) this.tell(this.problem || this.hint);
      else actions.toggle();
    };
    this.notice.onclick = () => (this.notice.hidden = true);
    this.switch.onclick = () => {
      const stored = changeSettings(settings, { off: !settings.off });
      if (!stopped) actions.turnedOff();
      stopped = true;
      this.tell(stored ? stateText() : "This page may not use localStorage, so the switch lasts only until a reload.");
      this.render();
    };
    this.render();
  }

  /** For trouble that leaves nothing to show in the overlay. */
  setProblem(message: string): void {
    this.problem ||= message;
    this.render();
  }

  /** For trouble that may pass. */
  setHint(message: string): void {
    if (message === this.hint) return;
    this.hint = message;
    this.render();
  }

  /** How many fixes are being tried in the app. */
  setFixes(count: number): void {
    if (count === this.fixes) return;
    this.fixes = count;
    this.render();
  }

  tell(message: string): void {
    this.notice.textContent = message;
    this.notice.hidden = false;
  }

  private render(): void {
    const { off } = this.settings;
    const troubled = !off && this.problem + this.hint !== "";
    this.badge.dataset["state"] = off ? "off" : troubled ? "problem" : this.fixes > 0 ? "fixed" : "on";
    const name =
      this.fixes > 0
        ? `elm-impact: ${this.fixes === 1 ? "a fix is" : `${this.fixes} fixes are`} in force`
        : "elm-impact";
    this.main.textContent = off ? "elm-impact is off" : troubled ? "elm-impact: see why" : name;
    this.main.title = troubled ? this.problem || this.hint : "Show or hide the profiler (Alt+Shift+P)";
    this.switch.textContent = off ? "turn on" : "turn off";
    this.switch.title = "Lasts across reloads";
  }
}
