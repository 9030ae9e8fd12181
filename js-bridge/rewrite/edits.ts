import { endOf, type Node, startOf } from "./syntax.ts";

/** A text that holds a probe's number is a function of the number that its definition's probes start from. */
export type Text = string | ((first: number) => string);

/** The edits of a definition that has moved by `shift`, and whose probes start from `first`. */
interface Adopted {
  edits: Edits;
  shift: number;
  first: number;
}

/** The edited text from the first insertion to the last, and the `length` of what it replaces. */
interface Extent {
  first: number;
  text: string;
  length: number;
}

interface Insertion {
  at: number;
  /** Orders insertions at one offset: closers first, innermost first, then openers, outermost first. */
  rank: number;
  text: Text | Adopted;
}

const byPlace = (a: Insertion, b: Insertion): number => a.at - b.at || a.rank - b.rank;

/** Insertions into a source text. None holds a line break, so every line keeps its number. */
export class Edits {
  private readonly insertions: Insertion[] = [];
  /** As it was when last adopted. */
  private latest: Extent | undefined;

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

  /** Takes in a definition's finished edits. Nothing else may be inserted between them. */
  adopt(edits: Edits, shift: number, first: number): void {
    if (!edits.latest) edits.insertions.sort(byPlace);
    const head = edits.insertions[0];
    if (head) this.insertions.push({ at: head.at + shift, rank: Infinity, text: { edits, shift, first } });
  }

  forEach(use: (at: number, text: string) => void, shift = 0, first = 0): void {
    for (const { at, text } of this.insertions.sort(byPlace)) {
      if (typeof text === "object") text.edits.forEach(use, text.shift, text.first);
      else use(at + shift, typeof text === "string" ? text : text(first));
    }
  }

  apply(source: string, from = 0, to = source.length): string {
    this.insertions.sort(byPlace);
    return this.edited(source, from, to, 0, 0);
  }

  private edited(source: string, from: number, to: number, shift: number, first: number): string {
    const parts: string[] = [];
    let copied = from;
    for (const { at, text } of this.insertions) {
      parts.push(source.slice(copied, at + shift));
      copied = at + shift;
      if (typeof text === "object") {
        const whole = text.edits.editedExtent(source, text);
        parts.push(whole.text);
        copied += whole.length;
      } else {
        parts.push(typeof text === "string" ? text : text(first));
      }
    }
    parts.push(source.slice(copied, to));
    return parts.join("");
  }

  private editedExtent(source: string, { shift, first }: Adopted): Extent {
    if (this.latest?.first === first) return this.latest;
    const [from, to] = [this.insertions[0]!.at + shift, this.insertions.at(-1)!.at + shift];
    return (this.latest = { first, text: this.edited(source, from, to, shift, first), length: to - from });
  }
}
