/** Profiles on disk and in pipes, for the command line. */
import { createReadStream, createWriteStream, openAsBlob } from "node:fs";
import { rename, rm, stat } from "node:fs/promises";
import path from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { loadEngine } from "../../host/engine/load.ts";
import { type Access, open, slicesOf, writeWhole } from "../../host/engine/questions.ts";
import type { Bytes } from "../../base/bytes.ts";
import { type Source, sourceOf } from "../../host/contents.ts";
import { ENDINGS, FORMATS } from "../../protocol/formats.ts";
import { standalonePage } from "../../host/sharing.ts";
import { RealmKind } from "../../protocol/ring.ts";
import { profilerScript } from "../script.ts";
import type { ExportFormat, LoadOptions } from "../../protocol/types.ts";

const PIPE = "-";

export async function startEngine(): Promise<Access> {
  const module = await loadEngine();
  return {
    module,
    engine: new module.Engine(0, 0, 0, RealmKind.Process),
    call: (work) => work(),
    rest: () => Promise.resolve(),
  };
}

async function read(file: string): Promise<Source> {
  const streamOf = (stream: Readable): Source => ({ stream: Readable.toWeb(stream) as ReadableStream<Bytes> });
  if (file === PIPE) return streamOf(process.stdin);
  const found = await stat(file).catch(() => undefined);
  if (!found) throw new Error("There is no such file.");
  if (found.isDirectory()) throw new Error("It is a folder.");
  const size = found.isFile() ? (await sourceOf(await openAsBlob(file))).size : undefined;
  return { ...streamOf(createReadStream(file, { highWaterMark: 1 << 20 })), size };
}

export function openFile(access: Access, file: string, options: LoadOptions = {}): Promise<void> {
  return open(access, read(file), { ...options, name: file === PIPE ? "standard input" : path.basename(file) });
}

/** A file's format, by its name. */
export function formatFor(file: string): ExportFormat | undefined {
  const name = file.toLowerCase().replace(/\.gz$/, "");
  return name.endsWith(".txt") ? "collapsed" : FORMATS.find((format) => name.endsWith(ENDINGS[format]));
}

export async function saveFile(access: Access, file: string, format: ExportFormat): Promise<void> {
  await writeTo(
    file,
    format === "html"
      ? [await standalonePage(profilerScript(), await writeWhole(access, "elm-impact"))]
      : slicesOf(access, format),
  );
}

/** Gzipped, if the name says so. A file that is there already stays until the new one is whole. */
export async function writeTo(file: string, parts: Iterable<Uint8Array>): Promise<void> {
  if (file === PIPE) return pipeline(parts, process.stdout, { end: false });
  const isDevice = (await stat(file).catch(() => undefined))?.isFile() === false;
  const draft = isDevice ? file : `${file}.${process.pid}.part`;
  try {
    await (file.endsWith(".gz")
      ? pipeline(parts, createGzip(), createWriteStream(draft))
      : pipeline(parts, createWriteStream(draft)));
    if (!isDevice) await rename(draft, file);
  } catch (error) {
    if (!isDevice) await rm(draft, { force: true });
    throw new Error(`${file} could not be written (${(error as NodeJS.ErrnoException).code ?? String(error)}).`, {
      cause: error,
    });
  }
}
