/** Treatments that change which function a call goes to, and nothing else in its text. */
import type { AnyFunction } from "../../protocol/hooks.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { Edits } from "../../rewrite/edits.ts";
import { applyAll, curry } from "../../agent/hooks/elm.ts";
import { type Splice, splicesOf } from "../run/treatment.ts";

/** Stands in for a site's call. `original` makes the call as it was written. */
export type Replacement = (args: unknown[], original: (args: unknown[]) => unknown) => unknown;

/** Site number i calls `helper.callee(i, f)` in place of its top-level function `f`. */
export function redirected(sites: CallSite[], helper: string): Splice[] {
  const edits = new Map(sites.map(({ unit }) => [unit, new Edits()]));
  sites.forEach(({ unit, head }, i) => edits.get(unit)!.wrap(head, `${helper}.callee(${i},`, ")"));
  return [...edits].flatMap(([unit, own]) => splicesOf(unit, own));
}

/** The helper for `redirected`, with one replacement for each site. */
export function redirector(sites: CallSite[], replacements: Replacement[]): object {
  const callees: unknown[] = [];
  const make = (i: number, fn: AnyFunction): unknown => {
    const { args, perItem, callee } = sites[i]!;
    // An operator is a plain function of the kernel's, which takes both its operands at once.
    const isOperator = callee.startsWith("(");
    const original = (given: unknown[]): unknown => (isOperator ? fn(...given) : applyAll(fn, given));
    const replaced: AnyFunction = (...given) => replacements[i]!(given, original);
    return isOperator ? replaced : curry(args.length + perItem, replaced);
  };
  return { callee: (i: number, fn: AnyFunction) => (callees[i] ??= make(i, fn)) };
}
