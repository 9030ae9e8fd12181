/**
 * elm-safe-virtual-dom cannot compare two trees without changing the DOM. So in a copy its nodes get the fields that
 * elm/virtual-dom gives them, and a plain comparison stands in for its diff. That one makes no patches.
 */
import type { CompiledFile, Unit } from "../../rewrite/code/compiled-file.ts";
import { areEqual, BUT_FOR_FUNCTIONS } from "../../agent/hooks/values.ts";
import { childrenOf, isParent, Kind, type VirtualNode } from "./virtual-dom.ts";

export const DIFF = "$$diff";

/** The fields of each kind of node, by the variables that they are made from. */
const FIELDS: Record<string, Record<string, string>> = {
  _VirtualDom_text: { string: "a" },
  _VirtualDom_nodeNS: { tag: "c", _VirtualDom_organizeFacts: "d", kids: "e", namespace: "f" },
  _VirtualDom_keyedNodeNS: { tag: "c", _VirtualDom_organizeFacts: "d", kids: "e", namespace: "f" },
  _VirtualDom_custom: { _VirtualDom_organizeFacts: "d", model: "g", render: "h", diff: "i" },
  _VirtualDom_map: { tagger: "j", node: "k" },
  _VirtualDom_thunk: { refs: "l", thunk: "m", undefined: "k" },
};

export function plainKernel(file: CompiledFile): Map<Unit, string> {
  const texts = new Map(file.declarers("_VirtualDom_diff").map((unit) => [unit, `var _VirtualDom_diff=${DIFF};`]));
  for (const [name, fields] of Object.entries(FIELDS)) {
    const rename = (_field: string, key: string, value: string): string =>
      `${fields[value] ?? (key === "$" ? key : `_${key}`)}: ${value}`;
    for (const unit of file.declarers(name)) texts.set(unit, unit.text.replace(/(?<=[{,]\s*)([\w$]+): (\w+)/g, rename));
  }
  return texts;
}

/** Runs just the lazy views that the real one would, and looks at what it would. */
export function compareTrees(before: VirtualNode, after: VirtualNode): undefined {
  if (before === after) return;
  if (before.$ === Kind.Thunk && after.$ === Kind.Thunk) {
    const isHit = before.l.length === after.l.length && before.l.every((ref, i) => ref === after.l[i]);
    return compareTrees(before.k!, (after.k = isHit ? before.k! : after.m()));
  }
  if (before.$ === Kind.Tagger || before.$ === Kind.Thunk) return compareTrees(before.k!, after);
  if (after.$ === Kind.Tagger) return compareTrees(before, after.k);
  if (!isParent(before) || !isParent(after) || before.c !== after.c) return;
  areEqual(before.d, after.d, BUT_FOR_FUNCTIONS);
  const others = childrenOf(before);
  const byKey = new Map(before.$ === Kind.Keyed ? before.e.map(({ a, b }) => [a, b]) : []);
  for (const [i, child] of childrenOf(after).entries()) {
    const other = byKey.size > 0 && after.$ === Kind.Keyed ? byKey.get(after.e[i]!.a) : others[i];
    if (other) compareTrees(other, child);
  }
}
