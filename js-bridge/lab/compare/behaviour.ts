/** The one test of whether two versions of a program behave the same in a step. */
import type { ElmObject } from "../../agent/hooks/elm.ts";
import type { Difference } from "../../protocol/evidence.ts";
import type { ElmFunction, Scope } from "../../protocol/hooks.ts";
import { childrenOf, isParent, Kind, type Parent, sheetOf, shown, type VirtualNode, walk } from "../run/virtual-dom.ts";
import { effectsIn } from "./effects.ts";
import { SampleEvent } from "./events.ts";
import { areSame } from "./same-values.ts";
import { stylesOf } from "./styles.ts";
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
export function differenceBetween(plain: Behaviour, fixed: Behaviour, scope: Scope): Difference {
  return "after" in plain ? inDraw(plain, fixed as Drawn, new SampleEvent(scope)) : inUpdate(plain, fixed as Updated);
}

function inUpdate(plain: Updated, fixed: Updated): Difference {
  if (!areSame(plain.model, fixed.model)) return "model";
  const differs = (part: "commands" | "subscriptions"): boolean =>
    plain[part] !== fixed[part] && !areSame(effectsIn(plain[part]), effectsIn(fixed[part]));
  return (["commands", "subscriptions"] as const).find(differs) ?? "none";
}

/** A node that is in the DOM, with the taggers around it, the innermost first. */
interface Placed {
  node: VirtualNode;
  taggers: ElmFunction[];
}

function placed(root: VirtualNode, outer: ElmFunction[]): Placed {
  let [at, taggers] = [root, outer];
  for (; at.$ === Kind.Tagger || at.$ === Kind.Thunk; at = at.k ?? shown(at))
    if (at.$ === Kind.Tagger) taggers = [at.j, ...taggers];
  return { node: at, taggers };
}

/** A sheet, the wrapper that elm-ui or elm-css puts around one, or empty text. */
function isInvisible(node: VirtualNode): boolean {
  if (!isParent(node)) return node.$ === Kind.Text && node.a === "";
  return node.c === "style" || (node.e.length === 1 && sheetOf(shown(childrenOf(node)[0]!)) !== undefined);
}

const visibleIn = (node: Parent, taggers: ElmFunction[]): Placed[] =>
  childrenOf(node)
    .map((child) => placed(child, taggers))
    .filter((child) => !isInvisible(child.node));

const listenersOf = ({ node }: Placed): [string, ElmObject][] =>
  Object.entries((("d" in node && node.d["a0"]) || {}) as Record<string, ElmObject>);

function answerAlike(plain: Placed, fixed: Placed, event: SampleEvent): boolean {
  const listeners = listenersOf(plain);
  for (const [, handler] of listeners) event.fit(handler);
  const answersOf = (one: Placed): unknown[] =>
    listenersOf(one).map(([name, handler]) => [name, handler, one.taggers, event.answerOf(handler, one.taggers)]);
  return areSame(answersOf(plain), answersOf(fixed));
}

/** All that is in the DOM of a node but for its listeners and children. */
const markupOf = (node: VirtualNode): unknown =>
  isParent(node) ? [node.c, node.f, { ...node.d, a0: undefined }] : node;

const canHoldFocus = ({ c: tag, d: facts }: Parent): boolean =>
  FOCUSABLE.test(tag) ||
  Object.keys({ ...facts, ...(facts["a3"] as object) }).some((name) => /^(tabindex|contenteditable)$/i.test(name));

/** Elm sets these two anew whenever it diffs the element, whatever the user has typed or ticked. */
const isControlled = ({ c: tag, d: facts }: Parent): boolean =>
  FIELD.test(tag) && ("value" in facts || "checked" in facts);

export function repeatedKeysIn(root: VirtualNode): number {
  let count = 0;
  walk(root, (node) => {
    if (node.$ === Kind.Keyed) count += node.e.length - new Set(node.e.map(({ a }) => a)).size;
  });
  return count;
}

function inDraw(plain: Drawn, fixed: Drawn, event: SampleEvent): Difference {
  const [was, is] = [survivalOf(plain.before, plain.after), survivalOf(fixed.before, fixed.after)];
  // With new keys, an element follows its row and not its place. That is what they are for, and the finding says so.
  const pending = [{ left: placed(plain.after, []), right: placed(fixed.after, []), hasNewKeys: false }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { left, right, hasNewKeys } = next;
    const [a, b] = [left.node, right.node];
    if (!areSame(markupOf(a), markupOf(b))) return "dom";
    if (!answerAlike(left, right, event)) return "events";
    if (!isParent(a) || !isParent(b)) continue;
    if (isControlled(a) && was.kept.has(a) && !was.skipped.has(a) && is.skipped.has(b)) return "fields";
    if (canHoldFocus(a) && was.kept.has(a) && !is.kept.has(b) && !hasNewKeys) return "focus";
    const [these, those] = [visibleIn(a, left.taggers), visibleIn(b, right.taggers)];
    if (these.length !== those.length) return "dom";
    these.forEach((child, i) => pending.push({ left: child, right: those[i]!, hasNewKeys: hasNewKeys || a.$ !== b.$ }));
  }
  if (repeatedKeysIn(fixed.after) > repeatedKeysIn(plain.after)) return "keys";
  const [these, those] = [stylesOf(plain.after), stylesOf(fixed.after)];
  return these.size === those.size && [...these].every(([key, value]) => those.get(key) === value) ? "none" : "styles";
}
