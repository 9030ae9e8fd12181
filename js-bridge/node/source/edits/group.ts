/** Gives spliced rows an element of their own, so that one `lazy` can go around them. */
import { SPACING } from "../../../rewrite/code/groups.ts";
import { indented, lastPart } from "../module.ts";
import { afterChanges, type Place } from "../place.ts";
import { applicationOf, type Node, outer, partsOf, required, soleNode } from "../syntax.ts";
import { referencesIn } from "../variables.ts";
import { argument, call, replaceExpression } from "../writing.ts";

/** The spacing of the column that the rows are in, or that their `let` value goes into. */
function spacingsAround({ head, holder }: Place): string[] {
  const columns = referencesIn(holder).filter(({ text }) => lastPart(text) === "column");
  const childrenOf = (column: Node): Node => applicationOf(column, 2).node;
  const isAround = (column: Node): boolean =>
    childrenOf(column).startIndex <= head.startIndex && head.endIndex <= childrenOf(column).endIndex;
  const column = required(columns.findLast(isAround) ?? (columns.length === 1 && columns[0]));
  const attributes = required(soleNode(applicationOf(column, 2).args[0]!));
  return partsOf(attributes)
    .filter((one) => SPACING.test(`Element.${lastPart(one.firstNamedChild?.text ?? "")}`))
    .map(({ text }) => text);
}

/** Returns the place of the new element's call. */
export function wrapRows(place: Place): Place {
  const { module, head, recipe } = place;
  const { range } = applicationOf(head, recipe.kept.length);
  const named = (name: string): string => module.reference(name);
  const [element, attributes] =
    recipe.library === "elm-ui"
      ? [named("Element.column"), [...spacingsAround(place), `${named("Element.width")} ${named("Element.fill")}`]]
      : [named("Html.Styled.div"), [`${named("Html.Styled.Attributes.style")} "display" "contents"`]];
  const text = call(element, [`[ ${attributes.join(", ")} ]`, argument(module, range)]);
  const isWhole = range.first.id === range.last.id;
  const start = (isWhole ? outer(range.first) : range.first).startIndex;
  replaceExpression(module, range, `[ ${indented(text, 2)} ]`, "tightly");
  const wrapped = { ...place, recipe: { ...recipe, kept: [false, false] } };
  return afterChanges(wrapped, module.shifted(start) + "[ ".length);
}
