/** Treatments of the parsers that are top-level constants. */
import { curry, type ElmObject, isObject } from "../../agent/hooks/elm.ts";
import { areEqual, isRecord } from "../../agent/hooks/values.ts";
import type { AnyFunction, ElmFunction } from "../../protocol/hooks.ts";
import type { CompiledFile, Unit } from "../../rewrite/code/compiled-file.ts";
import { Edits } from "../../rewrite/edits.ts";
import { parseElmName } from "../../rewrite/elm-names.ts";
import { isFunction, soleResult, unwrapFunction } from "../../rewrite/syntax.ts";
import { splicesOf, type Treating, type Treatment } from "../run/treatment.ts";

/** A parser's state is a few numbers and its contexts. */
const STATE_BUDGET = { budget: 200 };

/** A parser is given a text and a place in it, bare or in a record. Another function has no key. */
export function placeIn(args: unknown[]): { text: string; at: string } | undefined {
  const values = args.flatMap((arg) => (isRecord(arg) ? Object.values(arg) : [arg]));
  const [text, numbers] = [
    values.find((one) => typeof one === "string"),
    values.filter((one) => typeof one === "number"),
  ];
  return text !== undefined && numbers.length > 0 ? { text, at: numbers.join() } : undefined;
}

interface Wrapper extends Pick<Treating, "beginStep"> {
  wrap: (name: string, run: AnyFunction) => AnyFunction;
}

/** A parser is a function, which a dev build keeps in a constructor. */
function wrapped(name: string, value: unknown, { wrap }: Pick<Wrapper, "wrap">): unknown {
  const fn = (isObject(value) && "$" in value ? value["a"] : value) as ElmFunction;
  if (typeof fn !== "function") return value;
  const run = fn.f ? curry(fn.a as number, wrap(name, fn.f)) : wrap(name, fn);
  return fn === value ? run : { ...(value as ElmObject), a: run };
}

/** Wraps the app's constants that are made by a call. One that names itself is the result of a function. */
export function wrappingParsers(
  file: CompiledFile,
  units: Unit[],
  isWanted: (name: string) => boolean,
  start: () => Wrapper,
): Treatment {
  return {
    splices: (helper) =>
      units.flatMap((unit) => {
        const name = parseElmName(unit.declares[0] ?? "");
        const isFunctionText = /^var \S+ = (F\d\(\s*)?function \(\w/.test(unit.text);
        if (!name || !file.isOwn(name) || isFunctionText || !isWanted(`${name.module}.${name.name}`)) return [];
        const value = isFunction(unit.value) && unit.value.params.length === 0 ? soleResult(unit.value) : unit.value;
        const edits = new Edits();
        if (value?.type === "CallExpression" && !unwrapFunction(value))
          edits.wrap(value, ` ${helper}.named("${name.module}.${name.name}",`, ")");
        return splicesOf(unit, edits);
      }),
    start() {
      const { wrap, ...rest } = start();
      return { ...rest, helper: { named: (name: string, value: unknown) => wrapped(name, value, { wrap }) } };
    },
  };
}

/** Within a step, each of these parsers reads a place once. That is the work that is left once their alternatives share it. */
export function parsingOnce(file: CompiledFile, parsers: string[]): Treatment {
  return wrappingParsers(
    file,
    file.units,
    (name) => parsers.includes(name),
    () => {
      const known = new Map<string, { args: unknown[]; result: unknown }>();
      return {
        beginStep: () => known.clear(),
        wrap:
          (name, run) =>
          (...args) => {
            const key = `${name} ${placeIn(args)?.at ?? ""}`;
            const earlier = known.get(key);
            if (earlier && areEqual(earlier.args, args, STATE_BUDGET)) return earlier.result;
            const result = run(...args);
            known.set(key, { args, result });
            return result;
          },
      };
    },
  );
}
