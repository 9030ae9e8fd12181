/** Whether two versions show the same. A proof reads their virtual DOM for that, and a tape's player their nodes. */
import type { Difference } from "../../protocol/evidence.ts";
import { areSame } from "./same-values.ts";

export interface TreeReader<N> {
  /** Nothing for a node that is no element. */
  tagOf(node: N): string | undefined;
  /** All that it shows but for its children. That of a text is `{ text }`. */
  factsOf(node: N): Record<string, unknown>;
  childrenOf(node: N): N[];
  isEmptyText(node: N): boolean;
  /** Whether these are known to be alike, with all that is in them. */
  areSettled?(left: N, right: N): boolean;
  /** Any further way in which two nodes with the same facts differ. */
  differenceOf?(left: N, right: N): Difference;
}

/** Two nodes at one place. Where only one version has a node there, they are its parents, and `extra` is that one. */
export interface Mismatch<N> {
  difference: Difference;
  left: N;
  right: N;
  fact?: string;
  extra?: { left: N } | { right: N };
}

/** Leaves out sheets, the wrapper that elm-ui or elm-css puts around one, and empty text. */
function visibleIn<N>(reader: TreeReader<N>, parent: N): N[] {
  return reader.childrenOf(parent).filter((node) => {
    const tag = reader.tagOf(node);
    if (tag === undefined) return !reader.isEmptyText(node);
    const inner = reader.childrenOf(node);
    return tag !== "style" && !(inner.length === 1 && reader.tagOf(inner[0]!) === "style");
  });
}

function differingFact(these: Record<string, unknown>, those: Record<string, unknown>): string | undefined {
  for (const key in these) if (these[key] !== those[key] && !areSame(these[key], those[key])) return key;
  for (const key in those) if (!(key in these) && those[key] !== undefined) return key;
  return undefined;
}

/** The first in the document's order. */
export function firstMismatch<N>(reader: TreeReader<N>, leftRoot: N, rightRoot: N): Mismatch<N> | undefined {
  const pending: Omit<Mismatch<N>, "difference">[] = [{ left: leftRoot, right: rightRoot }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { left, right } = next;
    if (next.extra || reader.tagOf(left) !== reader.tagOf(right)) return { difference: "dom", ...next };
    if (reader.areSettled?.(left, right)) continue;
    const fact = differingFact(reader.factsOf(left), reader.factsOf(right));
    if (fact !== undefined) return { difference: "dom", left, right, fact };
    const difference = reader.differenceOf?.(left, right) ?? "none";
    if (difference !== "none") return { difference, left, right };
    const [these, those] = [visibleIn(reader, left), visibleIn(reader, right)];
    const shared = Math.min(these.length, those.length);
    if (these.length > shared) pending.push({ left, right, extra: { left: these[shared]! } });
    if (those.length > shared) pending.push({ left, right, extra: { right: those[shared]! } });
    for (let i = shared; i-- > 0;) pending.push({ left: these[i]!, right: those[i]! });
  }
  return undefined;
}
