/**
 * Hoists code that could crash or never end. It is still worked out only where the loop would have reached it:
 *
 *     if List.isEmpty rows then []
 *     else if size == 0 then List.map (\row -> text "-") rows
 *     else let result = bucket size in List.map (\row -> … result …) rows
 */
import { type Module, over } from "../module.ts";
import { fullApplication } from "../place.ts";
import {
  ancestorsOf,
  field,
  holds,
  type Node,
  outer,
  partsOf,
  type Range,
  rangeOf,
  required,
  soleNode,
} from "../syntax.ts";
import { freeUsesIn } from "../variables.ts";
import { argument, block, bracketed, call, definition, lambda, letIn, replaceExpression } from "../writing.ts";

/** What takes the place of the code that is hoisted. */
export interface Use {
  range: Range;
  text: string;
  binds: "tightly" | "as-a-call";
}

/** These call their function for every item, or at least for the first. Each has what it gives for no items. */
const LOOPS: Partial<Record<string, string>> = {
  "List.map": "[]",
  "List.indexedMap": "[]",
  "List.concatMap": "[]",
  "List.filter": "[]",
  "List.filterMap": "[]",
  "List.any": "False",
  "List.all": "True",
};

/** Whether `child` is always worked out when its parent is. */
function isCertain(child: Node): boolean {
  const parent = child.parent!;
  const parts = partsOf(parent);
  const before = parts.slice(
    0,
    parts.findIndex(({ id }) => id === child.id),
  );
  if (parent.type === "bin_op_expr") return !before.some(({ text }) => text === "&&" || text === "||");
  if (parent.type === "if_else_expr") return before.length === 0;
  const isFunction = parent.type === "value_declaration" && partsOf(parts[0]!).length > 1;
  return !isFunction && parent.type !== "case_of_branch" && parent.type !== "anonymous_function_expr";
}

export function hoistBehindGuards(module: Module, loop: Node, declaration: string, use: Use): void {
  const head = required(loop.type === "anonymous_function_expr" && outer(loop).parent?.firstNamedChild);
  const { args, range } = fullApplication(required(head.type === "value_expr" && head));
  const isFold = /^List\.fold[lr]$/.test(head.text);
  required(args.length === (isFold ? 3 : 2) && soleNode(args[0]!)?.id === loop.id);
  const whenEmpty = isFold ? module.excerpt(args[1]!) : required(LOOPS[head.text]);

  // A list that is worked out in place gets a name, since it is now needed twice.
  const list = args.at(-1)!;
  const isNamed = /^(value|field_access)_expr$/.test(soleNode(list)?.type ?? "");
  const items = isNamed ? module.excerpt(list) : module.freshName("items");
  const parameters = loop.childrenForFieldName("param").map(({ text }) => text);
  const isTight = /^(function_call|field_access)_expr$/.test(use.range.first.parent!.type) && use.binds !== "tightly";
  const replaced = use.binds === "tightly" && soleNode(use.range) ? rangeOf(outer(use.range.first)) : use.range;
  const splices = [over(replaced, isTight ? bracketed(required(!use.text.includes("\n") && use.text)) : use.text)];
  const loopOver = (body: Node): string => {
    const text = module.excerpt(rangeOf(body), splices);
    return call(head.text, [
      bracketed(lambda(parameters, text)),
      ...args.slice(1, -1).map((one) => argument(module, one)),
      items,
    ]);
  };

  // Each `if` that is the whole of the lambda, and does not depend on the item, moves out with the code.
  const unswitched = (body: Node): string => {
    const parts = body.type === "if_else_expr" ? partsOf(body) : [];
    const at = parts.findIndex((part) => holds(part, use.range.first));
    if (at <= 0) {
      const within = [use.range.first, ...ancestorsOf(use.range.first)].filter(
        (node) => holds(body, node) && node.id !== body.id,
      );
      return letIn([declaration], loopOver(required(within.every(isCertain) && body)));
    }
    required(at % 2 === 1 || at === parts.length - 1);
    const branches = parts.map((part, i) => {
      if (i % 2 === 1 || i === parts.length - 1) return block(i === at ? unswitched(part) : loopOver(part));
      required(freeUsesIn([rangeOf(part)]).every(({ variable }) => !holds(loop, variable.scope)));
      return module.excerpt(rangeOf(part));
    });
    return conditional(branches);
  };
  const guarded = unswitched(field(loop, "expr")!);
  const rest = guarded.startsWith("if ") ? ` ${guarded}` : `\n${block(guarded)}`;
  const whole = `if List.isEmpty ${items} then\n${block(whenEmpty)}\n\nelse${rest}`;
  const named = isNamed
    ? []
    : [definition(items, [], module.excerpt(soleNode(list) ? rangeOf(soleNode(list)!) : list))];
  replaceExpression(module, range, letIn(named, whole), "loosely");
}

/** Conditions and their indented branches in turn, and last the branch for when none holds. */
function conditional([condition, branch, ...rest]: string[]): string {
  return `if ${condition!} then\n${branch!}\n\nelse${rest.length > 1 ? ` ${conditional(rest)}` : `\n${rest[0]!}`}`;
}
