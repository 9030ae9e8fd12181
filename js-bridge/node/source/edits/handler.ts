/** Has a handler's Msg worked out only when its event comes. */
import { eventOf } from "../../../rewrite/code/handlers.ts";
import { moduleOf } from "../module.ts";
import type { Place } from "../place.ts";
import { field, outer } from "../syntax.ts";
import { parametersOf, variablesAround, variablesIn } from "../variables.ts";
import { argument, bracketed, call, lambda, replaceExpression } from "../writing.ts";
import { consumerAround } from "./defer.ts";

export function deferHandler(place: Place): void {
  const { module, recipe, holder } = place;
  const { head, args, range, node } = consumerAround(place);
  const [consumer = ""] = recipe.inputs;
  const event = eventOf(consumer);
  const given = args.map((one) => argument(module, one));
  if (event || consumer === "Json.Decode.succeed") {
    const made = call(module.reference("Json.Decode.succeed"), given);
    const later = call(module.reference("Json.Decode.lazy"), [bracketed(lambda(["()"], made))]);
    const text = event ? call(module.reference(`${moduleOf(consumer)}.on`), [`"${event}"`, bracketed(later)]) : later;
    return replaceExpression(module, range, text, "as-a-call");
  }

  const taken = [...variablesAround(head), ...variablesIn(holder)];
  const name = taken.includes("event") || module.hasInScope("event") ? module.freshName("event") : "event";
  const applied = call(head.text, [...given, name]);
  // If it is all of a function's body, that function takes the argument, and its type stays.
  const around = range.first.id === range.last.id ? outer(node).parent : undefined;
  const parameters =
    around?.type === "value_declaration"
      ? parametersOf(around)
      : around?.type === "anonymous_function_expr" && field(around, "expr")?.id === outer(node).id
        ? around.childrenForFieldName("param")
        : [];
  if (parameters.length === 0) return replaceExpression(module, range, lambda([name], applied), "loosely");
  module.insert(parameters.at(-1)!.endIndex, ` ${name}`);
  module.replace(range, applied);
}
