/** Moves a view into a new top-level function that takes just what it reads, and calls that through `lazy`. */
import { LIMITS } from "../../../protocol/limits.ts";
import { lastPart, over, type Splice } from "../module.ts";
import { fullApplication, type Place } from "../place.ts";
import {
  accessesOf,
  ancestorsOf,
  type Application,
  covers,
  expressionsIn,
  field,
  type Node,
  nodesIn,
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
  isIndex,
  namesDeclaredBy,
  parametersOf,
  referencesIn,
  unusedWithout,
  type Variable,
  variableAt,
  variablesAround,
} from "../variables.ts";
import type { Defined } from "../workspace.ts";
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
import type { Passed } from "./lifting.ts";
import { isTakenApart, Narrowing, type Parts } from "./narrowing.ts";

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

export function lazyFor({ module, recipe }: Place, count: number): string {
  const library = LIBRARIES[required(recipe.library !== "none" && recipe.library)];
  required(count <= library.most);
  return module.reference(`${library.module}.lazy${count > 1 ? count : ""}`);
}

/** The type that the callee puts around its view. Under `--optimize` the recording cannot tell that from a bare view. */
export function wrapperOf({ workspace, module, head, types }: Place): Wrapper | undefined {
  const callee = workspace.definitionAt(module, head);
  return types.wrapperOf(callee && signatureOf(callee)?.at(-1));
}

