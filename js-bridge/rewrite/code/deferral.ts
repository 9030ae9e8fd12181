/** Values that some branch does not need, and the code that works them out only when they are used. */
import { Edits } from "../edits.ts";
import { endOf, findAll, isFunction, nameOf, type Node, startOf, unwrapFunction } from "../syntax.ts";
import { ancestorsOf, type Binding, contains, functionAround } from "./bindings.ts";
import { type Call, callOf, callTaking, lazyArity } from "./calls.ts";
import type { CompiledFile, Unit } from "./compiled-file.ts";
import { type Parameter, parameterFor } from "./frames.ts";

/** A `let` value, an argument of a function that may not look at it, or a field of a record or tuple. */
export type Deferrable = { node: Node } & (
  { variable: Binding } | { call: Call; parameter: Parameter } | { whole: Node; field: string }
);

/** What deferred code calls. */
export interface Deferrer {
  /** Returns a function that works the value out the first time that it is called. */
  later(make: () => unknown, isSubject: boolean): () => unknown;
  /** Makes a field that holds such a function call it when it is read. */
  holding(field: string, whole: Record<string, unknown>): unknown;
}

/** A tail call assigns its parameters, so a deferred value that outlived its turn could see them changed. */
export const loops = (fn: Node | undefined): boolean =>
  !fn || findAll(fn, ({ type }) => type === "ContinueStatement").length > 0;

/** Whether `child` may be skipped when `parent` runs. */
function isBranch(parent: Node, child: Node): boolean {
  if (parent.type === "IfStatement" || parent.type === "ConditionalExpression") return child !== parent.test;
  if (parent.type === "LogicalExpression") return child === parent.right;
  // The branches of a `case` that several patterns share come after a labelled block.
  if (parent.type === "BlockStatement")
    return parent.body.some((one) => one.type === "LabeledStatement" && endOf(one) <= startOf(child));
  return parent.type === "SwitchCase" || (isFunction(parent) && parent.params.length > 0);
}

/** The name under which a record or a tuple holds one of its parts. */
export function fieldOf(whole: Node, part: Node): string | undefined {
  const tuple = callOf(whole);
  if (tuple) return nameOf(tuple.head)?.startsWith("_Utils_Tuple") ? "abc"[tuple.args.indexOf(part)] : undefined;
  const properties = whole.type === "ObjectExpression" ? whole.properties : [];
  const property = properties.find((one) => one.type === "Property" && one.value === part);
  return property?.type === "Property" ? nameOf(property.key) : undefined;
}

export class Deferrals {
  private readonly file: CompiledFile;
  private readonly optional = new Map<Binding, boolean>();

  constructor(file: CompiledFile) {
    this.file = file;
  }

  /** The nearest one that holds a node, within its function. */
  around(unit: Unit, node: Node): Deferrable | undefined {
    const fn = functionAround(unit.bindings, node);
    const staysInTurn = (found: Deferrable): boolean =>
      "variable" in found && found.variable.uses.every((use) => functionAround(unit.bindings, use) === fn);
    for (const at of fn ? [node, ...ancestorsOf(unit.bindings, node)] : []) {
      if (at === fn) return undefined;
      const found = this.at(unit, at);
      if (found && (!loops(fn) || staysInTurn(found))) return found;
    }
    return undefined;
  }

  /** The nearest field of a record or tuple that holds a node, and is written out in its function. */
  partAround({ bindings }: Unit, node: Node): (Deferrable & { whole: Node }) | undefined {
    if (loops(functionAround(bindings, node))) return undefined;
    for (const at of [node, ...ancestorsOf(bindings, node)]) {
      const whole = bindings.parentOf.get(at);
      if (!whole || isFunction(at)) return undefined;
      const field = fieldOf(whole, at);
      if (field) return { node: at, whole, field };
    }
    return undefined;
  }

  /** They defer `subject`, and with it whatever would only use it to make another optional value. */
  edits(unit: Unit, subject: Deferrable, deferrer: string): Edits {
    const deferred = new Map([[subject.node, subject]]);
    const forced = new Set<Node>();
    for (const one of deferred.values()) {
      for (const use of "variable" in one ? one.variable.uses : []) {
        forced.add(use);
        const user = this.around(unit, use);
        if (user) deferred.set(user.node, user);
      }
    }
    const optionalIn = new Map<Node, Parameter[]>();
    for (const one of deferred.values())
      if ("call" in one) optionalIn.set(one.call.head, [...(optionalIn.get(one.call.head) ?? []), one.parameter]);

    const edits = new Edits();
    for (const node of findAll(unit.root, () => true)) {
      const parameters = optionalIn.get(node);
      if ("whole" in subject && subject.whole === node)
        edits.wrap(node, `${deferrer}.holding("${subject.field}",`, ")");
      if (deferred.has(node)) edits.wrap(node, `${deferrer}.later(()=>(`, `),${node === subject.node})`);
      if (forced.has(node)) edits.wrap(node, "", "()");
      if (parameters) edits.wrap(node, "(", `,${forcing(parameters)})`);
    }
    return edits;
  }

  private at(unit: Unit, node: Node): Deferrable | undefined {
    const parent = unit.bindings.parentOf.get(node);
    const variable = parent?.type === "VariableDeclarator" ? unit.bindings.of.get(parent.id) : undefined;
    if (variable) return !unwrapFunction(node) && this.isOptional(unit, variable) ? { node, variable } : undefined;

    const { call, index = 0 } = callTaking(unit.bindings, node) ?? {};
    const parameter =
      call && lazyArity(call.head) === 0 && !unit.bindings.of.has(call.head)
        ? parameterFor(this.file, { unit }, call, index)
        : undefined;
    if (!call || !parameter || parameter.fn.params[index] === undefined) return undefined;
    // It must be a top-level Elm function, called by its own name with all its arguments.
    const isPlain =
      parameter.unit.declares[0]!.startsWith("$") &&
      call.head.type === "Identifier" &&
      parameter.unit.declares[0] === call.head.name &&
      unwrapFunction(parameter.unit.value) === parameter.fn;
    const fits = isPlain && call.args.length >= parameter.fn.params.length && !loops(parameter.fn);
    return fits && this.isOptional(parameter.unit, parameter.binding) ? { node, call, parameter } : undefined;
  }

  /** Whether no use of it is certain to be reached. Running the code tells whether one is. */
  private isOptional(unit: Unit, variable: Binding): boolean {
    if (this.optional.has(variable)) return this.optional.get(variable)!;
    this.optional.set(variable, false);
    const mayBeSkipped = (use: Node): boolean => {
      for (
        let node = use, parent;
        (parent = unit.bindings.parentOf.get(node)) && parent !== variable.scope;
        node = parent
      ) {
        if (isBranch(parent, node) || (variable.init && contains(variable.scope, node) && this.at(unit, node)))
          return true;
      }
      return false;
    };
    const optional = variable.uses.every(mayBeSkipped);
    this.optional.set(variable, optional);
    return optional;
  }
}

/** A copy of a function that takes some of its arguments deferred. */
function forcing(parameters: Parameter[]): string {
  const { unit } = parameters[0]!;
  const edits = new Edits();
  for (const use of parameters.flatMap(({ binding }) => binding.uses)) edits.wrap(use, "", "()");
  return edits.apply(unit.text, startOf(unit.value!), endOf(unit.value!));
}
