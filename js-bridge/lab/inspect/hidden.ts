/** Views that were built for a part of the page that is not displayed, such as a closed menu. */
import type { Unused } from "../../protocol/evidence.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Recipe } from "../../protocol/results.ts";
import { classesOf, isPlainlyHidden } from "../fixes/hidden.ts";
import type { Slice } from "../run/pace.ts";
import type { PageAccess } from "../run/stage.ts";
import { isParent, isVirtualNode, type Parent, shown, type VirtualNode, walk } from "../run/virtual-dom.ts";
import { callersOf, hasAncestorIn, type TracedSteps } from "./traced-steps.ts";
import type { NotedCall } from "./trace.ts";

/** Reading an element's style is slow, and a smaller subtree costs nothing to build. */
const LEAST_NODES = 8;

/** Each hidden node, with the outermost element that hides it. */
type Hidden = Map<VirtualNode, Parent>;

function addHidden(root: VirtualNode, byClass: (classes: string) => boolean, hidden: Hidden): void {
  const hides = (element: Parent): boolean =>
    isPlainlyHidden(element) ||
    ((element.b ?? 0) >= LEAST_NODES && !!classesOf(element) && byClass(classesOf(element)!));
  walk(root, (node, parent) => {
    const hider = (parent && hidden.get(parent)) ?? (isParent(node) && hides(node) && node);
    if (hider) hidden.set(node, hider);
  });
}

/** Only a page can tell what a class does. */
export async function gatherHidden(
  traced: TracedSteps,
  page: PageAccess | undefined,
  slice: Slice,
  unused: Unused[],
): Promise<void> {
  const hiddenIn = async (byClass: (classes: string) => boolean): Promise<Hidden> => {
    const hidden: Hidden = new Map();
    for (const { after } of traced.runs) await slice(() => addHidden(after.output as VirtualNode, byClass, hidden));
    return hidden;
  };
  const asked = new Set<string>();
  const plainly = await hiddenIn((classes) => (asked.add(classes), false));
  const hiding = new Set(asked.size > 0 ? await page?.hiding([...asked]) : []);
  const hidden = hiding.size > 0 ? await hiddenIn((classes) => hiding.has(classes)) : plainly;
  await slice(() => nameMakers(traced, hidden, unused));
}

/** The fix at the one place that makes all the hiding elements, if `calls` give those, or are made for their children. */
function recipeAt(traced: TracedSteps, calls: NotedCall[], hidden: Hidden): Recipe | undefined {
  const { tracer, file } = traced.setting;
  const hiders = calls.map(({ result }) => hidden.get(shown(result as VirtualNode))!);
  const site = tracer.siteThatMade(hiders[0]);
  const isChild = (call: NotedCall, i: number): boolean =>
    call.result === hiders[i]
      ? tracer.siteThatMade(hiders[i]) === site
      : [...callersOf(call)].some((caller) => caller.site === site && caller.result === hiders[i]);
  if (!site || !/^Html\.[a-z]+$/.test(site.callee) || site.args.length < 2 || !calls.every(isChild)) return undefined;
  const inputs = [...new Set(hiders.filter((one) => !isPlainlyHidden(one)).map((one) => classesOf(one)!))];
  // A recipe is saved with the profile, so it may hold a class that the code has, but none that is made from data.
  const isInCode = (name: string): boolean => file.units.some(({ text }) => text.includes(name));
  if (!inputs.flatMap((classes) => classes.split(" ")).every(isInCode)) return undefined;
  return traced.recipeFor(site, { edit: "omit-hidden", inputs });
}

function nameMakers(traced: TracedSteps, hidden: Hidden, unused: Unused[]): void {
  const named = new Set<NotedCall>();
  for (const site of hidden.size > 0 ? traced.costly : []) {
    const calls = traced.callsOf(site);
    const removes = calls.filter(
      ({ result, parent }) => isVirtualNode(result) && hidden.has(shown(result)) && !hasAncestorIn(parent, named),
    );
    if (!site.isOwn || traced.shareOf(removes) < LIMITS.leastUnusedShare) continue;
    for (const call of removes) named.add(call);
    const recipe = recipeAt(traced, removes, hidden) ?? traced.recipeFor(site, {});
    const candidate = traced.candidate(site.callee, recipe, traced.runsOf([site]), { removes });
    unused.push({ candidate, made: calls.length, used: calls.length - removes.length, form: "hidden", name: "" });
  }
}
