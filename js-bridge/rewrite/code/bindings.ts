/** Which local variable each name in a definition means. */
import { endOf, forEachChild, type FunctionNode, isFunction, nameOf, type Node, startOf } from "../syntax.ts";

export interface Binding {
  name: string;
  /** The function or block that it is visible in. */
  scope: Node;
  /** The value of a `let`. A parameter has none. */
  init: Node | undefined;
  uses: Node[];
}

export interface Bindings {
  /** For a use of a local variable, and for the name in its declaration. */
  of: Map<Node, Binding>;
  parentOf: Map<Node, Node>;
}

/** The compiler's own variables: `_v0`, `$temp$list`, and the `$` of an accessor. */
export const isTemporary = ({ name }: Binding): boolean => /^(\$|_[vn]\d)/.test(name);

/** JavaScript's reserved words get an underscore in front. */
export const elmNameOf = ({ name }: Binding): string => name.replace(/^_/, "");

export const contains = (outer: Node, inner: Node): boolean =>
  startOf(outer) <= startOf(inner) && endOf(inner) <= endOf(outer);

/** Elm writes `var`, but uses each variable only inside the block that declares it, so blocks are taken as scopes. */
export function bindingsOf(root: Node): Bindings {
  const found: Bindings = { of: new Map(), parentOf: new Map() };
  const visit = (node: Node, outer: Map<string, Binding>): void => {
    let visible = outer;
    const declare = (id: Node, init?: Node | null): void => {
      if (visible === outer) visible = new Map(outer);
      const binding: Binding = { name: nameOf(id) ?? "", scope: node, init: init ?? undefined, uses: [] };
      visible.set(binding.name, binding);
      found.of.set(id, binding);
    };
    const descend = (child: Node): void => {
      found.parentOf.set(child, node);
      visit(child, visible);
    };
    if (node.type === "Identifier") {
      const binding = outer.get(node.name);
      binding?.uses.push(node);
      if (binding) found.of.set(node, binding);
    } else if (isFunction(node)) {
      for (const parameter of node.params) declare(parameter);
      descend(node.body);
    } else if (node.type === "LabeledStatement") {
      descend(node.body);
    } else if (node.type !== "ContinueStatement" && node.type !== "BreakStatement") {
      const statements = node.type === "BlockStatement" ? node.body : node.type === "SwitchCase" ? node.consequent : [];
      for (const one of statements)
        for (const { id, init } of one.type === "VariableDeclaration" ? one.declarations : []) declare(id, init);
      forEachChild(node, descend);
    }
  };
  visit(root, new Map());
  return found;
}

export function* ancestorsOf({ parentOf }: Bindings, node: Node): Generator<Node> {
  for (let at = parentOf.get(node); at; at = parentOf.get(at)) yield at;
}

/** The nearest Elm function around a node. One of no parameters is only a `case` or `let` inside an expression. */
export function functionAround(bindings: Bindings, node: Node): FunctionNode | undefined {
  for (const at of ancestorsOf(bindings, node)) if (isFunction(at) && at.params.length > 0) return at;
  return undefined;
}

/** The local variables that an expression takes from outside itself. */
export function freeIn(bindings: Bindings, node: Node): Binding[] {
  const free = new Set<Binding>();
  const visit = (at: Node): void => {
    const binding = bindings.of.get(at);
    if (binding && !contains(node, binding.scope)) free.add(binding);
    forEachChild(at, visit);
  };
  visit(node);
  return [...free];
}
