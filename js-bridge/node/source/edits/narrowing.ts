/** Lets functions that take a whole record take just the fields that they read: `Model` becomes `{ a | rows : List Row }`. */
import type { Lifted } from "../../../protocol/results.ts";
import type { Module } from "../module.ts";
import type { Place } from "../place.ts";
import { accessesOf, type Application, field, type Node, partsOf, rangeOf, receiverOf, required } from "../syntax.ts";
import { signatureOf, type Type } from "../types.ts";
import { parametersOf, usesOf } from "../variables.ts";
import type { Defined } from "../workspace.ts";
import { FIELD } from "./small-values.ts";

interface Receiver extends Defined {
  index: number;
}

/** The function of the project's that an expression is an argument of. */
function receiverAt({ workspace }: Place, module: Module, value: Node): Receiver {
  const { head, index } = required(receiverOf(rangeOf(value)));
  return { ...required(workspace.definitionAt(module, head)), index };
}

/** Whether the fix passes the fields of this value one by one. Under `--optimize` only the depth of a path is known. */
export function isTakenApart({ recipe }: Place, path: string[]): boolean {
  return recipe.inputs.some((input) => {
    const parts = input.startsWith("(") ? [] : input.split(".");
    return (
      parts.length > path.length &&
      (recipe.fieldsAreNamed ? path : path.slice(0, 1)).every((part, i) => part === parts[i])
    );
  });
}

/** The parts of a record that are read. One without parts of its own is needed whole. */
export type Parts = Map<string, Parts>;

interface Reader {
  receiver: Receiver;
  /** Where the record that it gets comes from: `model.page`. */
  path: string[];
  /** The paths that it reads itself, and the readers that it passes a part to. */
  own: string[][];
  passesTo: Reader[];
}

export class Narrowing {
  private readonly place: Place;
  private readonly readers = new Map<string, Reader>();

  constructor(place: Place) {
    this.place = place;
  }

  /** What is read of a record that is passed on here, by all the functions that it reaches. */
  partsNeededOf(value: Node, path: string[]): Parts {
    return partsReadBy(this.visit(receiverAt(this.place, this.place.module, value), path));
  }

  /** Changes the annotation of each function that was reached. */
  annotate(): void {
    const { types } = this.place;
    const used = new Map<number, string[]>();
    for (const reader of this.readers.values()) {
      const { module, node, index } = reader.receiver;
      const signature = signatureOf(reader.receiver);
      if (!signature) continue;
      const taken =
        used.get(node.id) ??
        // An annotation in one of its `let`s shares the letters of its own.
        [node, ...signature.map((type) => type.node)]
          .flatMap((one) => one.descendantsOfType(["type_variable", "record_base_identifier"]))
          .map(({ text }) => text);
      used.set(node.id, taken);
      const narrowed = (type: Type | undefined, parts: Parts): string => {
        const rest = required("abcdefghijklmnop".split("").find((letter) => !taken.includes(letter)));
        taken.push(rest);
        const fields = [...parts].map(([name, inner]) => {
          const own = types.ofField(type, name);
          return `${name} : ${inner.size > 0 ? narrowed(own, inner) : required(types.written(own, module))}`;
        });
        return fields.length > 0 ? `{ ${rest} | ${fields.join(", ")} }` : rest;
      };
      const whole = required(signature[index]);
      module.replace(rangeOf(whole.node), narrowed(whole, partsReadBy(reader)));
    }
  }

  private visit(receiver: Receiver, path: string[]): Reader {
    const key = `${receiver.module.name} ${receiver.node.id} ${receiver.index}`;
    const known = this.readers.get(key);
    if (known) return required(known.path.join() === path.join() && known);
    const reader: Reader = { receiver, path, own: [], passesTo: [] };
    this.readers.set(key, reader);
    const source = required(parametersOf(receiver.node)[receiver.index]);
    const pattern = field(source, "child") ?? source;
    required(/^(record|lower|anything)_pattern$/.test(pattern.type));
    const whole = field(source, "patternAs")?.text ?? (pattern.type === "lower_pattern" ? pattern.text : "");
    const fields = pattern.type === "record_pattern" ? partsOf(pattern).map(({ text }) => text) : [];
    const named = fields.filter((name) => usesOf({ name, scope: receiver.node, source }).length > 0);
    // A field that is only named would have to be passed, and may well be the one that changes.
    if (named.length < fields.length)
      receiver.module.replace(rangeOf(pattern), named.length > 0 ? `{ ${named.join(", ")} }` : "_");
    for (const [name, from] of [[whole, path] as const, ...named.map((one) => [one, [...path, one]] as const)]) {
      if (from !== path) reader.own.push([...from]);
      for (const use of usesOf({ name, scope: receiver.node, source })) {
        const accesses = accessesOf(use).map(({ node, fields }) => ({ node, full: [...from, ...fields] }));
        const read = accesses.find(({ full }) => !isTakenApart(this.place, full));
        const last = accesses.at(-1)!;
        if (read) reader.own.push(read.full);
        else reader.passesTo.push(this.visit(receiverAt(this.place, receiver.module, last.node), last.full));
      }
    }
    return reader;
  }
}

function partsReadBy(first: Reader): Parts {
  const reached = new Set([first]);
  for (const { passesTo } of reached) for (const next of passesTo) reached.add(next);
  const parts: Parts = new Map();
  const paths = [...reached].flatMap(({ own, path }) => [path, ...own]);
  for (const path of paths.sort((a, b) => a.join().localeCompare(b.join()))) {
    let at = parts;
    for (const name of path.slice(first.path.length)) at = at.get(name) ?? at.set(name, new Map()).get(name)!;
  }
  return parts;
}

/** More parameters than this read worse than a record does. */
const MAX_FIELDS_AS_PARAMETERS = 3;

/**
 * A function that only one call uses, and that reads a few fields of a record itself, is better given those fields.
 * Returns the places where it reads them, or nothing if it must keep its record.
 */
export function fieldsToLift(place: Place, { head, args }: Application): Lifted[] {
  const { module, workspace, recipe, types } = place;
  const callee = workspace.definitionAt(module, head);
  if (callee?.node.parent?.type !== "file" || recipe.lifted.length > 0 || recipe.eachItem || !recipe.fieldsAreNamed)
    return [];
  const reads = args.flatMap((arg, i) => {
    const [path, source] = [module.flattened(arg).split("."), parametersOf(callee.node)[i]];
    if (!isTakenApart(place, path)) return [];
    if (source?.type !== "lower_pattern" || arg.first.parent?.type !== "function_call_expr") return [undefined];
    return usesOf({ name: source.text, scope: callee.node, source }).map((use) => {
      const read = accessesOf(use).find(({ fields }) => !isTakenApart(place, [...path, ...fields]));
      const isKnown = read && types.written(types.ofExpression(callee.module, rangeOf(read.node)), callee.module);
      return isKnown && read.node.type === "field_access_expr" ? read.node.text : undefined;
    });
  });
  const texts = [...new Set(reads)];
  if (texts.includes(undefined) || texts.length > MAX_FIELDS_AS_PARAMETERS) return [];
  if (texts.length > 0 && workspace.usesOf(callee)?.length !== 1) return [];
  return texts.map((text) => ({
    route: [recipe.callee],
    offsets: [],
    mentions: text!.split("."),
    valueType: FIELD,
    guard: 0,
  }));
}
