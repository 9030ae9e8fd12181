/** Puts probes in the functions that were written in Elm. */
import type * as ES from "estree";
import { NameKind, SiteKind } from "../protocol/ring.ts";
import type { Edits } from "./edits.ts";
import { APP_PACKAGE, type ElmName } from "./elm-names.ts";
import { callOf, lazyArity } from "./code/calls.ts";
import { hookMember, NODE, wrapInHook } from "./hook-calls.ts";
import { popAtReturn, count, countTurns, push } from "./probe-text.ts";
import type { ProbeSite } from "../protocol/manifest.ts";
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
const MAX_TINY_NODES = 24;
const TINY_NODE =
  /^(Identifier|Literal|(Member|Binary|Unary|Logical|Conditional)Expression|(Block|Return|If)Statement|Variable\w+)$/;
const COMPILER_TEMPORARY = /^(\$|_[vn]\d)/;
const NEVER_A_FUNCTION = /^(Literal|(Object|Binary|Unary|Logical|Function)Expression|FunctionDeclaration)$/;

export class DefinitionProber {
  /** Numbered from the definition's first. */
  readonly sites: ProbeSite[] = [];
  private readonly elmName: ElmName;
  private readonly edits: Edits;
  private readonly fullName: string;

  constructor(name: ElmName, edits: Edits) {
    this.elmName = name;
    this.edits = edits;
    this.fullName = `${name.module}.${name.name}`;
  }

  /** Returns whether the value itself got a site. A `part` of a definition gets none. */
  probe(value: Node, part: boolean): boolean {
    const fn = part ? undefined : unwrapFunction(value);
    if (fn && fn.params.length > 0) {
      this.probeFunction(value, fn, this.fullName, SiteKind.Definition);
      return true;
    }
    // Only the value tells a point-free function, or a decoder, from a constant.
    const named = !part && !NEVER_A_FUNCTION.test(value.type);
    if (named) {
      this.addSite(value, this.fullName, SiteKind.Definition, 0);
      this.edits.wrap(value, (first) => `${hookMember("value")}(${first},`, ")");
    }
    this.walk(fn ? fn.body : value, this.fullName, undefined);
    return named;
  }

  private probeFunction(value: Node, outer: FunctionNode, name: string, role: SiteKind): void {
    const nested = nestedFunctions(outer);
    const fn = nested.length >= MIN_NESTED_ARITY ? nested.at(-1)! : outer;
    const probe = this.addSite(value, name, role, arityOf(outer));
    if (isTiny(fn)) return this.edits.prepend(fn.body, (first) => count(first + probe));
    const loop = tailLoop(fn);
    this.edits.prepend(fn.body, (first) => push(first + probe));
    if (loop) countTurns(this.edits, fn.body, loop.body);
    this.walk(fn.body, name, { loops: loop !== undefined });
  }

  /** `probed` is the function that a `return` here leaves, if it leaves one. */
  private walk(root: Node, name: string, probed: { loops: boolean } | undefined): void {
    const visit = (node: Node): void => {
      // Read once: nodes have so many shapes that each reading is slow.
      const { type } = node;
      if (type === "Identifier" || type === "Literal") return;
      if (type === "ReturnStatement" && probed) popAtReturn(this.edits, node, probed.loops);
      if (type === "CallExpression") this.nameLazyPartial(node);
      if (type === "VariableDeclarator") {
        const fn = unwrapFunction(node.init);
        const local = nameOf(node.id) ?? "";
        if (fn && fn.params.length > 0 && !COMPILER_TEMPORARY.test(local)) {
          // JavaScript's reserved words get an underscore in front.
          this.probeFunction(node.init!, fn, `${name}.${local.replace(/^_/, "")}`, SiteKind.Let);
          return;
        }
      }
      const fn = type === "CallExpression" || type === "FunctionExpression" ? unwrapFunction(node) : undefined;
      if (!fn) {
        forEachChild(node, visit);
      } else if (fn.params.length === 0 || isTiny(fn)) {
        // With no parameters it is a `case` or `let` inside an expression.
        this.walk(fn.body, name, undefined);
      } else {
        this.probeFunction(node, fn, name, SiteKind.Lambda);
      }
    };
    visit(root);
  }

  /** `lazy (viewRow model) row` is given a new function each time, which only the code can name. */
  private nameLazyPartial(node: ES.CallExpression): void {
    const [first, second] = node.arguments;
    const fn = lazyArity(node.callee) > 0 ? first : first && lazyArity(first) > 0 ? second : undefined;
    const head = nameOf(callOf(fn)?.head);
    if (head?.startsWith("$")) wrapInHook(this.edits, fn!, "partial", NODE, head);
  }

  private addSite(node: Node, name: string, role: SiteKind, arity: number): number {
    return (
      this.sites.push({
        name,
        module: this.elmName.module,
        kind: this.elmName.package === APP_PACKAGE ? NameKind.Function : NameKind.Library,
        owner: role === SiteKind.Definition ? undefined : this.fullName,
        package: this.elmName.package === APP_PACKAGE ? "" : this.elmName.package.replaceAll("_", "-"),
        role,
        start: startOf(node),
        end: endOf(node),
        arity,
      }) - 1
    );
  }
}

export function arityOf(fn: FunctionNode): number {
  const nested = nestedFunctions(fn).length;
  return nested >= MIN_NESTED_ARITY ? nested : fn.params.length;
}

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

/**
 * A few operators and no call, loop or allocation. A stack frame would cost more than such a body, so its
 * calls are counted and its time is its caller's.
 */
function isTiny(fn: FunctionNode): boolean {
  let room = MAX_TINY_NODES;
  const visit = (node: Node): void => {
    room = TINY_NODE.test(node.type) ? room - 1 : -1;
    if (room >= 0) forEachChild(node, visit);
  };
  visit(fn.body);
  return room >= 0;
}
