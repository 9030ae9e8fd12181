/** Whether two versions of a program made the same value, functions included. */
import { areEqual } from "../../agent/hooks/values.ts";
import type { ElmFunction } from "../../protocol/hooks.ts";
import { partsOfPartial } from "../run/partials.ts";

/** Every name that the lab puts into code begins so, and no Elm name can. */
const CHANGED_BY_US = "$$";

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): number[] => [
  ...new Uint8Array(buffer, byteOffset, byteLength),
];

/**
 * A function is never called with a made-up argument, since it might not end. So a partial application is compared by
 * its parts, and a lambda by its code alone. One that holds the fix has other code, and passes.
 */
function areSameFunctions(left: ElmFunction, right: ElmFunction): boolean {
  if (left.f && right.f) return areSame(left.f, right.f);
  const parts = [left, right].map(partsOfPartial);
  if (parts[0] && parts[1]) return areSame(parts[0], parts[1]);
  const [these, those] = [String(left), String(right)];
  return these === those || these.includes(CHANGED_BY_US) || those.includes(CHANGED_BY_US);
}

function areAlike(left: object, right: object): boolean {
  if (typeof left === "function" && typeof right === "function")
    return areSameFunctions(left as ElmFunction, right as ElmFunction);
  if (ArrayBuffer.isView(left) && ArrayBuffer.isView(right)) return areEqual(bytesOf(left), bytesOf(right));
  return left instanceof RegExp && right instanceof RegExp && String(left) === String(right);
}

export const areSame = (left: unknown, right: unknown): boolean => areEqual(left, right, { areAlike });
