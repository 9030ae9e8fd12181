/** Whether two versions of a program behave the same in a step that was run again. */
import type { ElmObject } from "../../agent/hooks/elm.ts";
import type { Difference } from "../../protocol/evidence.ts";
import type { ElmFunction, Scope } from "../../protocol/hooks.ts";
import { childrenOf, isParent, Kind, type Parent, sheetOf, shown, type VirtualNode, walk } from "../run/virtual-dom.ts";
import type { Intended } from "../run/treatment.ts";
import { effectsIn } from "./effects.ts";
import { SampleEvent } from "./events.ts";
import { areSame } from "./same-values.ts";
import { firstMismatch, type TreeReader } from "./shown.ts";
import { Styles } from "./styles.ts";
import { survivalOf } from "./survival.ts";

/** What `init` or `update` gave, and what the program then subscribes to. */
export interface Updated {
  model: unknown;
  commands: unknown;
  subscriptions: unknown;
}

/** `after` has been diffed against `before`, if there was a draw before it. */
export interface Drawn {
  before: VirtualNode | undefined;
  after: VirtualNode;
}

export type Behaviour = Updated | Drawn;

const FIELD = /^(input|textarea|select)$/;
const FOCUSABLE = /^(input|textarea|select|button|a|summary|iframe)$/;

/** `scope` is that of either version. */
export function differenceBetween(
  plain: Behaviour,
  fixed: Behaviour,
  scope: Scope,
  intended: Intended = {},
): Difference {
  return "after" in plain
    ? inDraw(plain, fixed as Drawn, new SampleEvent(scope), intended)
    : inUpdate(plain, fixed as Updated);
}

function inUpdate(plain: Updated, fixed: Updated): Difference {
  if (!areSame(plain.model, fixed.model)) return "model";
  const differs = (part: "commands" | "subscriptions"): boolean =>
    plain[part] !== fixed[part] && !areSame(effectsIn(plain[part]), effectsIn(fixed[part]));
  return (["commands", "subscriptions"] as const).find(differs) ?? "none";
}

/** A node that is in the DOM, with the taggers around it, the innermost first, and the number of keyed nodes around it. */
interface Placed {
  node: VirtualNode;
  taggers: ElmFunction[];
  inKeyed: number;
}

function placed(root: VirtualNode, parent?: Placed): Placed {
  let [at, taggers] = [root, parent?.taggers ?? []];
  for (; at.$ === Kind.Tagger || at.$ === Kind.Thunk; at = at.k ?? shown(at))
    if (at.$ === Kind.Tagger) taggers = [at.j, ...taggers];
  return { node: at, taggers, inKeyed: parent ? parent.inKeyed + Number(parent.node.$ === Kind.Keyed) : 0 };
}

/** What these styles change is no part of the tree, and the finding that adds them says what it is. */
function withoutHints(styles: unknown): object | undefined {
  const rest = Object.entries(styles ?? {}).filter(
    ([name]) => !/^(content-visibility|contain-intrinsic-size)$/.test(name),
  );
  return rest.length > 0 ? Object.fromEntries(rest) : undefined;
}

const VIRTUAL_DOM: TreeReader<Placed> = {
  tagOf: ({ node }) => (isParent(node) ? node.c : undefined),
  factsOf: ({ node }) =>
    isParent(node) ? { ...node.d, a0: undefined, a1: withoutHints(node.d["a1"]), $namespace: node.f } : { node },
  childrenOf: (parent) => (isParent(parent.node) ? childrenOf(parent.node).map((child) => placed(child, parent)) : []),
  isEmptyText: ({ node }) => node.$ === Kind.Text && node.a === "",
};

const listenersOf = ({ node }: Placed): [string, ElmObject][] =>
  Object.entries((("d" in node && node.d["a0"]) || {}) as Record<string, ElmObject>);

function answerAlike(plain: Placed, fixed: Placed, event: SampleEvent): boolean {
  const listeners = listenersOf(plain);
  for (const [, handler] of listeners) event.fit(handler);
  const answersOf = (one: Placed): unknown[] =>
    listenersOf(one).map(([name, handler]) => [
      name,
      event.unmapped(handler, one.taggers),
      event.answerOf(handler, one.taggers),
    ]);
  return areSame(answersOf(plain), answersOf(fixed));
}

