/** The element that a list of rows is spliced into. */
import type { Node } from "../syntax.ts";
import { type Call, callOf, callTaking, fullNameOf } from "./calls.ts";
import type { Unit } from "./compiled-file.ts";

/** Through `::`, `++` and a `let` value that is used once. */
export function containerOf(unit: Unit, list: Node): Call | undefined {
  const { bindings } = unit;
  const parent = bindings.parentOf.get(list);
  const uses = parent?.type === "VariableDeclarator" ? bindings.of.get(parent.id)?.uses : undefined;
  if (uses) return uses.length === 1 ? containerOf(unit, uses[0]!) : undefined;
  const { call, index } = callTaking(bindings, list) ?? {};
  const name = (call?.args.length === 2 && fullNameOf(call.head)) || "";
  if (name === "(++)" || (name === "List.cons" && index === 1)) return containerOf(unit, call!.node);
  return index === 1 && /^(Element|Html\.Styled)\./.test(name) ? call : undefined;
}

/** Nothing unless they are written out as a list. */
export function attributesOf({ args: [list] }: Call): Node[] | undefined {
  if (list?.type === "Identifier") return list.name === "_List_Nil" ? [] : undefined;
  const items = callOf(list)?.args[0];
  return items?.type === "ArrayExpression" ? (items.elements as Node[]) : undefined;
}
