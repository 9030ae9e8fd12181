import { endOf, type Node, startOf } from "./syntax.ts";

/** A text that holds a probe's number is a function of the number that its definition's probes start from. */
export type Text = string | ((first: number) => string);

interface Insertion {
  at: number;
  /** Orders insertions at one offset: closers first, innermost first, then openers, outermost first. */
  rank: number;
  text: Text;
}

const byPlace = (a: Insertion, b: Insertion): number => a.at - b.at || a.rank - b.rank;

/** Insertions into a source text. None holds a line break, so every line keeps its number. */
export class Edits {
  private readonly insertions: Insertion[] = [];

  insert(at: number, text: Text): void {
    this.insertions.push({ at, rank: this.insertions.length + 1, text });
  }

  /** Outer nodes must be wrapped before inner ones. */
  wrap(node: Node, before: Text, after: string): void {
    this.wrapRange(startOf(node), endOf(node), before, after);
  }

  wrapRange(start: number, end: number, before: Text, after: string): void {
    this.insert(start, before);
    this.insertions.push({ at: end, rank: -this.insertions.length, text: after });
  }

  /** Puts statements at the top of a block. */
  prepend(block: Node, statements: Text): void {
    this.insert(startOf(block) + 1, statements);
  }

  /** Takes in the edits of a definition that has moved by `shift`, and whose probes start from `first`. */
  adopt(other: Edits, shift: number, first: number): void {
    for (const { at, rank, text } of other.insertions.sort(byPlace)) {
      this.insertions.push({ at: at + shift, rank, text: typeof text === "string" ? text : text(first) });
    }
  }

  forEach(use: (at: number, text: string) => void): void {
    for (const { at, text } of this.insertions.sort(byPlace)) use(at, typeof text === "string" ? text : text(0));
  }

  apply(source: string, from = 0, to = source.length): string {
    let result = "";
    let copied = from;
    this.forEach((at, text) => {
      result += source.slice(copied, at) + text;
      copied = at;
    });
    return result + source.slice(copied, to);
  }
}
