/** Lazy views that ran for nothing, and what was new about their arguments. */
import type { LazyMiss } from "../../protocol/evidence.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { ViewLibrary } from "../../protocol/results.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { callOf, fullNameOf, lazyArity } from "../../rewrite/code/calls.ts";
import { findAll, nameOf, type Node, soleResult, unwrapFunction } from "../../rewrite/syntax.ts";
import { type ElmObject, isObject } from "../../agent/hooks/elm.ts";
import { areEqual, BUT_FOR_FUNCTIONS, isRecord, unboxed } from "../../agent/hooks/values.ts";
import { isVirtualNode } from "../run/virtual-dom.ts";
import { describeInputs } from "../fixes/inputs.ts";
import { type TracedSteps, sum } from "./traced-steps.ts";
import type { NotedCall } from "./trace.ts";
import { unchangedAt } from "./unchanged.ts";

const BUDGET = { budget: 500_000 };
const AS_DATA = { ...BUDGET, ...BUT_FOR_FUNCTIONS };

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
function pairsAt(traced: TracedSteps, site: CallSite): Pair[] {
  return traced.runsOf([site]).flatMap(({ before, after }) => {
    const [olds, { bodies }] = [before?.sites.get(site)?.bodies ?? [], after.sites.get(site)!];
    if (olds.length === bodies.length) return bodies.map((fresh, i) => ({ old: olds[i]!, fresh }));
    const byLast = new Map(olds.map((old) => [old.args.at(-1), old]));
    return bodies.flatMap((fresh) =>
      byLast.has(fresh.args.at(-1)) ? [{ old: byLast.get(fresh.args.at(-1))!, fresh }] : [],
    );
  });
}

type Explanation = Pick<LazyMiss, "argument" | "field" | "novelty" | "maker" | "madeIn">;

function explain(traced: TracedSteps, { old, fresh }: Pair): Explanation {
  const { file, tracer } = traced.setting;
  const argument = Math.max(
    0,
    fresh.args.findIndex((value, i) => value !== old.args[i]),
  );
  const [was, value] = [old.args[argument], fresh.args[argument]];
  const fields =
    isRecord(value) && isRecord(was)
      ? Object.keys(value).filter((key) => unboxed(value[key]) !== unboxed(was[key]))
      : [];
  const changed = fields.find((key) => !areEqual((value as ElmObject)[key], (was as ElmObject)[key], AS_DATA));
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

export function* gatherLazyMisses(traced: TracedSteps, misses: LazyMiss[]): Generator<void> {
  for (const site of traced.costly.filter(({ head }) => lazyArity(head) > 0)) {
    yield;
    const pairs = pairsAt(traced, site).filter(({ old, fresh }) =>
      fresh.args.some((value, i) => value !== old.args[i]),
    );
    // A `lazy` that lacks arguments gives a function, and the rest of what it compares is not known here.
    const isWhole = site.args.length + site.perItem > lazyArity(site.head);
    const unchanged = pairs.length > 0 && isWhole ? unchangedAt(traced, site) : undefined;
    const bodies = sum(traced.runs, ({ after }) => after.sites.get(site)?.bodies.length ?? 0);
    // The misses that `lazy` on other inputs would not have, or else those on equal arguments.
    const avoidable = unchanged ? Math.min(pairs.length, bodies - (unchanged.calls - unchanged.hits.length)) : 0;
    const equal = avoidable > 0 ? [] : pairs.filter(({ old, fresh }) => areEqual(old.args, fresh.args, BUDGET));
    const isRedrawn = ({ old, fresh }: Pair): boolean =>
      areEqual(old.args, fresh.args, AS_DATA) &&
      isVirtualNode(old.result) &&
      areEqual(old.result, fresh.result, AS_DATA);
    const needless = avoidable > 0 ? pairs.slice(-avoidable) : equal.length > 0 ? equal : pairs.filter(isRedrawn);
    const removes = needless.map(({ fresh }) => fresh);
    const library = libraryOfLazy(site);
    const runs = traced.runsOf([site]).filter(({ before }) => before);
    if (needless.length === 0 || traced.shareOf(removes) < LIMITS.leastShare) {
      if (pairs.length === 0 || pairs.length < LIMITS.steadyShare * traced.countOf(site) * runs.length) continue;
      const recipe = traced.recipeFor(site, { library });
      const candidate = traced.candidate(lazyViewOf(site), recipe, runs, { removes: pairs.map(({ fresh }) => fresh) });
      misses.push({
        candidate,
        calls: traced.countOf(site),
        needless: 0,
        ...explain(traced, pairs[0]!),
        novelty: "changed",
      });
      continue;
    }

    const inputs = avoidable > 0 ? unchanged!.inputs : undefined;
    const details = inputs ? { edit: "lazy" as const, ...describeInputs(traced.setting.file, site, inputs) } : {};
    const recipe = traced.recipeFor(site, {
      library,
      edit: equal.length > 0 && isWhole ? "keep-equal" : "none",
      ...details,
    });
    // With other inputs, the making of the new argument goes too.
    const candidate = traced.candidate(lazyViewOf(site), recipe, runs, {
      hazard: traced.setting.hazards.of(site, recipe, true),
      isIndirect: inputs?.isIndirect ?? false,
      removes: inputs ? [...removes, ...unchanged!.hits] : removes,
    });
    misses.push({
      candidate,
      calls: traced.countOf(site),
      needless: needless.length / runs.length,
      ...explain(traced, needless[0]!),
    });
  }
}
