/** The many like elements that fill a large page, which the browser could skip while they are out of view. */
import type { Tree } from "../../protocol/evidence.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { type Copy, Rerun } from "../run/copy.ts";
import { Instrumenter } from "../run/instrumenter.ts";
import { inSlices, type Slice } from "../run/pace.ts";
import type { Staging } from "../run/staging.ts";
import {
  childrenOf,
  isParent,
  NOTHING,
  type Parent,
  shown,
  type VirtualNode,
  withChildren,
} from "../run/virtual-dom.ts";
import { type Run, sum, type TracedSteps } from "./traced-steps.ts";
import { Tracer } from "./trace.ts";
import { censusOf } from "./trees.ts";

/** Containment does nothing to a table's rows or to inline elements. */
const BLOCK = /^(div|li|ul|ol|dl|section|article|p|pre|details|figure|blockquote|fieldset|form|a|label)$/;
/** If one block holds more of them all, the blocks inside it are better. */
const MOST_IN_ONE = 0.25;

/** A shorter page has too little that is out of view. */
const LEAST_SCREENS = 4;

/** Their usual height is told from so many. */
const MAX_MEASURED = 9;

interface Means {
  copy: Copy;
  slice: Slice;
  staging: Staging;
}

interface Block {
  node: Parent;
  /** The places of it and its ancestors among their siblings. */
  path: number[];
  nodes: number;
}

/** The outermost elements of one tag and one depth that are many, and hold most of the page. */
function blocksIn(root: VirtualNode): Block[] {
  const levels: Map<string, Block[]>[] = [];
  const visit = (at: VirtualNode, path: number[]): number => {
    const node = shown(at);
    if (!isParent(node)) return 1;
    const nodes = childrenOf(node).reduce((all, child, i) => all + visit(child, [...path, i]), 1);
    const level = (levels[path.length] ??= new Map());
    if (BLOCK.test(node.c) && !node.f)
      (level.get(node.c) ?? level.set(node.c, []).get(node.c)!).push({ node, path, nodes });
    return nodes;
  };
  const all = visit(root, []);
  const fills = (blocks: Block[]): boolean => {
    const held = sum(blocks, ({ nodes }) => nodes);
    return (
      blocks.length >= LIMITS.leastBlocks && held >= all / 2 && blocks.every(({ nodes }) => nodes <= MOST_IN_ONE * held)
    );
  };
  return all < LIMITS.largeDomNodes ? [] : (levels.flatMap((level) => [...level.values()]).find(fills) ?? []);
}

const middleOf = <T>(items: T[]): T => items[items.length >> 1]!;

/** The tree with some of its blocks, each still in its place. */
function keeping(root: VirtualNode, blocks: Block[], kept: Block[]): VirtualNode {
  const dropped = new Set(blocks.filter((block) => !kept.includes(block)).map(({ path }) => path.join()));
  const visit = (at: VirtualNode, path: number[]): VirtualNode => {
    const node = shown(at);
    if (path.length === blocks[0]!.path.length) return dropped.has(path.join()) ? NOTHING : node;
    if (!isParent(node)) return node;
    const children = childrenOf(node).map((child, i) => visit(child, [...path, i]));
    return withChildren(node, children);
  };
  return visit(root, []);
}

/** The call that makes them. They may have been made when the script loaded, or by a lazy view that has not run since. */
async function makerOf(
  { setting }: TracedSteps,
  run: Run,
  { node }: Block,
  means: Means,
): Promise<CallSite | undefined> {
  const { copy, slice } = means;
  const known = setting.tracer.siteThatMade(node);
  if (known) return known;
  const names = [...setting.file.ownDefinitions()].flatMap(([name, { text }]) =>
    text.includes(`$Html$${node.c},`) ? [name] : [],
  );
  const instrumenter = await inSlices(slice, Instrumenter.ofCalls(copy, names));
  const tracer = new Tracer(instrumenter, copy.spent);
  const draw = (): unknown => new Rerun(copy.treated(instrumenter.tellingOfCalls(tracer)), run.step).check();
  return slice(() => tracer.siteThatMade(middleOf(blocksIn(tracer.trace(draw).output as VirtualNode)).node));
}

export async function gatherBlocks(traced: TracedSteps, means: Means, trees: Tree[]): Promise<void> {
  const { slice, staging } = means;
  const found: { run: Run; blocks: Block[] }[] = [];
  for (const run of traced.runs)
    found.push({ run, blocks: await slice(() => blocksIn(run.after.output as VirtualNode)) });
  const { run, blocks } = found.sort((a, b) => b.blocks.length - a.blocks.length)[0]!;
  if (blocks.length === 0) return;

  const tree = run.after.output as VirtualNode;
  const [first, stride] = [blocks.length >> 1, Math.ceil(blocks.length / MAX_MEASURED)];
  const measured = async (some: Block[]): Promise<{ heights: number[]; screen: number } | undefined> => {
    const [inert] = (await staging.prepare(await slice(() => keeping(tree, blocks, some)))) ?? [];
    return (
      inert &&
      staging.page.heightsOf(
        inert,
        some.map(({ path }) => path),
      )
    );
  };
  const { heights = [0], screen = Infinity } =
    (await measured(blocks.filter((_, i) => i % stride === 0))) ?? (await measured([blocks[first]!])) ?? {};
  const height = Math.round(middleOf(heights.sort((a, b) => a - b)));
  const site = height * blocks.length >= LEAST_SCREENS * screen && (await makerOf(traced, run, blocks[first]!, means));
  if (!site || !/^Html\.[a-z]+$/.test(site.callee) || site.args.length !== 2) return;

  const { nodes, splitTexts } = await slice(() => censusOf(run, tree));
  const candidate = traced.candidate(site.holder, traced.recipeFor(site, { edit: "contain", height }), traced.runs, {
    removes: [],
  });
  trees.push({ candidate, nodes, rows: blocks.length, inList: sum(blocks, (block) => block.nodes), splitTexts });
}
