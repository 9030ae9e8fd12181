/** Finds in the source the small value that a recipe lifts, and what to call it. */
import type { Lifted } from "../../../protocol/results.ts";
import { lastPart, type Module } from "../module.ts";
import type { Place } from "../place.ts";
import {
  ancestorsOf,
  callIn,
  covers,
  expressionsIn,
  field,
  holds,
  type Node,
  nodesIn,
  operationOf,
  outer,
  partsOf,
  type Range,
  rangeOf,
  receiverOf,
  required,
  soleNode,
} from "../syntax.ts";
import type { Type } from "../types.ts";
import { namesDeclaredBy, parametersOf, referencesIn, variableAt } from "../variables.ts";

export interface SmallValue {
  range: Range;
  /** It is passed only while this is as `holds` says, and otherwise `empty` is. */
  guard?: { test: Range; holds: boolean; empty: string };
  /** The `let` value that is just this. */
  declaration: Node | undefined;
  /** The best first. */
  names: string[];
  isMaybe: boolean;
  /** As a module can write it. For a `Maybe`, it is the type of what is inside. */
  typeIn: (module: Module) => string | undefined;
}

/** As a value's type, it asks for a field as it is, and nothing that is made from it. */
export const FIELD = "field";

/** The compiler makes operators of the first few, and names of the operators after them. Then come a constructor's slots. */
const UNTOLD = /^(not|True|False|negate|toFloat|truncate|xor|compose[RL]|cons|append|\$|[a-h])$/;
const GIVES_BOOL = /^(==|\/=|<=?|>=?|&&|\|\|)$/;
const EMPTY: Partial<Record<string, string>> = { List: "[]", Dict: "Dict.empty", Set: "Set.empty" };

const sorted = (names: string[]): string => [...new Set(names.filter((name) => !UNTOLD.test(name)))].sort().join();

function namesIn(range: Range, withFields: boolean): string[] {
  const nodes = nodesIn(range);
  const fields = nodes.flatMap((node) => node.descendantsOfType(["field_access_expr", "field_accessor_function_expr"]));
  return [...nodes.flatMap(referencesIn), ...(withFields ? fields : [])].map(({ text }) => lastPart(text));
}

/** How well an expression's form suits the value, 0 being best. Expressions with the same names can hold one another. */
function rankOf(range: Range, { valueType, guard }: Lifted): number {
  const [type = "", operation] = [soleNode(range)?.type, operationOf(range)];
  const isAccess = [operation?.right.first, soleNode(range)?.firstNamedChild].some(
    (node) => node?.type === "field_accessor_function_expr",
  );
  const isPathWanted = guard > 0 || valueType === FIELD;
  if (/^(value|field_access)_expr$/.test(type) || isAccess) return isPathWanted ? 0 : 3;
  if (isPathWanted || /^[A-Z]/.test(lastPart(callIn(range)?.head.text ?? ""))) return Infinity;
  if (GIVES_BOOL.test(operation?.operator ?? "")) return valueType === "Bool" ? 0 : Infinity;
  if (operation || type === "function_call_expr") return 1;
  return /^(if_else|case_of|let_in)_expr$/.test(type) ? 2 : Infinity;
}

function guardOf(range: Range, { guard, valueType }: Lifted): NonNullable<SmallValue["guard"]> {
  const guards = [...ancestorsOf(range.first)].flatMap((node) => {
    const parts = node.type === "if_else_expr" ? partsOf(node) : [];
    const at = parts.findIndex((part) => holds(part, range.first));
    const tests = parts.slice(0, Math.max(0, at)).map((test, i) => ({ test: rangeOf(test), holds: i === at - 1 }));
    return tests.filter((_, i) => i % 2 === 0).reverse();
  });
  return { ...required(guards[guard - 1]), empty: required(EMPTY[valueType]) };
}

const capitalised = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);

function questionAbout(name: string, operator = ""): string {
  if (/^[<>]=?$/.test(operator)) return `${name}Is${operator.startsWith("<") ? "Less" : "More"}`;
  return `${operator === "/=" ? "isNot" : "is"}${capitalised(name)}`;
}

