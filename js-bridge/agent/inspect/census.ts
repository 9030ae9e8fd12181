/** Counts, in one visit that is run again, who calls whom and what becomes of each view function's nodes. */
import type { Hooks } from "../../protocol/hooks.ts";
import type { ProbeSite } from "../../protocol/manifest.ts";
import type { CallCount, Census } from "../../protocol/results.ts";
import { SiteKind } from "../../protocol/ring.ts";
import type { Unit } from "../../rewrite/code/compiled-file.ts";
import { parseElmName } from "../../rewrite/elm-names.ts";
import { probeDefinition } from "../../rewrite/index.ts";
import { PROBE_BINDINGS } from "../../rewrite/probe-text.ts";
import { applyAll, isObject } from "../hooks/elm.ts";
import { probeValue } from "../hooks/point-free.ts";
import { type Copy, Rerun } from "../rerun/copy.ts";
import type { Step } from "../rerun/kept-steps.ts";
import { inSlices, type Slice } from "../rerun/pace.ts";
import type { VirtualNode } from "../rerun/virtual-dom.ts";
import { viewWorkOf } from "./view-work.ts";

const MAX_CALLS = 2000;

type CountingHooks = Pick<Hooks, "base" | "enter" | "exit" | "exitLoop" | "apply" | "equality" | "value" | "partial">;

/** Stands in for the probes. Here every function has a stack frame, however brief. */
class Counter {
  /** The innermost of the app's own functions that returned each node. */
  readonly makers = new WeakMap<object, string>();
  readonly sites: (ProbeSite & { isOwn: boolean })[] = [];
  /** Whether calls count: those that only prepare a step do not. */
  counting = false;
  /** For each site, its calls by the site that made them. */
  private readonly counts: Map<number, number>[] = [];
  private readonly stack: number[] = [];

  hooksFor(sites: ProbeSite[], isOwn: boolean): CountingHooks {
    const base = this.sites.length;
    this.sites.push(...sites.map((site) => ({ ...site, isOwn })));
    this.counts.push(...sites.map(() => new Map<number, number>()));
    const path = {
      stack: new Int32Array(0),
      enter: (probe: number) => this.enter(probe),
      exit: <T>(result: T): T => this.exit(result),
      exitLoop: <T>(_turns: number, result: T): T => this.exit(result),
    };
    return {
      ...path,
      base,
      apply: (fn, ...args) => applyAll(fn, args),
      equality: (equal) => equal,
      partial: (partial) => partial,
      value: (site, isRecursive, value) =>
        typeof value === "function" ? probeValue(path, base + site, sites[site]!.arity, isRecursive, value) : value,
    };
  }

  /** The largest counts. */
  calls(): CallCount[] {
    const byNames = new Map<string, CallCount>();
    this.counts.forEach((callers, probe) => {
      const { name: callee, role } = this.sites[probe]!;
      for (const [from, count] of role === SiteKind.Lambda ? [] : callers) {
        const caller = this.sites[from]!.name;
        const key = `${caller} ${callee}`;
        byNames.set(key, { caller, callee, count: count + (byNames.get(key)?.count ?? 0) });
      }
    });
    return [...byNames.values()].sort((a, b) => b.count - a.count).slice(0, MAX_CALLS);
  }

  private enter(probe: number): void {
    const caller = this.stack.at(-1);
    this.stack.push(probe);
    if (!this.counting || caller === undefined) return;
    const callers = this.counts[probe]!;
    callers.set(caller, (callers.get(caller) ?? 0) + 1);
  }

  private exit<T>(result: T): T {
    const { name, isOwn } = this.sites[this.stack.pop()!]!;
    // Every virtual node has a number for its tag. Noting all other results would take far longer.
    const mayBeNode = isOwn && isObject(result) && typeof result["$"] === "number";
    if (mayBeNode && !this.makers.has(result)) this.makers.set(result, name);
    return result;
  }
}

/** `functions` are those that ran in the `steps`, of which the latest of each kind is taken. */
export async function takeCensus(
  point: string,
  copy: Copy,
  steps: Step[],
  functions: string[],
  slice: Slice,
): Promise<Census> {
  const { file } = copy.linker;
  const wanted = new Set(functions);
  const units = new Set(
    file.manifest.sites.filter(({ name }) => wanted.has(name)).map(({ start }) => file.unitAt(start)),
  );
  const counter = new Counter();
  const hooks: CountingHooks[] = [];
  const texts = new Map<Unit, string>();
  function* putProbes(): Generator<void> {
    for (const unit of units) {
      if (!unit.text.startsWith("var $")) continue;
      const { text, sites } = probeDefinition(unit, () => false);
      texts.set(unit, `{const $$=$$counting[${hooks.length}],${PROBE_BINDINGS};${text}\n}`);
      hooks.push(counter.hooksFor(sites, file.isOwn(parseElmName(unit.declares[0] ?? ""))));
      yield;
    }
  }
  await inSlices(slice, putProbes());
  const version = await slice(() =>
    copy.treated({ texts: () => texts, start: () => ({ helper: hooks }) }, "$$counting"),
  );

  const census: Census = { point, nodes: 0, calls: [], views: [] };
  for (const step of new Map(steps.map((one) => [one.kind, one])).values()) {
    const rerun = new Rerun(version, step);
    counter.counting = false;
    await slice(() => rerun.prime());
    counter.counting = true;
    const output = await slice(() => rerun.run());
    if (step.kind === "draw")
      Object.assign(
        census,
        await slice(() => viewWorkOf(rerun.before, output as VirtualNode, rerun.patches, counter.makers)),
      );
  }
  return { ...census, calls: counter.calls() };
}
