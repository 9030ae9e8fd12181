/** The local variables of a definition. Elm forbids shadowing, so a name has one meaning wherever it is visible. */
import { ancestorsOf, covers, field, type Node, nodesIn, outer, partsOf, type Range, rangeOf } from "./syntax.ts";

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

/** The names of all variables that are in sight at a node. */
export const variablesAround = (node: Node): string[] =>
  [...ancestorsOf(node)].flatMap(variablesOf).map(({ name }) => name);

/** The names of all variables that some code declares. */
export const variablesIn = (node: Node): string[] => [
  ...namesIn(node),
  ...node.descendantsOfType("function_declaration_left").map((left) => left.firstNamedChild!.text),
];

/** Whether it is the first parameter of the lambda that an `indexedMap` is given. */
export const isIndex = ({ scope, source }: Variable): boolean =>
  field(scope, "param")?.id === source.id && (outer(scope).previousNamedSibling?.text.endsWith(".indexedMap") ?? false);

/** Every use of a value or a function, including the record in `{ model | … }`. */
export const referencesIn = (node: Node): Node[] =>
  node
    .descendantsOfType(["value_expr", "record_base_identifier"])
    .filter(({ parent }) => parent?.type !== "record_type");

export const usesOf = ({ name, scope }: Variable): Node[] => referencesIn(scope).filter(({ text }) => text === name);

export const isIn = (node: Node, ranges: Range[]): boolean => ranges.some((range) => covers(range, rangeOf(node)));

/** Those of some `let` declarations that nothing uses but the code that is `gone`, and each other. */
export function unusedWithout(declarations: Node[], gone: Range[]): Node[] {
  let going = declarations;
  for (let count = -1; count !== going.length;) {
    count = going.length;
    const all = [...gone, ...going.map(rangeOf)];
    going = going.filter((source) =>
      namesDeclaredBy(source).every((name) =>
        usesOf({ name, scope: source.parent!, source }).every((use) => isIn(use, all)),
      ),
    );
  }
  return going;
}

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
