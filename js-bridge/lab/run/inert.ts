/** Makes a tree safe to show, and plain enough to send to another thread. */
import { isObject } from "../../agent/hooks/elm.ts";
import {
  childrenOf,
  type Facts,
  isParent,
  Kind,
  sheetOf,
  shown,
  type VirtualNode,
  withChildren,
} from "./virtual-dom.ts";

/** Elements that would load or run something, and custom ones, become this. */
const STAND_IN = "span";
const ACTIVE_TAG =
  /-|^(img|image|iframe|frame|video|audio|source|track|link|script|object|embed|meta|base|use|feImage)$/i;
const ACTIVE_FACT = /^(a0$|a4$|on|src|href|poster|data$|background|auto|action|form|ping|innerHTML|outerHTML|is$)/i;
export const LOADS = /@import[^;]*;|(url|image-set|src)\([^)]*\)/gi;

function inertFacts(facts: Facts, isStyles = false): Facts {
  const inert: Facts = {};
  for (const [key, value] of Object.entries(facts)) {
    if (!isStyles && ACTIVE_FACT.test(key)) continue;
    if (key === "a1" || key === "a3") inert[key] = inertFacts(value as Facts, key === "a1");
    else if (!isObject(value) && typeof value !== "function")
      inert[key] = typeof value === "string" ? value.replace(LOADS, "none") : value;
  }
  return inert;
}

/** The same tree without listeners, and without anything that would make a request or take the focus. */
export function inert(root: VirtualNode): VirtualNode {
  const node = shown(root);
  if (node.$ === Kind.Text) return { $: Kind.Text, a: node.a };
  if (!isParent(node)) return { $: Kind.Element, c: STAND_IN, d: {}, e: [], b: 0 };
  const sheet = sheetOf(node);
  const element = { ...node, c: ACTIVE_TAG.test(node.c) ? STAND_IN : node.c, d: inertFacts(node.d) };
  if (sheet !== undefined) return withChildren(element, [{ $: Kind.Text, a: sheet.replace(LOADS, "") }], null);
  return withChildren(element, childrenOf(node).map(inert));
}
