/** Which item of the app's data each row of a list shows. */
import { type Cons, isList, itemsOf } from "../../agent/hooks/values.ts";
import type { Binding } from "../../rewrite/code/bindings.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import type { TracedSteps } from "./traced-steps.ts";
import type { NotedCall, Trace } from "./trace.ts";

/** A call that makes one row for the item in `variable`. Without that, it is a `List.map` that makes them all. */
interface RowMaker {
  site: CallSite;
  variable?: Binding;
}

/** One way to tell the items of a list's rows. */
export interface Reading {
  /** Rows that follow each other and show one item count once. */
  items: unknown[];
  makers: RowMaker[];
}

/** The reading that pairs what `List.map` is given with what it makes. No variable has this name. */
const BY_MAP = "List.map";

interface Shown {
  maker: RowMaker;
  item: unknown;
}

export class RowItems {
  private readonly traced: TracedSteps;
  private readonly mapped = new Map<unknown, Shown>();

  constructor(traced: TracedSteps, trace: Trace) {
    this.traced = traced;
    for (const [site, { calls }] of trace.sites) {
      for (const { args, result } of /^List\.(map|indexedMap)$/.test(site.callee) && site.args.length === 2
        ? calls
        : []) {
        if (!isList(result) || traced.libraryOf(result.a) === "none") continue;
        const items = itemsOf(args[1] as Cons);
        itemsOf(result).forEach((row, i) => this.mapped.set(row, { maker: { site }, item: items[i] }));
      }
    }
  }

  /** `BY_MAP` comes first. The others are named after a variable that the calls which made the rows use. */
  readingsOf(rows: unknown[]): Map<string, Reading> {
    const readings = new Map<string, Reading>([[BY_MAP, { items: [], makers: [] }]]);
    for (const row of rows) {
      for (const [name, { maker, item }] of this.shownBy(row)) {
        if (!readings.has(name)) readings.set(name, { items: [], makers: [] });
        const { items, makers } = readings.get(name)!;
        if (items.at(-1) !== item) items.push(item);
        if (!makers.some(({ site }) => site === maker.site)) makers.push(maker);
      }
    }
    return readings;
  }

  private shownBy(row: unknown): Map<string, Shown> {
    const shown = new Map<string, Shown>();
    if (this.mapped.has(row)) shown.set(BY_MAP, this.mapped.get(row)!);
    const origin = this.traced.setting.tracer.origins.get(row as object);
    let call: NotedCall | undefined = origin && "site" in origin ? origin : undefined;
    for (; call && call.result === row; call = call.parent) {
      const { site, variables } = call;
      for (const variable of site.perItem > 0 ? [] : site.variables)
        shown.set(variable.name, { maker: { site, variable }, item: variables[site.variables.indexOf(variable)] });
    }
    return shown;
  }
}
