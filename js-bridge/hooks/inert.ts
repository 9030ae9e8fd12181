/**
 * The hooks of an instrumented file on a page where the profiler is missing or turned off. This
 * function's text goes into each such file, so it uses nothing outside itself.
 */
export function inertHooks(probes: number): object {
  const stack = new Int32Array(1 << 16);
  const gates = new Int32Array(probes);
  const refill = (probe: number, depth: number): number => ((gates[probe] = 2 ** 30), depth);
  const special: Record<string | symbol, unknown> = {
    base: 0,
    stack,
    gates,
    slowEnter: refill,
    slowCount: refill,
    slowExit: (kept: number) => ~kept,
    enter: () => stack[0],
    exitLoop: (kept: number, _turns: number, result: unknown) => ((stack[0] = kept), result),
    same: () => false,
    value: (_probe: number, value: unknown) => value,
    tagged: (_inner: unknown, outer: unknown) => outer,
    lazyCompared: (_before: unknown, _after: unknown, same: boolean) => same,
    globals: new Proxy({}, { get: (_, name): unknown => Reflect.get(globalThis, name) }),
  };
  const unchanged = (value: unknown): unknown => value;
  return new Proxy(special, { get: (_, name) => special[name] ?? unchanged });
}
