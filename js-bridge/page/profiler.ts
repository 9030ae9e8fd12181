/** Ties a session to the page: catches its Elm code, and runs the overlay and the badge. */
import { Files } from "./files.ts";
import { linkTo } from "../host/sharing.ts";
import { profileCurrentScript } from "../agent/intercept/script.ts";
import { Memo } from "../agent/intercept/memo.ts";
import { trapExports } from "../agent/intercept/trap.ts";
import type { Options } from "../host/options.ts";
import { Badge } from "./overlay/badge.ts";
import { carryOut, openFiles } from "./overlay/commands.ts";
import { isToggleKey } from "./overlay/input.ts";
import { Overlay } from "./overlay/overlay.ts";
import type { Root } from "./overlay/root.ts";
import { describe, Problem } from "../base/problem.ts";
import { setTimer } from "../base/clock.ts";
import { NO_ELM, Session } from "../host/session.ts";
import { Lookout } from "./lookout.ts";
import type { Settings } from "./settings.ts";
import type { LinkOptions, OverlayContents, Verdict, VerifyOptions, View } from "../protocol/types.ts";

const ELM_IS_LATE_MS = 1500;
const HIDDEN =
  "The tab was hidden while the app ran. A browser then draws no frames and slows its timers, so those latencies are not what a user sees.";
const SOFTWARE =
  "This browser draws the overlay without a GPU, which slows the app's frames and shows as render. Close the overlay while you record.";

async function documentParsed(): Promise<void> {
  if (document.readyState !== "loading") return;
  await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve, { once: true }));
}

export class Profiler {
  readonly session: Session;
  readonly files: Files;
  private readonly options: Options;
  private readonly root: Root;
  private readonly settings: Settings;
  private readonly badge: Badge;
  private readonly lookout: Lookout;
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
    this.options = options;
    this.session = new Session(options, {
      appStarted: documentParsed,
      changed: () => this.onChange(),
      failed: (problem) => this.stopOverlay(problem),
      disturbance: () => (document.hidden ? HIDDEN : this.open && this.overlay?.inSoftware ? SOFTWARE : undefined),
    });
    this.session.findings.stageParent = root.shadow;
    this.lookout = new Lookout(this.session);
    this.files = new Files(this.session, settings, () => this.overlay?.redraw(2));
    this.badge = new Badge(root, settings, options.badge && !options.standalone, {
      toggle: () => this.toggle(),
      turnedOff: () => {
        this.setOpen(false);
        for (const id of this.session.fixes.tried) this.session.fixes.undo(id);
        this.session.setPaused(true);
      },
    });
    for (const type of ["keydown", "keyup"] as const) addEventListener(type, (event) => this.onKey(event), true);
    if (!options.standalone) this.catchElm(options);
  }

  toggle(): void {
    this.setOpen(!this.open || this.options.standalone);
  }

  setOpen(open: boolean): void {
    if (open && this.obstacle) {
      this.badge.tell(this.obstacle);
      return;
    }
    this.open = open;
    this.lookout.setWatching(open && !this.options.standalone);
    if (this.overlay) this.overlay.setVisible(open);
    else if (open) void this.createOverlay();
  }

  clear(): void {
    this.refusal = "";
    this.files.offer = undefined;
    this.overlay?.clearRange();
    this.session.clear();
  }

  contents(): OverlayContents {
    const { open, overlay } = this;
    return { open, settled: overlay?.settled ?? !open, texts: overlay?.shown() ?? [] };
  }

  view(): View {
    return this.overlay?.view() ?? {};
  }

  /** Opens the overlay on a panel and a selection. */
  async select(view: View): Promise<void> {
    this.setOpen(true);
    await this.session.access();
    await this.createOverlay();
    this.overlay?.select(view);
  }

  async link({ viewer = this.options.viewer }: LinkOptions): Promise<string> {
    if (viewer === undefined)
      throw new Error("A link needs the address of a viewer: pass it, or give the tag a data-viewer.");
    return linkTo(new URL(viewer, document.baseURI), this.view(), await this.files.export("elm-impact"));
  }

  inspectAgain(): void {
    this.lookout.lookAgain();
  }

  cancelExperiment(): void {
    this.experiment?.controller.abort();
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

  private onChange(): void {
    this.overlay?.redraw(2);
    this.badge.setFixes(this.session.fixes.tried.length);
    this.lookout.look();
  }

  private catchElm(options: Options): void {
    const { runtime } = this.session;
    runtime.attachListeners.push((reloaded) => {
      this.badge.setHint("");
      if (reloaded) this.files.noteReload();
    });
    // It may yet come, so this is only a hint.
    const hint = (): void =>
      void setTimer(() => runtime.files.length === 0 && this.badge.setHint(NO_ELM), ELM_IS_LATE_MS);
    if (document.readyState === "complete") hint();
    else addEventListener("load", hint, { once: true });

    if (Object.hasOwn(globalThis, "Elm") && !options.inBundle) {
      this.complain(
        new Problem(
          "The elm-impact tag comes after the Elm script, so that script is not profiled.",
          "Move the tag above it, without async or defer.",
        ),
      );
    }
    const memo = new Memo();
    // A failure to load has been told already.
    this.session.loaded.then(() => this.session.recorder.own(() => memo.prepare())).catch(() => undefined);
    trapExports((path) => {
      if (this.settings.off || runtime.instrumentedIsExporting) return undefined;
      try {
        return this.session.recorder.own(() =>
          profileCurrentScript(runtime, memo, options, path, (message) => this.session.warn(message)),
        );
      } catch (error) {
        this.complain(Problem.of(error, "The Elm code could not be rewritten"));
        return undefined;
      }
    });
  }

  /** One cause often has several effects, so only the first problem goes to the console. */
  complain({ message }: Problem): void {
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
              progress: this.files.progress,
              notice: this.files.notice,
              offer: this.files.offer ? "The code was reloaded. The run before that can be the baseline." : "",
              inspecting: Math.max(this.session.findings.progress, this.lookout.isBehind ? 0 : -1),
              triable: this.session.fixes.triable,
              tried: this.session.fixes.tried,
              fixes: this.session.fixes.label,
              canLink: this.options.viewer !== undefined,
              standalone: this.options.standalone,
            }),
            carryOut: (command, overlay) => carryOut(this, overlay, command),
            // A failure shows in the overlay.
            dropped: (files) => void openFiles(this, files).catch(() => undefined),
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

  private onKey(event: KeyboardEvent): void {
    this.session.runtime.tasks.noteKey(event);
    if (!isToggleKey(event) || this.settings.off) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.type === "keydown" && !event.repeat) this.toggle();
  }
}
