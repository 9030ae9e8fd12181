/** Names a Msg by its constructors, never by what it carries. */
import { ENUMERATION, type Manifest } from "../../protocol/manifest.ts";
import { type ElmObject, isObject } from "./elm.ts";

const MAX_NESTING = 16;
/** A tagger such as `Outer << Inner` puts the Msg more than one constructor deep. */
const MAX_TAGGER_DEPTH = 3;
const MAX_ALTERNATIVES = 3;
const UNNAMED = "Msg";
/** Lists, tuples and the like: not a Msg type's constructors. */
const BUILT_IN_TAG = /^[^\p{L}]|_elm_builtin$/u;

interface Candidates {
  likely: Set<string>;
  others: Set<string>;
}

export class MessageNames {
  private readonly manifest: Manifest;
  /** For a value that a tagger made, the field that holds the Msg it wraps. */
  private readonly wrapping = new WeakMap<object, string>();
  /** The same by constructor, for wrappers that the app applies itself. Needs names, so not under `--optimize`. */
  private readonly wrappers = new Map<string, string>();
  private readonly candidates: Map<string, Candidates>;

  constructor(manifest: Manifest) {
    this.manifest = manifest;
    this.candidates = candidatesOf(manifest);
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
    if (typeof message === "number") return this.recover(message, ENUMERATION) ?? UNNAMED;
    const parts: string[] = [];
    // A bare number inside a wrapper could be a payload as well as an enumeration's constructor, so it gets no name.
    for (let value = message; isObject(value) && parts.length < MAX_NESTING;) {
      const part = this.constructorName(value);
      if (part === undefined) break;
      parts.push(part);
      const field = this.wrapping.get(value) ?? this.wrappers.get(shapeOf(value));
      if (field === undefined) break;
      value = value[field];
    }
    return parts.join(".") || UNNAMED;
  }

  private constructorName(value: ElmObject): string | undefined {
    const tag = value["$"];
    if (this.manifest.mode !== "optimize") return typeof tag === "string" && !BUILT_IN_TAG.test(tag) ? tag : undefined;
    if (typeof tag !== "number") return undefined;
    return this.recover(tag, Object.keys(value).length - 1) ?? `${UNNAMED}#${tag}`;
  }

  /** `--optimize` leaves only a tag. The app's constructors with that tag and arity are the candidates. */
  private recover(tag: number, arity: number): string | undefined {
    const candidates = this.candidates.get(`${tag}/${arity}`);
    if (!candidates) return undefined;
    const names = candidates.likely.size > 0 ? candidates.likely : candidates.others;
    return names.size > MAX_ALTERNATIVES ? `${UNNAMED}#${tag}` : [...names].join("|");
  }
}

/** By tag and arity. Those of a module that looks like the home of a Msg are the likely ones. */
function candidatesOf({ sites, constructors }: Manifest): Map<string, Candidates> {
  const updating = new Set(sites.filter(({ name }) => /\.(update|main)\w*$/.test(name)).map(({ module }) => module));
  const all = new Map<string, Candidates>();
  for (const { name, module, tag, arity } of constructors) {
    const candidates = all.get(`${tag}/${arity}`) ?? { likely: new Set(), others: new Set() };
    candidates[updating.has(module) || /Msg|Message|Types/.test(module) ? "likely" : "others"].add(name);
    all.set(`${tag}/${arity}`, candidates);
  }
  return all;
}

function shapeOf(value: ElmObject): string {
  return `${String(value["$"])}/${Object.keys(value).length}`;
}
