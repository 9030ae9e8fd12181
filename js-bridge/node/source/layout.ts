/** Lays out changed code as elm-format would. An edit can then put several lines anywhere, and not mind the indents. */
import { diffLines } from "diff";

import { type Module, over } from "./module.ts";
import { field, type Node, partsOf, rangeOf } from "./syntax.ts";

const TAB = 4;
const isTall = ({ startPosition, endPosition }: Node): boolean => endPosition.row > startPosition.row;
/** elm-format indents to the next tab stop, wherever the code begins. */
const tabAfter = (column: number): number => column - (column % TAB) + TAB;
const lineAt = (column: number): string => `\n${" ".repeat(column)}`;

/** The rows of a text that an older one does not have. */
function newRows(before: string, after: string): Set<number> {
  const rows = new Set<number>();
  let row = 0;
  for (const { added, removed, count } of diffLines(before, after)) {
    for (let i = 0; added && i < count; i++) rows.add(row + i);
    row += removed ? 0 : count;
  }
  return rows;
}

export function layOutChanges(module: Module, before: string): void {
  const rows = [...newRows(before, module.text)];
  const isChanged = (node: Node): boolean =>
    rows.some((row) => node.startPosition.row <= row && row <= node.endPosition.row);
  // The author's layout stays, but for the expressions that begin or end on a changed row.
  const visit = (node: Node): void => {
    if (!isTall(node) || !isChanged(node)) return;
    const isTouched = [node.startPosition, node.endPosition].some(({ row }) => rows.includes(row));
    if (node.type.endsWith("_expr") && isTouched && isTidy(node))
      module.splice(over(rangeOf(node), new Printer(module).print(node, module.columnOf(node))));
    else node.namedChildren.forEach(visit);
  };
  visit(module.root);
}

/** Comments and long strings are left just as they are. */
const isTidy = (node: Node): boolean =>
  node.descendantsOfType(["line_comment", "block_comment", "glsl_code_expr"]).length === 0 &&
  !node.text.includes('"""');

class Printer {
  private readonly module: Module;

  constructor(module: Module) {
    this.module = module;
  }

  print(node: Node, column: number): string {
    if (!isTall(node)) return node.text;
    const [parts, inner] = [partsOf(node), tabAfter(column)];
    const below = (part: Node, at = inner): string => lineAt(at) + this.print(part, at);
    switch (node.type) {
      case "parenthesized_expr":
        return `(${this.print(parts[0]!, column + 1)}${isTall(parts[0]!) ? lineAt(column) : ""})`;
      case "function_call_expr": {
        const [head, first] = parts as [Node, Node];
        const joined = first.endPosition.row === head.startPosition.row ? 2 : 1;
        const opening = joined === 2 ? `${head.text} ${first.text}` : this.print(head, column);
        return (
          opening +
          parts
            .slice(joined)
            .map((part) => below(part))
            .join("")
        );
      }
      case "anonymous_function_expr":
        return `\\${node
          .childrenForFieldName("param")
          .map(({ text }) => text)
          .join(" ")} ->${below(field(node, "expr")!)}`;
      case "list_expr":
      case "tuple_expr":
        return parts.length > 0 ? this.items(node, parts, column) : node.text;
      case "record_expr":
        return field(node, "baseRecord") || parts.length === 0
          ? this.shifted(node, column)
          : this.items(node, parts, column);
      case "field":
        return `${field(node, "name")!.text} =${below(field(node, "expression")!)}`;
      case "bin_op_expr":
        return this.operators(node, parts, column);
      case "if_else_expr":
        return this.branches(node, parts, column);
      case "case_of_expr": {
        const subject = field(node, "expr")!;
        const opening = isTall(subject) ? `case${below(subject)}${lineAt(column)}of` : `case ${subject.text} of`;
        return (
          opening +
          node
            .childrenForFieldName("branch")
            .map((branch) => below(branch))
            .join("\n")
        );
      }
      case "case_of_branch":
        return `${field(node, "pattern")!.text} ->${below(field(node, "expr")!)}`;
      case "let_in_expr": {
        const declarations = parts
          .slice(0, -1)
          .map((one, i) => (parts[i - 1]?.type === "value_declaration" ? "\n" : "") + below(one));
        return `let${declarations.join("")}${lineAt(column)}in${below(parts.at(-1)!, column)}`;
      }
      case "value_declaration":
        return `${parts[0]!.text} =${below(field(node, "body")!)}`;
      default:
        return this.shifted(node, column);
    }
  }

  private items({ text }: Node, items: Node[], column: number): string {
    const printed = items.map((item) => this.print(item, column + 2));
    return `${text[0]!} ${printed.join(`${lineAt(column)}, `)}${lineAt(column)}${text.at(-1)!}`;
  }

  /** Each operator begins a line, but `<|` ends one. */
  private operators(node: Node, [first, ...rest]: Node[], column: number): string {
    const inner = tabAfter(column);
    if (rest[0]!.text === "<|" && rest.length === 2 && !isTall(first!))
      return `${first!.text} <|${lineAt(inner)}${this.print(rest[1]!, inner)}`;
    if (rest.some(({ text }) => text === "<|")) return this.shifted(node, column);
    const printed = rest.map((part, i) =>
      i % 2 === 0 ? `${lineAt(inner)}${part.text} ` : this.print(part, inner + rest[i - 1]!.text.length + 1),
    );
    return this.print(first!, column) + printed.join("");
  }

  private branches(node: Node, parts: Node[], column: number): string {
    const [inner, last] = [tabAfter(column), parts.length - 1];
    if (parts.some((part, i) => i % 2 === 0 && i < last && isTall(part))) return this.shifted(node, column);
    const printed = parts.map((part, i) => {
      if (i % 2 === 0 && i < last) return `${i > 0 ? " " : ""}if ${part.text} then`;
      return `${lineAt(inner)}${this.print(part, inner)}${i < last ? `\n${lineAt(column)}else` : ""}`;
    });
    return printed.join("");
  }

  private shifted(node: Node, column: number): string {
    return this.module.excerpt(rangeOf(node)).replace(/\n(?=.)/g, lineAt(column));
  }
}
