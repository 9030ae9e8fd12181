/** A version of a program in which every function has a stack frame, however brief, and signs the views that it returns. */
import type { Hooks } from "../../protocol/hooks.ts";
import type { ProbeSite } from "../../protocol/manifest.ts";
import type { CallCount } from "../../protocol/results.ts";
import { SiteKind } from "../../protocol/ring.ts";
import type { Unit } from "../../rewrite/code/compiled-file.ts";
import { parseElmName } from "../../rewrite/elm-names.ts";
import { probeDefinition } from "../../rewrite/index.ts";
import { PROBE_BINDINGS } from "../../rewrite/probe-text.ts";
import { applyAll } from "../hooks/elm.ts";
import { probeValue } from "../hooks/point-free.ts";
import type { Copy, Treated } from "../rerun/copy.ts";
import { inSlices, type Slice } from "../rerun/pace.ts";
import { Signatures } from "./signatures.ts";

const MAX_CALLS = 2000;

type CountingHooks = Pick<Hooks, "base" | "enter" | "exit" | "exitLoop" | "apply" | "equality" | "value" | "partial">;

/** Stands in for the probes. */
class Counter {
  readonly signatures: Signatures;
  readonly sites: (ProbeSite & { isOwn: boolean })[] = [];
  /** Whether calls count: those that only prepare a step do not. */
  counting = false;
  /** For each site, its calls by the site that made them. */
  private readonly counts: Map<number, number>[] = [];
  private readonly stack: number[] = [];

  constructor(signatures: Signatures) {
    this.signatures = signatures;
  }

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
    return isOwn ? (this.signatures.sign(result, name) as T) : result;
  }
}

export async function countingVersion(
  copy: Copy,
  units: Iterable<Unit>,
  slice: Slice,
): Promise<{ version: Treated; counter: Counter }> {
  const { file } = copy.linker;
  const counter = new Counter(new Signatures(file));
  const hooks: CountingHooks[] = [];
  const texts = counter.signatures.kernelTexts();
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
  return { version, counter };
}
