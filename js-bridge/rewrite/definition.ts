/** What the rewriter needs of one top-level definition. None of it depends on any other definition. */
import type * as ES from "estree";
import { nameConstructors } from "./constructors.ts";
import { Edits } from "./edits.ts";
import { APP_PACKAGE, type ElmName, isConstructor } from "./elm-names.ts";
import { arityOf, DefinitionProber } from "./functions.ts";
import { type Clues, type ProbeSite } from "../protocol/manifest.ts";
import { callHook, hookMember } from "./hook-calls.ts";
import { forEachChild, isFunction, nameOf, type Node, startOf, unwrapFunction } from "./syntax.ts";
import { type Workload, workloadOfValue } from "./workload.ts";

export interface Definition {
  identifier: string;
  /** Where its value stood when the edits and the sites were made. */
  madeAt: number;
  edits: Edits;
  sites: ProbeSite[];
  /** Of each site, and of a call of the definition. */
  workloads: Workload[];
  workload: Workload;
  /** Whether the first site is the definition itself, which may be a function. */
  named: boolean;
  /** It takes `own` arguments, or as many as the definition `like` less those `applied`. */
  arity: { own: number } | { like: string; applied: number };
  clues: Clues | undefined;
}

/** Whether evaluating it calls anything but a constructor of the kernel's. */
function isWorkedOut(node: Node): boolean {
  if (isFunction(node) || unwrapFunction(node)?.params.length) return false;
  let calls =
    node.type === "CallExpression" && !/^_(List_fromArray|Utils_Tuple|Utils_chr)/.test(nameOf(node.callee) ?? "");
  if (!calls) forEachChild(node, (child) => (calls ||= isWorkedOut(child)));
  return calls;
}

/** `wanted` is whether it gets probes. A `part` holds a piece of the definition `name`. */
export function examine(
  identifier: string,
  name: ElmName,
  value: Node,
  { wanted = true, part = false, optimized = false } = {},
): Definition {
  const edits = new Edits();
  const prober = new DefinitionProber(name, edits);
  // `f = F2(f$)` only wraps the direct form, which has the probes.
  const isWrapper = value.type === "CallExpression" && nameOf(value.arguments[0]) === `${identifier}$`;
  if (isWrapper) value = (value as ES.CallExpression).arguments[0]!;
  const workload = workloadOfValue(value);
  if (wanted && !part && isWorkedOut(value))
    edits.wrap(value, ` ${hookMember("made")}((${callHook("making")},`, `),"${identifier}")`);
  const named = wanted && !isWrapper && !isConstructor(name) && prober.probe(value, part, workload);
  return {
    identifier,
    madeAt: startOf(value),
    edits,
    sites: prober.sites,
    workloads: prober.workloads,
    workload,
    named,
    arity: shapeOf(value),
    clues: optimized && name.package === APP_PACKAGE ? nameConstructors(name, value, edits) : undefined,
  };
}

function shapeOf(value: Node): Definition["arity"] {
  let applied = 0;
  let head = value;
  while (head.type === "CallExpression" && !unwrapFunction(head)) {
    const isApply = /^A[2-9]$/.test(nameOf(head.callee) ?? "");
    applied += head.arguments.length - Number(isApply);
    head = isApply ? head.arguments[0]! : head.callee;
  }
  const fn = unwrapFunction(head);
  return head.type === "Identifier"
    ? { like: head.name, applied }
    : { own: Math.max(0, fn ? arityOf(fn) - applied : 0) };
}

/** How many arguments a definition still lacks, or 0 if the source does not tell. */
export function missingArguments(
  arity: Definition["arity"],
  arities: (identifier: string) => Definition["arity"] | undefined,
): number {
  const MAX_ALIAS_CHAIN = 32;
  let applied = 0;
  let at: Definition["arity"] | undefined = arity;
  for (let hops = 0; at && "like" in at && hops < MAX_ALIAS_CHAIN; hops++) {
    applied += at.applied;
    at = arities(at.like);
  }
  return at && "own" in at ? Math.max(0, at.own - applied) : 0;
}

export const kernelArity = (value: Node | undefined): Definition["arity"] | undefined => value && shapeOf(value);
