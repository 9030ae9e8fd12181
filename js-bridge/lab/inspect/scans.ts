/** Functions that walk a collection, and are given a long one again and again. */
import type { Scan } from "../../protocol/evidence.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Recipe } from "../../protocol/results.ts";
import { freeIn } from "../../rewrite/code/bindings.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { callOf, fullNameOf } from "../../rewrite/code/calls.ts";
import { foldThatAppends, keysOfFilter } from "../../rewrite/code/loop-shapes.ts";
import { findAll, nameOf, type Node, soleResult, unwrapFunction } from "../../rewrite/syntax.ts";
import { type ElmObject, isObject } from "../../agent/hooks/elm.ts";
import { branchesOf, type Cons, isList, itemsOf, treeOf, unboxed } from "../../agent/hooks/values.ts";
import { hasIndex } from "../fixes/index-list.ts";
import { pathText } from "../fixes/inputs.ts";
import { isUnion } from "../fixes/union.ts";
import { callersOf, isInSort, otherCall, type Setting, type TracedSteps, sum } from "./traced-steps.ts";
import type { NotedCall } from "./trace.ts";

/** Their work grows with the list though their answer does not. */
const WALKS =
  /^(\(\+\+\)|List\.(member|length|drop|take|append|any|all|reverse|filter|filterMap|Extra\.(find\w*|getAt|elemIndex|last|notMember|count|remove)))$/;
/** These are scans only of a collection that keeps changing. Given the same one again, they are repeated calls. */
const REDOES = /^(List\.(sort\w*|sum|maximum|minimum)|(Array|Dict|Set)\.(fromList|size))$/;
/** In a loop these have real work for each pair, unless they leave nearly all items as they were. */
const MAPS = /^List\.(map|indexedMap)$/;
const MEASURED_CALLS = 24;

function callsItself(traced: TracedSteps, { head }: CallSite): boolean {
  const value = traced.setting.file.declarers(nameOf(head) ?? "")[0]?.value;
  return (
    value !== undefined &&
    findAll(value, (node) => node.type === "ContinueStatement" || nameOf(node) === nameOf(head)).length > 0
  );
}

/** Whether a point-free definition walks its list, as `find id = List.filter (has id) >> List.head` does. */
function composesWalk(traced: TracedSteps, { head }: CallSite): boolean {
  const value = traced.setting.file.declarers(nameOf(head) ?? "")[0]?.value;
  const fn = unwrapFunction(value);
  const outermost = callOf(fn ? soleResult(fn) : value);
  const isWalk = (node: Node): boolean => WALKS.test(fullNameOf(node) ?? "");
  if (!outermost) return false;
  if (isWalk(outermost.head)) return outermost.args.length === 1 && !fn;
  return /^Basics\.compose/.test(fullNameOf(outermost.head) ?? "") && findAll(outermost.node, isWalk).length > 0;
}

/** Whether a list is a copy of an older one with few changes. Lists of numbers or strings may begin alike by chance. */
export function isCopyOf(list: Cons, old: Cons): boolean {
  if (list.b === undefined || list.a !== old.a) return false;
  if (isObject(list.a)) return true;
  const [items, oldItems] = [itemsOf(list), itemsOf(old)];
  const length = Math.min(items.length, oldItems.length);
  let [front, back] = [0, 0];
  while (front < length && items[front] === oldItems[front]) front++;
  while (front + back < length && items.at(-1 - back) === oldItems.at(-1 - back)) back++;
  return length - front - back <= Math.max(1, LIMITS.searchKeeps * length);
}

/** The list that the call before was given or made, as it is, with an item more, or as a copy. */
function goesOn({ tracer }: Setting, list: Cons, before: NotedCall, at: number): boolean {
  const isGiven = [before.args[at], before.result].some((old) => old === list || old === list.b);
  // Lists that each turn has sorted for itself begin and end alike, though neither is made from the other.
  const isSorted = (one: unknown): boolean => {
    const { site, args = [] } = (tracer.origins.get(one as object) ?? {}) as Partial<NotedCall>;
    return site?.callee === "List.drop" ? isSorted(args[1]) : (site?.callee.startsWith("List.sort") ?? false);
  };
  if (!isGiven && isSorted(list)) return false;
  // One sort after the loop will do only if each turn goes on with what the one before has sorted.
  return (
    isGiven || isCopyOf(list, (before.site.callee.startsWith("List.sort") ? before.result : before.args[at]) as Cons)
  );
}

