/** Loops whose cure is mechanical: a filter by a key, and a fold that adds to the end of a list. */
import { findAll, type FunctionNode, nameOf, type Node, soleResult, unwrapFunction } from "../syntax.ts";
import { freeIn, functionAround } from "./bindings.ts";
import type { CallSite } from "./call-sites.ts";
import { type Call, callOf, callTaking, fullNameOf, pathOf } from "./calls.ts";

/** A tuple has at most three parts. */
const MAX_KEYS = 3;

const conjunctsOf = (test: Node): Node[] =>
  test.type === "LogicalExpression" && test.operator === "&&" ? [test.left, test.right].flatMap(conjunctsOf) : [test];

/** For `List.filter (\b -> b.room == place.room && …)`, the fields of an item, and the paths that they must equal. */
export function keysOfFilter({ unit, callee, args }: CallSite): { fields: string[]; wanted: Node }[] {
  const fn = callee === "List.filter" && args.length === 2 ? unwrapFunction(args[0]) : undefined;
  const [test, item] = [fn && soleResult(fn), fn && unit.bindings.of.get(fn.params[0]!)];
  const isOfItem = (node: Node): boolean => unit.bindings.of.get(pathOf(node).base) === item;
  const isFixed = (node: Node): boolean =>
    pathOf(node).base.type === "Identifier" && !freeIn(unit.bindings, node).includes(item!);
  const keys = (test ? conjunctsOf(test) : []).flatMap((one) => {
    const sides = nameOf(callOf(one)?.head) === "_Utils_eq" ? callOf(one)!.args : [];
    const [own, wanted] = [sides.find(isOfItem), sides.find(isFixed)];
    return own && wanted ? [{ fields: pathOf(own).fields, wanted }] : [];
  });
  return keys.slice(0, MAX_KEYS);
}

/** For `List.foldl (\x acc -> acc ++ [ … ]) start xs`, the fold and all its `++`. Nothing else may look at `acc`. */
export function foldThatAppends({ unit: { bindings }, node }: CallSite): { fold: Call; appends: Call[] } | undefined {
  const fn: FunctionNode | undefined = functionAround(bindings, node);
  const { call: fold, index } = (fn && callTaking(bindings, bindings.parentOf.get(fn)!)) ?? {};
  const list = fn?.params.length === 2 ? bindings.of.get(fn.params[1]!) : undefined;
  if (!list || !fold || index !== 0 || fullNameOf(fold.head) !== "List.foldl") return undefined;
  if (fold.args.length !== 3) return undefined;

  const branchesOf = (one: Node): Node[] =>
    one.type === "ConditionalExpression" ? [one.consequent, one.alternate].flatMap(branchesOf) : [one];
  const returns = findAll(fn!.body, (one) => one.type === "ReturnStatement" && nearestFunction(one) === fn);
  function nearestFunction(one: Node): Node | undefined {
    const parent = bindings.parentOf.get(one);
    return !parent || parent.type === "FunctionExpression" ? parent : nearestFunction(parent);
  }
  const results = returns.flatMap((one) =>
    one.type === "ReturnStatement" && one.argument ? branchesOf(one.argument) : [],
  );
  const appends = results.flatMap((one) => {
    const call = callOf(one);
    const added = callOf(call?.args[1]);
    const items = nameOf(added?.head) === "_List_fromArray" ? added!.args[0] : undefined;
    const isOne = items?.type === "ArrayExpression" && items.elements.length === 1;
    return isOne && nameOf(call!.head) === "_Utils_ap" && bindings.of.get(call!.args[0]!) === list ? [call!] : [];
  });
  const kept = results.filter((one) => bindings.of.get(one) === list);
  const isAll = appends.length + kept.length === results.length && results.length === list.uses.length;
  return isAll && appends.some((one) => one.node === node) ? { fold, appends } : undefined;
}
