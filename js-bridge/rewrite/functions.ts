/** Puts probes in the functions that were written in Elm. */
import type * as ES from "estree";
import { NameKind, SiteKind } from "../protocol/ring.ts";
import type { Edits, Text } from "./edits.ts";
import { APP_PACKAGE, type ElmName } from "./elm-names.ts";
import { callOf, fullNameOf, lazyArity } from "./code/calls.ts";
import { hookMember, NODE, wrapInHook } from "./hook-calls.ts";
import { count, LOOP, pop, popThrough, push } from "./probe-text.ts";
import { UNBOUNDED, type Workload, workloadOf } from "./workload.ts";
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
/** A lambda this small, that calls nothing, is not even counted. */
const MAX_TRIVIAL_NODES = 24;
const COMPILER_TEMPORARY = /^(\$|_[vn]\d)/;
const NEVER_A_FUNCTION = /^(Literal|(Object|Binary|Unary|Logical|Function)Expression|FunctionDeclaration)$/;

/** What goes around the value of each `return` in one function. */
type Pop = readonly [Text, Text];

export class DefinitionProber {
  /** Numbered from the definition's first. */
  readonly sites: ProbeSite[] = [];
  readonly workloads: Workload[] = [];
  private readonly elmName: ElmName;
  private readonly edits: Edits;
  private readonly fullName: string;
  /** One site stands for all uses of `(==)` in the definition. */
  private equalitySite: number | undefined;

  constructor(name: ElmName, edits: Edits) {
    this.elmName = name;
    this.edits = edits;
    this.fullName = `${name.module}.${name.name}`;
  }

  /** Returns whether the value itself got a site. A `part` of a definition gets none. */
  probe(value: Node, part: boolean, workload: Workload): boolean {
    const fn = part ? undefined : unwrapFunction(value);
    if (fn && fn.params.length > 0) {
      this.probeFunction(value, fn, this.fullName, SiteKind.Definition, workload);
      return true;
    }
    // Only the value tells a point-free function, or a decoder, from a constant.
    const named = !part && !NEVER_A_FUNCTION.test(value.type);
    if (named) {
      this.addSite(value, this.fullName, SiteKind.Definition, 0);
      const isRecursive = value.type === "CallExpression" && value.arguments.length === 0;
      this.edits.wrap(value, ({ first }) => `${hookMember("value")}(${first},${isRecursive},`, ")");
    }
    // A recursive value is made by a function of no parameters.
    if (!part) this.noteApplication(fn ? soleResult(fn) : value);
    this.walk(fn ? fn.body : value, this.fullName, undefined);
    return named;
  }

  /** Shows the hooks the function and the arguments of what may be a partial application. */
  private noteApplication(node: Node | undefined): void {
    if (node?.type !== "CallExpression" || node.arguments.length === 0 || this.elmName.name === "main") return;
    if (unwrapFunction(node) || node.callee.type !== "Identifier") return;
    if (/^A[2-9]$/.test(node.callee.name)) this.edits.wrap(node.callee, " (", `,${hookMember("apply")})`);
    else if (node.callee.name.startsWith("$") && node.arguments.length === 1)
      this.edits.wrap(node.callee, ` ${hookMember("apply")}.bind(0,`, ")");
  }

  private probeFunction(value: Node, outer: FunctionNode, name: string, role: SiteKind, ofOuter: Workload): void {
    const nested = nestedFunctions(outer);
    const fn = nested.length >= MIN_NESTED_ARITY ? nested.at(-1)! : outer;
    const site = this.addSite(value, name, role, arityOf(outer), fn === outer ? ofOuter : workloadOf(fn));
    this.edits.prepend(fn.body, ({ first, brief }) => (brief[site] ? count : push)(first + site));
    const loop = tailLoop(fn);
    if (loop) {
      this.edits.prepend(fn.body, LOOP.start);
      this.edits.prepend(loop.body, LOOP.turn);
    }
    const unlessBrief =
      (text: string): Text =>
      ({ brief }) =>
        brief[site] ? "" : text;
    const spare = role === SiteKind.Lambda ? undefined : spareParameter(fn);
    const [before, after] = spare ? popThrough(spare, loop !== undefined) : pop(loop !== undefined);
    this.walk(fn.body, name, [unlessBrief(before), unlessBrief(after)]);
  }

