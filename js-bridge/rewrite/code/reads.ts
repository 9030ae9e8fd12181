/** Which fields of a value some code can read, on any branch and through any function that it is passed to. */
import { type FunctionNode, nameOf, type Node, unwrapFunction } from "../syntax.ts";
import { type Binding, contains } from "./bindings.ts";
import { type Call, callOf, callTaking, lazyArity } from "./calls.ts";
import type { CompiledFile, Unit } from "./compiled-file.ts";

/** With `whole`, the value goes somewhere that cannot be followed, so all of it counts as read. */
export interface Reads {
  whole: boolean;
  fields: Map<string, Reads>;
}

const MAX_DEPTH = 3;
const MAX_ALIASES = 8;

export interface Parameter {
  unit: Unit;
  fn: FunctionNode;
  binding: Binding;
}

/** The parameter that a call's argument becomes. `lazy f a` counts as `f a`. */
export function parameterFor(
  file: CompiledFile,
  unit: Unit,
  { head, args }: Call,
  index: number,
): Parameter | undefined {
  if (lazyArity(head) > 0 && index === 0) return undefined;
  let [value, at]: [Node | undefined, number] = lazyArity(head) > 0 ? [args[0], index - 1] : [head, index];
  for (let home: Unit | undefined = unit, hops = 0; value && home && hops < MAX_ALIASES; hops++) {
    const fn = unwrapFunction(value);
    const binding = fn?.params[at] && home.bindings.of.get(fn.params[at]!);
    if (fn) return binding && { unit: home, fn, binding };
    const partial: Call | undefined = callOf(value);
    const local: Binding | undefined = home.bindings.of.get(value);
    if (partial) [value, at] = [partial.head, at + partial.args.length];
    else if (local) value = local.init;
    else value = (home = file.declarers(nameOf(value) ?? "")[0])?.value;
  }
  return undefined;
}

/** What the `expressions` read of a variable. */
export function readsOf(file: CompiledFile, unit: Unit, binding: Binding, expressions: Node[]): Reads {
  const followed = new Map<Reads, Set<Binding>>();

  const follow = (home: Unit, variable: Binding, reads: Reads, depth: number): void => {
    const seen = followed.get(reads) ?? new Set();
    if (seen.has(variable)) return;
    followed.set(reads, seen.add(variable));
    for (const use of variable.uses) note(home, use, reads, depth);
  };

  const note = (home: Unit, node: Node, reads: Reads, depth: number): void => {
    const { bindings } = home;
    const parent = bindings.parentOf.get(node);
    const field = parent?.type === "MemberExpression" && !parent.computed ? nameOf(parent.property) : undefined;
    const isEnd = home === unit && expressions.includes(node) && !callTaking(bindings, node);
    if (field !== undefined && depth < MAX_DEPTH && !isEnd) {
      if (!reads.fields.has(field)) reads.fields.set(field, { whole: false, fields: new Map() });
      return note(home, parent!, reads.fields.get(field)!, depth + 1);
    }
    // A tail call assigns its parameters.
    if (parent?.type === "AssignmentExpression" && parent.left === node) return;
    const target =
      parent?.type === "AssignmentExpression"
        ? parent.left
        : parent?.type === "VariableDeclarator"
          ? parent.id
          : undefined;
    const alias = target && !isEnd ? bindings.of.get(target) : undefined;
    const taking = callTaking(bindings, node);
    const parameter = taking && parameterFor(file, home, taking.call, taking.index);
    if (alias) follow(home, alias, reads, depth);
    else if (parameter) follow(parameter.unit, parameter.binding, reads, depth);
    else reads.whole = true;
  };

  const reads: Reads = { whole: false, fields: new Map() };
  for (const use of binding.uses) if (expressions.some((one) => contains(one, use))) note(unit, use, reads, 0);
  return reads;
}
