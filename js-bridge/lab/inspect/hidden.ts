/** Views that were built for a part of the page that is not displayed, such as a closed menu. */
import type { Unused } from "../../protocol/evidence.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { type Facts, isParent, isVirtualNode, type Parent, shown, type VirtualNode, walk } from "../run/virtual-dom.ts";
import { hasAncestorIn, type TracedSteps } from "./traced-steps.ts";
import type { NotedCall } from "./trace.ts";

/** Reading an element's style is slow, and a smaller subtree costs nothing to build. */
const LEAST_NODES = 8;

/** Whether the page displays none of the elements that have just these classes, if it has any. */
function isHiddenByClass(classes: string): boolean {
  const elements = [...document.getElementsByClassName(classes)].filter(({ className }) => className === classes);
  return elements.length > 0 && elements.every((element) => getComputedStyle(element).display === "none");
}

function hiddenNodesIn(root: VirtualNode, byClass: (classes: string) => boolean): Set<VirtualNode> {
  const hides = ({ d: facts, b: size = 0 }: Parent): boolean => {
    const [styles, attributes] = [facts["a1"], facts["a3"]] as (Facts | undefined)[];
    const classes = facts["className"] ?? attributes?.["class"];
    if (facts["hidden"] === true || attributes?.["hidden"] !== undefined) return true;
    return styles?.["display"] === "none" || (size >= LEAST_NODES && typeof classes === "string" && byClass(classes));
  };
  const hidden = new Set<VirtualNode>();
  walk(root, (node, parent) => {
    if ((parent !== undefined && hidden.has(parent)) || (isParent(node) && hides(node))) hidden.add(node);
  });
  return hidden;
}

/** Only a page can tell what a class does. */
export function* gatherHidden(traced: TracedSteps, hasPage: boolean, unused: Unused[]): Generator<void> {
  const known = new Map<string, boolean>();
  const byClass = (classes: string): boolean =>
    hasPage && (known.get(classes) ?? known.set(classes, isHiddenByClass(classes)).get(classes)!);
  const hidden = new Set<VirtualNode>();
  for (const { after } of traced.runs) {
    for (const node of hiddenNodesIn(after.output as VirtualNode, byClass)) hidden.add(node);
    yield;
  }
  const named = new Set<NotedCall>();
  for (const site of hidden.size > 0 ? traced.costly : []) {
    const calls = traced.callsOf(site);
    const removes = calls.filter(
      ({ result, parent }) => isVirtualNode(result) && hidden.has(shown(result)) && !hasAncestorIn(parent, named),
    );
    if (!site.isOwn || traced.shareOf(removes) < LIMITS.leastUnusedShare) continue;
    for (const call of removes) named.add(call);
    const candidate = traced.candidate(site.callee, traced.recipeFor(site, {}), traced.runsOf([site]), { removes });
    unused.push({ candidate, made: calls.length, used: calls.length - removes.length, form: "hidden", name: "" });
  }
}
