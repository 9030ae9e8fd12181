import { endOf, type Node, startOf } from "./syntax.ts";

interface Insertion {
  at: number;
  /** Orders insertions at one offset: closers first, innermost first, then openers, outermost first. */
  rank: number;
  text: string;
}

/** Insertions into a source text. None holds a line break, so every line keeps its number. */
export class Edits {
  private readonly insertions: Insertion[] = [];

  insert(at: number, text: string): void {
    this.insertions.push({ at, rank: this.insertions.length + 1, text });
  }

  /** Outer nodes must be wrapped before inner ones. */
  wrap(node: Node, before: string, after: string): void {
    this.wrapRange(startOf(node), endOf(node), before, after);
  }

  wrapRange(start: number, end: number, before: string, after: string): void {
    this.insert(start, before);
    this.insertions.push({ at: end, rank: -this.insertions.length, text: after });
  }

  /** Puts statements at the top of a block. */
  prepend(block: Node, statements: string): void {
    this.insert(startOf(block) + 1, statements);
  }

  apply(source: string, from: number, to: number): string {
    let text = "";
    let copied = from;
    for (const insertion of this.insertions.sort((a, b) => a.at - b.at || a.rank - b.rank)) {
      text += source.slice(copied, insertion.at) + insertion.text;
      copied = insertion.at;
    }
    return text + source.slice(copied, to);
  }
}
