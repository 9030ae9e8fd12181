/** The local variables of a definition. Elm forbids shadowing, so a name has one meaning wherever it is visible. */
import { ancestorsOf, field, holds, type Node, nodesIn, partsOf, type Range } from "./syntax.ts";

export interface Variable {
  name: string;
  /** The definition, lambda, branch or `let` that it is visible in. */
  scope: Node;
  /** For a `let` value, its declaration. For any other, the pattern that it stands in. */
  source: Node;
}

const namesIn = (pattern: Node): string[] => pattern.descendantsOfType("lower_pattern").map(({ text }) => text);

/** The patterns of a definition's arguments. */
export function parametersOf(declaration: Node): Node[] {
  const left = field(declaration, "functionDeclarationLeft");
  return left ? partsOf(left).slice(1) : [];
}

export function namesDeclaredBy(declaration: Node): string[] {
  const left = field(declaration, "functionDeclarationLeft");
  return left ? [left.firstNamedChild!.text] : namesIn(field(declaration, "pattern")!);
}

function variablesOf(scope: Node): Variable[] {
  const declared = (sources: Node[], names: (source: Node) => string[]): Variable[] =>
    sources.flatMap((source) => names(source).map((name) => ({ name, scope, source })));
  if (scope.type === "let_in_expr")
    return declared(
      partsOf(scope).filter(({ type }) => type === "value_declaration"),
      namesDeclaredBy,
    );
  if (scope.type === "value_declaration") return declared(parametersOf(scope), namesIn);
  if (scope.type === "case_of_branch") return declared([field(scope, "pattern")!], namesIn);
  return scope.type === "anonymous_function_expr"
    ? declared(
        partsOf(scope).filter(({ type }) => type.includes("pattern")),
        namesIn,
      )
    : [];
}

export function variableAt(use: Node, name = use.text): Variable | undefined {
  for (const scope of ancestorsOf(use)) {
    const found = variablesOf(scope).find((variable) => variable.name === name);
    if (found) return found;
  }
  return undefined;
}

/** Every use of a value or a function, including the record in `{ model | … }`. */
export const referencesIn = (node: Node): Node[] =>
  node
    .descendantsOfType(["value_expr", "record_base_identifier"])
    .filter(({ parent }) => parent?.type !== "record_type");

export const usesOf = ({ name, scope }: Variable): Node[] => referencesIn(scope).filter(({ text }) => text === name);

export const isIn = (node: Node, ranges: Range[]): boolean => ranges.flatMap(nodesIn).some((one) => holds(one, node));

/** The uses, in some code, of variables from outside it. */
export function freeUsesIn(ranges: Range[]): { use: Node; variable: Variable }[] {
  return ranges
    .flatMap(nodesIn)
    .flatMap(referencesIn)
    .flatMap((use) => {
      const variable = variableAt(use);
      return variable && !isIn(variable.source, ranges) ? [{ use, variable }] : [];
    });
}
