/** Values that some branch does not need, and the text that works them out only when they are used. */
import { Edits } from "../edits.ts";
import { endOf, findAll, isFunction, type Node, startOf, unwrapFunction } from "../syntax.ts";
import { ancestorsOf, type Binding, contains, functionAround } from "./bindings.ts";
import { type Call, callTaking, lazyArity } from "./calls.ts";
import type { CompiledFile, Unit } from "./compiled-file.ts";
import { type Parameter, parameterFor } from "./reads.ts";

/** A `let` value, or an argument of a function that may not look at it. */
export type Deferrable = { node: Node } & ({ variable: Binding } | { call: Call; parameter: Parameter });

/** What deferred code calls. */
export interface Deferrer {
  /** Returns a function that works the value out the first time that it is called. */
  later(make: () => unknown, isSubject: boolean): () => unknown;
}

/** A tail call assigns its parameters, so by the time a deferred value was wanted they could have changed. */
const loops = (fn: Node | undefined): boolean =>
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

export class Deferrals {
  private readonly file: CompiledFile;
  private readonly optional = new Map<Binding, boolean>();

  constructor(file: CompiledFile) {
    this.file = file;
  }

  /** The nearest one that holds a node, within its function. */
  around(unit: Unit, node: Node): Deferrable | undefined {
    if (loops(functionAround(unit.bindings, node))) return undefined;
    for (const at of [node, ...ancestorsOf(unit.bindings, node)]) {
      if (isFunction(at) && at.params.length > 0) return undefined;
      const found = this.at(unit, at);
      if (found) return found;
    }
    return undefined;
  }

  /** The unit with `subject` deferred, and with it whatever would only use it to make another optional value. */
  text(unit: Unit, subject: Deferrable, deferrer: string): string {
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
      if (deferred.has(node)) edits.wrap(node, `${deferrer}.later(()=>(`, `),${node === subject.node})`);
      if (forced.has(node)) edits.wrap(node, "", "()");
      if (parameters) edits.wrap(node, "(", `,${forcing(parameters)})`);
    }
    return edits.apply(unit.text);
  }

  private at(unit: Unit, node: Node): Deferrable | undefined {
    const parent = unit.bindings.parentOf.get(node);
    const variable = parent?.type === "VariableDeclarator" ? unit.bindings.of.get(parent.id) : undefined;
    if (variable) return !unwrapFunction(node) && this.isOptional(unit, variable) ? { node, variable } : undefined;

    const { call, index = 0 } = callTaking(unit.bindings, node) ?? {};
    const parameter =
      call && lazyArity(call.head) === 0 && !unit.bindings.of.has(call.head)
        ? parameterFor(this.file, unit, call, index)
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
