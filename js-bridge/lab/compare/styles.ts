/** The CSS that a tree brings along in its `<style>` tags. */
import type { ElmObject } from "../../agent/hooks/elm.ts";
import { isParent, sheetOf, type VirtualNode, walk } from "../run/virtual-dom.ts";

/**
 * The last value that each selector gives each property. It does not matter which tag a rule is in, or how often.
 * A rule is left out if its selector names a class that no element has.
 */
export function stylesOf(root: VirtualNode): Map<string, string> {
  const [sheets, classes] = [new Set<string>(), new Set<string>()];
  walk(root, (node) => {
    const sheet = sheetOf(node);
    if (sheet !== undefined) {
      // A sheet counts at the last place that it has.
      sheets.delete(sheet);
      sheets.add(sheet);
    }
    const names = isParent(node) ? [node.d["className"], (node.d["a3"] as ElmObject | undefined)?.["class"]] : [];
    for (const name of names) if (typeof name === "string") for (const one of name.split(" ")) classes.add(one);
  });
  const mayApply = (selector: string): boolean =>
    [...selector.replace(/:not\([^)]*\)/g, "").matchAll(/\.([a-z_-][\w-]*)/gi)].every(([, name]) => classes.has(name!));

  const styles = new Map<string, string>();
  for (const sheet of sheets) {
    // The selectors and at-rules that are open.
    const open: string[] = [];
    for (const [, text = "", end] of sheet.matchAll(/([^{};]*)([{};])/g)) {
      const colon = text.indexOf(":");
      if (end === "{") open.push(text.trim());
      else if (colon > 0 && open.at(-1)?.split(",").some(mayApply))
        styles.set([...open, text.slice(0, colon).trim()].join("{"), text.slice(colon + 1).trim());
      if (end === "}") open.pop();
    }
  }
  return styles;
}
