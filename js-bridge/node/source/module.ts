/** One Elm file: what it defines and imports, and the changes that a patch makes to it. */
import { field, type Node, partsOf, type Range, required } from "./syntax.ts";
import { namesDeclaredBy } from "./variables.ts";

interface Import {
  node: Node;
  module: string;
  alias: string;
  /** `..` stands for everything. */
  exposed: string[];
}

export interface Splice {
  start: number;
  end: number;
  text: string;
}

export const over = ({ first, last }: Range, text: string): Splice => ({
  start: first.startIndex,
  end: last.endIndex,
  text,
});

/** Elm's default imports, but for types. */
export const ALWAYS_IMPORTED = /^(Basics|List|Maybe|Result|String|Char|Tuple|Debug|Platform)$/;

export const lastPart = (name: string): string => name.slice(name.lastIndexOf(".") + 1);
export const moduleOf = (name: string): string => name.slice(0, Math.max(0, name.lastIndexOf(".")));

export const flat = (text: string): string => text.replace(/\s+/g, " ");

/** Indents every line but the first. */
export const indented = (text: string, by: number): string => text.replace(/\n(?=.)/g, `\n${" ".repeat(by)}`);

export class Module {
  readonly name: string;
  /** From the project's root, with forward slashes. */
  readonly file: string;
  /** With plain line ends, whatever the file has. */
  readonly text: string;
  readonly root: Node;
  readonly imports: Import[];
  private readonly splices: Splice[] = [];
  /** Modules that `reference` has named, and that are not imported yet, each with the types that it is to expose. */
  private readonly wanted = new Map<string, Set<string>>();

  constructor(name: string, file: string, text: string, root: Node) {
    this.name = name;
    this.file = file;
    this.text = text;
    this.root = root;
    this.imports = this.topLevel("import_clause").map((node) => {
      const module = field(node, "moduleName")!.text;
      const exposing = field(node, "exposing");
      const exposed = exposing
        ? partsOf(exposing)
            .slice(1)
            .map((one) => (one.firstNamedChild ?? one).text)
        : [];
      return { node, module, alias: field(field(node, "asClause"), "name")?.text ?? module, exposed };
    });
  }

  definition(name: string): Node | undefined {
    return this.topLevel("value_declaration").find((node) => namesDeclaredBy(node).includes(name));
  }

  /** Whether a definition or a port has this name. */
  declares(name: string): boolean {
    return (
      this.definition(name) !== undefined ||
      this.topLevel("port_annotation").some((port) => field(port, "name")?.text === name)
    );
  }

  /** Whether a variable of this name would hide something. */
  hasInScope(name: string): boolean {
    return this.declares(name) || this.imports.some(({ exposed }) => exposed.includes(name));
  }

  /** Whether other modules can use this name, or with `Id(..)` this type's constructors. */
  exposes(name: string): boolean {
    const list = field(field(this.root, "moduleDeclaration"), "exposing");
    return (list ? partsOf(list) : []).some(({ text }) => [name, ".."].includes(text.replace(/\s/g, "")));
  }

  /** Lets other modules use a name too, which comes after one that they can use. */
  expose(name: string, after: string): void {
    const list = field(field(this.root, "moduleDeclaration"), "exposing");
    const known = (list ? partsOf(list) : []).find(({ text }) => text === after);
    if (known) this.insert(known.endIndex, `${list!.text.includes("\n") ? "\n    " : ""}, ${name}`);
  }

  /** An alias or a custom type. */
  type(name: string): Node | undefined {
    return [...this.topLevel("type_alias_declaration"), ...this.topLevel("type_declaration")].find(
      (node) => field(node, "name")?.text === name,
    );
  }

  /** The modules that a name, as it is written here, can come from. This one is first, if it can. */
  homesOf(written: string): string[] {
    const [qualifier, name] = [moduleOf(written), lastPart(written)];
    if (qualifier)
      return [
        ...this.imports.filter(({ alias }) => alias === qualifier).map(({ module }) => module),
        ...(ALWAYS_IMPORTED.test(qualifier) ? [qualifier] : []),
      ];
    if (this.definition(name) ?? this.type(name)) return [this.name];
    const exposing = (what: string): string[] =>
      this.imports.filter(({ exposed }) => exposed.includes(what)).map(({ module }) => module);
    return exposing(name).length > 0 ? exposing(name) : [...exposing(".."), "Basics"];
  }

  /** How to write a function or a type of another module here. The import is added if it is missing, and the name is used. */
  reference(full: string): string {
    const [module, name] = [moduleOf(full), lastPart(full)];
    const known = this.imports.find((one) => one.module === module);
    // An exposed name can be hidden by a variable, or be exposed by another import too.
    const isPlain =
      known?.exposed.some((one) => one === name || one === "..") &&
      !this.declares(name) &&
      !this.isVariable(name) &&
      !this.mayBeExposedTwice(name);
    if (known) return isPlain ? name : `${known.alias}.${name}`;
    required(!this.imports.some(({ alias }) => alias === module));
    const exposed = this.wanted.get(module) ?? new Set();
    const isNewType = /^\p{Lu}/u.test(name) && !new RegExp(`(?<![\\w.])${name}\\b(?!\\.)`).test(this.text);
    this.wanted.set(module, isNewType ? exposed.add(name) : exposed);
    return isNewType ? name : full;
  }

