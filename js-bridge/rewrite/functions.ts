/** Puts probes in the functions that were written in Elm. */
import type * as ES from "estree";
import { NameKind } from "../ring/layout.ts";
import type { Edits } from "./edits.ts";
import { APP_PACKAGE, type ElmName, isConstructor, parseElmName } from "./elm-names.ts";
import { closeFrame, countTurns, openFrame } from "./frames.ts";
import { addSite, type Manifest } from "./manifest.ts";
import type { ElmScope } from "./scope.ts";
import {
  endOf,
  forEachChild,
  type FunctionNode,
  isFunction,
  nameOf,
  type Node,
  soleResult,
  startOf,
  unwrapFunction,
} from "./syntax.ts";

/** `F9` is the largest wrapper: functions of more arguments are nested one-argument functions. */
const MIN_NESTED_ARITY = 10;
const MAX_ALIAS_CHAIN = 32;
const COMPILER_TEMPORARY = /^(\$|_[vn]\d)/;
const NEVER_A_FUNCTION = /^(Literal|(Object|Binary|Unary|Logical|Function)Expression|FunctionDeclaration)$/;

/** Returns the identifiers of the probed definitions that may be functions. */
export function probeFunctions(
  scope: ElmScope,
  edits: Edits,
  manifest: Manifest,
  wanted: (name: ElmName) => boolean,
): string[] {
  const identifiers: string[] = [];
  for (const [identifier, value] of scope.definitions) {
    const name = parseElmName(identifier);
    if (!name || !wanted(name)) continue;
    const probe = new DefinitionProber(name, scope, edits, manifest).probe(value);
    if (probe === undefined) continue;
    identifiers.push(identifier);
    manifest.exported.push(probe);
  }
  return identifiers;
}

class DefinitionProber {
  private readonly elmName: ElmName;
  private readonly scope: ElmScope;
  private readonly edits: Edits;
  private readonly manifest: Manifest;
  private readonly fullName: string;

  constructor(name: ElmName, scope: ElmScope, edits: Edits, manifest: Manifest) {
    this.elmName = name;
    this.scope = scope;
    this.edits = edits;
    this.manifest = manifest;
    this.fullName = `${name.module}.${name.name}`;
  }

  probe(value: Node): number | undefined {
    if (isConstructor(this.elmName)) return undefined;
    const fn = unwrapFunction(value);
    if (fn && fn.params.length > 0) return this.probeFunction(value, fn, this.fullName, "definition");

    let probe: number | undefined;
    if (!NEVER_A_FUNCTION.test(value.type)) {
      // Only the value tells a point-free function, or a decoder, from a constant.
      const arity = this.missingArguments(value);
      probe = this.addSite(value, this.fullName, "definition", arity);
      this.edits.wrap(value, `$$.value(${probe},${arity},`, ")");
    }
    this.walk(fn ? fn.body : value, this.fullName, undefined);
    return probe;
  }

  private probeFunction(value: Node, outer: FunctionNode, name: string, role: SiteRole): number {
    const nested = nestedFunctions(outer);
    const fn = nested.length >= MIN_NESTED_ARITY ? nested.at(-1)! : outer;
    const probe = this.addSite(value, name, role, fn === outer ? fn.params.length : nested.length);
    const loop = tailLoop(fn);
    openFrame(this.edits, fn.body, `$$in(${probe})`, loop !== undefined);
    if (loop) countTurns(this.edits, loop.body);
    this.walk(fn.body, name, { loops: loop !== undefined });
    return probe;
  }

  /** `frame` is the probed function that a `return` here leaves, if it leaves one. */
  private walk(root: Node, name: string, frame: { loops: boolean } | undefined): void {
    const visit = (node: Node): void => {
      if (node.type === "ReturnStatement" && frame) closeFrame(this.edits, node, frame.loops);
      if (node.type === "VariableDeclarator") {
        const fn = unwrapFunction(node.init);
        const local = nameOf(node.id) ?? "";
        if (fn && fn.params.length > 0 && !COMPILER_TEMPORARY.test(local)) {
          // JavaScript's reserved words get an underscore in front.
          this.probeFunction(node.init!, fn, `${name}.${local.replace(/^_/, "")}`, "let");
          return;
        }
      }
      const fn = unwrapFunction(node);
      if (!fn) {
        forEachChild(node, visit);
      } else if (fn.params.length === 0 || isTrivial(fn)) {
        // With no parameters it is a `case` or `let` inside an expression.
        this.walk(fn.body, name, undefined);
      } else {
        this.probeFunction(node, fn, name, "lambda");
      }
    };
    visit(root);
  }

  private addSite(node: Node, name: string, role: SiteRole, arity: number): number {
    return addSite(this.manifest, {
      name,
      module: this.elmName.module,
      kind: this.elmName.package === APP_PACKAGE ? NameKind.Function : NameKind.Library,
      ...(role !== "definition" && { owner: this.fullName }),
      builtIn: this.elmName.package.startsWith("elm/"),
      counted: role !== "lambda",
      start: startOf(node),
      end: endOf(node),
      arity,
    });
  }

  /** How many arguments a partial application still lacks, or 0 if the source does not tell. */
  private missingArguments(value: Node, hops = 0): number {
    const fn = unwrapFunction(value);
    if (fn) {
      const nested = nestedFunctions(fn).length;
      return nested >= MIN_NESTED_ARITY ? nested : fn.params.length;
    }
    if (hops > MAX_ALIAS_CHAIN) return 0;
    if (value.type === "Identifier") {
      const target = this.scope.definitions.get(value.name);
      return target ? this.missingArguments(target, hops + 1) : 0;
    }
    if (value.type !== "CallExpression") return 0;
    const applied = /^A[2-9]$/.test(nameOf(value.callee) ?? "");
    const callee = applied ? value.arguments[0]! : value.callee;
    return Math.max(0, this.missingArguments(callee, hops + 1) - (value.arguments.length - Number(applied)));
  }
}

type SiteRole = "definition" | "let" | "lambda";

/** The chain of one-argument functions that each do nothing but return the next. */
function nestedFunctions(outer: FunctionNode): FunctionNode[] {
  const chain: FunctionNode[] = [];
  for (let fn: Node | undefined = outer; isFunction(fn) && fn.params.length === 1; fn = soleResult(fn)) {
    chain.push(fn);
  }
  return chain;
}

function tailLoop(fn: FunctionNode): ES.WhileStatement | undefined {
  const last = fn.body.body.at(-1);
  const loop = last?.type === "LabeledStatement" ? last.body : last;
  return loop?.type === "WhileStatement" && loop.body.type === "BlockStatement" ? loop : undefined;
}

/** A lambda such as `.name` or `\_ -> x`, whose probe would cost more than its body. */
function isTrivial(fn: FunctionNode): boolean {
  let result = soleResult(fn);
  while (result?.type === "MemberExpression") result = result.object;
  return result?.type === "Identifier" || result?.type === "Literal";
}
