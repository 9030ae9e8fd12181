/** What Html, elm-ui and elm-css have in common: how to tell their views, and how to make one lazy. */
import type { AnyFunction, ElmFunction, Scope } from "../../protocol/hooks.ts";
import type { ViewLibrary } from "../../protocol/results.ts";
import type { CompiledFile } from "../../rewrite/code/compiled-file.ts";
import { apply2, type ElmObject, isObject } from "../../agent/hooks/elm.ts";
import { isList, isRecord } from "../../agent/hooks/values.ts";
import { isVirtualNode, type VirtualNode } from "./virtual-dom.ts";

/** Makes a lazy view as its library would. A build has that library's own `lazy` only if the app uses it. */
export type MakeLazy = (refs: unknown[], make: () => unknown) => unknown;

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
    if (isVirtualNode(value) || maker === "Html.text") return "html";
    const isUnstyled = value["$"] === "Unstyled" || (value["$"] === 0 && maker.startsWith("Element."));
    if (this.hasUi && (styledFields(value) || (isUnstyled && typeof value["a"] === "function"))) return "elm-ui";
    const isNode =
      (hasTag(value, "Node", 0) || hasTag(value, "KeyedNode", 2)) &&
      typeof value["a"] === "string" &&
      isList(value["b"]) &&
      isList(value["c"]);
    return this.hasCss && (isNode || (hasTag(value, "Unstyled", 4) && isVirtualNode(value["a"]))) ? "elm-css" : "none";
  }

  /** What a library's view comes to. An element of elm-ui is taken to stand by itself. */
  htmlOf(library: ViewLibrary, view: unknown, scope: Scope): VirtualNode {
    if (library === "html") return view as VirtualNode;
    const { a: inner } = this.lazyOf(library, scope)([], () => view) as ElmObject;
    return (
      library === "elm-ui" ? (inner as ElmFunction)(scope[this.file.nameEnding(`${UI}asEl`)!]) : inner
    ) as VirtualNode;
  }

  lazyOf(library: ViewLibrary, scope: Scope): MakeLazy {
    const thunk = scope["_VirtualDom_thunk"] as MakeLazy;
    const named = (ending: string): ElmFunction => scope[this.file.nameEnding(ending)!] as ElmFunction;
    if (library === "elm-ui") return lazyElement(thunk, scope, (name) => named(UI + name));
    if (library === "html") return thunk;
    const [unstyled, toUnstyled] = [named(`${CSS}Unstyled`), named(`${CSS}toUnstyled`)];
    return (refs, make) => unstyled(thunk(refs, () => toUnstyled(make())));
  }
}

function lazyElement(thunk: MakeLazy, scope: Scope, named: (name: string) => ElmFunction): MakeLazy {
  // `Element.Lazy` has the default options, whatever the app's are, but without a style for the focus.
  const defaults = Object.entries(named("optionsToRecord")(scope["_List_Nil"]) as ElmObject);
  const unstyledFocus = (focus: ElmObject): ElmObject =>
    Object.fromEntries(Object.keys(focus).map((key) => [key, scope["$elm$core$Maybe$Nothing"]]));
  const options = Object.fromEntries(
    defaults.map(([key, value]) => [key, isRecord(value) ? unstyledFocus(value) : value]),
  );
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
  return (refs, make) =>
    unstyled((context: unknown) => thunk([...refs, context], () => embed(make() as ElmObject, context)));
}
