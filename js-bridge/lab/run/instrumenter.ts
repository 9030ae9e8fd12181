/** Writes the code by which a version of the copy tells the lab what it does. It only ever wraps an expression. */
import { curry, isDirect } from "../../agent/hooks/elm.ts";
import type { AnyFunction, ElmFunction } from "../../protocol/hooks.ts";
import type { ProbeSite } from "../../protocol/manifest.ts";
import { SiteKind } from "../../protocol/ring.ts";
import { type CallSite, callSitesIn, type Literal, literalsIn } from "../../rewrite/code/call-sites.ts";
import { lazyArity } from "../../rewrite/code/calls.ts";
import type { CompiledFile, Unit } from "../../rewrite/code/compiled-file.ts";
import { Edits } from "../../rewrite/edits.ts";
import { endOf, type Node, startOf } from "../../rewrite/syntax.ts";
import type { Copy } from "./copy.ts";
import { type Splice, type Treatment, wholeOf } from "./treatment.ts";

/** Is told of a definition's calls and of the values that it writes out, by their places in `sites` and `literals`. */
export interface CallWatcher {
  enter(site: number, variables: unknown[]): unknown;
  argument<T>(site: number, value: T): T;
  leave<T>(entered: unknown, result: T): T;
  /** Wraps the function that `List.map` is given, right after its arguments have been worked out. */
  perItem(entered: unknown, fn: unknown): unknown;
  /** Wraps the `lazy` function that a site calls. */
  lazy(site: number, lazy: unknown): unknown;
  made<T>(literal: number, value: T): T;
}

/** Given a function's place in `functions` and its body, returns what to run in its place once it has all its arguments. */
export type FunctionWatcher = (index: number, body: AnyFunction) => AnyFunction;

/** `helper.method(first, <what is there>)` */
interface Wrapper {
  start: number;
  end: number;
  opening: (helper: string) => string;
}

export class Instrumenter {
  readonly functions: ProbeSite[] = [];
  readonly sites: CallSite[] = [];
  readonly literals: Literal[] = [];
  private readonly file: CompiledFile;
  private readonly fixed: Map<Unit, string>;
  private readonly wrappers = new Map<Unit, Wrapper[]>();

  constructor({ linker, fixed }: Copy) {
    this.file = linker.file;
    this.fixed = fixed;
  }

  /** Watches the calls in those of these definitions that are the app's own. */
  static *ofCalls(copy: Copy, names: string[]): Generator<void, Instrumenter> {
    const [own, instrumenter] = [copy.linker.file.ownDefinitions(), new Instrumenter(copy)];
    for (const name of names.filter((one) => own.has(one))) {
      instrumenter.watchCalls(own.get(name)!, name);
      yield;
    }
    return instrumenter;
  }

  /** The manifest has its place, so nothing is parsed. Of a definition that a fix has changed, only the whole can be found. */
  watchFunction(site: ProbeSite): void {
    const unit = this.file.unitAt(site.start);
    if (this.fixed.has(unit) && site.role !== SiteKind.Definition) return;
    const index = this.functions.push(site) - 1;
    const end = site.end + (this.fixed.get(unit) ?? unit.text).length - unit.text.length;
    this.wrap(unit, site.start - unit.start, end - unit.start, (helper) => `${helper}.function(${index},`);
  }

  watchCalls(unit: Unit, holder: string): void {
    if (this.fixed.has(unit)) return;
    const wrap = (node: Node, method: keyof CallWatcher, first: (helper: string) => string | number): void =>
      this.wrap(unit, startOf(node), endOf(node), (helper) => `${helper}.${method}(${first(helper)},`);
    for (const literal of literalsIn(this.file, unit, holder)) {
      const index = this.literals.push(literal) - 1;
      wrap(literal.node, "made", () => index);
    }
    const sites = callSitesIn(this.file, unit, holder);
    const first = this.sites.length;
    this.sites.push(...sites);
    sites.forEach(({ head, node, perItem, variables }, i) => {
      const names = variables.map(({ name }) => name).join();
      if (lazyArity(head) > 0) wrap(head, "lazy", () => first + i);
      wrap(node, perItem > 0 ? "perItem" : "leave", (helper) => `${helper}.enter(${first + i},[${names}])`);
    });
    sites.forEach(({ args }, i) => args.forEach((node) => wrap(node, "argument", () => first + i)));
  }

  tellingOfCalls(watcher: CallWatcher): Treatment {
    return { splices: (helper) => this.splices(helper), start: () => ({ helper: watcher }) };
  }

  /** Without a watcher the same definitions are evaluated again, but run as they are. */
  tellingOfFunctions(watcher?: FunctionWatcher): Treatment {
    const wrapped = (index: number, value: unknown): unknown =>
      watcher && typeof value === "function"
        ? withBody(value as ElmFunction, this.functions[index]!.arity, (body) => watcher(index, body))
        : value;
    return { splices: (helper) => this.splices(helper), start: () => ({ helper: { function: wrapped } }) };
  }

  private wrap(unit: Unit, start: number, end: number, opening: Wrapper["opening"]): void {
    if (!this.wrappers.has(unit)) this.wrappers.set(unit, []);
    this.wrappers.get(unit)!.push({ start, end, opening });
  }

  private splices(helper: string): Splice[] {
    const splices: Splice[] = [];
    for (const [unit, wrappers] of this.wrappers) {
      const edits = new Edits();
      // Outer ones must come first. Of two around one expression, the later goes outside.
      for (const { start, end, opening } of wrappers.toReversed().sort((a, b) => a.start - b.start || b.end - a.end))
        edits.wrapRange(start, end, ` ${opening(helper)}`, ")");
      splices.push(wholeOf(unit, edits.apply(this.fixed.get(unit) ?? unit.text)));
    }
    return splices;
  }
}

/** The same function with another body. A curried one has its body only after `arity` arguments. */
function withBody(fn: ElmFunction, arity: number, change: (body: AnyFunction) => AnyFunction): ElmFunction {
  if (fn.f && typeof fn.a === "number") return curry(fn.a, change(fn.f));
  if (isDirect(fn)) return curry(fn.length, change(fn));
  return arity > 1 ? (argument) => withBody(fn(argument) as ElmFunction, arity - 1, change) : change(fn);
}
