/** Views that were built for a part of the page that is not displayed, such as a closed menu. */
import type { Unused } from "../../protocol/evidence.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Slice } from "../run/pace.ts";
import type { PageAccess } from "../run/stage.ts";
import { type Facts, isParent, isVirtualNode, type Parent, shown, type VirtualNode, walk } from "../run/virtual-dom.ts";
import { hasAncestorIn, type TracedSteps } from "./traced-steps.ts";
import type { NotedCall } from "./trace.ts";

/** Reading an element's style is slow, and a smaller subtree costs nothing to build. */
const LEAST_NODES = 8;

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
export async function gatherHidden(
  traced: TracedSteps,
  page: PageAccess | undefined,
  slice: Slice,
  unused: Unused[],
): Promise<void> {
  const hiddenIn = async (byClass: (classes: string) => boolean): Promise<Set<VirtualNode>> => {
    const hidden = new Set<VirtualNode>();
    for (const { after } of traced.runs)
      await slice(() => hiddenNodesIn(after.output as VirtualNode, byClass).forEach((node) => hidden.add(node)));
    return hidden;
  };
  const asked = new Set<string>();
  const plainly = await hiddenIn((classes) => (asked.add(classes), false));
  const hiding = new Set(asked.size > 0 ? await page?.hiding([...asked]) : []);
  const hidden = hiding.size > 0 ? await hiddenIn((classes) => hiding.has(classes)) : plainly;
  await slice(() => nameMakers(traced, hidden, unused));
}

function nameMakers(traced: TracedSteps, hidden: Set<VirtualNode>, unused: Unused[]): void {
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
