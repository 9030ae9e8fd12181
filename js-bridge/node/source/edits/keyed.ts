/** Gives keys to the rows of a list. */
import { lastPart, type Module } from "../module.ts";
import { fullApplication, type Place } from "../place.ts";
import {
  accessesOf,
  type Application,
  applicationOf,
  field,
  nodesIn,
  rangeOf,
  type Range,
  required,
  soleNode,
} from "../syntax.ts";
import type { Type } from "../types.ts";
import { referencesIn, variableAt } from "../variables.ts";
import { argument, bracketed, call, replaceExpression } from "../writing.ts";

/** The written type of a variable or of a field of one. */
export function typeOfPath({ module, types }: Place, range: Range): Type | undefined {
  const node = soleNode(range);
  const [use] = node && /^(value|field_access)_expr$/.test(node.type) ? referencesIn(node) : [];
  const variable = use && variableAt(use);
  const { fields = [] } = (use && accessesOf(use).find((access) => access.node.id === node?.id)) ?? {};
  return variable && fields.reduce((record, name) => types.ofField(record, name), types.ofVariable(module, variable));
}

/**
 * `Int` or `String`. A whole number at run time may be a `Float`, and under `--optimize` a value of the app's own
 * types can look like either, so what is written goes first.
 */
export function keyTypeOf({ recipe, types }: Place, written: Type | undefined): string {
  const name = types.nameOf(written) ?? (recipe.fieldsAreNamed ? recipe.keyType : "");
  return required(["Int", "String"].includes(name) && name);
}

/** The `List.map f items` that makes up the whole of some code. */
function mapIn(rows: Range): Application {
  const whole = soleNode(rows) ? [soleNode(rows)!] : nodesIn(rows);
  const maps = whole
    .flatMap(referencesIn)
    .filter(({ text }) => text === "List.map")
    .map(fullApplication);
  const covers = ({ range, args }: Application): boolean =>
    args.length === 2 &&
    range.first.startIndex === whole[0]!.startIndex &&
    range.last.endIndex === whole.at(-1)!.endIndex;
  return required(maps.find(covers));
}

/** A name for each item, and its row. A lambda has both already. */
function rowOf(module: Module, view: Range): { item: string; row: string } {
  const lambda = soleNode(view);
  const [parameter, ...others] = lambda?.type === "anonymous_function_expr" ? lambda.childrenForFieldName("param") : [];
  if (parameter && others.length === 0 && /^\p{Ll}\w*$/u.test(parameter.text))
    return { item: parameter.text, row: module.excerpt(rangeOf(field(lambda, "expr")!)) };
  const item = module.freshName("item");
  return { item, row: call(argument(module, view), [item]) };
}

export function makeKeyed(place: Place): string[] {
  const { module, recipe, head, types } = place;
  const parent = applicationOf(head, 2);
  const [view, items] = mapIn(parent.args[1]!).args as [Range, Range];
  const itemType = types.ofItem(typeOfPath(place, items));
  const key = recipe.inputs.map((name) =>
    recipe.fieldsAreNamed ? name : required(types.fieldsOf(itemType)[Number(name)]),
  )[0];
  const keyType = keyTypeOf(place, key ? types.ofField(itemType, key) : itemType);

  const { item, row } = rowOf(module, view);
  const keyText = (keyType === "Int" ? "String.fromInt " : "") + (key ? `${item}.${key}` : item);

  const pair = row.includes("\n")
    ? `\\${item} ->\n    ( ${keyText}\n    , ${row.replaceAll("\n", "\n      ")}\n    )`
    : `\\${item} -> ( ${keyText}, ${row} )`;
  const rows = bracketed(call("List.map", [bracketed(pair), argument(module, items)]));

  const tag = lastPart(recipe.callee);
  required(
    recipe.library === "elm-ui"
      ? /^Element\.(row|column)$/.test(recipe.callee)
      : /^Html(\.Styled)?\.\w+$/.test(recipe.callee),
  );
  const keyed =
    recipe.library === "elm-ui"
      ? module.reference(`Element.Keyed.${tag}`)
      : `${module.reference(`Html${recipe.library === "elm-css" ? ".Styled" : ""}.Keyed.node`)} "${tag.replace(/_$/, "")}"`;
  replaceExpression(module, parent.range, call(keyed, [argument(module, parent.args[0]!), rows]), "as-a-call");
  return key ? [key] : [];
}
