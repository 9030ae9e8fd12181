/** Compiles patched modules in a scratch copy of their project. The user's files and `elm-stuff` are only read. */
import { execFile } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
  copyFileSync,
  readFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { onPath } from "./browser.ts";
import type { Project } from "./project.ts";
import type { Compile } from "./source/patcher.ts";

const TIMEOUT_MS = 240_000;
/** What the compiler knows of the project's packages. With these it needs no network. */
const PACKAGE_DETAILS = ["d.dat", "i.dat", "o.dat"];
/** npm's own `elm` is a script on Windows, which cannot be started without a shell. */
const NAMES = process.platform === "win32" ? ["elm.exe"] : ["elm"];
const INSTALLED = process.platform === "win32" ? "node_modules/@elm_binaries/win32_x64" : "node_modules/.bin";

/** It is never looked for in the project that a profile names, since a file must not choose a program for us to run. */
export function findCompiler(given: string | undefined): string | undefined {
  if (given !== undefined) {
    const found = path.basename(given) === given && !existsSync(given) ? onPath([given]) : path.resolve(given);
    if (found && existsSync(found)) return found;
    throw new Error(`There is no compiler at ${given}.`);
  }
  for (let folder = process.cwd(); ; folder = path.dirname(folder)) {
    const found = NAMES.map((name) => path.join(folder, INSTALLED, name)).find((file) => existsSync(file));
    if (found ?? folder === path.dirname(folder)) return found ?? onPath(NAMES);
  }
}

class ScratchCopy {
  private readonly project: Project;
  private readonly compiler: string;
  private readonly root: string;

  constructor(project: Project, compiler: string, folder: string) {
    this.project = project;
    this.compiler = compiler;
    // The whole path is repeated, so that a source folder such as `../common` stays inside the copy.
    this.root = path.join(folder, project.root.slice(path.parse(project.root).root.length));
    for (const source of project.sourceFolders())
      mkdirSync(this.inCopy(path.relative(project.root, source)), { recursive: true });
    mkdirSync(this.root, { recursive: true });
    // A link has the file's own time of change, to the nanosecond, and the compiler trusts `elm-stuff` by that.
    const link = process.platform === "win32" ? copyFileSync : symlinkSync;
    link(path.join(project.root, "elm.json"), this.inCopy("elm.json"));
    const stuff = path.join(project.root, "elm-stuff");
    for (const version of existsSync(stuff) ? readdirSync(stuff) : []) {
      const details = PACKAGE_DETAILS.map((name) => path.join("elm-stuff", version, name));
      for (const file of details.filter((one) => existsSync(path.join(project.root, one))))
        this.write(file, readFileSync(path.join(project.root, file)));
    }
  }

  /** `texts` stand in for their modules' own. Only what those import is copied. Returns the compiler's complaint, if any. */
  async make(modules: string[], texts: ReadonlyMap<string, string>, output = "/dev/null"): Promise<string | undefined> {
    const needed = new Set(modules);
    for (const name of needed) {
      const { file, text: stored } = this.project.read(name) ?? {};
      if (file === undefined) continue;
      const text = texts.get(name) ?? stored!;
      this.write(file, Buffer.from(text));
      for (const [, imported] of text.matchAll(/^import\s+([\p{L}\p{N}_.]+)/gmu)) needed.add(imported!);
    }
    const files = modules.map((name) => this.inCopy(this.project.read(name)!.file));
    const options = { cwd: this.root, timeout: TIMEOUT_MS, maxBuffer: Infinity };
    return new Promise((resolve) =>
      execFile(this.compiler, ["make", ...files, `--output=${output}`], options, (error, _, complaint) =>
        resolve(error ? complaint.trim() || error.message : undefined),
      ).stdin?.end(),
    );
  }

  private inCopy(file: string): string {
    return path.join(this.root, file);
  }

  /** A file that is as it was keeps its time, and is not compiled again. */
  private write(file: string, bytes: Buffer): void {
    const target = this.inCopy(file);
    mkdirSync(path.dirname(target), { recursive: true });
    if (!existsSync(target) || !readFileSync(target).equals(bytes)) writeFileSync(target, bytes);
  }
}

/** Compiles a program with these texts in place of their modules' own. */
export type BuildProgram = (
  main: string,
  texts: ReadonlyMap<string, string>,
) => Promise<{ script: string } | { complaint: string }>;

/** The copy is made when it is first needed, and goes when `use` ends. */
export async function withScratchCopy<T>(
  project: Project,
  compiler: string | undefined,
  use: (compile: Compile, build: BuildProgram) => Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(path.join(tmpdir(), "elm-impact-"));
  let made: ScratchCopy | undefined;
  const copy = (): ScratchCopy => (made ??= new ScratchCopy(project, compiler!, folder));
  const compile: Compile = async (texts) => {
    if (compiler === undefined) return "no-compiler";
    const modules = [...texts.keys()];
    if ((await copy().make(modules, texts)) === undefined) return "none";
    return (await copy().make(modules, new Map())) === undefined ? "patch-fails" : "project-fails";
  };
  const build: BuildProgram = async (main, texts) => {
    if (compiler === undefined) return { complaint: "No Elm compiler was found. Name one with --compiler." };
    const output = path.join(folder, "program.js");
    const complaint = await copy().make([main], texts, output);
    return complaint === undefined ? { script: readFileSync(output, "utf8") } : { complaint };
  };
  try {
    return await use(compile, build);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
