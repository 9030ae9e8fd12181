/** What no recording can show: whether the code lets a fix go wrong on inputs that nobody has tried. */
import type { Hazard } from "../../protocol/evidence.ts";
import type { Recipe } from "../../protocol/results.ts";
import { ancestorsOf, contains, freeIn } from "../../rewrite/code/bindings.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { callOf, lazyArity } from "../../rewrite/code/calls.ts";
import type { CompiledFile, Unit } from "../../rewrite/code/compiled-file.ts";
import { parseElmName } from "../../rewrite/elm-names.ts";
import { findAll, nameOf, type Node } from "../../rewrite/syntax.ts";
import { reachOf, textOf } from "./reach.ts";

/** These look for a library's functions by their names, and for `node "input"` and `property "value"` by their texts. */
const FIELD = /\$(input|textarea|select)\b(?!\$)|[Nn]ode(Name)?[(,]\s*'(input|textarea|select)'/;
const CONTROL = /\$Attributes\$(value|checked)\b|[Pp]roperty[(,]\s*'(value|checked)'/;
const FOCUSABLE = new RegExp(
  `${FIELD.source}|\\$(Html|Styled)\\$(button|a|summary|iframe)\\b|\\$Attributes\\$(tabindex|contenteditable)\\b|\\$Element\\$(link|newTabLink|Input\\$\\w+)\\b`,
);
/** `modBy 7` cannot crash, and `modBy size` can. */
const CRASHES = /\$Basics\$modBy\b(?![(,]\s*[1-9])|_Debug_todo|\$Debug\$/;

const TOTAL = new WeakMap<Unit, boolean>();

export class Hazards {
  private readonly file: CompiledFile;
  private readonly written = new Map<string, boolean>();

  constructor(file: CompiledFile) {
    this.file = file;
  }

  /** Of a fix that lets Elm skip a view, or that changes the kind of its node. */
  of(site: CallSite, { edit, library }: Recipe, skipsView: boolean): Hazard {
    if (skipsView && this.holds(site, FIELD) && this.holds(site, CONTROL)) return "controlled-field";
    const setsHover = (): boolean => ["forceHover", "noHover"].some((name) => this.file.nameEnding(`$Element$${name}`));
    const changesSheet = library === "elm-ui" && (edit === "unlazy" || (edit === "lazy" && lazyArity(site.head) === 0));
    if (changesSheet && setsHover() && this.holds(site, /\$Element\$mouseOver\b/)) return "hover-option";
    const changesKind = edit === "keyed" || edit === "unlazy" || (edit === "lazy" && lazyArity(site.head) === 0);
    return changesKind && this.sharesFocusWithBranch(site) ? "focus-in-branch" : "none";
  }

  canHoldFocus(site: CallSite): boolean {
    return this.holds(site, FOCUSABLE);
  }

  /** Whether any of the app's record updates sets a field of this name. */
  isWritten(field: string): boolean {
    const sets = (node: Node): boolean => {
      const { head, args = [] } = callOf(node) ?? {};
      const fields = nameOf(head) === "_Utils_update" && args[1]?.type === "ObjectExpression" ? args[1].properties : [];
      return fields.some((one) => one.type === "Property" && nameOf(one.key) === field);
    };
    const updates = (unit: Unit): boolean =>
      unit.text.includes("_Utils_update") && unit.text.includes(`${field}:`) && findAll(unit.root, sets).length > 0;
    if (!this.written.has(field)) this.written.set(field, [...this.file.ownDefinitions().values()].some(updates));
    return this.written.get(field)!;
  }

  /** Whether it is sure to end and cannot crash. Elm's own packages are taken to be, but for `modBy` and `Debug`. */
  isTotal(unit: Unit, node: Node): boolean {
    const code = codeOf(unit, node);
    if (expressionsOf(unit, node).some((one) => hasLocalLoop(unit, one)) || CRASHES.test(code)) return false;
    return [...reachOf(this.file, code)].every((one) => this.isTotalItself(one));
  }

  private isTotalItself(unit: Unit): boolean {
    if (!TOTAL.has(unit)) {
      const { text, declares } = unit;
      const body = text.slice(text.indexOf(declares[0]!) + declares[0]!.length);
      const isCore = parseElmName(declares[0] ?? "")?.package.startsWith("elm/") === true;
      TOTAL.set(
        unit,
        isCore || !(CRASHES.test(text) || reachOf(this.file, body).has(unit) || hasLocalLoop(unit, unit.root)),
      );
    }
    return TOTAL.get(unit)!;
  }

  private holds({ unit, node }: CallSite, pattern: RegExp): boolean {
    const code = codeOf(unit, node);
    return pattern.test(code) || [...reachOf(this.file, code)].some(({ text }) => pattern.test(text));
  }

  /** The app's definitions that write out something that can hold the focus, and that this code shows. */
  private focusMakersIn(unit: Unit, node: Node): Unit[] {
    const code = codeOf(unit, node);
    const own = [...reachOf(this.file, code)].filter(({ declares }) =>
      this.file.isOwn(parseElmName(declares[0] ?? "")),
    );
    return [...(FOCUSABLE.test(code) ? [unit] : []), ...own.filter(({ text }) => FOCUSABLE.test(text))];
  }

  /**
   * Whether another branch of an `if` or a `case` shows one of the same fields or buttons, but not through this call.
   * If the call is all that its function returns, the branches around that function's calls count too.
   */
  private sharesFocusWithBranch({ unit, node }: CallSite): boolean {
    const makers = this.focusMakersIn(unit, node);
    const places = new Map<Node, Unit>(makers.length > 0 ? [[node, unit]] : []);
    for (const [place, home] of places) {
      const shares = (branch: Node): boolean =>
        (place === node || !reachOf(this.file, textOf(home, branch)).has(unit)) &&
        this.focusMakersIn(home, branch).some((maker) => makers.includes(maker));
      if (otherBranches(home, place).some(shares)) return true;
      const name = home.declares[0]!;
      const isResult = home.bindings.parentOf.get(place)?.type === "ReturnStatement";
      for (const user of isResult ? this.file.ownDefinitions().values() : []) {
        const calls = user.text.includes(name) ? findAll(user.root, (one) => nameOf(callOf(one)?.head) === name) : [];
        for (const call of calls) places.set(call, user);
      }
    }
    return false;
  }
}

const otherBranches = ({ bindings }: Unit, node: Node): Node[] =>
  [...ancestorsOf(bindings, node)].flatMap((around) => {
    const branches = branchesOf(around);
    return branches.some((one) => contains(one, node)) ? branches.filter((one) => !contains(one, node)) : [];
  });

function branchesOf(node: Node): Node[] {
  if (node.type === "SwitchStatement") return node.cases;
  if (node.type !== "IfStatement" && node.type !== "ConditionalExpression") return [];
  return node.alternate ? [node.consequent, node.alternate] : [];
}

/** An expression, and the values of all the `let`s that it needs. */
function expressionsOf({ bindings }: Unit, node: Node): Node[] {
  const all = new Set([node]);
  for (const one of all) for (const { init } of freeIn(bindings, one)) if (init) all.add(init);
  return [...all];
}

const codeOf = (unit: Unit, node: Node): string =>
  expressionsOf(unit, node)
    .map((one) => textOf(unit, one))
    .join("\n");

/** A tail call, or a `let` function that names itself. */
function hasLocalLoop({ bindings }: Unit, within: Node): boolean {
  const isLoop = (node: Node): boolean => {
    const init = node.type === "Identifier" ? bindings.of.get(node)?.init : undefined;
    return node.type === "ContinueStatement" || (init !== undefined && contains(init, node));
  };
  return findAll(within, isLoop).length > 0;
}
