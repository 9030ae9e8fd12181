/** A file that is there already stays as it is until the new one is whole. */
import { closeSync, openSync, readlinkSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";

/** The system gives up on a chain of links at about this length. */
const MAX_LINKS = 40;

/** The file that writing to this name would change: at the end of any symbolic links, even if it is not there yet. */
export function targetOf(file: string): string {
  let target = path.resolve(file);
  try {
    for (let links = 0; links < MAX_LINKS; links++) {
      const folder = realpathSync(path.dirname(target));
      target = path.join(folder, path.basename(target));
      target = path.resolve(folder, readlinkSync(target));
    }
  } catch {
    // It is no link. If its folder is missing, writing will say so.
  }
  return target;
}

export class Draft {
  /** Where to write. A device, such as a pipe, has no draft. */
  readonly path: string;
  private readonly file: string;
  private readonly target: string;

  constructor(file: string) {
    this.file = file;
    this.target = isDevice(file) ? file : targetOf(file);
    this.path = isDevice(file) ? file : `${this.target}.${process.pid}.part`;
  }

  keep(): void {
    if (this.path !== this.target) renameSync(this.path, this.target);
  }

  discard(): void {
    if (this.path !== this.target && statOf(this.path)) rmSync(this.path);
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
