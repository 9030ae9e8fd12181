/**
 * Rewrites compiled Elm to count its work: each entry of a function and each turn of a loop, the kernel's too, and the
 * sizes of what it hands to native code. Work goes to the app's function that is nearest on the stack, so that of
 * `List.map` belongs to its caller.
 */
import type { Scope } from "../protocol/hooks.ts";
import type { Clues, Manifest } from "../protocol/manifest.ts";
import { WorkKind } from "../protocol/play.ts";
import { joinClues, nameConstructors } from "./constructors.ts";
import type { Depths } from "./depths.ts";
import { Edits } from "./edits.ts";
import { APP_PACKAGE, type ElmName, isConstructor, parseElmName } from "./elm-names.ts";
import { bindHooks, NODE, wrapInHook } from "./hook-calls.ts";
import { buildMode, manifestOf } from "./index.ts";
import { parsePiece, type Piece, splitDefinitions } from "./piecemeal.ts";
import { hookRuntime } from "./runtime.ts";
import { type ElmScope, findElmScopes, functionOf } from "./scope.ts";
import { endOf, findAll, forEachChild, isFunction, nameOf, type Node, soleResult, startOf } from "./syntax.ts";

/** What the rewritten code needs in its scope as `$$meter`. */
export interface MeterPort {
  /** For each function in turn, one count of each `WorkKind`. */
  counts: Float64Array;
  sort: (items: unknown[], compare: (a: unknown, b: unknown) => number) => unknown[];
  /** The code sets these two. `settle` moves what is pending into `counts`, and must come between inputs. */
  count: (kind: number, amount: number) => void;
  settle: () => void;
}

export const KINDS = WorkKind.words.length;
export const kindOf = (kind: WorkKind): number => WorkKind.words.indexOf(kind);

/** The first is whatever runs outside all of the others. */
const RUNTIME_PARTS = {
  "": "(runtime)",
  _VirtualDom_diff: "(diff)",
  _VirtualDom_applyPatches: "(patch)",
  lazy: "(lazy views)",
};
const partNumber = (identifier: string): number => Math.max(0, Object.keys(RUNTIME_PARTS).indexOf(identifier));

/** The kernel's functions that hand their last argument to native code, which goes through all of it. */
const BY_LENGTH: [RegExp, WorkKind][] = [
  [/^_String_(split|words|lines|toUpper|toLower|trim|trimLeft|trimRight|contains|indexes)$|^_Url_percent/, "letter"],
  [/^_String_join$|^_JsArray_slice$/, "item"],
  [/^_Regex_(contains|findAtMost|replaceAtMost|splitAtMost)$/, "regex"],
  [/^_Json_runOnString$/, "json"],
];
const BY_CALL: [RegExp, WorkKind][] = [
  [/^_String_(fromNumber|toFloat|slice)$|^_Utils_chr$|^_VirtualDom_no[A-Z]/, "conversion"],
  [/^_Regex_fromStringWith$/, "pattern"],
  [/^_Basics_(modBy|remainderBy)$/, "division"],
];

/** How a step is counted, and which part of the runtime a function of the kernel's takes the work over for. */
interface Dialect {
  step: string;
  partOf: (identifier: string) => number;
}
const BY_FUNCTION: Dialect = { step: "$$n++;", partOf: partNumber };
const IN_ALL: Dialect = { step: "$$w[0]++;", partOf: () => 0 };

/** `$$n` are the steps since the function at `$$at` last took over. One that is entered keeps its caller's place in `$$up`. */
const PRELUDE = `var $$n=0,$$at=0;const $$w=$$meter.counts;\
function $$to(at){var up=$$at;$$w[up]+=$$n;$$n=1;$$at=at;return up}\
function $$back(up,result){$$w[$$at]+=$$n;$$n=0;$$at=up;return result}\
function $$sized(kind,text){$$w[$$at+${kindOf("native")}]++;$$w[$$at+kind]+=text.length;return text}\
$$meter.count=function(kind,amount){$$w[$$at+kind]+=amount};$$meter.settle=function(){$$back(0)};`;

interface Counted {
  identifier: string;
  edits: Edits;
  clues: Clues | undefined;
}

