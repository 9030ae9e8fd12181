/** Finds the long lists in a tape's flags, replies and port values, and cuts them to their first items. */
import { isObject } from "../../agent/hooks/elm.ts";
import type { Vocabulary } from "../../agent/record/vocabulary.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { DataPlace } from "../../protocol/results.ts";
import type { Cues, InputEntry } from "./cues.ts";
import { type Occurrence, References } from "./references.ts";
import { treeOf } from "./trees.ts";

/** Any host will do for a relative URL, since it is left out of the name. */
const ORIGIN = "http://app.invalid";

/** A value with its lists taken out, so that it can be put together again with less of each. */
type Rebuild = (cut: (list: Occurrence) => unknown[]) => unknown;

function parsed(text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

function lengthOf(items: unknown[], share: number): number {
  return Math.max(1, Math.round(items.length * share));
}

export class DataPlaces {
  /** The longest first. */
  readonly places: DataPlace[];
  private readonly vocabulary: Vocabulary;
  private lists: Occurrence[] = [];
  private readonly rebuilds = new Map<InputEntry, Rebuild>();
  private readonly references: References;

  /** `vocabulary` is that of the build. A name that its code does not hold may be data, and is never told. */
  constructor(runs: Cues[], vocabulary: Vocabulary) {
    this.vocabulary = vocabulary;
    for (const least of [LIMITS.leastDataItems, LIMITS.fewestDataItems])
      if (this.lists.length === 0)
        for (const run of runs) for (const entry of run.allInputs) this.take(entry, run, least);
    const longest = new Map<string, number>();
    for (const { place, items } of this.lists) longest.set(place, Math.max(items.length, longest.get(place) ?? 0));
    this.places = Array.from(longest, ([name, items]) => ({ name, items }))
      .sort((a, b) => b.items - a.items)
      .slice(0, LIMITS.maxDataPlaces);
    this.references = new References(this.lists);
  }

  /** The data of the inputs that have lists, with this share of each of `places`. */
  cutTo(shares: number[]): Map<InputEntry, unknown> {
    const shareOf = (place: string): number => shares[this.places.findIndex(({ name }) => name === place)] ?? 1;
    const keptOf = ({ place, items }: Occurrence): number => lengthOf(items, shareOf(place));
    const cut = (list: Occurrence): unknown[] => this.references.keptItemsOf(list, keptOf);
    return new Map(Array.from(this.rebuilds, ([entry, rebuild]) => [entry, rebuild(cut)]));
  }

  private take(entry: InputEntry, { head }: Cues, least: number): void {
    let rebuild: Rebuild | undefined;
    if (entry.type === "start") rebuild = this.walk(entry.flags, "flags", "", least);
    if (entry.type === "port") rebuild = this.walk(entry.value, `port ${entry.name}`, "", least);
    if (entry.type === "reply" && isObject(entry.fields)) {
      const { fields } = entry;
      const key = "result" in fields ? "result" : "response";
      const [method = "", url = ""] = entry.route.split(/ (.*)/s);
      const base = head.base || ORIGIN;
      const address = URL.canParse(url, base) ? new URL(url, base) : undefined;
      const source = key === "result" ? "a file" : this.vocabulary.request(method, address, address?.origin);
      const inner = this.walk(fields[key], source, "", least);
      rebuild = inner && ((cut) => ({ ...fields, [key]: inner(cut) }));
    }
    if (rebuild) this.rebuilds.set(entry, rebuild);
  }

  /** Nothing for a value without a long list. Of one list inside another, the outer is the one that grows. */
  private walk(value: unknown, source: string, path: string, least: number): Rebuild | undefined {
    if (typeof value === "string") {
      const inner = this.walk(parsed(value), source, path, least);
      const indent = /^\s*[[{]\r?\n([ \t]+)/.exec(value)?.[1];
      return inner && ((cut) => JSON.stringify(inner(cut), null, indent));
    }
    if (!isObject(value) || "$" in value) return undefined;
    const isList = Array.isArray(value);
    const keys = Object.keys(value);
    const fields = keys.filter((key) => !/^\d+$/.test(key) && this.vocabulary.has(key));
    const place = path ? `${source}: ${path}` : source;
    const isKeyed = !isList && isDictionary(value, fields.length);
    if (keys.length >= least && (isList || (isKeyed && fields.length < keys.length / 4))) {
      const list = { place, items: Object.values(value), ...(isKeyed && { keys }) };
      this.lists.push(list);
      return (cut) => (isList ? cut(list) : Object.fromEntries(cut(list).map((item, i) => [keys[i]!, item])));
    }
    const tree = treeOf(isList ? value : [value]);
    if (tree && tree.nodes.length >= least) {
      const list = { place, items: tree.nodes };
      this.lists.push(list);
      return (cut) => (isList ? tree.rootsOf(cut(list)) : tree.rootsOf(cut(list))[0]);
    }
    // One key of a dictionary may be a word of the code by chance.
    const isField = (key: string): boolean => !isKeyed && fields.includes(key);
    const pathOf = (key: string): string => (isList ? `${path}[]` : `${path}${path && "."}${isField(key) ? key : "*"}`);
    const parts = keys.map((key) => this.walk(value[key], source, pathOf(key), least));
    if (!parts.some(Boolean)) return undefined;
    return (cut) => {
      const values = keys.map((key, i) => (parts[i] ? parts[i](cut) : value[key]));
      return isList ? values : Object.fromEntries(keys.map((key, i) => [key, values[i]]));
    };
  }
}

/** A record can have many fields that the app never reads, but those are not all of one type. */
function isDictionary(value: object, knownKeys: number): boolean {
  const values = Object.values(value) as unknown[];
  return knownKeys < values.length && values.every((one) => typeof one === typeof values[0]);
}
