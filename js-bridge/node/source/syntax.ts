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
export const partsOf = (node: Node): Node[] => node.namedChildren.filter(({ type }) => !type.endsWith("comment"));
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

/** `model.page.items`, from its variable outwards: each node with the fields that lead to it. */
export function accessesOf(variable: Node): { node: Node; fields: string[] }[] {
  const accesses = [{ node: variable, fields: [] as string[] }];
  for (let at = outer(variable).parent; at?.type === "field_access_expr"; at = outer(at).parent)
    accesses.push({ node: at, fields: [...accesses.at(-1)!.fields, at.lastNamedChild!.text] });
  return accesses;
}
