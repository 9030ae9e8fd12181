/** The shapes of compiled Elm that the hooks handle. */

/** A curried function. One of 2 to 9 arguments has its arity in `a` and its direct form in `f`. */
export interface ElmFunction {
  (argument: unknown): unknown;
  a?: unknown;
  f?: (...args: unknown[]) => unknown;
}

export type ElmObject = Record<string, unknown>;
export type AnyFunction = (...args: unknown[]) => unknown;

/** What a compiled file exports: modules, nested by their names, each with an `init`. */
export interface ElmExports {
  [name: string]: ElmExports | AnyFunction;
}

export function isObject(value: unknown): value is ElmObject {
  return typeof value === "object" && value !== null;
}

export function apply2(fn: ElmFunction, a: unknown, b: unknown): unknown {
  return fn.a === 2 ? fn.f!(a, b) : (fn(a) as ElmFunction)(b);
}

/** A function of `arity` curried arguments that ends in `run`. */
export function curry(arity: number, run: AnyFunction): ElmFunction {
  const collect =
    (args: unknown[]): ElmFunction =>
    (argument) =>
      args.length + 1 === arity ? run(...args, argument) : collect([...args, argument]);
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
