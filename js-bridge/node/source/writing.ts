/** Writes pieces of Elm, laid out as elm-format would. Each is written as if it began a line. */
import { indented, type Module, type Splice } from "./module.ts";
import { field, needsBrackets, type Node, nodesIn, outer, partsOf, type Range, rangeOf } from "./syntax.ts";
import { annotationOf } from "./types.ts";

const INDENT = 4;

export const block = (text: string): string => " ".repeat(INDENT) + indented(text, INDENT);

export const bracketed = (text: string): string => (text.includes("\n") ? `(${indented(text, 1)}\n)` : `(${text})`);

export const call = (head: string, args: string[]): string =>
  args.some((arg) => arg.includes("\n")) ? [head, ...args.map(block)].join("\n") : [head, ...args].join(" ");

/** Some code, in brackets if it needs them to be an argument. */
export function argument(module: Module, range: Range, splices: Splice[] = []): string {
  const text = module.excerpt(range, splices);
  if (/^[\w.]+$/.test(text)) return text;
  return range.first.id !== range.last.id || needsBrackets(range.first) ? bracketed(text) : text;
}

/** The same for code that is only text. */
export const asArgument = (text: string): string =>
  /^([\w.]+|\([^()]*\)|\{[^{}]*\})$/.test(text) ? text : bracketed(text);

export function definition(
  name: string,
  parameters: string[],
  body: string,
  types: (string | undefined)[] = [undefined],
): string {
  const annotation = types.every((type) => type !== undefined) ? `${name} : ${types.join(" -> ")}\n` : "";
  return `${annotation}${[name, ...parameters].join(" ")} =\n${block(body)}`;
}

export function caseOf(subject: string, branches: [pattern: string, body: string][]): string {
  const opening = subject.includes("\n") ? `case\n${block(subject)}\nof` : `case ${subject} of`;
  return `${opening}\n${block(branches.map(([pattern, body]) => `${pattern} ->\n${block(body)}`).join("\n\n"))}`;
}

export const lambda = (parameters: string[], body: string): string =>
  `\\${parameters.join(" ")} ->${body.includes("\n") ? `\n${block(body)}` : ` ${body}`}`;

export const letIn = (declarations: string[], body: string): string =>
  declarations.length === 0 ? body : `let\n${block(declarations.join("\n\n"))}\nin\n${body}`;

/** Puts an expression in place of some code, with brackets if what is around it would take it apart. */
export function replaceExpression(
  module: Module,
  range: Range,
  text: string,
  binds: "tightly" | "as-a-call" | "loosely",
): void {
  const isWhole = range.first.id === range.last.id;
  const around = range.first.parent?.type ?? "";
  const isTight = around === "function_call_expr" || around === "field_access_expr";
  if (isWhole && binds === "tightly") return module.replace(rangeOf(outer(range.first)), text);
  module.replace(
    range,
    (isTight && binds !== "tightly") || (around === "bin_op_expr" && binds === "loosely") ? bracketed(text) : text,
  );
}

/** A `let` declaration with its annotation. */
export const withAnnotation = (declaration: Node): Range => ({
  first: annotationOf(declaration) ?? declaration,
  last: declaration,
});

/** Takes declarations out of their `let`s, and a `let` that is left empty out of the code. */
export function removeDeclarations(module: Module, declarations: Node[]): void {
  const isGoing = (node: Node): boolean => declarations.some(({ id }) => id === node.id);
  for (const scope of new Map(declarations.map(({ parent }) => [parent!.id, parent!])).values()) {
    const all = partsOf(scope).filter(({ type }) => type === "value_declaration");
    const lastKept = all.findLastIndex((one) => !isGoing(one));
    if (lastKept < 0) module.splice({ start: scope.startIndex, end: field(scope, "body")!.startIndex, text: "" });
    else if (lastKept < all.length - 1)
      module.splice({ start: all[lastKept]!.endIndex, end: all.at(-1)!.endIndex, text: "" });
    all.slice(0, Math.max(0, lastKept)).forEach((one, i) => {
      if (isGoing(one))
        module.splice({
          start: withAnnotation(one).first.startIndex,
          end: withAnnotation(all[i + 1]!).first.startIndex,
          text: "",
        });
    });
  }
}

/** Makes declarations visible in an expression that begins its line: in its `let`, or in a new one before it. */
export function declareAround(module: Module, body: Node, declarations: string[]): void {
  const column = module.columnOf(body);
  if (body.type !== "let_in_expr") {
    module.insert(body.startIndex, indented(letIn(declarations, "x"), column).slice(0, -1));
    return;
  }
  const first = partsOf(body)[0]!;
  module.insert(first.startIndex, indented(`${declarations.join("\n\n")}\n\nx`, module.columnOf(first)).slice(0, -1));
}

/**
 * Takes out the annotations in some code that have type variables. Those may be the enclosing function's, and would
 * mean something else, or crash the compiler, where the code is going. Elm infers the same types without them.
 */
export function withoutOpenAnnotations(ranges: Range[]): Splice[] {
  return ranges
    .flatMap(nodesIn)
    .flatMap((node) => node.descendantsOfType("type_annotation"))
    .filter((annotation) => annotation.descendantsOfType(["type_variable", "record_base_identifier"]).length > 0)
    .map((annotation) => ({ start: annotation.startIndex, end: annotation.nextNamedSibling!.startIndex, text: "" }));
}
