/** Runs a command with `register` in each of its Node processes, and puts their profiles together. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { sleep } from "../../base/clock.ts";
import type { ModuleFilter } from "../../rewrite/elm-names.ts";
import { Project } from "../project.ts";
import { FAILED, PENDING } from "../register/names.ts";
import { openTogether, saveRecording, startEngine } from "./profiles.ts";
import { exitCodeOf, STOP_SIGNALS } from "./stopped.ts";
import { writeWholeFile } from "../whole-file.ts";

/** How long a process that the command has left behind may take to save. */
const STRAGGLER_MS = 60_000;
const POLL_MS = 50;
const NO_ELM =
  "No profile is saved: no Node process loaded Elm code by require or import. Minified code cannot be profiled.";

export interface RunOptions extends ModuleFilter {
  output: string;
  project?: string;
  findings: boolean;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Returns the exit code. */
async function runToEnd([program = "", ...args]: string[], env: NodeJS.ProcessEnv): Promise<number> {
  const child = spawn(program, args, { stdio: "inherit", env });
  // The terminal sends its Ctrl+C to the command too.
  const forward = (signal: NodeJS.Signals): unknown =>
    (signal === "SIGINT" && process.stdin.isTTY) || child.kill(signal);
  for (const signal of STOP_SIGNALS) process.on(signal, forward);
  try {
    const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
    return code ?? exitCodeOf(signal);
  } catch (error) {
    throw new Error(`${program} could not be started (${(error as NodeJS.ErrnoException).code!}).`, { cause: error });
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, forward);
  }
}

function makeFolder(): string {
  try {
    return mkdtempSync(path.join(tmpdir(), "elm-impact-"));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(`${tmpdir()} could not be written (${code!}). Set TMPDIR to a folder that can.`, { cause: error });
  }
}

/** Why a process could not write its profile there, if one could not. */
function checkFolder(folder: string): string | undefined {
  try {
    writeWholeFile(path.join(folder, "test"), [Buffer.from("test")]);
    return readdirSync(folder).some((name) => name.endsWith(FAILED)) ? "see above" : undefined;
  } catch (error) {
    return ((error as Error).cause as NodeJS.ErrnoException).code;
  }
}

export async function run(command: string[], options: RunOptions): Promise<void> {
  const project = Project.around(options.project ?? ".");
  if (options.project && !project) throw new Error(`There is no elm.json in or above ${options.project}.`);
  const folder = makeFolder();
  const endingIn = (ending: string): string[] =>
    existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(ending)) : [];
  try {
    const code = await runToEnd(command, {
      ...process.env,
      NODE_OPTIONS: `${process.env["NODE_OPTIONS"] ?? ""} --import ${new URL("register.js", import.meta.url).href}`,
      ELM_IMPACT_OUTPUT: path.join(folder, "{pid}.elmimpact"),
      ELM_IMPACT_RUN: options.findings ? "findings" : "plain",
      ...(options.include && { ELM_IMPACT_INCLUDE: options.include.join() }),
      ...(options.exclude && { ELM_IMPACT_EXCLUDE: options.exclude.join() }),
      ...(project && { ELM_IMPACT_PROJECT: project.root }),
    });
    const isSaving = (): boolean => endingIn(PENDING).some((name) => isAlive(parseInt(name)));
    for (let waited = 0; waited < STRAGGLER_MS && isSaving(); waited += POLL_MS) await sleep(POLL_MS);

    const names = endingIn(".elmimpact").sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
    const lost = endingIn(PENDING).filter((name) => !names.includes(name.slice(0, -PENDING.length)));
    const unwritten = checkFolder(folder);
    let failure: string | undefined;
    if (unwritten)
      failure = `A profile could not be written in ${tmpdir()} (${unwritten}). Make room there, or set TMPDIR.`;
    else if (lost.length > 0)
      failure = `${lost.length} of the processes or threads with Elm were killed, or still run, and saved nothing.`;
    if (names.length > 0) {
      const access = await startEngine();
      const nameOf = (file: string): string => `process ${path.basename(file, ".elmimpact").replaceAll("-", " ")}`;
      await openTogether(
        access,
        names.map((file) => ({ name: nameOf(file), bytes: new Uint8Array(readFileSync(path.join(folder, file))) })),
      );
      if (failure) access.module.addGap(access.engine, "Some processes or threads saved nothing.");
      await saveRecording(access, options.output, project?.root);
    }
    const trouble = failure ?? (names.length === 0 ? NO_ELM : undefined);
    if (trouble && code === 0 && (unwritten ?? names.length === 0)) throw new Error(trouble);
    if (trouble) console.error(`elm-impact: ${trouble}`);
    process.exitCode = code;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
