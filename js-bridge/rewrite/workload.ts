/**
 * Tells which functions are *brief*: sure to do so little that a stack frame would be a large part of their cost.
 * Vector sums, accessors and comparisons are. They make most of a program's calls, and are only counted.
 */
import { forEachChild, type FunctionNode, nameOf, type Node, unwrapFunction } from "./syntax.ts";

/** What one call does: so many nodes of syntax, and a call of each of these top-level names. */
export interface Workload {
  nodes: number;
  calls: string[];
}

/** Some 40 ns of work, or ten times what a stack frame costs. */
const MAX_BRIEF_NODES = 250;
export const UNBOUNDED: Workload = { nodes: Infinity, calls: [] };
/** These loop only over a record's fields or a literal's items, or have stack frames of their own for what is long. */
const KERNEL_NODES = new Map([
  ["_Utils_update", 40],
  ["_List_fromArray", 10],
  ["_Utils_cmp", 10],
  ["_Utils_eq", 10],
  ["_Utils_chr", 10],
  ["_Debug_crash", 0],
]);
const UNBOUNDED_NODE = new Set([
  "WhileStatement",
  "DoWhileStatement",
  "ForStatement",
  "ForInStatement",
  "NewExpression",
]);
const APPLY = /^A[2-9]$/;
const TOP_LEVEL = /^(\$.+\$|_[A-Z])/;

const isMath = (node: Node): boolean => node.type === "MemberExpression" && nameOf(node.object) === "Math";

export function workloadOf(fn: FunctionNode): Workload {
  const workload: Workload = { nodes: 0, calls: [] };
  const visit = (node: Node): void => {
    if (++workload.nodes > MAX_BRIEF_NODES) return;
    const { type } = node;
    if (type === "Identifier" || type === "Literal") return;
    if (UNBOUNDED_NODE.has(type)) {
      workload.nodes = Infinity;
    } else if (type === "FunctionExpression" || unwrapFunction(node)) {
      // Making a closure does not run it.
    } else if (type !== "CallExpression") {
      forEachChild(node, visit);
    } else if (node.callee.type === "FunctionExpression") {
      visit(node.callee.body);
    } else {
      const callee = nameOf(APPLY.test(nameOf(node.callee) ?? "") ? node.arguments[0] : node.callee) ?? "";
      if (TOP_LEVEL.test(callee)) workload.calls.push(callee);
      else if (!isMath(node.callee)) workload.nodes = Infinity;
      node.arguments.forEach(visit);
    }
  };
  visit(fn.body);
  return workload.nodes > MAX_BRIEF_NODES ? UNBOUNDED : workload;
}

/** For a top-level value: a function, an alias of one, or one of `Math`'s. Of anything else nothing is known. */
export function workloadOfValue(value: Node): Workload {
  const fn = unwrapFunction(value);
  if (fn) return workloadOf(fn);
  if (value.type === "Identifier") return { nodes: 0, calls: [value.name] };
  return isMath(value) ? { nodes: 10, calls: [] } : UNBOUNDED;
}

/** Returns a test of whether a workload is brief, with all that it calls. Recursion never is. */
export function briefTest(workloads: (identifier: string) => Workload | undefined): (workload: Workload) => boolean {
  const totals = new Map(KERNEL_NODES);
  const totalOf = ({ nodes, calls }: Workload): number => {
    for (const callee of calls) {
      if (nodes > MAX_BRIEF_NODES) break;
      if (!totals.has(callee)) totals.set(callee, Infinity).set(callee, totalOf(workloads(callee) ?? UNBOUNDED));
      nodes += totals.get(callee)!;
    }
    return nodes;
  };
  return (workload) => totalOf(workload) <= MAX_BRIEF_NODES;
}
