/** Probes for definitions that have no function body: `f = g >> h`, `f = g 1`, `f = g`, parsers and decoders. */
import type { FastPath } from "../../protocol/hooks.ts";
import { type AnyFunction, applyAll, curry, type ElmFunction, type ElmObject, isObject } from "./elm.ts";

/** Each wrapper's function. `==` and `Html.Lazy` look through wrappers, so aliases stay identical. */
const originals = new WeakMap<object, unknown>();
/** What the partial applications that may be a definition's value are made of. */
const applications = new WeakMap<object, { direct: AnyFunction; missing: number }>();

export function unwrap(value: unknown): unknown {
  return typeof value === "function" ? (originals.get(value) ?? value) : value;
}

export function noteApplication(fn: ElmFunction, ...args: unknown[]): unknown {
  const result = applyAll(fn, args);
  const missing = typeof fn.a === "number" ? fn.a - args.length : 0;
  if (fn.f && missing > 0) applications.set(result as object, { direct: fn.f.bind(undefined, ...args), missing });
  return result;
}

/**
 * A partial application is made anew with the probe inside it, so that a call goes through no more functions than
 * before. Any other function is wrapped, unless it `isRecursive`: a wrapper would halve the depth that it can reach.
 * `arity` is how many arguments the source shows to be missing, or 0.
 */
export function probeValue(
  path: FastPath,
  probe: number,
  arity: number,
  isRecursive: boolean,
  value: unknown,
): unknown {
  if (isParser(value)) return { ...value, a: probeValue(path, probe, 0, isRecursive, value.a) };
  if (typeof value !== "function") {
    // Not enumerable, so `==` and `Debug.toString` do not see it.
    if (isCompositeDecoder(value) && !("$$probe" in value)) Object.defineProperty(value, "$$probe", { value: probe });
    return value;
  }
  const application = applications.get(value);
  if (!application && isRecursive) return value;
  const probed = application
    ? completing(path, probe, application.direct, application.missing)
    : wrapping(path, probe, arity, value as ElmFunction);
  originals.set(probed, unwrap(value));
  return probed;
}

function completing(path: FastPath, probe: number, direct: AnyFunction, missing: number): ElmFunction {
  const { enter, exit } = path;
  if (missing === 1) return (a) => (enter(probe), exit(direct(a)));
  if (missing === 2) return (a) => (b: unknown) => (enter(probe), exit(direct(a, b)));
  return (a) => completing(path, probe, direct.bind(undefined, a), missing - 1);
}

function wrapping(path: FastPath, probe: number, arity: number, fn: ElmFunction): ElmFunction {
  const { enter, exit } = path;
  const direct = fn.f;
  if (direct && fn.a === 2)
    return Object.assign(completing(path, probe, direct, 2), {
      a: 2,
      f: (a: unknown, b: unknown) => (enter(probe), exit(direct(a, b))),
    });
  if (direct && typeof fn.a === "number") return curry(fn.a, (...args) => (enter(probe), exit(direct(...args))));
  // Only the last argument makes the function run.
  return arity > 1
    ? (argument) => wrapping(path, probe, arity - 1, fn(argument) as ElmFunction)
    : completing(path, probe, fn, 1);
}

/** A parser, whose work is done long after it was put together. `--optimize` leaves only the function. */
function isParser(value: unknown): value is { a: unknown } {
  return isObject(value) && value["$"] === "Parser" && typeof value["a"] === "function" && !("b" in value);
}

/** By the shapes of elm/json: a list, array, field, index or key-value pairs; a map, andThen or oneOf. */
function isCompositeDecoder(value: unknown): value is ElmObject {
  if (!isObject(value) || typeof value["$"] !== "number") return false;
  const inner = value["b"];
  return value["$"] >= 3 && ("g" in value || (isObject(inner) && typeof inner["$"] === "number"));
}
