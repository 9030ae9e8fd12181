/** What recording and playing must agree on about the values on a tape. */
import { isObject } from "../hooks/elm.ts";

/** What JSON has no words for. `unknown` is a value that could not be saved, which is a fault only if it is read. */
export type Special =
  | { $: "undefined" | "absent" | "function" | "unknown" }
  | { $: "number"; text: string }
  /** An object with a key that would be mistaken. */
  | { $: "object"; entries: [string, unknown][] }
  /** Each letter is a byte. */
  | { $: "bytes"; text: string }
  /** One of the page's objects, of which the tape has only what was read. A `live` one changes from input to input. */
  | { $: "host"; id: number; kind?: "file" | "live" };

/** The reads of an object that are not of one field: its own keys, and what `JSON.stringify` makes of it. */
export const KEYS = "$keys";
export const AS_JSON = "$json";

export const FILE_FIELDS = ["name", "type", "size", "lastModified"];
/** All that the listener of a link reads of its event. */
export const LINK_FIELDS = ["ctrlKey", "metaKey", "shiftKey", "button"];

/** The first DOM: an element's tag, namespace, the names of its attributes and its children, or else a node's type. */
export type FirstNode = number | [tag: string, namespace: string, attributes: string[], children: FirstNode[]];

/** A request's method and its URL without the query, or the kind of another source. */
export function routeOf(kind: string, url: string): string {
  const MAX_LENGTH = 300;
  return `${kind} ${url.slice(0, MAX_LENGTH).replace(/[?#].*|(?<=^data:|^blob:).*/s, "")}`.trim();
}

/** Makes a kernel's task call `around` with the function that starts it. */
export function startedWithin(
  task: Record<string, unknown>,
  around: (start: () => unknown) => unknown,
): Record<string, unknown> {
  const [key, start] = Object.entries(task).find(([, part]) => typeof part === "function")!;
  task[key] = (callback: unknown) => around(() => (start as (callback: unknown) => unknown)(callback));
  return task;
}

/** Calls `visit` with each of the page's objects in a value, and does not look into those. */
export function forEachHost(root: unknown, isHost: (value: object) => boolean, visit: (host: object) => void): void {
  const seen = new Set([root]);
  for (const value of seen) {
    if (!isObject(value)) continue;
    if (isHost(value)) visit(value);
    else for (const part of Object.values(value)) if (isObject(part)) seen.add(part);
  }
}

/** What `Browser.Dom` measures is records of numbers. Their fields have other names under `--optimize`, but the same order. */
export function mapMeasures(result: unknown, change: (measure: number) => number): void {
  for (const part of isObject(result) ? Object.values(result) : []) {
    if (!isObject(part)) continue;
    for (const [key, measure] of Object.entries(part)) part[key] = change(measure as number);
  }
}
