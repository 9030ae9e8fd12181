/** Chooses what to take as a call's inputs: its arguments, or else the least that they are made from. */
import { type Binding, freeIn } from "../../rewrite/code/bindings.ts";
import { pathOf } from "../../rewrite/code/calls.ts";
import type { CompiledFile } from "../../rewrite/code/compiled-file.ts";
import { type Reads, readsOf } from "../../rewrite/code/reads.ts";
import { startOf } from "../../rewrite/syntax.ts";
import type { ElmObject } from "../../agent/hooks/elm.ts";
import { isRecord } from "../../agent/hooks/values.ts";
import type { Inputs } from "../fixes/inputs.ts";
import type { NotedCall } from "./trace.ts";

/** Whether some value of a call is mostly one that has been seen before. */
export type IsFamiliar = (valueOf: (call: NotedCall) => unknown) => boolean;

type Path = Inputs["paths"][number];

const valueAt = (call: NotedCall, { variable, fields }: Path): unknown =>
  fields.reduce(
    (value, field) => (value as ElmObject | undefined)?.[field],
    call.variables[call.site.variables.indexOf(variable)],
  );

/**
 * For `viewRows (sort model.rows) model`, neither argument is ever the same object twice. But the call reads only
 * `model.rows` and, inside `viewRows`, `model.theme`, which may well be. Returns nothing if there are no such inputs.
 */
export function chooseInputs(file: CompiledFile, sample: NotedCall, isFamiliar: IsFamiliar): Inputs | undefined {
  const { site } = sample;
  const { unit, args, head } = site;
  const familiar = sample.args.map((_, i) => isFamiliar((call) => call.args[i]));
  if (familiar.length !== args.length + site.perItem || !familiar.slice(args.length).every(Boolean)) return undefined;
  const isTopLevel = !unit.bindings.of.has(head);
  if (isTopLevel && site.isOwn && familiar.every(Boolean)) return { kept: args.map(() => true), paths: [], moved: [] };

  // An argument such as `id == model.chosen` is mostly the same, though what it is made from is not.
  const kept = args.map(
    (arg, i) =>
      site.isOwn && familiar[i]! && pathOf(arg).base.type !== "Identifier" && freeIn(unit.bindings, arg).length > 0,
  );
  const expressions = [head, ...args.filter((_, i) => !kept[i])];
  const moved: Binding[] = [];

  const narrowed = (path: Path, reads: Reads): Path[] | undefined => {
    if (isFamiliar((call) => valueAt(call, path))) return [path];
    if (reads.whole || !isRecord(valueAt(sample, path))) return undefined;
    const parts = [...reads.fields].map(([field, inner]) =>
      narrowed({ ...path, fields: [...path.fields, field] }, inner),
    );
    return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
  };

  // Looking through a `let` value adds to what is read of the others, so each time that happens all start again.
  for (;;) {
    const variables = [...new Set(expressions.flatMap((one) => freeIn(unit.bindings, one)))].filter(
      (one) => !moved.includes(one),
    );
    if (!variables.every((variable) => site.variables.includes(variable))) return undefined;
    const parts = variables.map((variable) =>
      narrowed({ variable, fields: [] }, readsOf(file, unit, variable, expressions)),
    );
    const novel = variables[parts.indexOf(undefined)];
    if (!novel) return { kept, paths: parts.flatMap((part) => part!), moved: inOrder(moved) };
    if (!novel.init) return undefined;
    moved.push(novel);
    expressions.push(novel.init);
  }
}

const inOrder = (moved: Binding[]): Binding[] => moved.toSorted((a, b) => startOf(a.init!) - startOf(b.init!));

export function valuesOf(call: NotedCall, { kept, paths }: Inputs): unknown[] {
  return [...call.args.filter((_, i) => kept[i] ?? true), ...paths.map((path) => valueAt(call, path))];
}
