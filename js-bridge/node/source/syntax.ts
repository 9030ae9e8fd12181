/** Elm's syntax, from tree-sitter-elm, and small helpers over its nodes. */
import type { Node } from "web-tree-sitter";

export type { Node };
export type Parse = (text: string) => Node;

/** `grammar` is tree-sitter-elm, compiled to Wasm. */
export async function elmParser(grammar: Uint8Array): Promise<Parse> {
  const { Language, Parser } = await import("web-tree-sitter");
  await Parser.init();
  const parser = new Parser().setLanguage(await Language.load(grammar));
  return (text) => parser.parse(text)!.rootNode;
}

/** The fix cannot be written for sure, so no patch is offered. */
export class NotMechanical extends Error {}

export function required<T>(value: T | null | undefined | false): T {
  if (value === undefined || value === null || value === false) throw new NotMechanical();
  return value;
}

export const field = (node: Node | undefined, name: string): Node | undefined =>
  node?.childForFieldName(name) ?? undefined;
const isCode = ({ type }: Node): boolean => !type.endsWith("comment");
export const partsOf = (node: Node): Node[] => node.namedChildren.filter(isCode);
export const holds = (outer: Node, inner: Node): boolean =>
  outer.startIndex <= inner.startIndex && inner.endIndex <= outer.endIndex;

export function* ancestorsOf(node: Node): Generator<Node> {
  for (let at = node.parent; at; at = at.parent) yield at;
}

/** Without the brackets that are part of it, or with those that stand around it. */
export const inner = (node: Node): Node =>
  node.type === "parenthesized_expr" ? inner(field(node, "expression")!) : node;
export const outer = (node: Node): Node => (node.parent?.type === "parenthesized_expr" ? outer(node.parent) : node);

const ATOM =
  /^(value_expr|field_access_expr|parenthesized_expr|list_expr|record_expr|tuple_expr|unit_expr|\w+_constant_expr|\w+_function_expr)$/;
export const needsBrackets = (node: Node): boolean => !ATOM.test(node.type) || node.type === "anonymous_function_expr";

/** A call as Elm compiles it: `xs |> List.map f` and `List.map f <| xs` are both `List.map` with two arguments. */
export interface Application {
  head: Node;
  /** The text of each, which for a pipeline is no single node. */
  args: Range[];
  range: Range;
  /** The smallest node that holds all of it. */
  node: Node;
}

/** One node, or several that follow each other. */
export interface Range {
  first: Node;
  last: Node;
}

export const rangeOf = (node: Node): Range => ({ first: node, last: node });
export const soleNode = ({ first, last }: Range): Node | undefined => (first.id === last.id ? inner(first) : undefined);

export function nodesIn({ first, last }: Range): Node[] {
  const nodes = [first];
  while (nodes.at(-1)!.id !== last.id) nodes.push(nodes.at(-1)!.nextSibling!);
  return nodes;
}

/** The call that a reference is the head of, with no more than `count` arguments. */
export function applicationOf(head: Node, count: number): Application {
  const application: Application = { head, args: [], range: rangeOf(head), node: head };
  while (application.args.length < count) {
    const node = application.range.first.id === application.node.id ? outer(application.node) : application.node;
    const parent = required(node.parent);
    const parts = partsOf(parent);
    const at = parts.findIndex(({ id }) => id === node.id);
    const isOnly = (operator: string, operands: Node[]): boolean =>
      operands.every(({ type, text }) => type !== "operator" || text === operator || !/^(<\||\|>)$/.test(text));
    if (parent.type === "function_call_expr" && at === 0) {
      application.args.push(...parts.slice(1).map(rangeOf));
      Object.assign(application, { node: parent, range: rangeOf(parent) });
    } else if (
      parent.type === "bin_op_expr" &&
      parts[at - 1]?.text === "|>" &&
      (parts[at + 1]?.text ?? "|>") === "|>" &&
      isOnly("|>", parts)
    ) {
      application.args.push({ first: parts[0]!, last: parts[at - 2]! });
      Object.assign(application, {
        node: parent,
        range: at === parts.length - 1 ? rangeOf(parent) : { first: parts[0]!, last: node },
      });
    } else {
      required(parent.type === "bin_op_expr" && parts[at + 1]?.text === "<|" && (parts[at - 1]?.text ?? "<|") === "<|");
      application.args.push({ first: parts[at + 2]!, last: parts.at(-1)! });
      Object.assign(application, {
        node: parent,
        range: at === 0 ? rangeOf(parent) : { first: node, last: parts.at(-1)! },
      });
    }
  }
  required(application.args.length === count);
  return application;
}

