/** Follows the variables of a call forward through the code, and gives the graph of what its result depends on. */
import type { Dependency } from "../../protocol/evidence.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { ancestorsOf, type Binding, contains } from "../../rewrite/code/bindings.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { callTaking } from "../../rewrite/code/calls.ts";
import type { CompiledFile } from "../../rewrite/code/compiled-file.ts";
import { fieldOf } from "../../rewrite/code/deferral.ts";
import {
  enter,
  fieldTakenOf,
  type Frame,
  namesItsFunction,
  parameterFor,
  routeTo,
  type Spot,
} from "../../rewrite/code/frames.ts";
import { parseElmName } from "../../rewrite/elm-names.ts";
import type { Node } from "../../rewrite/syntax.ts";
import type { Lift, Path } from "../fixes/inputs.ts";

/** How the values of a site's calls behaved. */
export interface Observer {
  /** The share of the calls in which it had been seen before. */
  sameOf(path: Path): number;
  isRecord(path: Path): boolean;
  /** Without this, nothing is lifted. */
  lifts?: {
    /** `"hopeless"` for a view, or for what costs much of the call: nothing that is made from it can be an input. */
    at(spot: Spot): Observed | "hopeless" | undefined;
    /** For a collection that is read only under a condition. */
    guarded(spot: Spot): Observed | undefined;
  };
}

/** A term that is mostly the same. */
export interface Observed {
  lift: Lift;
  same: number;
}

export interface Value extends Dependency {
  path?: Path;
  /** Every place that it is written in. */
  lifts: Lift[];
  /** Whether it, or one that all ways to it pass, could be an input. */
  isCovered: boolean;
}

/**
 * How an expression holds a value: as it is, under these fields of records or tuples that are written
 * out (the outermost last), or `"somehow"`. `"unpacked"` is as it is, after it has been taken out of those again.
 */
type Holding = "as-it-is" | "unpacked" | string[] | "somehow";

const RESULT = -1;
/** Fields deeper than this are not worth an argument of their own. */
const MAX_FIELDS = 3;
/** Each function on the way to a lifted value gets another signature. */
const MAX_ROUTE = 4;
const MAX_STEPS = 20_000;

/** A change reaches the result through nothing that could be an input. */
class Leak extends Error {}

export class DependencyGraph {
  readonly values: Value[] = [];
  /** Whether a record went into a function that the call does not name. */
  isIndirect = false;
  private readonly file: CompiledFile;
  private readonly site: CallSite;
  private readonly root: Frame;
  /** The expressions of the site's definition that the fix takes along. */
  private readonly code: Node[];
  private readonly observer: Observer;
  private readonly byKey = new Map<string, Value>();
  private readonly frames = new Map<Frame, Map<Node, Frame | undefined>>();
  private readonly visited = new Map<Frame | Binding, Map<Node | Binding, Set<string>>>();
  private steps = 0;

  constructor(file: CompiledFile, site: CallSite, root: Frame, code: Node[], observer: Observer) {
    this.file = file;
    this.site = site;
    this.root = root;
    this.code = code;
    this.observer = observer;
  }

  /** Returns false, and leaves the graph unfinished, as soon as it is sure that no inputs will do. */
  follow(variables: Binding[]): boolean {
    try {
      for (const variable of variables) {
        const source = this.valueOfPath({ variable, fields: [] });
        if (!this.isSteady(source)) this.flowToUses(this.root, variable, source, "as-it-is");
      }
      return true;
    } catch (error) {
      if (error instanceof Leak) return false;
      throw error;
    }
  }

  private isSteady(value: Value): boolean {
    if (value.same >= LIMITS.steadyShare) this.feed(value, undefined);
    return value.same >= LIMITS.steadyShare;
  }

  private feed(from: Value, to: Value | undefined): void {
    if (!to && !from.isCovered) throw new Leak();
    const index = to ? this.values.indexOf(to) : RESULT;
    if (from !== to && !from.feeds.includes(index)) from.feeds.push(index);
  }

  private valueFor(key: string, make: () => Pick<Value, "same" | "path">, from?: Value): Value {
    if (!this.byKey.has(key)) {
      const made = make();
      const isCovered = made.same > LIMITS.familiarShare || (from?.isCovered ?? false);
      const value = { ...made, isSource: !from, isLifted: !made.path, feeds: [], lifts: [], isCovered };
      this.values.push(value);
      this.byKey.set(key, value);
    }
    if (from) this.feed(from, this.byKey.get(key));
    return this.byKey.get(key)!;
  }

  private valueOfPath(path: Path, from?: Value): Value {
    const key = [this.site.variables.indexOf(path.variable), ...path.fields].join(".");
    return this.valueFor(key, () => ({ path, same: this.observer.sameOf(path) }), from);
  }

  private flowThrough(spot: Spot, { lift, same }: Observed, from: Value): void {
    const value = this.valueFor(lift.term.text, () => ({ same }), from);
    if (!value.lifts.some((one) => one.spot.frame === spot.frame && one.spot.node === spot.node))
      value.lifts.push(lift);
    if (!this.isSteady(value)) this.flow(spot, value, "somehow");
  }

  private isNew(owner: Frame | Binding, at: Node | Binding, from: Value, holding: Holding): boolean {
    const byPlace = this.visited.get(owner) ?? this.visited.set(owner, new Map()).get(owner)!;
    const seen = byPlace.get(at) ?? byPlace.set(at, new Set()).get(at)!;
    return seen.size < seen.add(`${this.values.indexOf(from)} ${String(holding)}`).size;
  }

