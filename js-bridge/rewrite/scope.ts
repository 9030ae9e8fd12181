/** Finds compiled Elm programs in a script or module, and lists what they define. */
import type * as ES from "estree";
import { parse } from "meriyah";
import { describe, Problem, ROUTES } from "../base/problem.ts";
import {
  callsTo,
  type Cut,
  forEachChild,
  type FunctionNode,
  isFunction,
  nameOf,
  type Node,
  startOf,
  undoCuts,
  unwrapFunction,
} from "./syntax.ts";

export interface ElmScope {
  /** The function that the compiler wraps around its output, or a module that has taken its place. */
  wrapper: Node;
  /** The first statement that is not a directive or an import, and the one that exports the programs. */
  first: Node;
  last: Node;
  /** Where each statement from the first until the last begins. */
  starts: number[];
  /** The programs, nested by their modules' names. */
  exports: Node;
  /** Each top-level name, with its function declaration or its initial value. */
  definitions: Map<string, Node>;
  /** The statements that define one name and nothing else. */
  statements: Map<string, Node>;
  /** The whole script. */
  program: Node;
}

export const kernelFunction = ({ definitions }: ElmScope, identifier: string): FunctionNode | undefined =>
  functionOf(definitions.get(identifier));

/** Also of `_Debugger_element || F4(function …)`. */
export const functionOf = (value: Node | undefined): FunctionNode | undefined =>
  unwrapFunction(value?.type === "LogicalExpression" ? value.right : value);

export const holdsElm = (source: string): boolean => source.includes("function _Platform_initialize(");

export const minified = (): Problem =>
  new Problem(
    "The Elm code is minified, so its functions have no names.",
    "Profile a build that is not minified (--optimize alone is fine), or run `elm-impact instrument` before minifying.",
  );

/** Offsets are those of the text before the `cuts` were made in it. */
export function findElmScopes(source: string, cuts: Cut[] = []): ElmScope[] {
  if (!holdsElm(source)) throw minified();
  const scopes: ElmScope[] = [];
  const visit = (node: Node): void => {
    const body =
      node.type === "Program" ? node : (isFunction(node) || node.type === "ArrowFunctionExpression") && node.body;
    if (!body || (body.type !== "Program" && body.type !== "BlockStatement")) return forEachChild(node, visit);
    const found = definitionsIn(body.body, { definitions: new Map(), statements: new Map() });
    const ends = found.definitions.has("_Platform_initialize") && endsOf(body.body);
    if (ends) scopes.push({ wrapper: node, ...ends, ...found, program });
    else forEachChild(body, visit);
  };
  const program = parseProgram(source);
  undoCuts(program, cuts);
  visit(program);
  if (scopes.length === 0) throw new Problem("A bundler has taken the Elm code apart, or put it in a string.", ROUTES);
  return scopes;
}

function parseProgram(source: string): Node {
  const parseAs = (module: boolean): Node =>
    parse(source, {
      sourceType: module ? "module" : "commonjs",
      next: true,
      ranges: { start: true, end: true },
      webcompat: true,
    }) as Node;
  const looksLikeModule =
    source.startsWith("export ") || source.includes("\nexport ") || source.includes("import.meta");
  try {
    return parseAs(looksLikeModule);
  } catch (error) {
    try {
      return parseAs(!looksLikeModule);
    } catch {
      throw new Problem(`The script that holds the Elm code could not be parsed (${describe(error)}).`, ROUTES);
    }
  }
}

type Statements = ES.Program["body"];
type Found = Pick<ElmScope, "definitions" | "statements">;

function endsOf(statements: Statements): Pick<ElmScope, "first" | "last" | "exports" | "starts"> | undefined {
  const first = statements.find((one) => !("directive" in one && one.directive) && one.type !== "ImportDeclaration")!;
  for (const last of statements.toReversed()) {
    const declaration = last.type === "ExportNamedDeclaration" ? last.declaration : last;
    // vite-plugin-elm makes `export const Elm = …` of the call.
    const constant =
      declaration?.type === "VariableDeclaration" && declaration.declarations.find(({ id }) => nameOf(id) === "Elm");
    const exports = constant
      ? constant.init
      : last.type === "ExpressionStatement" && callsTo(last, "_Platform_export")[0]?.arguments[0];
    if (!exports || exports.type !== "ObjectExpression") continue;
    const between = statements.slice(statements.indexOf(first), statements.indexOf(last));
    return { first, last, exports, starts: between.map(startOf) };
  }
  return undefined;
}

function definitionsIn(statements: Statements, found: Found): Found {
  const { definitions } = found;
  for (const statement of statements) {
    if (statement.type === "FunctionDeclaration") {
      definitions.set(statement.id.name, statement);
    } else if (statement.type === "VariableDeclaration") {
      for (const { id, init } of statement.declarations) {
        const name = nameOf(id);
        if (!name || !init) continue;
        // elm-optimize-level-2 writes `name_fn = function …, name = F2(name_fn)`, and calls the first.
        const direct =
          init.type === "CallExpression" &&
          nameOf(init.arguments[0]) === `${name}_fn` &&
          unwrapFunction(definitions.get(`${name}_fn`));
        if (direct) definitions.delete(`${name}_fn`);
        definitions.set(name, direct || init);
        if (statement.declarations.length === 1) found.statements.set(name, statement);
      }
    } else if (statement.type === "TryStatement") {
      // Cyclic values are defined in one.
      definitionsIn(statement.block.body, { definitions, statements: new Map() });
    }
  }
  return found;
}

/** Whether a scope's `exports` have a program at this path of module names. */
export function exportsProgram(modules: Node | undefined, [name = "init", ...rest]: string[]): boolean {
  if (modules?.type !== "ObjectExpression") return false;
  return modules.properties.some(
    (property) =>
      property.type === "Property" &&
      (property.key.type === "Literal" ? property.key.value : nameOf(property.key)) === name &&
      (name === "init" || exportsProgram(property.value, rest)),
  );
}
