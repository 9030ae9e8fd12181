/** An expression inside a view, written so that it can be worked out where that view is called. */
import { endOf, findAll, nameOf, type Node, startOf, unwrapFunction } from "../syntax.ts";
import { ancestorsOf, type Binding, contains, elmNameOf, isTemporary } from "./bindings.ts";
import type { CallSite } from "./call-sites.ts";
import { callOf, fullNameOf, pathOf } from "./calls.ts";
import type { CompiledFile } from "./compiled-file.ts";
import type { Frame, Spot } from "./frames.ts";

export interface Term {
  /** JavaScript, in which the site's variables are free, and `itemName(i)` stands for what a map adds. */
  text: string;
  variables: Set<Binding>;
  items: Set<number>;
  /** The expressions that it is put together from. */
  parts: Spot[];
}

export const itemName = (index: number): string => `$$item${index}`;

/** A longer one would not pass review as an argument. */
const MAX_LENGTH = 1500;
const EMPTY: Partial<Record<string, string>> = {
  List: "_List_Nil",
  Dict: "$elm$core$Dict$empty",
  Set: "$elm$core$Set$empty",
};

/** The `if`s that a node is in a branch of, within its function, the nearest first. */
export function guardsOf({ frame, node }: Spot): { test: Node; holds: boolean }[] {
  const guards = [];
  for (const at of ancestorsOf(frame.unit.bindings, node)) {
    if (at === frame.entry?.fn) break;
    if (at.type !== "IfStatement" && at.type !== "ConditionalExpression") continue;
    // A `case` tests a tag, or whether a list goes on.
    const isCase = /\.[$b]\)*( ===|$)/.test(frame.unit.text.slice(startOf(at.test), endOf(at.test)));
    if (!isCase && !contains(at.test, node)) guards.push({ test: at.test, holds: contains(at.consequent, node) });
  }
  return guards;
}

export class Terms {
  private readonly file: CompiledFile;
  private readonly site: CallSite;
  readonly root: Frame;

  constructor(file: CompiledFile, site: CallSite, root: Frame = { unit: site.unit }) {
    this.file = file;
    this.site = site;
    this.root = root;
  }

  /** Nothing if it needs what is not known at the site, such as the item of an inner loop. */
  at(spot: Spot): Term | undefined {
    if (this.isCompilers(spot.node)) return undefined;
    const term: Term = { text: "", variables: new Set(), items: new Set(), parts: [] };
    const text = this.textOf(spot, term, []);
    return text === undefined ? undefined : { ...term, text };
  }

  /** A collection where one of its guards lets it be read, and otherwise an empty one of that `type`. */
  guarded(spot: Spot, guard: number, type: string): Term | undefined {
    const { test, holds } = guardsOf(spot)[guard - 1]!;
    const [value, condition, empty] = [this.at(spot), this.at({ ...spot, node: test }), EMPTY[type]];
    if (!value || !condition || !empty || this.file.declarers(empty).length === 0) return undefined;
    return {
      text: `(${holds ? "" : "!"}${condition.text}?${value.text}:${empty})`,
      variables: new Set([...value.variables, ...condition.variables]),
      items: new Set([...value.items, ...condition.items]),
      parts: [...value.parts, ...condition.parts],
    };
  }

  /** As Elm, if it is made of calls, comparisons and fields alone. */
  spoken({ frame, node }: Spot, isArgument = false): string | undefined {
    const joined = (words: (string | undefined)[]): string | undefined =>
      words.includes(undefined) ? undefined : isArgument ? `(${words.join(" ")})` : words.join(" ");
    const say = (part: Node): string | undefined => this.spoken({ frame, node: part }, true);
    const variable = frame.unit.bindings.of.get(node);
    if (variable) {
      const value = this.standsFor(frame, variable);
      if (typeof value === "object") return this.spoken(value, isArgument);
      if (typeof value === "number") return value < this.site.perItem - 1 ? "index" : "item";
      return isTemporary(variable) ? undefined : elmNameOf(variable);
    }
    if (node.type === "Literal") return JSON.stringify(node.value);
    if (node.type === "MemberExpression") return say(node.object)?.concat(".", nameOf(node.property) ?? "");
    if (node.type === "BinaryExpression")
      return joined([say(node.left), node.operator.replace("!==", "/=").replace("===", "=="), say(node.right)]);
    const { head, args } = callOf(node) ?? { head: node, args: [] };
    const name = fullNameOf(head)?.replace(this.site.holder.replace(/[^.]*$/, ""), "");
    if (name?.startsWith("(")) return joined([say(args[0]!), name.slice(1, -1), say(args[1]!)]);
    return args.length > 0 ? joined([name, ...args.map(say)]) : name;
  }

