/** `serve`, `instrument`, `record` and `run`. Each loads what it needs, so that the other commands start quickly. */
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import type { Command } from "commander";
import { describe } from "../../base/problem.ts";
import { DEFAULT_TAPE_MB, MAX_TAPE_MB } from "../../host/options.ts";
import type { RecordedTape } from "../../protocol/tape.ts";
import type { ModuleFilter } from "../../rewrite/elm-names.ts";
import type { ServeOptions } from "../serve/server.ts";
import { findCompiler } from "../compile.ts";
import { numberFrom } from "./file-commands.ts";
import { COMPILER_OPTION } from "./patches.ts";
import { checkWritable, targetOf } from "../whole-file.ts";
import { openTogether, saveRecording, startEngine, writeTo } from "./profiles.ts";
import type { Recorded, RecordOptions } from "./record.ts";
import type { RunOptions } from "./run.ts";
import { printable } from "./text.ts";
import { inThread } from "../tape/jobs.ts";

const DEFAULT_PORT = 8123;
const DEFAULT_TIMEOUT_SECONDS = 300;
const MAX_TIMEOUT_SECONDS = 24 * 60 * 60;
const list = (given: string, before: string[] = []): string[] => [...before, ...given.split(/[\s,]+/).filter(Boolean)];

function withProbes(command: Command): Command {
  return command
    .option("--include <patterns>", "the modules or packages to probe, such as 'Page.*,elm/core'", list)
    .option("--exclude <patterns>", "those not to", list)
    .option("--project <folder>", "the Elm project, for the files and lines of functions");
}

function withServer(command: Command): Command {
  return withProbes(command)
    .argument("<folder-or-url>", "a folder to serve, or a dev server to stand in front of")
    .option("--isolate", "send the headers that allow sampling; they break login popups and most third-party iframes")
    .option("--insecure", "accept the dev server's certificate, even if it is self-signed")
    .option("--port-pairs <pairs>", "ports that answer each other, such as 'request:reply'");
}

const dataOf = ({ portPairs }: { portPairs?: string }): Record<string, string> => (portPairs ? { portPairs } : {});

interface RecordFlags {
  output?: string;
  keepSecrets?: true;
  tapeMb?: number;
  portPairs?: string;
  baseline?: string;
  baselineOutput?: string;
}

async function saveRecorded({ pages, project, runs, gap }: Recorded, output: string): Promise<void> {
  const access = await startEngine();
  await openTogether(access, pages);
  for (const { point, ms } of runs) access.module.addRun(access.engine, point, ms);
  if (gap) access.module.addGap(access.engine, gap);
  await saveRecording(access, output, project?.root);
}

async function saveTapes(tapes: RecordedTape[], file: string, keepSecrets: boolean): Promise<void> {
  const { savingJobOf } = await import("../../host/tapes/saving.ts");
  try {
    const { bytes, notice } = await inThread("save", savingJobOf(tapes, keepSecrets));
    await writeTo(file, [bytes]);
    console.error(printable(`Saved ${file}. ${notice}`));
  } catch (error) {
    throw new Error(`${file} was not saved. ${describe(error)}`, { cause: error });
  }
}

