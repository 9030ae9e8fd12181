/**
 * The hooks of an instrumented file on a page where the profiler is missing or turned off. This
 * function's text goes into each such file, so it uses nothing outside itself. Its functions are
 * methods or nameless, because a compiler that keeps names wraps any other kind in a helper.
 */
export function inertHooks(): object {
  const hooks = {
    base: 0,
    stack: [0],
    exit(_kept: number, result: unknown) {
      return result;
    },
    exitLoop(_kept: number, _turns: number, result: unknown) {
      return result;
    },
    same() {
      return false;
    },
    value(_probe: number, value: unknown) {
      return value;
    },
    tagged(_inner: unknown, outer: unknown) {
      return outer;
    },
    lazyCompared(_before: unknown, _after: unknown, same: boolean) {
      return same;
    },
    globals: new Proxy(
      {},
      {
        get(_, name): unknown {
          if (!(name in globalThis)) return undefined;
          return (...args: unknown[]): unknown =>
            Reflect.apply(Reflect.get(globalThis, name) as () => unknown, globalThis, args);
        },
      },
    ),
  };
  return new Proxy(hooks, {
    get(_, name): unknown {
      return Reflect.get(hooks, name) ?? ((value: unknown) => value);
    },
  });
}
