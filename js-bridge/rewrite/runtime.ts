/** Connects Elm's runtime to the hooks. */
import type * as ES from "estree";
import { Problem } from "../base/problem.ts";
import type { Edits } from "./edits.ts";
import type { Manifest } from "../protocol/manifest.ts";
import { callHook, hookMember, type HookName, NODE, wrapInHook } from "./hook-calls.ts";
import { type ElmScope, kernelFunction } from "./scope.ts";
import { hookSeams } from "./seams.ts";
import {
  callsTo,
  endOf,
  findAll,
  forEachChild,
  type FunctionNode,
  nameOf,
  type Node,
  soleResult,
  startOf,
  unwrapFunction,
} from "./syntax.ts";

const PROGRAM_KINDS = [
  "_Platform_worker",
  "_Browser_element",
  "_Browser_document",
  "_Debugger_element",
  "_Debugger_document",
];

/** Function declarations that are replaced, before anything runs, by a hook around them. */
const WRAPPED = {
  _Platform_initialize: "initialize",
  _Browser_makeAnimator: "animator",
  _VirtualDom_diff: "diff",
  _VirtualDom_applyPatches: "patch",
  _Platform_setupOutgoingPort: "outgoingPort",
} as const satisfies Record<string, HookName>;

/** The kernel's other tasks that end later, with the names of their waits. Those of `Browser.Dom` wait for a frame. */
const WAITS = {
  _File_toString: "File.toString",
  _File_toBytes: "File.toBytes",
  _File_toUrl: "File.toUrl",
  _Browser_withNode: "",
  _Browser_withWindow: "",
};

const TIMERS = ["setTimeout", "setInterval", "requestAnimationFrame"] as const;

const DEBUGGER_UPDATE = "$elm$browser$Debugger$Main$wrapUpdate";

/** The statements that must run first in Elm's scope. */
export function hookRuntime(source: string, scope: ElmScope, edits: Edits, manifest: Manifest): string {
  const kernel = (identifier: string): FunctionNode | undefined => kernelFunction(scope, identifier);
  const rebind = (outer: string, inner: string, hooked: string): boolean => {
    const fn = kernel(outer);
    const declared = fn?.body.body.some((node) => node.type === "FunctionDeclaration" && node.id.name === inner);
    if (fn && declared) edits.prepend(fn.body, `${inner}=${hooked};`);
    return declared ?? false;
  };

  if (!rebind("_Platform_initialize", "sendToApp", callHook("sendToApp", "sendToApp"))) {
    throw new Problem("This is not the runtime of Elm 0.19.", "Compile with Elm 0.19.1 or later.");
  }
  rebind("_VirtualDom_makeCallback", "callback", callHook("listener", "callback"));
  const portName = nameOf(kernel("_Platform_setupIncomingPort")?.params[0]);
  rebind("_Platform_setupIncomingPort", "send", callHook("incomingPort", "send", portName ?? ""));

  const swapped = hookSwapping(kernel("_Platform_initialize")!, edits);
  for (const identifier of PROGRAM_KINDS) {
    const fn = kernel(identifier);
    if (fn) hookProgramKind(fn, swapped, edits, manifest);
  }
  hookWindowListeners(kernel("_Browser_on"), edits);
  hookRequests(kernel("_Http_toTask"), edits);
  hookTaggers(kernel("_VirtualDom_makeCallback"), "message", edits);
  hookTaggers(kernel("_Platform_toEffect"), "x", edits);
  for (const identifier of manifest.diffsInPatch ? scope.definitions.keys() : [])
    if (identifier.startsWith("_VirtualDom_")) hookTaggingClosures(kernel(identifier), edits);
  hookLazy(kernel("_VirtualDom_diffHelp"), edits);
  for (const identifier of ["_VirtualDom_diffHelp", "_VirtualDom_render"]) hookLazyBody(kernel(identifier), edits);
  for (const [identifier, wait] of Object.entries(WAITS))
    inBinding(kernel(identifier), edits, (callback) => `${callback}=${callHook("awaited", callback, `"${wait}"`)};`);
  inBinding(kernel("_Browser_go"), edits, () => `${callHook("traversing")};`);
  const thunk = kernel("_VirtualDom_thunk");
  if (thunk) edits.prepend(thunk.body, `${callHook("unwrapAll", nameOf(thunk.params[0])!)};`);

  const wraps = Object.entries(WRAPPED)
    .filter(([identifier]) => scope.definitions.get(identifier)?.type === "FunctionDeclaration")
    .map(([identifier, hook]) => `${identifier}=${callHook(hook, identifier)};`);
  hookTimers(source, scope, edits);
  hookSeams(source, scope, edits);
  return wraps.join("");
}

