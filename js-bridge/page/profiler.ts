/** Ties a session to the page: catches its Elm code, and runs the overlay and the badge. */
import { Files } from "./files.ts";
import type { Agent } from "../agent/agent.ts";
import { watchWorkers } from "../agent/realms/workers.ts";
import { catchElm } from "./catch-elm.ts";
import { Experiments } from "./experiments.ts";
import type { FrameHost } from "./frame.ts";
import { OnPage } from "./on-page/on-page.ts";
import type { Options } from "../host/options.ts";
import { startOwnWorker } from "./own-workers.ts";
import { Badge } from "./overlay/badge.ts";
import { carryOut, openFiles } from "./overlay/commands.ts";
import { isToggleKey } from "./overlay/input.ts";
import { Overlay } from "./overlay/overlay.ts";
import type { Root } from "./overlay/root.ts";
import { describe, Problem } from "../base/problem.ts";
import { setTimer } from "../base/clock.ts";
import { NO_ELM, Session } from "../host/session.ts";
import { AutoGrower } from "./auto-grower.ts";
import { AutoInspector } from "./auto-inspector.ts";
import type { Settings } from "./settings.ts";
import type { LinkOptions, OverlayContents, View } from "../protocol/types.ts";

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
  readonly experiments: Experiments;
  readonly onPage: OnPage;
  readonly autoInspector: AutoInspector;
  readonly autoGrower: AutoGrower;
  private readonly options: Options;
  private readonly root: Root;
  private readonly settings: Settings;
  private readonly badge: Badge;
  private overlay: Overlay | undefined;
  private open = false;
  /** Why the overlay cannot open. */
  private obstacle: string | undefined;
  private toldConsole = false;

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
    this.session.realms.own.page = { stageParent: () => root.shadow, startWorker: () => startOwnWorker("lab") };
    this.experiments = new Experiments(this.session, (frames) => this.overlay?.redraw(frames));
    this.onPage = new OnPage(root, this.session, {
      about: (name) => this.overlay?.about(name) ?? name,
      picked: (name) => void this.select({ ...this.view(), panel: "source", function: name }),
      failed: (error) => this.files.tell(describe(error)),
      changed: () => this.overlay?.redraw(),
    });
    this.autoInspector = new AutoInspector(this.session);
    this.autoGrower = new AutoGrower(this.session, {
      foundRising: () => this.autoInspector.isStopped || this.autoInspector.lookAgain(),
      changed: () => this.overlay?.redraw(2),
    });
    this.files = new Files(this.session, settings, () => this.overlay?.redraw(2));
    this.badge = new Badge(root, settings, options.badge && !options.standalone, {
      toggle: () => this.toggle(),
      turnedOff: () => {
        this.setOpen(false);
        for (const id of this.session.fixes.tried) this.session.fixes.undo(id);
        this.session.setPaused(true);
      },
    });
    for (const type of ["keydown", "keyup"] as const)
      addEventListener(type, (event) => this.onKey(event, this.session.agent), true);
    if (!options.standalone) this.watchApp(options);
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
    this.onPage.setVisible(open);
    this.autoInspector.setWatching(open && !this.options.standalone);
    if (!open) this.autoGrower.setWanted(false);
    if (this.overlay) this.overlay.setVisible(open);
    else if (open) void this.createOverlay();
  }

  clear(undoable = false): void {
    this.files.offer = undefined;
    this.session.clear(undoable);
    this.autoGrower.forget();
  }

  frameHost(): FrameHost {
    return {
      addFrame: (...frame) => this.session.addFrame(...frame),
      workers: this.session.realms,
      onKey: (event, agent) => this.onKey(event, agent),
      complain: (problem) => this.complain(problem),
    };
  }

  contents(): OverlayContents {
    const { open, overlay } = this;
    return {
      open,
      showsFile: this.session.showsFile,
      settled: overlay?.settled ?? !open,
      texts: overlay?.shown() ?? [],
    };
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

  async link({ viewer = this.options.viewer }: LinkOptions): ReturnType<Files["link"]> {
    if (viewer === undefined)
      throw new Error("A link needs the address of a viewer: pass it, or give the tag a data-viewer.");
    return this.files.link(new URL(viewer, document.baseURI), this.view());
  }

  private onChange(): void {
    this.overlay?.redraw(2);
    this.badge.setFixes(this.session.fixes.tried.length);
    this.autoInspector.look();
    if (this.session.hasElm) this.badge.setHint("");
  }

  private watchApp(options: Options): void {
    const { runtime } = this.session;
    runtime.attachListeners.push((reloaded) => {
      this.badge.setHint("");
      if (!reloaded) return;
      this.files.noteReload();
      this.autoGrower.forget();
    });
    // It may yet come, so this is only a hint.
    const hint = (): void => void setTimer(() => !this.session.hasElm && this.badge.setHint(NO_ELM), ELM_IS_LATE_MS);
    if (document.readyState === "complete") hint();
    else addEventListener("load", hint, { once: true });

    const { agent, realms } = this.session;
    watchWorkers(agent, realms);
    catchElm(agent, options, {
      isOff: () => this.settings.off,
      complain: (problem) => this.complain(problem),
    });
  }

  /** One cause often has several effects, so only the first problem goes to the console. */
  complain({ message }: Problem): void {
    if (!this.toldConsole) console.warn(`elm-impact: ${message}`);
    this.toldConsole = true;
    this.session.warn(message);
    if (this.obstacle ?? !this.session.hasElm) this.badge.setProblem(message);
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
              verifying: this.experiments.progress,
              ...this.onPage.status(),
              canCancel: this.files.fetching !== undefined,
              progress: this.files.progress,
              notice: this.files.notice,
              offer: this.files.offer ? "The code was reloaded. The run before that can be the baseline." : "",
              inspecting: Math.max(this.session.findings.progress, this.autoInspector.isBehind ? 0 : -1),
              inspectingIsStopped: this.autoInspector.isStopped,
              wantsPage: this.session.findings.wantsPage,
              triable: this.session.fixes.triable,
              tried: this.session.fixes.tried,
              triedTitles: this.session.fixes.triedTitles,
              ...this.autoGrower.status,
              canEdit: this.session.realms.agents.some(({ runtime }) => runtime.files.some(({ editor }) => editor)),
              canTape: this.session.realms.agents.every(({ runtime }) => runtime.tape.isOn),
              canLink: this.options.viewer !== undefined,
              standalone: this.options.standalone,
            }),
            carryOut: (command, overlay) => carryOut(this, overlay, command),
            // A failure shows in the overlay.
            dropped: (files) => void openFiles(this, files).catch(() => undefined),
            toggle: () => this.toggle(),
            escape: () => this.onPage.setPointing(false),
            showing: ({ target, showsGrowth }) => {
              this.onPage.setSelected(target);
              this.autoGrower.setWanted(showsGrowth);
            },
            failed: (error) => this.session.fail(error),
          }),
      );
      this.overlay.setVisible(true);
      this.session.feed.schedule();
    } catch (error) {
      const cure = "Recording goes on, and ElmImpact.report() has the results.";
      this.stopOverlay(
        error instanceof Problem ? error : new Problem(`The overlay could not open (${describe(error)}).`, cure),
      );
    }
  }

  private onKey(event: KeyboardEvent, { runtime }: Agent): void {
    runtime.tasks.noteKey(event);
    if (event.key === "Escape" && this.onPage.status().pointing) this.onPage.setPointing(false);
    if (!isToggleKey(event) || this.settings.off) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.type === "keydown" && !event.repeat) this.toggle();
  }
}
