/** Writes the `andThen`s that a function returns as `case`s, so that its calls of itself become tail calls. */
import { type Module, over, type Splice } from "../module.ts";
import type { Place } from "../place.ts";
import { bare, callIn, field, type Node, partsOf, type Range, rangeOf, required, soleNode } from "../syntax.ts";
import { namesDeclaredBy, referencesIn } from "../variables.ts";
import { caseOf } from "../writing.ts";

/** The expressions that a branching one may give. Nothing for any other. */
function resultsOf(node: Node | undefined): Node[] {
  if (node?.type === "let_in_expr") return [field(node, "body")!];
  if (node?.type === "case_of_expr") return node.childrenForFieldName("branch").map((branch) => field(branch, "expr")!);
  return node?.type === "if_else_expr" ? partsOf(node).filter((_, i, all) => i % 2 === 1 || i === all.length - 1) : [];
}

class TailCalls {
  /** The function's calls of itself that are tail calls afterwards. */
  readonly found = new Set<number>();
  private readonly module: Module;
  private readonly name: string;

  constructor(module: Module, name: string) {
    this.module = module;
    this.name = name;
  }

  /** For code in a tail position. */
  splicesIn(range: Range): Splice[] {
    const { head, args = [] } = callIn(range) ?? {};
    if (head?.text === this.name) this.found.add(head.id);
    const next =
      /^(Result|Maybe)\.andThen$/.test(head?.text ?? "") && args.length === 2 ? soleNode(args[0]!) : undefined;
    if (next?.type !== "anonymous_function_expr")
      return resultsOf(soleNode(range)).flatMap((one) => this.splicesIn(rangeOf(one)));

    const [before, body] = [this.found.size, rangeOf(field(next, "expr")!)];
    const inner = this.splicesIn(body);
    if (this.found.size === before) return [];
    const { module } = this;
    const [pattern, error] = [field(next, "param")!.text, module.freshName("error")];
    const then =
      inner.length === 1 && inner[0]!.start === body.first.startIndex ? inner[0]!.text : module.excerpt(body, inner);
    const isResult = head!.text.startsWith("Result");
    const branches: [string, string][] = [
      [`${isResult ? "Ok" : "Just"} ${pattern}`, then],
      isResult ? [`Err ${error}`, `Err ${error}`] : ["Nothing", "Nothing"],
    ];
    const text = caseOf(module.excerpt(bare(args[1]!)), branches);
    return [over(range, text.replace(/\n(?=.)/g, `\n${" ".repeat(module.columnOf(range.first))}`))];
  }
}

export function makeTailCalls({ module, holder }: Place): void {
  const [name = ""] = namesDeclaredBy(holder);
  const calls = new TailCalls(module, name);
  const splices = calls.splicesIn(rangeOf(field(holder, "body")!));
  required(referencesIn(holder).every(({ text, id }) => text !== name || calls.found.has(id)));
  for (const splice of splices) module.splice(splice);
}
