/** Where the functions of one Elm file stand. */
import { field, type Node } from "./syntax.ts";
import { parametersOf } from "./variables.ts";

export interface Outlined {
  /** With those of the functions that it is in: `view.row`. */
  name: string;
  node: Node;
  /** From 1: that of its annotation, if it has one. */
  line: number;
}

/** Top-level definitions and `let` functions, each before those in it. */
export function functionsIn(root: Node): Outlined[] {
  const found: Outlined[] = [];
  const around: Outlined[] = [];
  for (const node of root.descendantsOfType("value_declaration")) {
    const own = field(node, "functionDeclarationLeft")?.firstNamedChild?.text;
    while (around.length > 0 && around.at(-1)!.node.endIndex <= node.startIndex) around.pop();
    if (!own) continue;
    const isFunction = (): boolean =>
      parametersOf(node).length > 0 || field(node, "body")?.type === "anonymous_function_expr";
    if (around.length > 0 && !isFunction()) continue;
    const before = node.previousNamedSibling;
    const first = before?.type === "type_annotation" ? before : node;
    const name = around.length > 0 ? `${around.at(-1)!.name}.${own}` : own;
    around.push({ name, node, line: first.startPosition.row + 1 });
    found.push(around.at(-1)!);
  }
  return found;
}
