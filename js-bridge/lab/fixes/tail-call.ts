/** The treatment that makes a loop of a recursion that goes through `andThen`. */
import type { AnyFunction } from "../../protocol/hooks.ts";
import { type Call, callOf, fullNameOf } from "../../rewrite/code/calls.ts";
import type { Unit } from "../../rewrite/code/compiled-file.ts";
import { Edits } from "../../rewrite/edits.ts";
import { nameOf, type Node, unwrapFunction } from "../../rewrite/syntax.ts";
import { curry } from "../../agent/hooks/elm.ts";
import { splicesOf, type Treatment, UNTREATED } from "../run/treatment.ts";

/** What a tail call gives in place of its result. `andThen` hands that up as it is. */
class NextTurn {
  readonly args: unknown[];

  constructor(args: unknown[]) {
    this.args = args;
  }
}

/** The calls whose results are that of some code, through its branches and the lambdas of `andThen`. */
function tailCallsOf(node: Node | null | undefined): Call[] {
  switch (node?.type) {
    case "BlockStatement":
      return node.body.flatMap(tailCallsOf);
    case "SwitchStatement":
      return node.cases.flatMap(({ consequent }) => consequent.flatMap(tailCallsOf));
    case "IfStatement":
    case "ConditionalExpression":
      return [node.consequent, node.alternate].flatMap(tailCallsOf);
    case "LabeledStatement":
    case "WhileStatement":
      return tailCallsOf(node.body);
    case "ReturnStatement":
      return tailCallsOf(node.argument);
    default: {
      const call = callOf(node ?? undefined);
      const goesOn = call && /^(Result|Maybe)\.andThen$/.test(fullNameOf(call.head) ?? "");
      return goesOn ? tailCallsOf(unwrapFunction(call.args[0])?.body) : call ? [call] : [];
    }
  }
}

/** A call of itself whose result the function goes on to use stays a recursion, with a loop of its own. */
export function looping(unit: Unit): Treatment {
  const fn = unwrapFunction(unit.value);
  if (!fn) return UNTREATED;
  const calls = tailCallsOf(fn.body).filter(
    ({ head, args }) => nameOf(head) === unit.declares[0] && args.length === fn.params.length,
  );
  const helper = {
    next: curry(fn.params.length, (...args) => new NextTurn(args)),
    loop:
      (turn: AnyFunction): AnyFunction =>
      (...args) => {
        let result: unknown = new NextTurn(args);
        while (result instanceof NextTurn) result = turn(...result.args);
        return result;
      },
  };
  return {
    splices(name) {
      const edits = new Edits();
      edits.wrap(fn, `${name}.loop(`, ")");
      for (const { head } of calls) edits.wrap(head, "(", `,${name}.next)`);
      return splicesOf(unit, edits);
    },
    start: () => ({ helper }),
  };
}
