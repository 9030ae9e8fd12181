/** Changes what a function takes: its parameters, its annotation and a call's arguments, all in the same way. */
import { indented, type Module, over } from "../module.ts";
import { accessesOf, field, type Node, partsOf, type Range, rangeOf, required } from "../syntax.ts";
import { signatureOf, type Types } from "../types.ts";
import { isIn, parametersOf, usesOf, variablesIn } from "../variables.ts";
import { asArgument } from "../writing.ts";
import { fieldsOfLiteral, type Stop } from "./stops.ts";

/** What a function no longer needs of one parameter: all of it, or some fields of a record that is written out. */
interface Dropped {
  index: number;
  fields?: string[];
}

/** The names of the fields or parameters that are new, with their values at a call or their types. */
type Added = [name: string, text: string][];

export class SignatureChange {
  private readonly dropped: Dropped[];
  /** The record pattern whose fields the new values become, if they take the place of some of its fields alone. */
  private readonly record: Dropped | undefined;

  /** The function loses the parameters that only the code that is `gone` uses. */
  constructor(stop: Stop, gone: Range[]) {
    this.dropped = droppedOf(stop, gone);
    const isPattern = ({ index }: Dropped): boolean => parametersOf(stop.node)[index]!.type === "record_pattern";
    this.record = this.whole.length === 0 ? this.dropped.find(isPattern) : undefined;
  }

  private get whole(): number[] {
    return this.dropped.flatMap(({ index, fields }) => (fields ? [] : [index]));
  }

  /** How many more arguments there are with this many new values. */
  growth(values: number): number {
    return (this.record ? 0 : values) - this.whole.length;
  }

  /** The arguments for the changed function, in one that still has the old parameters. */
  passOn(parameters: Node[], values: string[]): string[] {
    required(this.whole.length === this.dropped.length);
    const names = parameters.map((pattern) => field(pattern, "patternAs")?.text ?? pattern.text);
    const kept = names
      .filter((_, i) => !this.whole.includes(i))
      .map((name) => required(/^[a-z]\w*$/.test(name) && name));
    return kept.toSpliced(this.whole[0] ?? 0, 0, ...values.map(asArgument));
  }

  /** Returns the code that goes. */
  changeCall(module: Module, head: Node, args: Range[], values: Added): Range[] {
    const direct = args.filter(
      ({ first, last }) => first.id === last.id && first.parent?.type === "function_call_expr",
    );
    required(this.whole.every((index) => direct[index] === args[index]));
    const given = this.record ? [] : values.map(([, text]) => asArgument(text));
    if (direct.length === 0) module.insert(head.endIndex, given.map((text) => ` ${text}`).join(""));
    else
      rewrite(
        module,
        direct.map(({ first }) => first),
        this.whole,
        given,
        " ",
      );
    return this.dropped.flatMap((one) => {
      const record = one.fields && [...required(fieldsOfLiteral(args[one.index]!))];
      if (!record) return [args[one.index]!];
      this.rewriteRecord(
        module,
        record[0]![1].parent!.parent!,
        one,
        values.map(([name, text]) => `${name} = ${text}`),
      );
      return record.filter(([name]) => one.fields!.includes(name)).map(([, value]) => rangeOf(value));
    });
  }

  changeDefinition(stop: Stop, types: Types, added: [name: string, type: string | undefined][]): void {
    const { module, node } = stop;
    const [parameters, signature, names] = [parametersOf(node), signatureOf(stop), added.map(([name]) => name)];
    rewrite(module, parameters, this.whole, this.record ? [] : names, " ");
    const records = this.dropped.filter(({ fields }) => fields);
    for (const one of records)
      if (parameters[one.index]!.type === "record_pattern")
        this.rewriteRecord(module, parameters[one.index]!, one, names);
    if (!signature) return;

    const written = added.map(([, type]) => required(type));
    const fields = added.map(([name], i) => `${name} : ${written[i]!}`);
    rewrite(
      module,
      signature.map((type) => type.node),
      this.whole,
      this.record ? [] : written,
      " -> ",
    );
    for (const one of records) {
      const type = signature[one.index]!;
      if (type.node.type === "record_type") {
        this.rewriteRecord(module, type.node, one, fields);
        continue;
      }
      // An alias may have other users, so what is left of it is written out.
      const kept = required(types.fieldsIn(type)).filter(({ name }) => !one.fields!.includes(name));
      const texts = kept.map(({ name, type: own }) => `${name} : ${required(types.written(own, module))}`);
      module.replace(rangeOf(type.node), `{ ${[...(one === this.record ? fields : []), ...texts].join(", ")} }`);
    }
  }

  /** A record's literal, pattern or type. */
  private rewriteRecord(module: Module, record: Node, dropped: Dropped, added: string[]): void {
    const parts = partsOf(record);
    const going = parts.flatMap((one, i) => (dropped.fields!.includes((field(one, "name") ?? one).text) ? [i] : []));
    rewrite(module, parts, going, dropped === this.record ? added : [], ", ");
  }
}

/** What was used of the parameters that a call gives, and is not without the code that is `gone`. */
function droppedOf({ node, call }: Stop, gone: Range[]): Dropped[] {
  return parametersOf(node)
    .slice(0, call!.args.length)
    .flatMap((source, index): Dropped[] => {
      const uses = variablesIn(source).flatMap((name) => usesOf({ name, scope: node, source }));
      const left = uses.filter((use) => !isIn(use, gone));
      if (left.length === 0) return uses.length > 0 ? [{ index }] : [];
      const fieldOf = (use: Node): string | undefined =>
        source.type === "record_pattern" ? use.text : accessesOf(use)[1]?.fields[0];
      const kept = left.map(fieldOf);
      const isPlain = /^(record|lower)_pattern$/.test(source.type) && !kept.includes(undefined);
      const given = isPlain ? [...(fieldsOfLiteral(call!.args[index]!)?.keys() ?? [])] : [];
      const fields = given.filter((name) => !kept.includes(name) && uses.some((use) => fieldOf(use) === name));
      return fields.length > 0 ? [{ index, fields }] : [];
    });
}

/** New items take the place of the first that goes, or else come first, so that partial applications stay whole. */
function rewrite(module: Module, items: Node[], going: number[], added: string[], separator: string): void {
  const [first, second] = items as [Node, Node?];
  const at = added.length > 0 ? (going[0] ?? 0) : -1;
  const isTall = second ? second.startPosition.row > first.endPosition.row : module.beginsLine(first);
  const column = module.columnOf(isTall || at < 0 ? first : items[at]!);
  const between = isTall
    ? `\n${" ".repeat(separator === ", " ? column - 2 : column)}${separator.trimStart()}`
    : separator;
  const text = added.map((one) => indented(one, column)).join(between);
  if (going.includes(at)) module.splice(over(rangeOf(items[at]!), text));
  else if (at >= 0) module.insert(first.startIndex, text + between);

  // Each goes with the separator after it or, at the end, with the one before it.
  const lastKept = items.findLastIndex((_, i) => i === at || !going.includes(i));
  for (const i of required(lastKept >= 0 && going).filter((index) => index !== at)) {
    const [start, end] =
      i < lastKept ? [items[i]!.startIndex, items[i + 1]!.startIndex] : [items[i - 1]!.endIndex, items[i]!.endIndex];
    module.splice({ start, end, text: "" });
  }
}
