/**
 * Which of the app's functions made each virtual node. elm-ui and elm-css make their nodes long after those functions
 * have returned, so their values are swapped for ones that carry the name along.
 */
import type { ElmFunction } from "../../protocol/hooks.ts";
import type { CompiledFile } from "../../rewrite/code/compiled-file.ts";
import { type ElmObject, isObject } from "../../agent/hooks/elm.ts";
import { type Splice, wholeOf } from "../run/treatment.ts";
import { mapHtml, ViewLibraries } from "../run/view-libraries.ts";
import { isVirtualNode, type VirtualNode } from "../run/virtual-dom.ts";

/** In elm-css the names follow the tag, and the copy's kernel moves them to this field of the node. */
const FIELD = "makers";

export class Signatures {
  private readonly file: CompiledFile;
  private readonly libraries: ViewLibraries;
  private readonly names = new WeakMap<object, string[]>();
  /** A constant is swapped for the same value each time, so that lazy views hit as they do in the app. */
  private readonly swapped = new WeakMap<object, Map<string, unknown>>();

  constructor(file: CompiledFile) {
    this.file = file;
    this.libraries = new ViewLibraries(file);
  }

  private get signsTags(): boolean {
    return !this.file.manifest.diffsInPatch;
  }

  /** The innermost first. */
  of(node: VirtualNode): string[] {
    return [...((node as { [FIELD]?: string[] })[FIELD] ?? []), ...(this.names.get(node) ?? [])];
  }

  kernelSplices(): Splice[] {
    const makers = this.libraries.hasCss && this.signsTags ? ["_VirtualDom_nodeNS", "_VirtualDom_keyedNodeNS"] : [];
    const split = `c: tag.split(" ")[0], ${FIELD}: tag.split(" ").slice(1),`;
    const units = makers.flatMap((name) => this.file.declarers(name));
    return units.map((unit) => wholeOf(unit, unit.text.replace(/\bc: tag,/, split)));
  }

  /** Returns what to use in place of a function's result. */
  sign(result: unknown, name: string): unknown {
    if (!isObject(result)) return result;
    if (isVirtualNode(result)) return this.note(result, name);
    const library = this.libraries.of(result, "Element.");
    if (library === "none") return result;
    if (library === "elm-css" && isObject(result["a"])) return (this.note(result["a"], name), result);
    const known = this.swapped.get(result) ?? new Map<string, unknown>();
    if (!known.has(name)) this.swapped.set(result, known.set(name, this.signed(result, name, library === "elm-ui")));
    return known.get(name);
  }

  private signed(view: ElmObject, name: string, isElmUi: boolean): unknown {
    if (isElmUi) return mapHtml(view, (make: ElmFunction) => (context) => this.note(make(context), name));
    const tag = view["a"] as string;
    return this.signsTags && /^[a-z][\w-]*( |$)/.test(tag) && !tag.endsWith(` ${name}`)
      ? { ...view, a: `${tag} ${name}` }
      : view;
  }

  private note<T>(node: T, name: string): T {
    const names = isObject(node) ? (this.names.get(node) ?? []) : [name];
    if (!names.includes(name)) this.names.set(node as object, [...names, name]);
    return node;
  }
}
