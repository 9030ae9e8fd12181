/** What a call's result depends on: in the compiled code, and by name in a recipe. */
import type { ElmObject } from "../../agent/hooks/elm.ts";
import type { Lifted, Recipe } from "../../protocol/results.ts";
import { type Binding, elmNameOf, isTemporary } from "../../rewrite/code/bindings.ts";
import { type CallSite, mentionsOf } from "../../rewrite/code/call-sites.ts";
import { pathOf } from "../../rewrite/code/calls.ts";
import type { CompiledFile } from "../../rewrite/code/compiled-file.ts";
import { enter, routeTo, type Spot } from "../../rewrite/code/frames.ts";
import { type Term, Terms } from "../../rewrite/code/terms.ts";
import { endOf, findAll, type Node, startOf } from "../../rewrite/syntax.ts";

export interface Path {
  variable: Binding;
  fields: string[];
}

/** One place of a value that is worked out before the call. */
export interface Lift extends Pick<Lifted, "guard" | "valueType"> {
  spot: Spot;
  term: Term;
}

export interface Inputs {
  /** For each argument, whether it is an input as it is. The others are worked out from `paths` and `lifts`. */
  kept: boolean[];
  paths: Path[];
  lifts: Lift[];
  /** The `let` values that are looked through, each after those that it uses. */
  moved: Binding[];
  /** Whether the last item is taken as it was before the site's `feeder`. */
  fused: boolean;
}

/** Whether the inputs are just the arguments, and the callee is a top-level function. */
export const isDirect = ({ unit, head }: CallSite, { kept, paths, moved, lifts, fused }: Inputs): boolean =>
  !unit.bindings.of.has(head) && kept.every(Boolean) && paths.length + moved.length + lifts.length === 0 && !fused;

/** One for each value. */
export const distinct = (lifts: Lift[]): Lift[] => [...new Map(lifts.map((one) => [one.term.text, one])).values()];

/** A `Just` is new each time, so the fix passes what is in it. */
export const insideOfMaybe = (maybe: ElmObject): unknown => ("a" in maybe ? maybe["a"] : undefined);

/** `model.items` for an argument that is a variable or a field of one. Nothing for any other. */
export function pathText({ unit }: CallSite, node: Node): string | undefined {
  const { base, fields } = pathOf(node);
  const variable = unit.bindings.of.get(base);
  return variable && !isTemporary(variable) ? [elmNameOf(variable), ...fields].join(".") : undefined;
}

const recipeName = (variable: Binding): string => (isTemporary(variable) ? variable.name : elmNameOf(variable));

export function describeInputs(
  file: CompiledFile,
  site: CallSite,
  { kept, paths, moved, lifts, fused }: Inputs,
): Pick<Recipe, "kept" | "inputs" | "moved" | "lifted" | "fused"> {
  const isNamed = file.manifest.mode !== "optimize";
  const passed = site.args.filter((_, i) => kept[i]).map((arg) => pathText(site, arg) ?? "(…)");
  const spoken = ({ spot, guard }: Lift): string | undefined => {
    const root = routeTo(spot.frame)[0]?.call.frame ?? spot.frame;
    return isNamed && guard === 0 ? new Terms(file, site, root).spoken(spot) : undefined;
  };
  return {
    kept,
    inputs: [
      ...passed,
      ...paths.map(({ variable, fields }) => [recipeName(variable), ...fields].join(".")),
      ...distinct(lifts).map((lift) => `(${spoken(lift) ?? "…"})`),
    ],
    moved: moved.map(recipeName),
    lifted: lifts.map(({ spot: { frame, node }, guard, valueType }) => ({
      route: routeTo(frame).map(({ name }) => name),
      offsets: [...routeTo(frame).map(({ call }) => call.node), node].flatMap((one) => [startOf(one), endOf(one)]),
      mentions: mentionsOf({ unit: frame.unit, node }, isNamed),
      valueType,
      guard,
    })),
    fused,
  };
}

/** The reverse of `describeInputs`. */
export function inputsOf(file: CompiledFile, site: CallSite, { kept, inputs, moved, lifted, fused }: Recipe): Inputs {
  const named = (name: string): Binding => site.variables.find((variable) => recipeName(variable) === name)!;
  const paths = inputs.slice(kept.filter(Boolean).length).filter((input) => !input.startsWith("("));
  const terms = new Terms(file, site);
  const liftOf = ({ offsets, guard, valueType }: Lifted): Lift => {
    let spot: Spot | undefined;
    for (let i = 0; i < offsets.length; i += 2) {
      const frame = spot ? enter(file, site, spot)! : terms.root;
      const isThere = (node: Node): boolean => startOf(node) === offsets[i] && endOf(node) === offsets[i + 1];
      spot = { frame, node: findAll(frame.unit.root, isThere).at(-1)! };
    }
    return {
      spot: spot!,
      term: (guard > 0 ? terms.guarded(spot!, guard, valueType) : terms.at(spot!))!,
      guard,
      valueType,
    };
  };
  return {
    kept,
    paths: paths.map((input) => input.split(".")).map(([name, ...fields]) => ({ variable: named(name!), fields })),
    moved: moved.map(named),
    lifts: lifted.map(liftOf),
    fused,
  };
}
