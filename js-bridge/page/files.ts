/** A page's files: opening, exporting, the baseline, and what the overlay says about them. */
import { compare, open, type Opening } from "../host/engine/questions.ts";
import { describe } from "../base/problem.ts";
import { clearTimer, now, setTimer } from "../base/clock.ts";
import type { Session } from "../host/session.ts";
import { changeSettings, type Settings } from "./settings.ts";
import { ENDINGS, type Extract } from "../protocol/formats.ts";
import type { CompareOptions, Comparison, ExportFormat, LoadOptions, Loadable, View } from "../protocol/types.ts";
import type { Bytes } from "../base/bytes.ts";
import { type Source, sourceOf } from "../host/contents.ts";
import { fittingLink, type Shared, standalonePage } from "../host/sharing.ts";
import { savingJobOf } from "../host/tapes/saving.ts";
import { saveInWorker } from "./own-workers.ts";
import { forgetBaseline, storeBaseline, type Stored, storedBaseline } from "./baseline-store.ts";

/** One save can reload twice, as when a formatter then writes the file again. Nobody has tried the code in between. */
const SAME_SAVE_MS = 2000;

/** The function that the build wraps around the whole script. */
declare const elmImpact: () => void;

const TAPE_ENDING = ".elmtape";
const ENDING = /(?<=.)(\.speedscope)?\.[a-z]+(\.gz)?$/i;
const BRIEF_NOTICE_MS = 2000;
const MS_PER_LETTER = 60;
const EMPTY = "There is nothing to save yet. Use the app, or open a profile.";

/** A part of the recording, whose ends lie between tasks. */
interface Run {
  startMs: number;
  endMs: number;
}

export class Files {
  /** From 0 to 1 while a file is being read or written, and otherwise negative. */
  progress = -1;
  notice = "";
  /** The run before a hot reload. */
  offer: Run | undefined;
  /** Stops the file that is being fetched. */
  fetching: AbortController | undefined;
  /** Whether the baseline is a file that was opened as one, in front of any that is pinned. */
  private baselineIsFile = false;
  private shownName = "";
  private noticeTimer = 0;
  private reloadedAt = 0;
  private readonly session: Session;
  private readonly settings: Settings;
  private readonly changed: () => void;
  /** Jobs run in the order that they were asked for. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(session: Session, settings: Settings, changed: () => void) {
    this.session = session;
    this.settings = settings;
    this.changed = changed;
    if (settings.pinned) this.run("Opening the baseline…", () => this.restoreBaseline()).catch(() => undefined);
  }

  /** A saved page brings its baseline along, and gives the view that it was saved on. */
  load(file: Loadable, options: LoadOptions): Promise<View | undefined> {
    return this.open([file, options]);
  }

  /** Both or neither. Each may come with a name. */
  loadPair(...[before, after]: [file: Loadable, name?: string][]): Promise<unknown> {
    const named = (name: string | undefined): LoadOptions => (name === undefined ? {} : { name });
    return this.open([before![0], { as: "baseline", ...named(before![1]) }], [after![0], named(after![1])]);
  }

  swap(): void {
    this.baselineIsFile = true;
    this.session.change((engine) => engine.swap());
  }

  /** A web page opens on the `view`. */
  export(format: ExportFormat, view: View): Promise<Bytes> {
    return this.run("Saving…", async () =>
      format === "html"
        ? standalonePage(`(${String(elmImpact)})();`, await this.shared(view, 0))
        : this.session.export(format),
    );
  }

  /** For a download, which must hold something. It is named after the opened file, or the Elm programs and the time. */
  async save(format: ExportFormat, view: View): Promise<{ bytes: Bytes; name: string }> {
    const { module, engine } = await this.session.access();
    if (engine.isEmpty()) throw new Error(EMPTY);
    const bytes = await this.export(format, view);
    if (bytes.length === 0) throw new Error("This profile has nothing that the format can hold, so no file was saved.");
    const title = module.showsFile(engine) ? this.shownName.replace(ENDING, "") : "";
    return { bytes, name: this.fileName(title, ENDINGS[format]) };
  }

