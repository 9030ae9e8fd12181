/**
 * The text of a probe: calls of the fast path of `agent/record/probes.ts`. Its names begin with `$$`, which
 * no Elm name can. There is no wrapper and no `try`, so a probed function adds nothing to JavaScript's stack.
 * Calls are shorter than the same steps in line, so V8 inlines more of the app, which is faster.
 * A file numbers its probes from 0, and `$$b` is where the page has put them.
 */
import type { Edits } from "./edits.ts";
import { bindHooks } from "./hook-calls.ts";
import { endOf, type Node } from "./syntax.ts";

export const PROBE_BINDINGS = bindHooks({
  base: "$$b",
  stack: "$$s",
  enter: "$$in",
  exit: "$$out",
  exitLoop: "$$loop",
  count: "$$count",
  work: "$$work",
});

/** Pushes a stack frame, and keeps the depth for the exit. */
export const push = (probe: number): string => `var $$r,$$d=$$in($$b+${probe});`;

/** Counts a call that has no stack frame. */
export const count = (probe: number): string => `$$count($$b+${probe});`;

/** For a function that may exit without having pushed a stack frame. */
export const KEEP_DEPTH = "var $$r,$$d=$$s[0];";

export function countTurns(edits: Edits, body: Node, loopBody: Node): void {
  edits.prepend(body, "var $$n=0;");
  edits.prepend(loopBody, "$$n=$$n+1|0;");
}

export function popAtReturn(edits: Edits, statement: Node & { type: "ReturnStatement" }, loops: boolean): void {
  // The result comes first, or the call's registers would lie on the stack all through a recursion.
  if (statement.argument)
    edits.wrap(statement.argument, "($$r=(", loops ? "),$$loop($$d,$$n,$$r))" : "),$$out($$d,$$r))");
  else edits.wrap(statement, "{$$out($$d);", "}");
}

/** For kernel functions, which may run off their end. */
export function popAtEnd(edits: Edits, body: Node): void {
  edits.insert(endOf(body) - 1, ";$$out($$d);");
}
