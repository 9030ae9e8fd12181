/**
 * The text of a probe. Its names begin with `$$`, which no Elm name can. There is no wrapper and no
 * `try`, so a probed function adds no JavaScript frame.
 */
import type { Edits } from "./edits.ts";
import { endOf, type Node } from "./syntax.ts";

export const PROBE_BINDINGS = "$$in=$$.enter,$$out=$$.exit,$$loop=$$.exitLoop,$$work=$$.work";

/** `entry` is an expression that returns the depth to restore. */
export function openFrame(edits: Edits, body: Node, entry: string, loops: boolean): void {
  edits.prepend(body, `var $$d=${entry}${loops ? ",$$n=0" : ""};`);
}

export function countTurns(edits: Edits, loopBody: Node): void {
  edits.prepend(loopBody, "$$n=$$n+1|0;");
}

export function closeFrame(edits: Edits, statement: Node & { type: "ReturnStatement" }, loops: boolean): void {
  const exit = loops ? " $$loop($$d,$$n," : " $$out($$d,";
  if (statement.argument) {
    edits.wrap(statement.argument, `${exit}(`, "))");
  } else {
    edits.wrap(statement, "{$$out($$d);", "}");
  }
}

/** For kernel functions, which may run off their end. */
export function closeAtEnd(edits: Edits, body: Node): void {
  edits.insert(endOf(body) - 1, ";$$out($$d);");
}
