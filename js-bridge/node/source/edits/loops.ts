/** Cures for loops that walk one list again and again: grouping it once, and adding to its front. */
import { lastPart, type Module, over } from "../module.ts";
import { afterChanges, findPlace, fullApplication, type Place } from "../place.ts";
import {
  ancestorsOf,
  applicationOf,
  bare,
  callIn,
  expressionsIn,
  field,
  type Node,
  nodesIn,
  operationOf,
  outer,
  partsOf,
  type Range,
  rangeOf,
  required,
  soleNode,
} from "../syntax.ts";
import { referencesIn, usesOf, variablesIn } from "../variables.ts";
import { argument, asArgument, bracketed, call, definition, lambda, replaceExpression } from "../writing.ts";
import { hoistOutOfLoop, isFunction } from "./hoist.ts";
import { lift } from "./lifting.ts";

const PATH = /^[a-z]\w*(\.[a-z]\w*)*$/;
const tupleOf = (parts: string[]): string => (parts.length > 1 ? `( ${parts.join(", ")} )` : parts[0]!);

function conjunctsOf(test: Range): Range[] {
  const { operator, left, right } = operationOf(test) ?? {};
  return operator === "&&" ? [left!, right!].flatMap(conjunctsOf) : [test];
}

/** A filter's test as the fields of an item, what they must equal, and the rest of it. */
function keysIn(module: Module, item: string, test: Node): { own: string[]; wanted: string[]; rest: string[] } {
  const found: ReturnType<typeof keysIn> = { own: [], wanted: [], rest: [] };
  for (const conjunct of conjunctsOf(rangeOf(test))) {
    const { operator, left, right } = operationOf(conjunct) ?? {};
    const sides = operator === "==" ? [left!, right!].map((side) => module.flattened(bare(side))) : [];
    const [own, wanted] = [true, false].map((isOwn) =>
      sides.find((side) => PATH.test(side) && (side.split(".")[0] === item) === isOwn),
    );
    if (own && wanted && found.own.length < 3)
      [found.own, found.wanted] = [
        [...found.own, own],
        [...found.wanted, wanted],
      ];
    else found.rest.push(module.excerpt(conjunct));
  }
  return required(found.own.length > 0 && found);
}

/** Adds the function that groups the list, and has the filter look its items up in the result. */
function lookUp(place: Place): { name: string; list: string } {
  const { module, head, holder, recipe, types } = place;
  const { args, range } = applicationOf(head, 2);
  const test = required(soleNode(args[0]!)?.type === "anonymous_function_expr" && soleNode(args[0]!));
  const item = required(/^\w+$/.exec(field(test, "param")!.text))[0];
  const { own, wanted, rest } = keysIn(module, item, field(test, "expr")!);
  const list = required(PATH.exec(module.flattened(bare(args[1]!))))[0];

  const words = own.map(lastPart).map((word) => word.charAt(0).toUpperCase() + word.slice(1));
  const name = module.freshName(`groupBy${words.join("And")}`);
  const items = types.written(types.ofExpression(module, args[1]!), module);
  const dict = `${module.reference("Dict.Dict")} ${recipe.keyType} ${asArgument(items ?? "")}`;
  const others = module.freshName("others");
  const add = lambda([others], `Just (${item} :: Maybe.withDefault [] ${others})`);
  const step = lambda([item], call(module.reference("Dict.update"), [tupleOf(own), bracketed(add)]));
  const body = call("List.foldr", [bracketed(step), module.reference("Dict.empty")]);
  module.addAfter(holder, definition(name, [], body, [items, dict]));
  module.expose(name, lastPart(recipe.holder));

  const found = `Maybe.withDefault [] (${module.reference("Dict.get")} ${tupleOf(wanted)} (${name} ${list}))`;
  const text =
    rest.length > 0 ? call(head.text, [bracketed(lambda([item], rest.join(" && "))), bracketed(found)]) : found;
  const comments = nodesIn(range).flatMap((node) => node.descendantsOfType(["line_comment", "block_comment"]));
  replaceExpression(module, range, [...comments.map((one) => one.text), text].join("\n"), "as-a-call");
  return { name, list };
}

/** The groups are made outside the loop, and passed down to the filter through the calls that the recipe gives. */
export function group(first: Place): void {
  const { workspace, recipe } = first;
  // `NaN` would upset the order of a `Dict`.
  required(recipe.keyType !== "Float");
  const { name, list } = lookUp(first);
  const [outermost] = recipe.others;
  workspace.reparse();
  const found = required(
    findPlace(workspace, { ...recipe, ...(outermost ?? { callee: `${first.module.name}.${name}` }) }),
  );
  let place: Place = {
    ...found,
    head: required(found.head),
    recipe: { ...recipe, ...outermost, fieldsAreNamed: true, guarded: false },
  };
  const groups = lastPart(list) + name.slice("group".length);
  if (outermost) {
    const route = recipe.others.map(({ callee }) => callee);
    const wanted = { route, offsets: [], mentions: [name, ...list.split(".")], valueType: "", guard: 0 };
    lift(place, [fullApplication(place.head).range], [wanted], groups);
    place = afterChanges(place);
  }
  const { module, holder } = place;
  const { head, range } = fullApplication(required(referencesIn(holder).find(({ text }) => lastPart(text) === name)));
  // As an argument of the partial application that a map is given, it is worked out once already.
  if (outermost && ![...ancestorsOf(head)].some((node) => node.id !== holder.id && isFunction(node))) return;
  const text = module.hasInScope(groups) || variablesIn(holder).includes(groups) ? module.freshName(groups) : groups;
  hoistOutOfLoop(place, range, definition(text, [], module.excerpt(range)), { range, text, binds: "tightly" });
}

/** `acc ++ [ x ]` becomes `x :: acc` all through a fold, whose result is then reversed. */
export function cons({ module, head }: Place): void {
  const step = required([...ancestorsOf(head)].find(({ type }) => type === "anonymous_function_expr"));
  const [, source] = step.childrenForFieldName("param");
  const { range, args } = applicationOf(required(outer(step).parent?.firstNamedChild), 3);
  const name = required(source?.type === "pattern" || source?.type === "lower_pattern" ? source.text : undefined);
  const uses = usesOf({ name, scope: step, source: source! });
  const splices = expressionsIn(rangeOf(step)).flatMap((one) => {
    const { operator, left, right } = operationOf(one) ?? {};
    if (operator !== "++" || !uses.some(({ id }) => id === soleNode(left!)?.id)) return [];
    const item = rangeOf(required(partsOf(required(soleNode(right!)))[0]));
    const text = callIn(item) && !operationOf(item) ? module.excerpt(item) : argument(module, item);
    return [
      {
        start: one.first.startIndex,
        end: one.last.endIndex,
        text: required(!text.includes("\n") && `${text} :: ${name}`),
      },
    ];
  });
  const start = argument(module, args[1]!);
  const fold = module.excerpt(
    range,
    start === "[]" ? splices : [...splices, over(args[1]!, `(List.reverse ${start})`)],
  );
  const reversed = fold.includes("\n") ? `${fold}\n    |> List.reverse` : `${fold} |> List.reverse`;
  const isPiped =
    range.first.parent?.type === "bin_op_expr" &&
    operationOf(rangeOf(range.first.parent))?.operator === "|>" &&
    range.first.id === range.first.parent.firstNamedChild?.id;
  if (isPiped) module.replace(range, reversed);
  else replaceExpression(module, range, reversed, "loosely");
}
