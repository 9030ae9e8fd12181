/** Lets a handler's event go on. */
import type { Place } from "../place.ts";
import { applicationOf, field, nodesIn, partsOf, rangeOf, required } from "../syntax.ts";

export function propagate({ module, head }: Place): void {
  const decoder = nodesIn(applicationOf(head, 2).args[1]!);
  const flags = head.text.endsWith("custom")
    ? decoder
        .flatMap((node) => node.descendantsOfType("field"))
        .filter((one) => field(one, "name")?.text === "stopPropagation")
        .map((one) => field(one, "expression"))
    : decoder.flatMap((node) => node.descendantsOfType("tuple_expr")).map((pair) => partsOf(pair)[1]);
  const [flag, more] = flags.filter((one) => one?.text === "True");
  module.replace(rangeOf(required(!more && flag)), "False");
}
