/** Long lists of views, and whether their items changed places between two draws. */
import type { Shift } from "../../protocol/evidence.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { type ElmObject, isObject } from "../hooks/elm.ts";
import { isRecord, unboxed } from "../rerun/values.ts";
import type { Parent } from "../rerun/virtual-dom.ts";
import { keying, rowsOf } from "../treat/keys.ts";
import { BY_MAP, type Reading, RowItems } from "./row-items.ts";
import { keyTypeOf } from "./scans.ts";
import { callersOf, type Run, type Scene, sum } from "./scene.ts";
import type { NotedCall, Trace } from "./trace.ts";

const LEAST_ROWS = 20;

/** A call that made an element with many children and no keys. */
export interface RowsCall {
  call: NotedCall;
  rows: unknown[];
}

export function rowsIn(scene: Scene, trace: Trace): RowsCall[] {
  const { origins } = scene.setting.tracer;
  return [...trace.sites].flatMap(([site, { calls }]) => {
    const library = scene.libraryOf(calls[0]?.result);
    // In `rows = List.map row >> ul []` no call of `ul` is seen, so the call of `rows` stands for it.
    const isMaker = site.isOwn ? library === "html" && !site.unit.bindings.of.has(site.head) : library !== "none";
    if (!isMaker || site.callee.includes("Keyed")) return [];
    return calls
      .filter((call) => origins.get(call.result as object) === call)
      .map((call) => ({ call, rows: rowsOf(call.args, call.result) }))
      .filter(({ rows }) => rows.length >= LEAST_ROWS);
  });
}

interface Key {
  /** None if the item is its own key. */
  field: string | undefined;
  of: (item: unknown) => unknown;
}

/** What tells the items apart in both lists, and is shared by most. A field that is named like an id comes first. */
function keyFor(old: unknown[], fresh: unknown[]): Key | undefined {
  const [first] = fresh;
  const fields = isObject(unboxed(first))
    ? Object.keys(first as object).filter((field) => !isObject((first as ElmObject)[field]))
    : [];
  const isId = (field: string): boolean => /^(id|key|uuid)$|I[dD]$/.test(field);
  const keys: Key[] = [
    ...[...fields.filter(isId), ...fields.filter((field) => !isId(field))].map((field) => ({
      field,
      of: (item: unknown) => (item as ElmObject)[field],
    })),
    { field: undefined, of: unboxed },
  ];
  return keys.find(({ of }) => {
    const [before, after] = [new Set(old.map(of)), new Set(fresh.map(of))];
    const shared = [...after].filter((key) => before.has(key)).length;
    return (
      before.size === old.length && after.size === fresh.length && shared >= Math.min(old.length, fresh.length) / 2
    );
  });
}

/** An object gets a number the first time that it is seen. */
function textKeys({ of }: Key): (item: unknown) => string {
  const numbers = new WeakMap<object, number>();
  let next = 0;
  return (item) => {
    const key = of(item);
    if (isObject(key) && !numbers.has(key)) numbers.set(key, next++);
    return String(isObject(key) ? numbers.get(key) : key);
  };
}

interface Moved extends Reading {
  run: Run;
  /** The name of the reading. */
  by: string;
  key: Key;
  moved: number;
  grew: number;
}

/** By the first reading that gives the items of both lists a key. */
function movesBetween(run: Run, olds: Map<string, Reading>, freshes: Map<string, Reading>): Moved | undefined {
  for (const [by, { items, makers }] of freshes) {
    const old = olds.get(by)?.items ?? [];
    const key = Math.min(old.length, items.length) >= LEAST_ROWS ? keyFor(old, items) : undefined;
    if (!key) continue;
    const places = new Map(old.map((item, i) => [key.of(item), i]));
    const moved = items.filter((item, i) => (places.get(key.of(item)) ?? i) !== i).length;
    return { run, by, key, items, makers, moved, grew: items.length - old.length };
  }
  return undefined;
}

function movesIn(scene: Scene, run: Run): Map<CallSite, Moved> {
  const moves = new Map<CallSite, Moved>();
  const [olds, freshes] = [run.before!, run.after].map((trace) => {
    const items = new RowItems(scene, trace);
    return rowsIn(scene, trace).map(({ call, rows }) => ({ site: call.site, readings: items.readingsOf(rows) }));
  });
  for (const { site, readings } of freshes!) {
    const place = olds!.findIndex((one) => one.site === site);
    const found = place < 0 ? undefined : movesBetween(run, olds!.splice(place, 1)[0]!.readings, readings);
    if (found && found.moved > (moves.get(site)?.moved ?? 0)) moves.set(site, found);
  }
  return moves;
}

/** Under `--optimize` a field has lost its name, but keeps its place in the alphabetical order of the record's fields. */
function fieldIn(scene: Scene, record: object, field: string): string {
  return scene.setting.file.manifest.mode === "optimize" ? String(Object.keys(record).indexOf(field)) : field;
}

/** The view to name. If the one that makes the rows hands them to a helper such as `card rows`, it is not the helper. */
function viewHolding(element: NotedCall, [maker]: Reading["makers"]): string {
  if (maker && [...callersOf(element)].some(({ site }) => site.holder === maker.site.holder)) return maker.site.holder;
  return element.site.isOwn ? element.site.callee : element.site.holder;
}

export function* gatherShifts(scene: Scene, shifts: Shift[]): Generator<void> {
  const bySite = new Map<CallSite, Moved[]>();
  for (const run of scene.runs.filter(({ before }) => before)) {
    for (const [site, moved] of movesIn(scene, run)) bySite.set(site, [...(bySite.get(site) ?? []), moved]);
    yield;
  }
  for (const [site, all] of bySite) {
    const { by, makers, key, items, grew } = all.at(-1)!;
    const call = scene.callsOf(site)[0]!;
    const library = scene.libraryOf(call.result);
    const isWritable = key.field === undefined || isRecord(items[0]);
    const keyType = isWritable ? keyTypeOf(items.map(key.of)) : "";
    const recipe = scene.recipeFor(site, {
      edit: keyType && by === BY_MAP ? "keyed" : "none",
      library,
      keyType,
      inputs: key.field && isWritable ? [fieldIn(scene, items[0] as object, key.field)] : [],
    });
    const treatment = keying(makers, site, textKeys(key), scene.makersFor(library));
    shifts.push({
      subject: scene.subject(
        viewHolding(call, makers),
        recipe,
        all.map(({ run }) => run),
        { treatment, removes: [] },
      ),
      rows: sum(all, (one) => one.items.length) / all.length,
      moved: sum(all, (one) => one.moved) / all.length,
      tag: library === "html" ? (call.result as Parent).c : "",
      movement: grew > 0 ? "added" : grew < 0 ? "removed" : "reordered",
    });
  }
}
