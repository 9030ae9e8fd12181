/** Puts probes in the costly entries of Elm's JavaScript kernel, under names that Elm programmers know, and none in its loops. */
import { NameKind, SiteKind } from "../protocol/ring.ts";
import type { Edits } from "./edits.ts";
import { callHook } from "./hook-calls.ts";
import { count, type Pop, pop, push } from "./probe-text.ts";
import { addSite, type Manifest } from "../protocol/manifest.ts";
import type { ElmScope } from "./scope.ts";
import {
  callsTo,
  endOf,
  findAll,
  forEachChild,
  type FunctionNode,
  isFunction,
  nameOf,
  type Node,
  startOf,
  unwrapFunction,
} from "./syntax.ts";

const PROBED: Record<string, [name: string, module: string]> = {
  _List_sortBy: ["List.sortBy", "List"],
  _List_sortWith: ["List.sortWith", "List"],
  _Json_run: ["Json.Decode.decodeValue", "Json.Decode"],
  _Json_runOnString: ["Json.Decode.decodeString", "Json.Decode"],
  _Json_encode: ["Json.Encode.encode", "Json.Encode"],
  _Regex_findAtMost: ["Regex.find", "Regex"],
  _Regex_replaceAtMost: ["Regex.replace", "Regex"],
  _Regex_splitAtMost: ["Regex.split", "Regex"],
  _Debug_toString: ["Debug.toString", "Debug"],
};

const POP_IF_PUSHED: Pop = [" ($$r=(", "),$$p?$$out($$r):$$r)"];

const PACKAGES: Record<string, string> = { "Json.Decode": "elm/json", "Json.Encode": "elm/json", Regex: "elm/regex" };

export function probeKernel(source: string, scope: ElmScope, edits: Edits, manifest: Manifest): void {
  const kernel = (identifier: string): FunctionNode | undefined => unwrapFunction(scope.definitions.get(identifier));
  const site = (fn: Node, name: string, module: string): number =>
    addSite(manifest, {
      name,
      module,
      kind: NameKind.Kernel,
      package: PACKAGES[module] ?? "elm/core",
      role: SiteKind.Definition,
      start: startOf(fn),
      end: endOf(fn),
      arity: 0,
      brief: false,
    });

  for (const [identifier, [name, module]] of Object.entries(PROBED)) {
    const fn = kernel(identifier);
    if (fn) probe(edits, fn, push(site(fn, name, module)), pop(false));
  }

  // Joining two strings copies nothing, so only lists get a stack frame.
  const append = kernel("_Utils_ap");
  if (append) {
    const [number, isList] = [site(append, "(++)", "Basics"), `typeof ${nameOf(append.params[0])}!=="string"`];
    const entry = `var $$r,$$p=${isList};if($$p)${push(number)}else ${count(number)}`;
    probe(edits, append, entry, POP_IF_PUSHED);
  }

  // Numbers, strings and tuples are compared about as fast as a stack frame is pushed. Only lists can take long.
  const compare = kernel("_Utils_cmp");
  for (const loop of compare ? findAll(compare, ({ type }) => type === "ForStatement") : [])
    edits.wrap(loop, `{${push(site(loop, "compare (lists)", "Basics"))}`, ";$$out()}");

  // A decoder that is a top-level definition carries its probe.
  const decode = kernel("_Json_runHelp");
  if (decode) {
    const entry = `var $$r,$$p=${nameOf(decode.params[0])}.$$probe;if($$p)$$in($$p);`;
    probe(edits, decode, entry, POP_IF_PUSHED);
  }

  // An exception skips the exits of the functions that it passes through. elm/bytes throws one for each failed decoder.
  for (const [identifier, value] of scope.definitions) {
    if (!identifier.startsWith("_") || !source.slice(startOf(value), endOf(value)).includes("catch")) continue;
    for (const attempt of findAll(value, (node) => node.type === "TryStatement")) {
      if (!attempt.handler) continue;
      edits.prepend(attempt.block, "var $$d=$$s[0];");
      edits.prepend(attempt.handler.body, "$$s[0]=$$d;");
    }
  }

  const equal = kernel("_Utils_eqHelp");
  if (equal) {
    const [x, y] = equal.params.map(nameOf);
    // `(==)` crashes on two functions unless they are the same one, and an alias is wrapped.
    const crashes = findAll(
      equal,
      (node) => node.type === "ExpressionStatement" && callsTo(node, "_Debug_crash").length > 0,
    );
    for (const crash of crashes) {
      edits.wrap(crash, `{if(typeof ${x}==="function"&&${callHook("same", x!, y!)})return true;`, "}");
    }
  }
}

/** Each of these functions ends in a `return` of a value. */
function probe(edits: Edits, fn: FunctionNode, entry: string, around: Pop): void {
  edits.prepend(fn.body, entry);
  const visit = (node: Node): void => {
    if (node.type === "ReturnStatement" && node.argument) edits.wrap(node.argument, ...around);
    if (!isFunction(node)) forEachChild(node, visit);
  };
  visit(fn.body);
}
