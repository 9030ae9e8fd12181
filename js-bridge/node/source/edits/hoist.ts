/** Takes work out of a loop: into a constant, into a `let` around the loop, or into a set. */
import { lastPart } from "../module.ts";
import { fullApplication, type Place } from "../place.ts";
import {
  ancestorsOf,
  applicationOf,
  field,
  holds,
  type Node,
  outer,
  type Range,
  rangeOf,
  required,
  soleNode,
} from "../syntax.ts";
import { signatureOf } from "../types.ts";
import { freeUsesIn, parametersOf } from "../variables.ts";
import { argument, call, declareAround, definition, replaceExpression, withoutOpenAnnotations } from "../writing.ts";
import { hoistBehindGuards, type Use } from "./guards.ts";
import { keyTypeOf, typeOfPath } from "./keyed.ts";

export const isFunction = (node: Node): boolean =>
  node.type === "anonymous_function_expr" || (node.type === "value_declaration" && parametersOf(node).length > 0);

/**
 * Declares a value once, outside the outermost lambda or `let` function that it does not depend on. If there is none,
 * the loop is in another definition, and the fix would have to change the arguments of those in between.
 */
export function hoistOutOfLoop(place: Place, code: Range, declaration: string, use: Use): void {
  const { module, holder, recipe } = place;
  const scopes = freeUsesIn([code]).map(({ variable }) => variable.scope);
  const loops = [...ancestorsOf(code.first)].filter((node) => node.id !== holder.id && isFunction(node));
  const loop = required(loops.findLast((node) => !scopes.some((scope) => holds(node, scope))));
  if (recipe.guarded) return hoistBehindGuards(module, loop, declaration, use);
  replaceExpression(module, use.range, use.text, use.binds);
  // The nearest expression that begins a line, so that the value is still made only on this branch.
  for (let body = loop; body.parent; body = body.parent) {
    const isBody =
      ["body", "expr"].some((name) => field(body.parent!, name)?.id === body.id) && body.parent.type !== "case_of_expr";
    if (body.type === "let_in_expr" || (isBody && module.beginsLine(body) && body.parent.type !== "let_in_expr"))
      return declareAround(module, required(scopes.every((scope) => holds(scope, body)) && body), [declaration]);
  }
  required(false);
}

/** The `List.sortBy` whose key function is this code, or holds it. */
function sortAround(code: Node, isKey: boolean): Node | undefined {
  const key = isKey ? code : [...ancestorsOf(code)].find(isFunction);
  const sort = key && outer(key).parent?.firstNamedChild;
  return sort?.text === "List.sortBy" ? sort : undefined;
}

const SORT_BY_ONCE = `{-| Works out each key once. \`List.sortBy\` does so again for every comparison.
-}
NAME : (a -> comparable) -> List a -> List a
NAME KEY ITEMS =
    List.map2 Tuple.pair (List.map KEY ITEMS) ITEMS
        |> List.sortBy Tuple.first
        |> List.map Tuple.second`;

/** `List.sortBy` never asks for the key of a sole item, which may be one that has none. */
const SORT_BY_ONCE_IF_NEEDED = SORT_BY_ONCE.replace(
  /(?<= =\n)[^]*/,
  (sorting) =>
    `    case ITEMS of\n        [ _ ] ->\n            ITEMS\n\n        _ ->\n${sorting.replace(/^/gm, "        ")}`,
);

export function hoist(place: Place): void {
  const { module, recipe, head, holder, types, workspace } = place;
  const { range, args, node } = fullApplication(head);
  const free = freeUsesIn([range]);
  // The code of an operator is all that it joins.
  const sort = sortAround(head.type === "operator_identifier" ? head.parent!.parent! : node, recipe.eachItem);
  if (sort && (recipe.eachItem || free.some(({ variable }) => holds(sort.parent!, variable.scope)))) {
    const names: Record<string, string> = {
      NAME: module.freshName("sortByOnce"),
      KEY: module.freshName("toKey"),
      ITEMS: module.freshName("items"),
    };
    module.replace(rangeOf(sort), names["NAME"]!);
    return module.addAfter(
      holder,
      (recipe.guarded ? SORT_BY_ONCE_IF_NEEDED : SORT_BY_ONCE).replace(/NAME|KEY|ITEMS/g, (word) => names[word]!),
    );
  }
  required(!recipe.eachItem);
  const name = module.freshName(recipe.callee === "List.length" ? "count" : `${lastPart(recipe.callee)}Result`);
  if (free.length === 0) {
    const callee = workspace.definitionAt(module, head);
    const signature = callee && signatureOf(callee);
    const type = signature?.length === args.length + 1 ? types.written(signature.at(-1), module) : undefined;
    module.addAfter(
      holder,
      definition(name, [], module.excerpt(range, withoutOpenAnnotations([range])), [
        /(^|[\s(])[a-z]/.test(type ?? "") ? undefined : type,
      ]),
    );
    replaceExpression(module, range, name, "tightly");
  } else {
    hoistOutOfLoop(place, range, definition(name, [], module.excerpt(range)), { range, text: name, binds: "tightly" });
  }
}

/** `List.member x list` becomes `Set.member x listSet`. */
export function useSet(place: Place): string[] {
  const { module, head, types } = place;
  const { range, args } = applicationOf(head, 2);
  const [item, list] = args as [Range, Range];
  // `NaN` would upset the order of a `Set Float`, and a type variable may stand for something that has none.
  const keyType = keyTypeOf(place, types.ofItem(typeOfPath(place, list)));
  required(/^(Int|String|Char|comparable\w*)$/.test(keyType));
  const path = /^(value|field_access)_expr$/.test(soleNode(list)?.type ?? "") ? soleNode(list)!.text : undefined;
  const name = module.freshName(`${lastPart(path ?? "member")}Set`);
  const made = call(module.reference("Set.fromList"), [argument(module, list)]);
  const text = call(module.reference("Set.member"), [argument(module, item), name]);
  if (freeUsesIn([list]).length > 0) {
    hoistOutOfLoop(place, list, definition(name, [], made), { range, text, binds: "as-a-call" });
  } else {
    module.addAfter(place.holder, definition(name, [], made, [`${module.reference("Set.Set")} ${keyType}`]));
    replaceExpression(module, range, text, "as-a-call");
  }
  return path ? [path] : [];
}
