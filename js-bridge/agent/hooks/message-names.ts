/** Names a Msg by its constructors, never by what it carries. */
import type { Manifest } from "../../protocol/manifest.ts";
import { type ElmObject, isObject } from "./elm.ts";

/** See `rewrite/constructors.ts`. */
export const NAME_KEY = Symbol("constructor");

const MAX_NESTING = 16;
/** A tagger such as `Outer << Inner` puts the Msg more than one constructor deep. */
const MAX_TAGGER_DEPTH = 3;
const MAX_ALTERNATIVES = 3;
const UNNAMED = "Msg";
/** Lists, tuples and the like: not a Msg type's constructors. */
const BUILT_IN_TAG = /^[^\p{L}]|_elm_builtin$/u;
/** How much it says of an enumeration that it stands in the module that handles it, or in one beside that. */
const SAME_MODULE = 20;
const RELATED_MODULE = 10;
const IS_DATA = 15;

export class MessageNames {
  private readonly manifest: Pick<Manifest, "mode" | "clues">;
  /** For a value that a tagger made, the field that holds the Msg it wraps. */
  private readonly wrapping = new WeakMap<object, string>();
  /** The same by constructor, for wrappers that the app applies itself. */
  private readonly wrappers = new Map<string, string>();
  private readonly recovered = new Map<string, string | undefined>();

  constructor({ mode, clues }: Manifest) {
    this.manifest = { mode, clues };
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
    if (ownName(outer) !== undefined) this.wrappers.set(shapeOf(outer), field);
    return true;
  }

  /** `path` is the program's module. */
  name(message: unknown, path = ""): string {
    const parts: string[] = [];
    let wrapper: ElmObject | undefined;
    for (let value = message; parts.length < MAX_NESTING;) {
      const part = isObject(value) ? this.constructorName(value) : this.enumerationName(value, wrapper, path);
      if (part !== undefined) parts.push(part);
      if (part === undefined || !isObject(value)) break;
      const field = this.wrapping.get(value) ?? this.wrappers.get(shapeOf(value));
      if (field === undefined) break;
      wrapper = value;
      value = value[field];
    }
    return parts.join(".") || UNNAMED;
  }

  private constructorName(value: ElmObject): string | undefined {
    // Under `--optimize` a Msg can be a bare `Json.Value`, whose `$` would be the app's data.
    if (this.manifest.mode === "optimize" && typeof value["$"] === "string") return undefined;
    const name = ownName(value);
    if (name !== undefined) return BUILT_IN_TAG.test(name) ? undefined : name;
    // A package's constructor, in an optimized build.
    return this.manifest.mode === "optimize" && typeof value["$"] === "number" ? `${UNNAMED}#${value["$"]}` : undefined;
  }

  private enumerationName(tag: unknown, wrapper: ElmObject | undefined, path: string): string | undefined {
    if (typeof tag !== "number" || !this.manifest.clues.enumerations.some((one) => one.tag === tag)) return undefined;
    const key = `${wrapper ? shapeOf(wrapper) : path} ${tag}`;
    if (!this.recovered.has(key)) this.recovered.set(key, this.recover(tag, wrapper, path));
    return this.recovered.get(key);
  }

  /** The constructors with that tag that the clues favour most. */
  private recover(tag: number, wrapper: ElmObject | undefined, path: string): string | undefined {
    const { enumerations } = this.manifest.clues;
    const homes = wrapper ? this.handlersOf(wrapper) : [path];
    const scored = enumerations
      .filter((one) => one.tag === tag)
      .map(({ name, module, isData }) => {
        const nearness = Math.max(0, ...homes.map((home) => nearnessOf(module, home)));
        return { name, nearness, score: nearness - (isData ? IS_DATA : 0) };
      })
      // A number inside a wrapper may be a payload, unless a module that handles the wrapper has such a constructor.
      .filter(({ nearness }) => !wrapper || nearness > 0);
    const best = Math.max(...scored.map(({ score }) => score));
    const names = [...new Set(scored.filter(({ score }) => score === best).map(({ name }) => name))].sort();
    return names.length === 0 ? undefined : names.length > MAX_ALTERNATIVES ? `${UNNAMED}#${tag}` : names.join("|");
  }

  private handlersOf(wrapper: ElmObject): string[] {
    const { handlers } = this.manifest.clues;
    const lists = [ownName(wrapper), String(wrapper["$"])].map((key) => handlers.filter((one) => one.wrapper === key));
    return lists.find((list) => list.length > 0)?.map(({ module }) => module) ?? [];
  }
}

/** `Basket.Types` is related to `Basket` and to `Basket.Update`. */
function nearnessOf(module: string, home: string): number {
  if (module === home) return SAME_MODULE;
  const parent = (name: string): string => name.replace(/\.?[^.]*$/, "");
  const isAside = /(^|\.)(Msgs?|Messages?|Types|Model)$/.test(module) && [home, parent(home)].includes(parent(module));
  return isAside ? RELATED_MODULE : 0;
}

function ownName(value: ElmObject): string | undefined {
  const name = (value as { [NAME_KEY]?: string })[NAME_KEY] ?? value["$"];
  return typeof name === "string" ? name : undefined;
}

function shapeOf(value: ElmObject): string {
  return `${ownName(value) ?? String(value["$"])}/${Object.keys(value).length}`;
}
