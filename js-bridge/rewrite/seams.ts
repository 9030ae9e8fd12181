/** Connects the places at which the page enters Elm's kernel to the hooks of `Seams`. */
import type * as ES from "estree";
import type { Question } from "../protocol/hooks.ts";
import type { Edits } from "./edits.ts";
import { callHook, NODE, wrapInHook } from "./hook-calls.ts";
import { type ElmScope, kernelFunction } from "./scope.ts";
import { callsTo, endOf, findAll, type FunctionNode, isFunction, nameOf, type Node, startOf } from "./syntax.ts";

type Kernel = (identifier: string) => FunctionNode | undefined;

const WITH_VIEW = ["_Browser_element", "_Browser_document", "_Debugger_element", "_Debugger_document"];

/** Where the kernel asks, and the name of the method or property that answers. */
const QUESTIONS: [kernel: string, member: string, question: Question][] = [
  ["_Time_now", "now", "now"],
  ["_Browser_now", "now", "now"],
  ["_Browser_rAF", "now", "tick"],
  ["_Time_here", "getTimezoneOffset", "offset"],
  ["_Time_getZoneName", "getTimezoneOffset", "offset"],
  ["_Time_getZoneName", "timeZone", "zone"],
];

/** The functions that make something which answers later, and its kind. A request's kind is its method. */
const SOURCES: Record<string, string> = {
  _File_uploadOne: "files",
  _File_uploadOneOrMore: "files",
  _File_toString: "reader",
  _File_toBytes: "reader",
  _File_toUrl: "reader",
  _Texture_load: "image",
};
const LISTENING = ["_Http_toTask", "_Http_track", "_Http_configureProgress", ...Object.keys(SOURCES)];

const memberName = (node: Node): string | undefined =>
  node.type === "MemberExpression" && !node.computed ? nameOf(node.property) : undefined;

function within<T extends Node>(root: Node | undefined, test: (node: Node) => node is T): T[];
function within(root: Node | undefined, test: (node: Node) => boolean): Node[];
function within(root: Node | undefined, test: (node: Node) => boolean): Node[] {
  return root ? findAll(root, test) : [];
}

const methodCalls = (root: Node | undefined, method: string): ES.CallExpression[] =>
  within(
    root,
    (node): node is ES.CallExpression => node.type === "CallExpression" && memberName(node.callee) === method,
  );

export function hookSeams(source: string, scope: ElmScope, edits: Edits): void {
  const kernel: Kernel = (identifier) => kernelFunction(scope, identifier);
  const firstCall = (identifier: string, callee: string): ES.CallExpression | undefined => {
    const fn = kernel(identifier);
    return fn && callsTo(fn, callee)[0];
  };

  for (const node of WITH_VIEW.map((kind) => firstCall(kind, "_VirtualDom_virtualize")?.arguments[0]))
    if (node) wrapInHook(edits, node, "firstNode", NODE);
  for (const identifier of scope.definitions.keys()) {
    const isDrawing = /^_VirtualDom_(render|virtualize)/.test(identifier);
    const divert = isDrawing ? firstCall(identifier, "_VirtualDom_divertHrefToApp") : undefined;
    if (divert) wrapInHook(edits, divert, "link", NODE);
  }
  for (const [identifier, member, question] of QUESTIONS) {
    const fn = kernel(identifier);
    const [answer] = [...methodCalls(fn, member), ...within(fn, (node) => memberName(node) === member)];
    if (answer) wrapInHook(edits, answer, "asked", NODE, `"${question}"`);
  }
  for (const method of ["push", "replace"])
    for (const call of methodCalls(kernel(`_Browser_${method}Url`), `${method}State`))
      edits.wrap(call, `(${callHook("navigating")},`, ")");

  const sleep = firstCall("_Platform_setupOutgoingPort", "_Process_sleep");
  if (sleep) wrapInHook(edits, sleep, "portSleep", NODE, nameOf(kernel("_Platform_setupOutgoingPort")!.params[0])!);
  const isHighlight = (node: Node): boolean => node.type === "FunctionDeclaration" && node.id.name === "toHighlight";
  const markdown = kernel("_Markdown_formatOptions");
  if (markdown?.body.body.some(isHighlight))
    edits.prepend(markdown.body, `toHighlight=${callHook("highlighter", "toHighlight")};`);

  hookMeasures(kernel, edits);
  hookDecoders(scope, kernel, edits);
  hookSources((node) => source.slice(startOf(node), endOf(node)), kernel, edits);
}

function hookMeasures(kernel: Kernel, edits: Edits): void {
  for (const fn of [kernel("_Browser_withNode"), kernel("_Browser_withWindow")]) {
    const [use, id = '""'] = fn?.params.map(nameOf).reverse() ?? [];
    if (!fn || !use) continue;
    edits.prepend(fn.body, `${use}=${callHook("measuring", use, id)};`);
    for (const lookUp of methodCalls(fn, "getElementById")) wrapInHook(edits, lookUp, "found", NODE, id);
  }
}

function hookDecoders({ definitions }: ElmScope, kernel: Kernel, edits: Edits): void {
  const run = kernel("_Json_runHelp");
  const holder = nameOf(run?.params[1]) ?? "";
  for (const node of within(run, ({ type }) => /^(Member|Binary)Expression$|^ForInStatement$/.test(type))) {
    if (node.type === "ForInStatement") wrapInHook(edits, node.right, "listing", NODE);
    const key = node.type === "MemberExpression" && node.computed && nameOf(node.object) === holder && node.property;
    if (key && nameOf(key)) wrapInHook(edits, node, "read", NODE, holder, nameOf(key)!);
    if (node.type === "BinaryExpression" && node.operator === "in" && nameOf(node.left))
      edits.wrap(node, "(", `||${callHook("absent", "false", holder, nameOf(node.left)!)})`);
  }
  const [keep] = within(definitions.get("_Json_decodeValue"), isFunction);
  if (keep) edits.prepend(keep.body, `${callHook("kept", nameOf(keep.params[0])!)};`);
  for (const call of methodCalls(kernel("_Json_encode"), "stringify"))
    wrapInHook(edits, call.arguments[0]!, "encoding", NODE);
}

function hookSources(textOf: (node: Node) => string, kernel: Kernel, edits: Edits): void {
  for (const { callee, arguments: args } of methodCalls(kernel("_Http_toTask"), "open"))
    wrapInHook(edits, (callee as ES.MemberExpression).object, "source", NODE, textOf(args[0]!), textOf(args[1]!));
  for (const [identifier, kind] of Object.entries(SOURCES)) {
    const fn = kernel(identifier);
    const [made] = [
      ...methodCalls(fn, "createElement"),
      ...within(fn, (node) => node.type === "NewExpression" && /^(FileReader|Image)$/.test(nameOf(node.callee) ?? "")),
    ];
    const url = kind === "image" ? nameOf(fn?.params.at(-1)) : undefined;
    if (made) wrapInHook(edits, made, "source", NODE, `"${kind}"`, url ?? '""');
  }
  const isHandler = (node: Node): node is ES.AssignmentExpression =>
    node.type === "AssignmentExpression" && /^on(load|error)$/.test(memberName(node.left) ?? "");
  for (const fn of LISTENING.map(kernel)) {
    const listeners = [
      ...methodCalls(fn, "addEventListener").map((call) => call.arguments[1]!),
      ...within(fn, isHandler).map(({ right }) => right),
    ];
    for (const listener of listeners) wrapInHook(edits, listener, "outcome", NODE);
  }
}
