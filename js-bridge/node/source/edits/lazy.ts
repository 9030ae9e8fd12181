/** Puts a view under `lazy`: as it is, or through a new function that takes just what it reads. */
import { LIMITS } from "../../../protocol/limits.ts";
import { lastPart, over, type Splice } from "../module.ts";
import { addedByMap, type Place } from "../place.ts";
import {
  accessesOf,
  type Application,
  applicationOf,
  type Node,
  outer,
  type Range,
  rangeOf,
  required,
  soleNode,
} from "../syntax.ts";
import { constructorIn, signatureOf, type Type, type Wrapper } from "../types.ts";
import { freeUsesIn, isIn, namesDeclaredBy, usesOf, type Variable, variableAt } from "../variables.ts";
import {
  argument,
  block,
  bracketed,
  call,
  definition,
  letIn,
  removeDeclarations,
  replaceExpression,
  withAnnotation,
  withoutOpenAnnotations,
} from "../writing.ts";
import { Narrowing, type Parts } from "./narrowing.ts";

const LIBRARIES = {
  html: { module: "Html.Lazy", most: LIMITS.mostLazyOfHtml },
  "elm-ui": { module: "Element.Lazy", most: LIMITS.mostLazyOfElmUi },
  "elm-css": { module: "Html.Styled.Lazy", most: LIMITS.mostLazyOfElmCss },
};

/** A parameter of the new function, and what the call gives it. */
interface Parameter {
  name: string;
  given: string;
  type: Type | undefined;
}

function lazyFor({ module, recipe }: Place, count: number): string {
  const library = LIBRARIES[required(recipe.library !== "none" && recipe.library)];
  required(count <= library.most);
  return module.reference(`${library.module}.lazy${count > 1 ? count : ""}`);
}

/** The type that the callee puts around its view. Under `--optimize` the recording cannot tell that from a bare view. */
export function wrapperOf({ workspace, module, head, types }: Place): Wrapper | undefined {
  const callee = workspace.definitionAt(module, head);
  return types.wrapperOf(callee && signatureOf(callee)?.at(-1));
}

/** Returns the inputs as the source names them. */
export function makeLazy(place: Place): string[] {
  const { module, recipe, head } = place;
  const application = applicationOf(head, recipe.kept.length);
  const added = recipe.eachItem ? required(addedByMap(application) || undefined) : 0;
  if (recipe.kept.includes(false) || variableAt(head) || wrapperOf(place))
    return throughNewFunction(place, application, added);
  const args = application.args.map((one) => argument(module, one));
  replaceExpression(
    module,
    application.range,
    call(lazyFor(place, args.length + added), [head.text, ...args]),
    "as-a-call",
  );
  return application.args.map((one, i) =>
    /^(value|field_access)_expr$/.test(soleNode(one)?.type ?? "") ? args[i]! : "(…)",
  );
}

/** Gives each variable, or field of one, that the moved code reads a parameter. */
class Parameters {
  readonly all: Parameter[] = [];
  private readonly place: Place;

  constructor(place: Place) {
    this.place = place;
  }

  /** Returns its name. `taken` are the names of the variables in the moved code. */
  add(wanted: string, given: string, type: Type | undefined, taken: string[]): string {
    const known = this.all.find((one) => one.given === given && given !== "");
    if (known) return known.name;
    const isFree = (name: string): boolean =>
      !this.place.module.declares(name) && !taken.includes(name) && !this.all.some((one) => one.name === name);
    let name = wanted;
    while (name !== given && !isFree(name)) name += "_";
    this.all.push({ name, given, type });
    return name;
  }
}

/** Whether the fix passes the fields of this value one by one. Under `--optimize` only the depth of a path is known. */
function isTakenApart({ recipe }: Place, path: string[]): boolean {
  return recipe.inputs.some((input) => {
    const parts = input.split(".");
    return (
      parts.length > path.length &&
      (recipe.fieldsAreNamed ? path : path.slice(0, 1)).every((part, i) => part === parts[i])
    );
  });
}

function movedDeclarations({ recipe }: Place, code: Range[]): Node[] {
  const moved = new Map<number, Node>();
  for (let count = -1; count < moved.size;) {
    count = moved.size;
    for (const { variable } of freeUsesIn([...code, ...[...moved.values()].map(rangeOf)]))
      if (recipe.moved.includes(variable.name)) moved.set(variable.source.id, variable.source);
  }
  return [...moved.values()].sort((a, b) => a.startIndex - b.startIndex);
}

const variablesIn = (type: Type | undefined): string[] =>
  type?.node.descendantsOfType("type_variable").map(({ text }) => text) ?? [];

