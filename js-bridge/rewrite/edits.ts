import { endOf, type Node, startOf } from "./syntax.ts";

/** What a definition's probes depend on outside it: the number that they start from, and which of them are brief. */
export interface Placement {
  first: number;
  brief: boolean[];
}

export type Text = string | ((placement: Placement) => string);

/** The edits of a definition that has moved by `shift`. */
interface Adopted {
  edits: Edits;
  shift: number;
  placement: Placement;
}

/** The edited text from the first insertion to the last, and the `length` of what it replaces. */
interface Extent {
  placement: Placement;
  text: string;
  length: number;
}

interface Insertion {
  at: number;
  /** Orders insertions at one offset: closers first, innermost first, then openers, outermost first. */
  rank: number;
  text: Text | Adopted;
}

const NO_PROBES: Placement = { first: 0, brief: [] };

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
  wrap(node: Node, before: Text, after: Text): void {
    this.wrapRange(startOf(node), endOf(node), before, after);
  }

  wrapRange(start: number, end: number, before: Text, after: Text): void {
    this.insert(start, before);
    this.insertions.push({ at: end, rank: -this.insertions.length, text: after });
  }

  /** Puts statements at the top of a block. */
  prepend(block: Node, statements: Text): void {
    this.insert(startOf(block) + 1, statements);
  }

  /** Takes in a definition's finished edits. Nothing else may be inserted between them. */
  adopt(edits: Edits, shift: number, placement: Placement): void {
    if (!edits.latest) edits.insertions.sort(byPlace);
    const head = edits.insertions[0];
    if (head) this.insertions.push({ at: head.at + shift, rank: Infinity, text: { edits, shift, placement } });
  }

  forEach(use: (at: number, text: string) => void, shift = 0, placement = NO_PROBES): void {
    for (const { at, text } of this.insertions.sort(byPlace)) {
      if (typeof text === "object") text.edits.forEach(use, text.shift, text.placement);
      else use(at + shift, typeof text === "string" ? text : text(placement));
    }
  }

  apply(source: string, from = 0, to = source.length): string {
    this.insertions.sort(byPlace);
    return this.edited(source, from, to, 0, NO_PROBES);
  }

  private edited(source: string, from: number, to: number, shift: number, placement: Placement): string {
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
        parts.push(typeof text === "string" ? text : text(placement));
      }
    }
    parts.push(source.slice(copied, to));
    return parts.join("");
  }

  private editedExtent(source: string, { shift, placement }: Adopted): Extent {
    const { latest } = this;
    if (
      latest?.placement.first === placement.first &&
      latest.placement.brief.every((is, i) => is === placement.brief[i])
    )
      return latest;
    const [from, to] = [this.insertions[0]!.at + shift, this.insertions.at(-1)!.at + shift];
    return (this.latest = { placement, text: this.edited(source, from, to, shift, placement), length: to - from });
  }
}
