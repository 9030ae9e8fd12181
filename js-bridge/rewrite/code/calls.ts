/** Elm's calls, read back from the shapes that the compiler gives them. */
import { parseElmName } from "../elm-names.ts";
import { nameOf, type Node, unwrapFunction } from "../syntax.ts";
import type { Bindings } from "./bindings.ts";

export interface Call {
  node: Node;
  head: Node;
  args: Node[];
}

const OPERATORS: Record<string, string> = { _Utils_ap: "(++)", _Utils_eq: "(==)" };

/** `A2(f, a, b)` and `f(a)(b)` are both `f` with two arguments. */
export function callOf(node: Node | undefined): Call | undefined {
  if (node?.type !== "CallExpression" || node.arguments.length === 0 || unwrapFunction(node)) return undefined;
  const isApply = /^A[2-9]$/.test(nameOf(node.callee) ?? "");
  const [head, ...args] = (isApply ? node.arguments : [node.callee, ...node.arguments]) as [Node, ...Node[]];
  const inner = callOf(head);
  return inner ? { node, head: inner.head, args: [...inner.args, ...args] } : { node, head, args };
}

/** The whole call that a node is an argument of, and its place there. */
export function callTaking({ parentOf }: Bindings, node: Node): { call: Call; index: number } | undefined {
  const whole = (call: Call): Call => {
    const outer = callOf(parentOf.get(call.node));
    return outer?.head === call.head ? whole(outer) : call;
  };
  const nearest = callOf(parentOf.get(node));
  if (!nearest?.args.includes(node)) return undefined;
  const call = whole(nearest);
  return { call, index: call.args.indexOf(node) };
}

/** `List.map`, or `(++)`. Nothing for a local function, or for the rest of the kernel. */
export function fullNameOf(head: Node): string | undefined {
  const identifier = nameOf(head) ?? "";
  const name = parseElmName(identifier);
  return name ? `${name.module}.${name.name}` : OPERATORS[identifier];
}

/** For `lazy2` of Html, Svg, elm-ui or elm-css, 2. For anything else, 0. */
export function lazyArity(head: Node): number {
  const match = /\$(?:Lazy|VirtualDom)\$lazy(\d?)\$?$/.exec(nameOf(head) ?? "");
  return match ? Number(match[1] || 1) : 0;
}

const MAPS = [
  /^(List\.(map|concatMap|filter|filterMap|sortBy|any|all)|(Array|Maybe|Result)\.map)$/,
  /^((List|Array)\.indexedMap|Dict\.map)$/,
];

/** How many arguments a function like `List.map` gives the function that it takes first. For anything else, 0. */
export const mapArityOf = (name = ""): number => MAPS.findIndex((names) => names.test(name)) + 1;

/** `model.page.items` is the variable's node and two fields. */
export function pathOf(node: Node): { base: Node; fields: string[] } {
  const field = node.type === "MemberExpression" && !node.computed ? nameOf(node.property) : undefined;
  if (node.type !== "MemberExpression" || field === undefined) return { base: node, fields: [] };
  const { base, fields } = pathOf(node.object);
  return { base, fields: [...fields, field] };
}
