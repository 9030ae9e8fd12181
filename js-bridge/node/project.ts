/** An Elm project on disk: where its functions are written. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { NameKind, SiteKind } from "../protocol/ring.ts";
import type { ProbeSite } from "../protocol/manifest.ts";
import { functionsIn } from "./source/outline.ts";
import type { Patcher } from "./source/patcher.ts";
import { elmParser, type Parse } from "./source/syntax.ts";
import type { Sources } from "./source/workspace.ts";

let loading: Promise<Parse> | undefined;
let parse: Parse | undefined;
/** By file, the lines of its functions while it has this text. */
const outlines = new Map<string, { text: string; lines: Map<string, number> }>();

/** `Project.locate` needs it. The build puts the grammar beside the bundles. */
export function loadParser(): Promise<Parse> {
  const grammar = new URL("tree-sitter-elm.wasm", import.meta.url);
  return (loading ??= elmParser(readFileSync(grammar)).then((made) => (parse = made)));
}

export class Project implements Sources {
  readonly root: string;

  /** By module, what stands in for its file. */
  private readonly texts: ReadonlyMap<string, string>;

  private constructor(root: string, texts: ReadonlyMap<string, string> = new Map()) {
    this.root = root;
    this.texts = texts;
  }

  /** The same project, as if these modules had these texts. */
  withTexts(texts: ReadonlyMap<string, string>): Project {
    return new Project(this.root, texts);
  }

  /** The module that one of its files must hold. */
  moduleIn(file: string): string | undefined {
    const absolute = this.sourceFile(path.resolve(file));
    const inFolders = absolute ? this.sourceFolders().map((folder) => path.relative(folder, absolute)) : [];
    return inFolders
      .map((relative) => relative.slice(0, -".elm".length).replaceAll(path.sep, "."))
      .find((module) => this.read(module));
  }

  /** The nearest one at or above a file or folder. */
  static around(place: string): Project | undefined {
    for (let folder = path.resolve(place); ; folder = path.dirname(folder)) {
      if (existsSync(path.join(folder, "elm.json"))) return new Project(folder);
      if (folder === path.dirname(folder)) return undefined;
    }
  }

  /** Gives each of the app's functions its file and line. */
  locate(sites: ProbeSite[]): void {
    const modules = new Map<string, ReturnType<Project["outline"]>>();
    for (const site of sites) {
      if (site.kind !== NameKind.Function || site.role === SiteKind.Lambda || site.role === SiteKind.Call) continue;
      if (!modules.has(site.module)) modules.set(site.module, this.outline(site.module));
      const module = modules.get(site.module);
      // A `let` function that cannot be found gets the line of its definition.
      const lineOf = (name = ""): number | undefined => module?.lines.get(name.slice(site.module.length + 1));
      const line = lineOf(site.name) ?? lineOf(site.owner);
      site.source = line === undefined ? undefined : `${module!.file}:${line}`;
    }
  }

  /** The absolute path of one of the project's own `.elm` files, and of nothing else. */
  sourceFile(file: string): string | undefined {
    const absolute = path.resolve(this.root, file);
    const isOwn = this.sourceFolders().some((folder) => absolute.startsWith(folder + path.sep));
    return isOwn && absolute.endsWith(".elm") && existsSync(absolute) ? absolute : undefined;
  }

  async patcher(): Promise<Patcher> {
    const { Patcher } = await import("./source/patcher.ts");
    return new Patcher(this, await loadParser());
  }

  read(module: string): { file: string; text: string } | undefined {
    if (!/^\p{Lu}[\p{L}\p{N}_]*(\.\p{Lu}[\p{L}\p{N}_]*)*$/u.test(module)) return undefined;
    const file = this.sourceFolders()
      .map((folder) => `${path.join(folder, ...module.split("."))}.elm`)
      .find((one) => existsSync(one));
    return file
      ? {
          file: path.relative(this.root, file).replaceAll(path.sep, "/"),
          text: this.texts.get(module) ?? readFileSync(file, "utf8"),
        }
      : undefined;
  }

  importersOf(module: string): string[] | undefined {
    const { type } = JSON.parse(readFileSync(path.join(this.root, "elm.json"), "utf8")) as { type?: string };
    if (type !== "application" || this.read(module)?.file.startsWith("../")) return undefined;
    const modulesIn = (folder: string, prefix: string): string[] =>
      (existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : []).flatMap((entry) => {
        if (!/^\p{Lu}/u.test(entry.name)) return [];
        if (entry.name.endsWith(".elm")) return [prefix + entry.name.slice(0, -".elm".length)];
        return entry.isDirectory() ? modulesIn(path.join(folder, entry.name), `${prefix}${entry.name}.`) : [];
      });
    const imports = new RegExp(`^import\\s+${module.replaceAll(".", "\\.")}(\\s|$)`, "m");
    const all = this.sourceFolders().flatMap((folder) => modulesIn(folder, ""));
    return all.filter((name) => imports.test(this.read(name)?.text ?? ""));
  }

  /** With that of elm-test. */
  sourceFolders(): string[] {
    try {
      const outline = JSON.parse(readFileSync(path.join(this.root, "elm.json"), "utf8")) as {
        "source-directories"?: string[];
      };
      return [...(outline["source-directories"] ?? ["src"]), "tests"].map((folder) => path.resolve(this.root, folder));
    } catch {
      // The compiler will say what is wrong with it.
      return [];
    }
  }

  private outline(module: string): { file: string; lines: Map<string, number> } | undefined {
    const { file, text } = this.read(module) ?? {};
    if (file === undefined || text === undefined || !parse) return undefined;
    const key = path.join(this.root, file);
    if (outlines.get(key)?.text !== text) {
      const root = parse(text);
      const lines = functionsIn(root).map(({ name, line }) => [name, line] as const);
      outlines.set(key, { text, lines: new Map(lines.reverse()) });
      root.tree.delete();
    }
    return { file, lines: outlines.get(key)!.lines };
  }
}
