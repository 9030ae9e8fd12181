/** What `fix` prints for a tape. */
import { findCompiler, withScratchCopy } from "../compile.ts";
import { Project } from "../project.ts";
import { tapeFile } from "../tape/files.ts";
import { mend, type Mended, type Outcome } from "./mending.ts";
import { printable } from "./text.ts";

export interface FixTapeFlags {
  main: string;
  project?: string;
  compiler?: string;
  json?: true;
}

function linesOf({ gain, kept, dropped, changing, unwritten }: Mended): string[] {
  const list = (heading: string, outcomes: Outcome[]): string[] =>
    outcomes.flatMap(({ finding: { title, site }, gain: own, reason }, i) => [
      ...(i === 0 ? ["", heading] : []),
      `- ${title}${site ? ` (${site.file}:${site.line})` : ""}`,
      ...[own, reason].filter(Boolean).map((sentence) => `  ${sentence}`),
    ]);
  return [
    kept.length > 0
      ? `With this patch the app behaves the same on the tape. ${gain}`
      : "No patch was found that gains 5%.",
    ...list("Its parts, each on top of those before it:", kept),
    ...list("Dropped:", dropped),
    ...list("Left to you, since they change what the app does:", changing),
    ...list("Left to you, since no patch could be written:", unwritten),
  ];
}

export async function fixTape(file: string, flags: FixTapeFlags): Promise<void> {
  const [tape, project] = [await tapeFile(file), Project.around(flags.project ?? flags.main)];
  if (!project) throw new Error(`There is no elm.json in or above ${flags.project ?? flags.main}.`);
  const main = project.moduleIn(flags.main);
  if (!main) throw new Error(`${flags.main} is not an Elm file in the source directories of ${project.root}.`);
  const tell = (progress: string): void => console.error(printable(progress));
  const mended = await withScratchCopy(project, findCompiler(flags.compiler), (_, build) =>
    mend({ tape, project, main, build, tell }),
  );
  if (flags.json) return void process.stdout.write(`${JSON.stringify(mended)}\n`);
  // `patch` takes comments without a diff for garbage.
  if (!mended.patch) return linesOf(mended).forEach(tell);
  const comments = linesOf(mended).map((line) => `${`# ${printable(line).replaceAll("\n", " ")}`.trimEnd()}\n`);
  process.stdout.write(`${comments.join("")}\n${mended.patch}`);
}
