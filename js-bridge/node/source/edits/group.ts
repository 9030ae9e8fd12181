/** Gives spliced rows an element of their own, so that one `lazy` can go around them. */
import { indented, lastPart } from "../module.ts";
import { afterChanges, fullApplication, type Place } from "../place.ts";
import { ancestorsOf, applicationOf, type Node, NotMechanical, outer, partsOf, required, soleNode } from "../syntax.ts";
import { namesDeclaredBy, referencesIn, variableAt } from "../variables.ts";
import { argument, call, replaceExpression } from "../writing.ts";

/** The attributes of the column that some code is in, or that its `let` value goes into. */
function attributesAround(holder: Node, inside: Node): Node[] {
  const references = referencesIn(holder);
  const columns = references.filter(({ text }) => lastPart(text) === "column").map(fullApplication);
  for (const around of ancestorsOf(inside)) {
    const column = columns.find(({ node }) => node.id === around.id);
    if (column) return partsOf(required(soleNode(required(column.args[0]))));
    if (around.type !== "value_declaration") continue;
    const [name] = namesDeclaredBy(around);
    const use = references.find((one) => one.text === name && variableAt(one)?.source.id === around.id);
    return attributesAround(holder, required(use));
  }
  throw new NotMechanical();
}

/** Returns the place of the new element's call. */
export function wrapRows(place: Place): Place {
  const { module, holder, head, recipe } = place;
  const { range } = applicationOf(head, recipe.kept.length);
  const named = (name: string): string => module.reference(name);
  const [element, attributes] =
    recipe.library === "elm-ui"
      ? [
          named("Element.column"),
          [
            ...recipe.spacings.map((i) => required(attributesAround(holder, head)[i]).text),
            `${named("Element.width")} ${named("Element.fill")}`,
          ],
        ]
      : [named("Html.Styled.div"), [`${named("Html.Styled.Attributes.style")} "display" "contents"`]];
  const text = call(element, [`[ ${attributes.join(", ")} ]`, argument(module, range)]);
  const isWhole = range.first.id === range.last.id;
  const start = (isWhole ? outer(range.first) : range.first).startIndex;
  replaceExpression(module, range, `[ ${indented(text, 2)} ]`, "tightly");
  const wrapped = { ...place, recipe: { ...recipe, kept: [false, false] } };
  return afterChanges(wrapped, module.shifted(start) + "[ ".length);
}
