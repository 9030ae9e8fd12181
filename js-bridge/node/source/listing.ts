/** An Elm file for the Source panel: its lines, and the functions, lambdas, branches and calls in it. */
import type { Listing, ListingRequest, SourcePlace } from "../../protocol/source.ts";
import { functionsIn } from "./outline.ts";
import { findPlace, fullApplication } from "./place.ts";
import { ancestorsOf, type Node, type Range, rangeOf } from "./syntax.ts";
import type { Workspace } from "./workspace.ts";

type Extent = Pick<SourcePlace, "kind"> & Partial<SourcePlace> & { start: number; end: number; head: Node };

const extent = (kind: SourcePlace["kind"], head: Node, { first, last }: Range = rangeOf(head)): Extent => ({
  kind,
  head,
  start: first.startIndex,
  end: last.endIndex,
});

/** Whether reaching the outer one is sure to reach the inner one. */
function followsFrom(outer: Extent, inner: Extent): boolean {
  const between = [...ancestorsOf(inner.head)].filter(({ startIndex }) => startIndex > outer.start);
  return between.every(({ type }) => type !== "if_else_expr");
}

export function listingOf(workspace: Workspace, request: ListingRequest): Listing {
  const module = workspace.module(request.module);
  if (!module) return { module: request.module, file: "", lines: [], places: [] };
  const calls = request.calls.flatMap((recipe, call) => {
    const head = recipe.holder.startsWith(`${module.name}.`) ? findPlace(workspace, recipe)?.head : undefined;
    if (!head) return [];
    const range = head.type === "value_expr" ? fullApplication(head).range : rangeOf(head.parent!.parent!);
    return { ...extent("call", head, range), call, once: !recipe.eachItem };
  });
  const extents: Extent[] = [
    ...functionsIn(module.root).map(({ name, node }) => ({
      ...extent("function", node),
      name: `${module.name}.${name}`,
    })),
    ...module.root.descendantsOfType("anonymous_function_expr").map((node) => extent("lambda", node)),
    ...module.root.descendantsOfType("case_of_branch").map((node) => extent("branch", node)),
    ...calls,
  ].sort((a, b) => a.start - b.start || b.end - a.end);

  const open: number[] = [];
  const places = extents.map((one, i): SourcePlace => {
    while (open.length > 0 && extents[open.at(-1)!]!.end < one.end) open.pop();
    const parent = open.at(-1) ?? -1;
    open.push(i);
    const { kind, name = "", call = -1, head } = one;
    const once = one.once === true && parent >= 0 && followsFrom(extents[parent]!, one);
    return { kind, line: head.startPosition.row + 1, parent, name, call, once };
  });
  return { module: module.name, file: module.file, lines: module.text.split("\n"), places };
}
