/** Costly values that may not be needed. Deferring one, and running the steps, shows whether it was. */
import type { Unused } from "../../protocol/evidence.ts";
import type { Recipe } from "../../protocol/results.ts";
import { ancestorsOf, elmNameOf, isTemporary } from "../../rewrite/code/bindings.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { callOf, fullNameOf } from "../../rewrite/code/calls.ts";
import { type Deferrable, Deferrals } from "../../rewrite/code/deferral.ts";
import { nameOf, type Node } from "../../rewrite/syntax.ts";
import { areSameOutput, type Copy, Rerun } from "../rerun/copy.ts";
import type { Slice } from "../rerun/pace.ts";
import type { Treatment } from "../rerun/treatment.ts";
import { type Counts, deferring, deferringItems } from "../treat/defer.ts";
import { callersOf, type Scene } from "./scene.ts";
import type { NotedCall } from "./trace.ts";

const LEAST_SHARE = 0.04;
const MAX_TRIED = 5;
const SKIPS_ITEMS = /^List\.(take|drop|head|length|isEmpty)$/;

interface Candidate extends Pick<Unused, "form" | "name"> {
  node: Node;
  details: Partial<Recipe>;
  treat: (counts?: Counts) => Treatment;
}

function describe(scene: Scene, value: Deferrable): Omit<Candidate, "node" | "treat"> {
  if ("call" in value) {
    const name = fullNameOf(value.call.head) ?? "";
    return { form: "argument", name, details: { edit: "defer", inputs: [name] } };
  }
  if ("variable" in value) {
    const moved = isTemporary(value.variable) ? [] : [elmNameOf(value.variable)];
    return { form: "let", name: moved[0] ?? "", details: { edit: "defer", moved } };
  }
  const isNamed = value.whole.type === "ObjectExpression" && scene.setting.file.manifest.mode !== "optimize";
  return { form: "part", name: isNamed ? value.field : "", details: {} };
}

/** The calls that were given the list that a `List.map` made, or what was left of it, and need few of its items. */
function skippersOf(scene: Scene, map: CallSite): CallSite[] {
  const lists = new Set(scene.callsOf(map).map(({ result }) => result));
  const sites = scene.sites().filter(({ callee, isOwn }) => !isOwn && SKIPS_ITEMS.test(callee));
  const found = new Set<CallSite>();
  for (const list of lists) {
    for (const site of sites) {
      const call = scene.callsOf(site).find(({ args }) => args.at(-1) === list);
      if (call) found.add(site);
      if (call && site.callee === "List.drop") lists.add(call.result);
    }
  }
  return [...found];
}

/** Whether the definition that makes this call was itself called by the app's code, and not by Elm's runtime. */
const hasCaller = (call: NotedCall): boolean => [...callersOf(call)].some(({ site }) => site.unit !== call.site.unit);

/** A field of a record or tuple that holds this call. It counts only if more of the app's code gets it, and so could ignore it. */
function partAt(scene: Scene, deferrals: Deferrals, site: CallSite): Deferrable | undefined {
  const { bindings } = site.unit;
  const part = deferrals.partAround(site.unit, site.node);
  const passesOn = (node: Node): boolean =>
    node.type === "ArrayExpression" || nameOf(callOf(node)?.head) === "_List_fromArray";
  const receiver = part && [...ancestorsOf(bindings, part.whole)].find((node) => !passesOn(node));
  if (receiver?.type === "ReturnStatement") return scene.callsOf(site).some(hasCaller) ? part : undefined;
  const isOwn = scene.sites().some((one) => one.isOwn && one.node === receiver);
  return isOwn || receiver?.type === "VariableDeclarator" ? part : undefined;
}

function candidatesAt(scene: Scene, deferrals: Deferrals, site: CallSite): Candidate[] {
  const { unit, node } = site;
  const value = deferrals.around(unit, node) ?? partAt(scene, deferrals, site);
  const candidates: Candidate[] = value
    ? [{ ...describe(scene, value), node: value.node, treat: (counts) => deferring(deferrals, unit, value, counts) }]
    : [];
  const isMap = site.callee === "List.map" && site.args.length === 2 && scene.countOf(site) <= MAX_TRIED;
  const skippers = isMap ? skippersOf(scene, site) : [];
  if (skippers.length === 0) return candidates;
  const drops = skippers.filter(({ callee }) => callee === "List.drop");
  const treat = (counts?: Counts): Treatment => deferringItems(site, drops, counts);
  return [...candidates, { form: "items", name: skippers.at(-1)!.callee, node: site.head, details: {}, treat }];
}

export async function gatherUnused(scene: Scene, copy: Copy, slice: Slice, unused: Unused[]): Promise<void> {
  const deferrals = new Deferrals(scene.setting.file);
  const tried = new Set<Node>();
  for (const site of scene.costly) {
    const calls = scene.callsOf(site);
    const candidates = await slice(() =>
      scene.shareOf(calls) >= LEAST_SHARE ? candidatesAt(scene, deferrals, site) : [],
    );
    for (const { node, form, name, details, treat } of candidates) {
      if (tried.has(node) || tried.size === MAX_TRIED) continue;
      tried.add(node);

      const counts = { made: 0, used: 0 };
      const version = await slice(() => copy.treated(treat(counts)));
      const runs = scene.runsOf([site]);
      for (const { step, after } of runs) {
        if (counts.used > counts.made / 2) break;
        // The comparison reads the whole output, so a value that ends up in it counts as used.
        await slice(() => areSameOutput(step, new Rerun(version, step).check(), after.output));
      }
      if (counts.made === 0) continue;

      const subject = scene.subject(
        scene.dominantCallee(site).callee,
        scene.recipeFor(site, details),
        runs,
        { treatment: treat(), removes: calls },
        scene.shareOf(calls) * (1 - counts.used / counts.made),
      );
      unused.push({ subject, ...counts, form, name });
    }
  }
}
