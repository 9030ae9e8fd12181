/** Long lists of views, and whether their items changed places between two draws. */
import type { Shift } from "../../protocol/evidence.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { mapArity } from "../../rewrite/code/calls.ts";
import { type ElmObject, isObject } from "../hooks/elm.ts";
import { type Cons, isList, isRecord, itemsOf, unboxed } from "../rerun/values.ts";
import { keying } from "../treat/lists.ts";
import { keyTypeOf } from "./scans.ts";
import { type Run, type Scene, sum } from "./scene.ts";
import type { NotedCall, Trace } from "./trace.ts";

const LEAST_ROWS = 20;

/** A library's element whose last argument is many views. */
export interface RowsCall {
  call: NotedCall;
  rows: unknown[];
}

export function rowsIn(scene: Scene, trace: Trace): RowsCall[] {
  return [...trace.sites].flatMap(([site, { calls }]) => {
    if (site.isOwn || site.callee.includes("Keyed") || scene.libraryOf(calls[0]?.result) === "none") return [];
    const all = calls.map((call) => ({
      call,
      rows: isList(call.args.at(-1)) ? itemsOf(call.args.at(-1) as Cons) : [],
    }));
    return all.filter(({ rows }) => rows.length >= LEAST_ROWS);
  });
}

/** For each view that `List.map` made, its site and the item that it shows. */
function itemsByRow(scene: Scene, trace: Trace): Map<unknown, { map: CallSite; item: unknown }> {
  const found = new Map<unknown, { map: CallSite; item: unknown }>();
  for (const [map, { calls }] of trace.sites) {
    for (const { args, result } of mapArity(map.head) > 0 && map.args.length === 2 ? calls : []) {
      if (!isList(result) || scene.libraryOf(result.a) === "none") continue;
      const items = itemsOf(args[1] as Cons);
      itemsOf(result).forEach((row, i) => found.set(row, { map, item: items[i] }));
    }
  }
  return found;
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

interface Moved {
  run: Run;
  map: CallSite;
  key: Key;
  items: unknown[];
  moved: number;
  grew: number;
}

function movesIn(scene: Scene, run: Run): Map<CallSite, Moved> {
  const moves = new Map<CallSite, Moved>();
  const [olds, freshes] = [run.before!, run.after].map((trace) => {
    const byRow = itemsByRow(scene, trace);
    return rowsIn(scene, trace).map(({ call, rows }) => ({
      site: call.site,
      made: rows.flatMap((row) => byRow.get(row) ?? []),
    }));
  });
  for (const { site, made } of freshes!) {
    const place = olds!.findIndex((one) => one.site === site);
    const old = place < 0 ? [] : olds!.splice(place, 1)[0]!.made.map(({ item }) => item);
    const items = made.map(({ item }) => item);
    const key =
      old.length >= LEAST_ROWS && made.length >= LEAST_ROWS && made.every(({ map }) => map === made[0]!.map)
        ? keyFor(old, items)
        : undefined;
    if (!key) continue;
    const places = new Map(old.map((item, i) => [key.of(item), i]));
    const moved = items.filter((item, i) => (places.get(key.of(item)) ?? i) !== i).length;
    if (moved > (moves.get(site)?.moved ?? 0))
      moves.set(site, { run, map: made[0]!.map, key, items, moved, grew: items.length - old.length });
  }
  return moves;
}

/** Under `--optimize` a field has lost its name, but keeps its place in the alphabetical order of the record's fields. */
function fieldIn(scene: Scene, record: object, field: string): string {
  return scene.setting.file.manifest.mode === "optimize" ? String(Object.keys(record).indexOf(field)) : field;
}

export function* gatherShifts(scene: Scene, shifts: Shift[]): Generator<void> {
  const bySite = new Map<CallSite, Moved[]>();
  for (const run of scene.runs.filter(({ before }) => before)) {
    for (const [site, moved] of movesIn(scene, run)) bySite.set(site, [...(bySite.get(site) ?? []), moved]);
    yield;
  }
  for (const [site, all] of bySite) {
    const { map, key, items, grew } = all.at(-1)!;
    const library = scene.libraryOf(scene.callsOf(site)[0]!.result);
    const isWritable = key.field === undefined || isRecord(items[0]);
    const keyType = isWritable ? keyTypeOf(items.map(key.of)) : "";
    const recipe = scene.recipeFor(site, {
      edit: keyType ? "keyed" : "none",
      library,
      keyType,
      inputs: key.field && isWritable ? [fieldIn(scene, items[0] as object, key.field)] : [],
    });
    const treatment = keying(map, site, textKeys(key), scene.makersFor(library));
    shifts.push({
      subject: scene.subject(
        site.holder,
        recipe,
        all.map(({ run }) => run),
        { treatment, removes: [] },
      ),
      rows: sum(all, (one) => one.items.length) / all.length,
      moved: sum(all, (one) => one.moved) / all.length,
      movement: grew > 0 ? "added" : grew < 0 ? "removed" : "reordered",
    });
  }
}
