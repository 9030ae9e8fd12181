/** Lists of more rows of elm-ui or elm-css than could each be lazy, and whether an element around them would show. */
import { isList, itemsOf } from "../../agent/hooks/values.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Recipe } from "../../protocol/results.ts";
import { freeIn } from "../../rewrite/code/bindings.ts";
import { type Call, callOf, fullNameOf } from "../../rewrite/code/calls.ts";
import type { CompiledFile, Unit } from "../../rewrite/code/compiled-file.ts";
import { attributesOf, containerOf } from "../../rewrite/code/groups.ts";
import { parseElmName } from "../../rewrite/elm-names.ts";
import { nameOf, type Node } from "../../rewrite/syntax.ts";
import { type Inputs, pathText } from "../fixes/inputs.ts";
import { childrenOf, isParent, sheetOf, shown, type VirtualNode } from "../run/virtual-dom.ts";
import { reachOf, textOf } from "./reach.ts";
import type { NotedCall } from "./trace.ts";
import type { TracedSteps } from "./traced-steps.ts";

/** A `div` may not stand in a list, a table or a drawing. */
const CONTAINER = /^(Element\.column|Html\.Styled\.(div|section|main_|article|nav|aside|header|footer|form))$/;
/** elm-ui's classes for a child that fills the column's height, or is aligned within it. */
const SHARES_HEIGHT = /^(hf|hfp|cy|ab|accy|acb)$/;
const HASHED_CLASS = /^_[\da-f]+$/;
const GOES_BY_PLACE = /[>+~]|:(nth|first|last|only)-/;

export interface Group extends Pick<Recipe, "library" | "group" | "spacings"> {
  isSafe: boolean;
}

export function groupOf(traced: TracedSteps, { site, result }: NotedCall, { kept }: Inputs): Group | undefined {
  const { file, libraries, scope } = traced.setting;
  const rows = site.perItem === 0 && isList(result) ? itemsOf(result) : [];
  const library = rows.length > LIMITS.maxLazySheets ? traced.libraryOf(rows[0]) : "none";
  const container = library.startsWith("elm-") ? containerOf(site.unit, site.node) : undefined;
  if (!container) return undefined;
  const group = fullNameOf(container.head)!;
  const spacings = library === "elm-ui" ? spacingsOf(file, site.unit, container) : [];
  const whole = traced.sites().find(({ node }) => node === container.node);
  const showsPlace = ({ result: element }: NotedCall): boolean =>
    (library === "elm-ui" ? sharesHeight : isStyledByPlace)(shown(libraries.htmlOf(library, element, scope)));
  const isSafe =
    CONTAINER.test(group) &&
    site.args.every((arg, i) => !kept[i] || pathText(site, arg)) &&
    spacings !== undefined &&
    whole !== undefined &&
    !traced.callsOf(whole).some(showsPlace);
  return { library, group, spacings: spacings ?? [], isSafe };
}

/** The places of a column's spacings. Nothing if an attribute may be one, and cannot be copied. */
function spacingsOf(file: CompiledFile, unit: Unit, column: Call): number[] | undefined {
  const kindOf = (home: Unit, node: Node): "spacing" | "other" | "unknown" => {
    const head = callOf(node)?.head ?? node;
    const name = parseElmName(nameOf(head) ?? "");
    const isClosed = freeIn(home.bindings, node).length === 0;
    if (/^Element\.spacing(XY)?$/.test(fullNameOf(head) ?? "")) return isClosed ? "spacing" : "unknown";
    if (!name) return "unknown";
    if (name.module.startsWith("Element")) return "other";
    const [constant] = head === node ? file.declarers(nameOf(head)!) : [];
    if (constant?.value) return kindOf(constant, constant.value);
    const reached = [...reachOf(file, textOf(home, node))];
    return reached.some(({ text }) => text.includes("$Element$spacing")) ? "unknown" : "other";
  };
  const kinds = attributesOf(column)?.map((one) => kindOf(unit, one)) ?? ["unknown"];
  return kinds.includes("unknown") ? undefined : kinds.flatMap((kind, i) => (kind === "spacing" ? [i] : []));
}

function classesOf(node: VirtualNode): string[] {
  const facts = isParent(node) ? node.d : {};
  const given = [facts["className"], (facts["a3"] as Record<string, unknown> | undefined)?.["class"]];
  return given.flatMap((names) => (typeof names === "string" ? names.split(" ").filter(Boolean) : []));
}

const childrenShown = (node: VirtualNode): VirtualNode[] =>
  isParent(node) ? childrenOf(node).map((child) => shown(child)) : [];

/** `sev` is the class of `spaceEvenly`. */
export const sharesHeight = (column: VirtualNode): boolean =>
  classesOf(column).includes("sev") ||
  childrenShown(column)
    .flatMap(classesOf)
    .some((name) => SHARES_HEIGHT.test(name));

/** A class or an id of the app's own may have such a rule in any sheet of the page. */
export function isStyledByPlace(element: VirtualNode): boolean {
  const children = childrenShown(element);
  // From elm-css 18 on, the sheet is inside a wrapper.
  const sheetIn = (child: VirtualNode): string | undefined => sheetOf(child) ?? childrenShown(child).map(sheetOf)[0];
  const classes = new Set([element, ...children.filter((child) => sheetIn(child) === undefined)].flatMap(classesOf));
  if ((isParent(element) && "id" in element.d) || [...classes].some((name) => !HASHED_CLASS.test(name))) return true;
  const selectors = children.flatMap((child) => sheetIn(child)?.match(/[^{}]+(?=\{)/g) ?? []);
  return selectors.some((one) => GOES_BY_PLACE.test(one) && [...classes].some((name) => one.includes(name)));
}
