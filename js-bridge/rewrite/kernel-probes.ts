/** Puts probes in the costly entries of Elm's JavaScript kernel, under names that Elm programmers know. */
import { NameKind, SiteKind } from "../protocol/ring.ts";
import type { Edits } from "./edits.ts";
import { callHook } from "./hook-calls.ts";
import { popAtEnd, popAtReturn, count, KEEP_DEPTH, push } from "./probe-text.ts";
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
  _Utils_ap: ["(++)", "Basics"],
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

const PACKAGES: Record<string, string> = { "Json.Decode": "elm/json", "Json.Encode": "elm/json", Regex: "elm/regex" };

export function probeKernel(scope: ElmScope, edits: Edits, manifest: Manifest): void {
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
    });

  for (const [identifier, [name, module]] of Object.entries(PROBED)) {
    const fn = kernel(identifier);
    if (fn) probe(edits, fn, push(site(fn, name, module)));
  }

  // Numbers, and for equality strings, are compared faster than a stack frame is pushed: such calls are only counted.
  const equals = kernel("_Utils_eq");
  if (equals) {
    const [counted, framed] = [site(equals, "(==)", "Basics"), site(equals, "(==)", "Basics")];
    const isFlat = `typeof ${nameOf(equals.params[0])}!=="object"`;
    probe(edits, equals, `if(${isFlat}){${count(counted)}${KEEP_DEPTH}}else ${push(framed)}`);
  }

  // `_Utils_cmp` calls itself for the items of lists and tuples, which are not calls of `compare`.
  const compare = kernel("_Utils_cmp");
  if (compare?.type === "FunctionDeclaration" && compare.params.length === 3) {
    const [counted, framed] = [site(compare, "compare", "Basics"), site(compare, "compare", "Basics")];
    const [x, y, inner] = compare.params.map(nameOf);
    // The sort's own comparisons are part of the sort.
    for (const fn of [compare, kernel("_List_sortBy")]) {
      for (const call of fn ? callsTo(fn, "_Utils_cmp") : []) edits.insert(endOf(call) - 1, ",0");
    }
    // With probes the whole is too long for V8 to inline, so the part for numbers is split off.
    const rest = `$$compare(${x},${y},${inner})`;
    const numbers = `if(${inner}===0)$$work();else ${count(counted)}return ${x}===${y}?0:${x}<${y}?-1:1`;
    edits.prepend(compare.body, `if(typeof ${x}==="number"){${numbers}}return ${rest}}function ${rest}{`);
    probe(edits, compare, `if(${inner}===0){$$work();${KEEP_DEPTH}}else ${push(framed)}`);
  }

  // A decoder that is a top-level definition carries its probe.
  const decode = kernel("_Json_runHelp");
  if (decode) {
    const carried = `${nameOf(decode.params[0])}.$$probe`;
    probe(edits, decode, `${KEEP_DEPTH}if(${carried})$$d=$$in(${carried});else $$work();`);
  }

  const equal = kernel("_Utils_eqHelp");
  if (equal) {
    const [x, y] = equal.params.map(nameOf);
    edits.prepend(equal.body, `$$work(${x});`);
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

function probe(edits: Edits, fn: FunctionNode, entry: string): void {
  edits.prepend(fn.body, entry);
  const visit = (node: Node): void => {
    if (node.type === "ReturnStatement") popAtReturn(edits, node, false);
    if (!isFunction(node)) forEachChild(node, visit);
  };
  visit(fn.body);
  popAtEnd(edits, fn.body);
}
