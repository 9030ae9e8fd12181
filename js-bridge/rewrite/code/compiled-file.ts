/** A compiled Elm file as its top-level statements, each of which is parsed only when it is needed. */
import { parse } from "meriyah";
import type { Manifest } from "../../protocol/manifest.ts";
import { APP_PACKAGE, type ElmName, parseElmName } from "../elm-names.ts";
import { forEachChild, isFunction, nameOf, type Node } from "../syntax.ts";
import { type Bindings, bindingsOf } from "./bindings.ts";

/** A top-level name as Elm shapes it: `$author$project$Main$view`, `_List_map`, `F2`. */
const ELM_NAME = /\$[\p{L}\p{N}_$]+|\b_[A-Z]\w+|\b[AF][2-9]?\b/u;
const SOLE_NAME = /^(?:function ([^\s(]+)|var (\$[^\s=]+))/;
const CYCLIC_ASSIGNMENT = /([^\s;{}]+\$cyclic\$[^\s=(]+)\s*=\s*function/g;

/** elm-ui and elm-css are told by a name that only they define, since some apps keep a copy among their own modules. */
const LIBRARIES = [
  { marker: "$Internal$Model$Styled", modules: /^(Element|Internal\.(Model|Style|Flag|Grid))(\.|$)/ },
  { marker: "$VirtualDom$Styled$toUnstyled", modules: /^(Css|(Html|Svg|VirtualDom)\.Styled|Hash|Hex|Murmur3)(\.|$)/ },
];

/** Whether evaluating it calls nothing and assigns nothing. */
function isInert(node: Node): boolean {
  if (isFunction(node) || node.type === "ArrowFunctionExpression") return true;
  let inert = !/^(Call|New|Assignment|Update|TaggedTemplate|Import|Await)Expression$/.test(node.type);
  forEachChild(node, (child) => (inert &&= isInert(child)));
  return inert;
}

export const parseStatements = (text: string): Node =>
  parse(text, { next: true, ranges: { start: true, end: true } }) as Node;

export class Unit {
  readonly text: string;
  /** Where it begins in the file. Offsets in `root` count from there. */
  readonly start: number;
  readonly declares: string[];
  private tree: Node | undefined;
  private resolved: Bindings | undefined;

  constructor(text: string, start: number) {
    // The text keeps its length. A copy is no module, and has no hot reloading to reach.
    this.text = text.replaceAll("import.meta", "({}/*****/)");
    this.start = start;
    const [, fn, value] = SOLE_NAME.exec(text) ?? [];
    const sole = fn ?? value;
    this.declares = sole ? [sole] : this.variables();
  }

  get root(): Node {
    return (this.tree ??= parseStatements(this.text));
  }

  get bindings(): Bindings {
    return (this.resolved ??= bindingsOf(this.root));
  }

  /** The value of the one name that it defines. */
  get value(): Node | undefined {
    const [statement] = this.root.type === "Program" ? this.root.body : [];
    if (statement?.type === "FunctionDeclaration") return statement;
    return statement?.type === "VariableDeclaration" ? (statement.declarations[0]?.init ?? undefined) : undefined;
  }

  /** A cyclic value's getter is assigned once it has run, and that statement counts as declaring it too. */
  private variables(): string[] {
    const assigned = [...this.text.matchAll(CYCLIC_ASSIGNMENT)].map(([, name]) => name!);
    if (!/^(var|let|const|try)\b/.test(this.text) || this.root.type !== "Program")
      return this.text.startsWith("$") ? assigned : [];
    const statements = this.root.body.flatMap((one): Node[] => (one.type === "TryStatement" ? one.block.body : [one]));
    const declared = statements.flatMap((one) => (one.type === "VariableDeclaration" ? one.declarations : []));
    return [...declared.flatMap(({ id }) => nameOf(id) ?? []), ...assigned];
  }
}

export class CompiledFile {
  readonly manifest: Manifest;
  readonly units: Unit[] = [];
  /** The expression that holds the programs. */
  readonly exports: string;
  private readonly declaring = new Map<string, Unit[]>();
  private readonly source: string;
  private libraries: RegExp[] = [];
  private topLevelName = ELM_NAME;
  private readonly used = new Map<Unit, string[]>();
  private own: Map<string, Unit> | undefined;

  constructor(source: string, manifest: Manifest) {
    this.source = source;
    this.manifest = manifest;
    this.exports = source.slice(manifest.exports.start, manifest.exports.end);
  }

  /** Must be run to its end before anything else is used. */
  *read(): Generator<void> {
    const { statements, body } = this.manifest;
    for (const [i, start] of statements.entries()) {
      const unit = new Unit(this.source.slice(start, statements[i + 1] ?? body.end), start);
      this.units.push(unit);
      for (const name of unit.declares) this.declaring.set(name, [...this.declarers(name), unit]);
      yield;
    }
    // Some kernel code has plain names too. So has a page's own code, which must never be run again.
    const plain = [...this.declaring]
      .filter(([name, units]) => /^\w+$/.test(name) && !ELM_NAME.test(name) && units.every(({ root }) => isInert(root)))
      .map(([name]) => `\\b${name}\\b`);
    this.topLevelName = new RegExp([ELM_NAME.source, ...plain].join("|"), "gu");
    this.libraries = LIBRARIES.filter(({ marker }) => this.nameEnding(marker)).map(({ modules }) => modules);
  }

  declarers(identifier: string): Unit[] {
    return this.declaring.get(identifier) ?? [];
  }

  /** The top-level names in a text. A match inside a string, or of a local name, does no harm. */
  namesUsedIn(text: string): string[] {
    return [...new Set(text.match(this.topLevelName))].filter((name) => this.declaring.has(name));
  }

  namesUsedBy(unit: Unit): string[] {
    return this.used.get(unit) ?? this.used.set(unit, this.namesUsedIn(unit.text)).get(unit)!;
  }

  /** The top-level name that ends so, whatever its package. */
  nameEnding(ending: string): string | undefined {
    for (const name of this.declaring.keys()) if (name.endsWith(ending)) return name;
    return undefined;
  }

  unitAt(offset: number): Unit {
    let [low, high] = [0, this.units.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.units[middle]!.start <= offset) low = middle;
      else high = middle - 1;
    }
    return this.units[low]!;
  }

  /** Whether the app's author wrote it. */
  isOwn(name: ElmName | undefined): boolean {
    return name?.package === APP_PACKAGE && !this.libraries.some((modules) => modules.test(name.module));
  }

  /** The app's own definitions, by their full Elm names. */
  ownDefinitions(): Map<string, Unit> {
    if (this.own) return this.own;
    const own = (this.own = new Map<string, Unit>());
    for (const unit of this.units) {
      const name = parseElmName(unit.declares[0] ?? "");
      const full = name && `${name.module}.${name.name}`;
      if (full && this.isOwn(name) && !own.has(full)) own.set(full, unit);
    }
    return own;
  }
}
