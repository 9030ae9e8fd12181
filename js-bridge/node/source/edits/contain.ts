/** Lets the browser skip an element while it is out of view. */
import type { Place } from "../place.ts";
import { applicationOf, partsOf, soleNode } from "../syntax.ts";
import { argument, bracketed } from "../writing.ts";

export function contain({ module, head, recipe }: Place): void {
  const [attributes] = applicationOf(head, 2).args;
  const style = module.reference("Html.Attributes.style");
  const added = [`${style} "content-visibility" "auto"`, `${style} "contain-intrinsic-size" "auto ${recipe.height}px"`];
  const list = soleNode(attributes!);
  if (list?.type !== "list_expr")
    return module.replace(attributes!, bracketed([...added, argument(module, attributes!)].join(" :: ")));
  const last = partsOf(list).at(-1);
  const separator = list.text.includes("\n") ? `\n${" ".repeat(module.columnOf(list))}, ` : ", ";
  if (last) module.insert(last.endIndex, added.map((one) => separator + one).join(""));
  else module.replace(attributes!, `[ ${added.join(", ")} ]`);
}
