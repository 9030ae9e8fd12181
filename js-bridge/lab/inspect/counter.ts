/** A version of a program that counts who calls whom, and notes which of the app's functions made each view. */
import type { AnyFunction } from "../../protocol/hooks.ts";
import type { ProbeSite } from "../../protocol/manifest.ts";
import type { CallCount } from "../../protocol/results.ts";
import { SiteKind } from "../../protocol/ring.ts";
import type { CompiledFile, Unit } from "../../rewrite/code/compiled-file.ts";
import { parseElmName } from "../../rewrite/elm-names.ts";
import type { Copy, Treated } from "../run/copy.ts";
import { Instrumenter } from "../run/instrumenter.ts";
import type { Slice } from "../run/pace.ts";
import { Signatures } from "./signatures.ts";

/** The counts are saved with the profile, so only the largest are kept. */
const MAX_CALLS = 2000;

class Counter {
  readonly signatures: Signatures;
  /** Whether calls count: those that only prepare a step do not. */
  counting = false;
  private readonly functions: ProbeSite[];
  private readonly isOwn: boolean[];
  /** For each function, its calls by the function that made them. */
  private readonly counts: Map<number, number>[];
  private running: number | undefined;

  constructor(file: CompiledFile, functions: ProbeSite[]) {
    this.signatures = new Signatures(file);
    this.functions = functions;
    this.isOwn = functions.map(({ start }) => file.isOwn(parseElmName(file.unitAt(start).declares[0] ?? "")));
    this.counts = functions.map(() => new Map<number, number>());
  }

  readonly watch =
    (index: number, body: AnyFunction): AnyFunction =>
    (...args) => {
      const [caller, callers] = [this.running, this.counts[index]!];
      if (this.counting && caller !== undefined) callers.set(caller, (callers.get(caller) ?? 0) + 1);
      this.running = index;
      const result = body(...args);
      this.running = caller;
      return this.isOwn[index] ? this.signatures.sign(result, this.functions[index]!.name) : result;
    };

  /** The largest counts. */
  calls(): CallCount[] {
    const byNames = new Map<string, CallCount>();
    this.counts.forEach((callers, index) => {
      const { name: callee, role } = this.functions[index]!;
      for (const [from, count] of role === SiteKind.Lambda ? [] : callers) {
        const caller = this.functions[from]!.name;
        const key = `${caller} ${callee}`;
        byNames.set(key, { caller, callee, count: count + (byNames.get(key)?.count ?? 0) });
      }
    });
    return [...byNames.values()].sort((a, b) => b.count - a.count).slice(0, MAX_CALLS);
  }
}

export function countingVersion(
  copy: Copy,
  units: Set<Unit>,
  slice: Slice,
): Promise<{ version: Treated; counter: Counter }> {
  return slice(() => {
    const { file } = copy.linker;
    const instrumenter = new Instrumenter(copy);
    for (const site of file.manifest.sites) {
      const unit = file.unitAt(site.start);
      if (site.role !== SiteKind.Call && units.has(unit) && unit.text.startsWith("var $"))
        instrumenter.watchFunction(site);
    }
    const counter = new Counter(file, instrumenter.functions);
    const { splices, start } = instrumenter.tellingOfFunctions(counter.watch);
    const version = copy.treated({
      splices: (helper) => [...counter.signatures.kernelSplices(), ...splices(helper)],
      start,
    });
    return { version, counter };
  });
}
