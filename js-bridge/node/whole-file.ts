/** A file that is there already stays as it is until the new one is whole. */
import { closeSync, openSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";

export class Draft {
  /** Where to write. A device, such as a pipe, has no draft. */
  readonly path: string;
  private readonly file: string;

  constructor(file: string) {
    this.file = file;
    this.path = isDevice(file) ? file : `${file}.${process.pid}.part`;
  }

  keep(): void {
    if (this.path !== this.file) renameSync(this.path, this.file);
  }

  discard(): void {
    if (this.path !== this.file && statOf(this.path)) rmSync(this.path);
  }

  failure(error: unknown): Error {
    this.discard();
    const cause = (error as NodeJS.ErrnoException).code ?? String(error);
    return new Error(`${this.file} could not be written (${cause}).`, { cause: error });
  }
}

function statOf(file: string): ReturnType<typeof statSync> {
  try {
    return statSync(file);
  } catch {
    return undefined;
  }
}

const isDevice = (file: string): boolean => statOf(file)?.isFile() === false;

function write(file: string, parts: Iterable<Uint8Array>, finish: "keep" | "discard"): void {
  const draft = new Draft(file);
  try {
    const output = openSync(draft.path, "w");
    try {
      for (const part of parts) writeFileSync(output, part);
    } finally {
      closeSync(output);
    }
    draft[finish]();
  } catch (error) {
    throw draft.failure(error);
  }
}

export const writeWholeFile = (file: string, parts: Iterable<Uint8Array>): void => write(file, parts, "keep");

/** Fails as writing would, and changes nothing. Opening a pipe would end it for its reader. */
export function checkWritable(file: string): void {
  if (file !== "-" && !statOf(file)?.isFIFO()) write(file, [], "discard");
}
