/** Finds what a piece of JavaScript takes from the code around it. */
import { contains } from "./code/bindings.ts";
import type { ElmScope } from "./scope.ts";
import { endOf, findAll, forEachChild, isFunction, type Node, startOf } from "./syntax.ts";

const opensScope = (node: Node): node is Extract<Node, { params: unknown }> =>
  isFunction(node) || node.type === "ArrowFunctionExpression";

/** Every name that is declared in a node, but not inside its functions. A pattern's keys and defaults count too. */
export function declaredIn(root: Node): Set<string> {
  const names = new Set<string>();
  const declare = (pattern: Node | null | undefined): void => {
    if (pattern?.type === "Identifier") names.add(pattern.name);
    else if (pattern) for (const { name } of findAll(pattern, (node) => node.type === "Identifier")) names.add(name);
  };
  const visit = (node: Node): void => {
    if (node.type === "VariableDeclarator" || node.type === "FunctionDeclaration" || node.type === "ClassDeclaration")
      declare(node.id);
    if (node.type === "CatchClause") declare(node.param);
    if (!opensScope(node) && !node.type.endsWith("Expression")) forEachChild(node, visit);
  };
  if (opensScope(root)) for (const pattern of root.params) declare(pattern);
  if (root.type === "FunctionExpression") declare(root.id);
  visit(opensScope(root) ? root.body : root);
  return names;
}

/** The first of `names` that `root` uses without declaring it. */
export function firstFreeName(root: Node, names: Set<string>): string | undefined {
  let found: string | undefined;
  const around: { scope: Node; declared?: Set<string> }[] = [];
  const visit = (node: Node): void => {
    if (found !== undefined || node.type === "ContinueStatement" || node.type === "BreakStatement") return;
    if (node.type === "Identifier") {
      const declares = (one: (typeof around)[number]): boolean =>
        (one.declared ??= declaredIn(one.scope)).has(node.name);
      if (names.has(node.name) && !around.some(declares)) found = node.name;
    } else if (node.type === "LabeledStatement") {
      visit(node.body);
    } else if (opensScope(node)) {
      around.push({ scope: node });
      for (const child of [...node.params, node.body]) visit(child);
      around.pop();
    } else {
      forEachChild(node, visit);
    }
  };
  visit(root);
  return found;
}

/** The blocks and functions that `inner` stands in. A script's own top level is not one, since its names are global. */
export function scopesAround(program: Node, inner: Node): Node[] {
  const scopes: Node[] = [];
  const visit = (node: Node): void => {
    if (node === inner || !contains(node, inner)) return;
    if (opensScope(node) || /^(Block|For\w*|Switch|With)Statement$|^CatchClause$/.test(node.type)) scopes.push(node);
    forEachChild(node, visit);
  };
  forEachChild(program, visit);
  return scopes;
}

/** The names that are declared around an Elm scope and occur in it, as elm-test's symbol and its stand-in `document` do. */
export function namesFromAround(source: string, { program, wrapper, definitions }: ElmScope): string[] {
  if (wrapper === program) return [];
  const around = [program, ...scopesAround(program, wrapper)].flatMap((scope) => [...declaredIn(scope)]);
  if (around.length === 0) return [];
  const words = new Set(source.slice(startOf(wrapper), endOf(wrapper)).match(/[\w$]+/g));
  return [...new Set(around)].filter((name) => words.has(name) && !definitions.has(name));
}