const isConstantAt = ({ unit, args }: CallSite, at: number): boolean =>
  args[at] !== undefined && freeIn(unit.bindings, args[at]).length === 0;

/** The call that has the loop in it is the nearest one above that is made far less often. */
function loopHolder(traced: TracedSteps, call: NotedCall): string {
  let [at, turn] = [call, call];
  while (at.parent && traced.countOf(at.site) > traced.countOf(call.site) / 4) [turn, at] = [at, at.parent];
  // With a helper such as `times n (\i -> …)`, the loop belongs to the caller that wrote its body.
  return at !== call && at.site.isOwn && turn.site.holder !== at.site.holder ? at.site.callee : at.site.holder;
}

export function keyTypeOf(values: unknown[]): string {
  if (values.every((value) => typeof value === "string")) return "String";
  if (values.every((value) => value instanceof String)) return "Char";
  return values.every((value) => Number.isInteger(value)) ? "Int" : "";
}

interface Walked {
  /** Which argument it is. */
  at: number;
  length: number;
  /** Whether the loop itself changes it. */
  grows: boolean;
}

/** How many of its list's items a call picked or changed. A walk that does neither gives 0. */
function touchedBy({ site, args, result }: NotedCall, at: number): number {
  if (!isList(result)) return 0;
  if (!MAPS.test(site.callee)) return site.isOwn || site.callee.includes("filter") ? itemsOf(result).length : 0;
  const before = itemsOf(args[at] as Cons);
  return itemsOf(result).filter((item, i) => item !== before[i]).length;
}

/** The collection that these calls walk again and again, if they do. */
function walkedBy(setting: Setting, site: CallSite, calls: NotedCall[]): Walked | undefined {
  const { callee, isOwn } = site;
  const isMeasured = (_: unknown, i: number): boolean => i % Math.ceil(calls.length / MEASURED_CALLS) === 0;
  const some = calls.filter(isMeasured);
  const mean = (amounts: number[]): number => sum(amounts, (amount) => amount) / amounts.length;
  const sized = (at: number, sizes: number[]): Walked => ({
    at,
    length: mean(sizes),
    grows: new Set(sizes).size > 1 || calls[1]!.args[at] === calls[0]!.result,
  });
  if (callee.endsWith(".size") && !isOwn)
    return sized(
      0,
      some.map(({ result }) => result as number),
    );

  if (isUnion(callee)) {
    const sizesOf = (i: number): number[] => some.map(({ args }) => branchesOf(treeOf(args[i])).length);
    const first = sized(0, sizesOf(0));
    return mean(sizesOf(1)) <= LIMITS.searchKeeps * first.length ? first : undefined;
  }

  const at = /^(\(\+\+\)|List\.append)$/.test(callee) ? 0 : calls.at(-1)!.args.findLastIndex(isList);
  if (!calls.every(({ args }) => isList(args[at]))) return undefined;
  const pairs = calls
    .slice(1)
    .map(({ args }, i) => [args[at] as Cons, calls[i]!] as const)
    .filter(isMeasured);
  const continued = pairs.filter(([list, before]) => goesOn(setting, list, before, at));
  if (continued.length < pairs.length / 2 && !(callee === "List.member" && isConstantAt(site, at))) return undefined;
  const walked = sized(
    at,
    some.map(({ args }) => itemsOf(args[at] as Cons).length),
  );
  if (/^List\.(take|drop)$/.test(callee))
    walked.length = Math.min(walked.length, mean(some.map(({ args }) => args[0] as number)));
  return mean(some.map((call) => touchedBy(call, at))) > LIMITS.searchKeeps * walked.length ? undefined : walked;
}

