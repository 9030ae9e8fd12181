/** A page's files: opening, exporting, the baseline, and what the overlay says about them. */
import { compare, open, type Run } from "../host/engine/questions.ts";
import { describe } from "../base/problem.ts";
import { now } from "../base/clock.ts";
import type { Session } from "../host/session.ts";
import { changeSettings, type Settings } from "./settings.ts";
import type { CompareOptions, Comparison, ExportFormat, LoadOptions, Loadable } from "../protocol/types.ts";
import type { Bytes } from "../base/bytes.ts";
import { type Source, sourceOf } from "../host/contents.ts";
import { standalonePage } from "../host/sharing.ts";
import { forgetBaseline, storeBaseline, type Stored, storedBaseline } from "./baseline-store.ts";

/** The function that the build wraps around the whole script. */
declare const elmImpact: () => void;

export class Files {
  /** From 0 to 1 while a file is being read or written, and otherwise negative. */
  progress = -1;
  notice = "";
  /** The run before a hot reload. */
  offer: Run | undefined;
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

  load(file: Loadable, options: LoadOptions): Promise<void> {
    const name = options.name ?? nameOf(file);
    const onProgress = (share: number): void => {
      this.show(share, this.notice);
      options.onProgress?.(share);
    };
    return this.run(`Opening ${name}…`, async () =>
      open(await this.session.access(), fetchOrRead(file), { ...options, name, onProgress }),
    );
  }

  export(format: ExportFormat): Promise<Bytes> {
    return this.run("Saving…", async () =>
      format === "html"
        ? standalonePage(`(${String(elmImpact)})();`, await this.session.export("elm-impact"))
        : this.session.export(format),
    );
  }

  noteReload(): void {
    const run = { startMs: this.reloadedAt, endMs: (this.reloadedAt = now()) };
    this.offer = run;
    this.changed();
  }

  /** What is shown, or a `run`, which then leaves the recording. */
  pin(run?: Run): Promise<void> {
    return this.run("Pinning…", async () => {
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

  unpin(): Promise<void> {
    return this.run("", async () => {
      (await this.session.access()).engine.unpin();
      if (!this.settings.pinned) return;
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

  private async restoreBaseline(): Promise<void> {
    const baseline = await storedBaseline();
    if (baseline) await this.adopt(baseline);
  }

  private async adopt({ title, bytes }: Stored): Promise<void> {
    await open(await this.session.access(), sourceOf(new Blob([bytes])), { as: "baseline", name: title });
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
    this.progress = progress;
    this.notice = notice;
    this.changed();
  }
}

const isAddress = (file: Loadable): file is string | URL => typeof file === "string" || file instanceof URL;

function nameOf(file: Loadable): string {
  if (isAddress(file)) return String(file).split(/[?#]/)[0]!.split("/").at(-1)!.slice(0, 100) || "profile";
  return (file as Partial<File>).name ?? "profile";
}

async function fetchOrRead(file: Loadable): Promise<Source> {
  if (!isAddress(file)) return sourceOf("stream" in file ? file : new Blob([file as Bytes]));
  const response = await fetch(file).catch(() => {
    throw new Error("It could not be fetched. A server on another origin must allow that with CORS headers.");
  });
  if (!response.ok || !response.body) throw new Error(`The server answered with status ${response.status}.`);
  return { stream: response.body, size: Number(response.headers.get("Content-Length")) || undefined };
}
