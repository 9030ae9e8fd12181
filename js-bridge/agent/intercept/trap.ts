/**
 * Catches Elm's exports as a compiled file publishes them. The first file assigns `scope.Elm`; a
 * later one merges its modules into that object.
 */
import { type ElmExports, isObject, programsOf } from "../hooks/elm.ts";
import { currentStack } from "./stack.ts";

/**
 * Returns the exports of a profiled copy of the file that is running, which has a program at
 * `path`; or nothing, to keep the original.
 */
export type Replace = (path: string) => ElmExports | undefined;

const KEY = "Elm";
const IN_PAGE = typeof document !== "undefined";

export function trapExports(replace: Replace): void {
  const seen = new WeakSet<object>();
  const substitute = (value: unknown): unknown => {
    const [program] = isObject(value) && !seen.has(value) ? programsOf(value) : [];
    if (!program) return value;
    untrapPrototype();
    const exports = replace(program.path) ?? (value as ElmExports);
    seen.add(exports);
    return exports;
  };

  const trap = (target: object, enumerable: boolean, initial?: unknown): void => {
    let current = initial;
    Object.defineProperty(target, KEY, {
      configurable: true,
      enumerable,
      get: () => (isObject(current) && isExporting() ? mergeTarget(current as ElmExports, replace) : current),
      set(value: unknown) {
        trap(target, true, (current = substitute(value)));
      },
    });
  };
  // A tag that comes too late finds `Elm` in use, and must leave it so.
  const existing = Object.getOwnPropertyDescriptor(globalThis, KEY);
  if (existing?.configurable ?? true) trap(globalThis, existing !== undefined, Reflect.get(globalThis, KEY));
  // After `delete window.Elm`, the next file's assignment reaches this.
  Object.defineProperty(Object.getPrototypeOf(globalThis), KEY, {
    configurable: true,
    set: (value: unknown) => trap(globalThis, true, substitute(value)),
  });

  // In a CommonJS bundle the scope is the module's exports. Any object could meet this trap, so it
  // goes as soon as Elm has been found or the page has loaded.
  const set = function (this: object, value: unknown): void {
    if (isExporting()) trap(this, true, substitute(value));
    else Object.defineProperty(this, KEY, { value, configurable: true, enumerable: true, writable: true });
  };
  function untrapPrototype(): void {
    if (Object.getOwnPropertyDescriptor(Object.prototype, KEY)?.set === set)
      Reflect.deleteProperty(Object.prototype, KEY);
  }
  if (IN_PAGE && document.readyState !== "complete") {
    Object.defineProperty(Object.prototype, KEY, { configurable: true, set });
    addEventListener("load", untrapPrototype, { once: true });
  }
}

function isExporting(): boolean {
  return (!IN_PAGE || document.currentScript !== null) && currentStack().includes("_Platform_export");
}

/** Lets Elm do its own merging, and report its own clashes, but swaps each module that it adds. */
function mergeTarget(root: ElmExports, replace: Replace): ElmExports {
  let copy: { exports: ElmExports | undefined } | undefined;
  const at = (target: ElmExports, path: string[]): ElmExports =>
    new Proxy(target, {
      get(_, name: string) {
        const value = target[name];
        return isObject(value) ? at(value, [...path, name]) : value;
      },
      set(_, name: string, value: ElmExports) {
        copy ??= { exports: replace(programsOf({ [name]: value }, path)[0]?.path ?? "") };
        const swapped = [...path, name].reduce<unknown>(
          (node, key) => (isObject(node) ? node[key] : undefined),
          copy.exports,
        );
        return Reflect.set(target, name, swapped ?? value);
      },
    });
  return at(root, []);
}