/** The statements of a script's function, which need `$$` in their scope. */
export interface Rewritten {
  code: string;
  manifest: Manifest;
  exports: Node;
}

function hooked(script: string, scope: ElmScope, edits: Edits, manifest: Manifest, prelude = ""): Rewritten {
  const hooks = `const ${bindHooks({ nameKey: "$$k" })};${hookRuntime(script, scope, edits, manifest)}`;
  wrapInHook(edits, scope.exports, "exports", NODE);
  const code = prelude + hooks + edits.apply(script, startOf(scope.first), endOf(scope.last));
  return { code, manifest, exports: scope.exports };
}

/** For playing without counting. Only the kernel is parsed, unless the constructors have lost their names. */
export function withHooks(script: string): Rewritten {
  const split = splitDefinitions(script);
  const scope = split && buildMode(split.scope) !== "optimize" ? split.scope : findElmScopes(script)[0]!;
  const [edits, manifest] = [new Edits(), manifestOf(scope)];
  const named = [...(buildMode(scope) === "optimize" ? scope.definitions : [])].flatMap(([identifier, value]) => {
    const name = parseElmName(identifier);
    return name
      ? { identifier, clues: name.package === APP_PACKAGE ? nameConstructors(name, value, edits) : undefined }
      : [];
  });
  manifest.clues = joinClues(named);
  return hooked(script, scope, edits, manifest);
}

/** Builds that one of these rewrites have the same numbers for their functions, and share the work on what is alike. */
export class Counting {
  readonly functions: string[] = Object.values(RUNTIME_PARTS);
  private readonly numbers = new Map<string, number>();
  /** By their texts, apart for `--optimize`. */
  private readonly known = [new Map<string, Counted>(), new Map<string, Counted>()];

  /** If it is given, the builds also tell it how deep they recurse. */
  readonly depths: Depths | undefined;

  constructor(depths?: Depths) {
    this.depths = depths;
  }

  /** Its code needs `$$meter` in its scope, and perhaps `$$depths`. */
  rewrite(script: string): Rewritten {
    const split = splitDefinitions(script);
    const placed = split && this.place(split.scope, split.pieces);
    const scope = placed ? split.scope : findElmScopes(script)[0]!;
    const [edits, manifest] = [new Edits(), manifestOf(scope)];
    const all = placed ?? [];
    for (const [identifier, value] of scope.definitions) {
      const name = parseElmName(identifier);
      if (!name) this.depths?.watch(identifier, value, edits);
      if (name) all.push({ counted: this.count(identifier, name, value, scope), at: startOf(value), shift: 0 });
      else countKernel(identifier, value, edits, BY_FUNCTION);
    }
    all.sort((a, b) => a.at - b.at);
    for (const { counted, shift } of all) edits.adopt(counted.edits, shift, { first: 0, brief: [] });
    manifest.clues = joinClues(all.map(({ counted }) => counted));
    return hooked(script, scope, edits, manifest, PRELUDE);
  }

  private place(scope: ElmScope, pieces: Piece[]): { counted: Counted; at: number; shift: number }[] | undefined {
    const known = this.known[Number(buildMode(scope) === "optimize")]!;
    const placed = [];
    for (const { text, at } of pieces) {
      const piece = known.has(text) ? undefined : parsePiece(text);
      if (piece) known.set(text, this.count(piece.identifier, piece.name, piece.value, scope));
      if (!known.has(text)) return undefined;
      placed.push({ counted: known.get(text)!, at, shift: at });
    }
    return placed;
  }

  private count(identifier: string, name: ElmName, value: Node, scope: ElmScope): Counted {
    const edits = new Edits();
    const isOwn = name.package === APP_PACKAGE;
    const owner = isOwn && !isConstructor(name) ? this.numberOf(`${name.module}.${name.name}`) : 0;
    this.depths?.watch(identifier, value, edits);
    countIn(value, owner, edits, BY_FUNCTION);
    const clues = isOwn && buildMode(scope) === "optimize" ? nameConstructors(name, value, edits) : undefined;
    return { identifier, edits, clues };
  }

