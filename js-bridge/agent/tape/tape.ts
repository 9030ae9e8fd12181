/** All that has entered the Elm of one realm since it started. It stays in memory until it is asked for. */
import { now, timeOrigin } from "../../base/clock.ts";
import type { ElmFile } from "../../protocol/hooks.ts";
import type { EntryOf, RecordedTape, Sparse } from "../../protocol/tape.ts";

/** About what an entry takes without its texts and values. */
const ENTRY_BYTES = 96;

export const RELOAD = "Reload the page, and do it again.";

/** What entered one compiled file. */
export class Run {
  readonly entries: Sparse[] = [];
  readonly secretFields = new Set<number>();
  readonly file: ElmFile;
  /** How long Elm has taken over them, which is about what playing them takes. */
  busyMs = 0;
  beforeSaving: (() => void) | undefined;
  private readonly tape: Tape;
  private readonly began = now();
  private base = "";

  constructor(tape: Tape, file: ElmFile) {
    this.tape = tape;
    this.file = file;
  }

  /** A time of this realm's clock, as the tape has it. */
  msAt(time = now()): number {
    return Math.round((time - this.began) * 10) / 10;
  }

  add<E extends Sparse>(entry: E, textBytes = 0): E {
    // A worker may have a stand-in for the document, to please a bundler.
    const { document } = globalThis as { document?: Partial<Document> };
    if (this.entries.length === 0 && document?.querySelector?.("base[href]")) this.base = document.baseURI ?? "";
    this.tape.charge(ENTRY_BYTES + textBytes);
    if (this.tape.isOn) this.entries.push(entry);
    return entry;
  }

  charge(bytes: number): void {
    this.tape.charge(bytes);
  }

  /** Returns the entry that goes before the others, none of which will change any more. */
  seal(): EntryOf<"run"> {
    this.beforeSaving?.();
    const epochMs = Math.round(timeOrigin + this.began);
    return { type: "run", epochMs, base: this.base, secretFields: [...this.secretFields] };
  }

  lines(): string {
    const head = this.seal();
    let woken = "";
    const lines = [head, ...this.entries].map((entry) => {
      if (entry.type !== "wake") return JSON.stringify(entry);
      const isAsBefore = woken === (woken = entry.ports!.join());
      return JSON.stringify(isAsBefore ? { ...entry, ports: [] } : entry);
    });
    // Only half of a pair of surrogates is written as such an escape, and UTF-8 has no way to hold it.
    return `${lines.join("\n").replace(/\\(?:ud[89a-f][\da-f]{2}|\\)/g, (escape) => (escape.length > 2 ? "\ufffd" : escape))}\n`;
  }
}

export class Tape {
  /** Why it would not play. From then on nothing is held or recorded. */
  failure: string | undefined;
  private readonly runs: Run[] = [];
  private readonly budget: number;
  private bytes = 0;

  constructor(budget: number) {
    this.budget = budget;
    if (budget === 0) this.stop('No tape is kept, since its budget is 0. Take data-tape-mb="0" off the tag.');
  }

  get isOn(): boolean {
    return this.failure === undefined;
  }

  begin(file: ElmFile): Run {
    const run = new Run(this, file);
    if (this.isOn) this.runs.push(run);
    return run;
  }

  /** Nothing if it would not play. */
  runOf(file: ElmFile): Run | undefined {
    return this.runs.find((run) => run.file === file);
  }

  charge(bytes: number): void {
    if ((this.bytes += bytes) <= this.budget) return;
    this.stop(
      `The tape outgrew its budget of ${this.budget / 2 ** 20} MB, and was dropped. Raise data-tape-mb (or --tape-mb of the record command), or reload the page and do less.`,
    );
  }

  stop(reason: string): void {
    this.failure ??= reason;
    for (const run of this.runs.splice(0)) run.entries.length = 0;
  }

  recorded(): RecordedTape {
    const runs = this.runs
      .filter(({ entries }) => entries.length > 0)
      .map((run) => {
        const { source, packedSource, manifest } = run.file;
        return { lines: run.lines(), source, packedSource, body: manifest.body, exports: manifest.exports };
      });
    return { runs, failure: this.failure };
  }
}
