/** The treatment that gives keys to the rows of a view. */
import type { AnyFunction, Scope } from "../../protocol/hooks.ts";
import type { Binding } from "../../rewrite/code/bindings.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { Edits } from "../../rewrite/edits.ts";
import { findAll, type Node } from "../../rewrite/syntax.ts";
import { isObject } from "../hooks/elm.ts";
import type { Treatment } from "../rerun/treatment.ts";
import { type Cons, isList, itemsOf } from "../rerun/values.ts";
import type { ViewMakers } from "../rerun/view-libraries.ts";
import { isVirtualNode, Kind } from "../rerun/virtual-dom.ts";
import { redirector, type Replacement } from "./callees.ts";

/** A call that makes one row for the item in `variable`. Without that, it is a `List.map` that makes them all. */
export interface RowMaker {
  site: CallSite;
  variable?: Binding;
}

/** The children of an element without keys. Those of elm-ui and elm-css are the last argument of the call that made it. */
export function rowsOf(args: unknown[], view: unknown): unknown[] {
  if (isVirtualNode(view)) return view.$ === Kind.Element ? view.e : [];
  const last = args.at(-1);
  return isList(last) ? itemsOf(last) : [];
}

/** `parent` makes the element that holds the rows. */
export function keying(
  makers: RowMaker[],
  parent: CallSite,
  keyOf: (item: unknown) => string,
  makersFor: (scope: Scope) => ViewMakers,
): Treatment {
  const callers = [parent, ...makers.flatMap(({ site, variable }) => (variable ? [] : [site]))];
  return {
    changesPatches: true,
    texts(helper) {
      const before = new Map<Node, string>(callers.map(({ head }, i) => [head, `${helper}.callee(${i},`]));
      for (const { site, variable } of makers) if (variable) before.set(site.node, `${helper}.row(${variable.name},`);
      return new Map(
        [parent, ...makers.map(({ site }) => site)].map(({ unit }) => {
          const edits = new Edits();
          for (const node of findAll(unit.root, (one) => before.has(one))) edits.wrap(node, before.get(node)!, ")");
          return [unit, edits.apply(unit.text)];
        }),
      );
    },
    start(scope) {
      const { keyed } = makersFor(scope);
      const keys = new WeakMap<object, string>();
      const row: AnyFunction = (item, view) => {
        if (isObject(view)) keys.set(view, keyOf(item));
        return view;
      };
      const noteKeys: Replacement = (args, original) => {
        const rows = original(args) as Cons;
        const items = itemsOf(args[1] as Cons);
        itemsOf(rows).forEach((view, i) => row(items[i], view));
        return rows;
      };
      const useKeys: Replacement = (args, original) => {
        const view = original(args);
        // Several rows of one item, and those of none, are told apart by their order.
        const counts = new Map<string, number>();
        const numbered = (key = ""): string => `${counts.set(key, (counts.get(key) ?? 0) + 1).get(key)!} ${key}`;
        return keyed(
          view,
          rowsOf(args, view).map((one) => numbered(keys.get(one as object))),
        );
      };
      return { helper: { ...redirector(callers, [useKeys, ...callers.slice(1).map(() => noteKeys)]), row } };
    },
  };
}