/** Every use of a timer's name in the kernel, apart from `typeof` tests, goes through the hook of that name. */
function hookTimers(source: string, { definitions }: ElmScope, edits: Edits): void {
  const visit = (node: Node): void => {
    const timer = TIMERS.find((name) => name === nameOf(node));
    if (timer) wrapInHook(edits, node, timer, NODE);
    else if (node.type !== "UnaryExpression" || node.operator !== "typeof") forEachChild(node, visit);
  };
  for (const [identifier, value] of definitions) {
    const text = identifier.startsWith("_") ? source.slice(startOf(value), endOf(value)) : "";
    if (TIMERS.some((name) => text.includes(name))) visit(value);
  }
}

/**
 * elm-watch takes `update` and `subscriptions` from `impl` anew at each hot reload. Returns what the
 * first is called there, or nothing for any other runtime.
 */
function hookSwapping(initialize: FunctionNode, edits: Edits): string | undefined {
  const fromImpl = (variable: string): ES.LogicalExpression | undefined => {
    const isIt = (node: Node): node is ES.AssignmentExpression =>
      node.type === "AssignmentExpression" && nameOf(node.left) === variable && node.right.type === "LogicalExpression";
    return findAll(initialize, isIt)[0]?.right as ES.LogicalExpression | undefined;
  };
  const [update, subscriptions] = [fromImpl("update"), fromImpl("subscriptions")];
  if (update?.left.type !== "MemberExpression" || !subscriptions) return undefined;
  edits.prepend(initialize.body, `var $$p=${callHook("program")};`);
  wrapInHook(edits, update, "update", NODE, "$$p");
  wrapInHook(edits, subscriptions, "subscriptions", NODE);
  for (const call of callsTo(initialize, DEBUGGER_UPDATE)) wrapInHook(edits, call, "debugged", NODE, "$$p");
  return nameOf(update.left.property);
}

/** Wraps the app's own functions where the runtime takes them, inside any wrappers of the debugger's. */
function hookProgramKind(fn: FunctionNode, swappedUpdate: string | undefined, edits: Edits, manifest: Manifest): void {
  const impl = nameOf(fn.params[0])!;
  const isImplField = (node: Node): node is ES.MemberExpression =>
    node.type === "MemberExpression" && nameOf(node.object) === impl;
  const fieldIn = (within: Node | null | undefined): ES.MemberExpression | undefined =>
    within ? findAll(within, isImplField)[0] : undefined;
  const textOf = (field: ES.MemberExpression): string => `${impl}.${nameOf(field.property)!}`;
  const hook = (
    name: "init" | "update" | "view" | "subscriptions",
    within: Node | null | undefined,
  ): string | undefined => {
    const field = fieldIn(within);
    if (field) wrapInHook(edits, field, name, NODE);
    return field && textOf(field);
  };
  const args = callsTo(fn, "_Platform_initialize")[0]?.arguments ?? [];
  const at = startOf(fn.body) + 1;

  if (swappedUpdate) {
    hook("init", args.at(-3));
    const view = fieldIn(callsTo(fn, "_Browser_makeAnimator")[0]);
    if (view)
      edits.prepend(fn.body, `var $$view=${callHook("view", `function(model){return ${textOf(view)}(model)}`)};`);
    if (view) edits.wrap(view, "($$view||", ")");
    manifest.programKinds.push({
      at,
      update: `${impl}.${swappedUpdate}||${impl}._impl.${swappedUpdate}`,
      view: view && textOf(view),
    });
    return;
  }
  for (const call of callsTo(fn, DEBUGGER_UPDATE)) wrapInHook(edits, call, "debugged", NODE);
  const [view] = findAll(
    fn,
    (node): node is ES.VariableDeclarator => node.type === "VariableDeclarator" && nameOf(node.id) === "view",
  );
  const init = hook("init", args[2]);
  const subscriptions = hook("subscriptions", args[4]);
  const update = hook("update", args[3]);
  if (update) manifest.programKinds.push({ at, init, update, subscriptions, view: hook("view", view?.init) });
}

