/** `play` and `check`. */
import { type Command, Option } from "commander";
import type { Compiled } from "../../host/tapes/playing.ts";
import type { PlayResult } from "../../protocol/play.ts";
import { Project } from "../project.ts";
import { compiledFile, tapeFile } from "../tape/files.ts";
import { inThread, type TapeFile } from "../tape/jobs.ts";
import { checkWritable, targetOf } from "../whole-file.ts";
import { numberFrom } from "./file-commands.ts";
import { openTogether, saveRecording, startEngine } from "./profiles.ts";
import { printable } from "./text.ts";

const GROWN_EXIT_CODE = 1;
const DIFFERENT_EXIT_CODE = 3;
const PROJECT_OPTION = ["--project <folder>", "the Elm project, for the files and lines in a profile"] as const;

interface PlayFlags {
  output?: string;
  project?: string;
  json?: true;
}

interface CheckFlags extends PlayFlags {
  baselineOutput?: string;
  markdown?: true;
  failAbove?: number;
  allowChanges?: true;
}

function checkOutput(file: string | undefined, inputs: string[]): void {
  if (file === "-") throw new Error("Standard output is for the figures. Name a file with -o.");
  if (file === undefined) return;
  if (file.endsWith(".elmtape") || inputs.some((input) => targetOf(input) === targetOf(file)))
    throw new Error(
      `A profile would replace ${file}, which is a tape or a build. Name another, such as app.elmimpact.`,
    );
  checkWritable(file);
}

function print(result: PlayResult, { json, markdown }: CheckFlags): void {
  process.stdout.write(json ? result.json : markdown ? result.markdown : result.text);
  for (const warning of result.warnings) console.error(printable(warning));
}

async function saveProfile(tape: TapeFile, build: Compiled, output: string, flags: PlayFlags): Promise<void> {
  const project = Project.around(flags.project ?? build.name) ?? Project.around(".");
  if (process.stderr.isTTY) console.error(printable(`Looking for wasted work in ${build.name}.`));
  const bytes = await inThread("profile", tape, build, project && { root: project.root, texts: new Map() });
  const access = await startEngine();
  await openTogether(access, [{ name: build.name, bytes }]);
  await saveRecording(access, output, project?.root);
}

export function addTapeCommands(program: Command): void {
  program
    .command("play")
    .description("play a tape on a build, without a browser, and print the work of each action")
    .argument("<tape>", "an .elmtape file, or - for standard input")
    .argument("<app.js>", "the compiler's output")
    .option("-o, --output <file>", "also save a profile, with findings")
    .option("--json", "print the figures as JSON")
    .option(...PROJECT_OPTION)
    .action(async (file: string, app: string, flags: PlayFlags) => {
      checkOutput(flags.output, [file, app]);
      const [tape, build] = [await tapeFile(file), await compiledFile(app)];
      const result = await inThread("play", tape, [build]);
      if (result.loss) throw new Error(result.loss);
      print(result, flags);
      if (flags.output !== undefined) await saveProfile(tape, build, flags.output, flags);
    });

  program
    .command("check")
    .description("play a tape on two builds, and print whether they behave the same and how their work changed")
    .argument("<tape>", "an .elmtape file, or - for standard input")
    .argument("<before.js>", "the compiler's output before a change")
    .argument("<after.js>")
    .option("--fail-above <percent>", "exit with 1 if an action's work grew by more than this", numberFrom(0))
    .option("--allow-changes", "exit with 3 only if the tape no longer plays, and not if the builds differ")
    .addOption(new Option("--json", "print the result as JSON").conflicts("markdown"))
    .option("--markdown", "print it for a pull request, without the app's data")
    .option("-o, --output <file>", "also save a profile of each build, for Compare and diff")
    .option("--baseline-output <file>", "where the first build's goes; by default beside the other, as NAME.before")
    .option(...PROJECT_OPTION)
    .action(async (file: string, before: string, after: string, flags: CheckFlags) => {
      const { output, failAbove = Infinity } = flags;
      const baseline = flags.baselineOutput ?? output?.replace(/(?<=[^./\\])(\.[^/\\]*)?$/, ".before$&");
      for (const one of [output, baseline]) checkOutput(one, [file, before, after]);
      if (output !== undefined && targetOf(output) === targetOf(baseline!))
        throw new Error("-o and --baseline-output name the same file, so one profile would replace the other.");
      const [tape, builds] = [await tapeFile(file), [await compiledFile(before), await compiledFile(after)]];
      const result = await inThread("play", tape, builds, failAbove / 100);
      print(result, flags);
      if (result.grown.length > 0)
        console.error(printable(`Work grew by more than ${failAbove}%: ${result.grown.join(", ")}`));
      for (const [i, one] of [baseline, output].entries())
        if (one !== undefined && !result.loss) await saveProfile(tape, builds[i]!, one, flags);
      if (result.loss || (result.difference && !flags.allowChanges)) process.exitCode = DIFFERENT_EXIT_CODE;
      else if (result.grown.length > 0) process.exitCode = GROWN_EXIT_CODE;
    });
}
