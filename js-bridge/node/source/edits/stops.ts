/** The functions between a call and a value that is lifted out of it, and that value's code as each caller writes it. */
import { ALWAYS_IMPORTED, indented, lastPart, type Module, over, type Splice } from "../module.ts";
import { fullApplication } from "../place.ts";
import {
  accessesOf,
  bare,
  covers,
  field,
  isLazy,
  needsBrackets,
  type Node,
  nodesIn,
  outer,
  partsOf,
  type Range,
  rangeOf,
  required,
  soleNode,
} from "../syntax.ts";
import { parametersOf, referencesIn, type Variable, variableAt } from "../variables.ts";
import { bracketed } from "../writing.ts";
import type { Defined, Workspace } from "../workspace.ts";
import type { SmallValue } from "./small-values.ts";

/** The site's own code, or a function as one call enters it. */
export interface Stop extends Defined {
  code: Range[];
  call?: { from: Stop; head: Node; lazy: Node | undefined; args: Range[] };
}

/** One for each call that a stop makes of a function. */
export function stopsAfter(workspace: Workspace, from: Stop, name: string): Stop[] {
  const callee = required(workspace.definition(name));
  const heads = from.code
    .flatMap(nodesIn)
    .flatMap(referencesIn)
    .filter(
      (use) =>
        lastPart(use.text) === lastPart(name) && workspace.definitionAt(from.module, use)?.node.id === callee.node.id,
    );
  return required(heads.length > 0 && heads).map((head) => {
    const before = outer(head).previousNamedSibling;
    const lazy = before?.type === "value_expr" && isLazy(before) ? before : undefined;
    const args = fullApplication(lazy ?? head).args.slice(lazy ? 1 : 0);
    return { ...callee, code: [rangeOf(field(callee.node, "body")!)], call: { from, head, lazy, args } };
  });
}

/** The value of a field, in a record that is written out in full. */
export function fieldsOfLiteral(range: Range): Map<string, Node> | undefined {
  const record = soleNode(range);
  if (record?.type !== "record_expr" || field(record, "baseRecord")) return undefined;
  return new Map(partsOf(record).map((one) => [field(one, "name")!.text, field(one, "expression")!]));
}

/** Writes code of one stop in the terms of `target`, which is that stop or one before it. */
export class Mover {
  private readonly workspace: Workspace;
  private readonly target: Stop;

  constructor(workspace: Workspace, target: Stop) {
    this.workspace = workspace;
    this.target = target;
  }

  valueOf(stop: Stop, { range, guard }: SmallValue): string {
    const text = this.textOf(stop, range);
    if (!guard) return text;
    const empty = guard.empty.includes(".") ? this.target.module.reference(guard.empty) : guard.empty;
    const [then, otherwise] = (guard.holds ? [text, empty] : [empty, text]).map((one) => indented(one, 4));
    return `if ${this.textOf(stop, guard.test)} then\n    ${then!}\n\nelse\n    ${otherwise!}`;
  }

  private textOf(stop: Stop, range: Range): string {
    const nodes = nodesIn(range);
    const splices = nodes.flatMap(referencesIn).flatMap((use) => this.spliceFor(stop, range, use) ?? []);
    const patterns = nodes.flatMap((node) => node.descendantsOfType("union_pattern"));
    for (const name of patterns.map((one) => one.firstNamedChild!))
      splices.push(over(rangeOf(name), this.requalified(stop.module, name.text)));
    return stop.module.excerpt(bare(range), splices);
  }

  private spliceFor(stop: Stop, range: Range, use: Node): Splice | undefined {
    const variable = variableAt(use);
    if (!variable) return over(rangeOf(use), this.requalified(stop.module, use.text));
    if (covers(range, rangeOf(variable.source))) return undefined;
    const isLet = variable.source.type === "value_declaration";
    const isInSight = stop.call ? !isLet : !stop.code.some((one) => covers(one, rangeOf(variable.scope)));
    if (stop === this.target && isInSight) return undefined;
    if (!isLet) return this.given(stop, variable, use);
    required(field(variable.source, "functionDeclarationLeft") && parametersOf(variable.source).length === 0);
    return this.inPlaceOf(use, stop, rangeOf(field(variable.source, "body")!));
  }

  /** What the call gives for a use of a parameter. */
  private given({ node, call }: Stop, { name, source }: Variable, use: Node): Splice {
    const argument = required(call?.args[parametersOf(node).findIndex(({ id }) => id === source.id)]);
    const isWhole = source.text === name || field(source, "patternAs")?.text === name;
    required(isWhole || (field(source, "child") ?? source).type === "record_pattern");
    const [, access] = accessesOf(use);
    const [wanted, replaced] = isWhole ? [access?.fields[0], access?.node] : [name, use];
    const value = fieldsOfLiteral(argument)?.get(wanted ?? "");
    if (value) return this.inPlaceOf(replaced!, call!.from, rangeOf(value));
    const whole = this.inPlaceOf(use, call!.from, argument, !isWhole);
    return isWhole ? whole : { ...whole, text: `${whole.text}.${name}` };
  }

  private inPlaceOf(use: Node, stop: Stop, value: Range, isTight = false): Splice {
    const text = this.textOf(stop, value);
    const isAtom =
      /^[\w.]+$/.test(text) ||
      (soleNode(value) && !needsBrackets(soleNode(value)!) && !/^[\w.]+$/.test(soleNode(value)!.text));
    const isCallAsOperand = use.parent?.type === "bin_op_expr" && soleNode(value)?.type === "function_call_expr";
    required(use.type !== "record_base_identifier" || /^\w+$/.test(text));
    return over(rangeOf(use), isAtom || (isCallAsOperand && !isTight) ? text : bracketed(text));
  }

  /** A top-level name of one module, as the target's can write it. */
  private requalified(from: Module, written: string): string {
    const to = this.target.module;
    const name = lastPart(written);
    const homes = from === to ? [] : from.homesOf(written);
    if (homes.every((home) => ALWAYS_IMPORTED.test(home)) || /^(Just|Nothing|Ok|Err|True|False)$/.test(written))
      return written;
    const home = required(
      homes.length === 1 ? homes[0] : homes.find((one) => this.workspace.module(one)?.declares(name)),
    );
    const own = this.workspace.module(home);
    required(own === to || !own?.declares(name) || own.exposes(name));
    return own === to ? name : to.reference(`${home}.${name}`);
  }
}
