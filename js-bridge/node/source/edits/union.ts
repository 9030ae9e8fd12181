/** Makes a `union` insert its small argument into its large one. */
import type { Place } from "../place.ts";
import { applicationOf, rangeOf, required } from "../syntax.ts";
import { argument, call, definition, replaceExpression } from "../writing.ts";

const WHY = `{-| Gives what \`Dict.union\` does, but walks only the second dictionary.
-}
`;

export function uniteIntoFirst({ module, head, holder, recipe }: Place): void {
  if (recipe.callee === "Set.union") {
    const { range, args } = applicationOf(head, 2);
    const swapped = args.toReversed().map((arg) => argument(module, arg));
    return replaceExpression(module, range, call(head.text, swapped), "as-a-call");
  }
  const [name, large, small, key] = ["unionIntoFirst", "large", "small", "key"].map((one) => module.freshName(one));
  const [union, filter, member] = ["union", "filter", "member"].map((one) => module.reference(`Dict.${one}`));
  const dict = `${required(module.qualified("Dict", "Dict"))} comparable v`;
  const body = `${union} (${filter} (\\${key} _ -> not (${member} ${key} ${large})) ${small}) ${large}`;
  module.replace(rangeOf(head), name!);
  module.addAfter(holder, WHY + definition(name!, [large!, small!], body, [dict, dict, dict]));
}
