/** What some code can run, on any branch and through any function that it names. */
import type { CompiledFile, Unit } from "../../rewrite/code/compiled-file.ts";
import { endOf, type Node, startOf } from "../../rewrite/syntax.ts";

export const textOf = ({ text }: Unit, node: Node): string => text.slice(startOf(node), endOf(node));

const direct = new WeakMap<Unit, Unit[]>();

/** The Elm definitions that a text can reach. The kernel's are left out, since the runtime reaches all of it. */
export function reachOf(file: CompiledFile, text: string): Set<Unit> {
  const named = (names: string[]): Unit[] =>
    names.flatMap((name) => (name.startsWith("$") ? file.declarers(name) : []));
  const reached = new Set(named(file.namesUsedIn(text)));
  for (const unit of reached) {
    if (!direct.has(unit)) direct.set(unit, named(file.namesUsedBy(unit)));
    for (const more of direct.get(unit)!) reached.add(more);
  }
  return reached;
}
