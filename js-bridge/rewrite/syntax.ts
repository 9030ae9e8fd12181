/** Small helpers over ESTree nodes that carry their offsets. */
import type * as ES from "estree";

export type Node = ES.Node;
export type FunctionNode = (ES.FunctionExpression | ES.FunctionDeclaration) & { body: ES.BlockStatement };

export const startOf = (node: Node): number => (node as unknown as { start: number }).start;
export const endOf = (node: Node): number => (node as unknown as { end: number }).end;

export function isFunction(node: Node | null | undefined): node is FunctionNode {
  return node?.type === "FunctionExpression" || node?.type === "FunctionDeclaration";
}

export function nameOf(node: Node | null | undefined): string | undefined {
  return node?.type === "Identifier" ? node.name : undefined;
}

/** The function in `function …` or `F2(function …)`. */
export function unwrapFunction(node: Node | null | undefined): FunctionNode | undefined {
  if (node?.type !== "CallExpression") return isFunction(node) ? node : undefined;
  const [only] = node.arguments;
  return node.arguments.length === 1 && isFunction(only) && /^F[2-9]$/.test(nameOf(node.callee) ?? "")
    ? only
    : undefined;
}

/** The expression that a function consisting of one `return` returns. */
export function soleResult(fn: FunctionNode): Node | undefined {
  const [statement, other] = fn.body.body;
  return !other && statement?.type === "ReturnStatement" ? (statement.argument ?? undefined) : undefined;
}

/** Calls `visit` on each child that can hold code. The node types that make up most of Elm's output come first. */
export function forEachChild(node: Node, visit: (child: Node) => void): void {
  switch (node.type) {
    case "Identifier":
    case "Literal":
      return;
    case "CallExpression":
      visit(node.callee);
      for (const argument of node.arguments) visit(argument);
      return;
    case "MemberExpression":
      visit(node.object);
      if (node.computed) visit(node.property);
      return;
    case "BlockStatement":
      for (const statement of node.body) visit(statement);
      return;
    case "ReturnStatement":
      if (node.argument) visit(node.argument);
      return;
    case "VariableDeclaration":
      for (const declarator of node.declarations) visit(declarator);
      return;
    case "VariableDeclarator":
      if (node.init) visit(node.init);
      return;
    case "IfStatement":
    case "ConditionalExpression":
      visit(node.test);
      visit(node.consequent);
      if (node.alternate) visit(node.alternate);
      return;
    case "ArrayExpression":
      for (const item of node.elements) if (item) visit(item);
      return;
    case "ObjectExpression":
      for (const property of node.properties) visit(property.type === "Property" ? property.value : property);
      return;
    case "ExpressionStatement":
      visit(node.expression);
      return;
    case "UnaryExpression":
      visit(node.argument);
      return;
    case "SwitchCase":
      for (const statement of node.consequent) visit(statement);
      return;
    case "AssignmentExpression":
    case "LogicalExpression":
    case "BinaryExpression":
      visit(node.left);
      visit(node.right);
      return;
    default:
      forEveryChild(node, visit);
  }
}

/** Slower, but it leaves out no name, key or label. */
function forEveryChild(node: Node, visit: (child: Node) => void): void {
  for (const value of Object.values(node) as unknown[]) {
    if (Array.isArray(value)) {
      for (const item of value) if (isNode(item)) visit(item);
    } else if (isNode(value)) {
      visit(value);
    }
  }
}

/** A place where text was taken out of a source, and how much is missing up to there in all. */
export interface Cut {
  at: number;
  missing: number;
}

/** Gives the nodes of a text with cuts the offsets that they have in the whole. */
export function undoCuts(root: Node, cuts: Cut[]): void {
  const firstCut = cuts[0]?.at ?? Infinity;
  const missingAt = (offset: number): number => {
    let [low, high] = [0, cuts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (cuts[middle]!.at <= offset) low = middle + 1;
      else high = middle;
    }
    return cuts[low - 1]?.missing ?? 0;
  };
  // A parser may use one node twice, as in `{ name }`.
  const seen = new Set<Node>();
  const visit = (node: Node): void => {
    const [start, end] = [startOf(node), endOf(node)];
    if (end <= firstCut || seen.has(node)) return;
    seen.add(node);
    forEveryChild(node, visit);
    Object.assign(node, { start: start + missingAt(start), end: end + missingAt(end - 1) });
  };
  visit(root);
}

function isNode(value: unknown): value is Node {
  return typeof value === "object" && value !== null && "type" in value;
}

/** Every node under `root`, itself included, that passes `test`, in source order. */
export function findAll<T extends Node>(root: Node, test: (node: Node) => node is T): T[];
export function findAll(root: Node, test: (node: Node) => boolean): Node[];
export function findAll(root: Node, test: (node: Node) => boolean): Node[] {
  const found: Node[] = [];
  const visit = (node: Node): void => {
    if (test(node)) found.push(node);
    forEachChild(node, visit);
  };
  visit(root);
  return found;
}

export function callsTo(root: Node, callee: string): ES.CallExpression[] {
  return findAll(
    root,
    (node): node is ES.CallExpression => node.type === "CallExpression" && nameOf(node.callee) === callee,
  );
}