  private isInCode(frame: Frame, node: Node): boolean {
    return frame !== this.root || this.code.some((one) => contains(one, node));
  }

  private flowToUses(frame: Frame, variable: Binding, from: Value, holding: Holding): void {
    // A function whose caller is not followed is looked at once, whoever calls it.
    if (frame !== this.root && !frame.entry && !this.isNew(variable, variable, from, holding)) return;
    for (const node of variable.uses) if (this.isInCode(frame, node)) this.flow({ frame, node }, from, holding);
  }

  private flow(spot: Spot, from: Value, holding: Holding): void {
    const { frame, node } = spot;
    const { bindings } = frame.unit;
    if (!this.isNew(frame, node, from, holding)) return;
    if (++this.steps > MAX_STEPS || (Array.isArray(holding) && holding.length > MAX_FIELDS))
      return this.feed(from, undefined);
    const parent = bindings.parentOf.get(node);
    // A tail call assigns its parameters.
    if (parent?.type === "AssignmentExpression" && parent.left === node) return;
    const target =
      parent?.type === "AssignmentExpression" ? parent.left : parent?.type === "VariableDeclarator" && parent.id;
    const alias = target && bindings.of.get(target);
    if (alias) return this.flowToUses(frame, alias, from, holding);

    const taken = fieldTakenOf(frame.unit, node);
    if (taken && Array.isArray(holding)) {
      const rest = holding.slice(0, -1);
      if (holding.at(-1) === taken.field) this.flow({ frame, node: taken.node }, from, rest.length ? rest : "unpacked");
      return;
    }
    const path = holding === "as-it-is" ? from.path : undefined;
    if (taken && path && path.fields.length < MAX_FIELDS && this.observer.isRecord(path)) {
      const field = this.valueOfPath({ ...path, fields: [...path.fields, taken.field] }, from);
      if (!this.isSteady(field)) this.flow({ frame, node: taken.node }, field, "as-it-is");
      return;
    }
    const guarded =
      !taken && typeof holding === "string" && holding !== "somehow" && this.observer.lifts?.guarded(spot);
    if (guarded && !from.isCovered) return this.flowThrough(spot, guarded, from);
    const slot = this.observer.lifts && parent && this.isInCode(frame, parent) ? fieldOf(parent, node) : undefined;
    if (slot) {
      const inner = typeof holding === "string" ? [] : holding;
      return this.flow({ frame, node: parent! }, from, holding === "somehow" ? holding : [...inner, slot]);
    }
    if (!this.flowIntoCall(spot, from, holding)) this.climb(frame, [...ancestorsOf(bindings, node)], from);
  }

  /** Returns whether it is an argument of a function that can be followed. */
  private flowIntoCall({ frame, node }: Spot, from: Value, holding: Holding): boolean {
    const taking = callTaking(frame.unit.bindings, node);
    const parameter = taking && parameterFor(this.file, frame, taking.call, taking.index);
    if (!parameter) return false;
    const call = { frame, node: taking.call.node };
    const entered = this.observer.lifts && this.frameFor(call);
    if (entered?.entry?.fn === parameter.fn) {
      this.flowToUses(entered, parameter.binding, from, holding);
      return true;
    }
    // Only fields can be followed from here on, so a call that gives a small value is better taken as a whole.
    const hasFields = holding === "as-it-is" && from.path !== undefined && this.observer.isRecord(from.path);
    const isOwn = this.file.isOwn(parseElmName(parameter.unit.declares[0] ?? ""));
    if (!hasFields || (this.observer.lifts && (!isOwn || typeof this.observed(call) === "object"))) return false;
    this.isIndirect ||= !namesItsFunction(this.file, frame.unit, taking.call);
    this.flowToUses({ unit: parameter.unit }, parameter.binding, from, holding);
    return true;
  }

  private frameFor(call: Spot): Frame | undefined {
    const known = this.frames.get(call.frame) ?? this.frames.set(call.frame, new Map()).get(call.frame)!;
    if (!known.has(call.node)) {
      const route = routeTo(call.frame);
      const isSighted = (call.frame === this.root || route.length > 0) && route.length < MAX_ROUTE;
      const frame = isSighted ? enter(this.file, this.site, call) : undefined;
      known.set(call.node, route.some(({ fn }) => fn === frame?.entry?.fn) ? undefined : frame);
    }
    return known.get(call.node);
  }

  private observed(spot: Spot): Observed | "hopeless" | undefined {
    return this.isInCode(spot.frame, spot.node) ? this.observer.lifts?.at(spot) : "hopeless";
  }

  /** Goes on from the first of these that is an expression with a value at the site, or else from the function's call. */
  private climb(frame: Frame, nodes: Node[], from: Value): void {
    if (!this.observer.lifts || (frame !== this.root && !frame.entry)) return this.feed(from, undefined);
    for (const node of nodes) {
      const { call, fn } = frame.entry ?? {};
      if (node === fn)
        return this.climb(call!.frame, [call!.node, ...ancestorsOf(call!.frame.unit.bindings, call!.node)], from);
      if (!node.type.endsWith("Expression")) continue;
      const observed = this.observed({ frame, node });
      if (observed === "hopeless") break;
      return observed ? this.flowThrough({ frame, node }, observed, from) : this.flow({ frame, node }, from, "somehow");
    }
    this.feed(from, undefined);
  }
}