  /** How to write a name of a module that is this one or is imported. */
  qualified(module: string, name: string): string | undefined {
    const alias = this.imports.find((one) => one.module === module)?.alias;
    return module === this.name ? name : alias && `${alias}.${name}`;
  }

  /** A name that nothing in the file has, since Elm forbids shadowing. */
  freshName(wanted: string): string {
    const taken = new Set(this.root.descendantsOfType("lower_case_identifier").map(({ text }) => text));
    let name = wanted;
    for (let number = 2; taken.has(name); number++) name = `${wanted}${number}`;
    return name;
  }

  /** Some code with `splices` made in it, and moved left as if it began a line. */
  excerpt({ first, last }: Range, splices: Splice[] = []): string {
    const lines = spliced(this.text, first.startIndex, last.endIndex, splices).split("\n");
    required(lines.length === 1 || !lines.some((line) => line.includes('"""')));
    const rest = lines.slice(1).filter((line) => line.trim());
    const margin = Math.min(this.columnOf(first), ...rest.map((line) => line.search(/\S/)));
    return [lines[0], ...lines.slice(1).map((line) => line.slice(margin))].join("\n");
  }

  /** Some code on one line, for telling whether two pieces are the same. */
  flattened({ first, last }: Range): string {
    return flat(this.text.slice(first.startIndex, last.endIndex));
  }

  beginsLine(node: Node): boolean {
    return this.text.slice(node.startIndex - this.columnOf(node), node.startIndex).trim() === "";
  }

  columnOf({ startIndex }: Node): number {
    return startIndex - this.text.lastIndexOf("\n", startIndex - 1) - 1;
  }

  /** `text` is written as if it began a line. */
  replace(range: Range, text: string): void {
    this.splices.push(over(range, indented(text, this.columnOf(range.first))));
  }

  insert(at: number, text: string): void {
    this.splices.push({ start: at, end: at, text });
  }

  splice(splice: Splice): void {
    this.splices.push(splice);
  }

  /** Adds a top-level definition after another. */
  addAfter(definition: Node, text: string): void {
    this.insert(definition.endIndex, `\n\n\n${text}`);
  }

  /** Where an offset will be, once the changes are made. */
  shifted(offset: number): number {
    const before = this.allSplices.filter(({ start, end }) => end <= offset && (start < offset || start === end));
    return before.reduce((at, { start, end, text }) => at + text.length - (end - start), offset);
  }

  /** With the changes that have been asked for. */
  get changed(): string {
    return spliced(this.text, 0, this.text.length, this.allSplices);
  }

  /** With the imports that they turn out to need. */
  private get allSplices(): Splice[] {
    const isUsed = (name: string): boolean => this.splices.some(({ text }) => text.includes(name));
    const needed = [...this.wanted].filter(([module, types]) => [`${module}.`, ...types].some(isUsed));
    const imports = needed
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([module, types], i): Splice => {
        const exposed = [...types].filter(isUsed).sort().join(", ");
        const line = `import ${module}${exposed && ` exposing (${exposed})`}`;
        const next = this.imports.find((one) => one.module > module)?.node;
        const at = next?.startIndex ?? (this.imports.at(-1)?.node ?? this.header()).endIndex;
        return { start: at, end: at, text: next ? `${line}\n` : `${this.imports.length + i > 0 ? "" : "\n"}\n${line}` };
      });
    return [...imports, ...this.splices];
  }

  /** The last of what must come before the imports: the module's declaration, or its doc comment. */
  private header(): Node {
    const declaration = required(field(this.root, "moduleDeclaration"));
    let next = declaration.nextNamedSibling;
    while (next?.type.endsWith("comment") && !next.text.startsWith("{-|")) next = next.nextNamedSibling;
    return next?.type === "block_comment" ? next : declaration;
  }

  private isVariable(name: string): boolean {
    const declared = this.root.descendantsOfType(["lower_pattern", "function_declaration_left"]);
    return declared.some((node) => (node.firstNamedChild ?? node).text === name);
  }

  private mayBeExposedTwice(name: string): boolean {
    // What a package's `(..)` exposes cannot be read. Only `Lazy` modules are taken to have a `lazy`, and any other to have the rest.
    const rivals = ({ exposed, module }: Import): boolean =>
      exposed.includes(name) || (exposed.includes("..") && name.startsWith("lazy") === module.endsWith(".Lazy"));
    return this.imports.filter(rivals).length > 1;
  }

  private topLevel(type: string): Node[] {
    return this.root.namedChildren.filter((node) => node.type === type);
  }
}

function spliced(text: string, from: number, to: number, splices: Splice[]): string {
  let [result, at] = ["", from];
  for (const splice of splices
    .filter(({ start, end }) => start >= from && end <= to)
    .sort((a, b) => a.start - b.start || a.end - b.end)) {
    required(splice.start >= at);
    result += text.slice(at, splice.start) + splice.text;
    at = splice.end;
  }
  return result + text.slice(at, to);
}
