/** Reads types from annotations and aliases. Only what follows from those in one step is inferred. */
import type { FieldOrder } from "../../protocol/results.ts";
import { mapArityOf } from "../../rewrite/code/calls.ts";
import { lastPart, type Module } from "./module.ts";
import {
  callIn,
  field,
  type Node,
  operationOf,
  operationsAnd,
  outer,
  partsOf,
  type Range,
  rangeOf,
  receiverOf,
  soleNode,
} from "./syntax.ts";
import { parametersOf, usesOf, type Variable, variableAt } from "./variables.ts";
import type { Defined, Workspace } from "./workspace.ts";

/** A type as it is written in a module. */
export type Type = Defined;

export interface Wrapper {
  home: Module;
  type: string;
  /** The constructor's. */
  name: string;
  inside: Type;
}

/** The constructor as `module` can write it, if it can. */
export const constructorIn = (module: Module, { home, type, name }: Wrapper): string | undefined =>
  home === module || home.exposes(`${type}(..)`) ? module.qualified(home.name, name) : undefined;

const KEEPS_TYPE = /^List\.(filter|reverse|sort|sortBy|sortWith|take|drop)$/;
const BUILT_IN = /^(Int|Float|Bool|String|Char|List|Maybe|Result|Order|Never|Cmd|Sub)$/;

export function annotationOf(declaration: Node): Node | undefined {
  let before = declaration.previousNamedSibling;
  while (before?.type.endsWith("comment")) before = before.previousNamedSibling;
  return before?.type === "type_annotation" ? before : undefined;
}

/** The arguments and the result of an annotated definition. */
export function signatureOf({ module, node }: Defined): Type[] | undefined {
  const expression = field(annotationOf(node), "typeExpression");
  return (
    expression &&
    partsOf(expression)
      .filter(({ type }) => type !== "arrow")
      .map((part) => ({ module, node: part }))
  );
}

const unbracketed = (node: Node): Node =>
  node.type === "type_expression" && partsOf(node).length === 1 ? unbracketed(partsOf(node)[0]!) : node;

/** Whether it has no type variable, which would mean something else in another annotation. */
const isClosed = (type: Type | undefined): boolean =>
  type?.node.descendantsOfType(["type_variable", "record_base_identifier"]).length === 0;

export class Types {
  private readonly workspace: Workspace;

  constructor(workspace: Workspace) {
    this.workspace = workspace;
  }

  /** As it is declared, or else as an annotated function that it is passed to takes it. */
  ofVariable(module: Module, variable: Variable): Type | undefined {
    const taken = (): Type[] => usesOf(variable).flatMap((use) => this.asArgument(module, rangeOf(use)) ?? []);
    return this.declared(module, variable) ?? taken()[0];
  }

  /** Of a variable, a field, or a call of an annotated function, or else by the function that it is passed to. */
  ofExpression(module: Module, range: Range): Type | undefined {
    const [node, piped] = [soleNode(range), operationOf(range)];
    const accessor = piped?.operator === "|>" ? soleNode(piped.right) : undefined;
    if (accessor?.type === "field_accessor_function_expr")
      return this.ofField(this.ofExpression(module, piped!.left), accessor.text.slice(1));
    if (node?.type === "field_access_expr")
      return (
        this.ofField(this.ofExpression(module, rangeOf(node.firstNamedChild!)), node.lastNamedChild!.text) ??
        this.asArgument(module, range)
      );
    const variable = node?.type === "value_expr" ? variableAt(node) : undefined;
    if (variable) return this.ofVariable(module, variable);
    const { head, args = [] } = callIn(range) ?? {};
    if (KEEPS_TYPE.test(head?.text ?? "") && args.length === (/reverse|sort$/.test(head!.text) ? 1 : 2))
      return this.ofExpression(module, args.at(-1)!);
    const callee = head && this.workspace.definitionAt(module, head);
    const signature = callee && signatureOf(callee);
    const result = signature?.length === args.length + 1 ? signature.at(-1) : undefined;
    return isClosed(result) ? result : this.asArgument(module, range);
  }

  /** The last argument of a type such as `Maybe a` or `Dict k v`. */
  lastArgumentOf(type: Type | undefined): Type | undefined {
    const { module, node } = this.expanded(type) ?? {};
    const parts = node?.type === "type_ref" ? partsOf(node) : [];
    return module && parts.length > 1 ? { module, node: parts.at(-1)! } : undefined;
  }

  /** The fields of a record type, as they are written, if it has no others. */
  fieldsIn(record: Type | undefined): { name: string; type: Type }[] | undefined {
    const { module, node } = this.expanded(record) ?? {};
    if (!module || node?.type !== "record_type" || field(node, "baseRecord")) return undefined;
    return partsOf(node).map((one) => ({
      name: field(one, "name")!.text,
      type: { module, node: field(one, "typeExpression")! },
    }));
  }

  /** The last parameter of a lambda that is mapped over a collection. */
  private ofItemIn(module: Module, lambda: Node, source: Node): Type | undefined {
    const isLast =
      lambda.type === "anonymous_function_expr" && lambda.childrenForFieldName("param").at(-1)?.id === source.id;
    const map = isLast ? outer(lambda).parent : undefined;
    const calls = map
      ? [map, outer(map).parent ?? map]
          .flatMap((one) => operationsAnd(rangeOf(one)))
          .flatMap((one) => callIn(one) ?? [])
      : [];
    const { args } =
      calls.find(
        (one) => one.head.id === map?.firstNamedChild?.id && one.args.length === 2 && mapArityOf(one.head.text) > 0,
      ) ?? {};
    const item = args && this.lastArgumentOf(this.ofExpression(module, args[1]!));
    return isClosed(item) ? item : undefined;
  }

