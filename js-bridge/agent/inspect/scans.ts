/** Functions that walk a list, and are given the same long one again and again. */
import type { Scan } from "../../protocol/evidence.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { findAll, nameOf } from "../../rewrite/syntax.ts";
import { isObject } from "../hooks/elm.ts";
import { type Cons, isList, itemsOf, unboxed } from "../rerun/values.ts";
import { hasIndex, indexing } from "../treat/lists.ts";
import { pathText } from "./inputs.ts";
import { type Scene, sum } from "./scene.ts";
import type { NotedCall } from "./trace.ts";

/** Their work grows with the list though their answer does not. `List.map` in a loop has real work for each pair. */
const WALKS =
  /^(\(\+\+\)|List\.(member|length|drop|take|append|any|all|reverse|filter|filterMap|Extra\.(find\w*|getAt|elemIndex|last|notMember|count|remove)))$/;
const LEAST_CALLS = 16;
const MEASURED_CALLS = 24;
/** A filter that keeps more than this share is not a search. */
const SEARCH_KEEPS = 0.2;

function callsItself(scene: Scene, { head }: CallSite): boolean {
  const value = scene.setting.file.declarers(nameOf(head) ?? "")[0]?.value;
  return (
    value !== undefined &&
    findAll(value, (node) => node.type === "ContinueStatement" || nameOf(node) === nameOf(head)).length > 0
  );
}

/** The same list, the one that the call before made, or one that has gained an item in front. */
function goesOn(list: Cons, before: NotedCall, at: number): boolean {
  return (
    [list, list.b].includes(before.args[at] as Cons) ||
    list === before.result ||
    (list.b !== undefined && list.a === (before.args[at] as Cons).a)
  );
}

/** The call that has the loop in it is the nearest one above that is made far less often. */
function loopHolder(scene: Scene, call: NotedCall): string {
  let at = call;
  while (at.parent && scene.countOf(at.site) > scene.countOf(call.site) / 4) at = at.parent;
  const isLoop = at !== call && at.site.isOwn && callsItself(scene, at.site);
  return isLoop ? at.site.callee : at.site.holder;
}

export function keyTypeOf(values: unknown[]): string {
  if (values.every((value) => typeof value === "string")) return "String";
  return values.every((value) => Number.isInteger(value)) ? "Int" : "";
}

export function* gatherScans(scene: Scene, scans: Scan[]): Generator<void> {
  for (const site of scene.costly) {
    yield;
    const calls = scene.runsOf([site]).at(-1)!.after.sites.get(site)!.calls;
    const isWalk = site.isOwn ? site.holder !== site.callee && callsItself(scene, site) : WALKS.test(site.callee);
    if (!isWalk || calls.length < LEAST_CALLS || typeof calls[0]!.result === "function") continue;
    const at = /^(\(\+\+\)|List\.append)$/.test(site.callee) ? 0 : calls.at(-1)!.args.findLastIndex(isList);
    if (!calls.every(({ args }) => isList(args[at]))) continue;
    if (calls.slice(1).filter(({ args }, i) => goesOn(args[at] as Cons, calls[i]!, at)).length < calls.length / 2)
      continue;

    const some = calls.filter((_, i) => i % Math.ceil(calls.length / MEASURED_CALLS) === 0);
    const meanLength = (listOf: (call: NotedCall) => unknown): number =>
      sum(some, (call) => itemsOf(listOf(call) as Cons).length) / some.length;
    const walked = /^List\.(take|drop)$/.test(site.callee)
      ? sum(some, ({ args }) => args[0] as number) / some.length
      : Infinity;
    const length = Math.min(
      walked,
      meanLength(({ args }) => args[at]),
    );
    const keepsMany =
      (site.isOwn || site.callee.includes("filter")) &&
      isList(some[0]!.result) &&
      meanLength(({ result }) => result) > SEARCH_KEEPS * length;
    if (keepsMany) continue;

    const isMember = site.callee === "List.member";
    const items = itemsOf(some.at(-1)!.args[at] as Cons);
    const isFixed = calls.every(({ args }) => args[at] === calls[0]!.args[at]);
    const keyType = isMember ? keyTypeOf(items) : "";
    const edit = isFixed && keyType ? "set" : isFixed && site.callee === "List.length" ? "hoist" : "none";
    const list = site.args[at] && pathText(site, site.args[at]);
    const isIndexed = hasIndex(site.callee) && !(isMember && isObject(unboxed(items[0])));
    const subject = scene.subject(
      loopHolder(scene, calls[0]!),
      scene.recipeFor(site, { edit, keyType, inputs: list ? [list] : [] }),
      scene.runsOf([site]),
      { treatment: isIndexed ? indexing(site) : undefined, removes: scene.callsOf(site) },
    );
    scans.push({ subject, calls: scene.countOf(site), length });
  }
}
