/** The treatment that lets a handler's event go on, so that Elm does not draw at once. */
import { callOf, fullNameOf } from "../../rewrite/code/calls.ts";
import type { Unit } from "../../rewrite/code/compiled-file.ts";
import { endOf, findAll, nameOf, type Node, startOf } from "../../rewrite/syntax.ts";
import type { Treatment } from "../run/treatment.ts";

export interface Stopper {
  node: Node;
  callee: string;
  ordinal: number;
  /** The one `true` in its decoder that stops the event. */
  flag: Node;
}

/** The `true` of `( msg, True )` or of `stopPropagation = True`. */
function flagOf(node: Node, inRecord: boolean): Node[] {
  const pair = inRecord ? undefined : callOf(node);
  const isField = inRecord && node.type === "Property" && nameOf(node.key) === "stopPropagation";
  const value = isField ? node.value : nameOf(pair?.head) === "_Utils_Tuple2" ? pair!.args[1] : undefined;
  return value?.type === "Literal" && value.value === true ? [value] : [];
}

/** The calls of `stopPropagationOn` and `custom` in a definition that plainly stop every event. */
export function stoppersIn(unit: Unit): Stopper[] {
  const calleeOf = (node: Node): string => (callOf(node)?.args.length === 2 && fullNameOf(callOf(node)!.head)) || "";
  const nodes = findAll(unit.root, (node) => /\.Events\.(stopPropagationOn|custom)$/.test(calleeOf(node)));
  return nodes.flatMap((node, i) => {
    const callee = calleeOf(node);
    const [flag, more] = findAll(node, () => true).flatMap((one) => flagOf(one, callee.endsWith("custom")));
    const ordinal = nodes.slice(0, i).filter((one) => calleeOf(one) === callee).length;
    return flag && !more ? [{ node, callee, ordinal, flag }] : [];
  });
}

export function propagating(unit: Unit, { callee, ordinal }: Pick<Stopper, "callee" | "ordinal">): Treatment {
  const { flag } = stoppersIn(unit).find((one) => one.callee === callee && one.ordinal === ordinal)!;
  return {
    merges: true,
    intends: { propagates: true },
    splices: () => [{ unit, start: startOf(flag), end: endOf(flag), text: "false" }],
    start: () => ({}),
  };
}
