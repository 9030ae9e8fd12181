/** Has a value worked out only on the branch that needs it. */
import { lastPart, over } from "../module.ts";
import { fullApplication, type Place } from "../place.ts";
import {
  ancestorsOf,
  type Application,
  field,
  holds,
  type Node,
  nodesIn,
  partsOf,
  rangeOf,
  required,
  soleNode,
} from "../syntax.ts";
import { annotationOf, signatureOf } from "../types.ts";
import { namesDeclaredBy, parametersOf, referencesIn, usesOf, variableAt } from "../variables.ts";
import {
  argument,
  bracketed,
  call,
  caseOf,
  declareAround,
  lambda,
  removeDeclarations,
  replaceExpression,
  withAnnotation,
} from "../writing.ts";

const DEFAULTS: Record<string, [present: string, absent: string]> = {
  "Maybe.withDefault": ["Just", "Nothing"],
  "Result.withDefault": ["Ok", "Err _"],
};

function isBranch(node: Node): boolean {
  const { parent } = node;
  if (parent?.type === "case_of_branch") return field(parent, "expr")?.id === node.id;
  const parts = parent?.type === "if_else_expr" ? partsOf(parent) : [];
  const at = parts.findIndex(({ id }) => id === node.id);
  return at > 0 && (at % 2 === 1 || at === parts.length - 1);
}

/** With the other values of its `let` that use it, into the innermost branch that holds all their uses. */
function moveIntoBranch({ module }: Place, declaration: Node): void {
  const scope = declaration.parent!;
  const siblings = partsOf(scope).filter(({ type }) => type === "value_declaration");
  const moving = new Map([[declaration.id, declaration]]);
  const uses: Node[] = [];
  for (const source of moving.values()) {
    for (const use of namesDeclaredBy(source).flatMap((name) => usesOf({ name, scope, source }))) {
      const user = siblings.find((one) => holds(one, use));
      if (user) moving.set(user.id, user);
      else uses.push(use);
    }
  }
  if (uses.length === 0) return removeDeclarations(module, [...moving.values()]);
  const around = [uses[0]!, ...ancestorsOf(uses[0]!)].filter(
    (node) => holds(scope, node) && uses.every((use) => holds(node, use)),
  );
  // Inside a lambda it would be worked out for each call.
  const branch = required(
    around.slice(around.findLastIndex(({ type }) => type === "anonymous_function_expr") + 1).find(isBranch),
  );
  required(module.beginsLine(branch));
  const declarations = [...moving.values()].sort((a, b) => a.startIndex - b.startIndex);
  declareAround(
    module,
    branch,
    declarations.map((one) => module.excerpt(withAnnotation(one))),
  );
  removeDeclarations(module, declarations);
}

function useCase({ module }: Place, { head, args, range }: Application): void {
  const [present, absent] = DEFAULTS[head.text]!;
  const [fallback, value] = args.map((one) => module.excerpt(soleNode(one) ? rangeOf(soleNode(one)!) : one)) as [
    string,
    string,
  ];
  const name = module.freshName("found");
  replaceExpression(
    module,
    range,
    caseOf(value, [
      [`${present} ${name}`, name],
      [absent, fallback],
    ]),
    "loosely",
  );
}

/** `viewIf shown (table rows)` becomes `viewIfLazily shown (\() -> table rows)`, with a copy of `viewIf` that calls that. */
function passAsFunction({ module, workspace }: Place, { head, args, range }: Application, index: number): void {
  const callee = required(workspace.definitionAt(module, head));
  const parameter = required(parametersOf(callee.node)[index]);
  required(callee.module === module && callee.node.parent?.type === "file" && parameter.type === "lower_pattern");
  const name = module.freshName(`${lastPart(head.text)}Lazily`);
  const type = signatureOf(callee)?.[index]?.node;
  const splices = [
    ...[field(annotationOf(callee.node), "name"), callee.node.firstNamedChild!.firstNamedChild].flatMap((node) =>
      node ? [over(rangeOf(node), name)] : [],
    ),
    ...(type ? [over(rangeOf(type), `(() -> ${type.text})`)] : []),
    ...usesOf({ name: parameter.text, scope: callee.node, source: parameter }).map((use) => {
      required(use.type === "value_expr");
      return over(
        rangeOf(use),
        /^(function_call|field_access)_expr$/.test(use.parent!.type) ? `(${use.text} ())` : `${use.text} ()`,
      );
    }),
  ];
  module.addAfter(callee.node, module.excerpt(withAnnotation(callee.node), splices));
  const texts = args.map((one, i) => {
    const body = module.excerpt(soleNode(one) ? rangeOf(soleNode(one)!) : one);
    return i === index ? bracketed(lambda(["()"], body)) : argument(module, one);
  });
  replaceExpression(module, range, call(name, texts), "as-a-call");
}

const indexIn = ({ args }: Application, head: Node): number =>
  args.findIndex((one) => nodesIn(one).some((node) => holds(node, head)));

/** The nearest call of the function that the recipe names, with the place among its arguments. */
export function consumerAround({ recipe, head, holder }: Place): Application {
  const [consumer = ""] = recipe.inputs;
  const calls = referencesIn(holder)
    .filter(({ text }) => lastPart(text) === lastPart(consumer))
    .map(fullApplication)
    .filter((one) => indexIn(one, head) >= 0);
  return required(calls.sort((a, b) => b.range.first.startIndex - a.range.first.startIndex)[0]);
}

export function defer(place: Place): void {
  const { recipe, head } = place;
  const [variable] = recipe.moved;
  if (variable !== undefined) return moveIntoBranch(place, required(variableAt(head, variable)).source);
  const nearest = consumerAround(place);
  const index = indexIn(nearest, head);
  if (nearest.head.text in DEFAULTS) useCase(place, required(nearest.args.length === 2 && index === 0 && nearest));
  else passAsFunction(place, nearest, index);
}
