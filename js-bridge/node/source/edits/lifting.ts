/**
 * Moves small values out of the functions that work them out, up to the call that is to be lazy:
 *
 *     viewCard board card = … (board.hovered == card.id) …      viewCard isLit card = … isLit …
 *     viewCard board card                                       viewCard (board.hovered == card.id) card
 */
import { flat, indented, lastPart, type Module, over } from "../module.ts";
import type { Place } from "../place.ts";
import { accessesOf, covers, field, type Node, partsOf, type Range, rangeOf, required } from "../syntax.ts";
import { annotationOf, signatureOf } from "../types.ts";
import { isIn, parametersOf, referencesIn, unusedWithout, usesOf, variablesAround, variablesIn } from "../variables.ts";
import { asArgument, call, definition, removeDeclarations, replaceExpression, withAnnotation } from "../writing.ts";
import { type SmallValue, smallValuesIn } from "./small-values.ts";
import { fieldsOfLiteral, Mover, type Stop, stopsAfter } from "./stops.ts";

/** A value that the lazy view is given. `text` is its code at the site, on one line. */
export interface Passed {
  text: string;
  name: string;
  isMaybe: boolean;
  /** For a `Maybe`, of what is inside. */
  type: string | undefined;
}

interface Found {
  stop: Stop;
  value: SmallValue;
  /** Its code at the site. */
  text: string;
}

/** What a function no longer needs of one parameter: all of it, or some fields of a record that is written out. */
interface Dropped {
  index: number;
  fields?: string[];
}

const chainOf = (stop: Stop): Stop[] => [stop, ...(stop.call ? chainOf(stop.call.from) : [])];

/** `added` is how many more arguments the site's own call has afterwards. `name` is for a sole value. */
export function lift(place: Place, code: Range[], name?: string): { passed: Passed[]; added: number } {
  return new Lifting(place, code, name).apply();
}

class Lifting {
  private readonly place: Place;
  private readonly root: Stop;
  private readonly stops: Stop[] = [];
  private readonly found: Found[] = [];
  /** By their texts at the site. */
  private readonly names = new Map<string, string>();
  /** By definition, how its calls change, which must be the same for all of them. */
  private readonly changed = new Map<number, { name: string; texts: string; dropped: Dropped[] }>();
  private added = 0;

  constructor(place: Place, code: Range[], name: string | undefined) {
    this.place = place;
    this.root = { module: place.module, node: place.holder, code };
    const mover = new Mover(place.workspace, this.root);
    for (const lifted of place.recipe.lifted) {
      const ends = lifted.route.reduce((stops, name) => stops.flatMap((stop) => this.after(stop, name)), [this.root]);
      for (const stop of ends) {
        for (const value of smallValuesIn(place, stop.module, stop.code, lifted)) {
          const isKnown = this.found.some((one) => one.stop === stop && covers(one.value.range, value.range));
          if (name) value.names.unshift(name);
          if (!isKnown) this.found.push({ stop, value, text: mover.valueOf(stop, value) });
        }
      }
    }
    for (const one of this.found) if (!this.names.has(one.text)) this.names.set(one.text, this.nameFor(one));
  }

  apply(): { passed: Passed[]; added: number } {
    this.changeCallsIn(this.root);
    const { module } = this.place;
    for (const { stop, value, text } of this.found)
      if (stop === this.root && value.guard) replaceExpression(module, value.range, text, "loosely");
    const passed = this.below(this.root).map(({ text, value, stop }) => ({
      text: stop === this.root && !value.guard ? module.flattened(value.range) : flat(text),
      name: this.names.get(text)!,
      isMaybe: value.isMaybe,
      type: value.typeIn(module),
    }));
    return { passed, added: this.added };
  }

  private after(from: Stop, name: string): Stop[] {
    const known = this.stops.filter(
      (one) => one.call!.from === from && one.node.id === this.place.workspace.definition(name)?.node.id,
    );
    const stops = known.length > 0 ? known : stopsAfter(this.place.workspace, from, name);
    if (known.length === 0) this.stops.push(...stops);
    return stops;
  }

  /** One for each value that is worked out in a stop, or after it. */
  private below(stop: Stop): Found[] {
    const all = this.found.filter((one) => chainOf(one.stop).includes(stop));
    return all.filter(({ text }, i) => all.findIndex((one) => one.text === text) === i);
  }

