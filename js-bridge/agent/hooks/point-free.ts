/** Probes for definitions that have no function body: `f = g >> h`, `f = g 1`, `f = g`, and decoders. */
import type { Probes } from "../record/probes.ts";
import { curry, type ElmFunction, type ElmObject, isObject } from "./elm.ts";

/** Each wrapper's function. `==` and `Html.Lazy` look through wrappers, so aliases stay identical. */
const originals = new WeakMap<object, unknown>();

export function unwrap(value: unknown): unknown {
  return typeof value === "function" ? (originals.get(value) ?? value) : value;
}

/** `arity` is how many arguments the source shows to be missing, or 0. */
export function probeValue(probes: Probes, probe: number, arity: number, value: unknown): unknown {
  if (typeof value === "function") {
    const wrapper = wrapFunction(probes, probe, arity, value as ElmFunction);
    originals.set(wrapper, unwrap(value));
    return wrapper;
  }
  // Not enumerable, so `==` and `Debug.toString` do not see it.
  if (isCompositeDecoder(value) && !("$$probe" in value)) Object.defineProperty(value, "$$probe", { value: probe });
  return value;
}

function wrapFunction({ enter, exit }: Probes, probe: number, arity: number, fn: ElmFunction): ElmFunction {
  const direct = fn.f;
  if (direct && typeof fn.a === "number") {
    return curry(fn.a, (...args) => exit(enter(probe), direct(...args)));
  }
  // Only the last argument makes the function run.
  const awaiting = (partial: ElmFunction, missing: number): ElmFunction =>
    missing > 1
      ? (argument) => awaiting(partial(argument) as ElmFunction, missing - 1)
      : (argument) => exit(enter(probe), partial(argument));
  return awaiting(fn, arity);
}

/** By the shapes of elm/json: a list, array, field, index or key-value pairs; a map, andThen or oneOf. */
function isCompositeDecoder(value: unknown): value is ElmObject {
  if (!isObject(value) || typeof value["$"] !== "number") return false;
  const inner = value["b"];
  return value["$"] >= 3 && ("g" in value || (isObject(inner) && typeof inner["$"] === "number"));
}
