/**
 * The text of a probe: calls of the fast path of `agent/record/probes.ts`. Its names begin with `$$`, which no Elm
 * name can. There is no wrapper, no `try` and no variable, so a probed function needs hardly more of JavaScript's
 * stack. Calls are shorter than the same steps in line, so V8 inlines more of the app, which is faster.
 * A file numbers its probes from 0, and `$$b` is where the page has put them.
 */
import { bindHooks, callHook } from "./hook-calls.ts";

/**
 * Numbers, strings and one value with itself are compared faster than a stack frame is pushed, so they are only counted.
 * One in 256 of the others is shown to the hooks.
 */
const EQUALITY = `function(a,b,site){if(typeof a!=="object"||a===b)return $$c[site]++,_Utils_eq(a,b);if(!($$q++&255))$$q=1,${callHook("comparing", "a")};return $$in($$b+site),$$out(_Utils_eq(a,b))}`;

/** `$$` in front of a call of `_Utils_eq` makes it a call of the probed one. A tool may have made the kernel's a variable, with no value yet. */
export const PROBE_BINDINGS = `${bindHooks({
  base: "$$b",
  stack: "$$s",
  nameKey: "$$k",
  counters: "$$c",
  enter: "$$in",
  exit: "$$out",
  exitLoop: "$$loop",
})},$$_Utils_eq=${EQUALITY};let $$q=0`;

export const push = (probe: number): string => `$$in($$b+${probe});`;

/** Counts a call that has no stack frame. */
export const count = (probe: number): string => `$$c[${probe}]++;`;

/** What goes around the value of each `return` in one function. */
export type Pop = readonly [string, string];

/** The inner parentheses keep `a, b` one argument. `turns` is for a tail loop. */
export const pop = (turns: boolean): Pop => [turns ? " $$loop($$n,(" : " $$out((", "))"];

/** The same for a recursion. Its value waits in a parameter, so the frame needs no room for the hook meanwhile. */
export const popThrough = (parameter: string, turns: boolean): Pop => [
  `(${parameter}=(`,
  `),${turns ? "$$loop($$n," : "$$out("}${parameter}))`,
];

/** A tail loop counts its turns, so that the poller can tell a long call from a short one without the clock. */
export const LOOP = { start: "var $$n=0;", turn: "$$n=$$n+1|0;" } as const;
