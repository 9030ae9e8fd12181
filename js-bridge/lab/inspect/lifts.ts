/** Works terms out for the noted calls of a site, to see whether they stay the same. */
import { evaluate } from "../../agent/evaluate.ts";
import { type ElmObject, isObject } from "../../agent/hooks/elm.ts";
import { isBranch, isList, treeOf, unboxed } from "../../agent/hooks/values.ts";
import type { AnyFunction } from "../../protocol/hooks.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { contains } from "../../rewrite/code/bindings.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { callOf, fullNameOf } from "../../rewrite/code/calls.ts";
import type { Spot } from "../../rewrite/code/frames.ts";
import { guardsOf, itemName, type Term, Terms } from "../../rewrite/code/terms.ts";
import { unwrapFunction } from "../../rewrite/syntax.ts";
import { insideOfMaybe, type Lift } from "../fixes/inputs.ts";
import type { Observed } from "./dependencies.ts";
import type { TracedSteps } from "./traced-steps.ts";
import type { NotedCall } from "./trace.ts";

/** The share of a site's calls in which these values of theirs had been seen together before. */
export type SameOf = (valuesOf: (call: NotedCall) => unknown[]) => number;

const MARKUP = /^(Html|Svg|Element|VirtualDom|Css)\b/;
/** Under `--optimize` only its maker tells a `Maybe` from other values. */
const GIVES_MAYBE = /^((Dict|Array)\.get|List\.head)$/;
/** A term may cost this many steps for each call, however cheap its view is. */
const SPARE_WORK = 50;

class TooCostly extends Error {}

function typeOf(values: unknown[], maker: string): string {
  const all = (test: (value: unknown) => boolean): boolean => values.every(test);
  if (all((value) => typeof value === "boolean")) return "Bool";
  if (all((value) => typeof value === "number")) return all(Number.isInteger) ? "Int" : "Float";
  if (all((value) => typeof unboxed(value) === "string")) return all(isObject) ? "Char" : "String";
  if (GIVES_MAYBE.test(maker) || all((value) => isObject(value) && /^(Just|Nothing)$/.test(String(value["$"]))))
    return "Maybe";
  if (values.some((value) => isBranch(treeOf(value)))) return treeOf(values[0]) === values[0] ? "Dict" : "Set";
  return all(isList) ? "List" : "";
}

export class Lifts {
  readonly terms: Terms;
  private readonly traced: TracedSteps;
  private readonly site: CallSite;
  private readonly sameOf: SameOf;
  /** The last item, where fused maps make it inside the view. */
  private readonly madeItem: number;
  private readonly calls: NotedCall[];
  private readonly readers = new Map<string, (call: NotedCall) => unknown>();
  private readonly known = new Map<string, { valueType: string; same: number } | "hopeless" | undefined>();

  constructor(traced: TracedSteps, site: CallSite, sameOf: SameOf, isFused: boolean) {
    this.terms = new Terms(traced.setting.file, site);
    this.traced = traced;
    this.site = site;
    this.sameOf = sameOf;
    this.madeItem = isFused ? site.perItem - 1 : -1;
    this.calls = traced.callsOf(site);
  }

  at(spot: Spot): Observed | "hopeless" | undefined {
    const { node } = spot;
    const maker = fullNameOf(callOf(node)?.head ?? node) ?? "";
    if (MARKUP.test(maker) || this.holdsCostlyCall(spot)) return "hopeless";
    if (unwrapFunction(node) || node.type === "ArrayExpression" || node.type === "ObjectExpression") return undefined;
    return this.observe(spot, this.terms.at(spot), 0, maker);
  }

  guarded(spot: Spot): Observed | undefined {
    const guards = guardsOf(spot);
    const whole = guards.length > 0 ? this.terms.at(spot) : undefined;
    const type = whole && this.isWritable(whole) ? attempt(() => typeOf([this.reader(whole)(this.calls[0]!)], "")) : "";
    for (let guard = 1; guard <= guards.length && type; guard++) {
      const observed = this.observe(spot, this.terms.guarded(spot, guard, type), guard, "");
      if (typeof observed === "object") return { ...observed, lift: { ...observed.lift, valueType: type } };
    }
    return undefined;
  }

