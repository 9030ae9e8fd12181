/** The shapes of compiled Elm that the hooks handle. */
import { fromBase64, transformed } from "../../base/bytes.ts";
import type { AnyFunction, ElmExports, Source, ElmFunction } from "../../protocol/hooks.ts";

export type { AnyFunction, ElmExports, ElmFunction };
export type ElmObject = Record<string, unknown>;

export function isObject(value: unknown): value is ElmObject {
  return typeof value === "object" && value !== null;
}

export function apply2(fn: ElmFunction, a: unknown, b: unknown): unknown {
  return fn.a === 2 ? fn.f!(a, b) : (fn(a) as ElmFunction)(b);
}

/** Whether it takes all its arguments at once, as the `f$` of Lamdera's compiler does. */
export const isDirect = (fn: ElmFunction): boolean => fn.length > 1;

export function applyAll(fn: ElmFunction, args: unknown[]): unknown {
  if (fn.f && fn.a === args.length) return fn.f(...args);
  if (isDirect(fn)) return (fn as AnyFunction)(...args);
  return args.reduce((partial, argument) => (partial as ElmFunction)(argument), fn);
}

/** A function of `arity` curried arguments that ends in `run`. It can stand in for a direct one too. */
export function curry(arity: number, run: AnyFunction): ElmFunction {
  const collect =
    (args: unknown[]): ElmFunction =>
    (...more) =>
      args.length + more.length >= arity ? run(...args, ...more) : collect([...args, ...more]);
  return Object.assign(collect([]), { a: arity, f: run });
}

/** The module paths of a file's programs, such as `Page.Home`. */
export function programsOf(exports: unknown, path: string[] = []): { path: string; module: ElmExports }[] {
  if (!isObject(exports) || path.length > 32) return [];
  return Object.entries(exports).flatMap(([name, value]) => {
    if (name === "init" && typeof value === "function")
      return [{ path: path.join("."), module: exports as ElmExports }];
    return /^[\p{Lu}\p{Lt}]/u.test(name) ? programsOf(value, [...path, name]) : [];
  });
}

/** The script that holds a file's code, if it carries that. */
export async function sourceOf({ source, packedSource }: Source): Promise<string | undefined> {
  if (packedSource === undefined) return source;
  const bytes = await transformed(fromBase64(packedSource), new DecompressionStream("gzip"));
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}