  private nameFor({ text, value }: Found): string {
    const same = this.found.filter((one) => one.text === text);
    const stops = same.flatMap(({ stop }) => chainOf(stop));
    const replaced = same.flatMap((one) => (one.value.declaration ? [one.value.names[0]] : []));
    const taken = [...new Set(stops)].flatMap((stop) =>
      stop.call
        ? variablesIn(stop.node)
        : [...variablesAround(this.place.head), ...stop.code.flatMap(({ first }) => variablesIn(first))],
    );
    const isFree = (name: string): boolean =>
      ![...this.names.values()].includes(name) &&
      !stops.some(({ module }) => module.hasInScope(name)) &&
      (replaced.includes(name) || !taken.includes(name));
    return value.names.find(isFree) ?? this.place.module.freshName(`${value.names.at(-1)!}${this.names.size + 1}`);
  }

  /** Returns the code that goes. */
  private changeCallsIn(from: Stop): Range[] {
    return this.stops
      .filter((stop) => stop.call!.from === from)
      .flatMap((stop) => {
        const values = this.below(stop);
        const texts = values.map(({ text }) => this.names.get(text)).join();
        if (!this.changed.has(stop.node.id)) this.changed.set(stop.node.id, { ...this.changeFunction(stop), texts });
        const { name, dropped } = required(
          this.changed.get(stop.node.id)!.texts === texts && this.changed.get(stop.node.id),
        );
        const given = values.map(({ text }) => (from.call ? this.names.get(text)! : asArgument(text)));
        const { head, lazy, args } = stop.call!;
        const { module } = from;
        const added = given.length - dropped.filter(({ fields }) => !fields).length;
        if (from === this.root && (lazy ?? head).id === this.place.head.id) this.added = added;
        if (name !== lastPart(head.text))
          module.replace(rangeOf(head), required(module.qualified(stop.module.name, name)));
        if (lazy && added !== 0) module.replace(rangeOf(lazy), lazyWith(module, lazy, args.length + added));
        const direct = args.filter(
          ({ first, last }) => first.id === last.id && first.parent?.type === "function_call_expr",
        );
        required(dropped.every(({ index }) => direct[index] === args[index]));
        const gone = dropped.flatMap(({ index, fields }) =>
          fields ? dropFields(module, args[index]!, fields) : [args[index]!],
        );
        rewriteList(
          module,
          direct.map(({ first }) => first),
          dropped,
          given,
          " ",
          head,
        );
        return gone;
      });
  }

  private changeFunction(stop: Stop): { name: string; dropped: Dropped[] } {
    const { module, node } = stop;
    const values = this.below(stop);
    const names = values.map(({ text }) => this.names.get(text)!);
    const own = this.found.filter((one) => one.stop === stop);
    const gone = [...own.map(({ value }) => value.range), ...this.changeCallsIn(stop)];
    const isNamedSo = ({ value, text }: Found): boolean =>
      value.declaration !== undefined && value.names[0] === this.names.get(text);
    const lets = node.descendantsOfType("value_declaration").filter((one) => one.parent?.type === "let_in_expr");
    const wasUsed = (one: Node): boolean => unusedWithout([one], []).length === 0;
    const going = [
      ...own.filter(isNamedSo).map(({ value }) => value.declaration!),
      ...unusedWithout(
        lets.filter((one) => wasUsed(one) && !isIn(one, gone)),
        gone,
      ),
    ];
    removeDeclarations(module, going);
    for (const { value, text } of own)
      if (!isIn(value.range.first, going.map(rangeOf)))
        replaceExpression(module, value.range, this.names.get(text)!, "tightly");

    const dropped = droppedOf(stop, [...gone, ...going.map(rangeOf)]);
    const types = values.map(({ value }) => {
      const type = value.typeIn(module);
      return type && value.isMaybe ? `Maybe ${asArgument(type)}` : type;
    });
    const name = this.keepForOthers(stop, dropped);
    const parameters = parametersOf(node);
    rewriteList(module, parameters, dropped, names, " ");
    for (const { index, fields } of dropped) {
      const pattern = parameters[index]!;
      const kept = partsOf(pattern).filter(({ text }) => !fields?.includes(text));
      if (fields && pattern.type === "record_pattern")
        module.replace(rangeOf(pattern), `{ ${kept.map(({ text }) => text).join(", ")} }`);
    }
    const signature = signatureOf(stop);
    if (signature) {
      rewriteList(
        module,
        signature.map((type) => type.node),
        dropped,
        types.map((type) => required(type)),
        " -> ",
      );
      for (const { index, fields } of dropped) if (fields) this.dropFromType(stop, index, fields);
    }
    return { name, dropped };
  }

