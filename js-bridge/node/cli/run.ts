/** Runs a command with `register` in each of its Node processes, and puts their profiles together. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import path from "node:path";
import { sleep } from "../../base/clock.ts";
import type { ModuleFilter } from "../../rewrite/elm-names.ts";
import { Project } from "../project.ts";
import { PENDING } from "../register/names.ts";
import { openTogether, saveRecording, startEngine } from "./profiles.ts";

/** How long a process that the command has left behind may take to save. */
const STRAGGLER_MS = 60_000;
const POLL_MS = 50;
const FORWARDED = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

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
  for (const signal of FORWARDED) process.on(signal, forward);
  try {
    const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
    return code ?? 128 + constants.signals[signal];
  } catch (error) {
    throw new Error(`${program} could not be started (${(error as NodeJS.ErrnoException).code!}).`, { cause: error });
  } finally {
    for (const signal of FORWARDED) process.off(signal, forward);
  }
}

export async function run(command: string[], options: RunOptions): Promise<void> {
  const project = Project.around(options.project ?? ".");
  if (options.project && !project) throw new Error(`There is no elm.json in or above ${options.project}.`);
  const folder = mkdtempSync(path.join(tmpdir(), "elm-impact-"));
  const endingIn = (ending: string): string[] => readdirSync(folder).filter((name) => name.endsWith(ending));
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
    if (lost.length > 0)
      console.error(
        `elm-impact: ${lost.length} of the processes or threads with Elm were killed, or still run, and saved nothing.`,
      );
    if (names.length > 0) {
      const access = await startEngine();
      const nameOf = (file: string): string => `process ${path.basename(file, ".elmimpact").replaceAll("-", " ")}`;
      await openTogether(
        access,
        names.map((file) => ({ name: nameOf(file), bytes: new Uint8Array(readFileSync(path.join(folder, file))) })),
      );
      await saveRecording(access, options.output, project?.root);
    } else {
      const none =
        "No profile is saved: no Node process loaded Elm code by require or import. Minified code cannot be profiled.";
      if (code === 0) throw new Error(none);
      console.error(`elm-impact: ${none}`);
    }
    process.exitCode = code;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
