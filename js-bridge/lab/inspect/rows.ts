/** Long lists of views, and whether their items changed places between two draws. */
import type { Shift } from "../../protocol/evidence.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { isRecord } from "../../agent/hooks/values.ts";
import type { Parent } from "../run/virtual-dom.ts";
import { keyAt, rowsOf } from "../fixes/keyed.ts";
import type { Hazards } from "./hazards.ts";
import { type Reading, RowItems } from "./row-items.ts";
import { fieldOrderOf, type Key, keyFor } from "./row-keys.ts";
import { keyTypeOf } from "./scans.ts";
import { callersOf, otherCall, type Run, type TracedSteps, sum } from "./traced-steps.ts";
import type { NotedCall, Trace } from "./trace.ts";

/** A call that made an element with many children and no keys. */
export interface RowsCall {
  call: NotedCall;
  rows: unknown[];
}

export function rowsIn(traced: TracedSteps, trace: Trace): RowsCall[] {
  const { origins } = traced.setting.tracer;
  return [...trace.sites].flatMap(([site, { calls }]) => {
    const library = traced.libraryOf(calls[0]?.result);
    // In `rows = List.map row >> ul []` no call of `ul` is seen, so the call of `rows` stands for it.
    const isMaker = site.isOwn ? library === "html" && !site.unit.bindings.of.has(site.head) : library !== "none";
    if (!isMaker || site.callee.includes("Keyed")) return [];
    return calls
      .filter((call) => origins.get(call.result as object) === call)
      .map((call) => ({ call, rows: rowsOf(call.args, call.result) }))
      .filter(({ rows }) => rows.length >= LIMITS.leastRows);
  });
}

interface Moved extends Reading {
  run: Run;
  key: Key;
  moved: number;
  grew: number;
}

/** By the first reading that gives the items of both lists a key. */
function movesBetween(
  run: Run,
  olds: Map<string, Reading>,
  freshes: Map<string, Reading>,
  hazards: Hazards,
): Moved | undefined {
  for (const [by, { items, makers }] of freshes) {
    const old = olds.get(by)?.items ?? [];
    const key = Math.min(old.length, items.length) >= LIMITS.leastRows ? keyFor(old, items, hazards) : undefined;
    if (!key) continue;
    const places = new Map(old.map((item, i) => [keyAt(item, key.path), i]));
    const moved = items.filter((item, i) => (places.get(keyAt(item, key.path)) ?? i) !== i).length;
    return { run, key, items, makers, moved, grew: items.length - old.length };
  }
  return undefined;
}

function movesIn(traced: TracedSteps, run: Run): Map<CallSite, Moved> {
  const moves = new Map<CallSite, Moved>();
  const [olds, freshes] = [run.before!, run.after].map((trace) => {
    const items = new RowItems(traced, trace);
    return rowsIn(traced, trace).map(({ call, rows }) => ({ site: call.site, readings: items.readingsOf(rows) }));
  });
  for (const { site, readings } of freshes!) {
    const place = olds!.findIndex((one) => one.site === site);
    const found =
      place < 0 ? undefined : movesBetween(run, olds!.splice(place, 1)[0]!.readings, readings, traced.setting.hazards);
    if (found && found.moved > (moves.get(site)?.moved ?? 0)) moves.set(site, found);
  }
  return moves;
}

/** Under `--optimize` a field has lost its name, but keeps its place among the record's fields. */
function fieldIn(traced: TracedSteps, record: object, field: string): string {
  return traced.setting.file.manifest.mode === "optimize" ? String(Object.keys(record).indexOf(field)) : field;
}

/** The view to name. If the one that makes the rows hands them to a helper such as `card rows`, it is not the helper. */
function viewHolding(element: NotedCall, [maker]: Reading["makers"]): string {
  if (maker && [...callersOf(element)].some(({ site }) => site.holder === maker.site.holder)) return maker.site.holder;
  return element.site.isOwn ? element.site.callee : element.site.holder;
}

export function* gatherShifts(traced: TracedSteps, shifts: Shift[]): Generator<void> {
  const bySite = new Map<CallSite, Moved[]>();
  for (const run of traced.runs.filter(({ before }) => before)) {
    for (const [site, moved] of movesIn(traced, run)) bySite.set(site, [...(bySite.get(site) ?? []), moved]);
    yield;
  }
  for (const [site, all] of bySite) {
    const { makers, key, items, grew } = all.at(-1)!;
    const call = traced.callsOf(site)[0]!;
    const library = traced.libraryOf(call.result);
    const { file, hazards } = traced.setting;
    const [item] = items;
    const isField = isRecord(item) && key.path.length > 0;
    const isNamed = isField || key.path.length === 0 || Object.keys(item as object).join() === "$,a";
    const recipe = traced.recipeFor(site, {
      // Only these two of elm-ui have keyed forms.
      edit: library !== "elm-ui" || /^Element\.(row|column)$/.test(site.callee) ? "keyed" : "none",
      library,
      keyType: isNamed ? keyTypeOf(items.map((one) => keyAt(one, key.path))) : "",
      inputs: isField ? [fieldIn(traced, item, key.path[0]!)] : [],
      others: makers.map((maker) => otherCall(maker.site, maker.variable?.name)),
      keyPath: key.path,
      fieldOrder: fieldOrderOf(file),
    });
    // A row whose key changes is built anew, which is only seen if it holds the focus or typed text.
    const holdsState = [site, ...makers.map((maker) => maker.site)].some((one) => hazards.canHoldFocus(one));
    const hazard = holdsState && !key.isStable ? "unstable-key" : hazards.of(site, recipe, false);
    const runs = all.map(({ run }) => run);
    shifts.push({
      candidate: traced.candidate(viewHolding(call, makers), recipe, runs, { hazard, removes: [] }),
      holdsState,
      rows: sum(all, (one) => one.items.length) / all.length,
      moved: sum(all, (one) => one.moved) / all.length,
      tag: library === "html" ? (call.result as Parent).c : "",
      movement: grew > 0 ? "added" : grew < 0 ? "removed" : "reordered",
    });
  }
}
