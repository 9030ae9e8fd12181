/** The element of elm-ui or elm-css that a list of rows is spliced into, where those could be given one of their own. */
import type { Node } from "../syntax.ts";
import { freeIn } from "./bindings.ts";
import { callOf, callTaking, fullNameOf } from "./calls.ts";
import type { Unit } from "./compiled-file.ts";

/** A `div` may not stand in a list, a table or a drawing. */
export const CONTAINER = /^(Element\.column|Html\.Styled\.(div|section|main_|article|nav|aside|header|footer|form))$/;
export const SPACING = /^Element\.spacing(XY)?$/;

export interface Container {
  name: string;
  /** The attributes that set the room between elm-ui's rows. */
  spacings: Node[];
}

export function containerOf(unit: Unit, list: Node): Container | undefined {
  const { bindings } = unit;
  const parent = bindings.parentOf.get(list);
  const uses = parent?.type === "VariableDeclarator" ? bindings.of.get(parent.id)?.uses : undefined;
  if (uses) return uses.length === 1 ? containerOf(unit, uses[0]!) : undefined;
  const { call, index } = callTaking(bindings, list) ?? {};
  const name = (call?.args.length === 2 && fullNameOf(call.head)) || "";
  if (name === "(++)" || (name === "List.cons" && index === 1)) return containerOf(unit, call!.node);
  if (index !== 1 || !CONTAINER.test(name)) return undefined;
  if (name !== "Element.column") return { name, spacings: [] };
  const attributes = callOf(call!.args[0])?.args[0];
  const isEmpty = call!.args[0]!.type === "Identifier" && call!.args[0]!.name === "_List_Nil";
  if (attributes?.type !== "ArrayExpression") return isEmpty ? { name, spacings: [] } : undefined;
  const spacings = (attributes.elements as Node[]).filter((one) =>
    SPACING.test(fullNameOf(callOf(one)?.head ?? one) ?? ""),
  );
  return spacings.every((one) => freeIn(bindings, one).length === 0) ? { name, spacings } : undefined;
}