/** What the author calls it where it goes, or else a name that is made from what it reads. */
export function namesFor({ workspace }: Place, module: Module, range: Range, isBool: boolean): string[] {
  const around = soleNode(range) && outer(soleNode(range)!).parent;
  const { head, index = 0 } = receiverOf(range) ?? {};
  const callee = head && workspace.definitionAt(module, head);
  const parameter = callee && parametersOf(callee.node)[index];
  const label = around?.type === "tuple_expr" ? /^\(\s*"([a-zA-Z][\w-]*)"/.exec(around.text)?.[1] : undefined;
  const words = label?.replace(/^is-/, "").split("-").map(capitalised).join("");
  const nodes = nodesIn(range);
  const reads = [
    ...nodes.flatMap((node) => node.descendantsOfType(["field_access_expr", "field_accessor_function_expr"])),
    ...nodes.flatMap(referencesIn),
  ];
  const read = reads.map(({ text }) => lastPart(text)).find((name) => /^[a-z]/.test(name) && name !== "get") ?? "value";
  return [
    around?.type === "field" && field(around, "name")?.text,
    parameter?.type === "lower_pattern" && parameter.text.length > 2 && parameter.text,
    words && `is${words}`,
    isBool && !/^(is|has)[A-Z]/.test(read) ? questionAbout(read, operationOf(range)?.operator) : read,
    `${nodes.flatMap(referencesIn).find((use) => variableAt(use) && use.text !== read)?.text ?? "current"}${capitalised(read)}`,
  ].filter((name): name is string => Boolean(name));
}

function typeOf(
  { types }: Place,
  module: Module,
  range: Range,
  declaration: Node | undefined,
  isMaybe: boolean,
): Type | undefined {
  const name = declaration && namesDeclaredBy(declaration)[0]!;
  const declared =
    declaration && types.ofVariable(module, { name: name!, scope: declaration.parent!, source: declaration });
  const whole = declared ?? types.ofExpression(module, range);
  if (!isMaybe) return whole;
  const { head, args = [] } = callIn(range) ?? {};
  const isLookUp = /^((Dict|Array)\.get|List\.head)$/.test(head?.text ?? "");
  return types.lastArgumentOf(whole ?? (isLookUp ? types.ofExpression(module, args.at(-1)!) : undefined));
}

/** Every expression in some code that fits. To lift one too many changes nothing but how often `lazy` hits. */
export function smallValuesIn(place: Place, module: Module, code: Range[], lifted: Lifted): SmallValue[] {
  const { valueType, mentions, guard } = lifted;
  const fitting = code
    .flatMap(expressionsIn)
    .filter((range) => sorted(namesIn(range, place.recipe.fieldsAreNamed)) === sorted(mentions));
  const best = Math.min(...fitting.map((range) => rankOf(range, lifted)));
  const ranges = required(best < Infinity && fitting).filter((range) => rankOf(range, lifted) === best);
  return ranges
    .filter((range, i) => !ranges.slice(0, i).some((earlier) => covers(earlier, range)))
    .map((range) => {
      const around = soleNode(range) && outer(soleNode(range)!).parent;
      const isLet = guard === 0 && around?.parent?.type === "let_in_expr" && around.type === "value_declaration";
      const isNamed = isLet && field(around, "functionDeclarationLeft") && parametersOf(around).length === 0;
      const declaration = isNamed ? around : undefined;
      const isMaybe = valueType === "Maybe";
      const type = typeOf(place, module, range, declaration, isMaybe);
      const seen = /^(Bool|String|Char|Int|Float)$/.test(valueType) ? valueType : undefined;
      return {
        range,
        ...(guard > 0 && { guard: guardOf(range, lifted) }),
        declaration,
        names: [
          ...(declaration ? namesDeclaredBy(declaration) : []),
          ...(valueType === FIELD ? mentions.slice(-1) : []),
          ...namesFor(place, module, range, valueType === "Bool"),
        ],
        isMaybe,
        typeIn: (target) => place.types.written(type, target) ?? seen,
      };
    });
}
