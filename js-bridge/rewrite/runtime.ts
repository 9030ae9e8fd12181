/** Connects Elm's runtime to the hooks. `$$` is the `Hooks` object of `hooks/index.ts`. */
import type * as ES from "estree";
import { Problem } from "../problem.ts";
import type { Edits } from "./edits.ts";
import type { Manifest } from "./manifest.ts";
import type { ElmScope } from "./scope.ts";
import { callsTo, findAll, type FunctionNode, nameOf, type Node, startOf, unwrapFunction } from "./syntax.ts";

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
  _Platform_export: "exports",
  _Browser_makeAnimator: "animator",
  _VirtualDom_diff: "diff",
  _VirtualDom_applyPatches: "patch",
  _Platform_setupOutgoingPort: "outgoingPort",
};

/** The statements that must run first in Elm's scope. */
export function hookRuntime(scope: ElmScope, edits: Edits, manifest: Manifest): string {
  const kernel = (identifier: string): FunctionNode | undefined => {
    const value = scope.definitions.get(identifier);
    // `_Debugger_element || F4(function …)`
    return unwrapFunction(value?.type === "LogicalExpression" ? value.right : value);
  };
  const rebind = (outer: string, inner: string, hook: string, extra = ""): boolean => {
    const fn = kernel(outer);
    const declared = fn?.body.body.some((node) => node.type === "FunctionDeclaration" && node.id.name === inner);
    if (fn && declared) edits.prepend(fn.body, `${inner}=$$.${hook}(${inner}${extra});`);
    return declared ?? false;
  };

  if (!rebind("_Platform_initialize", "sendToApp", "sendToApp")) {
    throw new Problem("This is not the runtime of Elm 0.19.", "Compile with Elm 0.19.1 or later.");
  }
  rebind("_VirtualDom_makeCallback", "callback", "listener");
  const portName = nameOf(kernel("_Platform_setupIncomingPort")?.params[0]);
  rebind("_Platform_setupIncomingPort", "send", "incomingPort", `,${portName}`);

  for (const identifier of PROGRAM_KINDS) {
    const fn = kernel(identifier);
    if (fn) hookProgramKind(fn, edits, manifest);
  }
  hookWindowListeners(kernel("_Browser_on"), edits);
  hookTaggers(kernel("_VirtualDom_makeCallback"), "message", edits);
  hookTaggers(kernel("_Platform_toEffect"), "x", edits);
  hookLazy(kernel("_VirtualDom_diffHelp"), edits);
  const thunk = kernel("_VirtualDom_thunk");
  if (thunk) edits.prepend(thunk.body, `$$.unwrapAll(${nameOf(thunk.params[0])});`);

  const wraps = Object.entries(WRAPPED)
    .filter(([identifier]) => scope.definitions.get(identifier)?.type === "FunctionDeclaration")
    .map(([identifier, hook]) => `${identifier}=$$.${hook}(${identifier});`);
  // These shadow the globals for Elm's kernel alone: the rest of the page keeps the real ones.
  return `var {setTimeout,setInterval,requestAnimationFrame,XMLHttpRequest}=$$.globals;${wraps.join("")}`;
}

/** Wraps the app's own functions where the runtime takes them, inside any wrappers of the debugger's. */
function hookProgramKind(fn: FunctionNode, edits: Edits, manifest: Manifest): void {
  const isImplField = (node: Node): node is ES.MemberExpression =>
    node.type === "MemberExpression" && nameOf(node.object) === nameOf(fn.params[0]);
  const hook = (name: string, within: Node | null | undefined): string | undefined => {
    const [field] = within ? findAll(within, isImplField) : [];
    if (field) edits.wrap(field, `$$.${name}(`, ")");
    return nameOf(field?.property);
  };

  const [, , init, update, subscriptions] = callsTo(fn, "_Platform_initialize")[0]?.arguments ?? [];
  const [view] = findAll(
    fn,
    (node): node is ES.VariableDeclarator => node.type === "VariableDeclarator" && nameOf(node.id) === "view",
  );
  hook("init", init);
  hook("subscriptions", subscriptions);
  const fields = { update: hook("update", update), view: hook("view", view?.init) };
  if (fields.update)
    manifest.programKinds.push({
      at: startOf(fn.body) + 1,
      impl: nameOf(fn.params[0])!,
      update: fields.update,
      view: fields.view,
    });
}

function hookWindowListeners(on: FunctionNode | undefined, edits: Edits): void {
  const isHandler = (node: Node): boolean => node.type === "FunctionDeclaration" && node.id.name === "handler";
  const blocks = on ? findAll(on, (node) => node.type === "BlockStatement" && node.body.some(isHandler)) : [];
  for (const block of blocks) edits.prepend(block, "handler=$$.listener(handler);");
}

/** `message = tagger(message)` is where `Html.map`, `Cmd.map` and `Sub.map` wrap one Msg in another. */
function hookTaggers(fn: FunctionNode | undefined, variable: string, edits: Edits): void {
  const isTagging = (node: Node): node is ES.AssignmentExpression =>
    node.type === "AssignmentExpression" &&
    nameOf(node.left) === variable &&
    node.right.type === "CallExpression" &&
    nameOf(node.right.arguments[0]) === variable;
  for (const { right } of fn ? findAll(fn, isTagging) : []) edits.wrap(right, `$$.tagged(${variable},`, ")");
}

function hookLazy(diff: FunctionNode | undefined, edits: Edits): void {
  if (!diff) return;
  const declares = (name: string): boolean =>
    findAll(diff, (node) => node.type === "VariableDeclarator" && nameOf(node.id) === name).length > 0;
  const [hit] = findAll(
    diff,
    (node): node is ES.IfStatement => node.type === "IfStatement" && nameOf(node.test) === "same",
  );
  const [force] = findAll(
    diff,
    (node) => node.type === "CallExpression" && node.arguments.length === 0 && node.callee.type === "MemberExpression",
  );
  if (!hit || !force || !declares("xRefs") || !declares("yRefs")) return;
  edits.wrap(hit.test, "$$.lazyCompared(xRefs,yRefs,", ")");
  edits.wrap(force, "$$.lazyForced(", ")");
}
