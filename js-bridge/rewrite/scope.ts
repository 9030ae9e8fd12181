/** Finds compiled Elm programs in a script, and lists what they define. */
import type * as ES from "estree";
import { parse } from "meriyah";
import { describe, Problem } from "../problem.ts";
import { endOf, forEachChild, type FunctionNode, isFunction, nameOf, type Node, startOf } from "./syntax.ts";

export interface ElmScope {
  /** The function that the compiler wraps around its output. */
  wrapper: FunctionNode;
  /** Each top-level name, with its function declaration or its initial value. */
  definitions: Map<string, Node>;
}

export function findElmScopes(source: string): ElmScope[] {
  if (!source.includes("_Platform_initialize")) {
    throw new Problem(
      "The Elm code is minified, so its functions have no names.",
      "Profile a build that is not minified; --optimize alone is fine.",
    );
  }
  const scopes: ElmScope[] = [];
  const visit = (node: Node, outerNames: string[]): void => {
    if (!isFunction(node) && node.type !== "ArrowFunctionExpression") {
      forEachChild(node, (child) => visit(child, outerNames));
      return;
    }
    const definitions = definitionsIn(node.body.type === "BlockStatement" ? node.body.body : []);
    if (isFunction(node) && definitions.has("_Platform_initialize")) {
      refuseIfEntangled(source.slice(startOf(node), endOf(node)), outerNames, definitions);
      scopes.push({ wrapper: node, definitions });
    } else {
      visit(node.body, [...outerNames, ...definitions.keys()]);
    }
  };
  visit(parseScript(source), []);
  if (scopes.length === 0) {
    throw new Problem(
      "A bundler has taken the Elm code out of its own function.",
      "Load the compiler's output with a <script> tag of its own.",
    );
  }
  return scopes;
}

function parseScript(source: string): Node {
  try {
    return parse(source, { ranges: { start: true, end: true }, webcompat: true }) as Node;
  } catch (error) {
    throw new Problem(
      `The script that holds the Elm code could not be parsed (${describe(error)}).`,
      "Load the compiler's output with a <script> tag of its own.",
    );
  }
}

function definitionsIn(statements: ES.Statement[], found = new Map<string, Node>()): Map<string, Node> {
  for (const statement of statements) {
    if (statement.type === "FunctionDeclaration") {
      found.set(statement.id.name, statement);
    } else if (statement.type === "VariableDeclaration") {
      for (const { id, init } of statement.declarations) {
        const name = nameOf(id);
        if (name && init) found.set(name, init);
      }
    } else if (statement.type === "TryStatement") {
      // Cyclic values are defined in one.
      definitionsIn(statement.block.body, found);
    }
  }
  return found;
}

/** The rewritten copy runs on its own, out of reach of any helpers that a bundler put around it. */
function refuseIfEntangled(text: string, outerNames: string[], own: Map<string, Node>): void {
  const helper = outerNames.find(
    (name) => /^_\w+$/.test(name) && !own.has(name) && new RegExp(`[^\\w$.]${name}\\(`).test(text),
  );
  if (helper) {
    throw new Problem(
      `A bundler has made the Elm code depend on its helper ${helper}.`,
      "Load the compiler's output with a <script> tag of its own.",
    );
  }
}