  /** What to write in a variable's place: nothing for one of the site's own, and `false` if that cannot be said. */
  private standsFor(frame: Frame, variable: Binding): Spot | number | false | undefined {
    if (frame === this.root && this.site.variables.includes(variable)) return undefined;
    const { bindings } = frame.unit;
    const isAssigned = (use: Node): boolean => {
      const parent = bindings.parentOf.get(use);
      return parent?.type === "AssignmentExpression" && parent.left === use;
    };
    if (variable.uses.some(isAssigned)) return false;
    if (!variable.init) return frame.entry?.given.get(variable) ?? false;
    // What a pattern takes out of a constructor or a tuple may not be there at all.
    // One that branches would be too long to copy into each place that uses it.
    const branches = findAll(variable.init, ({ type }) =>
      /^(ConditionalExpression|IfStatement|SwitchStatement)$/.test(type),
    );
    return branches.length === 0 && !this.isCompilers(variable.init) && { frame, node: variable.init };
  }

  /** Whether it is part of a `case` or of a comparison, and has no expression of its own in Elm. */
  private isCompilers(node: Node): boolean {
    if (node.type === "UnaryExpression") return this.isCompilers(node.argument);
    if (node.type === "LogicalExpression") return [node.left, node.right].some((one) => this.isCompilers(one));
    if (node.type === "BinaryExpression") return pathOf(node.left).fields.at(-1) === "$";
    const slot = this.file.manifest.mode === "optimize" ? /./ : /^[$a-h]$/;
    return nameOf(callOf(node)?.head) === "_Utils_cmp" || pathOf(node).fields.some((field) => slot.test(field));
  }

  private textOf(spot: Spot, term: Term, within: Node[]): string | undefined {
    const { frame, node } = spot;
    if (within.includes(node) || (frame !== this.root && !frame.entry)) return undefined;
    const { bindings, text: source } = frame.unit;
    term.parts.push(spot);
    let [text, at] = ["", startOf(node)];
    const uses = findAll(node, (one) => bindings.of.has(one) && !contains(node, bindings.of.get(one)!.scope));
    for (const use of uses.sort((a, b) => startOf(a) - startOf(b))) {
      const variable = bindings.of.get(use)!;
      const value = this.standsFor(frame, variable);
      if (value === undefined) term.variables.add(variable);
      if (typeof value === "number") term.items.add(value);
      // A `let` function cannot be written into its caller's caller.
      if (value === false || (typeof value === "object" && unwrapFunction(variable.init))) return undefined;
      const inner =
        typeof value === "object"
          ? this.textOf(value, term, [...within, node])
          : value === undefined
            ? variable.name
            : itemName(value);
      // A lambda inside the expression could hide a variable of the site's.
      const isHidden = typeof value === "object" && findAll(node, isDeclaring(bindings.of, term.variables)).length > 0;
      if (inner === undefined || isHidden || text.length > MAX_LENGTH) return undefined;
      text += source.slice(at, startOf(use)) + inner;
      at = endOf(use);
    }
    return node.type === "Identifier" ? text || node.name : `(${text}${source.slice(at, endOf(node))})`;
  }
}

/** Whether a node is a function or a `var` that declares the name of one of these. */
const isDeclaring =
  (bindings: Map<Node, Binding>, variables: Set<Binding>) =>
  (node: Node): boolean => {
    const declared =
      node.type === "VariableDeclarator" ? [node.id] : node.type === "FunctionExpression" ? node.params : [];
    return declared.some((id) => [...variables].some(({ name }) => name === bindings.get(id)?.name));
  };
