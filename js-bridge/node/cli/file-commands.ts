/** `report`, `diff`, `convert` and `merge`. */
import { type Command, InvalidArgumentError, Option } from "commander";
import { type Access, compare, foundAt, report, requestFor } from "../../host/engine/questions.ts";
import { FORMATS, type ReportStyle } from "../../protocol/formats.ts";
import type { ExportFormat, ReportOptions } from "../../protocol/types.ts";
import { compactReport } from "./compact.ts";
import { addPatches, COMPILER_OPTION, type PatchFlags, PROJECT_OPTION } from "./patches.ts";
import { formatFor, openFile, saveFile, startEngine } from "./profiles.ts";
import { printable } from "./text.ts";

const SLOWER_EXIT_CODE = 1;
const DEFAULT_TOP = 20;

export function numberFrom(least: number, most = Infinity): (text: string) => number {
  return (text) => {
    const value = Number(text.replace(/%$/, ""));
    if (text.trim() !== "" && Number.isFinite(value) && value >= least && value <= most) return value;
    throw new InvalidArgumentError(
      `It must be a number${least > -Infinity ? `, ${least} or more` : ""}${most < Infinity ? `, up to ${most}` : ""}.`,
    );
  };
}

const json = (value: unknown): string => `${JSON.stringify(value)}\n`;

/** For the commands whose output has no place for warnings. */
async function tellWarnings(access: Access, file: string): Promise<void> {
  for (const warning of (await report(access, { points: [] })).warnings)
    console.error(printable(`${file}: ${warning}`));
}

interface ReportFlags extends PatchFlags {
  json?: true;
  compact?: true;
  markdown?: true;
  full?: true;
  top?: number;
  point?: string[];
  self?: true;
}

function styleOf(flags: ReportFlags): ReportStyle {
  if (flags.markdown) return "markdown";
  return (flags.full ?? flags.top ?? flags.point ?? flags.self) === undefined ? "summary" : "full";
}

interface Output {
  output: string;
  to?: ExportFormat;
}

function withOutput(command: Command): Command {
  return command
    .option("-o, --output <file>", "where to write; a name that ends in .gz is compressed", "-")
    .addOption(new Option("-t, --to <format>", "by default, told by the output's name").choices(FORMATS));
}

function outputFormat({ output, to }: Output): ExportFormat {
  const format = to ?? formatFor(output);
  if (!format)
    throw new Error(
      `Choose a format with --to: ${FORMATS.join(", ")}. Or name an output that ends in .elmimpact, .json, .speedscope.json, .folded, .coz or .html.`,
    );
  if (format === "elm-impact" && output === "-" && process.stdout.isTTY)
    throw new Error("This format is binary. Name an output with -o.");
  return format;
}

export function addFileCommands(program: Command): void {
  program
    .command("report")
    .description("print what is slow, why, and what to change, in at most 60 lines")
    .argument("<file>", "a profile in any format, or - for standard input")
    .option("--full", "print all actions, findings and points; --top, --point and --self imply it")
    .addOption(new Option("--json", "print the Report of the JavaScript API").conflicts(["compact", "markdown"]))
    .addOption(new Option("--compact", "print the short report as JSON").conflicts("markdown"))
    .option("--markdown", "print the short report for a pull request")
    .option("--top <count>", `how many functions to list, by default ${DEFAULT_TOP}`, numberFrom(0))
    .option("--point <name...>", "only these points, and their findings")
    .option("--self", "speed up only a function's own code, and not what it calls")
    .option(...PROJECT_OPTION)
    .option(...COMPILER_OPTION)
    .action(async (file: string, options: ReportFlags) => {
      const { top = DEFAULT_TOP, point: points } = options;
      const access = await startEngine();
      await openFile(access, file);
      const wanted: ReportOptions = { top, time: options.self ? "self" : "total", ...(points && { points }) };
      const result = await report(access, wanted);
      const unknown = points?.find((name) => !result.points.some((point) => point.name === name));
      if (unknown !== undefined) throw new Error(`${file} has no point named ${unknown}.`);
      await addPatches(access, foundAt(access, points).findings, file, options);
      Object.assign(result, foundAt(access, points));
      if (options.json ?? options.compact) process.stdout.write(json(options.json ? result : compactReport(result)));
      else process.stdout.write(access.engine.reportText(requestFor(wanted), styleOf(options)));
    });

  program
    .command("diff")
    .description("print what got slower and faster, per visit")
    .argument("<before>", "the baseline")
    .argument("<after>")
    .option("--json", "print the Comparison of the JavaScript API")
    .option("--top <count>", "how many functions to list", numberFrom(0), 20)
    .option("--point <name>", "the point to break down, and the only one that can fail")
    .option("--fail-above <percent>", "exit with 1 if a point is slower by more than this, beyond noise", numberFrom(0))
    .action(
      async (
        before: string,
        after: string,
        options: { json?: true; top: number; point?: string; failAbove?: number },
      ) => {
        const { point, failAbove = Infinity } = options;
        const access = await startEngine();
        await openFile(access, before, { as: "baseline" });
        await openFile(access, after);
        const printing = options.json
          ? undefined
          : { top: options.top, onText: (text: string) => process.stdout.write(text) };
        const result = await compare(access, { failAbove: failAbove / 100, ...(point && { point }) }, printing);
        if (options.json) process.stdout.write(json(result));
        for (const warning of result.warnings) console.error(printable(warning));
        if (result.regressions.length === 0) return;
        console.error(printable(`Slower by more than ${failAbove}%: ${result.regressions.join(", ")}`));
        process.exitCode = SLOWER_EXIT_CODE;
      },
    );

  withOutput(program.command("convert"))
    .description("write a profile in another format")
    .argument("<file>", "a profile in any format, or - for standard input")
    .action(async (file: string, options: Output) => {
      const format = outputFormat(options);
      const access = await startEngine();
      await openFile(access, file);
      await saveFile(access, options.output, format);
      await tellWarnings(access, file);
    });

  withOutput(program.command("merge"))
    .description("add other profiles to one, as more tracks on its clock")
    .argument("<file>")
    .argument("<others...>", "placed by wall time, if both sides tell it")
    .option("--offset <ms>", "how long after the first the others begin", numberFrom(-Infinity))
    .action(async (file: string, others: string[], options: Output & { offset?: number }) => {
      const format = outputFormat(options);
      const access = await startEngine();
      await openFile(access, file);
      for (const other of others)
        await openFile(access, other, {
          as: "merge",
          ...(options.offset !== undefined && { offsetMs: options.offset }),
        });
      await saveFile(access, options.output, format);
      await tellWarnings(access, "merged");
    });
}
