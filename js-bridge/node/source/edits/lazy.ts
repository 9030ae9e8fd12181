/** Puts a view under `lazy`: as it is, or through a new function that takes just what it reads. */
import { LIMITS } from "../../../protocol/limits.ts";
import { lastPart, over, type Splice } from "../module.ts";
import { addedByMap, afterChanges, type Place } from "../place.ts";
import {
  accessesOf,
  type Application,
  applicationOf,
  bare,
  covers,
  expressionsIn,
  isLazy,
  type Node,
  nodesIn,
  operationOf,
  outer,
  type Range,
  rangeOf,
  required,
  soleNode,
} from "../syntax.ts";
import { constructorIn, signatureOf, type Type, type Wrapper } from "../types.ts";
import {
  freeUsesIn,
  isIn,
  namesDeclaredBy,
  parametersOf,
  unusedWithout,
  type Variable,
  variableAt,
  variablesAround,
} from "../variables.ts";
import {
  argument,
  asArgument,
  bracketed,
  call,
  caseOf,
  definition,
  letIn,
  removeDeclarations,
  replaceExpression,
  withAnnotation,
  withoutOpenAnnotations,
} from "../writing.ts";
import { nameItems } from "./each-item.ts";
import { lift, type Passed } from "./lifting.ts";
import { fieldsToLift, Narrowing, type Parts } from "./narrowing.ts";
import { namesFor } from "./small-values.ts";

const LIBRARIES = {
  html: { module: "Html.Lazy", most: LIMITS.mostLazyOfHtml },
  "elm-ui": { module: "Element.Lazy", most: LIMITS.mostLazyOfElmUi },
  "elm-css": { module: "Html.Styled.Lazy", most: LIMITS.mostLazyOfElmCss },
};

/** A parameter of the new function, and what the call gives it. */
interface Parameter {
  name: string;
  given: string;
  type: string | undefined;
  /** Whether it is what is inside the `Maybe` that is given. */
  isMaybe?: boolean;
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

/** The application's code, and the `let` values that move with it. */
function codeOf(place: Place, { range }: Application): Range[] {
  return [range, ...movedDeclarations(place, [range]).map(rangeOf)];
}

/** Returns the inputs as the source names them. */
export function makeLazy(first: Place): string[] {
  const { recipe } = first;
  let [place, count] = [first, recipe.kept.length];
  let application = applicationOf(place.head, count);
  let added = recipe.eachItem ? required(addedByMap(application) || undefined) : 0;
  const passed = application.args.flatMap((one, i) => (recipe.kept[i] ? [passedAsItIs(first, one)] : []));
  if (added > 0 && (recipe.fused || recipe.lifted.length > 0)) {
    place = nameItems(place, application);
    [count, added] = [count + added, 0];
    application = applicationOf(place.head, count);
  }
  const wanted = [...recipe.lifted, ...fieldsToLift(place, application, (path) => isTakenApart(first, path))];
  if (wanted.length > 0) {
    const lifted = lift(place, codeOf(place, application), wanted);
    passed.push(...lifted.passed);
    place = afterChanges(place);
    application = applicationOf(place.head, count + lifted.added);
  }

  const { module, head } = place;
  // `lazy view a` that is given something new each time is replaced whole.
  const [view, ...args] = isLazy(head) ? application.args : [rangeOf(head), ...application.args];
  const isInput = (one: Range): boolean => {
    const known = passed.find(({ text }) => text === module.flattened(bare(one)));
    const [name = "", ...fields] = /^[\w.]+$/.exec(module.flattened(one))?.[0].split(".") ?? [];
    return known
      ? !known.isMaybe
      : name !== "" && !recipe.moved.includes(name) && !isTakenApart(place, [name, ...fields]);
  };
  const named = soleNode(view!)?.type === "value_expr" ? soleNode(view!) : undefined;
  if (!named || variableAt(named) || wrapperOf(place) || !args.every(isInput))
    return throughNewFunction(place, application, [view!, ...args], added, passed);
  const texts = args.map((one) => argument(module, one));
  replaceExpression(
    module,
    application.range,
    call(lazyFor(place, args.length + added), [named.text, ...texts]),
    "as-a-call",
  );
  return texts.map(shortened);
}

/** A longer one would drown the sentence that names it. */
const shortened = (text: string): string => (text.includes("\n") || text.length > 80 ? "(…)" : text);

function passedAsItIs(place: Place, range: Range): Passed {
  const { module, types } = place;
  const isBool = /^(==|\/=|<=?|>=?|&&|\|\|)$/.test(operationOf(range)?.operator ?? "");
  const type = types.written(types.ofExpression(module, range), module) ?? (isBool ? "Bool" : undefined);
  return {
    text: module.flattened(bare(range)),
    name: namesFor(place, module, range, isBool)[0]!,
    isMaybe: false,
    type,
  };
}

/** Gives each variable, or field of one, that the moved code reads a parameter. */
class Parameters {
  readonly all: Parameter[] = [];
  private readonly place: Place;

