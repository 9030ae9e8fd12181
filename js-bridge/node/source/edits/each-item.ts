/** Writes the function that a map is given as a lambda, so that its items have names. */
import { over } from "../module.ts";
import { afterChanges, fullApplication, type Place } from "../place.ts";
import {
  type Application,
  bare,
  callIn,
  isLazy,
  soleNode,
  type Node,
  operationOf,
  outer,
  type Range,
  required,
} from "../syntax.ts";
import { parametersOf, variablesAround } from "../variables.ts";
import { argument, bracketed, call, lambda } from "../writing.ts";

/** What the author calls a function's parameter, or else `fallback`, and in any case a name that is free at the place. */
function nameFor({ module, workspace, head }: Place, fn: Node | undefined, index: number, fallback: string): string {
  const callee = fn && workspace.definitionAt(module, fn);
  const parameter = callee && parametersOf(callee.node)[index];
  const taken = variablesAround(head);
  const names = [parameter?.type === "lower_pattern" ? parameter.text : fallback, fallback];
  return names.find((name) => !taken.includes(name) && !module.hasInScope(name)) ?? module.freshName(fallback);
}

/** Takes the `List.map` out of the list that a map is given, and returns its function. */
function removeEarlierMap({ module }: Place, list: Range): Range {
  const { head, args } = required(callIn(list));
  const [fn, items] = required(head.text === "List.map" && args.length === 2 && args) as [Range, Range];
  const isPiped = operationOf(list)?.operator === "|>";
  if (isPiped) module.splice({ start: items.last.endIndex, end: bare(list).last.endIndex, text: "" });
  else
    module.splice(
      over(list, list.first.type === "parenthesized_expr" ? argument(module, items) : module.excerpt(items)),
    );
  return fn;
}

/** `List.map (viewRow chosen)` becomes `List.map (\row -> viewRow chosen row)`. The place is then that of the new call. */
export function nameItems(place: Place, { head, args, range, node }: Application): Place {
  const { module, recipe } = place;
  const whole = outer(node);
  const view = isLazy(head) ? soleNode(args[0]!) : head;
  const names = ["index", "item"]
    .slice(2 - recipe.itemArguments)
    .map((name, i) => nameFor(place, view, args.length + i - Number(isLazy(head)), name));
  const given = [...names];
  if (recipe.fused) {
    const fn = removeEarlierMap(place, required(fullApplication(whole.parent!.firstNamedChild!).args[1]));
    const maker = callIn(fn);
    const item = nameFor(place, maker?.head, maker?.args.length ?? 0, "item");
    names[names.length - 1] = item;
    given[given.length - 1] = bracketed(
      call(maker && !operationOf(fn) ? module.excerpt(bare(fn)) : argument(module, fn), [item]),
    );
  }
  const body = call(head.text, [...args.map((one) => argument(module, one)), ...given]);
  const text = bracketed(lambda(required(new Set(names).size === names.length && names), body));
  const start = module.shifted(whole.startIndex);
  module.replace({ first: whole, last: required(range.first.id === range.last.id && whole) }, text);
  const offset = module.changed.indexOf(head.text, start + text.indexOf("->"));
  return afterChanges(place, offset);
}
