/** The treatment for a `union` whose first argument is the large one. Elm inserts all of that into the second. */
import { type Branch, branchesOf, isBranch, treeOf } from "../../agent/hooks/values.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import type { Treatment } from "../run/treatment.ts";
import { redirected, redirector, type Replacement } from "./callees.ts";

type Compare = (left: unknown, right: unknown) => number;

export const isUnion = (callee: string): boolean => callee === "Set.union" || callee === "Dict.union";

function holds(dict: unknown, key: unknown, compare: Compare): boolean {
  if (!isBranch(dict)) return false;
  const order = compare(key, dict.b);
  return order === 0 || holds(order < 0 ? dict.d : dict.e, key, compare);
}

/** A `Dict` of just this node's entry. */
function soleEntry(node: Branch): Branch {
  let empty: object = node;
  while (isBranch(empty)) empty = empty.d;
  return { ...node, d: empty, e: empty };
}

export function unitingIntoFirst(site: CallSite): Treatment {
  return {
    splices: (helper) => redirected([site], helper),
    start(scope) {
      const swapped: Replacement = ([large, small], union) => union([small, large]);
      // Where both have a key, the first one's value must stay.
      const inserted: Replacement = ([large, small], union) =>
        branchesOf(treeOf(small))
          .filter((node) => !holds(large, node.b, scope["_Utils_cmp"] as Compare))
          .reduce((all, node) => union([soleEntry(node), all]), large);
      return { helper: redirector([site], [site.callee === "Set.union" ? swapped : inserted]) };
    },
  };
}
