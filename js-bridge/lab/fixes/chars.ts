/** The treatment that compares two `Char`s as a `case` does. */
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { callOf } from "../../rewrite/code/calls.ts";
import { endOf, nameOf, type Node, startOf } from "../../rewrite/syntax.ts";
import type { Treatment } from "../run/treatment.ts";

export function matchingChars({ unit, node, args }: CallSite): Treatment {
  const textOf = (one: Node): string => unit.text.slice(startOf(one), endOf(one));
  const unboxed = args.map((arg) => {
    const { head, args: [literal] = [] } = callOf(arg) ?? {};
    return nameOf(head) === "_Utils_chr" ? textOf(literal!) : `(${textOf(arg)}).valueOf()`;
  });
  return {
    // The helper's name tells the comparator that this code has been changed.
    splices: (helper) => [
      { unit, start: startOf(node), end: endOf(node), text: `(/*${helper}*/${unboxed.join("===")})` },
    ],
    start: () => ({}),
  };
}
