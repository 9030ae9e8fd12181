/**
 * Remembers definitions by their text, so that after an edit only those that changed are parsed.
 * The compiler starts each on a line of its own, and the parser has confirmed the extent of each
 * that is remembered.
 */
import type { Definition } from "./definition.ts";
import { type Cut, endOf, type Node, startOf } from "./syntax.ts";

const START = "\nvar $";

export interface Placed {
  definition: Definition;
  /** How far it has moved since it was made. */
  shift: number;
}

/** For one file and one choice of modules. */
export class DefinitionCache {
  private known = new Map<string, { text: string; at: number; definition: Definition }>();

  /** The source without the known definitions, where they were cut out, and those definitions with their starts. */
  skim(source: string): { skeleton: string; cuts: Cut[]; placed: (Placed & { at: number })[] } {
    const previous = this.known;
    const placed: (Placed & { at: number })[] = [];
    const cuts: Cut[] = [];
    let skeleton = "";
    let copied = 0;
    this.known = new Map();
    for (let at = source.indexOf(START) + 1; at > 0 && previous.size > 0;) {
      const entry = previous.get(source.slice(at + "var ".length, source.indexOf(" ", at + "var ".length)));
      const end = at + (entry?.text.length ?? 0);
      const text = source.slice(at, end);
      if (entry?.text === text) {
        // A slice keeps its whole source alive, so it had better be of the latest.
        entry.text = text;
        if (at > copied + 1 || cuts.length === 0) skeleton += source.slice(copied, at);
        else cuts.pop();
        cuts.push({ at: skeleton.length, missing: end - skeleton.length });
        copied = end;
        placed.push({ definition: entry.definition, shift: at - entry.at, at });
        this.known.set(entry.definition.identifier, entry);
      }
      at = source.indexOf(START, Math.max(at, copied)) + 1;
    }
    return { skeleton: skeleton + source.slice(copied), cuts, placed };
  }

  remember(source: string, statement: Node, definition: Definition): void {
    const at = startOf(statement);
    const text = source.slice(at, endOf(statement));
    if (source.startsWith(START, at - 1) && text.endsWith(";"))
      this.known.set(definition.identifier, { text, at, definition });
  }
}