/** The calls of the app's functions that lead from a loop to a call in it, the outermost first. */
function routeFromLoop(traced: TracedSteps, call: NotedCall): CallSite[] {
  const inLoop = [...callersOf(call)].filter(({ site }) => traced.countOf(site) > traced.countOf(call.site) / 4);
  return inLoop.flatMap(({ site }) => (site.isOwn && !site.unit.bindings.of.has(site.head) ? [site] : [])).reverse();
}

/** The type of the keys by which a filter picks its items, as Elm writes it. Empty if they cannot be a `Dict`'s. */
function groupKeyOf(site: CallSite, items: unknown[]): string {
  const types = keysOfFilter(site).map(({ fields }) =>
    keyTypeOf(items.map((item) => fields.reduce((at, name) => (at as ElmObject)[name], item))),
  );
  if (types.includes("")) return "";
  return types.length > 1 ? `( ${types.join(", ")} )` : (types[0] ?? "");
}

/** The fix for a scan, and whether it can be timed. */
function cureOf(
  traced: TracedSteps,
  site: CallSite,
  calls: NotedCall[],
  { at, grows }: Walked,
): Partial<Recipe> & { treatable: boolean } {
  const { callee } = site;
  if (isUnion(callee)) return { edit: "union", treatable: true };
  if (callee === "(++)" && foldThatAppends(site)) return { edit: "cons", treatable: true };
  const items = isList(calls.at(-1)!.args[at]) ? itemsOf(calls.at(-1)!.args[at] as Cons) : [];
  // An index is of no use for a list that is made anew for each call.
  const isRemade = !grows && calls.slice(1).every(({ args }, i) => args[at] !== calls[i]!.args[at]);
  const groupKey = grows || isRemade ? "" : groupKeyOf(site, items);
  if (groupKey) {
    const others = routeFromLoop(traced, calls[0]!).map((one) => otherCall(one));
    return { edit: "group", keyType: groupKey, others, treatable: true };
  }
  const keyType = callee === "List.member" ? keyTypeOf(items) : "";
  const treatable = hasIndex(callee) && !isRemade && !(callee === "List.member" && isObject(unboxed(items[0])));
  if (keyType && !grows) return { edit: "set", keyType, treatable: treatable || isConstantAt(site, at) };
  return { edit: callee === "List.length" && !grows ? "hoist" : treatable ? "index" : "none", keyType, treatable };
}

export function* gatherScans(traced: TracedSteps, scans: Scan[]): Generator<void> {
  for (const site of traced.costly) {
    yield;
    const calls = traced.runsOf([site]).at(-1)!.after.sites.get(site)!.calls;
    const redoes = !site.isOwn && (REDOES.test(site.callee) || MAPS.test(site.callee));
    const isWalk = site.isOwn
      ? site.holder !== site.callee && (callsItself(traced, site) || composesWalk(traced, site))
      : redoes || WALKS.test(site.callee) || isUnion(site.callee);
    if (!isWalk || calls.length < LIMITS.leastScanCalls || typeof calls[0]!.result === "function") continue;
    const walked = walkedBy(traced.setting, site, calls);
    // A sort's keys are worked out again and again, and that is the cure's own finding.
    if (!walked || (redoes && (!walked.grows || isInSort(calls[0]!)))) continue;

    const { at, length, grows } = walked;
    const { treatable, ...cure } = cureOf(traced, site, calls, walked);
    const moved = site.args[at];
    const list = moved && pathText(site, moved);
    const guarded = moved !== undefined && !list && !traced.setting.hazards.isTotal(site.unit, moved);
    const candidate = traced.candidate(
      loopHolder(traced, calls[0]!),
      traced.recipeFor(site, { ...cure, guarded, kept: site.args.map(() => true), inputs: list ? [list] : [] }),
      traced.runsOf([site]),
      { treatable, removes: traced.callsOf(site) },
    );
    const givesList = isList(calls[0]!.result);
    scans.push({
      candidate,
      calls: traced.countOf(site),
      length,
      grows,
      givesList,
      isConstant: isConstantAt(site, at),
    });
  }
}
