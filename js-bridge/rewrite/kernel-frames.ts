/** Gives frames to the costly entries of Elm's JavaScript kernel, under names that Elm programmers know. */
import { NameKind } from "../ring/layout.ts";
import type { Edits } from "./edits.ts";
import { closeAtEnd, closeFrame, count, openFrame, push } from "./frames.ts";
import { addSite, type Manifest } from "./manifest.ts";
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

const FRAMES: Record<string, [name: string, module: string]> = {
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

export function probeKernel(scope: ElmScope, edits: Edits, manifest: Manifest): void {
  const kernel = (identifier: string): FunctionNode | undefined => unwrapFunction(scope.definitions.get(identifier));
  const site = (fn: Node, name: string, module: string): number =>
    addSite(manifest, {
      name,
      module,
      kind: NameKind.Kernel,
      counted: true,
      builtIn: true,
      start: startOf(fn),
      end: endOf(fn),
      arity: 0,
    });

  for (const [identifier, [name, module]] of Object.entries(FRAMES)) {
    const fn = kernel(identifier);
    if (fn) frame(edits, fn, push(site(fn, name, module)));
  }

  // Numbers, and for equality strings, are compared faster than a frame is pushed: such calls are only counted.
  const framedUnless = (type: string, fn: FunctionNode, name: string): string =>
    `if(typeof ${nameOf(fn.params[0])}${type}){${count(site(fn, name, "Basics"))}}else{${push(site(fn, name, "Basics"))}}`;
  const equals = kernel("_Utils_eq");
  if (equals) frame(edits, equals, framedUnless('!=="object"', equals, "(==)"));

  // `_Utils_cmp` calls itself for the items of lists and tuples, which are not calls of `compare`.
  const compare = kernel("_Utils_cmp");
  if (compare) {
    for (const call of callsTo(compare, "_Utils_cmp")) edits.insert(endOf(call) - 1, ",0");
    const inner = nameOf(compare.params[2]) ?? "undefined";
    frame(edits, compare, `if(${inner}===0)$$work();else ${framedUnless('==="number"', compare, "compare")}`);
    // The sort's own comparisons are part of the sort.
    const sort = kernel("_List_sortBy");
    if (sort) for (const call of callsTo(sort, "_Utils_cmp")) edits.insert(endOf(call) - 1, ",0");
  }

  // A decoder that is a top-level definition carries its probe.
  const decode = kernel("_Json_runHelp");
  if (decode) {
    const probe = `${nameOf(decode.params[0])}.$$probe`;
    frame(edits, decode, `if(${probe})$$d=$$in(${probe});else $$work();`);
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
      edits.wrap(crash, `{if(typeof ${x}==="function"&&$$.same(${x},${y}))return true;`, "}");
    }
  }
}

function frame(edits: Edits, fn: FunctionNode, entry: string): void {
  openFrame(edits, fn.body, entry, false);
  const visit = (node: Node): void => {
    if (node.type === "ReturnStatement") closeFrame(edits, node, false);
    if (!isFunction(node)) forEachChild(node, visit);
  };
  visit(fn.body);
  closeAtEnd(edits, fn.body);
}
