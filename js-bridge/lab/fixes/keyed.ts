/** The treatment that gives keys to the rows of a view. They are the keys that the patch gives, duplicates and all. */
import { type ElmObject, isObject } from "../../agent/hooks/elm.ts";
import { type Cons, isList, itemsOf, unboxed } from "../../agent/hooks/values.ts";
import type { AnyFunction, Scope } from "../../protocol/hooks.ts";
import type { Recipe } from "../../protocol/results.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import type { CompiledFile } from "../../rewrite/code/compiled-file.ts";
import { Edits } from "../../rewrite/edits.ts";
import { endOf, findAll, nameOf, type Node, startOf } from "../../rewrite/syntax.ts";
import { splicesOf, type Treatment } from "../run/treatment.ts";
import { childrenOf, isVirtualNode, Kind, type Parent, withChildren } from "../run/virtual-dom.ts";
import { redirector, type Replacement } from "./callees.ts";

/** The children of an element without keys. Those of elm-ui and elm-css are the last argument of the call that made it. */
export function rowsOf(args: unknown[], view: unknown): unknown[] {
  if (isVirtualNode(view)) return view.$ === Kind.Element ? view.e : [];
  const last = args.at(-1);
  return isList(last) ? itemsOf(last) : [];
}

export const keyAt = (item: unknown, path: string[]): unknown =>
  unboxed(path.reduce((value, field) => (value as ElmObject | undefined)?.[field], item));

/** An item that has nothing to tell it by gets a number the first time that it is seen. */
function textKeys(path: string[]): (item: unknown) => string {
  const numbers = new WeakMap<object, number>();
  let next = 0;
  return (item) => {
    const key = keyAt(item, path);
    if (isObject(key) && !numbers.has(key)) numbers.set(key, next++);
    return String(isObject(key) ? numbers.get(key) : key);
  };
}

/**
 * `Element.Keyed.column` is `Element.column` with other children, and is in a build only if the app uses it. It has to
 * be elm-ui that places the keys, since it drops `Element.none` and adds children for `inFront`.
 */
function keyedElmUi(file: CompiledFile, { head }: CallSite): string {
  const { text, value } = file.declarers(nameOf(head)!)[0]!;
  return text.slice(startOf(value!), endOf(value!)).replace("$Internal$Model$Unkeyed", "$Internal$Model$Keyed");
}

/** Makes the call with a key for each row. */
function withKeys({ library }: Recipe, scope: Scope, keysOf: (rows: unknown[]) => string[]): Replacement {
  const { _List_fromArray: listOf, _Utils_Tuple2: pair } = scope as Record<string, AnyFunction>;
  const paired = (list: unknown): unknown => {
    const rows = itemsOf(list as Cons);
    return listOf!(keysOf(rows).map((key, i) => pair!(key, rows[i])));
  };
  return (args, original) => {
    if (library === "elm-ui") return original([...args.slice(0, -1), paired(args.at(-1))]);
    const view = original(args) as ElmObject;
    const isPlain = library === "html" ? view["$"] === Kind.Element : view["$"] === "Node" || view["$"] === 0;
    if (!isPlain) return view;
    if (library === "elm-css") return { ...view, $: view["$"] === 0 ? 2 : "KeyedNode", c: paired(view["c"]) };
    const rows = childrenOf(view as Parent);
    return withChildren(view as Parent, rows, keysOf(rows));
  };
}

/**
 * `parent` makes the element that holds the rows. Each of `makers` is a `List.map` that makes many rows or, if the
 * recipe gives it a variable, a call that makes one row for the item in that.
 */
export function keying(file: CompiledFile, parent: CallSite, makers: CallSite[], recipe: Recipe): Treatment {
  const variables = recipe.others.map(({ variable }) => variable);
  const callers = [parent, ...makers.filter((_, i) => !variables[i])];
  return {
    changesPatches: true,
    splices(helper) {
      const around = new Map<Node, [string, string]>(
        callers.map(({ head }, i) => [head, [`${helper}.callee(${i},`, ")"]]),
      );
      if (recipe.library === "elm-ui")
        around.set(parent.head, [`${helper}.callee(0,(`, `,${keyedElmUi(file, parent)}))`]);
      makers.forEach(({ node }, i) => variables[i] && around.set(node, [`${helper}.row(${i},${variables[i]},`, ")"]));
      return [...new Set([parent, ...makers].map(({ unit }) => unit))].flatMap((unit) => {
        const edits = new Edits();
        for (const node of findAll(unit.root, (one) => around.has(one))) edits.wrap(node, ...around.get(node)!);
        return splicesOf(unit, edits);
      });
    },
    start(scope) {
      const keyOf = textKeys(recipe.keyPath);
      const keys = new WeakMap<object, string>();
      const note = (view: unknown, key: string): unknown => {
        // A constant such as `Element.none` can be the row of many items, so it is copied for each.
        const own = isObject(view) && keys.has(view) ? { ...view } : view;
        if (isObject(own)) keys.set(own, key);
        return own;
      };
      // An item may have several rows, each from its own call.
      const row: AnyFunction = (maker, item, view) => note(view, `${keyOf(item)} ${maker as number}`);
      const noteKeys: Replacement = (args, original) => {
        const items = itemsOf(args[1] as Cons);
        const rows = itemsOf(original(args) as Cons).map((view, i) => note(view, keyOf(items[i])));
        return (scope["_List_fromArray"] as AnyFunction)(rows);
      };
      const keysOf = (rows: unknown[]): string[] => {
        let fixed = 0;
        return rows.map((one) => keys.get(one as object) ?? `fixed row ${++fixed}`);
      };
      const replacements = [withKeys(recipe, scope, keysOf), ...callers.slice(1).map(() => noteKeys)];
      return { helper: { ...redirector(callers, replacements), row } };
    },
  };
}