  /** What `lazy` would compare. */
  valueOf({ term, valueType }: Pick<Lift, "term" | "valueType">, call: NotedCall): unknown {
    const value = this.reader(term)(call);
    return valueType === "Maybe" ? insideOfMaybe(value as ElmObject) : value;
  }

  private observe(spot: Spot, term: Term | undefined, guard: number, maker: string): ReturnType<Lifts["at"]> {
    if (!term || !this.isWritable(term)) return undefined;
    if (!this.known.has(term.text)) this.known.set(term.text, this.measure(term, maker));
    const found = this.known.get(term.text);
    return typeof found === "object"
      ? { lift: { spot, term, guard, valueType: found.valueType }, same: found.same }
      : found;
  }

  /** It will be worked out whatever branch the view takes. What a function that came as an argument does is not known. */
  private isWritable({ variables, items, parts }: Term): boolean {
    const { variables: values } = this.calls[0]!;
    const isGivenFunction = this.site.variables.some(
      (one, i) => variables.has(one) && !one.init && typeof values[i] === "function",
    );
    const { hazards } = this.traced.setting;
    return (
      !isGivenFunction &&
      !items.has(this.madeItem) &&
      parts.every(({ frame, node }) => hazards.isTotal(frame.unit, node))
    );
  }

  private measure(term: Term, maker: string): { valueType: string; same: number } | "hopeless" | undefined {
    const { traced, calls, site } = this;
    const { spent } = traced.setting.tracer;
    const most =
      spent() + 2 * (SPARE_WORK * calls.length + LIMITS.mostLiftedShare * traced.shareOfSite(site) * traced.work);
    try {
      const some = [calls[0]!, calls.at(-1)!].map(this.reader(term));
      if (some.some((value) => traced.libraryOf(value) !== "none")) return "hopeless";
      const lift = { term, valueType: typeOf(some, maker) };
      const valueOf = (call: NotedCall): unknown => {
        if (spent() > most) throw new TooCostly();
        return unboxed(this.valueOf(lift, call));
      };
      if (valueOf(calls[0]!) !== valueOf(calls[0]!)) return undefined;
      // A value that only passes from one row to the next is no more the same than any other.
      const owners = [
        ...[...term.variables].map((one) => (call: NotedCall) => call.variables[site.variables.indexOf(one)]),
        ...[...term.items].map((i) => (call: NotedCall) => call.args[site.args.length + i]),
      ].filter((owner) => this.sameOf((call) => [owner(call)]) > LIMITS.familiarShare);
      const same = this.sameOf((call) => [valueOf(call), ...owners.map((owner) => owner(call))]);
      return same > LIMITS.familiarShare ? { valueType: lift.valueType, same } : undefined;
    } catch (error) {
      return error instanceof TooCostly ? "hopeless" : undefined;
    }
  }

  private holdsCostlyCall({ frame, node }: Spot): boolean {
    const { traced } = this;
    const most = LIMITS.mostLiftedShare * traced.shareOfSite(this.site);
    return traced.costly.some(
      (other) => other.unit === frame.unit && contains(node, other.node) && traced.shareOfSite(other) > most,
    );
  }

  private reader({ text }: Term): (call: NotedCall) => unknown {
    if (!this.readers.has(text)) {
      const { file, scope } = this.traced.setting;
      const { variables, args, perItem } = this.site;
      const items = [...Array(perItem).keys()].map(itemName);
      // Two variables of one name, in different branches, cannot both be in a term.
      const names = variables.map(({ name }, i) => (variables.findIndex((one) => one.name === name) === i ? name : ""));
      const code = `({${file.namesUsedIn(text).join()}})=>([${names.join()}],[${items.join()}])=>${text}`;
      const read = (evaluate(code) as AnyFunction)(scope) as AnyFunction;
      this.readers.set(text, (call) => read(call.variables, call.args.slice(args.length)));
    }
    return this.readers.get(text)!;
  }
}

function attempt(work: () => string): string {
  try {
    return work();
  } catch {
    return "";
  }
}
