/** `fix` on a tape: find, patch, compile, check, keep or drop, and look again. It all happens in a scratch copy. */
import { report } from "../../host/engine/questions.ts";
import type { Compiled } from "../../host/tapes/playing.ts";
import type { Recipe } from "../../protocol/results.ts";
import type { Finding } from "../../protocol/types.ts";
import { openTogether, startEngine } from "./profiles.ts";
import type { BuildProgram } from "../compile.ts";
import type { Project } from "../project.ts";
import { diffOf } from "../source/workspace.ts";
import { inThread, type TapeFile } from "../tape/jobs.ts";

/** Each round has kept a patch that saves 5% or more, so this is only a guard against two that undo each other. */
const MAX_ROUNDS = 12;

/** What became of a finding. `gain` is what its patch saved on the tape, and `reason` why it is not in the diff. */
export interface Outcome {
  finding: Finding;
  gain: string;
  reason: string;
}

export interface Mended {
  patch: string;
  /** Of the whole patch. */
  gain: string;
  kept: Outcome[];
  dropped: Outcome[];
  /** Fixes that change what the app does, and findings whose fix is not mechanical. */
  changing: Outcome[];
  unwritten: Outcome[];
}

export interface Mending {
  tape: TapeFile;
  project: Project;
  main: string;
  build: BuildProgram;
  tell: (progress: string) => void;
}

/** The project's state after the patches that have been kept. */
interface Version {
  texts: Map<string, string>;
  compiled: Compiled;
}

class Mender {
  private readonly job: Mending;
  private current: Version;
  private readonly kept: Outcome[] = [];
  /** By their findings' ids. A later round may find the same again, and then speaks for it. */
  private readonly left = new Map<string, Outcome & { list: "dropped" | "changing" | "unwritten" }>();
  /** What each patch that has been tried adds and removes. */
  private readonly tried = new Set<string>();

  constructor(job: Mending, first: Version) {
    this.job = job;
    this.current = first;
  }

  async mend(): Promise<Mended> {
    const { tape, project, tell } = this.job;
    const first = this.current;
    for (let [round, before] = [1, -1]; round <= MAX_ROUNDS && this.kept.length > before; round++) {
      before = this.kept.length;
      tell(round === 1 ? "Looking for wasted work." : "Looking again, with those in force.");
      for (const [id, { list }] of this.left) if (list === "unwritten") this.left.delete(id);
      for (const [finding, recipes] of await this.findings()) await this.attempt(finding, recipes);
    }
    const { texts, compiled } = this.current;
    const whole = this.kept.length > 1 ? await inThread("play", tape, [first.compiled, compiled]) : this.kept[0];
    const diffs = [...texts].map(([module, text]) =>
      diffOf(project.read(module)!.file, project.read(module)!.text, text),
    );
    const listed = (wanted: string): Outcome[] =>
      [...this.left.values()].flatMap(({ list, ...outcome }) => (list === wanted ? [outcome] : []));
    return {
      patch: diffs.sort().join(""),
      gain: whole?.gain ?? "",
      kept: this.kept,
      dropped: listed("dropped"),
      changing: listed("changing"),
      unwritten: listed("unwritten"),
    };
  }

  /** Best first. */
  private async findings(): Promise<[Finding, Recipe[]][]> {
    const { texts, compiled } = this.current;
    const bytes = await inThread("profile", this.job.tape, compiled, { root: this.job.project.root, texts });
    const access = await startEngine();
    await openTogether(access, [{ name: compiled.name, bytes }]);
    const { findings } = await report(access, { points: [] });
    return findings.map((finding) => [finding, access.module.recipesOf(access.engine, finding.id).all]);
  }

  private async attempt(finding: Finding, recipes: Recipe[]): Promise<void> {
    const { tape, project, main, build, tell } = this.job;
    const leave = (list: "dropped" | "changing" | "unwritten", reason: string, gain = ""): void =>
      void this.left.set(finding.id, { finding, gain, reason, list });
    let next: Version | undefined;
    let isRepeat = false as boolean;
    const patcher = await project.withTexts(this.current.texts).patcher();
    const { trouble } = await patcher.patch(recipes, async (changed) => {
      const texts = new Map([...this.current.texts, ...changed]);
      const lines = [...changed].map(([module, text]) =>
        diffOf(module, project.withTexts(this.current.texts).read(module)!.text, text),
      );
      const key = lines.join("").replace(/^[ @].*\n/gm, "");
      if ((isRepeat ||= this.tried.has(key))) return "patch-fails";
      this.tried.add(key);
      tell(`Trying: ${finding.title}`);
      const built = await build(main, texts);
      if ("script" in built) next = { texts, compiled: { name: "the patched build", text: built.script } };
      else tell("  It does not compile.");
      return next ? "none" : "patch-fails";
    });
    if (isRepeat) return;
    if (!next && trouble === "patch-fails") return leave("dropped", "Its patch did not compile.");
    if (!next) return leave(finding.changes ? "changing" : "unwritten", finding.fix, finding.outcome);

    const { loss, difference, gain, drawback } = await inThread("play", tape, [this.current.compiled, next.compiled]);
    const reason = [difference, loss].join(" ").trim() || drawback;
    if (finding.changes) leave("changing", `${finding.fix} ${difference}`.trim(), gain);
    else if (reason) leave("dropped", reason);
    else {
      this.current = next;
      this.left.delete(finding.id);
      this.kept.push({ finding: { ...finding, checked: "played" }, gain, reason: "" });
    }
    tell(
      finding.changes
        ? "  Left to you: it changes what the app does."
        : reason
          ? `  Dropped. ${reason}`
          : `  Kept: ${gain}`,
    );
  }
}

export async function mend(job: Mending): Promise<Mended> {
  job.tell(`Compiling ${job.main} in a scratch copy.`);
  const built = await job.build(job.main, new Map());
  if ("complaint" in built) {
    built.complaint.split("\n").forEach(job.tell);
    throw new Error(`${job.main} could not be compiled.`);
  }
  const compiled = { name: job.main, text: built.script };
  const { loss, warnings } = await inThread("play", job.tape, [compiled]);
  if (loss) throw new Error(loss);
  warnings.forEach(job.tell);
  return new Mender(job, { texts: new Map(), compiled }).mend();
}
