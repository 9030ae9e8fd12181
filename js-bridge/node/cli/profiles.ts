/** Profiles on disk and in pipes, for the command line. */
import { createReadStream, createWriteStream, openAsBlob } from "node:fs";
import { stat } from "node:fs/promises";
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
import { Draft, targetOf } from "../whole-file.ts";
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
  const name = file === PIPE ? "standard input" : path.basename(file);
  return open(access, { ...options, name, source: () => read(file) });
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
      ? [await standalonePage(profilerScript(), { profile: await writeWhole(access, "elm-impact") })]
      : slicesOf(access, format),
  );
}

/** Gzipped, if the name says so. A file that is there already stays until the new one is whole. */
export async function writeTo(file: string, parts: Iterable<Uint8Array>): Promise<void> {
  if (file === PIPE) return pipeline(parts, process.stdout, { end: false });
  const draft = new Draft(file);
  try {
    await (file.endsWith(".gz")
      ? pipeline(parts, createGzip(), createWriteStream(draft.path))
      : pipeline(parts, createWriteStream(draft.path)));
    draft.keep();
  } catch (error) {
    throw draft.failure(error);
  }
}

/** Opens recordings as one, each under its name. */
export async function openTogether(access: Access, parts: { name: string; bytes: Bytes }[]): Promise<void> {
  const as = parts.length > 1 ? "combine" : "profile";
  access.engine.showRecording();
  for (const { name, bytes } of parts) await open(access, { name, as, source: () => sourceOf(new Blob([bytes])) });
}

/** With the way to its Elm project, from the profile's own folder, so that the two can be moved together. */
export async function saveRecording(access: Access, output: string, project: string | undefined): Promise<void> {
  const folder = project && path.relative(path.dirname(targetOf(output)), project).replaceAll(path.sep, "/");
  if (folder !== undefined) access.module.setProjectFolder(access.engine, folder || ".");
  await saveFile(access, output, formatFor(output) ?? "elm-impact");
  console.error(`Saved ${output}`);
}