  /** For a download. It is always of the running app, whatever is shown. */
  async saveTape(): Promise<{ bytes: Bytes; name: string }> {
    const { bytes, notice } = await this.run("Playing the tape once, to see that it plays…", async () =>
      saveInWorker(savingJobOf(await this.session.realms.tapes(), false)),
    );
    await this.queue;
    this.tell(notice);
    return { bytes, name: this.fileName("", TAPE_ENDING) };
  }

  /** `cut` says what was left out to make it fit, if anything. */
  link(viewer: URL, view: View): Promise<{ link: string; cut: string }> {
    return this.run("Making a link…", async () => {
      const { link, share } = await fittingLink(viewer, (tried) => this.shared(view, tried));
      const { module, engine, call } = await this.session.access();
      const loss = share > 0 && share < 1 ? call(() => module.lossOfExtract(engine, extractFor(view, share))) : "";
      return { link, cut: loss || (share > 0 ? "To fit, it was condensed: Warnings tells how." : "") };
    });
  }

  noteReload(): void {
    const { offer, reloadedAt } = this;
    this.reloadedAt = now();
    const isSameSave = offer && this.reloadedAt - reloadedAt < SAME_SAVE_MS;
    this.offer = { startMs: isSameSave ? offer.startMs : reloadedAt, endMs: this.reloadedAt };
    this.changed();
  }

  /** What is shown, or a `run`, which then leaves the recording. */
  pin(run?: Run): Promise<void> {
    return this.run("Pinning…", async () => {
      if ((await this.session.access()).engine.isEmpty())
        throw new Error("There is nothing to pin yet, so the baseline is as it was.");
      const title = `${run ? "the run before the reload" : "the baseline"} of ${new Date().toLocaleString()}`;
      const baseline = { title, bytes: await this.session.export("elm-impact", run) };
      if (run) this.session.change((engine) => engine.dropBefore(run.endMs));
      this.offer = undefined;
      await this.adopt(baseline);
      try {
        await storeBaseline(baseline);
        if (!changeSettings(this.settings, { pinned: true })) throw new Error("localStorage is not available");
      } catch (error) {
        throw new Error(
          `The baseline is pinned, but will not outlast a reload (${describe(error)}). Save it as a file.`,
          { cause: error },
        );
      }
    });
  }

  /** Takes away a file that was opened as the baseline, or else the pinned one. */
  unpin(): Promise<void> {
    return this.run("", async () => {
      const { baselineIsFile } = this;
      (await this.session.access()).engine.unpin();
      this.baselineIsFile = false;
      if (!this.settings.pinned) return;
      if (baselineIsFile) return this.restoreBaseline();
      changeSettings(this.settings, { pinned: false });
      await forgetBaseline();
    });
  }

  compare(options: CompareOptions): Promise<Comparison> {
    return this.queue.then(async () => compare(await this.session.access(), options));
  }

  tell(notice: string): void {
    this.show(-1, notice);
  }

  /** It goes away by itself, once it can have been read. */
  confirm(notice: string): void {
    this.tell(notice);
    this.noticeTimer = setTimer(() => this.tell(""), BRIEF_NOTICE_MS + MS_PER_LETTER * notice.length);
  }

  private fileName(title: string, ending: string): string {
    const time = new Date().toLocaleString("sv").replaceAll(":", "");
    const programs = this.session.agent.name.slice(0, 40).replaceAll(".", " ");
    const words = (title || `${programs} ${time}`).match(/[\p{L}\p{N}]+(\.[\p{L}\p{N}]+)*/gu);
    return `${words?.join("-") ?? "elm-impact"}${ending}`;
  }

