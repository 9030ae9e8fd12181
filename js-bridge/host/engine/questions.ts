/** The engine's long jobs, a slice at a time. The page, the command line and Node all ask through this. */
import type { Engine, Reading } from "#engine";
import { type Bytes, joined } from "../../base/bytes.ts";
import { contentsOf, type Source } from "../contents.ts";
import type { Shared } from "../sharing.ts";
import { describe } from "../../base/problem.ts";
import { now } from "../../base/clock.ts";
import type { CompareOptions, Comparison, LoadOptions, Report, ReportOptions } from "../../protocol/types.ts";
import type { DataFormat, Extract } from "../../protocol/formats.ts";
import type { EngineModule } from "./load.ts";

const SLICE_MS = 8;
const DEFAULT_TOP = 20;
/** The share of the progress bar that stands for reading the bytes. */
const READING_SHARE = 0.85;
const ADOPTIONS = { profile: "show", baseline: "pin", combine: "combine" } as const;
const ALL_SHOWN: Extract = { of: "shown", startMs: 0, endMs: 0, share: 0, point: "" };

export interface Access {
  module: EngineModule;
  engine: Engine;
  /** Every call into the engine goes through this. */
  call: <T>(work: () => T) => T;
  /** Lets anything else run. */
  rest: () => Promise<void>;
}

type Found = Pick<Report, "findings" | "inspections">;

function parsed(answer: ReturnType<Engine["report"]>): unknown {
  if (answer.error) throw new RangeError(answer.error as string);
  return JSON.parse(answer.json as string);
}

export function requestFor({
  points,
  top = DEFAULT_TOP,
  time,
  together = [],
}: ReportOptions): Parameters<Engine["report"]>[0] {
  return { points, top: Math.min(Math.floor(top), 2 ** 31), self: time === "self", together };
}

export async function report({ engine, call, rest }: Access, options: ReportOptions): Promise<Report> {
  // A report stops waiting for a recording that grows as fast as it is analysed.
  const MAX_SLICES = 2000;
  const request = requestFor(options);
  for (let slices = 0; slices < MAX_SLICES && !call(() => engine.prepareReport(request, SLICE_MS)); slices++)
    await rest();
  return parsed(call(() => engine.report(request))) as Report;
}

/** What has been found at these points, best first. Without any, waste that several points share is given once. */
export function foundAt({ module, engine, call }: Access, points: string[] = []): Found {
  return JSON.parse(call(() => module.findingsJson(engine, points))) as Found;
}

/** A file to open, and how. `combine` adds a recording to the opened one, as more of its realms. */
export type Opening = Omit<LoadOptions, "as"> & {
  source: () => Source | Promise<Source>;
  as?: LoadOptions["as"] | "combine";
  onPage?: (shared: Shared) => void;
};

/** All are read before any is shown, so if one fails, the engine is left as it was. */
export async function open(access: Access, ...files: Opening[]): Promise<void> {
  const { module, engine, call } = access;
  const readings = files.map(() => call(() => new module.Reading()));
  const inTurn = async (use: (reading: Reading, file: Opening) => unknown): Promise<void> => {
    for (const [i, file] of files.entries()) {
      try {
        await use(readings[i]!, file);
      } catch (error) {
        const verb = file.as === "merge" ? "merged" : "opened";
        throw new Error(`${file.name ?? "profile"} could not be ${verb}. ${describe(error)}`, { cause: error });
      }
    }
  };
  try {
    await inTurn((reading, file) => read(access, reading, file));
    await inTurn((reading, { as = "profile", name = "profile", offsetMs = NaN, onProgress }) => {
      const failure = as === "merge" ? call(() => reading.merge(engine, name, offsetMs)) : "";
      if (failure) throw new Error(failure);
      if (as !== "merge") call(() => reading[ADOPTIONS[as]](engine, name));
      onProgress?.(1);
    });
  } finally {
    for (const reading of readings) call(() => reading.delete());
  }
}

async function read({ call, rest }: Access, reading: Reading, { source, onProgress, onPage }: Opening): Promise<void> {
  let rested = now();
  for await (const piece of contentsOf(await source(), (share) => onProgress?.(share * READING_SHARE), onPage)) {
    if (!call(() => (reading.room(piece.length).set(piece), reading.feed()))) break;
    if (now() - rested < SLICE_MS) continue;
    await rest();
    rested = now();
  }
  while (!call(() => reading.finish(SLICE_MS))) await rest();
  const failure = call(() => reading.failure());
  if (failure) throw new Error(failure);
}

/** By default, of all that is shown. */
export function* slicesOf(
  { module, engine, call }: Access,
  format: DataFormat,
  extract?: Partial<Extract>,
): Generator<Bytes> {
  const writing = call(() => new module.Writing(engine, format, { ...ALL_SHOWN, ...extract }));
  try {
    while (!writing.done()) yield call(() => writing.next(SLICE_MS).slice());
  } finally {
    call(() => writing.delete());
  }
}

export async function writeWhole(access: Access, format: DataFormat, extract?: Partial<Extract>): Promise<Bytes> {
  const parts: Bytes[] = [];
  for (const part of slicesOf(access, format, extract)) {
    parts.push(part);
    await access.rest();
  }
  return joined(parts);
}

/** `onText` is given what `elm-impact diff` prints, with at most `top` functions. */
export async function compare(
  { module, engine, call, rest }: Access,
  { point = "", failAbove = Infinity }: CompareOptions,
  printing?: { top: number; onText: (text: string) => void },
): Promise<Comparison> {
  if (!call(() => module.canCompare(engine)))
    throw new Error("There is no baseline to compare with. Pin or load one first.");
  const comparing = call(() => new module.Comparing(engine, point));
  try {
    while (!call(() => comparing.advance(SLICE_MS))) await rest();
    const comparison = parsed(call(() => comparing.answer(failAbove))) as Comparison;
    printing?.onText(call(() => comparing.text(printing.top)));
    return comparison;
  } finally {
    call(() => comparing.delete());
  }
}
