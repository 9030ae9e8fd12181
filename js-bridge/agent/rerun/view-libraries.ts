/** What Html, elm-ui and elm-css have in common: how to tell their views, and how to make one lazy or keyed. */
import type { AnyFunction, ElmFunction, Scope } from "../../protocol/hooks.ts";
import type { ViewLibrary } from "../../protocol/results.ts";
import type { CompiledFile } from "../../rewrite/code/compiled-file.ts";
import { apply2, type ElmObject, isObject } from "../hooks/elm.ts";
import { type Cons, isList, isRecord, itemsOf } from "./values.ts";
import { childrenOf, isVirtualNode, Kind, type VirtualNode, withChildren } from "./virtual-dom.ts";

/** Each is called as its library's own function of that name would be. A build has those only if the app uses them. */
export interface ViewMakers {
  lazy: (refs: unknown[], make: () => unknown) => unknown;
  /** `keys` are those of the view's children. */
  keyed: (view: unknown, keys: string[]) => unknown;
}

const UI = "$Internal$Model$";
const CSS = "$VirtualDom$Styled$";

/** A constructor's tag is its name, or under `--optimize` its place in its type. */
const hasTag = (value: ElmObject, name: string, place: number): boolean => value["$"] === name || value["$"] === place;

/** The field of a styled elm-ui element that makes its Html, and the one that lists its styles. */
function styledFields(value: ElmObject): [html: string, styles: string] | undefined {
  const fields = value["a"];
  if (!hasTag(value, "Styled", 1) || !isRecord(fields) || Object.keys(fields).length !== 2) return undefined;
  const [html, styles] = Object.keys(fields).sort((key) => (typeof fields[key] === "function" ? -1 : 1)) as [
    string,
    string,
  ];
  return typeof fields[html] === "function" && isList(fields[styles]) ? [html, styles] : undefined;
}

/** An elm-ui element with another function for making its Html from the layout around it. */
export function mapHtml(element: ElmObject, change: (make: ElmFunction) => ElmFunction): unknown {
  const [html] = styledFields(element) ?? [];
  if (!html)
    return typeof element["a"] === "function" ? { ...element, a: change(element["a"] as ElmFunction) } : element;
  const fields = element["a"] as Record<string, ElmFunction>;
  return { ...element, a: { ...fields, [html]: (mode: unknown) => change(fields[html]!(mode) as ElmFunction) } };
}

export class ViewLibraries {
  private readonly file: CompiledFile;
  private readonly hasUi: boolean;
  readonly hasCss: boolean;

  constructor(file: CompiledFile) {
    this.file = file;
    this.hasUi = file.nameEnding(`${UI}OnlyDynamic`) !== undefined;
    this.hasCss = [`${CSS}toUnstyled`, `${CSS}Unstyled`].every((name) => file.nameEnding(name));
  }

  /** `maker` is the function that made the value, if that is known. Under `--optimize` its shape is not always enough. */
  of(value: unknown, maker = ""): ViewLibrary {
    if (!isObject(value)) return "none";
    if (isVirtualNode(value)) return "html";
    const isUnstyled = value["$"] === "Unstyled" || (value["$"] === 0 && maker.startsWith("Element."));
    if (this.hasUi && (styledFields(value) || (isUnstyled && typeof value["a"] === "function"))) return "elm-ui";
    const isNode =
      (hasTag(value, "Node", 0) || hasTag(value, "KeyedNode", 2)) &&
      typeof value["a"] === "string" &&
      isList(value["b"]) &&
      isList(value["c"]);
    return this.hasCss && (isNode || (hasTag(value, "Unstyled", 4) && isVirtualNode(value["a"]))) ? "elm-css" : "none";
  }

  makers(library: ViewLibrary, scope: Scope): ViewMakers {
    const thunk = scope["_VirtualDom_thunk"] as ViewMakers["lazy"];
    const named = (ending: string): ElmFunction => scope[this.file.nameEnding(ending)!] as ElmFunction;
    if (library === "elm-ui") return elmUi(thunk, scope, (name) => named(UI + name));
    if (library === "elm-css") return elmCss(thunk, scope, (name) => named(CSS + name));
    return { lazy: thunk, keyed: (view, keys) => keyedNode(view as VirtualNode, keys) };
  }
}

/** Children that a library has put in front, such as a sheet, are keyed by their places. */
function keyedNode(node: VirtualNode, keys: string[]): VirtualNode {
  if (node.$ !== Kind.Element || node.e.length < keys.length) return node;
  const extra = node.e.length - keys.length;
  return withChildren(
    node,
    childrenOf(node),
    node.e.map((_, i) => keys[i - extra] ?? `place ${i}`),
  );
}

function elmUi(thunk: ViewMakers["lazy"], scope: Scope, named: (name: string) => ElmFunction): ViewMakers {
  const options = named("optionsToRecord")(scope["_List_Nil"]);
  const [unstyled, onlyDynamic] = [named("Unstyled"), named("OnlyDynamic")];
  const embed = (element: ElmObject, context: unknown): unknown => {
    const [html, styles] = styledFields(element) ?? [];
    const inner = element["a"];
    if (html)
      return apply2(
        (inner as ElmObject)[html] as ElmFunction,
        apply2(onlyDynamic, options, (inner as ElmObject)[styles!]),
        context,
      );
    return typeof inner === "function"
      ? (inner as ElmFunction)(context)
      : (scope["_VirtualDom_text"] as AnyFunction)(inner ?? "");
  };
  return {
    lazy: (refs, make) =>
      unstyled((context: unknown) => thunk([...refs, context], () => embed(make() as ElmObject, context))),
    keyed: (view, keys) =>
      mapHtml(view as ElmObject, (make) => (context) => keyedNode(make(context) as VirtualNode, keys)),
  };
}

function elmCss(thunk: ViewMakers["lazy"], scope: Scope, named: (name: string) => ElmFunction): ViewMakers {
  const [unstyled, toUnstyled] = [named("Unstyled"), named("toUnstyled")];
  const { _List_fromArray: listOf, _Utils_Tuple2: pair } = scope as Record<string, AnyFunction>;
  return {
    lazy: (refs, make) => unstyled(thunk(refs, () => toUnstyled(make()))),
    keyed(view, keys) {
      const node = view as ElmObject;
      if (!hasTag(node, "Node", 0)) return view;
      const children = itemsOf(node["c"] as Cons).map((child, i) => pair!(keys[i] ?? `place ${i}`, child));
      return { ...node, $: node["$"] === 0 ? 2 : "KeyedNode", c: listOf!(children) };
    },
  };
}
