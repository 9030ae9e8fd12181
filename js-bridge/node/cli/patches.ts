/** A saved profile holds no source text, so its findings get their patches from the project as it is now. */
import path from "node:path";
import { type Command, Option } from "commander";
import { type Access, report } from "../../host/engine/questions.ts";
import type { Finding } from "../../protocol/types.ts";
import { findCompiler, withScratchCopy } from "../compile.ts";
import { Project } from "../project.ts";
import { targetOf } from "../whole-file.ts";
import { openFile, startEngine } from "./profiles.ts";
import { printable } from "./text.ts";

export const PROJECT_OPTION = [
  "--project <folder>",
  "the Elm project; by default the one that was recorded, or else the current one",
] as const;

export const COMPILER_OPTION = [
  "--compiler <path>",
  "the Elm compiler that checks patches; by default that of the current folder's project, or else PATH's",
] as const;

export interface PatchFlags {
  project?: string;
  compiler?: string;
}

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

/** Gives the shown findings their patches. With `inTurn`, each applies on top of those before it, and otherwise alone. */
export async function addPatches(
  access: Access,
  findings: Finding[],
  file: string,
  flags: PatchFlags,
  inTurn = false,
): Promise<void> {
  const [project, compiler] = [projectFor(access, file, flags.project), findCompiler(flags.compiler)];
  if (!project || findings.length === 0) return;
  const { module, engine } = access;
  await withScratchCopy(project, compiler, async (compile) => {
    const shared = await project.patcher();
    for (const { id } of findings) {
      const [recipes, alone] = [module.recipesOf(engine, id).all, await project.patcher()];
      const located = alone.locate(recipes[0]!);
      module.setShownPatch(engine, id, { ...(await (inTurn ? shared : alone).patch(recipes, compile)), located });
    }
  });
}

export function addFixCommand(program: Command): void {
  program
    .command("fix")
    .description("print patches for `git apply` or `patch -p1`; no file is changed")
    .argument(
      "<file>",
      "a tape, on which each patch is checked; or a profile that has findings; or - for standard input",
    )
    .option("--main <file>", "for a tape: the Elm file of its program")
    .option("--json", "for a tape: print the patch, and what became of each finding, as JSON")
    .addOption(new Option("--id <id>", "for a profile: only this finding").conflicts("main"))
    .option(...PROJECT_OPTION)
    .option(...COMPILER_OPTION)
    .action(async (file: string, { id, main, ...flags }: PatchFlags & { id?: string; main?: string; json?: true }) => {
      if (main !== undefined) return (await import("./fix-tape.ts")).fixTape(file, { ...flags, main });
      if (flags.json ?? file.endsWith(".elmtape"))
        throw new Error("With a tape, name the Elm file of its program, as in --main src/Main.elm.");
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
      await addPatches(access, chosen, file, flags, true);
      for (const finding of chosen) process.stdout.write(access.module.patchText(access.engine, finding.id));
    });
}