export function addAppCommands(program: Command): void {
  withServer(program.command("serve"))
    .description("serve an app on loopback, with the profiler added")
    .option("-p, --port <number>", `by default ${DEFAULT_PORT}, or any that is free`, numberFrom(0, 65535))
    .option(...COMPILER_OPTION)
    .action(
      async (target: string, { port, ...rest }: Omit<ServeOptions, "port"> & { port?: number; portPairs?: string }) => {
        const { serve } = await import("../serve/server.ts");
        const start = (on: number): ReturnType<typeof serve> =>
          serve(target, { ...rest, compiler: findCompiler(rest.compiler), port: on, data: dataOf(rest) });
        const { url } = await start(port ?? DEFAULT_PORT).catch((error: unknown) => {
          if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE") throw error;
          if (port !== undefined) throw new Error(`Port ${port} is in use.`);
          return start(0);
        });
        console.log(`Profiling ${target} at ${url} (Ctrl+C stops it)`);
      },
    );

  withProbes(program.command("instrument"))
    .description("rewrite compiled Elm ahead of time; it runs with or without the tag")
    .argument("<file>", "the compiler's output or a bundle, or - for standard input")
    .option("-o, --output <file>", "where to write", "-")
    .option("--source-map", "end it with a source map")
    .action(async (file: string, options: ModuleFilter & { output: string; project?: string; sourceMap?: true }) => {
      const [{ asText, Instrumenter, needsProbes }, { loadParser, Project }, { holdsElm }] = await Promise.all([
        import("../instrument.ts"),
        import("../project.ts"),
        import("../../rewrite/scope.ts"),
      ]);
      const bytes = await (file === "-" ? buffer(process.stdin) : readFile(file)).catch((error: unknown) => {
        throw new Error(`${file} could not be read (${(error as NodeJS.ErrnoException).code!}).`);
      });
      const source = bytes.toString();
      if (!holdsElm(source))
        throw new Error(`${file} holds no compiled Elm, or it is minified. Instrument it before minifying.`);
      if (!needsProbes(source)) throw new Error(`${file} is instrumented already.`);
      const project = Project.around(options.project ?? file) ?? Project.around(".");
      if (project) await loadParser();
      // Two files of one name, on one page, must not be taken for a hot reload.
      const id = `${path.basename(file)}?${createHash("sha256").update(source).digest("hex").slice(0, 8)}`;
      const instrumented = asText(bytes, (text) => {
        const { code, map } = new Instrumenter(options).instrument(text, id, project);
        return options.sourceMap ? `${code}\n//# sourceMappingURL=${map().toUrl()}\n` : code;
      });
      await writeTo(options.output, [instrumented]);
    });

  withServer(program.command("record"))
    .description("drive an installed browser through a scenario, look for wasted work, and save the profile")
    .option("-o, --output <file>", "where to save it")
    .option("--tape <file>", "where to save a tape of the scenario, for play, check and fix; it holds the app's data")
    .option("--keep-secrets", "leave passwords and credentials in the tape")
    .option(
      "--tape-mb <megabytes>",
      `the memory for each page's tape, by default ${DEFAULT_TAPE_MB}`,
      numberFrom(1, MAX_TAPE_MB),
    )
    .option(
      "-s, --script <file>",
      "a module whose default export takes a Puppeteer page; without it, only start-up is recorded",
    )
    .option("--browser <path>", "by default, the first Chrome, Chromium or Edge that is found")
    .option("--browser-arg <flag>", "pass a flag to the browser", (flag: string, before?: string[]) => [
      ...(before ?? []),
      flag,
    ])
    .option("--no-findings", "save without looking for wasted work")
    .option("--verify", "check the best curves of the slowest actions by experiment")
    .option(
      "--repeat <runs>",
      "run the scenario this often, so that diff can tell how runs vary",
      numberFrom(1, 100),
      1,
    )
    .option("--baseline <folder-or-url>", "another build, to record in turn with this one")
    .option("--baseline-output <file>", "where to save that one")
    .option(
      "--timeout <seconds>",
      "the most that a run of the scenario may take, and then the search for waste",
      numberFrom(1, MAX_TIMEOUT_SECONDS),
      DEFAULT_TIMEOUT_SECONDS,
    )
    .option("--headed", "show the browser's window")
    .action(async (target: string, options: RecordOptions & RecordFlags) => {
      const { output, tape, baseline, baselineOutput } = options;
      const files = [output, baselineOutput, tape].filter((file) => file !== undefined);
      if (output === undefined && tape === undefined)
        throw new Error("Name a file for the profile with -o, or for a tape with --tape.");
      if ((baseline === undefined) !== (baselineOutput === undefined))
        throw new Error("--baseline and --baseline-output go together.");
      if (new Set(files.map(targetOf)).size < files.length)
        throw new Error("Two of -o, --baseline-output and --tape name the same file, so one would replace the other.");
      files.forEach(checkWritable);
      const { record } = await import("./record.ts");
      const targets = baseline === undefined ? [target] : [target, baseline];
      const data = { ...dataOf(options), ...(options.tapeMb && { tapeMb: String(options.tapeMb) }) };
      const findings = options.findings && output !== undefined;
      const given = { ...options, repeat: Math.floor(options.repeat), data, findings };
      const { recorded, failure } = await record(targets, given);
      for (const [i, one] of recorded.entries()) {
        const file = i === 0 ? output : baselineOutput;
        if (one.pages.length > 0 && file !== undefined) await saveRecorded(one, file);
      }
      const tapes = recorded[0]?.tapes;
      if (tape !== undefined && tapes) await saveTapes(tapes, tape, options.keepSecrets ?? false);
      if (failure) throw failure;
      // The scenario may have left a timer or a socket.
      process.stdout.write("", () => process.exit());
    });

  withProbes(program.command("run"))
    .description("run a command, such as elm-test, and save all the Elm in its processes and threads as one profile")
    .argument("<command...>", "after --")
    .option("-o, --output <file>", "where to save it", "elm-impact.elmimpact")
    .option("--no-findings", "save without looking for wasted work")
    .action(async (command: string[], options: RunOptions) => {
      if (options.output === "-") throw new Error("Standard output is the command's. Name a file with -o.");
      checkWritable(options.output);
      await (await import("./run.ts")).run(command, options);
    });
}
