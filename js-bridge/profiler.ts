/** Ties a session to the page: catches its Elm code, and runs the overlay and the badge. */
import type { Command } from "#engine";
import { profileCurrentScript } from "./intercept/script.ts";
import { trapExports } from "./intercept/trap.ts";
import type { Options } from "./options.ts";
import { Badge } from "./overlay/badge.ts";
import { isToggleKey } from "./overlay/input.ts";
import { Overlay } from "./overlay/overlay.ts";
import type { Root } from "./overlay/root.ts";
import { describe, Problem } from "./problem.ts";
import { Session } from "./session.ts";
import type { Settings } from "./settings.ts";
import type { OverlayContents, Verdict, VerifyOptions } from "./types.ts";

export class Profiler {
  readonly session: Session;
  private readonly root: Root;
  private readonly settings: Settings;
  private readonly badge: Badge;
  private overlay: Overlay | undefined;
  private open = false;
  /** Why the overlay cannot open. */
  private obstacle: string | undefined;
  private toldConsole = false;
  private experiment: { progress: number; controller: AbortController } | undefined;
  private refusal = "";

  constructor(root: Root, settings: Settings, options: Options) {
    this.root = root;
    this.settings = settings;
    this.session = new Session(options, {
      changed: () => this.overlay?.redraw(2),
      failed: (problem) => this.stopOverlay(problem),
    });
    this.badge = new Badge(root, settings, options.badge, {
      toggle: () => this.toggle(),
      turnedOff: () => {
        this.setOpen(false);
        this.session.setPaused(true);
      },
    });
    for (const type of ["keydown", "keyup"] as const) addEventListener(type, (event) => this.onKey(event), true);
    this.catchElm(options);
  }

  toggle(): void {
    this.setOpen(!this.open);
  }

  setOpen(open: boolean): void {
    if (open && this.obstacle) {
      this.badge.tell(this.obstacle);
      return;
    }
    this.open = open;
    if (this.overlay) this.overlay.setVisible(open);
    else if (open) void this.createOverlay();
  }

  clear(): void {
    this.refusal = "";
    this.overlay?.clearRange();
    this.session.clear();
  }

  contents(): OverlayContents {
    const { open, overlay } = this;
    return { open, settled: overlay?.settled ?? !open, texts: overlay?.shown() ?? [] };
  }

  /** An experiment shows in the overlay, and can be cancelled there, whoever began it. */
  async verify(options: VerifyOptions): Promise<Verdict> {
    if (this.experiment) return this.session.verify(options);
    const experiment = (this.experiment = { progress: 0, controller: new AbortController() });
    const signal = AbortSignal.any([experiment.controller.signal, ...(options.signal ? [options.signal] : [])]);
    this.refusal = "";
    this.overlay?.redraw();
    const onProgress = (share: number): void => {
      // Drawing would disturb the runs, so it is kept rare.
      if (Math.floor(share * 10) > Math.floor(experiment.progress * 10)) this.overlay?.redraw(1);
      experiment.progress = share;
      options.onProgress?.(share);
    };
    try {
      return await this.session.verify({ ...options, signal, onProgress });
    } catch (error) {
      if (!signal.aborted) this.refusal = describe(error);
      throw error;
    } finally {
      this.experiment = undefined;
      this.overlay?.redraw();
    }
  }

  private catchElm(options: Options): void {
    if (Object.hasOwn(globalThis, "Elm")) {
      this.complain(
        new Problem(
          "The elm-impact tag comes after the Elm script, so that script is not profiled.",
          "Move the tag above it, without async or defer.",
        ),
      );
    }
    trapExports((path) => {
      if (this.settings.off) return undefined;
      try {
        return this.session.recorder.own(() => profileCurrentScript(this.session.runtime, options, path));
      } catch (error) {
        const cure = "The app runs unprofiled. This is a bug in elm-impact: please report it.";
        this.complain(
          error instanceof Problem
            ? error
            : new Problem(`The Elm code could not be rewritten (${describe(error)}).`, cure),
        );
        return undefined;
      }
    });
  }

  /** One cause often has several effects, so only the first problem goes to the console. */
  private complain({ message }: Problem): void {
    if (!this.toldConsole) console.warn(`elm-impact: ${message}`);
    this.toldConsole = true;
    this.session.warn(message);
    if (this.obstacle ?? this.session.runtime.files.length === 0) this.badge.setProblem(message);
  }

  private stopOverlay(problem: Problem): void {
    const wasOpen = this.open;
    this.setOpen(false);
    this.obstacle = problem.message;
    this.complain(problem);
    if (wasOpen) this.badge.tell(problem.message);
  }

  private async createOverlay(): Promise<void> {
    const loaded = await this.session.loaded.catch(() => undefined);
    if (document.readyState === "loading") {
      await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve, { once: true }));
    }
    if (!loaded || this.overlay || !this.open) return;
    const { recorder } = this.session;
    try {
      this.overlay = recorder.own(
        () =>
          new Overlay(this.root, this.settings, loaded.module, loaded.engine, {
            recorder,
            status: () => ({
              paused: recorder.paused,
              verifying: this.experiment?.progress ?? -1,
              refusal: this.refusal,
            }),
            obey: (command) => this.obey(command),
            toggle: () => this.toggle(),
            failed: (error) => this.session.fail(error),
          }),
      );
      this.overlay.setVisible(true);
      loaded.feed.schedule();
    } catch (error) {
      const cure = "Recording goes on, and ElmImpact.report() has the results.";
      this.stopOverlay(
        error instanceof Problem ? error : new Problem(`The overlay could not open (${describe(error)}).`, cure),
      );
    }
  }

  private obey({ action, amount, ...texts }: Command): void {
    const [first, second] = [texts.first as string, texts.second as string];
    const actions: Record<string, () => unknown> = {
      pause: () => this.session.setPaused(true),
      resume: () => this.session.setPaused(false),
      clear: () => this.clear(),
      hide: () => this.setOpen(false),
      // A refusal shows in the overlay.
      verify: () => this.verify({ point: first, function: second, speedup: amount }).catch(() => undefined),
      cancel: () => this.experiment?.controller.abort(),
      watch: () => this.session.change((engine) => engine.watch(first, amount > 0)),
      pair: () => this.session.change((engine) => engine.pairPorts(first, second)),
    };
    actions[action as string]?.();
  }

  private onKey(event: KeyboardEvent): void {
    this.session.runtime.tasks.noteKey(event);
    if (!isToggleKey(event) || this.settings.off) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.type === "keydown" && !event.repeat) this.toggle();
  }
}
