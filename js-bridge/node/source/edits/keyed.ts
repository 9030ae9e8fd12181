/** Gives keys to the rows of a list. */
import { lastPart, type Module } from "../module.ts";
import { fullApplication, type Place } from "../place.ts";
import {
  accessesOf,
  type Application,
  applicationOf,
  field,
  inner,
  type Node,
  nodesIn,
  partsOf,
  rangeOf,
  type Range,
  required,
  soleNode,
} from "../syntax.ts";
import { constructorIn, type Type, type Wrapper } from "../types.ts";
import { referencesIn, variableAt } from "../variables.ts";
import { argument, block, bracketed, call, definition, replaceExpression } from "../writing.ts";

/** The written type of a variable or of a field of one. */
export function typeOfPath({ module, types }: Place, range: Range): Type | undefined {
  const node = soleNode(range);
  const [use] = node && /^(value|field_access)_expr$/.test(node.type) ? referencesIn(node) : [];
  const variable = use && variableAt(use);
  const { fields = [] } = (use && accessesOf(use).find((access) => access.node.id === node?.id)) ?? {};
  return variable && fields.reduce((record, name) => types.ofField(record, name), types.ofVariable(module, variable));
}

/**
 * `Int`, `Float`, `String` or something else. A whole number at run time may be a `Float`, and under `--optimize` a value
 * of the app's own types can look like any of them, so what is written goes first.
 */
export function keyTypeOf({ recipe, types }: Place, written: Type | undefined): string {
  return (
    types.nameOf(written) ??
    (recipe.fieldsAreNamed && recipe.keyPath.length <= recipe.inputs.length ? recipe.keyType : "")
  );
}

const TO_TEXT: Partial<Record<string, string>> = { String: "", Int: "String.fromInt ", Float: "String.fromFloat " };

/** What goes in front of a value to make it text. For `type Id = Id Int` that is a new function. */
function toText(place: Place, type: Type | undefined): string {
  const { module, types, holder } = place;
  const wrapper = types.wrapperOf(type);
  if (!wrapper) return required(TO_TEXT[keyTypeOf(place, type)]);
  const convert = required(TO_TEXT[types.nameOf(wrapper.inside) ?? ""]);
  const constructor = constructorIn(module, wrapper);
  if (!constructor) return openerOf(place, wrapper, convert);
  const name = module.freshName(`${wrapper.type.replace(/^./, (first) => first.toLowerCase())}ToKey`);
  const inside = module.freshName("raw");
  module.addAfter(
    holder,
    definition(name, [`(${constructor} ${inside})`], convert + inside, [types.written(type, module), "String"]),
  );
  return `${name} `;
}

/** The function that an opaque type's own module has for it. It must only unwrap it, or two ids might share a key. */
function openerOf({ module }: Place, { home, name: constructor }: Wrapper, convert: string): string {
  for (const declaration of home.root.namedChildren.filter(({ type }) => type === "value_declaration")) {
    const [, name = "", pattern, inside, own, used] =
      /^(\w+) \((\w+) (\w+)\) =\s+(String\.from\w+ )?(\w+)$/.exec(declaration.text) ?? [];
    const opener =
      pattern === constructor && inside === used && home.exposes(name) && module.qualified(home.name, name);
    if (opener) return own || !convert ? `${opener} ` : `${convert}<| ${opener} `;
  }
  return required<string>(false);
}

/** The `List.map f items` or `List.indexedMap f items` that makes up the whole of some nodes. */
function mapIn(whole: Node[]): Application {
  const maps = whole
    .flatMap(referencesIn)
    .filter(({ text }) => /^List\.(map|indexedMap)$/.test(text))
    .map(fullApplication);
  const covers = ({ range, args }: Application): boolean =>
    args.length === 2 &&
    range.first.startIndex === whole[0]!.startIndex &&
    range.last.endIndex === whole.at(-1)!.endIndex;
  return required(maps.find(covers));
}

/** `header :: rows` is one fixed row and the rest. */
function takeApart(children: Range): { fixed: Node[]; rest: Node[] } {
  const whole = soleNode(children);
  const parts = whole?.type === "bin_op_expr" ? partsOf(whole) : [];
  if (parts.length === 0 || parts.some(({ type, text }) => type === "operator" && text !== "::"))
    return { fixed: [], rest: whole ? [whole] : nodesIn(children) };
  return { fixed: parts.slice(0, -1).filter(({ type }) => type !== "operator"), rest: [inner(parts.at(-1)!)] };
}

/** Names for what the map gives, of which the item is last, and the row. A lambda has both already. */
function rowOf(module: Module, view: Range, wanted: string[]): { names: string[]; row: string } {
  const lambda = soleNode(view);
  const given = lambda?.type === "anonymous_function_expr" ? lambda.childrenForFieldName("param") : [];
  if (given.length === wanted.length && /^\p{Ll}\w*$/u.test(given.at(-1)!.text))
    return { names: given.map(({ text }) => text), row: module.excerpt(rangeOf(field(lambda, "expr")!)) };
  const names = wanted.map((name) => module.freshName(name));
  return { names, row: call(argument(module, view), names) };
}

const pairOf = (key: string, row: string): string =>
  row.includes("\n") ? `( ${key}\n, ${row.replaceAll("\n", "\n  ")}\n)` : `( ${key}, ${row} )`;

export function makeKeyed(place: Place): string[] {
  const { module, recipe, head, types } = place;
  required(recipe.keyType !== "" && recipe.others.every(({ variable }) => !variable));
  const parent = applicationOf(head, 2);
  const { fixed, rest } = takeApart(parent.args[1]!);
  const map = mapIn(rest);
  const [view, items] = map.args as [Range, Range];
  const itemType = types.ofItem(typeOfPath(place, items));
  const key = recipe.inputs.map((name) =>
    recipe.fieldsAreNamed ? name : required(types.fieldAt(itemType, Number(name), recipe.fieldOrder)),
  )[0];
  const convert = toText(place, key ? types.ofField(itemType, key) : itemType);

  const { names, row } = rowOf(module, view, map.head.text === "List.map" ? ["item"] : ["index", "item"]);
  const item = names.at(-1)!;
  const pair = pairOf(convert + (key ? `${item}.${key}` : item), row);
  const lambda = `\\${names.join(" ")} ->${pair.includes("\n") ? `\n${block(pair)}` : ` ${pair}`}`;
  const parts = [
    ...fixed.map((one, i) => pairOf(`"fixed row ${i + 1}"`, module.excerpt(rangeOf(one)))),
    call(map.head.text, [bracketed(lambda), argument(module, items)]),
  ];
  const [first, ...others] = parts;
  const isTall = parts.some((part) => part.includes("\n"));
  const rows = bracketed(
    isTall ? [first, ...others.map((part) => block(`:: ${part}`))].join("\n") : parts.join(" :: "),
  );

  const tag = lastPart(recipe.callee);
  required(
    recipe.library === "elm-ui"
      ? /^Element\.(row|column)$/.test(recipe.callee)
      : /^Html(\.Styled)?\.(?!node$|map$)\w+$/.test(recipe.callee),
  );
  const keyed =
    recipe.library === "elm-ui"
      ? module.reference(`Element.Keyed.${tag}`)
      : `${module.reference(`Html${recipe.library === "elm-css" ? ".Styled" : ""}.Keyed.node`)} "${tag.replace(/_$/, "")}"`;
  replaceExpression(module, parent.range, call(keyed, [argument(module, parent.args[0]!), rows]), "as-a-call");
  return key ? [key] : [];
}