  private asArgument(module: Module, range: Range): Type | undefined {
    const around = soleNode(range) && outer(soleNode(range)!).parent;
    if (around?.type === "field")
      return this.ofField(this.asArgument(module, rangeOf(around.parent!)), field(around, "name")!.text);
    const { head, index = 0 } = receiverOf(range) ?? {};
    const callee = head && this.workspace.definitionAt(module, head);
    const type = callee && signatureOf(callee)?.slice(0, -1)[index];
    return isClosed(type) ? type : undefined;
  }

  private declared(module: Module, { name, scope, source }: Variable): Type | undefined {
    if (source.type === "value_declaration") {
      const annotated = field(annotationOf(source), "typeExpression");
      return annotated && { module, node: annotated };
    }
    const whole =
      scope.type === "value_declaration"
        ? signatureOf({ module, node: scope })?.[parametersOf(scope).findIndex(({ id }) => id === source.id)]
        : this.ofItemIn(module, scope, source);
    if (source.text === name || field(source, "patternAs")?.text === name) return whole;
    return (field(source, "child") ?? source).type === "record_pattern" ? this.ofField(whole, name) : undefined;
  }

  ofField(record: Type | undefined, name: string): Type | undefined {
    const { module, node } = this.expanded(record) ?? {};
    const found =
      node?.type === "record_type" ? partsOf(node).find((part) => field(part, "name")?.text === name) : undefined;
    return module && found && { module, node: field(found, "typeExpression")! };
  }

  /** The field that the compiler writes at this place. Where the order is not known, both must agree. */
  fieldAt(record: Type | undefined, place: number, order: FieldOrder): string | undefined {
    const alphabetical = this.fieldsOf(record);
    const byLength = alphabetical.toSorted((a, b) => a.length - b.length)[place];
    if (order === "by-length") return byLength;
    return order === "alphabetical" || byLength === alphabetical[place] ? alphabetical[place] : undefined;
  }

  /** A custom type with one constructor of one argument, such as `type Id = Id Int`. `--optimize` leaves only that argument. */
  wrapperOf(type: Type | undefined): Wrapper | undefined {
    const { module, node } = this.expanded(type) ?? {};
    const written = node?.type === "type_ref" ? partsOf(node)[0]!.text : "";
    for (const name of module?.homesOf(written) ?? []) {
      const home = this.workspace.module(name);
      const variants = home?.type(lastPart(written))?.childrenForFieldName("unionVariant") ?? [];
      const [constructor, inside, ...more] = variants.length === 1 ? partsOf(variants[0]!) : [];
      if (home && inside && more.length === 0)
        return { home, type: lastPart(written), name: constructor!.text, inside: { module: home, node: inside } };
    }
    return undefined;
  }

  /** In alphabetical order. */
  private fieldsOf(record: Type | undefined): string[] {
    return (this.fieldsIn(record) ?? []).map(({ name }) => name).sort();
  }

  ofItem(list: Type | undefined): Type | undefined {
    const { module, node } = this.expanded(list) ?? {};
    const [head, item] = node?.type === "type_ref" ? partsOf(node) : [];
    return module && item && head?.text === "List" ? { module, node: item } : undefined;
  }

  /** `Int` for an alias of it. */
  nameOf(type: Type | undefined): string | undefined {
    return this.expanded(type)?.node.text;
  }

  /** The type as `module` can write it, in brackets if it is a function's. Nothing if a name in it cannot be imported there. */
  written(type: Type | undefined, module: Module): string | undefined {
    if (!type) return undefined;
    const node = unbracketed(type.node);
    let [text, at] = ["", node.startIndex];
    for (const name of type.module === module ? [] : node.descendantsOfType("upper_case_qid")) {
      const spelled = this.spelled(name.text, type.module, module);
      if (!spelled) return undefined;
      text += type.module.text.slice(at, name.startIndex) + spelled;
      at = name.endIndex;
    }
    if (node.descendantsOfType(["line_comment", "block_comment"]).length > 0) return undefined;
    text = (text + type.module.text.slice(at, node.endIndex)).replace(/\s+/g, " ").replace(/ ,/g, ",");
    return node.type === "type_expression" ? `(${text})` : text;
  }

  private spelled(written: string, from: Module, to: Module): string | undefined {
    const name = lastPart(written);
    const homes = from.homesOf(written);
    const home =
      homes.find((one) => this.workspace.module(one)?.type(name)) ?? (homes.length === 1 ? homes[0] : undefined);
    if (BUILT_IN.test(written) && !this.workspace.module(home ?? "")?.type(name))
      return to.type(name) ? undefined : written;
    if (home === to.name) return name;
    const imported = to.imports.find(({ module }) => module === home);
    if (imported) return imported.exposed.includes(name) && !to.type(name) ? name : `${imported.alias}.${name}`;
    const own = this.workspace.module(home ?? "");
    const isExposed = !own || own.exposes(name) || own.exposes(`${name}(..)`);
    const isClear = home !== undefined && home !== "Basics" && !to.imports.some(({ alias }) => alias === home);
    return isExposed && isClear ? to.reference(`${home}.${name}`) : undefined;
  }

  /** Looks through aliases. One with type variables stays, since its fields would need them filled in. */
  private expanded(type: Type | undefined): Type | undefined {
    if (!type) return undefined;
    const node = unbracketed(type.node);
    const written = node.type === "type_ref" && partsOf(node).length === 1 ? node.text : "";
    for (const home of written ? type.module.homesOf(written) : []) {
      const module = this.workspace.module(home);
      const aliased = field(module?.type(lastPart(written)), "typeExpression");
      if (module && aliased) return this.expanded({ module, node: aliased });
    }
    return { module: type.module, node };
  }
}
