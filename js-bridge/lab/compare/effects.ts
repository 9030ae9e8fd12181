/** What a `Cmd` or a `Sub` asks of each port and effect manager. */
import type { ElmObject } from "../../agent/hooks/elm.ts";
import { type Cons, itemsOf } from "../../agent/hooks/values.ts";

const Bag = { Leaf: 1, Batch: 2 } as const;

export interface Effect {
  /** The name of the port or the effect manager. */
  home: unknown;
  value: unknown;
  /** The functions of `Cmd.map` and `Sub.map` around it. */
  taggers: unknown[];
}

/** In their order, however they were batched. */
export function effectsIn(given: unknown, taggers: unknown[] = []): Effect[] {
  const bag = given as ElmObject;
  if (bag["$"] === Bag.Leaf) return [{ home: bag["k"], value: bag["l"], taggers }];
  if (bag["$"] === Bag.Batch) return itemsOf(bag["m"] as Cons).flatMap((inner) => effectsIn(inner, taggers));
  return effectsIn(bag["o"], [bag["n"], ...taggers]);
}
