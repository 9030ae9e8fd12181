/** Makes compiled Elm tell how deep its recursions go, in words of V8's stack. */
import type { Edits } from "./edits.ts";
import { parseElmName } from "./elm-names.ts";
import { endOf, findAll, forEachChild, type FunctionNode, isFunction, type Node, startOf } from "./syntax.ts";

/** An interpreted frame's return address, frame pointer, context, function, count, bytecode, offset, feedback and receiver. */
const FIXED_WORDS = 9;
/** These recurse to a fixed depth, and go on in a loop. */
const BOUNDED = /^\$elm\$core\$List\$(foldrHelper|takeFast)$|^_Utils_eqHelp$/;
/** Less is the nesting of a view, as of one `List.map` in another. */
const LEAST_LEVELS = 3;

/** How many registers hold the parts of some code while the rest of it is worked out. */
function temporariesOf(node: Node): number {
  if (isFunction(node)) return 0;
  if (node.type === "CallExpression")
    return Math.max(
      1,
      temporariesOf(node.callee),
      ...node.arguments.map((one, i) => 1 + i + Math.max(1, temporariesOf(one))),
    );
  let most = 0;
  forEachChild(node, (child) => (most = Math.max(most, temporariesOf(child))));
  const holds = node.type === "BinaryExpression" && node.left.type !== "Identifier" && node.left.type !== "Literal";
  return most + (node.type === "ArrayExpression" ? 2 : Number(holds || node.type === "ObjectExpression"));
}

function localsOf(node: Node): number {
  let count = Number(node.type === "VariableDeclarator");
  forEachChild(node, (child) => (count += isFunction(child) ? 0 : localsOf(child)));
  return count;
}

/** A function of several parameters is called through `A2` or the like, which has a frame of its own. */
function wordsOf({ params: { length }, body }: FunctionNode): number {
  const own = FIXED_WORDS + length + localsOf(body) + temporariesOf(body);
  return length > 1 ? own + FIXED_WORDS + (length + 1) + (length + 2) : own;
}

/** One of these is in the rewritten code's scope as `$$depths`. */
export class Depths {
  readonly definitions: string[] = [];
  private words = 0;
  private readonly levels: number[] = [];
  private readonly most: number[] = [];
  private readonly wordsAtMost: number[] = [];

  /** Must come before any other edit of the definition. */
  watch(identifier: string, value: Node, edits: Edits): void {
    if (BOUNDED.test(identifier) || /^[AF]\d?$/.test(identifier)) return;
    const name = parseElmName(identifier);
    const number = this.definitions.push(name ? `${name.module}.${name.name}` : identifier) - 1;
    for (const all of [this.levels, this.most, this.wordsAtMost]) all.push(0);
    for (const fn of findAll(value, isFunction)) {
      if (fn.body.body.length === 0) continue;
      const args = `(${number},${wordsOf(fn)})`;
      edits.wrapRange(
        startOf(fn.body) + 1,
        endOf(fn.body) - 1,
        `$$depths.enter${args};try{`,
        `}finally{$$depths.leave${args}}`,
      );
    }
  }

  enter(definition: number, words: number): void {
    this.words += words;
    if (++this.levels[definition]! <= this.most[definition]!) return;
    this.most[definition] = this.levels[definition]!;
    this.wordsAtMost[definition] = this.words;
  }

  leave(definition: number, words: number): void {
    this.words -= words;
    this.levels[definition]!--;
  }

  /** For each definition that has recursed since the last time: its number, its most levels, and the stack's words then. */
  take(): number[] {
    const rows = this.most.flatMap((most, i) => (most >= LEAST_LEVELS ? [i, most, this.wordsAtMost[i]!] : []));
    this.words = 0;
    for (const all of [this.levels, this.most]) all.fill(0);
    return rows;
  }
}
