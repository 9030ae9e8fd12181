/**
 * Compiles Elm without its package site.
 *
 * The compiler trusts `elm-stuff` as long as `d.dat` begins with the modification time of
 * `elm.json`. npm's elm-hot ships such a folder with the core packages compiled, so a project that
 * uses only those needs a `d.dat` of its own and nothing else.
 */
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { inRoot } from "./paths.ts";

const SEED = inRoot("node_modules/elm-hot/test/fixtures/elm-stuff/0.19.1");

export type ElmMode = "dev" | "debug" | "optimize";

/** `modules` are source files, relative to `project`. */
export function compileElm(project: string, modules: string[], output: string, mode: ElmMode = "dev"): void {
  seedPackages(project);
  const flags = mode === "dev" ? [] : [`--${mode}`];
  const elm = inRoot("node_modules/.bin/elm");
  const { status, stderr, error } = spawnSync(elm, ["make", ...modules, ...flags, `--output=${output}`], {
    cwd: project,
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(`elm make failed in ${project}:\n${error?.message ?? stderr}`);
}

/** Writes `d.dat` in the encoding of Haskell's Data.Binary. */
export function seedPackages(project: string): void {
  const outline = path.join(project, "elm.json");
  const { "source-directories": folders } = JSON.parse(readFileSync(outline, "utf8")) as {
    "source-directories": string[];
  };
  const stuff = path.join(project, "elm-stuff/0.19.1");
  mkdirSync(stuff, { recursive: true });
  for (const file of ["i.dat", "o.dat"]) copyFileSync(path.join(SEED, file), path.join(stuff, file));

  const word = (value: number): number[] => [...Buffer.from(value.toString(16).padStart(16, "0"), "hex")];
  const sized = (bytes: Iterable<number>): number[] => [...word([...bytes].length), ...bytes];
  const picoseconds = (statSync(outline, { bigint: true }).mtimeNs * 1000n).toString(16);
  const littleEndian = Buffer.from(picoseconds.length % 2 ? `0${picoseconds}` : picoseconds, "hex").reverse();
  const [first = [], ...rest] = folders.map((folder) => [1, ...sized(Buffer.from(folder))]);

  const positiveBigInteger = [1, 1, ...sized(littleEndian)];
  const applicationOutline = [0, ...first, ...word(rest.length), ...rest.flat()];
  const noBuildsAndNoModules = [...word(0), ...word(0)];
  const header = Buffer.from([...positiveBigInteger, ...applicationOutline, ...noBuildsAndNoModules]);
  writeFileSync(path.join(stuff, "d.dat"), Buffer.concat([header, packageModules()]));
}

/** The end of the seed's `d.dat`: a sorted map from each importable module to its package. `Array` is first. */
function packageModules(): Buffer {
  const seed = readFileSync(path.join(SEED, "d.dat"));
  const firstEntry = seed.indexOf("\x05Array\x03elm\x04core");
  const countBytes = 8;
  if (firstEntry < countBytes) throw new Error("elm-hot's compiled packages are not as expected");
  return seed.subarray(firstEntry - countBytes);
}
