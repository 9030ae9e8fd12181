/**
 * Runs clang-tidy on all C++. Nearly all of its time goes to the standard headers, so each folder is
 * checked as one unit. A folder that passed is skipped until its object files or the checks change.
 */
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { inRoot } from "./paths.ts";

/** An entry of a compile database. */
interface Unit {
  file: string;
  output: string;
  directory: string;
  command: string;
}

const run = promisify(execFile);
const CHECKS = inRoot(".clang-tidy");
const sysroot = path.join((await run("em-config", ["CACHE"])).stdout.trim(), "sysroot");
/** What emcc adds to the commands that the compile database holds. */
const WASM_FLAGS = [
  "--target=wasm32-unknown-emscripten",
  `--sysroot=${sysroot}`,
  `-isystem${sysroot}/include/c++/v1`,
  `-isystem${sysroot}/include/compat`,
];

function unitsOf(preset: string): Unit[] {
  const units = JSON.parse(readFileSync(inRoot("build", preset, "compile_commands.json"), "utf8")) as Unit[];
  return units.filter(({ file }) => file.startsWith(inRoot("src")) || file.startsWith(inRoot("tests")));
}

/** A layer, such as `src/ui`, with all that is under it. */
const folderOf = ({ file }: Unit): string => path.relative(inRoot(), file).split(path.sep, 2).join(path.sep);

function byFolder(units: Unit[]): Unit[][] {
  const folders = new Set(units.map(folderOf));
  return [...folders].map((folder) => units.filter((unit) => folderOf(unit) === folder));
}

/** Writes a file that includes the units, and a database that compiles it as the first of them is. */
function join(units: Unit[]): string {
  const first = units[0]!;
  const folder = path.join(first.directory, "tidy", folderOf(first));
  const file = path.join(folder, "all.cpp");
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, units.map((unit) => `#include "${unit.file}"  // NOLINT(*-suspicious-include)\n`).join(""));
  const entry = { ...first, file, command: first.command.replace(first.file, file) };
  writeFileSync(path.join(folder, "compile_commands.json"), JSON.stringify([entry]));
  return file;
}

async function check(units: Unit[], flags: string[]): Promise<void> {
  const file = join(units);
  const built = units.map(({ directory, output }) => statSync(path.resolve(directory, output)).mtimeMs);
  const key = createHash("sha256").update(built.join()).update(readFileSync(CHECKS)).digest("hex");
  const stamp = `${file}.passed`;
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === key) return;
  try {
    const extra = flags.map((flag) => `--extra-arg=${flag}`);
    await run("clang-tidy", ["--quiet", `--config-file=${CHECKS}`, "-p", path.dirname(file), ...extra, file]);
    writeFileSync(stamp, key);
  } catch (error) {
    const { stdout, message } = error as { stdout?: string; message: string };
    console.error(stdout || message);
    process.exitCode = 1;
  }
}

const native = unitsOf("sanitize");
const wasmOnly = unitsOf("wasm").filter(({ file }) => !native.some((unit) => unit.file === file));
const jobs = [
  ...byFolder(native).map((units) => () => check(units, [])),
  ...byFolder(wasmOnly).map((units) => () => check(units, WASM_FLAGS)),
];
await Promise.all(
  Array.from({ length: availableParallelism() }, async () => {
    for (let job = jobs.pop(); job; job = jobs.pop()) await job();
  }),
);