/** The `let` values that some code takes along, but for those that only the code that is `staying` needs. */
export function movedDeclarations({ recipe }: Place, code: Range[], staying: Range[] = []): Node[] {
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

/** The last type such as `Html Msg` in a signature, also inside a list or a record. */
function viewTypeIn(signature: Type[] | undefined): Type | undefined {
  const { module, node } = signature?.at(-1) ?? {};
  const view = node?.descendantsOfType("type_ref").findLast(({ text }) => /^(\w+\.)*(Html|Element|Svg) /.test(text));
  return module && view && { module, node: view };
}

export class NewView {
  private readonly place: Place;
  /** The function, and then its arguments. */
  private readonly code: [Range, ...Range[]];
  /** The first of the project's functions that the view's own function names, and whether it is just that. */
  private readonly callee: (Defined & { name: string; isAll: boolean }) | undefined;
  /** Where the code has the values that are passed. A `let` value that is just one of them is passed by its name. */
  private readonly values: [Range, Passed][] = [];
  private readonly named = new Map<number, Passed>();
  private readonly staying: Range[] = [];
  private readonly moved: Node[];
  private readonly parameters: Parameter[] = [];
  private readonly narrowing: Narrowing;

  constructor(place: Place, code: [Range, ...Range[]], passed: Passed[]) {
    const { module, workspace } = place;
    this.place = place;
    this.code = code;
    this.narrowing = new Narrowing(place);
    const view = place.recipe.group ? undefined : soleNode(code[0]);
    const reference = view?.descendantsOfType("value_expr").find((one) => workspace.definitionAt(module, one));
    this.callee = reference && {
      ...workspace.definitionAt(module, reference)!,
      name: reference.text,
      isAll: reference.id === view!.id,
    };
    for (const range of [...code, ...movedDeclarations(place, code).map(rangeOf)].flatMap(expressionsIn)) {
      const value = passed.find(({ text }) => text === module.flattened(range));
      if (!value || this.staying.some((earlier) => covers(earlier, range))) continue;
      // In a `let` function that moves along, the same text can be about that function's own parameters.
      if (
        freeUsesIn([range]).some(
          ({ variable }) => variableAt(place.head, variable.name)?.source.id !== variable.source.id,
        )
      )
        continue;
      const around = soleNode(range) && outer(soleNode(range)!).parent;
      const isNamed = around?.type === "value_declaration" && !isIn(around, code);
      if (isNamed) this.named.set(around.id, value);
      else this.values.push([range, value]);
      this.staying.push(isNamed ? rangeOf(around) : range);
    }
    this.moved = movedDeclarations(place, code, this.staying);
  }

  /** `added` is how many arguments a map gives it. Returns what `lazy` is given. */
  write(application: Application, added: number): string[] {
    const { module, holder } = this.place;
    const [view, ...args] = this.code;
    const splices = this.splices();
    const own = this.ownFunction(added);
    const items = this.addItems(application, added, own);
    const made = own
      ? module.excerpt(rangeOf(field(own, "body")!), splices)
      : call(argument(module, view, splices), [...args.map((one) => argument(module, one, splices)), ...items]);
    const wrapper = wrapperOf(this.place);
    const constructor = wrapper && required(constructorIn(module, wrapper));
    const inside = module.freshName("inner");
    const body = letIn(
      this.moved.filter(({ id }) => id !== own?.id).map((one) => module.excerpt(withAnnotation(one), splices)),
      constructor ? caseOf(made, [[`${constructor} ${inside}`, inside]]) : made,
    );

    // A general helper, such as one that picks between two views, says nothing of what is shown.
    const isGeneral = this.callee && signatureOf(this.callee)?.at(-1)?.node.type === "type_variable";
    const around = [...ancestorsOf(view.first)].find((node) => field(node, "functionDeclarationLeft")) ?? holder;
    const stem = lastPart(this.callee && !isGeneral ? this.callee.name : namesDeclaredBy(around)[0]!);
    const lazy = this.define(
      this.place.recipe.group ? `${namesDeclaredBy(holder)[0]!}Rows` : stem,
      body,
      wrapper ? undefined : this.resultType(),
    );
    const isCase = this.parameters.some(({ isMaybe }) => isMaybe);
    required(added === 0 || (!isCase && (added === 1 || !constructor)));
    const text = !constructor ? lazy : added === 0 ? call(constructor, [bracketed(lazy)]) : `${constructor} << ${lazy}`;
    replaceExpression(module, application.range, text, (constructor ? added > 0 : isCase) ? "loosely" : "as-a-call");

    const needed = freeUsesIn(this.values.map(([range]) => range)).map(({ variable }) => variable.source.id);
    removeDeclarations(
      module,
      unusedWithout(
        this.moved.filter(({ id }) => !needed.includes(id)),
        this.code,
      ),
    );
    return this.parameters.map(({ given }) => given).filter(Boolean);
  }

  private get all(): Range[] {
    return [...this.code, ...this.moved.map(rangeOf)];
  }

  /** A `let` function that a map is given as it is. Its parameters and its body can then be the new function's own. */
  private ownFunction(added: number): Node | undefined {
    const { node, isAll, name } = this.callee ?? {};
    const isMapped = isAll && this.code.length === 1 && added > 0 && parametersOf(node!).length === added;
    const isAlone = this.moved.length === 1 && this.moved[0]!.id === node?.id;
    return isMapped && isAlone && !referencesIn(node).some(({ text }) => text === name) ? node : undefined;
  }

  /** They give the code its parameters, in the order in which it uses them. */
  private splices(): Splice[] {
    const { module } = this.place;
    const uses = freeUsesIn(this.all).filter(({ use }) => !isIn(use, this.staying));
    const ofValue = (range: Range, value: Passed): Splice =>
      over(
        soleNode(range) ? rangeOf(outer(soleNode(range)!)) : range,
        this.add({ ...value, given: argument(module, range) }),
      );
    const makers = [
      ...uses.map(({ use, variable }) => [use, () => this.spliceOfUse(use, variable)] as const),
      ...this.values.flatMap(([range, value]) =>
        isIn(range.first, this.all) ? [[range.first, () => ofValue(range, value)] as const] : [],
      ),
    ];
    const splices = makers.sort(([a], [b]) => a.startIndex - b.startIndex).map(([, make]) => make());
    this.narrowing.annotate();
    return [...splices, ...withoutOpenAnnotations([...this.code, ...this.moved.map(withAnnotation)])];
  }

  private spliceOfUse(use: Node, variable: Variable): Splice {
    const accesses = accessesOf(use);
    const whole = accesses.find(({ fields }) => !isTakenApart(this.place, [variable.name, ...fields]));
    if (whole) return over(rangeOf(whole.node), this.addPath(variable, whole.fields, whole.node));
    const { node, fields } = accesses.at(-1)!;
    const literal = (path: string[], parts: Parts): string => {
      // The source can read more than the compiled code does, as in a `let` value that nothing uses.
      const isInput = (name: string): boolean =>
        `${this.place.recipe.inputs.join(". ")}.`.includes(`${[variable.name, ...path, name].join(".")}.`);
      required(!this.place.recipe.fieldsAreNamed || [...parts.keys()].every(isInput));
      const values = [...parts].map(
        ([name, inner]) =>
          `${name} = ${inner.size > 0 ? literal([...path, name], inner) : this.addPath(variable, [...path, name])}`,
      );
      return values.length > 0 ? `{ ${values.join(", ")} }` : "{}";
    };
    return over(rangeOf(node), literal(fields, this.narrowing.partsNeededOf(node, [variable.name, ...fields])));
  }

  private addPath(variable: Variable, fields: string[], use?: Node): string {
    const { module, types } = this.place;
    const declared = fields.reduce((record, name) => types.ofField(record, name), types.ofVariable(module, variable));
    const type = types.written(declared ?? (use && types.ofExpression(module, rangeOf(use))), module);
    return this.add({
      type: type ?? (isIndex(variable) ? "Int" : undefined),
      ...(fields.length === 0 && this.named.get(variable.source.id)),
      name: fields.at(-1) ?? variable.name,
      given: [variable.name, ...fields].join("."),
    });
  }

  private addItems({ node }: Application, added: number, own: Node | undefined): string[] {
    const { module, types } = this.place;
    const [callee, skipped] = [this.callee?.isAll ? this.callee : undefined, this.code.length - 1];
    const list = added > 0 ? fullApplication(outer(node).parent!.firstNamedChild!).args[1] : undefined;
    return ["index", "item"].slice(2 - added).map((fallback, i) => {
      const pattern = callee && parametersOf(callee.node)[skipped + i];
      const item = list && i === added - 1 ? types.lastArgumentOf(types.ofExpression(module, list)) : undefined;
      const type = types.written((callee && signatureOf(callee)?.[skipped + i]) ?? item, module);
      if (!own) return this.add({ name: pattern?.type === "lower_pattern" ? pattern.text : fallback, given: "", type });
      this.parameters.push({ name: pattern!.text, given: "", type });
      return pattern!.text;
    });
  }

  /** Returns its name, which is one that the code does not have. */
  private add({ name: wanted, given, ...rest }: Parameter): string {
    const known = this.parameters.find((one) => one.given === given && given !== "");
    if (known) return known.name;
    const inCode = this.all.flatMap(nodesIn).flatMap((node) => node.descendantsOfType(["lower_pattern", "value_expr"]));
    const taken = [
      ...inCode.filter((node) => !isIn(node, this.staying)).map(({ text }) => text),
      ...this.moved.flatMap(namesDeclaredBy),
      ...this.parameters.map(({ name }) => name),
    ];
    let name = wanted;
    const isOwnName = (): boolean =>
      name === given && !inCode.some(({ type, text }) => type === "lower_pattern" && text === name);
    while (!isOwnName() && (this.place.module.hasInScope(name) || taken.includes(name))) name += "_";
    this.parameters.push({ name, given, ...rest });
    return name;
  }

  private resultType(): string | undefined {
    const { module, holder, types, isBold } = this.place;
    const signature = this.callee && signatureOf(this.callee);
    const own = this.callee?.isAll && signature?.at(-1)?.node.type !== "type_variable" ? signature : undefined;
    const result = own?.at(-1) ?? viewTypeIn(signatureOf({ module, node: holder })) ?? viewTypeIn(signature);
    // A type variable of one annotation means something else in another, and `msg` may have to be the app's own Msg.
    const hasVariables = this.parameters.some(({ type }) => /(^|[\s(])[a-z]\w*(?!\w*\s*:)/.test(type ?? ""));
    const isFree = (variable: string): boolean =>
      own?.slice(0, -1).every((type) => !variablesIn(type).includes(variable)) ?? false;
    return isBold || (!hasVariables && variablesIn(result).every(isFree)) ? types.written(result, module) : undefined;
  }

  /** Returns its lazy call. For a `Maybe` there is a view for each case, since a `Just` is always new. */
  private define(stem: string, body: string, result: string | undefined): string {
    const { place, parameters: all } = this;
    const { module, holder } = place;
    const add = (name: string, given: Parameter[], text: string): string => {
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
    if (!maybe) return add(module.freshName(`${stem}Lazy`), all, body);

    const { name, given, type } = required(!another && maybe);
    const plain = stem.replace(/With$/, "");
    const suffix = name.charAt(0).toUpperCase() + name.slice(1);
    // A body of several lines is written once, in a function of its own.
    const shared = body.includes("\n") ? module.freshName(`${stem}Help`) : undefined;
    const bodyWith = (value: string): string =>
      shared
        ? call(
            shared,
            all.map((one) => (one === maybe ? value : one.name)),
          )
        : body.replace(
            new RegExp(`("[^"]*")|(= )?(?<![\\w.])${name}\\b(?! =[^=])`, "g"),
            (_, text?: string, field?: string) => text ?? (field ? field + value.replace(/[()]/g, "") : value),
          );
    const inside = variablesAround(place.head).includes(name) ? module.freshName("found") : name;
    const present = all.map((one) => (one === maybe ? { ...one, given: inside } : one));
    const just = add(module.freshName(`${plain}With${suffix}`), present, bodyWith(`(Just ${name})`));
    const nothing = add(
      module.freshName(`${plain}Without${suffix}`),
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
    return caseOf(given.replace(/^\((.*)\)$/, "$1"), [
      [`Just ${inside}`, just],
      ["Nothing", nothing],
    ]);
  }
}