/** The field that `value.name` or `.name value` takes of a node, and the expression that does so. */
function accessOf(value: Node): { node: Node; name: string } | undefined {
  const node = outer(value).parent;
  if (node?.type === "field_access_expr") return { node, name: node.lastNamedChild!.text };
  const [accessor, ...args] = node?.type === "function_call_expr" ? partsOf(node) : [];
  const isAccess = accessor?.type === "field_accessor_function_expr" && args.length === 1;
  return isAccess ? { node: node!, name: accessor.text.slice(1) } : undefined;
}

/** `model.page.items`, from its variable outwards: each node with the fields that lead to it. */
export function accessesOf(variable: Node): { node: Node; fields: string[] }[] {
  const accesses = [{ node: variable, fields: [] as string[] }];
  for (let at = accessOf(variable); at; at = accessOf(at.node))
    accesses.push({ node: at.node, fields: [...accesses.at(-1)!.fields, at.name] });
  return accesses;
}

export const covers = (outer: Range, { first, last }: Range): boolean =>
  outer.first.startIndex <= first.startIndex && last.endIndex <= outer.last.endIndex;

/** Without the brackets around it. */
export const bare = (range: Range): Range => (soleNode(range) ? rangeOf(soleNode(range)!) : range);

/** Elm's own operators, from those that bind least. Those of a level that is `right` group to the right. */
const LEVELS = [
  { operators: ["<|"], right: true },
  { operators: ["|>"] },
  { operators: ["||"], right: true },
  { operators: ["&&"], right: true },
  { operators: ["==", "/=", "<", ">", "<=", ">="] },
  { operators: ["++", "::"], right: true },
  { operators: ["+", "-"] },
  { operators: ["*", "/", "//"] },
];

/** The operator that is applied last, and its operands. The grammar gives a chain of operators as one flat node. */
export function operationOf(range: Range): { operator: string; left: Range; right: Range } | undefined {
  const sole = soleNode(range);
  const parts = sole ? (sole.type === "bin_op_expr" ? partsOf(sole) : []) : nodesIn(range).filter(isCode);
  for (const { operators, right } of LEVELS) {
    const isIt = ({ type, text }: Node): boolean => type === "operator" && operators.includes(text);
    const at = right ? parts.findIndex(isIt) : parts.findLastIndex(isIt);
    if (at < 0) continue;
    const [left, rest] = [
      { first: parts[0]!, last: parts[at - 1]! },
      { first: parts[at + 1]!, last: parts.at(-1)! },
    ];
    return { operator: parts[at]!.text, left, right: rest };
  }
  return undefined;
}

/** Every expression in some code, the outer ones first, without their brackets. */
export function expressionsIn(code: Range): Range[] {
  const [range, operation] = [bare(code), operationOf(code)];
  if (operation) return [range, ...expressionsIn(operation.left), ...expressionsIn(operation.right)];
  const node = soleNode(range);
  const parts = node ? partsOf(node) : nodesIn(range).filter(isCode);
  return [...(!node || node.type.endsWith("_expr") ? [range] : []), ...parts.map(rangeOf).flatMap(expressionsIn)];
}

/** Some code as a call of a named function, through any pipes. */
export function callIn(range: Range): { head: Node; args: Range[] } | undefined {
  const [node, piped] = [soleNode(range), operationOf(range)];
  if (piped && /^(\|>|<\|)$/.test(piped.operator)) {
    const [fn, last] = piped.operator === "|>" ? [piped.right, piped.left] : [piped.left, piped.right];
    const call = callIn(fn);
    return call && { head: call.head, args: [...call.args, last] };
  }
  const [head, ...args] = node?.type === "function_call_expr" ? partsOf(node) : [node];
  return head?.type === "value_expr" ? { head, args: args.map((one) => rangeOf(one!)) } : undefined;
}

export const isLazy = (head: Node): boolean => /(^|\.)lazy\d?$/.test(head.text);

/** The named function that some code is an argument of, and its place there. `lazy f a` counts as `f a`. */
export function receiverOf(range: Range): { head: Node; index: number } | undefined {
  const around = soleNode(range) ? outer(soleNode(range)!).parent : range.first.parent;
  const wanted = bare(range);
  const isIt = (one: Range): boolean => covers(bare(one), wanted) && covers(wanted, bare(one));
  const calls = around ? operationsAnd(rangeOf(around)) : [];
  for (const { head, args } of calls.flatMap((one) => callIn(one) ?? [])) {
    const index = args.findIndex(isIt);
    const view = isLazy(head) ? soleNode(args[0]!) : undefined;
    if (index >= 0)
      return !view
        ? { head, index }
        : index > 0 && view.type === "value_expr"
          ? { head: view, index: index - 1 }
          : undefined;
  }
  return undefined;
}

/** Some code, and each part of it that is a chain of operators or an operand. */
export function operationsAnd(range: Range): Range[] {
  const operation = operationOf(range);
  return [range, ...(operation ? [operation.left, operation.right].flatMap(operationsAnd) : [])];
}