function throughNewFunction(place: Place, application: Application, added: number): string[] {
  const { module, recipe, types, workspace, holder } = place;
  // `lazy view a` that is given something new each time is replaced whole.
  const wasLazy = /^lazy\d?$/.test(lastPart(recipe.callee));
  const [view, ...args] = wasLazy ? application.args : [rangeOf(application.head), ...application.args];
  const kept = recipe.kept.slice(wasLazy ? 1 : 0);
  const reference = soleNode(view!)
    ?.descendantsOfType("value_expr")
    .find((one) => workspace.definitionAt(module, one));
  const isPlain = reference !== undefined && reference.id === soleNode(view!)?.id;
  const signature = reference && signatureOf(workspace.definitionAt(module, reference)!);

  const code = [view!, ...args.filter((_, i) => !kept[i])];
  const moved = movedDeclarations(place, code);
  const all = [...code, ...moved.map(rangeOf)];
  const taken = all
    .flatMap(({ first, last }) =>
      (first.id === last.id ? first : first.parent!).descendantsOfType(["lower_pattern", "value_expr"]),
    )
    .map(({ text }) => text);
  taken.push(...moved.flatMap(namesDeclaredBy));

  const parameters = new Parameters(place);
  const narrowing = new Narrowing(place, (path) => isTakenApart(place, path));
  const parameterFor = (variable: Variable, fields: string[]): string => {
    const type = fields.reduce((record, name) => types.ofField(record, name), types.ofVariable(module, variable));
    return parameters.add(fields.at(-1) ?? variable.name, [variable.name, ...fields].join("."), type, taken);
  };
  const splices = freeUsesIn(all).map(({ use, variable }): Splice => {
    const accesses = accessesOf(use);
    const whole = accesses.find(({ fields }) => !isTakenApart(place, [variable.name, ...fields]));
    if (whole) return over(rangeOf(whole.node), parameterFor(variable, whole.fields));
    const { node, fields } = accesses.at(-1)!;
    const literal = (path: string[], parts: Parts): string => {
      const values = [...parts].map(
        ([name, inner]) =>
          `${name} = ${inner.size > 0 ? literal([...path, name], inner) : parameterFor(variable, [...path, name])}`,
      );
      return values.length > 0 ? `{ ${values.join(", ")} }` : "{}";
    };
    return over(rangeOf(node), literal(fields, narrowing.partsNeededOf(node, [variable.name, ...fields])));
  });
  splices.push(...withoutOpenAnnotations([...code, ...moved.map(withAnnotation)]));
  narrowing.annotate();

  const inner = args.map((one, i) =>
    kept[i]
      ? parameters.add(`argument${i + 1}`, argument(module, one), isPlain ? signature?.[i] : undefined, taken)
      : argument(module, one, splices),
  );
  const items = ["index", "item"]
    .slice(2 - added)
    .map((name, i) => parameters.add(name, "", isPlain ? signature?.[args.length + i] : undefined, taken));
  if (parameters.all.length === 0) parameters.all.push({ name: "()", given: "()", type: undefined });

  const name = module.freshName(`${lastPart(reference?.text ?? recipe.holder)}Lazy`);
  const wrapper = wrapperOf(place);
  const constructor = wrapper && required(constructorIn(module, wrapper));
  const made = call(argument(module, view!, splices), [...inner, ...items]);
  const body = letIn(
    moved.map((one) => module.excerpt(withAnnotation(one), splices)),
    constructor ? unwrapped(made, constructor, module.freshName("inner")) : made,
  );
  const result = signature?.at(-1) ?? signatureOf({ module, node: holder })?.at(-1);
  const isView = reference !== undefined || /^(\w+\.)*(Html|Element|Svg) /.test(result?.node.text ?? "");
  const annotation = [...parameters.all.map(({ type }) => type), isView ? result : undefined].map((type) =>
    types.written(type, module),
  );
  // A type variable of one annotation means something else in another, and `msg` may have to be the app's own Msg.
  const hasVariables = annotation.slice(0, -1).some((type) => /(^|[\s(])[a-z]\w*(?!\w*\s*:)/.test(type ?? ""));
  const isFree = (variable: string): boolean =>
    isPlain && signature !== undefined && !signature.slice(0, -1).some((type) => variablesIn(type).includes(variable));
  const isSure = !hasVariables && variablesIn(result).every(isFree);
  module.addAfter(
    holder,
    definition(
      name,
      parameters.all.map((one) => one.name),
      body,
      isSure && !wrapper ? annotation : [undefined],
    ),
  );

  const given = parameters.all.map((one) => one.given).filter(Boolean);
  const lazy = call(lazyFor(place, parameters.all.length), [name, ...given]);
  if (!constructor) replaceExpression(module, application.range, lazy, "as-a-call");
  else if (added === 0) replaceExpression(module, application.range, call(constructor, [bracketed(lazy)]), "as-a-call");
  else replaceExpression(module, application.range, required(added === 1 && `${constructor} << ${lazy}`), "loosely");
  removeDeclarations(module, unusedAfterMove(moved, code));
  return given.map((text) => (text.startsWith("(") ? "(…)" : text));
}

const unwrapped = (value: string, constructor: string, name: string): string =>
  `${value.includes("\n") ? `case\n${block(value)}\nof` : `case ${value} of`}\n${block(`${constructor} ${name} ->\n${block(name)}`)}`;

/** Those of the moved declarations that nothing else uses. */
function unusedAfterMove(moved: Node[], code: Range[]): Node[] {
  let going = moved;
  for (let count = -1; count !== going.length;) {
    count = going.length;
    const gone = [...code, ...going.map(rangeOf)];
    going = going.filter((source) =>
      namesDeclaredBy(source).every((name) =>
        usesOf({ name, scope: source.parent!, source }).every((use) => isIn(use, gone)),
      ),
    );
  }
  return going;
}

/** `lazy view a` becomes `view a`. */
export function removeLazy({ module, head }: Place): void {
  const view = required(head.parent?.type === "function_call_expr" && head.nextNamedSibling);
  if (view.nextNamedSibling) module.splice({ start: head.startIndex, end: view.startIndex, text: "" });
  else module.replace(rangeOf(outer(head.parent!)), view.text);
}