  /** `pop` is that of the function that a `return` here leaves, if it leaves one. */
  private walk(root: Node, name: string, pop: Pop | undefined): void {
    const around: Node[] = [];
    const visit = (node: Node): void => {
      // Read once: nodes have so many shapes that each reading is slow.
      const { type } = node;
      if (type === "Identifier" || type === "Literal") return;
      if (type === "ReturnStatement" && pop && node.argument) this.edits.wrap(node.argument, ...pop);
      if (type === "CallExpression") {
        this.nameLazyPartial(node);
        if (nameOf(node.callee) === "_Utils_eq") this.probeEquality(node);
      }
      if (type === "VariableDeclarator") {
        const fn = unwrapFunction(node.init);
        const local = nameOf(node.id) ?? "";
        if (fn && fn.params.length > 0 && !COMPILER_TEMPORARY.test(local)) {
          // JavaScript's reserved words get an underscore in front.
          this.probeFunction(node.init!, fn, `${name}.${local.replace(/^_/, "")}`, SiteKind.Let, workloadOf(fn));
          return;
        }
      }
      const fn = type === "CallExpression" || type === "FunctionExpression" ? unwrapFunction(node) : undefined;
      if (!fn) {
        around.push(node);
        forEachChild(node, visit);
        return void around.pop();
      }
      // With no parameters it is a `case` or `let` inside an expression.
      const workload = fn.params.length > 0 ? workloadOf(fn) : undefined;
      if (workload && (workload.nodes > MAX_TRIVIAL_NODES || workload.calls.length > 0)) {
        const [site, taker] = [this.sites.length, callOf(around.at(-1))?.head];
        this.probeFunction(node, fn, name, SiteKind.Lambda, workload);
        this.sites[site]!.givenTo = taker && fullNameOf(taker);
      } else {
        this.walk(fn.body, name, undefined);
      }
    };
    visit(root);
  }

  /** The probe is at the call and not in the kernel, so that the loops of `List.member` and the like have none. */
  private probeEquality(call: ES.CallExpression): void {
    const site = (this.equalitySite ??= this.addSite(call, "(==)", SiteKind.Call, 2));
    this.edits.insert(startOf(call.callee), "$$");
    this.edits.insert(endOf(call) - 1, ({ first }) => `,${first + site}`);
  }

  /** `lazy (viewRow model) row` is given a new function each time, which only the code can name. */
  private nameLazyPartial(node: ES.CallExpression): void {
    const [first, second] = node.arguments;
    const fn = lazyArity(node.callee) > 0 ? first : first && lazyArity(first) > 0 ? second : undefined;
    const head = nameOf(callOf(fn)?.head);
    if (head?.startsWith("$")) wrapInHook(this.edits, fn!, "partial", NODE, head);
  }

  private addSite(node: Node, name: string, role: SiteKind, arity: number, workload = UNBOUNDED): number {
    this.workloads.push(workload);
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
        brief: false,
        givenTo: undefined,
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

/** One that nothing reads once the result has been worked out, as a closure could. */
function spareParameter(fn: FunctionNode): string | undefined {
  const captured = new Set<string | undefined>();
  const visit = (node: Node, isInClosure: boolean): void => {
    if (node.type === "Identifier" && isInClosure) captured.add(node.name);
    forEachChild(node, (child) => visit(child, isInClosure || node.type.includes("Function")));
  };
  visit(fn.body, false);
  return fn.params.map(nameOf).find((name) => !captured.has(name));
}

function tailLoop(fn: FunctionNode): ES.WhileStatement | undefined {
  const last = fn.body.body.at(-1);
  const loop = last?.type === "LabeledStatement" ? last.body : last;
  return loop?.type === "WhileStatement" && loop.body.type === "BlockStatement" ? loop : undefined;
}
