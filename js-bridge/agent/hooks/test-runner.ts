/** elm-test's own program. Its model holds the tests, and its Msg `Dispatch` runs the next one. */
import type { Parts } from "./swap.ts";
import { isList, itemsOf } from "./values.ts";
import { apply2, curry, type ElmObject, isObject } from "./elm.ts";

export const TEST_RUNNER = "Test.Generated.Main";

/** The name of the test that a Msg runs, if it runs one. */
export function testRunBy(message: unknown, model: unknown): string | undefined {
  if (!isObject(message) || message["$"] !== "Dispatch" || !isObject(model)) return undefined;
  const wanted = model["nextTestToRun"] as number;
  // A node of a `Dict` has its key, its value and its two sides in `b` to `e`.
  let node = model["available"];
  while (isObject(node) && node["b"] !== wanted) node = node[wanted < (node["b"] as number) ? "d" : "e"];
  const labels = isObject(node) && isObject(node["c"]) ? node["c"]["labels"] : undefined;
  return isList(labels) ? itemsOf(labels).reverse().join(" › ") : undefined;
}

/** The tests in a kept model are closures of the code that ran. A copy must run its own. */
export function withOwnTests(parts: Parts): Parts {
  const { available } = (parts.init!(0) as ElmObject)["a"] as ElmObject;
  return { ...parts, update: curry(2, (msg, model) => apply2(parts.update, msg, { ...(model as object), available })) };
}
