/** Runs clang-tidy on every C++ file. A file that passed is skipped until its object file or the checks change. */
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { inRoot } from "./paths.ts";

interface Unit {
  file: string;
  output: string;
  directory: string;
}

const run = promisify(execFile);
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

async function check({ file, output, directory }: Unit, flags: string[]): Promise<void> {
  const object = path.resolve(directory, output);
  const key = createHash("sha256")
    .update(`${statSync(object).mtimeMs}${readFileSync(inRoot(".clang-tidy"), "utf8")}`)
    .digest("hex");
  const stamp = `${object}.tidy`;
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === key) return;
  try {
    await run("clang-tidy", ["--quiet", "-p", directory, ...flags.map((flag) => `--extra-arg=${flag}`), file]);
    writeFileSync(stamp, key);
  } catch (error) {
    const { stdout, message } = error as { stdout?: string; message: string };
    console.error(stdout || message);
    process.exitCode = 1;
  }
}

const native = unitsOf("sanitize");
const wasmOnly = unitsOf("wasm").filter(({ file }) => !native.some((unit) => unit.file === file));
const jobs = [...native.map((unit) => () => check(unit, [])), ...wasmOnly.map((unit) => () => check(unit, WASM_FLAGS))];
await Promise.all(
  Array.from({ length: availableParallelism() }, async () => {
    for (let job = jobs.pop(); job; job = jobs.pop()) await job();
  }),
);
