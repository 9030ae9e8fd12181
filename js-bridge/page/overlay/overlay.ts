/** Hosts the engine's screen in the page, and draws it when something has changed. */
import type { Engine, Screen } from "#engine";
import { setWindow } from "engine:glue";
import type { EngineModule } from "../../host/engine/load.ts";
import { Problem } from "../../base/problem.ts";
import type { Recorder } from "../../agent/record/recorder.ts";
import { changeSettings, type Settings } from "../settings.ts";
import { type Command, type Drawn, Panel, type Status, Switch } from "../../protocol/overlay.ts";
import type { View } from "../../protocol/types.ts";
import { Placement } from "./placement.ts";
import { Fields } from "./fields.ts";
import { askOnce, isDrawnInSoftware } from "./graphics.ts";
import { acceptDrops, connectInput } from "./input.ts";
import { popOut } from "./pop-out.ts";
import { TextLayer } from "./text-layer.ts";
import { setTimer } from "../../base/clock.ts";
import type { Listing } from "../../protocol/source.ts";
import { element, type Root } from "./root.ts";

const DEFAULT_SPEEDUP = 0.5;

/** ImGui needs a frame or two after a change to settle its layout. */
const FRAMES_AFTER_INPUT = 3;
/** The text follows the canvas at this pace. */
const TEXT_DELAY_MS = 300;

export interface OverlayOwner {
  recorder: Recorder;
  status: () => Omit<Status, "poppedOut" | "hasRoom">;
  carryOut: (command: Command, overlay: Overlay) => void;
  dropped: (files: File[]) => void;
  toggle: () => void;
  escape: () => void;
  /** It is told after each frame. */
  showing: (shown: Pick<Drawn, "target" | "showsGrowth">) => void;
  failed: (error: unknown) => void;
}

export type ShownText = ReturnType<Screen["shown"]>[number];

export class Overlay {
  readonly inSoftware: boolean;
  private readonly root: Root;
  private readonly settings: Settings;
  private readonly owner: OverlayOwner;
  readonly placement: Placement;
  /** That of the iframe that holds the canvas. */
  private readonly home: Window;
  private popup: Window | undefined;
  private readonly text: TextLayer;
  private readonly fields = new Fields((typed) => (this.screen.type(typed), this.redraw()));
  private textIsDue = false;
  private readonly canvas: HTMLCanvasElement;
  private readonly screen: Screen;
  private readonly requestFrame = requestAnimationFrame.bind(globalThis);
  /** Drawing in a task of its own, after the frame, keeps it out of the frame that the app is charged for. */
  private readonly afterFrame = new MessageChannel();
  private visible = false;
  private contextLost = false;
  private scheduled = false;
  private framesOwed = 0;
  private focusBefore: Element | null = null;

  constructor(root: Root, settings: Settings, module: EngineModule, engine: Engine, owner: OverlayOwner) {
    this.root = root;
    this.settings = settings;
    this.owner = owner;
    root.attach();
    this.placement = new Placement(root, settings, owner.status().standalone, () => this.redraw());
    this.home = this.placement.iframe.contentWindow!;
    this.text = new TextLayer(this.placement.element, (command) => owner.carryOut(command, this));
    const { document } = this.home;
    // Or Firefox would replace the document, a moment later, with another blank one.
    document.open();
    document.close();
    document.body.style.cssText = "margin:0;overflow:hidden";
    this.canvas = module.canvas = element(document.body, "canvas", "");
    this.canvas.style.cssText = "position:fixed;left:0;top:0;touch-action:none;outline:none";

    setWindow(this.home);
    this.fields.listenTo(this.home);
    this.screen = new module.Screen(engine);
    if (!this.screen.opened()) {
      this.placement.element.remove();
      throw new Problem(
        "The overlay needs WebGL2, which this browser does not offer.",
        "Turn on hardware acceleration in its settings. Recording goes on, and ElmImpact.report() has the results.",
      );
    }
    const gl = this.canvas.getContext("webgl2")!;
    this.inSoftware = isDrawnInSoftware(gl);
    askOnce(gl);
    this.screen.setDark(settings.dark);
    this.select({ panel: settings.panel });
    this.listenTo(this.home);
    acceptDrops(this.placement.element, owner.dropped);
    this.afterFrame.port1.onmessage = () => this.draw();
    this.canvas.addEventListener("webglcontextlost", (event) => {
      // Which asks the browser to restore it.
      event.preventDefault();
      this.contextLost = true;
      this.screen.releaseGraphics();
    });
    this.canvas.addEventListener("webglcontextrestored", () => {
      this.contextLost = false;
      this.redraw();
    });
    this.canvas.addEventListener("pointerenter", () => {
      if (!document.hasFocus()) this.focusBefore = globalThis.document.activeElement;
    });
  }

  /** The one that holds the canvas now. */
  get window(): Window {
    return this.popup ?? this.home;
  }

  togglePopOut(): void {
    if (this.popup) return this.popup.close();
    this.popup = popOut(this.home, this.canvas, () => {
      // A frame that was asked of it will never come.
      [this.popup, this.scheduled] = [undefined, false];
      this.setVisible(this.visible);
    });
    this.fields.listenTo(this.popup);
    this.listenTo(this.popup);
    this.setVisible(true);
  }

  setListing(listing: Listing): void {
    this.screen.setListing(listing);
    this.redraw();
  }

  about(name: string): string {
    return this.owner.recorder.own(() => this.screen.about(name));
  }

