/** The calls in one of the app's definitions that an inspection watches. */
import { isConstructor, parseElmName } from "../elm-names.ts";
import { findAll, forEachChild, nameOf, type Node, unwrapFunction } from "../syntax.ts";
import { type Binding, elmNameOf, freeIn, functionAround, isTemporary } from "./bindings.ts";
import { type Call, callOf, callTaking, fullNameOf, lazyArity, mapArityOf } from "./calls.ts";
import type { CompiledFile, Unit } from "./compiled-file.ts";

export interface CallSite extends Call {
  unit: Unit;
  /** Full Elm names. */
  holder: string;
  callee: string;
  ordinal: number;
  /** Whether the app's author wrote the callee. */
  isOwn: boolean;
  /** For the function that `List.map` or the like is given, how many more arguments it gets from there. Otherwise 0. */
  perItem: number;
  /** The local variables that it uses, and those that their `let` values use. */
  variables: Binding[];
  /** If its items come straight from a `List.map`, the function of that. */
  feeder: Node | undefined;
}

/** A record, list, tuple or lambda that is written in a definition, or a value that is `built` by a constructor. */
export interface Literal {
  node: Node;
  holder: string;
  form: "record" | "literal" | "lambda" | "built";
}

const MAX_VARIABLES = 24;
/** Too cheap to be worth the cost of watching. */
const TRIVIAL = /\.(Attributes|Events)\.|\.text$|^String\.from(Int|Float)$/;

function feederOf({ head, args }: Call): Node | undefined {
  const earlier = /^List\.(map|indexedMap)$/.test(fullNameOf(head) ?? "") ? callOf(args[1]) : undefined;
  return earlier?.args.length === 2 && fullNameOf(earlier.head) === "List.map" ? earlier.args[0] : undefined;
}

export function callSitesIn(file: CompiledFile, unit: Unit, holder: string): CallSite[] {
  const { bindings } = unit;
  const sites: CallSite[] = [];
  const ordinals = new Map<string, number>();
  // A text is a view like any other, if one of the app's functions works it out.
  const isTrivial = (callee: string, { node }: Call): boolean =>
    TRIVIAL.test(callee) &&
    !(
      callee === "Html.text" &&
      findAll(node, (one) => file.isOwn(parseElmName(nameOf(callOf(one)?.head) ?? ""))).length > 0
    );
  const add = (call: Call, perItem: number, feeder: Node | undefined): void => {
    const name = parseElmName(nameOf(call.head) ?? "");
    const local = bindings.of.get(call.head);
    const callee = local?.init && !isTemporary(local) ? `${holder}.${elmNameOf(local)}` : fullNameOf(call.head);
    if (!callee || (name && isConstructor(name)) || (!file.isOwn(name) && isTrivial(callee, call))) return;
    const ordinal = ordinals.get(callee) ?? 0;
    ordinals.set(callee, ordinal + 1);
    if (perItem === 0 && !functionAround(bindings, call.node)) return;
    const variables = new Set([call.node, feeder ?? []].flat().flatMap((one) => freeIn(bindings, one)));
    for (const { init } of variables)
      for (const more of init && variables.size < MAX_VARIABLES ? freeIn(bindings, init) : []) variables.add(more);
    const isOwn = local !== undefined || file.isOwn(name);
    sites.push({ ...call, unit, holder, callee, ordinal, isOwn, perItem, variables: [...variables], feeder });
  };
  const visit = (node: Node): void => {
    const taking = callTaking(bindings, node);
    const perItem = taking?.index === 0 ? mapArityOf(fullNameOf(taking.call.head)) : 0;
    const call =
      callOf(node) ?? (perItem > 0 && node.type === "Identifier" ? { node, head: node, args: [] } : undefined);
    if (call) add(call, perItem, perItem > 0 ? feederOf(taking!.call) : undefined);
    if (call && call.node !== call.head) [call.head, ...call.args].forEach(visit);
    else forEachChild(node, visit);
  };
  visit(unit.root);
  return sites;
}

/** Those that are handed straight to a library are left out: they are most of any view, and never reach a `lazy`. */
export function literalsIn(file: CompiledFile, unit: Unit, holder: string): Literal[] {
  const { bindings } = unit;
  const formOf = (node: Node): Literal["form"] | undefined => {
    const maker = nameOf(callOf(node)?.head) ?? "";
    if (node.type === "ObjectExpression")
      return callTaking(bindings, node)?.index === 1 &&
        nameOf(callTaking(bindings, node)?.call.head) === "_Utils_update"
        ? undefined
        : "record";
    if (/^_(List_fromArray|Utils_Tuple)/.test(maker)) return "literal";
    const constructor = parseElmName(maker);
    if (constructor && isConstructor(constructor)) return "built";
    const isWhole = !unwrapFunction(bindings.parentOf.get(node));
    return maker === "_Utils_update" ? "record" : isWhole && unwrapFunction(node)?.params.length ? "lambda" : undefined;
  };
  return findAll(unit.root, (node) => functionAround(bindings, node) !== undefined).flatMap((node) => {
    const form = formOf(node);
    const head = callTaking(bindings, node)?.call.head;
    const mayReachLazy =
      !head || lazyArity(head) > 0 || bindings.of.has(head) || file.isOwn(parseElmName(nameOf(head) ?? ""));
    return form && mayReachLazy ? [{ node, holder, form }] : [];
  });
}

/** The names in a call, for telling it from the definition's other calls of that function. */
export function mentionsOf({ node, unit }: Pick<CallSite, "node" | "unit">, withFields: boolean): string[] {
  const MAX_MENTIONS = 32;
  const names = findAll(node, () => true).flatMap((one) => {
    const binding = unit.bindings.of.get(one);
    if (binding) return isTemporary(binding) ? [] : [elmNameOf(binding)];
    if (one.type === "MemberExpression") return withFields ? (nameOf(one.property) ?? []) : [];
    return parseElmName(nameOf(one) ?? "")?.name ?? [];
  });
  return [...new Set(names)].slice(0, MAX_MENTIONS);
}