function hookWindowListeners(on: FunctionNode | undefined, edits: Edits): void {
  const isHandler = (node: Node): boolean => node.type === "FunctionDeclaration" && node.id.name === "handler";
  const blocks = on ? findAll(on, (node) => node.type === "BlockStatement" && node.body.some(isHandler)) : [];
  for (const block of blocks) edits.prepend(block, `handler=${callHook("listener", "handler")};`);
}

function hookRequests(toTask: FunctionNode | undefined, edits: Edits): void {
  const isRequest = (node: Node): boolean => node.type === "NewExpression" && nameOf(node.callee) === "XMLHttpRequest";
  for (const request of toTask ? findAll(toTask, isRequest) : []) wrapInHook(edits, request, "request", NODE);
}

/** `message = tagger(message)` is where `Html.map`, `Cmd.map` and `Sub.map` wrap one Msg in another. */
function hookTaggers(fn: FunctionNode | undefined, variable: string, edits: Edits): void {
  const isTagging = (node: Node): node is ES.AssignmentExpression =>
    node.type === "AssignmentExpression" &&
    nameOf(node.left) === variable &&
    node.right.type === "CallExpression" &&
    nameOf(node.right.arguments[0]) === variable;
  for (const { right } of fn ? findAll(fn, isTagging) : []) wrapInHook(edits, right, "tagged", variable, NODE);
}

/** elm-safe-virtual-dom has `eventNode(node.tagger(msg))` for that. */
function hookTaggingClosures(fn: FunctionNode | undefined, edits: Edits): void {
  for (const [argument] of fn ? callsTo(fn, "eventNode").map((call) => call.arguments) : []) {
    const inner = argument?.type === "CallExpression" ? nameOf(argument.arguments[0]) : undefined;
    if (inner) wrapInHook(edits, argument!, "tagged", inner, NODE);
  }
}

/** Its `diff` only hands on the new tree. */
export function diffsInPatch({ definitions }: ElmScope): boolean {
  const diff = unwrapFunction(definitions.get("_VirtualDom_diff"));
  return diff !== undefined && soleResult(diff)?.type === "Identifier";
}

function hookLazy(diff: FunctionNode | undefined, edits: Edits): void {
  if (!diff) return;
  const declares = (name: string): boolean =>
    findAll(diff, (node) => node.type === "VariableDeclarator" && nameOf(node.id) === name).length > 0;
  const [hit] = findAll(
    diff,
    (node): node is ES.IfStatement => node.type === "IfStatement" && nameOf(node.test) === "same",
  );
  if (!hit || !declares("xRefs") || !declares("yRefs")) return;
  wrapInHook(edits, hit.test, "lazyCompared", "xRefs", "yRefs", NODE);
}

/** `y.node = y.thunk()`, under whatever names the fields have. */
function hookLazyBody(fn: FunctionNode | undefined, edits: Edits): void {
  const isForcing = (node: Node): node is ES.AssignmentExpression =>
    node.type === "AssignmentExpression" &&
    node.right.type === "CallExpression" &&
    node.right.arguments.length === 0 &&
    node.right.callee.type === "MemberExpression";
  for (const { right } of fn ? findAll(fn, isForcing) : [])
    edits.wrap(right, `${hookMember("lazyForced")}((${callHook("lazyForcing")},`, "))");
}

/** Puts a statement first in the function that starts a kernel's task. It is given the name of the task's callback. */
function inBinding(fn: FunctionNode | undefined, edits: Edits, statement: (callback: string) => string): void {
  const start = unwrapFunction(fn && callsTo(fn, "_Scheduler_binding")[0]?.arguments[0]);
  if (start) edits.prepend(start.body, statement(nameOf(start.params[0]) ?? ""));
}