  setVisible(visible: boolean): void {
    if (!visible) this.popup?.close();
    if (!visible && this.window.document.hasFocus()) {
      this.placement.iframe.blur();
      globalThis.focus();
      if (this.focusBefore instanceof HTMLElement) this.focusBefore.focus({ preventScroll: true });
    }
    this.visible = visible;
    this.root.stayOnTop(visible);
    this.placement.setVisible(visible && !this.popup);
    this.redraw();
  }

  redraw(frames = FRAMES_AFTER_INPUT): void {
    this.framesOwed = Math.max(this.framesOwed, frames);
    if (this.scheduled || !this.visible) return;
    this.scheduled = true;
    const draw = (): void => this.afterFrame.port2.postMessage(0);
    if (this.popup) this.popup.requestAnimationFrame(draw);
    else this.requestFrame(draw);
  }

  view(): View {
    const { panel, point, target, startMs, endMs, action, finding, speedup, self, together, ...rest } =
      this.screen.chosen();
    const { ranked, scale, zoomStartMs, zoomEndMs, flameFrom, flameTo, focus, switches } = rest;
    return {
      panel: panel === "help" ? undefined : panel,
      ...(point && { point }),
      ...(target && { function: target }),
      ...(endMs > startMs && { range: { startMs, endMs } }),
      ...(action && { action }),
      ...(finding && { finding }),
      ...(speedup !== DEFAULT_SPEEDUP && { speedup }),
      ...(self && { time: "self" }),
      ...(together.length > 0 && { together }),
      ...(ranked !== "functions" && { ranked }),
      ...(scale > 1 && { scale }),
      ...(zoomEndMs > zoomStartMs && { zoom: { startMs: zoomStartMs, endMs: zoomEndMs } }),
      ...(flameTo - flameFrom < 1 && { flameZoom: { from: flameFrom, to: flameTo } }),
      ...(focus && { focus }),
      ...(switches.length > 0 && { switches }),
    };
  }

  select({
    panel,
    point = "",
    function: target = "",
    range = { startMs: 0, endMs: 0 },
    action = "",
    finding = "",
    speedup = DEFAULT_SPEEDUP,
    time,
    together = [],
    ranked = "functions",
    scale = 1,
    zoom = { startMs: 0, endMs: 0 },
    flameZoom = { from: 0, to: 1 },
    focus = "",
    switches = [],
  }: Omit<View, "panel"> & { panel?: Panel | undefined }): void {
    // The view may come from a link, which can name anything.
    const known = Panel.words.find((word) => word === panel);
    this.screen.choose({
      panel: known ?? this.screen.chosen().panel,
      point,
      target,
      ...range,
      action,
      finding,
      speedup,
      self: time === "self",
      together,
      ranked,
      scale,
      zoomStartMs: zoom.startMs,
      zoomEndMs: zoom.endMs,
      flameFrom: flameZoom.from,
      flameTo: flameZoom.to,
      focus,
      switches: Switch.words.filter((word) => switches.includes(word)),
    });
    this.redraw();
  }

  /** Whether the latest change has been drawn. */
  get settled(): boolean {
    return !this.scheduled;
  }

  /** The texts in view, placed in the page's CSS pixels. */
  shown(): ShownText[] {
    if (!this.visible) return [];
    const { x, y } = this.popup ? { x: 0, y: 0 } : this.placement.iframe.getBoundingClientRect();
    return this.screen.shown().map((one) => ({ ...one, x: one.x + x, y: one.y + y }));
  }

  private listenTo(window: Window): void {
    connectInput(window, this.canvas, this.screen, { ...this.owner, redraw: (frames) => this.redraw(frames) });
  }

  private status(): Status {
    return { ...this.owner.status(), poppedOut: this.popup !== undefined, hasRoom: this.placement.hasRoom };
  }

  private showText(): void {
    this.textIsDue = false;
    try {
      this.owner.recorder.own(() => this.text.show(this.screen.spoken(), this.status()));
    } catch (error) {
      this.owner.failed(error);
    }
  }

  private draw(): void {
    this.scheduled = false;
    if (!this.visible || this.contextLost) return;
    try {
      const commands = this.owner.recorder.own(() => this.drawFrame());
      for (const command of commands) this.owner.carryOut(command, this);
      if (commands.length > 0) this.redraw();
      if (!this.textIsDue) setTimer(() => this.showText(), TEXT_DELAY_MS);
      this.textIsDue = true;
    } catch (error) {
      this.owner.failed(error);
    }
  }

  private drawFrame(): Command[] {
    this.screen.setStatus(this.status());
    const { popup } = this;
    const ratio = (popup ?? globalThis).devicePixelRatio;
    const pixels = (length: string): number => Math.max(1, Math.round(parseFloat(length) * ratio));
    const style = popup
      ? { width: `${popup.innerWidth}px`, height: `${popup.innerHeight}px` }
      : this.placement.element.style;
    const drawn = this.screen.draw(pixels(style.width), pixels(style.height), ratio);

    // GLFW sets the canvas's width and height as it likes, but leaves its limits alone.
    Object.assign(this.canvas.style, {
      minWidth: style.width,
      maxWidth: style.width,
      minHeight: style.height,
      maxHeight: style.height,
      cursor: drawn.cursor,
    });
    this.placement.setGrip(drawn.gripWidth, drawn.gripHeight);
    this.fields.show(this.window.document.body, drawn.fields, drawn.dark);
    this.owner.showing(drawn);
    const { dark } = drawn;
    const panel = drawn.panel === "help" ? this.settings.panel : drawn.panel;
    if (dark !== this.settings.dark || panel !== this.settings.panel) changeSettings(this.settings, { dark, panel });
    if (--this.framesOwed > 0 || drawn.again) this.redraw(drawn.again ? 2 : 0);
    return drawn.commands;
  }
}
