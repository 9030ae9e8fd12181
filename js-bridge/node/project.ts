/** An Elm project on disk: where its functions are written. */
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { NameKind, SiteKind } from "../protocol/ring.ts";
import type { ProbeSite } from "../protocol/manifest.ts";
import type { Patcher } from "./source/patcher.ts";
import type { Parse } from "./source/syntax.ts";
import type { Sources } from "./source/workspace.ts";

interface Module {
  /** From the project's root, with forward slashes. */
  file: string;
  lines: string[];
  /** The line on which each top-level name first stands. */
  starts: Map<string, number>;
}

let parser: Promise<Parse> | undefined;

export class Project implements Sources {
  readonly root: string;

  private constructor(root: string) {
    this.root = root;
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
    const modules = new Map<string, Module | undefined>();
    for (const site of sites) {
      if (site.kind !== NameKind.Function || site.role === SiteKind.Lambda || site.role === SiteKind.Call) continue;
      if (!modules.has(site.module)) modules.set(site.module, this.outline(site.module));
      const module = modules.get(site.module);
      const line = module && lineOf(module, site.name.slice(site.module.length + 1).split("."));
      site.source = module && line !== undefined ? `${module.file}:${line + 1}` : undefined;
    }
  }

  /** The absolute path of one of the project's own `.elm` files, and of nothing else. */
  sourceFile(file: string): string | undefined {
    const absolute = path.resolve(this.root, file);
    const isOwn = this.sourceFolders().some((folder) => absolute.startsWith(folder + path.sep));
    return isOwn && absolute.endsWith(".elm") && existsSync(absolute) ? absolute : undefined;
  }

  /** The parser is loaded only when a patch is first wanted. The build puts its grammar beside the bundles. */
  async patcher(): Promise<Patcher> {
    const [{ Patcher }, { elmParser }] = await Promise.all([
      import("./source/patcher.ts"),
      import("./source/syntax.ts"),
    ]);
    parser ??= elmParser(readFileSync(new URL("tree-sitter-elm.wasm", import.meta.url)));
    return new Patcher(this, await parser);
  }

  read(module: string): { file: string; text: string } | undefined {
    if (!/^\p{Lu}[\p{L}\p{N}_]*(\.\p{Lu}[\p{L}\p{N}_]*)*$/u.test(module)) return undefined;
    const file = this.sourceFolders()
      .map((folder) => `${path.join(folder, ...module.split("."))}.elm`)
      .find((one) => existsSync(one));
    return file
      ? { file: path.relative(this.root, file).replaceAll(path.sep, "/"), text: readFileSync(file, "utf8") }
      : undefined;
  }

  private sourceFolders(): string[] {
    try {
      const outline = JSON.parse(readFileSync(path.join(this.root, "elm.json"), "utf8")) as {
        "source-directories"?: string[];
      };
      return (outline["source-directories"] ?? ["src"]).map((folder) => path.resolve(this.root, folder));
    } catch {
      // The compiler will say what is wrong with it.
      return [];
    }
  }

  private outline(module: string): Module | undefined {
    const { file, text } = this.read(module) ?? {};
    if (file === undefined || text === undefined) return undefined;
    // Comments and long strings can hold lines that look like definitions.
    const code = text.replace(/\{-[^]*?-\}|"""[^]*?"""|"(?:\\.|[^"\n])*"|--.*/g, (part) => part.replace(/[^\n]/g, " "));
    const lines = code.split("\n");
    const starts = new Map<string, number>();
    for (const [i, line] of lines.entries()) {
      const name = /^(?:port )?(\p{Ll}[\p{L}\p{N}_]*)/u.exec(line)?.[1];
      if (name && !starts.has(name)) starts.set(name, i);
    }
    return { file, lines, starts };
  }
}

/** `names` are a definition and the `let` functions inside it. One that cannot be found gets its parent's line. */
function lineOf({ lines, starts }: Module, [top = "", ...locals]: string[]): number | undefined {
  let line = starts.get(top);
  for (const local of line === undefined ? [] : locals) {
    const definition = new RegExp(`^\\s+(let\\s+)?${local.replaceAll("$", "")}(\\s*:[^:]|\\s[^=|]*=(\\s|$))`, "u");
    for (let at = line! + 1; at < lines.length && (!/^\S/.test(lines[at]!) || lines[at]!.startsWith(`${top} `)); at++) {
      if (!definition.test(lines[at]!)) continue;
      line = at;
      break;
    }
  }
  return line;
}