  private numberOf(name: string): number {
    if (!this.numbers.has(name)) this.numbers.set(name, this.functions.push(name) - 1);
    return this.numbers.get(name)!;
  }
}

/** What the texts of `countedInAll` need in their scope. They add to `counts`, which has one of each `WorkKind`. */
export const countingInto = (counts: Float64Array, sort: MeterPort["sort"]): Scope => ({
  $$w: counts,
  $$at: 0,
  $$meter: { sort },
  $$sized(kind: number, text: string): string {
    counts[kindOf("native")]!++;
    counts[kind]! += text.length;
    return text;
  },
});

/** Top-level statements that count their work, and do not tell whose it is. */
export function countedInAll(text: string, root: Node): string {
  const edits = new Edits();
  for (const statement of root.type === "Program" ? root.body : []) {
    const definitions = statement.type === "VariableDeclaration" ? statement.declarations : [statement];
    for (const one of definitions) {
      const identifier = "id" in one ? (nameOf(one.id) ?? "") : "";
      countKernel(identifier, (one.type === "VariableDeclarator" && one.init) || one, edits, IN_ALL);
    }
  }
  return edits.apply(text);
}

/** With an `owner` other than 0, each function takes the work over while it runs. */
function countIn(root: Node, owner: number, edits: Edits, { step }: Dialect): void {
  const visit = (node: Node, handsBack: boolean): void => {
    // A function of no parameters is a `case` or a `let` inside an expression.
    const isEntered = isFunction(node) && node.params.length > 0;
    if (isEntered) edits.prepend(node.body, owner ? `var $$up=$$to(${owner * KINDS});` : step);
    else if (node.type === "ReturnStatement" && handsBack && node.argument)
      edits.wrap(node.argument, " $$back($$up,(", "))");
    else if (/^(While|DoWhile|For|ForIn)Statement$/.test(node.type)) {
      const turn = node.type === "ForInStatement" ? `$$w[$$at+${kindOf("field")}]++;` : step;
      edits.wrap((node as { body: Node }).body, `{${turn}`, "}");
    }
    const inner = isFunction(node) ? isEntered && owner !== 0 : handsBack;
    forEachChild(node, (child) => visit(child, inner));
  };
  visit(root, false);
}

function countKernel(identifier: string, value: Node, edits: Edits, dialect: Dialect): void {
  if (/^[AF]\d?$/.test(identifier)) return;
  countIn(value, dialect.partOf(identifier), edits, dialect);
  const fn = identifier.startsWith("_") && functionOf(value);
  if (!fn) return;
  for (const { body, params } of identifier.startsWith("_VirtualDom_") ? findAll(fn, isFunction) : [])
    if (params.length > 0) edits.prepend(body, `$$w[$$at+${kindOf("virtual")}]++;`);
  // A lazy view runs inside diff or patch. What elm-ui or elm-css then makes of it is part of neither.
  const thunk = /^_VirtualDom_lazy\d?$/.test(identifier) ? findAll(fn.body, isFunction)[0] : undefined;
  const [view, part] = [thunk && soleResult(thunk), dialect.partOf("lazy")];
  if (view && part) edits.wrap(view, ` $$back($$to(${part * KINDS}),`, ")");
  for (const [names, kind] of BY_LENGTH)
    if (names.test(identifier)) edits.prepend(fn.body, `$$sized(${kindOf(kind)},${nameOf(fn.params.at(-1))!});`);
  for (const [names, kind] of BY_CALL)
    if (names.test(identifier)) edits.prepend(fn.body, `$$w[$$at+${kindOf(kind)}]++;`);
  for (const call of /^_(Json_encode|List_sort)/.test(identifier) ? findAll(fn, () => true) : []) {
    if (call.type !== "CallExpression" || call.callee.type !== "MemberExpression") continue;
    const method = nameOf(call.callee.property);
    if (method === "stringify") edits.wrap(call, ` $$sized(${kindOf("json")},""+`, ")");
    // Each engine's own sort makes another number of comparisons.
    if (method === "sort") edits.wrap(call.callee.object, "({sort:$$meter.sort.bind(0,", ")})");
  }
}
