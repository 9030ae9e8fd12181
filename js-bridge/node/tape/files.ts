/** The files that `play`, `check` and `fix` are given. */
import { readFile, stat } from "node:fs/promises";
import { blob } from "node:stream/consumers";
import type { Compiled } from "../../host/tapes/playing.ts";
import { ATTACH } from "../../protocol/hooks.ts";
import { holdsElm } from "../../rewrite/scope.ts";
import type { TapeFile } from "./jobs.ts";

/** The reader has the same limit for what a compressed file unpacks to. */
const MAX_TAPE_MB = 256;

async function sizeOf(file: string): Promise<number> {
  const found = await stat(file).catch(() => undefined);
  if (!found || found.isDirectory())
    throw new Error(`${file} could not be opened. ${found ? "It is a folder." : "There is no such file."}`);
  return found.size;
}

export async function tapeFile(file: string): Promise<TapeFile> {
  if (file === "-") return { name: "standard input", blob: (await blob(process.stdin)) as Blob };
  if ((await sizeOf(file)) > MAX_TAPE_MB * 2 ** 20)
    throw new Error(`${file} could not be opened. It is larger than ${MAX_TAPE_MB} MB, which is the limit for a tape.`);
  return { name: file, blob: new Blob([await readFile(file)]) };
}

export async function compiledFile(name: string): Promise<Compiled> {
  await sizeOf(name);
  const text = new TextDecoder().decode(await readFile(name)).replaceAll("\r\n", "\n");
  if (name.endsWith(".elmtape")) throw new Error(`${name} is a tape. It goes first, before the compiled Elm.`);
  if (!holdsElm(text) || text.trimStart().startsWith("<"))
    throw new Error(`${name} is not compiled Elm, or it is minified. Give the file of \`elm make --output=app.js\`.`);
  if (text.includes(ATTACH)) throw new Error(`${name} is instrumented. Give the compiler's own output.`);
  return { name, text };
}
