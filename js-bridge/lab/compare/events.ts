/** What an element's listeners would send to `update`, and whether they would stop the event. */
import { type ElmObject, isObject } from "../../agent/hooks/elm.ts";
import { isList, itemsOf } from "../../agent/hooks/values.ts";
import type { AnyFunction, ElmFunction, Scope } from "../../protocol/hooks.ts";
import { areSame } from "./same-values.ts";

/** Each try adds one field to the event. */
const MAX_TRIES = 12;
const SAMPLES: [expected: RegExp, make: () => unknown][] = [
  [/STRING/, () => "7"],
  [/INT|FLOAT/, () => 7],
  [/BOOL/, () => true],
  [/LIST|ARRAY/, () => []],
];

/** The kernel's fields for `map` and for `andThen`. */
interface Decoder {
  f?: unknown;
  g?: ElmObject[];
  h?: ElmFunction;
  b?: { $?: unknown; a?: unknown };
}

/** A made-up event. It gets each field that a decoder has missed, so that as many as possible give their Msg. */
export class SampleEvent {
  private readonly event: ElmObject = {};
  private readonly run: AnyFunction;
  /** What the kernel maps a Msg with, where that comes with flags. */
  private readonly flagKeepers: unknown[];

  constructor(scope: Scope) {
    this.run = scope["_Json_runHelp"] as AnyFunction;
    this.flagKeepers = [scope["_VirtualDom_mapEventTuple"], scope["_VirtualDom_mapEventRecord"]];
  }

  /** Adds what this handler reads. */
  fit(handler: ElmObject): void {
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const result = this.decode(handler);
      if (!result || isOk(result) || !supply(this.event, result["a"] as ElmObject)) return;
    }
  }

  /** `taggers` are those of the `Html.map`s around the element, the innermost first. */
  answerOf(handler: ElmObject, taggers: ElmFunction[]): unknown {
    const result = this.decode(handler);
    if (!result || !isOk(result)) return undefined;
    // Only a plain handler gives the bare Msg. Any other gives it first in a pair or a record, before its flags.
    const value = result["a"];
    const [msg, ...flags] = isPlain(handler) ? [value] : partsOfAnswer(value as ElmObject);
    return [attempt(() => taggers.reduce((inner, tagger) => tagger(inner), msg)), flags];
  }

  /**
   * A handler as it was before any mapping, and all its taggers, the innermost first. elm-css maps each handler of a
   * plain view, but puts one `Html.map` around a lazy one.
   */
  unmapped(handler: ElmObject, taggers: unknown[]): unknown[] {
    const { f: mapper, g: decoders, h: next, b: first } = handler["a"] as Decoder;
    // `Decode.lazy` is `andThen` after `succeed`.
    const made = next && first?.$ === 0 ? attempt(() => next(first.a)) : undefined;
    if (made) return this.unmapped({ ...handler, a: made }, taggers);
    const inner = { ...handler, a: decoders?.at(-1) };
    if (isPlain(handler) && decoders?.length === 1 && typeof mapper === "function")
      return this.unmapped(inner, [mapper, ...taggers]);
    if (decoders?.length === 2 && this.flagKeepers.some((keeper) => areSame(keeper, mapper)))
      return this.unmapped(inner, [decoders[0]!["a"], ...taggers]);
    return [handler, taggers];
  }

  private decode(handler: ElmObject): ElmObject | undefined {
    return attempt(() => this.run(handler["a"], this.event) as ElmObject);
  }
}

const isPlain = ({ $: tag }: ElmObject): boolean => tag === "Normal" || tag === 0;
const isOk = ({ $: tag }: ElmObject): boolean => tag === "Ok" || tag === 0;

const partsOfAnswer = (answer: ElmObject): unknown[] =>
  Object.entries(answer).flatMap(([key, part]) => (key === "$" ? [] : [part]));

/** A decoder may end in `Debug.todo` for an event that never comes. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Follows a `Json.Decode.Error` into the event, and puts there what it expected. Returns whether it could. */
function supply(holder: ElmObject, { a: first, b: second }: ElmObject): boolean {
  if (isList(first)) return itemsOf(first).some((error) => supply(holder, error as ElmObject));
  const missing = /field named `(.*)`$/.exec(String(first))?.[1];
  if (missing !== undefined && !(missing in holder)) return Reflect.set(holder, missing, {});
  const inner = holder[String(first)];
  if (!isObject(inner) || !isObject(second)) return false;
  const sample = SAMPLES.find(([expected]) => typeof second["a"] === "string" && expected.test(second["a"]));
  // A field that has its value keeps it, whatever another decoder takes it for.
  if (!sample || Object.keys(inner).length > 0) return supply(inner, second);
  return !Array.isArray(inner) && Reflect.set(holder, String(first), sample[1]());
}