  constructor(place: Place) {
    this.place = place;
  }

  /** Returns its name. `taken` are the names of the variables in the moved code. */
  add({ name: wanted, given, ...rest }: Parameter, taken: string[]): string {
    const known = this.all.find((one) => one.given === given && given !== "");
    if (known) return known.name;
    const isFree = (name: string): boolean =>
      !this.place.module.hasInScope(name) && !taken.includes(name) && !this.all.some((one) => one.name === name);
    let name = wanted;
    while (name !== given && !isFree(name)) name += "_";
    this.all.push({ name, given, ...rest });
    return name;
  }
}

/** Whether the fix passes the fields of this value one by one. Under `--optimize` only the depth of a path is known. */
function isTakenApart({ recipe }: Place, path: string[]): boolean {
  return recipe.inputs.some((input) => {
    const parts = input.startsWith("(") ? [] : input.split(".");
    return (
      parts.length > path.length &&
      (recipe.fieldsAreNamed ? path : path.slice(0, 1)).every((part, i) => part === parts[i])
    );
  });
}

function movedDeclarations({ recipe }: Place, code: Range[], staying: Range[] = []): Node[] {
  const moved = new Map<number, Node>();
  for (let count = -1; count < moved.size;) {
    count = moved.size;
    for (const { use, variable } of freeUsesIn([...code, ...[...moved.values()].map(rangeOf)]))
      if (recipe.moved.includes(variable.name) && !isIn(use, staying) && !isIn(variable.source, staying))
        moved.set(variable.source.id, variable.source);
  }
  return [...moved.values()].sort((a, b) => a.startIndex - b.startIndex);
}

const variablesIn = (type: Type | undefined): string[] =>
  type?.node.descendantsOfType("type_variable").map(({ text }) => text) ?? [];

/** Where some code has the values that are passed. A `let` value that is just one of them stays, and is passed by name. */
function placesOf(
  place: Place,
  code: Range[],
  passed: Passed[],
): { ranges: [Range, Passed][]; lets: Map<Node, Passed> } {
  const found: ReturnType<typeof placesOf> = { ranges: [], lets: new Map() };
  for (const range of [...code, ...movedDeclarations(place, code).map(rangeOf)].flatMap(expressionsIn)) {
    const value = passed.find(({ text }) => text === place.module.flattened(range));
    if (!value || found.ranges.some(([earlier]) => covers(earlier, range))) continue;
    const around = soleNode(range) && outer(soleNode(range)!).parent;
    if (around?.type === "value_declaration" && !isIn(around, code)) found.lets.set(around, value);
    else found.ranges.push([range, value]);
  }
  return found;
}

function throughNewFunction(
  place: Place,
  { range }: Application,
  code: Range[],
  added: number,
  passed: Passed[],
): string[] {
  const { module, recipe, types, workspace, holder } = place;
  const [view, ...args] = code as [Range, ...Range[]];
  const reference = soleNode(view)
    ?.descendantsOfType("value_expr")
    .find((one) => workspace.definitionAt(module, one));
  const isPlain = reference !== undefined && reference.id === soleNode(view)?.id;
  const callee = reference && workspace.definitionAt(module, reference)!;
  const signature = callee && signatureOf(callee);

  const { ranges, lets } = placesOf(place, code, passed);
  const staying = [...ranges.map(([one]) => one), ...[...lets.keys()].map(rangeOf)];
  const moved = movedDeclarations(place, code, staying);
  const all = [...code, ...moved.map(rangeOf)];
  const uses = freeUsesIn(all).filter(({ use }) => !isIn(use, staying));
  const taken = [
    ...all
      .flatMap(nodesIn)
      .flatMap((node) => node.descendantsOfType(["lower_pattern", "value_expr"]))
      .filter((node) => !isIn(node, staying))
      .map(({ text }) => text),
    ...moved.flatMap(namesDeclaredBy),
  ];

  const parameters = new Parameters(place);
  const narrowing = new Narrowing(place, (path) => isTakenApart(place, path));
  const parameterFor = (variable: Variable, fields: string[], use?: Node): string => {
    const type =
      fields.reduce((record, name) => types.ofField(record, name), types.ofVariable(module, variable)) ??
      (use && types.ofExpression(module, rangeOf(use)));
    const value = [...lets].find(([declaration]) => declaration.id === variable.source.id)?.[1];
    const given = [variable.name, ...fields].join(".");
    const name = fields.at(-1) ?? variable.name;
    return parameters.add({ type: types.written(type, module), ...(fields.length === 0 && value), name, given }, taken);
  };
  const spliceOfUse = ({ use, variable }: (typeof uses)[number]): Splice => {
    const accesses = accessesOf(use);
    const whole = accesses.find(({ fields }) => !isTakenApart(place, [variable.name, ...fields]));
    if (whole) return over(rangeOf(whole.node), parameterFor(variable, whole.fields, whole.node));
    const { node, fields } = accesses.at(-1)!;
    const literal = (path: string[], parts: Parts): string => {
      const values = [...parts].map(
        ([name, inner]) =>
          `${name} = ${inner.size > 0 ? literal([...path, name], inner) : parameterFor(variable, [...path, name])}`,
      );
      return values.length > 0 ? `{ ${values.join(", ")} }` : "{}";
    };
    return over(rangeOf(node), literal(fields, narrowing.partsNeededOf(node, [variable.name, ...fields])));
  };
  const spliceOfValue = ([one, value]: (typeof ranges)[number]): Splice =>
    over(
      soleNode(one) ? rangeOf(outer(soleNode(one)!)) : one,
      parameters.add({ ...value, given: argument(module, one) }, taken),
    );
  // In the order of the code, so that the parameters are too.
  const splices = [
    ...uses.map((one) => ({ at: one.use.startIndex, make: () => spliceOfUse(one) })),
    ...ranges
      .filter(([one]) => isIn(one.first, all))
      .map((one) => ({ at: one[0].first.startIndex, make: () => spliceOfValue(one) })),
  ]
    .sort((a, b) => a.at - b.at)
    .map(({ make }) => make());
  splices.push(...withoutOpenAnnotations([...code, ...moved.map(withAnnotation)]));
  narrowing.annotate();

  const inner = args.map((one) => argument(module, one, splices));
  const items = ["index", "item"].slice(2 - added).map((fallback, i) => {
    const pattern = isPlain ? parametersOf(callee!.node)[args.length + i] : undefined;
    const type = types.written(isPlain ? signature?.[args.length + i] : undefined, module);
    return parameters.add(
      { name: pattern?.type === "lower_pattern" ? pattern.text : fallback, given: "", type },
      taken,
    );
  });

  // A general helper, such as one that picks between two views, says nothing of what is shown.
  const isGeneral = signature?.at(-1)?.node.type === "type_variable";
  const stem = lastPart(reference && !isGeneral ? reference.text : recipe.holder);
  const wrapper = wrapperOf(place);
  const constructor = wrapper && required(constructorIn(module, wrapper));
  const made = call(argument(module, view, splices), [...inner, ...items]);
  const body = letIn(
    moved.map((one) => module.excerpt(withAnnotation(one), splices)),
    constructor ? unwrapped(made, constructor, module.freshName("inner")) : made,
  );
  const own = isGeneral ? undefined : signature;
  const result = own?.at(-1) ?? signatureOf({ module, node: holder })?.at(-1);
  const isView = own !== undefined || /^(\w+\.)*(Html|Element|Svg) /.test(result?.node.text ?? "");
  // A type variable of one annotation means something else in another, and `msg` may have to be the app's own Msg.
  const hasVariables = parameters.all.some(({ type }) => /(^|[\s(])[a-z]\w*(?!\w*\s*:)/.test(type ?? ""));
  const isFree = (variable: string): boolean =>
    isPlain && own !== undefined && !own.slice(0, -1).some((type) => variablesIn(type).includes(variable));
  const isSure = !hasVariables && variablesIn(result).every(isFree);
  const resultType = isView && !wrapper && (isSure || place.isBold) ? types.written(result, module) : undefined;

  const lazy = defineViews(place, stem, parameters.all, body, resultType);
  const isCase = parameters.all.some(({ isMaybe }) => isMaybe);
  if (!constructor)
    replaceExpression(module, range, required((!isCase || added === 0) && lazy), isCase ? "loosely" : "as-a-call");
  else if (added === 0) replaceExpression(module, range, call(constructor, [bracketed(lazy)]), "as-a-call");
  else replaceExpression(module, range, required(added === 1 && `${constructor} << ${lazy}`), "loosely");
  const gone = unusedWithout(moved, code).filter(
    (one) => !ranges.some(([value]) => freeUsesIn([value]).some(({ variable }) => variable.source.id === one.id)),
  );
  removeDeclarations(module, gone);
  return parameters.all.flatMap(({ given }) => (given ? [shortened(given)] : []));
}

/** Adds the new view, and returns its lazy call. For a `Maybe` there is a view for each case, since a `Just` is always new. */
function defineViews(place: Place, stem: string, all: Parameter[], body: string, result: string | undefined): string {
  const { module, holder } = place;
  const define = (name: string, given: Parameter[], text: string): string => {
    const parameters = given.length > 0 ? given : [{ name: "()", given: "()", type: "()" }];
    const types = [...parameters.map(({ type }) => type), result];
    module.addAfter(
      holder,
      definition(
        name,
        parameters.map((one) => one.name),
        text,
        types,
      ),
    );
    return call(lazyFor(place, parameters.length), [name, ...parameters.map((one) => one.given).filter(Boolean)]);
  };
  const [maybe, another] = all.filter(({ isMaybe }) => isMaybe);
  if (!maybe) return define(module.freshName(`${stem}Lazy`), all, body);

  const { name, given, type } = required(!another && maybe);
  const suffix = name.charAt(0).toUpperCase() + name.slice(1);
  // A body of several lines is written once, in a function of its own.
  const shared = body.includes("\n") ? module.freshName(`${stem}Help`) : undefined;
  const bodyWith = (value: string): string =>
    shared
      ? call(
          shared,
          all.map((one) => (one === maybe ? value : one.name)),
        )
      : body.replace(new RegExp(`(?<![\\w.])${name}\\b(?! =[^=])`, "g"), value);
  const inside = variablesAround(place.head).includes(name) ? module.freshName("found") : name;
  const present = all.map((one) => (one === maybe ? { ...one, given: inside } : one));
  const just = define(module.freshName(`${stem}With${suffix}`), present, bodyWith(`(Just ${name})`));
  const nothing = define(
    module.freshName(`${stem}Without${suffix}`),
    all.filter((one) => one !== maybe),
    bodyWith("Nothing"),
  );
  const types = all.map((one) => (one === maybe ? type && `Maybe ${asArgument(type)}` : one.type));
  if (shared)
    module.addAfter(
      holder,
      definition(
        shared,
        all.map((one) => one.name),
        body,
        [...types, result],
      ),
    );
  const subject = given.replace(/^\((.*)\)$/, "$1");
  return caseOf(subject, [
    [`Just ${inside}`, just],
    ["Nothing", nothing],
  ]);
}

const unwrapped = (value: string, constructor: string, name: string): string =>
  caseOf(value, [[`${constructor} ${name}`, name]]);

/** `lazy view a` becomes `view a`. */
export function removeLazy({ module, head }: Place): void {
  const view = required(head.parent?.type === "function_call_expr" && head.nextNamedSibling);
  if (view.nextNamedSibling) module.splice({ start: head.startIndex, end: view.startIndex, text: "" });
  else module.replace(rangeOf(outer(head.parent!)), view.text);
}
