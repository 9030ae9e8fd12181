/** Lazy views that ran for nothing, and what was new about their arguments. */
import type { LazyMiss } from "../../protocol/evidence.ts";
import type { ViewLibrary } from "../../protocol/results.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { callOf, fullNameOf, lazyArity } from "../../rewrite/code/calls.ts";
import { findAll, nameOf, type Node, soleResult, unwrapFunction } from "../../rewrite/syntax.ts";
import { type ElmObject, isObject } from "../hooks/elm.ts";
import { areEqual, isRecord, unboxed } from "../rerun/values.ts";
import { isVirtualNode, showTheSame, type VirtualNode } from "../rerun/virtual-dom.ts";
import { keepingEqual, lazyOn } from "../treat/reuse.ts";
import { describeInputs } from "./inputs.ts";
import { LEAST_SHARE, type Scene, sum } from "./scene.ts";
import type { NotedCall } from "./trace.ts";
import { unchangedAt } from "./unchanged.ts";

const BUDGET = { budget: 500_000 };
const BUT_FOR_FUNCTIONS = { ...BUDGET, opaqueIsEqual: true };

/** A miss, and the run of that view in the draw before. */
interface Pair {
  old: NotedCall;
  fresh: NotedCall;
}

export function libraryOfLazy({ callee }: CallSite): ViewLibrary {
  return callee.startsWith("Element.") ? "elm-ui" : callee.includes("Styled") ? "elm-css" : "html";
}

/** The function that `lazy` is given, looking through a partial application, a lambda or a `let`. */
export function lazyViewOf(site: CallSite): string {
  let node: Node | undefined = site.args[0];
  for (const passed = new Set<Node>(); node && !passed.has(node);) {
    passed.add(node);
    const name = fullNameOf(node);
    if (name) return name;
    const local = site.unit.bindings.of.get(node);
    const fn = unwrapFunction(local?.init ?? node);
    if (local?.init && fn) return `${site.holder}.${local.name}`;
    node = fn
      ? findAll(soleResult(fn) ?? fn, (one) => nameOf(one)?.startsWith("$author$project$") === true)[0]
      : (local?.init ?? callOf(node)?.head);
  }
  return site.holder;
}

/** Rows are paired by their places if all missed, and otherwise by an argument that only the two share. */
function pairsAt(scene: Scene, site: CallSite): Pair[] {
  return scene.runsOf([site]).flatMap(({ before, after }) => {
    const [olds, { bodies }] = [before?.sites.get(site)?.bodies ?? [], after.sites.get(site)!];
    if (olds.length === bodies.length) return bodies.map((fresh, i) => ({ old: olds[i]!, fresh }));
    const byLast = new Map(olds.map((old) => [old.args.at(-1), old]));
    return bodies.flatMap((fresh) =>
      byLast.has(fresh.args.at(-1)) ? [{ old: byLast.get(fresh.args.at(-1))!, fresh }] : [],
    );
  });
}

type Explanation = Pick<LazyMiss, "argument" | "field" | "novelty" | "maker" | "madeIn">;

function explain(scene: Scene, { old, fresh }: Pair): Explanation {
  const { file, tracer } = scene.setting;
  const argument = Math.max(
    0,
    fresh.args.findIndex((value, i) => value !== old.args[i]),
  );
  const [was, value] = [old.args[argument], fresh.args[argument]];
  const fields =
    isRecord(value) && isRecord(was)
      ? Object.keys(value).filter((key) => unboxed(value[key]) !== unboxed(was[key]))
      : [];
  const changed = fields.find(
    (key) => !areEqual((value as ElmObject)[key], (was as ElmObject)[key], BUT_FOR_FUNCTIONS),
  );
  const field = changed ?? fields[0];
  const place = { argument, field: file.manifest.mode === "optimize" ? "" : (field ?? "") };
  if (changed !== undefined) return { ...place, novelty: "unread-field", maker: "", madeIn: "" };

  const novel = field === undefined ? value : (value as ElmObject)[field];
  const origin = isObject(novel) || typeof novel === "function" ? tracer.origins.get(novel) : undefined;
  if (!origin) return { ...place, novelty: "built", maker: "", madeIn: "" };
  if ("form" in origin) {
    const constructor = origin.form === "built" ? fullNameOf(callOf(origin.node)!.head) : undefined;
    return { ...place, novelty: origin.form, maker: constructor ?? "", madeIn: origin.holder };
  }
  // `visible = List.filter isShown` has no call in it to be seen.
  const inner = callOf(file.declarers(nameOf(origin.site.head) ?? "")[0]?.value)?.head;
  const through = origin.site.isOwn && inner && fullNameOf(inner) ? ` (${fullNameOf(inner)!})` : "";
  return {
    ...place,
    novelty: typeof novel === "function" ? "partial" : "built",
    maker: origin.site.callee + through,
    madeIn: origin.site.holder,
  };
}

export function* gatherLazyMisses(scene: Scene, misses: LazyMiss[]): Generator<void> {
  for (const site of scene.costly.filter(({ head }) => lazyArity(head) > 0)) {
    yield;
    const pairs = pairsAt(scene, site).filter(({ old, fresh }) => fresh.args.some((value, i) => value !== old.args[i]));
    const unchanged = pairs.length > 0 ? unchangedAt(scene, site) : undefined;
    const bodies = sum(scene.runs, ({ after }) => after.sites.get(site)?.bodies.length ?? 0);
    // The misses that `lazy` on other inputs would not have, or else those on equal arguments.
    const avoidable = unchanged ? Math.min(pairs.length, bodies - (unchanged.calls - unchanged.hits.length)) : 0;
    const equal = avoidable > 0 ? [] : pairs.filter(({ old, fresh }) => areEqual(old.args, fresh.args, BUDGET));
    const isRedrawn = ({ old, fresh }: Pair): boolean =>
      areEqual(old.args, fresh.args, BUT_FOR_FUNCTIONS) &&
      isVirtualNode(old.result) &&
      showTheSame(old.result, fresh.result as VirtualNode);
    const needless = avoidable > 0 ? pairs.slice(-avoidable) : equal.length > 0 ? equal : pairs.filter(isRedrawn);
    const removes = needless.map(({ fresh }) => fresh);
    if (needless.length === 0 || scene.shareOf(removes) < LEAST_SHARE) continue;

    const library = libraryOfLazy(site);
    const inputs = avoidable > 0 ? unchanged!.inputs : undefined;
    const treatment = inputs
      ? lazyOn(site, inputs, scene.makersFor(library))
      : equal.length > 0
        ? keepingEqual(site)
        : undefined;
    const recipe = scene.recipeFor(site, { library, ...(inputs && { edit: "lazy", ...describeInputs(site, inputs) }) });
    const runs = scene.runsOf([site]).filter(({ before }) => before);
    // With other inputs, the making of the new argument goes too.
    const subject = scene.subject(lazyViewOf(site), recipe, runs, {
      treatment,
      removes: inputs ? [...removes, ...unchanged!.hits] : removes,
    });
    misses.push({
      subject,
      calls: scene.countOf(site),
      needless: needless.length / runs.length,
      ...explain(scene, needless[0]!),
    });
  }
}
