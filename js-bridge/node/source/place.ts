/** Finds the call that a recipe is about. */
import type { Recipe } from "../../protocol/results.ts";
import { mapArityOf } from "../../rewrite/code/calls.ts";
import { lastPart, type Module, moduleOf } from "./module.ts";
import {
  type Application,
  applicationOf,
  type Node,
  nodesIn,
  NotMechanical,
  outer,
  partsOf,
  rangeOf,
  required,
} from "./syntax.ts";
import { Types } from "./types.ts";
import { referencesIn, variableAt } from "./variables.ts";
import type { Workspace } from "./workspace.ts";

export interface Place {
  recipe: Recipe;
  workspace: Workspace;
  types: Types;
  module: Module;
  holder: Node;
  /** The reference to the callee. */
  head: Node;
  /** Whether a compiler will check the patch, so that it may hold an annotation that is only likely to be right. */
  isBold?: boolean;
}

/** The same place once the changes so far have been made. Its call then has its head at `offset`. */
export function afterChanges(place: Place, offset = place.module.shifted(place.head.startIndex)): Place {
  const { workspace, recipe } = place;
  workspace.reparse();
  const { module, node: holder } = workspace.definition(recipe.holder)!;
  return { ...place, module, holder, head: required(referencesIn(holder).find((one) => one.startIndex === offset)) };
}

/** The call with as many arguments as it is given. */
export function fullApplication(head: Node): Application {
  const MAX_ARGUMENTS = 12;
  for (let count = MAX_ARGUMENTS; count > 0; count--) {
    try {
      return applicationOf(head, count);
    } catch (error) {
      if (!(error instanceof NotMechanical)) throw error;
    }
  }
  return applicationOf(head, 0);
}

/** How many arguments `List.map` or the like adds to an application that is its function. Otherwise 0. */
export function addedByMap({ node }: Application): number {
  const whole = outer(node);
  const [map, first] = whole.parent?.type === "function_call_expr" ? partsOf(whole.parent) : [];
  return first?.id === whole.id ? mapArityOf(map!.text) : 0;
}

/** The operators that compile to calls of functions with names. */
const COMPOSERS: Record<string, string> = { "Basics.composeR": "(>>)", "Basics.composeL": "(<<)" };

function referencesTo(module: Module, holder: Node, { callee, holder: holderName }: Recipe): Node[] {
  const operator = COMPOSERS[callee] ?? callee;
  if (operator.startsWith("("))
    return holder.descendantsOfType("operator_identifier").filter(({ text }) => `(${text})` === operator);
  const isLocal = moduleOf(callee) === holderName;
  return referencesIn(holder).filter((use) => {
    if (lastPart(use.text) !== lastPart(callee) || isLocal !== (variableAt(use) !== undefined)) return false;
    // One that is only handed on, as to `lazy`, is no call.
    const application = fullApplication(use);
    const isCalled = application.args.length + addedByMap(application) > 0;
    return isCalled && (isLocal || module.homesOf(use.text).includes(moduleOf(callee)));
  });
}

/** From 0 to 1: how many of the names in a call the two have in common. */
function likeness(head: Node, { mentions, fieldsAreNamed }: Recipe): number {
  const nodes = nodesIn(
    head.type === "value_expr" ? fullApplication(head).range : rangeOf(outer(head.parent!.parent!)),
  );
  const fields = fieldsAreNamed
    ? nodes.flatMap((node) => node.descendantsOfType("field_access_expr")).map((node) => node.lastNamedChild!)
    : [];
  const names = new Set([...nodes.flatMap(referencesIn), ...fields].map(({ text }) => lastPart(text)));
  const shared = mentions.filter((name) => names.has(name)).length;
  return shared / (names.size + mentions.length - shared);
}

/** Without the holder there is nothing. With it, `head` is missing if the call cannot be told for sure. */
export function findPlace(
  workspace: Workspace,
  recipe: Recipe,
): (Omit<Place, "head"> & { head: Node | undefined }) | undefined {
  const { module, node: holder } = workspace.definition(recipe.holder) ?? {};
  if (!module || !holder) return undefined;
  const all = referencesTo(module, holder, recipe);
  const scores = all.map((head) => likeness(head, recipe));
  const best = all.filter((_, i) => scores[i] === Math.max(...scores));
  const head = best.length === 1 ? best[0] : best.find((one) => one === all[recipe.ordinal]);
  return { recipe, workspace, types: new Types(workspace), module, holder, head };
}
