/** The CSS that a tree brings along in its `<style>` tags. It does not matter which tag a rule is in, or how often. */

/** Sheets that were parsed longer ago than this many others are parsed again. */
const MAX_KNOWN = 4096;

interface Declaration {
  selectors: string[];
  /** The at-rules and selectors around it, and its property. */
  key: string;
  property: string;
  value: string;
}

export interface StyleMismatch {
  selector: string;
  property: string;
  left: string | undefined;
  right: string | undefined;
}

function declarationsIn(sheet: string): Declaration[] {
  const declarations: Declaration[] = [];
  // The selectors and at-rules that are open.
  const open: string[] = [];
  for (const [, text = "", end] of sheet.matchAll(/([^{};]*)([{};])/g)) {
    const colon = text.indexOf(":");
    if (end === "{") open.push(text.trim());
    else if (colon > 0 && open.length > 0) {
      const [property, value] = [text.slice(0, colon).trim(), text.slice(colon + 1).trim()];
      declarations.push({ selectors: open.at(-1)!.split(","), key: [...open, property].join("{"), property, value });
    }
    if (end === "}") open.pop();
  }
  return declarations;
}

export class Styles {
  private readonly known = new Map<string, Declaration[]>();

  /** Compares the last value that each selector gives each property, unless it names a class that no element has. */
  firstMismatch(left: string[], right: string[], classesInUse: () => Iterable<string>): StyleMismatch | undefined {
    if (left.length === right.length && left.every((sheet, i) => sheet === right[i])) return undefined;
    let classes: Set<string> | undefined;
    const mayApply = (selector: string): boolean =>
      [...selector.replace(/:not\([^)]*\)/g, "").matchAll(/\.([a-z_-][\w-]*)/gi)].every(([, name]) =>
        (classes ??= new Set([...classesInUse()].flatMap((names) => names.split(" ")))).has(name!),
      );
    const [these, those] = [this.lastOf(left), this.lastOf(right)];
    for (const all of [these, those]) {
      for (const { key, selectors, property } of all.values()) {
        const [a, b] = [these.get(key)?.value, those.get(key)?.value];
        const selector = a === b ? undefined : selectors.find(mayApply);
        if (selector !== undefined) return { selector, property, left: a, right: b };
      }
    }
    return undefined;
  }

  private lastOf(sheets: string[]): Map<string, Declaration> {
    if (this.known.size > MAX_KNOWN) this.known.clear();
    const last = new Map<string, Declaration>();
    for (const sheet of [...new Set(sheets.toReversed())].reverse()) {
      if (!this.known.has(sheet)) this.known.set(sheet, declarationsIn(sheet));
      for (const declaration of this.known.get(sheet)!) last.set(declaration.key, declaration);
    }
    return last;
  }
}