  private dropFromType(stop: Stop, index: number, fields: string[]): void {
    const { types } = this.place;
    const whole = signatureOf(stop)![index]!;
    const kept = required(types.fieldsIn(whole)).filter(({ name }) => !fields.includes(name));
    const texts = kept.map(({ name, type }) => `${name} : ${required(types.written(type, stop.module))}`);
    if (whole.node.type !== "record_type") return stop.module.replace(rangeOf(whole.node), `{ ${texts.join(", ")} }`);
    removeItems(stop.module, partsOf(whole.node), (one) => fields.includes(field(one, "name")!.text));
  }

  /** If other code uses the function, its name stays with one that takes what it took. Returns the changed one's name. */
  private keepForOthers(stop: Stop, dropped: Dropped[]): string {
    const { module, node } = stop;
    const old = field(node, "functionDeclarationLeft")!.firstNamedChild!;
    const calls = this.stops.filter((one) => one.node.id === node.id).map(({ call }) => call!);
    const isOurs = (use: Node): boolean => calls.some(({ head }) => head.id === use.id);
    const isUsed = referencesIn(module.root).some((use) => use.text === old.text && !isOurs(use));
    if (!isUsed && !module.exposes(old.text)) return old.text;

    const name = module.freshName(`${old.text}With`);
    const parameters = parametersOf(node);
    const args = parameters.flatMap((pattern, i) => {
      const drop = dropped.find(({ index }) => index === i);
      const whole = field(pattern, "patternAs")?.text ?? pattern.text;
      return drop && !drop.fields ? [] : [required(!drop && /^\w+$/.test(whole) && whole)];
    });
    const mover = new Mover(this.place.workspace, stop);
    args.splice(
      placeAmong(dropped),
      0,
      ...this.below(stop).map((one) => asArgument(mover.valueOf(one.stop, one.value))),
    );
    const annotation = annotationOf(node);
    const wrapper = definition(
      old.text,
      parameters.map(({ text }) => text),
      call(name, args),
    );
    module.insert(withAnnotation(node).first.startIndex, `${annotation ? `${annotation.text}\n` : ""}${wrapper}\n\n\n`);
    for (const one of [old, field(annotation, "name") ?? []].flat()) module.replace(rangeOf(one), name);
    if (calls.some(({ from }) => from.module !== module)) module.expose(name, old.text);
    return name;
  }
}

/** New parameters take the place of the first that goes, or else come first, so that partial applications stay whole. */
const placeAmong = (dropped: Dropped[]): number => dropped.find(({ fields }) => !fields)?.index ?? 0;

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

function dropFields(module: Module, record: Range, names: string[]): Range[] {
  const values = [...fieldsOfLiteral(record)!].filter(([name]) => names.includes(name)).map(([, value]) => value);
  removeItems(module, partsOf(values[0]!.parent!.parent!), (one) => names.includes(field(one, "name")!.text));
  return values.map(rangeOf);
}

/** Takes some out of a list of items, each with the separator after it or, at the end, before it. */
function removeItems(module: Module, items: Node[], goes: (item: Node, index: number) => boolean): void {
  const lastKept = required(items.some((one, i) => !goes(one, i)) && items).findLastIndex((one, i) => !goes(one, i));
  items.forEach((one, i) => {
    const [start, end] =
      i < lastKept ? [one.startIndex, items[i + 1]!.startIndex] : [items[i - 1]?.endIndex ?? 0, one.endIndex];
    if (goes(one, i)) module.splice({ start, end, text: "" });
  });
}

/** Changes arguments, parameters or their types. With none so far, the new ones go after `head`. */
function rewriteList(
  module: Module,
  items: Node[],
  dropped: Dropped[],
  added: string[],
  separator: string,
  head?: Node,
): void {
  const [at, going] = [placeAmong(dropped), dropped.filter(({ fields }) => !fields).map(({ index }) => index)];
  const item = items[at];
  if (!item) return module.insert(required(head).endIndex, added.map((text) => ` ${text}`).join(""));
  const [first, second] = items as [Node, Node?];
  const isTall = second ? second.startPosition.row > first.endPosition.row : module.beginsLine(first);
  const column = module.columnOf(isTall ? first : item);
  const between = isTall ? `\n${" ".repeat(column)}${separator.trimStart()}` : separator;
  const text = added.map((one) => indented(one, column)).join(between);
  if (going.includes(at)) module.splice(over(rangeOf(item), text));
  else module.insert(item.startIndex, text + between);
  removeItems(module, items, (_, i) => i !== at && going.includes(i));
}

/** `lazy2` for another number of arguments. */
function lazyWith(module: Module, lazy: Node, count: number): string {
  const [home] = module.homesOf(lazy.text).filter((one) => one.endsWith(".Lazy"));
  return module.reference(`${required(home)}.lazy${count > 1 ? count : ""}`);
}
