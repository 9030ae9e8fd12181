/** Treatments for whole draws: leaving out one that nothing needs, sheets that are there already, and what is out of view. */
import type { ElmFunction } from "../../protocol/hooks.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { apply2, applyAll, curry, type ElmObject, isObject } from "../../agent/hooks/elm.ts";
import type { Treatment } from "../run/treatment.ts";
import { areEqual, type Cons, itemsOf } from "../../agent/hooks/values.ts";
import {
  childrenOf,
  isParent,
  Kind,
  NOTHING,
  type Parent,
  sheetOf,
  type VirtualNode,
  withChildren,
} from "../run/virtual-dom.ts";
import { redirected, redirector, type Replacement } from "./callees.ts";

/** A model that takes longer than this to compare counts as changed. */
export const MODEL_BUDGET = { budget: 20_000 };

/** After only such messages, and with an equal model, the view is the one that is shown. Elm then has nothing to diff. */
export function droppingDraws(isIdle: (msg: unknown) => boolean): Treatment {
  interface Memory {
    shown?: { model: unknown; view: unknown } | undefined;
  }
  return {
    splices: () => [],
    start() {
      let memory: Memory = {};
      let onlyIdle = true;
      return {
        beginStep: (last) => (memory = { ...(last as Memory | undefined) }),
        wrap: ({ update, view, ...rest }) => ({
          ...rest,
          update: curry(2, (msg, model) => {
            onlyIdle &&= isIdle(msg);
            return apply2(update, msg, model);
          }),
          view(model) {
            const { shown } = memory;
            memory.shown = {
              model,
              view: shown && onlyIdle && areEqual(shown.model, model, MODEL_BUDGET) ? shown.view : view!(model),
            };
            onlyIdle = true;
            return memory.shown.view;
          },
        }),
      };
    },
  };
}

/** Lazy nodes are left alone. If one lost its sheet and was then skipped, nothing would bring that sheet back. */
function mapSheets(node: VirtualNode, keep: (sheet: string) => boolean): VirtualNode {
  if (node.$ === Kind.Tagger) {
    const k = mapSheets(node.k, keep);
    return { ...node, k, b: 1 + (k.b ?? 0) };
  }
  if (!isParent(node)) return node;
  const sheet = sheetOf(node);
  if (sheet !== undefined) return keep(sheet) ? node : NOTHING;
  return withChildren(
    node,
    childrenOf(node).map((child) => mapSheets(child, keep)),
  );
}

/** The last copy of a sheet decides its place in the cascade. Of several in a row, the first does as well, and moves less. */
function withoutRepeatedSheets(roots: VirtualNode[]): VirtualNode[] {
  const sheets: string[] = [];
  for (const root of roots) mapSheets(root, (sheet) => sheets.push(sheet) > 0);
  const places = new Map<string, number>();
  sheets.forEach((sheet, i) => sheet !== sheets[i - 1] && places.set(sheet, i));
  let place = 0;
  return roots.map((root) => mapSheets(root, (sheet) => places.get(sheet) === place++));
}

export function sharingSheets(): Treatment {
  return {
    changesPatches: true,
    splices: () => [],
    start: (scope) => ({
      wrap: (parts) => ({
        ...parts,
        view(model) {
          const result = parts.view!(model) as ElmObject;
          if ("$" in result) return withoutRepeatedSheets([result as VirtualNode])[0];
          const body = Object.keys(result).find((key) => isObject(result[key]))!;
          const nodes = withoutRepeatedSheets(itemsOf(result[body] as Cons) as VirtualNode[]);
          return { ...result, [body]: (scope["_List_fromArray"] as ElmFunction)(nodes) };
        },
      }),
    }),
  };
}

/** `lazy f a` becomes `f a`. */
export function withoutLazy(site: CallSite): Treatment {
  return {
    changesPatches: true,
    splices: (helper) => redirected([site], helper),
    start: () => ({ helper: redirector([site], [([fn, ...args]) => applyAll(fn as ElmFunction, args)]) }),
  };
}

/** The browser skips the elements that a site makes, while they are out of view. */
export function containing(site: CallSite, height: number): Treatment {
  const hints = { "content-visibility": "auto", "contain-intrinsic-size": `auto ${height}px` };
  const hinted: Replacement = (args, original) => {
    const node = original(args) as Parent;
    node.d["a1"] = { ...hints, ...(node.d["a1"] as object | undefined) };
    return node;
  };
  return {
    changesPatches: true,
    changesPainting: true,
    splices: (helper) => redirected([site], helper),
    start: () => ({ helper: redirector([site], [hinted]) }),
  };
}
