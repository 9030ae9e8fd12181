/** What a draw's whole tree holds: its style sheets, its nodes and its longest list. */
import type { Sheets, Tree } from "../../protocol/evidence.ts";
import { lazyArity } from "../../rewrite/code/calls.ts";
import { childrenOf, isParent, Kind, type Parent, sheetOf, type VirtualNode, walk } from "../run/virtual-dom.ts";
import { lazyViewOf, libraryOfLazy } from "./lazy-misses.ts";
import { rowsIn } from "./rows.ts";
import { NO_RECIPE, type Run, type TracedSteps } from "./traced-steps.ts";

interface Census {
  run: Run;
  nodes: number;
  splitTexts: number;
  longest: Parent | undefined;
  sheets: { text: string; node: VirtualNode; parent: Parent | undefined }[];
}

export function censusOf(run: Run, root: VirtualNode): Census {
  const census: Census = { run, nodes: 0, splitTexts: 0, longest: undefined, sheets: [] };
  walk(root, (node, parent) => {
    census.nodes++;
    const text = sheetOf(node);
    if (text !== undefined) census.sheets.push({ text, node, parent });
    const children = isParent(node) ? childrenOf(node) : [];
    census.splitTexts += children.filter(({ $ }, i) => $ === Kind.Text && children[i - 1]?.$ === Kind.Text).length;
    if (isParent(node) && node.e.length > (census.longest?.e.length ?? 0)) census.longest = node;
  });
  return census;
}

function sheetsOf(traced: TracedSteps, { run, sheets }: Census, other: Census | undefined): Sheets | undefined {
  const lazy = [...run.after.sites].find(
    ([site, { count }]) => lazyArity(site.head) > 0 && libraryOfLazy(site) !== "html" && count >= sheets.length / 2,
  )?.[0];
  const middle = sheets[sheets.length >> 1];
  const site =
    lazy ?? traced.setting.tracer.siteThatMade(middle?.parent) ?? traced.setting.tracer.siteThatMade(middle?.node);
  if (!site || sheets.length < 2) return undefined;
  const [texts, others] = [sheets, other?.sheets ?? []].map((all) => new Set(all.map(({ text }) => text)));
  const edit = texts!.size <= sheets.length / 2 ? "share-sheets" : "none";
  const recipe = traced.recipeFor(site, lazy ? { edit: "unlazy", library: libraryOfLazy(lazy) } : { edit });
  const hazard = traced.setting.hazards.of(site, recipe, false);
  return {
    candidate: traced.candidate(lazy ? lazyViewOf(lazy) : site.holder, recipe, [run], { hazard, removes: [] }),
    tags: sheets.length,
    distinct: texts!.size,
    novel: [...texts!].filter((text) => !others!.has(text)).length,
    fromLazy: lazy !== undefined,
  };
}

function treeOf(traced: TracedSteps, { run, nodes, longest, splitTexts }: Census): Tree | undefined {
  if (!longest) return undefined;
  // elm-ui and elm-css make the node later, with a sheet among its children.
  const site =
    traced.setting.tracer.siteThatMade(longest) ??
    rowsIn(traced, run.after).find(({ rows }) => Math.abs(rows.length - longest.e.length) <= 2)?.call.site;
  const recipe = site ? traced.recipeFor(site, {}) : { ...NO_RECIPE, callee: "view" };
  const candidate = traced.candidate(site?.holder ?? `${run.step.path}.view`, recipe, [run], {
    removes: [],
  });
  return { candidate, nodes, rows: longest.e.length, inList: censusOf(run, longest).nodes, splitTexts };
}

export function* gatherTrees(traced: TracedSteps, allSheets: Sheets[], trees: Tree[]): Generator<void> {
  const censuses: Census[] = [];
  for (const run of traced.runs) {
    censuses.push(censusOf(run, run.after.output as VirtualNode));
    yield;
  }
  const most = (amount: (census: Census) => number): Census => censuses.toSorted((a, b) => amount(b) - amount(a))[0]!;
  const fullest = most((census) => census.sheets.length);
  const sheets = sheetsOf(
    traced,
    fullest,
    censuses.find((census) => census !== fullest),
  );
  const tree = treeOf(
    traced,
    most((census) => census.nodes),
  );
  if (sheets) allSheets.push(sheets);
  if (tree) trees.push(tree);
}
