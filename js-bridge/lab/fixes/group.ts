/** The treatment that gives spliced rows an element of their own, under one `lazy`. */
import { evaluate } from "../../agent/evaluate.ts";
import { applyAll } from "../../agent/hooks/elm.ts";
import type { AnyFunction, ElmFunction, Scope } from "../../protocol/hooks.ts";
import type { Recipe } from "../../protocol/results.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import type { CompiledFile } from "../../rewrite/code/compiled-file.ts";
import { attributesOf, containerOf } from "../../rewrite/code/groups.ts";
import { endOf, startOf } from "../../rewrite/syntax.ts";
import type { Treatment } from "../run/treatment.ts";
import type { ViewLibraries } from "../run/view-libraries.ts";
import { Kind, type Parent, type VirtualNode } from "../run/virtual-dom.ts";
import { inputsOf } from "./inputs.ts";
import { lazyOn } from "./reuse.ts";

/** Among a lazy node's references, it tells the comparator that the node's element is the new one. */
const GROUP = {};

const listOf = (scope: Scope, items: unknown[]): unknown => (scope["_List_fromArray"] as AnyFunction)(items);

/** Makes what `column [ spacing 4, width fill ]` does. */
function columnIn(
  file: CompiledFile,
  { unit, node }: CallSite,
  recipe: Recipe,
  scope: Scope,
): (rows: unknown) => unknown {
  const written = attributesOf(containerOf(unit, node)!)!;
  const spacings = recipe.spacings.map((i) => unit.text.slice(startOf(written[i]!), endOf(written[i]!)));
  const named = (name: string): string => file.nameEnding(`$Element$${name}`)!;
  const code = `[${[...spacings, `${named("width")}(${named("fill")})`].join()}]`;
  const attributes = (evaluate(`({${file.namesUsedIn(code).join()}})=>${code}`) as AnyFunction)(scope) as unknown[];
  return (rows) => applyAll(scope[named("column")] as ElmFunction, [listOf(scope, attributes), rows]);
}

/** A build has elm-css's `style` only if the app uses it, so the style is set on the finished node. */
function contentsIn(file: CompiledFile, scope: Scope): (rows: unknown) => unknown {
  const named = (name: string): ElmFunction => scope[file.nameEnding(`$VirtualDom$Styled$${name}`)!] as ElmFunction;
  return (rows) => {
    const node = named("toUnstyled")(applyAll(named("Node"), ["div", listOf(scope, []), rows])) as Parent;
    node.d["a1"] = { display: "contents" };
    return named("Unstyled")(node);
  };
}

export function groupingRows(file: CompiledFile, libraries: ViewLibraries, site: CallSite, recipe: Recipe): Treatment {
  const treatment = lazyOn(site, inputsOf(file, site, recipe), (scope) => {
    const lazy = libraries.lazyOf(recipe.library, scope);
    const around = recipe.library === "elm-ui" ? columnIn(file, site, recipe, scope) : contentsIn(file, scope);
    return (refs, make) => listOf(scope, [lazy([...refs, GROUP], () => around(make()))]);
  });
  const isAdded = (node: VirtualNode): boolean => node.$ === Kind.Thunk && node.l.includes(GROUP);
  return { ...treatment, intends: { isAdded } };
}
