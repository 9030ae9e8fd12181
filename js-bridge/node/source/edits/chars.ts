/** `if char == ',' then … else …` becomes a `case`. */
import type { Place } from "../place.ts";
import { outer, partsOf, rangeOf, required } from "../syntax.ts";
import { caseOf, replaceExpression } from "../writing.ts";

export function matchChar({ module, head }: Place): void {
  const test = head.parent!.parent!;
  const [left, , right, more] = partsOf(test);
  const [literal, subject] = left!.type === "char_constant_expr" ? [left!, right!] : [right!, left!];
  const choice = required(!more && literal.type === "char_constant_expr" && outer(test).parent);
  const [condition, then, otherwise, further] = partsOf(choice);
  required(choice.type === "if_else_expr" && condition!.id === outer(test).id && !further);
  const [yes, no] = [then!, otherwise!].map((branch) => module.excerpt(rangeOf(branch)));
  replaceExpression(
    module,
    rangeOf(choice),
    caseOf(subject.text, [
      [literal.text, yes!],
      ["_", no!],
    ]),
    "loosely",
  );
}
