/** The one element that the profiler adds to the page. */

const STYLES = `
:host { all: initial !important; position: fixed !important; top: 0 !important; left: 0 !important;
  width: 0 !important; height: 0 !important; z-index: 2147483647 !important; }
:host::backdrop { display: none !important; }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
.badge, .notice { position: fixed; z-index: 1; left: var(--left, 12px); right: var(--right, auto);
  bottom: min(var(--bottom, 0px) + 12px, 100vh - 40px); font: 500 12px/1.4 system-ui, sans-serif; color: #e6e9f0;
  background: #1b1f29; border: 1px solid #424a5c; box-shadow: 0 2px 8px #0004; }
.badge { display: flex; border-radius: 14px; overflow: hidden; white-space: nowrap; }
.badge button { all: unset; cursor: pointer; padding: 4px 10px; }
.badge button:hover, .badge button:focus-visible { background: #343c4f; }
.badge .main::before { content: ""; display: inline-block; width: 8px; height: 8px; margin-right: 6px;
  border-radius: 50%; background: #62aefa; }
.badge[data-state=problem] .main::before { background: #f5a04c; }
.badge[data-state=fixed] { background: #174a85; border-color: #62aefa; }
.badge[data-state=off] .main::before { background: #5c667c; }
.badge .switch { border-left: 1px solid #424a5c; color: #97a0b5; }
.notice { margin-bottom: 34px; width: min(380px, 90vw); padding: 10px 12px; border-radius: 8px; font-weight: 400;
  font-size: 13px; overflow-wrap: anywhere; }
.window { position: fixed; background: #14171e; box-shadow: 0 0 0 1px #8886, 0 6px 28px #0006; }
.window iframe { position: absolute; inset: 0; width: 100%; height: 100%; border: 0; }
.text { position: absolute; inset: 0; overflow: auto; padding: 8px 20px; font: 14px/1.5 system-ui, sans-serif;
  color: #e6e9f0; background: #14171e; overflow-wrap: anywhere; }
.text:has(:focus-visible), .text:focus-visible { z-index: 1; }
.text h2 { font-size: 16px; } .text h3 { font-size: 14px; } .text pre { overflow: auto; font-size: 12px; }
.text button { font: inherit; margin-right: 8px; }
.on-page, .pointing { position: fixed; inset: 0; } .on-page { pointer-events: none; } .pointing { cursor: crosshair; }
.box { position: absolute; outline: 2px solid var(--colour); outline-offset: -1px; }
.box span { position: absolute; left: 0; width: max-content; max-width: min(420px, 90vw); padding: 2px 6px;
  font: 500 12px/1.4 system-ui, sans-serif; color: #fff; background: var(--colour); white-space: pre-line; }
.changed { --colour: #1669cc; } .wasted { --colour: #b85a00; } .wasted .box { outline-style: dashed; }
.marked { --colour: #1669cc; } .marked .box { background: #1669cc22; }
.grip, .edge { position: absolute; touch-action: none; }
.grip { top: 0; left: 0; cursor: move; }
.edge { inset: -3px; }
.edge[data-edge*=n] { bottom: auto; height: 8px; } .edge[data-edge*=s] { top: auto; height: 8px; }
.edge[data-edge*=w] { right: auto; width: 8px; } .edge[data-edge*=e] { left: auto; width: 8px; }
.handle::after { content: ""; position: absolute; inset: 0; margin: auto; width: 44px; height: 4px; border-radius: 2px;
  background: #7f89a0; }
.handle:is([data-edge=w], [data-edge=e])::after { width: 4px; height: 44px; }
@media (pointer: coarse) { .handle::before { content: ""; position: absolute; inset: -16px calc(50% - 40px) -4px; } }
`;

/** Input on the badge and the window's frame is not the app's business. */
const PRIVATE_EVENTS = [
  "click",
  "dblclick",
  "mousedown",
  "mouseup",
  "mousemove",
  "pointerdown",
  "pointerup",
  "pointermove",
];

export class Root {
  readonly shadow: ShadowRoot;
  private readonly host = document.createElement("elm-impact");
  private readonly dialogs = new MutationObserver((changes) => {
    if (changes.some(({ target }) => target instanceof HTMLDialogElement && target.open)) this.raise();
  });

  private readonly onFullscreen = (): void => this.raise();

  constructor() {
    this.shadow = this.host.attachShadow({ mode: "open" });
    // A constructed sheet needs no 'unsafe-inline'.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLES);
    this.shadow.adoptedStyleSheets = [sheet];
    this.host.popover = "manual";
    for (const type of PRIVATE_EVENTS) this.host.addEventListener(type, (event) => event.stopPropagation());
    // The page's focus stays where it is.
    this.host.addEventListener("mousedown", (event) => event.preventDefault());
  }

  /** Outside `<body>`, which `Browser.document` and `Browser.application` own. */
  attach(): void {
    if (!this.host.isConnected) document.documentElement.append(this.host);
  }

  /** Moves the badge, which has the only off switch, out of the part of the page that the overlay takes. */
  cover({ left, bottom }: { left: number; bottom: number }): void {
    // At the right it is less in the way of the little that is left of the app.
    const isMoved = left + bottom > 0;
    this.host.style.setProperty("--left", isMoved ? "auto" : "");
    this.host.style.setProperty("--right", isMoved ? "12px" : "");
    this.host.style.setProperty("--bottom", `${bottom}px`);
  }

  /** The top layer is the only place above a modal `<dialog>` or a full screen, and the latest to enter it is on top. */
  stayOnTop(on: boolean): void {
    (on ? addEventListener : removeEventListener)("fullscreenchange", this.onFullscreen, true);
    if (on) {
      this.raise();
      this.dialogs.observe(document.documentElement, { subtree: true, attributeFilter: ["open"] });
    } else {
      this.dialogs.disconnect();
    }
  }

  private raise(): void {
    if (!("showPopover" in HTMLElement.prototype) || !this.host.isConnected) return;
    if (this.host.matches(":popover-open")) this.host.hidePopover();
    this.host.showPopover();
  }
}

export function element<K extends keyof HTMLElementTagNameMap>(
  parent: ParentNode,
  tag: K,
  className: string,
): HTMLElementTagNameMap[K] {
  const child = document.createElement(tag);
  child.className = className;
  parent.append(child);
  return child;
}
