/** Runs the built command, and other programs, as a user would. */
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import { inRoot } from "../../scripts/paths.ts";

export const CLI = inRoot("dist/cli.js");
export const fixture = (name) => inRoot("tests/files", name);

export const cli = (args, options) =>
  spawnSync(process.execPath, [CLI, ...args], { encoding: "utf8", maxBuffer: 2 ** 30, ...options });

export function cliJson(args, options) {
  const { status, stdout, stderr } = cli([...args, "--json"], options);
  if (status !== 0) throw new Error(`elm-impact exited with ${status}: ${stderr}`);
  return JSON.parse(stdout);
}

const scratches = [];
process.on("exit", () => scratches.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A folder outside the checkout, which goes when the process ends. */
export function scratch(files = {}) {
  const folder = mkdtempSync(path.join(tmpdir(), "elm-impact-"));
  scratches.push(folder);
  return writeFiles(folder, files);
}

export function writeFiles(folder, files) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), contents);
  }
  return folder;
}

/** Without blocking this process, whose servers the program may need. */
export async function runNode(args, { node = process.execPath, ...options } = {}) {
  const child = spawn(node, args, options);
  const output = { stdout: "", stderr: "" };
  for (const name in output) child[name].on("data", (data) => (output[name] += data));
  const [status] = await once(child, "close");
  return { status, ...output };
}

/** Starts a Node program that keeps running until the test ends, and resolves with the match once it prints `ready`. */
export function startNode(t, args, ready, options) {
  const child = spawn(process.execPath, args, {
    ...options,
    env: { ...process.env, NODE_TEST_CONTEXT: undefined, ...options?.env },
  });
  t.after(() => child.kill());
  let printed = "";
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (data) => {
        if (process.env.VERBOSE) process.stderr.write(data);
        const match = ready.exec(stripVTControlCharacters((printed += data)));
        if (match) resolve(match[0]);
      });
    }
    child.on("exit", () => reject(new Error(`${args.join(" ")} ended:\n${printed}`)));
  });
}
