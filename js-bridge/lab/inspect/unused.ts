/** Costly values that may not be needed. Deferring one, and running the steps, shows whether it was. */
import type { Unused } from "../../protocol/evidence.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { areEqual, BUT_FOR_FUNCTIONS } from "../../agent/hooks/values.ts";
import type { Recipe } from "../../protocol/results.ts";
import { ancestorsOf, elmNameOf, isTemporary } from "../../rewrite/code/bindings.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { callOf, fullNameOf } from "../../rewrite/code/calls.ts";
import { type Deferrable, Deferrals } from "../../rewrite/code/deferral.ts";
import { handlerAround } from "../../rewrite/code/handlers.ts";
import { nameOf, type Node } from "../../rewrite/syntax.ts";
import { type Copy, Rerun } from "../run/copy.ts";
import type { Slice } from "../run/pace.ts";
import type { Treatments } from "../fixes/treatments.ts";
import { callersOf, otherCall, type TracedSteps } from "./traced-steps.ts";
import type { NotedCall } from "./trace.ts";

const SKIPS_ITEMS = /^List\.(take|drop|head|length|isEmpty)$/;

interface MaybeUnused extends Pick<Unused, "form" | "name"> {
  node: Node;
  details: Partial<Recipe>;
}

function describe(traced: TracedSteps, value: Deferrable): Omit<MaybeUnused, "node"> {
  if ("call" in value) {
    const name = fullNameOf(value.call.head) ?? "";
    return { form: "argument", name, details: { edit: "defer", inputs: [name] } };
  }
  if ("variable" in value) {
    const moved = isTemporary(value.variable) ? [] : [elmNameOf(value.variable)];
    return { form: "let", name: moved[0] ?? "", details: { edit: "defer", moved } };
  }
  const isNamed = value.whole.type === "ObjectExpression" && traced.setting.file.manifest.mode !== "optimize";
  return { form: "part", name: isNamed ? value.field : "", details: { edit: "defer-part" } };
}

/** The calls that were given the list that a `List.map` made, or what was left of it, and need few of its items. */
function skippersOf(traced: TracedSteps, map: CallSite): CallSite[] {
  const lists = new Set(traced.callsOf(map).map(({ result }) => result));
  const sites = traced.sites().filter(({ callee, isOwn }) => !isOwn && SKIPS_ITEMS.test(callee));
  const found = new Set<CallSite>();
  for (const list of lists) {
    for (const site of sites) {
      const call = traced.callsOf(site).find(({ args }) => args.at(-1) === list);
      if (call) found.add(site);
      if (call && site.callee === "List.drop") lists.add(call.result);
    }
  }
  return [...found];
}

/** Whether the definition that makes this call was itself called by the app's code, and not by Elm's runtime. */
const hasCaller = (call: NotedCall): boolean => [...callersOf(call)].some(({ site }) => site.unit !== call.site.unit);

/** A field of a record or tuple that holds this call. It counts only if more of the app's code gets it, and so could ignore it. */
function partAt(traced: TracedSteps, deferrals: Deferrals, site: CallSite): Deferrable | undefined {
  const { bindings } = site.unit;
  const part = deferrals.partAround(site.unit, site.node);
  const passesOn = (node: Node): boolean =>
    node.type === "ArrayExpression" || nameOf(callOf(node)?.head) === "_List_fromArray";
  const receiver = part && [...ancestorsOf(bindings, part.whole)].find((node) => !passesOn(node));
  if (receiver?.type === "ReturnStatement") return traced.callsOf(site).some(hasCaller) ? part : undefined;
  const isOwn = traced.sites().some((one) => one.isOwn && one.node === receiver);
  return isOwn || receiver?.type === "VariableDeclarator" ? part : undefined;
}

function valuesAt(traced: TracedSteps, deferrals: Deferrals, site: CallSite): MaybeUnused[] {
  const { unit, node } = site;
  const value = deferrals.around(unit, node) ?? partAt(traced, deferrals, site);
  const values: MaybeUnused[] = value ? [{ ...describe(traced, value), node: value.node }] : [];
  const handler = traced.isDraw ? handlerAround(traced.setting.file, unit, node) : undefined;
  if (handler) {
    const name = fullNameOf(handler.head)!;
    values.push({ form: "handler", name, node: handler.head, details: { edit: "defer-handler", inputs: [name] } });
  }
  const isMap = site.callee === "List.map" && site.args.length === 2 && traced.countOf(site) <= LIMITS.maxUnusedTried;
  const skippers = isMap ? skippersOf(traced, site) : [];
  if (skippers.length === 0) return values;
  const drops = skippers.filter(({ callee }) => callee === "List.drop");
  const details = { edit: "defer-items" as const, others: drops.map((drop) => otherCall(drop)) };
  return [...values, { form: "items", name: skippers.at(-1)!.callee, node: site.head, details }];
}

export async function gatherUnused(
  traced: TracedSteps,
  copy: Copy,
  treatments: Treatments,
  slice: Slice,
  unused: Unused[],
): Promise<void> {
  const deferrals = new Deferrals(traced.setting.file);
  const tried = new Map<Node, Unused["form"]>();
  for (const site of traced.costly) {
    const calls = traced.callsOf(site);
    const values = await slice(() =>
      traced.shareOf(calls) >= LIMITS.leastUnusedShare ? valuesAt(traced, deferrals, site) : [],
    );
    for (const { node, form, name, details } of values) {
      const alike = [...tried.values()].filter((other) => (other === "handler") === (form === "handler"));
      if (tried.has(node) || alike.length === LIMITS.maxUnusedTried) continue;
      tried.set(node, form);

      const counts = { made: 0, used: 0 };
      const recipe = traced.recipeFor(site, details);
      const version = await slice(() => copy.treated(treatments.of(recipe, counts)));
      const runs = traced.runsOf([site]);
      for (const { step, after } of runs) {
        if (counts.used > counts.made / 2) break;
        // The comparison reads the whole output, so a value that ends up in it counts as used.
        await slice(() => areEqual(new Rerun(version, step).check(), after.output, BUT_FOR_FUNCTIONS));
      }
      // A function that the draw itself calls is no handler.
      if (counts.made === 0 || (form === "handler" && counts.used > 0)) continue;

      const candidate = traced.candidate(traced.dominantCallee(site).callee, recipe, runs, {
        removes: calls,
        share: traced.shareOf(calls) * (1 - counts.used / counts.made),
      });
      unused.push({ candidate, ...counts, form, name });
    }
  }
}
