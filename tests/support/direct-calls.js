/** Gives the compiler's output the shape of Lamdera's: `var f$ = function …; var f = F2(f$);`, with full calls sent to `f$`. */
import MagicString from "magic-string";
import { parseScript } from "meriyah";

const arityOf = (node, letter) =>
  Number(node?.type === "CallExpression" && RegExp(`^${letter}(\\d)$`).exec(node.callee.name)?.[1]);

function* nodesIn(node) {
  if (node?.type) yield node;
  if (typeof node === "object") for (const child of Object.values(node ?? {})) yield* nodesIn(child);
}

export function withDirectCalls(source) {
  const text = new MagicString(source);
  const scope = parseScript(source, { ranges: true }).body[0].expression.callee.body;
  const arities = new Map();
  for (const { declarations: [{ id, init } = {}] = [], end } of scope.body) {
    const arity = arityOf(init, "F");
    if (!arity || !id.name.startsWith("$") || init.arguments[0].type !== "FunctionExpression") continue;
    arities.set(id.name, arity);
    text.update(id.end, init.arguments[0].start, "$ = ");
    text.update(init.arguments[0].end, end, `;\nvar ${id.name} = F${arity}(${id.name}$);`);
  }
  for (const node of nodesIn(scope)) {
    const [callee] = node.arguments ?? [];
    if (arityOf(node, "A") === arities.get(callee?.name))
      text.update(node.start, source.indexOf(",", callee.end) + 1, `${callee.name}$(`);
  }
  return text.toString();
}