  private open(...files: [Loadable, LoadOptions][]): Promise<View | undefined> {
    const fetching = new AbortController();
    let page: Shared = {};
    const openings = files.map(([file, options]) => ({
      ...options,
      name: options.name ?? nameOf(file),
      source: () => fetchOrRead(file, fetching.signal),
      onPage: (shared: Shared): void => {
        if (files.length === 1 && (options.as ?? "profile") === "profile") page = shared;
      },
      onProgress: (share: number): void => {
        this.show(share, this.notice);
        options.onProgress?.(share);
      },
    })) satisfies Opening[];
    return this.run(`Opening ${openings.map(({ name }) => name).join(" and ")}…`, async () => {
      if (files.some(([file]) => isAddress(file))) this.fetching = fetching;
      try {
        await open(await this.session.access(), ...openings);
      } catch (error) {
        throw fetching.signal.aborted ? new Error("Opening was cancelled.") : error;
      } finally {
        this.fetching = undefined;
      }
      for (const { as = "profile", name } of openings) {
        if (as === "baseline") this.baselineIsFile = true;
        if (as === "profile") this.shownName = name;
      }
      if (page.baseline) await this.adopt({ title: `the baseline in ${this.shownName}`, bytes: page.baseline }, true);
      return page.view;
    });
  }

  /** Compare needs its baseline. A profile that must be cut down keeps the selection. */
  private async shared(view: View, share: number): Promise<Shared> {
    const { engine } = await this.session.access();
    const withBaseline = view.panel === "compare" && engine.hasBaseline();
    return {
      view,
      profile: await this.session.export("elm-impact", extractFor(view, share)),
      baseline: withBaseline
        ? await this.session.export("elm-impact", { share, point: view.point ?? "", of: "baseline" })
        : undefined,
    };
  }

  private async restoreBaseline(): Promise<void> {
    const baseline = await storedBaseline();
    if (baseline) await this.adopt(baseline);
  }

  private async adopt({ title, bytes }: Stored, isFile = false): Promise<void> {
    await open(await this.session.access(), { source: () => sourceOf(new Blob([bytes])), as: "baseline", name: title });
    this.baselineIsFile = isFile;
  }

  /** A failure is shown in the overlay too. */
  private run<T>(activity: string, job: () => Promise<T>): Promise<T> {
    const result = this.queue.then(() => (this.show(0, activity), job()));
    this.queue = result.then(
      () => this.tell(""),
      (error: unknown) => this.tell(describe(error)),
    );
    return result;
  }

  private show(progress: number, notice: string): void {
    clearTimer(this.noticeTimer);
    this.progress = progress;
    this.notice = notice;
    this.changed();
  }
}

/** Where time must be cut, the selected range stays, or else what the timeline shows. */
function extractFor({ panel, point = "", range, zoom }: View, share: number): Extract {
  const kept = share > 0 && share < 1 ? (range ?? (panel === "timeline" ? zoom : undefined)) : undefined;
  return { of: "shown", startMs: 0, endMs: 0, ...kept, share, point };
}

const isAddress = (file: Loadable): file is string | URL => typeof file === "string" || file instanceof URL;

function nameOf(file: Loadable): string {
  if (isAddress(file)) return String(file).split(/[?#]/)[0]!.split("/").at(-1)!.slice(0, 100) || "profile";
  return (file as Partial<File>).name ?? "profile";
}

async function fetchOrRead(file: Loadable, signal: AbortSignal): Promise<Source> {
  if (!isAddress(file)) return sourceOf("stream" in file ? file : new Blob([file as Bytes]));
  const response = await fetch(file, { signal }).catch(() => {
    throw new Error("It could not be fetched. A server on another origin must allow that with CORS headers.");
  });
  if (!response.ok || !response.body) throw new Error(`The server answered with status ${response.status}.`);
  return { stream: response.body, size: Number(response.headers.get("Content-Length")) || undefined };
}
