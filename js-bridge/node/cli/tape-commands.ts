/** `play` and `check`. */
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Compiled } from "../../host/tapes/playing.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { PlayResult } from "../../protocol/play.ts";
import type { Growths } from "../../protocol/results.ts";
import { Project } from "../project.ts";
import { compiledFile, tapeFile } from "../tape/files.ts";
import { inThread, type Jobs, type TapeFile } from "../tape/jobs.ts";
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
  scale?: number;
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

function tell(progress: string): void {
  if (process.stderr.isTTY) console.error(printable(progress));
}

function scaleFrom(text: string): number {
  const scale = Number(text);
  if (scale >= 1 && scale <= LIMITS.maxScale) return scale;
  throw new InvalidArgumentError(`It must be a number from 1 to ${LIMITS.maxScale}, such as 10.`);
}

function print(result: PlayResult, { json, markdown }: CheckFlags): void {
  process.stdout.write(json ? result.json : markdown ? result.markdown : result.text);
  for (const warning of result.warnings) console.error(printable(warning));
}

/** With findings. It is saved if there is an `output`. Returns the growths, each with the fix that was found for it. */
async function profile(
  tape: TapeFile,
  build: Compiled,
  flags: PlayFlags,
  output?: string,
  growths?: Growths,
): Promise<Growths> {
  const project = Project.around(flags.project ?? build.name) ?? Project.around(".");
  tell(`Looking for wasted work in ${build.name}.`);
  const bytes = await inThread("profile", tape, build, project && { root: project.root, texts: new Map() }, growths);
  const access = await startEngine();
  await openTogether(access, [{ name: build.name, bytes }]);
  if (output !== undefined) await saveRecording(access, output, project?.root);
  return access.module.shownGrowths(access.engine);
}

function grow(tape: TapeFile, build: Compiled): ReturnType<Jobs["grow"]> {
  tell(`Playing ${build.name} on less data, a dozen times or so.`);
  return inThread("grow", tape, build);
}

export function addTapeCommands(program: Command): void {
  program
    .command("play")
    .description("play a tape on a build, without a browser, and print the work of each action")
    .argument("<tape>", "an .elmtape file, or - for standard input")
    .argument("<app.js>", "the compiler's output")
    .option("-o, --output <file>", "also save a profile, with findings")
    .option("--scale <times>", "also estimate each action with so many times the data", scaleFrom)
    .option("--json", "print the figures as JSON")
    .option(...PROJECT_OPTION)
    .action(async (file: string, app: string, flags: PlayFlags) => {
      checkOutput(flags.output, [file, app]);
      const [tape, build] = [await tapeFile(file), await compiledFile(app)];
      const result = await inThread("play", tape, [build]);
      if (result.loss) throw new Error(result.loss);
      const { scale, output } = flags;
      if (scale === undefined) {
        print(result, flags);
        if (output !== undefined) await profile(tape, build, flags, output);
        return;
      }
      const { growths, mayRise } = await grow(tape, build);
      const withFixes = mayRise || output !== undefined ? await profile(tape, build, flags, output, growths) : growths;
      print(await inThread("play", tape, [build], { scale, growths: [withFixes] }), flags);
    });

  program
    .command("check")
    .description("play a tape on two builds, and print whether they behave the same and how their work changed")
    .argument("<tape>", "an .elmtape file, or - for standard input")
    .argument("<before.js>", "the compiler's output before a change")
    .argument("<after.js>")
    .option("--fail-above <percent>", "exit with 1 if an action's work grew by more than this", numberFrom(0))
    .option("--scale <times>", "judge the work as it is estimated for so many times the data", scaleFrom)
    .option("--allow-changes", "exit with 3 only if the tape no longer plays, and not if the builds differ")
    .addOption(new Option("--json", "print the result as JSON").conflicts("markdown"))
    .option("--markdown", "print it for a pull request, without the app's data")
    .option("-o, --output <file>", "also save a profile of each build, for Compare and diff")
    .option("--baseline-output <file>", "where the first build's goes; by default beside the other, as NAME.before")
    .option(...PROJECT_OPTION)
    .action(async (file: string, before: string, after: string, flags: CheckFlags) => {
      const { output, scale, failAbove = Infinity } = flags;
      const baseline = flags.baselineOutput ?? output?.replace(/(?<=[^./\\])(\.[^/\\]*)?$/, ".before$&");
      for (const one of [output, baseline]) checkOutput(one, [file, before, after]);
      if (output !== undefined && targetOf(output) === targetOf(baseline!))
        throw new Error("-o and --baseline-output name the same file, so one profile would replace the other.");
      const [tape, builds] = [await tapeFile(file), [await compiledFile(before), await compiledFile(after)]];
      const growths: Growths[] = [];
      for (const build of scale === undefined ? [] : builds) growths.push((await grow(tape, build)).growths);
      const result = await inThread("play", tape, builds, { limit: failAbove / 100, scale: scale ?? 1, growths });
      print(result, flags);
      if (result.grown.length > 0)
        console.error(
          printable(
            `Work grew by more than ${failAbove}%${scale ? ` at ${scale}× the data` : ""}: ${result.grown.join(", ")}`,
          ),
        );
      for (const [i, one] of [baseline, output].entries())
        if (one !== undefined && !result.loss) await profile(tape, builds[i]!, flags, one, growths[i]);
      if (result.loss || (result.difference && !flags.allowChanges)) process.exitCode = DIFFERENT_EXIT_CODE;
      else if (result.grown.length > 0) process.exitCode = GROWN_EXIT_CODE;
    });
}
