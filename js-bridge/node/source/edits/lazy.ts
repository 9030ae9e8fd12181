/** Puts a view under `lazy`: as it is, or through a new function that takes just what it reads. */
import { addedByMap, afterChanges, type Place } from "../place.ts";
import {
  type Application,
  applicationOf,
  bare,
  isLazy,
  operationOf,
  outer,
  type Range,
  rangeOf,
  required,
  soleNode,
} from "../syntax.ts";
import { variableAt } from "../variables.ts";
import { argument, call, replaceExpression } from "../writing.ts";
import { nameItems } from "./each-item.ts";
import { wrapRows } from "./group.ts";
import { lift, type Passed } from "./lifting.ts";
import { fieldsToLift, isTakenApart } from "./narrowing.ts";
import { lazyFor, movedDeclarations, NewView, wrapperOf } from "./new-view.ts";
import { namesFor } from "./small-values.ts";

/** A longer one would drown the sentence that names it. */
const shortened = (text: string): string => (text.includes("\n") || text.length > 80 ? "(…)" : text);

/** The application's code, and the `let` values that move with it. */
function codeOf(place: Place, { range }: Application): Range[] {
  return [range, ...movedDeclarations(place, [range]).map(rangeOf)];
}

/** Returns the inputs as the source names them. */
export function makeLazy(given: Place): string[] {
  const first = given.recipe.group ? wrapRows(given) : given;
  const { recipe } = first;
  let [place, count] = [first, recipe.kept.length];
  let application = applicationOf(place.head, count);
  let added = recipe.eachItem ? required(addedByMap(application) || undefined) : 0;
  const passed = application.args.flatMap((one, i) => (recipe.kept[i] ? [passedAsItIs(first, one)] : []));
  if (added > 0 && (recipe.fused || recipe.lifted.length > 0)) {
    place = nameItems(place, application);
    [count, added] = [count + added, 0];
    application = applicationOf(place.head, count);
  }
  const wanted = [...recipe.lifted, ...fieldsToLift(place, application)];
  if (wanted.length > 0) {
    const lifted = lift(place, codeOf(place, application), wanted);
    passed.push(...lifted.passed);
    place = afterChanges(place);
    application = applicationOf(place.head, count + lifted.added);
  }

  const { module, head } = place;
  // `lazy view a` that is given something new each time is replaced whole.
  const [view, ...args] = isLazy(head) ? application.args : [rangeOf(head), ...application.args];
  const isInput = (one: Range): boolean => {
    const known = passed.find(({ text }) => text === module.flattened(bare(one)));
    const [name = "", ...fields] = /^[\w.]+$/.exec(module.flattened(one))?.[0].split(".") ?? [];
    return known
      ? !known.isMaybe
      : name !== "" && !recipe.moved.includes(name) && !isTakenApart(place, [name, ...fields]);
  };
  const named = soleNode(view!)?.type === "value_expr" ? soleNode(view!) : undefined;
  if (!named || recipe.group || variableAt(named) || wrapperOf(place) || !args.every(isInput))
    return new NewView(place, [view!, ...args], passed).write(application, added).map(shortened);
  const texts = args.map((one) => argument(module, one));
  replaceExpression(
    module,
    application.range,
    call(lazyFor(place, args.length + added), [named.text, ...texts]),
    "as-a-call",
  );
  return texts.map(shortened);
}

function passedAsItIs(place: Place, range: Range): Passed {
  const { module, types } = place;
  const isBool = /^(==|\/=|<=?|>=?|&&|\|\|)$/.test(operationOf(range)?.operator ?? "");
  const type = types.written(types.ofExpression(module, range), module) ?? (isBool ? "Bool" : undefined);
  return {
    text: module.flattened(bare(range)),
    name: namesFor(place, module, range, isBool)[0]!,
    isMaybe: false,
    type,
  };
}

/** `lazy view a` becomes `view a`. */
export function removeLazy({ module, head }: Place): void {
  const view = required(head.parent?.type === "function_call_expr" && head.nextNamedSibling);
  if (view.nextNamedSibling) module.splice({ start: head.startIndex, end: view.startIndex, text: "" });
  else module.replace(rangeOf(outer(head.parent!)), view.text);
}
