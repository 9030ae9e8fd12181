/** The entries of a tape, which docs/tape-format.md describes. Released tapes must keep playing, so only add to these. */
import type { Source } from "./hooks.ts";
import type { Manifest } from "./manifest.ts";
import { choice, flag, integer, list, type Of, real, type Shape, struct, text, union } from "./shapes.ts";

/** Any JSON value. C++ holds its text. An object with the key `$` stands for what JSON has no words for. */
export const TapeData = struct("TapeData", { json: text }) as Shape<unknown>;

/** What had the listener. A `link` has the one that `Browser.application` adds. A `detached` element has left the page. */
export const Listening = choice("Listening", ["element", "link", "detached", "document", "window"]);
export type Listening = Of<typeof Listening>;

/** `ms` counts from the run's start. `during` is empty, or names the point of another input at which this one came. */
const input = { ms: real, during: text };
/** Programs are numbered from 1, as they start. `target` is a path from the root of one. */
const place = { program: integer, target: text, id: text };

export const Taped = union("Taped", {
  /** One compiled file begins to run. All entries up to the next such one are its own. */
  run: { epochMs: real, base: text, secretFields: list(integer) },
  start: { ...input, module: text, flags: TapeData, node: TapeData, threw: flag },
  port: { ...input, program: integer, name: text, value: TapeData },
  /** One call of one listener. `silent` is whether it sent no Msg, and `field` is the one that had the focus. */
  event: {
    ...input,
    ...place,
    on: Listening,
    event: text,
    host: integer,
    bubbles: flag,
    stopped: flag,
    silent: flag,
    field: integer,
  },
  timer: { ...input, delay: real, repeats: flag },
  /** Each outgoing port sleeps after every update. These woke, one after the other. With none, those of the last wake. */
  wake: { ...input, ports: list(text) },
  /** All that waits for a frame runs, unless the next frame `continues` this one: then only so many `callbacks` do. */
  frame: { ...input, callbacks: integer, continues: flag },
  /** An event of the `nth` request of a route, or of a file dialog, a file reader or an image. */
  reply: { ...input, route: text, nth: integer, event: text, upload: flag, fields: TapeData },
  edit: { ...input, ...place, value: text, checked: flag, field: integer },
  focus: { ...input, ...place },
  url: { ...input, href: text },
  /** What Elm read of one of the page's objects, during the input before this entry. */
  read: { host: integer, fields: TapeData, field: integer },
  answer: { question: text, value: TapeData },
});
export type Taped = Of<typeof Taped>;

export type EntryOf<T extends Taped["type"]> = Extract<Taped, { type: T }>;
/** An entry as it is recorded: a field that is left out is empty, 0 or false. */
export type Sparse<E extends Taped = Taped> = E extends unknown ? Partial<E> & Pick<E, "type"> : never;

const EMPTY: Record<string, unknown> = { "std::string": "", bool: false, double: 0, "std::int32_t": 0 };

/** Gives an entry the fields that it was recorded without. */
export function completed(entry: Sparse): Taped {
  const fields = Taped.form === "union" ? Taped.cases[entry.type]! : {};
  for (const [key, shape] of Object.entries(fields)) {
    const word = shape.form === "choice" ? shape.words[0] : null;
    (entry as Record<string, unknown>)[key] ??=
      shape.form === "list" ? [] : shape.form === "plain" ? EMPTY[shape.cpp] : word;
  }
  return entry as Taped;
}

/** A run as its realm hands it over: its entries as lines of JSON, and the Elm code that made it, if that is at hand. */
export interface RecordedRun extends Source, Pick<Manifest, "body" | "exports"> {
  lines: string;
}

/** Runs, or else why they would not play. */
export interface RecordedTape {
  runs: RecordedRun[];
  failure: string | undefined;
}

/** `notice` says what a saved tape holds, and what was replaced in it. */
export const WrittenTape = struct("WrittenTape", { text, notice: text, replaced: integer, error: text });
export type WrittenTape = Of<typeof WrittenTape>;
