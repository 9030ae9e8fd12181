/** Code as it is reached from one call: which function each call enters, and what its parameters then stand for. */
import { parseElmName } from "../elm-names.ts";
import { type FunctionNode, nameOf, type Node, soleResult, unwrapFunction } from "../syntax.ts";
import type { Binding } from "./bindings.ts";
import type { CallSite } from "./call-sites.ts";
import { type Call, callOf, fullNameOf, lazyArity, pathOf } from "./calls.ts";
import type { CompiledFile, Unit } from "./compiled-file.ts";

/** One entry into a definition. Without `entry`, it is the site's own, or one whose caller is not followed. */
export interface Frame {
  unit: Unit;
  entry?: {
    call: Spot;
    name: string;
    fn: FunctionNode;
    /** A number is the place of an argument that `List.map` or the like adds. */
    given: Map<Binding, Spot | number>;
  };
}

export interface Spot {
  frame: Frame;
  node: Node;
}

export interface Parameter {
  unit: Unit;
  fn: FunctionNode;
  binding: Binding;
}

const MAX_HOPS = 12;
const COMPOSERS = ["Basics.composeR", "Basics.composeL"];

/** `lazy f a` counts as `f a`. */
const withoutLazy = (call: Call): Call =>
  lazyArity(call.head) > 0 && call.args[0] ? { ...call, head: call.args[0], args: call.args.slice(1) } : call;

/** The field that is taken of a value by `value.name` or `.name value`, and the expression that does so. */
export function fieldTakenOf({ bindings }: Unit, value: Node): { field: string; node: Node } | undefined {
  const node = bindings.parentOf.get(value);
  const accessor = node?.type === "CallExpression" && node.arguments[0] === value && unwrapFunction(node.callee);
  const access = accessor && nameOf(accessor.params[0]) === "$" ? soleResult(accessor) : node;
  const field = access?.type === "MemberExpression" && !access.computed ? nameOf(access.property) : undefined;
  return node && field !== undefined ? { field, node } : undefined;
}

/** Where a value was written: through variables, parameters, top-level names and the fields of record literals. */
function originOf(file: CompiledFile, spot: Spot, hops = MAX_HOPS): Spot {
  const { frame, node } = spot;
  const onTo = (next: Spot | number | false | undefined): Spot =>
    typeof next === "object" && hops > 0 ? originOf(file, next, hops - 1) : spot;
  if (node.type === "MemberExpression") {
    const record = originOf(file, { frame, node: node.object }, hops - 1);
    const properties = record.node.type === "ObjectExpression" ? record.node.properties : [];
    const field = pathOf(node).fields.at(-1);
    const property = properties.find((one) => one.type === "Property" && nameOf(one.key) === field);
    return onTo(property?.type === "Property" && { frame: record.frame, node: property.value });
  }
  const local = frame.unit.bindings.of.get(node);
  if (local) return onTo(local.init ? { frame, node: local.init } : frame.entry?.given.get(local));
  const [unit] = file.declarers(nameOf(node) ?? "");
  return onTo(unit?.value && { frame: { unit }, node: unit.value });
}

/** The parameter that a call's argument becomes. */
export function parameterFor(file: CompiledFile, frame: Frame, call: Call, index: number): Parameter | undefined {
  const { head, args } = withoutLazy(call);
  let [spot, at] = [originOf(file, { frame, node: head }), index - (call.args.length - args.length)];
  for (let hops = 0; hops < MAX_HOPS && at >= 0; hops++) {
    const [{ unit }, fn, partial] = [spot.frame, unwrapFunction(spot.node), callOf(spot.node)];
    const binding = fn?.params[at] && unit.bindings.of.get(fn.params[at]!);
    if (!partial) return binding && { unit, fn, binding };
    // `f >> g` gives its argument to `f`.
    const first = at === 0 && partial.args.length === 2 ? COMPOSERS.indexOf(fullNameOf(partial.head) ?? "") : -1;
    const [next, given] = first < 0 ? [partial.head, partial.args.length] : [partial.args[first]!, 0];
    [spot, at] = [originOf(file, { frame: spot.frame, node: next }), at + given];
  }
  return undefined;
}

/** Whether a call is of a function that is defined with its parameters, at the top level or in a `let`. */
export function namesItsFunction(file: CompiledFile, { bindings }: Unit, call: Call): boolean {
  const { head } = withoutLazy(call);
  const value = bindings.of.has(head) ? bindings.of.get(head)!.init : file.declarers(nameOf(head) ?? "")[0]?.value;
  return unwrapFunction(value) !== undefined && !COMPOSERS.includes(fullNameOf(head) ?? "");
}

/** The frame of a call, if it names one of the app's top-level functions. */
export function enter(file: CompiledFile, site: CallSite, spot: Spot): Frame | undefined {
  const call = spot.node === site.node ? site : callOf(spot.node);
  const { head, args = [] } = call ? withoutLazy(call) : {};
  const [unit] = file.isOwn(parseElmName(nameOf(head) ?? "")) ? file.declarers(nameOf(head)!) : [];
  const fn = unwrapFunction(unit?.value);
  if (!unit || !fn) return undefined;
  const items = spot.node === site.node ? site.perItem : 0;
  const values = [...args.map((node) => ({ frame: spot.frame, node })), ...Array(items).keys()];
  const given = new Map(values.slice(0, fn.params.length).map((one, i) => [unit.bindings.of.get(fn.params[i]!)!, one]));
  return { unit, entry: { call: spot, name: fullNameOf(head!)!, fn, given } };
}

/** The entries that lead to a frame, the first one first. */
export const routeTo = ({ entry }: Frame): NonNullable<Frame["entry"]>[] =>
  entry ? [...routeTo(entry.call.frame), entry] : [];
