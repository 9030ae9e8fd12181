/**
 * Moves small values out of the functions that work them out, up to the call that is to be lazy:
 *
 *     viewCard board card = … (board.hovered == card.id) …      viewCard isLit card = … isLit …
 *     viewCard board card                                       viewCard (board.hovered == card.id) card
 */
import type { Lifted } from "../../../protocol/results.ts";
import { flat, lastPart, type Module } from "../module.ts";
import type { Place } from "../place.ts";
import { covers, field, type Node, type Range, rangeOf, required } from "../syntax.ts";
import { annotationOf } from "../types.ts";
import { isIn, parametersOf, referencesIn, unusedWithout, variablesAround, variablesIn } from "../variables.ts";
import { asArgument, call, definition, removeDeclarations, replaceExpression, withAnnotation } from "../writing.ts";
import { SignatureChange } from "./signatures.ts";
import { type SmallValue, smallValuesIn } from "./small-values.ts";
import { Mover, type Stop, stopsAfter } from "./stops.ts";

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

const chainOf = (stop: Stop): Stop[] => [stop, ...(stop.call ? chainOf(stop.call.from) : [])];

/** `added` is how many more arguments the site's own call has afterwards. `name` is for a sole value. */
export function lift(
  place: Place,
  code: Range[],
  wanted: Lifted[],
  name?: string,
): { passed: Passed[]; added: number } {
  return new Lifting(place, code, wanted, name).apply();
}

class Lifting {
  private readonly place: Place;
  private readonly root: Stop;
  private readonly stops: Stop[] = [];
  private readonly found: Found[] = [];
  /** By their texts at the site. */
  private readonly names = new Map<string, string>();
  /** By definition, how its calls change, which must be the same for all of them. */
  private readonly changed = new Map<number, { name: string; names: string; change: SignatureChange }>();
  private added = 0;

  constructor(place: Place, code: Range[], wanted: Lifted[], name: string | undefined) {
    this.place = place;
    this.root = { module: place.module, node: place.holder, code };
    const mover = new Mover(place.workspace, this.root);
    for (const lifted of wanted) {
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
    const { module } = from;
    return this.stops
      .filter((stop) => stop.call!.from === from)
      .flatMap((stop) => {
        const values = this.below(stop).map(({ text }): [string, string] => [
          this.names.get(text)!,
          from.call ? this.names.get(text)! : text,
        ]);
        const names = values.map(([name]) => name).join();
        if (!this.changed.has(stop.node.id)) this.changed.set(stop.node.id, { ...this.changeFunction(stop), names });
        const { name, change } = required(
          this.changed.get(stop.node.id)!.names === names && this.changed.get(stop.node.id),
        );
        const { head, lazy, args } = stop.call!;
        const added = change.growth(values.length);
        if (from === this.root && (lazy ?? head).id === this.place.head.id) this.added = added;
        if (name !== lastPart(head.text))
          module.replace(rangeOf(head), required(module.qualified(stop.module.name, name)));
        if (lazy && added !== 0) module.replace(rangeOf(lazy), lazyWith(module, lazy, args.length + added));
        return change.changeCall(module, head, args, values);
      });
  }

  private changeFunction(stop: Stop): { name: string; change: SignatureChange } {
    const { module, node } = stop;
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

    const change = new SignatureChange(stop, [...gone, ...going.map(rangeOf)]);
    const name = this.keepForOthers(stop, change);
    const added = this.below(stop).map(({ text, value }): [string, string | undefined] => {
      const type = value.typeIn(module);
      return [this.names.get(text)!, type && value.isMaybe ? `Maybe ${asArgument(type)}` : type];
    });
    change.changeDefinition(stop, this.place.types, added);
    return { name, change };
  }

  /** If other code uses the function, its name stays with one that takes what it took. Returns the changed one's name. */
  private keepForOthers(stop: Stop, change: SignatureChange): string {
    const { module, node } = stop;
    const old = field(node, "functionDeclarationLeft")!.firstNamedChild!;
    const calls = this.stops.filter((one) => one.node.id === node.id).map(({ call }) => call!);
    const isOurs = (use: Node): boolean => calls.some(({ head }) => head.id === use.id);
    if (this.place.workspace.usesOf(stop)?.every(isOurs)) return old.text;

    // Through the short one, a tail call of its own would no longer be one.
    required(!referencesIn(node).some(({ text }) => text === old.text));
    const name = module.freshName(`${old.text}With`);
    const parameters = parametersOf(node);
    const mover = new Mover(this.place.workspace, stop);
    const args = change.passOn(
      parameters,
      this.below(stop).map((one) => mover.valueOf(one.stop, one.value)),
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

/** `lazy2` for another number of arguments. */
function lazyWith(module: Module, lazy: Node, count: number): string {
  const [home] = module.homesOf(lazy.text).filter((one) => one.endsWith(".Lazy"));
  return module.reference(`${required(home)}.lazy${count > 1 ? count : ""}`);
}
