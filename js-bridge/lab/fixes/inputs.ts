/** What a call's result depends on: in the compiled code, and by name in a recipe. */
import type { Recipe } from "../../protocol/results.ts";
import { type Binding, elmNameOf, isTemporary } from "../../rewrite/code/bindings.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { pathOf } from "../../rewrite/code/calls.ts";
import type { Node } from "../../rewrite/syntax.ts";

export interface Inputs {
  /** For each argument, whether it is an input as it is. The others are worked out from `paths`. */
  kept: boolean[];
  paths: { variable: Binding; fields: string[] }[];
  /** The `let` values that are looked through, each after those that it uses. */
  moved: Binding[];
}

/** Whether the inputs are just the arguments, and the callee is a top-level function. */
export const isDirect = ({ unit, head }: CallSite, { kept, paths, moved }: Inputs): boolean =>
  !unit.bindings.of.has(head) && kept.every(Boolean) && paths.length + moved.length === 0;

/** `model.items` for an argument that is a variable or a field of one. Nothing for any other. */
export function pathText({ unit }: CallSite, node: Node): string | undefined {
  const { base, fields } = pathOf(node);
  const variable = unit.bindings.of.get(base);
  return variable && !isTemporary(variable) ? [elmNameOf(variable), ...fields].join(".") : undefined;
}

const recipeName = (variable: Binding): string => (isTemporary(variable) ? variable.name : elmNameOf(variable));

export function describeInputs(
  site: CallSite,
  { kept, paths, moved }: Inputs,
): Pick<Recipe, "kept" | "inputs" | "moved"> {
  const passed = site.args.filter((_, i) => kept[i]).map((arg) => pathText(site, arg) ?? "(…)");
  return {
    kept,
    inputs: [...passed, ...paths.map(({ variable, fields }) => [recipeName(variable), ...fields].join("."))],
    moved: moved.map(recipeName),
  };
}

/** The reverse of `describeInputs`. */
export function inputsOf({ variables }: CallSite, { kept, inputs, moved }: Recipe): Inputs {
  const named = (name: string): Binding => variables.find((variable) => recipeName(variable) === name)!;
  const paths = inputs.slice(kept.filter(Boolean).length).map((input) => input.split("."));
  return {
    kept,
    paths: paths.map(([name, ...fields]) => ({ variable: named(name!), fields })),
    moved: moved.map(named),
  };
}
