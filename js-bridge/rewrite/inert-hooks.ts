import type { ElmFunction, Hooks } from "../protocol/hooks.ts";

/**
 * The hooks of an instrumented file on a page where the profiler is missing or turned off. This
 * function's text goes into each such file, on one line, so it uses nothing outside itself and holds no comment. Its functions are
 * methods or nameless, because a compiler that keeps names wraps any other kind in a helper.
 */
export function inertHooks(probes: number): Hooks {
  const hooks = {
    base: 0,
    nameKey: Symbol(),
    stack: new Int32Array(1),
    counters: new Int32Array(probes),
    exit<T>(result: T) {
      return result;
    },
    exitLoop<T>(_turns: number, result: T) {
      return result;
    },
    apply(fn: ElmFunction, ...args: unknown[]) {
      return args.reduce<unknown>((partial, argument) => (partial as ElmFunction)(argument), fn);
    },
    read(value: unknown) {
      return value;
    },
    same() {
      return false;
    },
    value(_probe: number, _isRecursive: boolean, value: unknown) {
      return value;
    },
    tagged(_inner: unknown, outer: unknown) {
      return outer;
    },
    lazyCompared(_before: unknown, _after: unknown, same: boolean) {
      return same;
    },
  } satisfies Partial<Hooks>;
  return new Proxy(hooks, {
    get(_, name): unknown {
      return Reflect.get(hooks, name) ?? ((value: unknown) => value);
    },
  }) as unknown as Hooks;
}