const canHoldFocus = ({ c: tag, d: facts }: Parent): boolean =>
  FOCUSABLE.test(tag) ||
  Object.keys({ ...facts, ...(facts["a3"] as object) }).some((name) => /^(tabindex|contenteditable)$/i.test(name));

/** Elm sets these two anew whenever it diffs the element, whatever the user has typed or ticked. */
const isControlled = ({ c: tag, d: facts }: Parent): boolean =>
  FIELD.test(tag) && ("value" in facts || "checked" in facts);

const isHeard = ({ d: facts }: Parent): boolean => Object.keys(facts["a0"] ?? {}).length > 0;

const isForShow = ({ d: facts }: Parent): boolean =>
  facts["disabled"] === true ||
  facts["readOnly"] === true ||
  Object.entries(facts["a3"] ?? {}).some(([name, value]) => /^tabindex$/i.test(name) && value === "-1");

/**
 * Whether a view has fields with a `value` or `checked`, and the app hears of none. A clickable row hears of the box in
 * it, unless that is only for show: disabled, or out of the keyboard's reach.
 */
export function hasOnlyUnheardFields(root: VirtualNode): boolean {
  const [fields, heard] = [new Set<Parent>(), new Set<VirtualNode | undefined>()];
  walk(root, (node, parent) => {
    if (!isParent(node)) return;
    if (isHeard(node) || (heard.has(parent) && !(isControlled(node) && isForShow(node)))) heard.add(node);
    if (isControlled(node)) fields.add(node);
  });
  return fields.size > 0 && ![...fields].some((field) => heard.has(field));
}

export function repeatedKeysIn(root: VirtualNode): number {
  let count = 0;
  walk(root, (node) => {
    if (node.$ === Kind.Keyed) count += node.e.length - new Set(node.e.map(({ a }) => a)).size;
  });
  return count;
}

function sheetsAndClassesIn(root: VirtualNode): { sheets: string[]; classes: string[] } {
  const [sheets, classes]: [string[], unknown[]] = [[], []];
  walk(root, (node) => {
    const sheet = sheetOf(node);
    if (sheet !== undefined) sheets.push(sheet);
    if (isParent(node)) classes.push(node.d["className"], (node.d["a3"] as ElmObject | undefined)?.["class"]);
  });
  return { sheets, classes: classes.filter((names) => typeof names === "string") };
}

/** No event and no typing comes in a step, so what they would meet is worked out from the trees. */
function inDraw(plain: Drawn, fixed: Drawn, event: SampleEvent, intended: Intended): Difference {
  const { empties, propagates, skipsFields, isAdded } = intended;
  const [was, is] = [survivalOf(plain.before, plain.after), survivalOf(fixed.before, fixed.after)];
  const differenceOf = (left: Placed, right: Placed): Difference => {
    const [a, b] = [left.node, right.node];
    if (!propagates && !answerAlike(left, right, event)) return "events";
    if (!isParent(a) || !was.kept.has(a)) return "none";
    const mustBePutBack = isControlled(a) && (!skipsFields || isHeard(a));
    if (mustBePutBack && !was.skipped.has(a) && is.skipped.has(b)) return "fields";
    // With new keys, an element follows its row and not its place. That is what they are for, and the finding says so.
    return canHoldFocus(a) && !is.kept.has(b) && left.inKeyed === right.inKeyed ? "focus" : "none";
  };
  const comparedIn = (one: Placed): Placed[] => {
    if (!isParent(one.node) || empties?.(one.node)) return [];
    const [nodes, all] = [childrenOf(one.node), VIRTUAL_DOM.childrenOf(one)];
    return isAdded ? all.flatMap((child, i) => (isAdded(nodes[i]!) ? comparedIn(child) : [child])) : all;
  };
  const mismatch = firstMismatch(
    { ...VIRTUAL_DOM, childrenOf: comparedIn, differenceOf },
    placed(plain.after),
    placed(fixed.after),
  );
  if (mismatch) return mismatch.difference;
  if (repeatedKeysIn(fixed.after) > repeatedKeysIn(plain.after)) return "keys";
  const [these, those] = [sheetsAndClassesIn(plain.after), sheetsAndClassesIn(fixed.after)];
  return new Styles().firstMismatch(these.sheets, those.sheets, () => these.classes) ? "styles" : "none";
}
