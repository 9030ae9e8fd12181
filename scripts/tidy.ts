/** Runs clang-tidy on each unit of the builds. One that passed is skipped until its object file or the checks change. */
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { inRoot } from "./paths.ts";

/** An entry of a compile database. */
interface Unit {
  file: string;
  output: string;
  directory: string;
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

/** The project's own: its files, and those that CMake joins a folder's files in. */
function unitsOf(preset: string): Unit[] {
  const units = JSON.parse(readFileSync(inRoot("build", preset, "compile_commands.json"), "utf8")) as Unit[];
  return units.filter(({ file }) => /^(src|tests|build\/.*\/Unity)\//.test(path.relative(inRoot(), file)));
}

async function check({ file, directory, output }: Unit, flags: string[]): Promise<void> {
  const object = path.resolve(directory, output);
  const key = createHash("sha256").update(readFileSync(object)).update(readFileSync(CHECKS)).digest("hex");
  const stamp = `${object}.tidy`;
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === key) return;
  try {
    const extra = flags.map((flag) => `--extra-arg=${flag}`);
    await run("clang-tidy", ["--quiet", `--config-file=${CHECKS}`, "-p", directory, ...extra, file]);
    writeFileSync(stamp, key);
  } catch (error) {
    const { stdout, message } = error as { stdout?: string; message: string };
    console.error(stdout || message);
    process.exitCode = 1;
  }
}

const wasmOnly = unitsOf("wasm").filter(({ output }) => output.includes("/engine.dir/"));
const jobs = [
  ...unitsOf("sanitize").map((unit) => () => check(unit, [])),
  ...wasmOnly.map((unit) => () => check(unit, WASM_FLAGS)),
];
await Promise.all(
  Array.from({ length: availableParallelism() }, async () => {
    for (let job = jobs.pop(); job; job = jobs.pop()) await job();
  }),
);
