/** Lets functions that take a whole record take just the fields that they read: `Model` becomes `{ a | rows : List Row }`. */
import type { Module } from "../module.ts";
import type { Place } from "../place.ts";
import { accessesOf, field, type Node, outer, partsOf, rangeOf, required } from "../syntax.ts";
import { signatureOf } from "../types.ts";
import { parametersOf, usesOf } from "../variables.ts";
import type { Defined } from "../workspace.ts";

interface Receiver extends Defined {
  index: number;
}

/** The function of the project's that an expression is an argument of. `lazy f a` counts as `f a`. */
function receiverOf({ workspace }: Place, module: Module, value: Node): Receiver {
  const node = outer(value);
  const parts = partsOf(required(node.parent));
  const at = parts.findIndex(({ id }) => id === node.id);
  const piped =
    at === 0 && parts[1]?.text === "|>"
      ? parts[2]
      : at === parts.length - 1 && parts[at - 1]?.text === "<|"
        ? parts[at - 2]
        : undefined;
  const applied = piped
    ? [...(piped.type === "function_call_expr" ? partsOf(piped) : [piped]), node]
    : parts.slice(0, at + 1);
  required(piped ?? (node.parent!.type === "function_call_expr" && at > 0));
  const [head, ...args] = /(^|\.)lazy\d?$/.test(applied[0]!.text) ? applied.slice(1) : applied;
  required(head?.type === "value_expr" && args.length > 0);
  return { ...required(workspace.definitionAt(module, head!)), index: args.length - 1 };
}

export class Narrowing {
  private readonly place: Place;
  private readonly found = new Map<string, { receiver: Receiver; own: Set<string>; passesTo: string[] }>();

  constructor(place: Place) {
    this.place = place;
  }

  /** The fields that are read of a record that is passed on here, by all the functions that it reaches. */
  fieldsNeededOf(value: Node): string[] {
    return this.fieldsOf(this.visit(receiverOf(this.place, this.place.module, value)));
  }

  /** Changes the annotation of each function that was reached. */
  annotate(): void {
    const { types } = this.place;
    for (const [key, { receiver }] of this.found) {
      const signature = signatureOf(receiver);
      if (!signature) continue;
      const whole = required(signature[receiver.index]);
      const fields = this.fieldsOf(key).map(
        (name) => `${name} : ${required(types.written(types.ofField(whole, name), receiver.module))}`,
      );
      const taken = signature
        .flatMap(({ node }) => node.descendantsOfType(["type_variable", "record_base_identifier"]))
        .map(({ text }) => text);
      const rest = "abcdefghij".split("").filter((letter) => !taken.includes(letter))[receiver.index]!;
      receiver.module.replace(rangeOf(whole.node), fields.length > 0 ? `{ ${rest} | ${fields.join(", ")} }` : rest);
    }
  }

  private visit(receiver: Receiver): string {
    const key = `${receiver.module.name} ${receiver.node.id} ${receiver.index}`;
    if (this.found.has(key)) return key;
    const entry = { receiver, own: new Set<string>(), passesTo: [] as string[] };
    this.found.set(key, entry);
    const source = required(parametersOf(receiver.node)[receiver.index]);
    const pattern = field(source, "child") ?? source;
    required(/^(record|lower|anything)_pattern$/.test(pattern.type));
    if (pattern.type === "record_pattern") for (const { text } of partsOf(pattern)) entry.own.add(text);
    const name = field(source, "patternAs")?.text ?? (pattern.type === "lower_pattern" ? pattern.text : "");
    for (const use of usesOf({ name, scope: receiver.node, source })) {
      const [read] = accessesOf(use).at(-1)!.fields;
      if (read === undefined) entry.passesTo.push(this.visit(receiverOf(this.place, receiver.module, use)));
      else entry.own.add(read);
    }
    return key;
  }

  private fieldsOf(key: string): string[] {
    const reached = new Set([key]);
    for (const one of reached) for (const next of this.found.get(one)!.passesTo) reached.add(next);
    return [...new Set([...reached].flatMap((one) => [...this.found.get(one)!.own]))].sort();
  }
}
