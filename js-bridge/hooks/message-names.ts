/** Names a Msg by its constructors, never by what it carries. */
import type { Manifest } from "../rewrite/manifest.ts";
import { type ElmObject, isObject } from "./elm.ts";

const MAX_NESTING = 16;
/** A tagger such as `Outer << Inner` puts the Msg more than one constructor deep. */
const MAX_TAGGER_DEPTH = 3;
const MAX_ALTERNATIVES = 3;
const UNNAMED = "Msg";
/** Lists, tuples and the like: not a Msg type's constructors. */
const BUILT_IN_TAG = /^[^\p{L}]|_elm_builtin$/u;

export class MessageNames {
  private readonly manifest: Manifest;
  /** For a value that a tagger made, the field that holds the Msg it wraps. */
  private readonly wrapping = new WeakMap<object, string>();
  /** The same by constructor, for wrappers that the app applies itself. Needs names, so not under `--optimize`. */
  private readonly wrappers = new Map<string, string>();
  private readonly recovered = new Map<string, string>();

  constructor(manifest: Manifest) {
    this.manifest = manifest;
  }

  /** Notes that a tagger turned `inner` into `outer`. */
  tagged(inner: unknown, outer: unknown, depth = 1): boolean {
    if (!isObject(outer) || outer["$"] === undefined || outer === inner) return false;
    const fields = Object.keys(outer).slice(1).reverse();
    const field =
      fields.find((key) => outer[key] === inner) ??
      (depth < MAX_TAGGER_DEPTH ? fields.find((key) => this.tagged(inner, outer[key], depth + 1)) : undefined);
    if (field === undefined) return false;
    this.wrapping.set(outer, field);
    if (typeof outer["$"] === "string") this.wrappers.set(shapeOf(outer), field);
    return true;
  }

  name(message: unknown): string {
    const parts: string[] = [];
    for (let value = message; parts.length < MAX_NESTING;) {
      const part = this.constructorName(value);
      if (part === undefined) break;
      parts.push(part);
      if (!isObject(value)) break;
      const field = this.wrapping.get(value) ?? this.wrappers.get(shapeOf(value));
      if (field === undefined) break;
      value = value[field];
    }
    return parts.join(".") || UNNAMED;
  }

  private constructorName(value: unknown): string | undefined {
    if (typeof value === "number") return this.recover(value, -1);
    if (!isObject(value)) return undefined;
    const tag = value["$"];
    if (this.manifest.mode !== "optimize") return typeof tag === "string" && !BUILT_IN_TAG.test(tag) ? tag : undefined;
    if (typeof tag !== "number") return undefined;
    return this.recover(tag, Object.keys(value).length - 1) ?? `${UNNAMED}#${tag}`;
  }

  /**
   * `--optimize` leaves only a tag. The app's constructors with that tag and arity are the
   * candidates, and those of a module that looks like the home of a Msg come first.
   */
  private recover(tag: number, arity: number): string | undefined {
    const key = `${tag}/${arity}`;
    if (this.recovered.has(key)) return this.recovered.get(key);
    const candidates = this.manifest.constructors.filter((one) => one.tag === tag && one.arity === arity);
    const likely = candidates.filter(
      ({ module }) =>
        /Msg|Message|Types/.test(module) ||
        this.manifest.sites.some((site) => site.module === module && /\.(update|main)\w*$/.test(site.name)),
    );
    const names = new Set((likely.length > 0 ? likely : candidates).map((one) => one.name));
    if (names.size === 0 || names.size > MAX_ALTERNATIVES) return undefined;
    const name = [...names].join("|");
    this.recovered.set(key, name);
    return name;
  }
}

function shapeOf(value: ElmObject): string {
  return `${String(value["$"])}/${Object.keys(value).length}`;
}
