/**
 * The text of a probe: the fast path of `record/probes.ts`, in line. Its names begin with `$$`, which
 * no Elm name can. There is no wrapper and no `try`, so a probed function adds no JavaScript frame.
 * A file numbers its probes from 0, and `$$b` is where the page has put them.
 */
import type { Edits, Text } from "./edits.ts";
import { endOf, type Node } from "./syntax.ts";

export const PROBE_BINDINGS =
  "{base:$$b,stack:$$s,gates:$$g,slowEnter:$$e,slowExit:$$x,slowCount:$$c,enter:$$in,exitLoop:$$loop,work:$$work}=$$";

/** Pushes a frame, given the depth in `$$d`. */
export const push = (probe: number): string =>
  `$$s[$$s[0]=$$d+1]=$$b+${probe};if(--$$g[${probe}]<0)$$d=$$e($$b+${probe},$$d);`;

/** Counts a call that has no frame. */
export const count = (probe: number): string => `if(--$$g[${probe}]<0)$$c($$b+${probe});`;

const POP = "$$s[0]=$$d<0?$$x($$d):$$d";

export function openFrame(edits: Edits, body: Node, entry: Text, loops: boolean): void {
  edits.prepend(body, loops ? "var $$d=$$s[0],$$n=0;" : "var $$r,$$d=$$s[0];");
  edits.prepend(body, entry);
}

export function countTurns(edits: Edits, loopBody: Node): void {
  edits.prepend(loopBody, "$$n=$$n+1|0;");
}

export function closeFrame(edits: Edits, statement: Node & { type: "ReturnStatement" }, loops: boolean): void {
  // In line, the exit makes V8 compile the loop itself a third slower.
  if (statement.argument && loops) edits.wrap(statement.argument, " $$loop($$d,$$n,(", "))");
  else if (statement.argument) edits.wrap(statement.argument, "($$r=(", `),${POP},$$r)`);
  else edits.wrap(statement, `{${POP};`, "}");
}

/** For kernel functions, which may run off their end. */
export function closeAtEnd(edits: Edits, body: Node): void {
  edits.insert(endOf(body) - 1, `;${POP};`);
}
