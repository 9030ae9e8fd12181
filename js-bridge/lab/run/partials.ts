/**
 * A partial application such as `Rename row.id` hides its function and arguments in a closure. In a copy it tells
 * them when it is asked, so that two of them can be compared. That costs one comparison in each curried call.
 */
import type { ElmFunction } from "../../protocol/hooks.ts";
import type { CompiledFile, Unit } from "../../rewrite/code/compiled-file.ts";
import { Edits } from "../../rewrite/edits.ts";
import { findAll, type FunctionNode, isFunction, nameOf } from "../../rewrite/syntax.ts";

const NAME = "$$ask";
/** No Elm value is this one. */
const QUESTION = Symbol();
/** What the texts of `openPartials` need in their scope. */
export const ASK = { [NAME]: QUESTION };

export function openPartials(file: CompiledFile): Map<Unit, string> {
  const units = [2, 3, 4, 5, 6, 7, 8, 9].flatMap((arity) => file.declarers(`F${arity}`));
  return new Map(
    units.map((unit) => {
      // In `F3(fun)`, the functions take `fun`, `a`, `b` and `c`. Those that wait for `b` and `c` are partial.
      const functions = findAll(unit.root, (node): node is FunctionNode => isFunction(node));
      const names = functions.map(({ params }) => nameOf(params[0]));
      const edits = new Edits();
      for (let i = 2; i < functions.length; i++)
        edits.prepend(functions[i]!.body, `if(${names[i]!}===${NAME})return[${names.slice(0, i).join()}];`);
      return [unit, edits.apply(unit.text)];
    }),
  );
}

/** The function and the arguments so far. Nothing for any other function, which is never called. */
export function partsOfPartial(fn: ElmFunction): unknown[] | undefined {
  return /^function\s*\(\w\)\s*\{if\(\w===\$\$ask\)/.test(String(fn)) ? (fn(QUESTION) as unknown[]) : undefined;
}
