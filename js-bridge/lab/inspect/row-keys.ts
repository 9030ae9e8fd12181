/** What can tell the items of a list apart, and go on doing so. */
import { type ElmObject, isObject } from "../../agent/hooks/elm.ts";
import { isRecord, unboxed } from "../../agent/hooks/values.ts";
import type { FieldOrder } from "../../protocol/results.ts";
import type { CompiledFile } from "../../rewrite/code/compiled-file.ts";
import { keyAt } from "../fixes/keyed.ts";
import type { Hazards } from "./hazards.ts";

export interface Key {
  /** The fields that lead to it. There are none if the item is its own key. */
  path: string[];
  /** Whether the code shows that an item keeps it for life. */
  isStable: boolean;
}

const NAMED_LIKE_ID = /^(id|key|uuid)$|I[dD]$/;

/** The paths to a value itself, or to what is inside a wrapper such as `Id Int`. */
function plainPaths(value: unknown): string[][] {
  if (!isObject(unboxed(value))) return [[]];
  const isWrapper = Object.keys(value as object).join() === "$,a";
  return isWrapper ? plainPaths((value as ElmObject)["a"]).map((rest) => ["a", ...rest]) : [];
}

function pathsIn(item: unknown): string[][] {
  const own = plainPaths(item);
  if (own.length > 0) return own;
  const parts = Object.entries(item as ElmObject).filter(([field]) => field !== "$");
  const paths = parts.flatMap(([field, part]) => plainPaths(part).map((rest) => [field, ...rest]));
  return [...paths.sort((a, b) => Number(NAMED_LIKE_ID.test(b[0]!)) - Number(NAMED_LIKE_ID.test(a[0]!))), []];
}

/** The best of what is unique in both lists, and is shared by most of their items. */
export function keyFor(old: unknown[], fresh: unknown[], hazards: Hazards): Key | undefined {
  const [item] = fresh;
  const tellsApart = (path: string[]): boolean => {
    const [before, after] = [old, fresh].map((items) => new Set(items.map((one) => keyAt(one, path))));
    const shared = [...after!].filter((key) => before!.has(key)).length;
    return (
      before!.size === old.length && after!.size === fresh.length && shared >= Math.min(old.length, fresh.length) / 2
    );
  };
  // A record can also be built anew with other text, so text is trusted only under the name of an id.
  const isStable = (path: string[]): boolean =>
    !(isRecord(item) && path.length > 0 && hazards.isWritten(path[0]!)) &&
    (typeof keyAt(item, path) === "number" || NAMED_LIKE_ID.test(path[0] ?? "") || path.length > 1);
  const keys = pathsIn(item)
    .filter(tellsApart)
    .map((path) => ({ path, isStable: isStable(path) }));
  return keys.find((key) => key.isStable) ?? keys[0];
}

/** Nearly every build has elm/url's `Url`, whose first field is `fragment` by letter and `host` by length. */
export function fieldOrderOf(file: CompiledFile): FieldOrder {
  const first = /return \{\s*[\w$]+: (\w+)/.exec(file.declarers("$elm$url$Url$Url")[0]?.text ?? "")?.[1];
  return first === "fragment" ? "alphabetical" : first === "host" ? "by-length" : "unknown";
}
