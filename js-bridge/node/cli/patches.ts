/** A saved profile holds no source text, so its findings get their patches from the project as it is now. */
import path from "node:path";
import type { Command } from "commander";
import { type Access, report } from "../../host/engine/questions.ts";
import type { Finding } from "../../protocol/types.ts";
import { Project } from "../project.ts";
import { targetOf } from "../whole-file.ts";
import { openFile, startEngine } from "./profiles.ts";
import { printable } from "./text.ts";

export const PROJECT_OPTION = [
  "--project <folder>",
  "the Elm project; by default the one that was recorded, or else the current one",
] as const;

function projectFor({ module, engine }: Access, file: string, given: string | undefined): Project | undefined {
  if (given === undefined) {
    const recorded = module.projectFolder(engine);
    return (
      (recorded ? Project.around(path.resolve(path.dirname(targetOf(file)), recorded)) : undefined) ??
      Project.around(".")
    );
  }
  const project = Project.around(given);
  if (!project) throw new Error(`There is no elm.json in or above ${given}.`);
  return project;
}

/** With `inTurn`, each patch applies on top of those before it. Otherwise each applies alone. */
export async function withPatches(
  access: Access,
  findings: Finding[],
  file: string,
  folder: string | undefined,
  inTurn = false,
): Promise<Finding[]> {
  const project = projectFor(access, file, folder);
  if (!project || findings.length === 0) return findings;

  const shared = await project.patcher();
  const patched: Finding[] = [];
  for (const finding of findings) {
    const recipe = access.module.recipeOf(access.engine, finding.id);
    const alone = (await project.patcher()).locate(recipe);
    const { patch } = inTurn ? shared.locate(recipe) : alone;
    patched.push({
      ...finding,
      site: alone.file ? { file: alone.file, line: alone.line } : finding.site,
      patch: patch || null,
    });
  }
  return patched;
}

export function addFixCommand(program: Command): void {
  program
    .command("fix")
    .description("print the patches of a profile's findings, for `git apply` or `patch -p1`; no file is changed")
    .argument("<file>", "a profile that has findings, or - for standard input")
    .option("--id <id>", "only this finding")
    .option(...PROJECT_OPTION)
    .action(async (file: string, { id, project }: { id?: string; project?: string }) => {
      const access = await startEngine();
      await openFile(access, file);
      const gap = access.module.firstGap(access.engine);
      if (gap) console.error(printable(`${file}: ${gap} Findings may be missing.`));
      const { findings, inspections } = await report(access, { points: [] });
      const chosen = findings.filter((finding) => id === undefined || finding.id === id);
      if (id !== undefined && chosen.length === 0)
        throw new Error(
          `${file} has no finding ${id}. It has: ${findings.map((finding) => finding.id).join(", ") || "none"}.`,
        );
      if (chosen.length === 0 && !gap)
        console.error(
          inspections.length > 0
            ? "No wasted work was found."
            : `${printable(file)} has no findings. \`elm-impact record\` and the overlay make them.`,
        );
      const comment = (text: string): string => `# ${printable(text)}\n`;
      for (const finding of await withPatches(access, chosen, file, project, true)) {
        const heading = comment(`${finding.id}: ${finding.title}. ${finding.outcome}.`);
        process.stdout.write(`${heading}${finding.patch ?? comment(`There is no patch for this. ${finding.fix}`)}\n`);
      }
    });
}
