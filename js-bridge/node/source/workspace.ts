/** The modules of a project that one patch reads and changes. */
import { formatPatch, structuredPatch } from "diff";

import { layOutChanges } from "./layout.ts";
import { lastPart, Module, moduleOf } from "./module.ts";
import type { Node, Parse } from "./syntax.ts";
import { namesDeclaredBy, referencesIn, variableAt } from "./variables.ts";

export interface Sources {
  /** One of the project's own modules. `file` is from the root, with forward slashes. */
  read: (module: string) => { file: string; text: string } | undefined;
  /** The modules that import one, tests included. Nothing if others may too, as for a package or a shared folder. */
  importersOf: (module: string) => string[] | undefined;
}

export interface Defined {
  module: Module;
  node: Node;
}

/** Both tools pass over what stands before a file's header. */
const OUTSIDE = "# This file is outside the folder of elm.json, so apply the diff with `git apply --unsafe-paths`.\n";

export function diffOf(file: string, before: string, after: string): string {
  const hunks = formatPatch(
    structuredPatch(`a/${file}`, `b/${file}`, before, after, undefined, undefined, { context: 3 }),
  );
  return (file.startsWith("../") ? OUTSIDE : "") + hunks.slice(hunks.indexOf("--- "));
}

export class Workspace {
  private readonly sources: Sources;
  private readonly parse: Parse;
  /** By module, the text that earlier patches have left. */
  private readonly patched: ReadonlyMap<string, string>;
  private readonly modules = new Map<string, { module: Module; stored: string } | undefined>();

  constructor(sources: Sources, parse: Parse, patched: ReadonlyMap<string, string>) {
    this.sources = sources;
    this.parse = parse;
    this.patched = patched;
  }

  module(name: string): Module | undefined {
    if (!this.modules.has(name)) {
      const read = this.sources.read(name);
      const stored = read && (this.patched.get(name) ?? read.text);
      const text = stored?.replaceAll("\r\n", "\n") ?? "";
      this.modules.set(name, read && { module: new Module(name, read.file, text, this.parse(text)), stored: stored! });
    }
    return this.modules.get(name)?.module;
  }

  definition(full: string): Defined | undefined {
    const module = this.module(moduleOf(full));
    const node = module?.definition(lastPart(full));
    return module && node && { module, node };
  }

  /** The `let` function or top-level definition of the project's that a reference means. */
  definitionAt(module: Module, reference: Node): Defined | undefined {
    const local = variableAt(reference);
    if (local) return local.source.type === "value_declaration" ? { module, node: local.source } : undefined;
    return module
      .homesOf(reference.text)
      .flatMap((home) => this.definition(`${home}.${lastPart(reference.text)}`) ?? [])[0];
  }

  /** Every use of a top-level definition, if all can be seen. */
  usesOf({ module, node }: Defined): Node[] | undefined {
    const [name = ""] = namesDeclaredBy(node);
    const importers = module.exposes(name) ? this.sources.importersOf(module.name) : [];
    const modules = importers && [module, ...importers.flatMap((one) => this.module(one) ?? [])];
    return modules?.flatMap((user) =>
      referencesIn(user.root).filter(
        (use) => lastPart(use.text) === name && this.definitionAt(user, use)?.node.id === node.id,
      ),
    );
  }

  /** Lays out the code that has been changed, as elm-format would. */
  layOut(): void {
    this.reparse();
    for (const one of this.modules.values()) if (one) layOutChanges(one.module, one.stored.replaceAll("\r\n", "\n"));
  }

  /** Makes the changes so far, so that more can build on them. No node or module from before may be used again. */
  reparse(): void {
    for (const one of this.modules.values()) {
      if (!one || one.module.changed === one.module.text) continue;
      const { name, file, changed, root } = one.module;
      root.tree.delete();
      one.module = new Module(name, file, changed, this.parse(changed));
    }
  }

  /** The new text of each module that has changed, with the line ends that it had, and the diff. */
  result(): { texts: Map<string, string>; patch: string } {
    const texts = new Map<string, string>();
    let patch = "";
    for (const { module, stored } of [...this.modules.values()].flatMap((one) => one ?? [])) {
      if (module.changed === stored.replaceAll("\r\n", "\n")) continue;
      const text = stored.includes("\r\n") ? module.changed.replaceAll("\n", "\r\n") : module.changed;
      texts.set(module.name, text);
      patch += diffOf(module.file, stored, text);
    }
    return { texts, patch };
  }

  /** The trees are in Wasm's memory. */
  close(): void {
    for (const one of this.modules.values()) one?.module.root.tree.delete();
  }
}
