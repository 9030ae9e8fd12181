/** Builds an element's children only while it is displayed, where its attributes say when that is. */
import { lastPart } from "../module.ts";
import { fullApplication, type Place } from "../place.ts";
import { bare, callIn, type Node, partsOf, type Range, rangeOf, required, soleNode } from "../syntax.ts";
import { block, bracketed } from "../writing.ts";

/** A class can only be taken to switch the element if it is named so. Another may just happen to come with one that does. */
const HIDES = /\b(hidden|hide|closed|collapsed|none)\b/;
const SHOWS = /\b(open|opened|show|shown|visible|expanded|active)\b/;

interface Switch {
  condition: Range;
  hidesIfTrue: boolean;
}

/** `if open then "block" else "none"`, and the like. */
function switchOfChoice(node: Node | undefined, isClass: boolean): Switch[] {
  const [condition, then, otherwise, further] = node?.type === "if_else_expr" ? partsOf(node) : [];
  if (!condition || further) return [];
  const scoreOf = ({ text }: Node): number =>
    isClass ? Number(HIDES.test(text)) - Number(SHOWS.test(text)) : Number(text === '"none"');
  const lead = scoreOf(then!) - scoreOf(otherwise!);
  return lead === 0 ? [] : [{ condition: rangeOf(condition), hidesIfTrue: lead > 0 }];
}

function switchesOf(attribute: Node): Switch[] {
  const { head, args = [] } = callIn(rangeOf(attribute)) ?? {};
  const [name, last] = [lastPart(head?.text ?? ""), args.length > 0 ? soleNode(args.at(-1)!) : undefined];
  if (name === "hidden" && args[0]) return [{ condition: bare(args[0]), hidesIfTrue: true }];
  if (name === "style") return args[0]?.first.text === '"display"' ? switchOfChoice(last, false) : [];
  if (name === "class") return switchOfChoice(last, true);
  const pairs = name === "classList" && last?.type === "list_expr" ? partsOf(last).map(partsOf) : [];
  return pairs.flatMap(([label, condition]) =>
    condition && (HIDES.test(label!.text) || SHOWS.test(label!.text))
      ? [{ condition: rangeOf(condition), hidesIfTrue: HIDES.test(label!.text) }]
      : [],
  );
}

export function omitHidden({ module, head }: Place): void {
  const [attributes, children] = fullApplication(head).args.slice(-2);
  const list = required(children && soleNode(attributes!));
  const [found, another] = (list.type === "list_expr" ? partsOf(list) : [])
    .flatMap(switchesOf)
    .filter(({ condition }) => !/^(True|False)$/.test(module.flattened(condition)));
  const { condition, hidesIfTrue } = required(!another && found);
  // `hidden (not open)` reads better as `if open then … else []`.
  const negated = callIn(condition);
  const isNegated = negated?.head.text === "not" && negated.args.length === 1;
  const test = module.flattened(isNegated ? bare(negated.args[0]!) : condition);
  const branches = [module.excerpt(bare(children!)), "[]"];
  const [then, otherwise] = hidesIfTrue === isNegated ? branches : branches.toReversed();
  module.replace(children!, bracketed(`if ${test} then\n${block(then!)}\n\nelse\n${block(otherwise!)}`));
}
