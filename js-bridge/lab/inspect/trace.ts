/** Notes the calls that watched code makes in one run: their inputs, results, callers and work. */
import type { ElmFunction } from "../../protocol/hooks.ts";
import type { CallSite, Literal } from "../../rewrite/code/call-sites.ts";
import { lazyArity } from "../../rewrite/code/calls.ts";
import { applyAll, curry, isObject } from "../../agent/hooks/elm.ts";
import type { CallWatcher, Instrumenter } from "../run/instrumenter.ts";

/** A site's later calls are only counted, and are taken to be like these. */
const MAX_CALLS_OF_SITE = 4000;
const MAX_CALLS = 250_000;

export interface NotedCall {
  site: CallSite;
  parent: NotedCall | undefined;
  /** The values of `site.variables`. */
  variables: unknown[];
  /** With the item that `List.map` added, if it did. */
  args: unknown[];
  result: unknown;
  work: number;
  /** That of the lazy views in its result, which ran after it had returned. */
  later: number;
  /** For a search through many calls, where a `Map` of them would take most of the time. See `newMarks`. */
  mark: number;
}

export interface SiteCalls {
  calls: NotedCall[];
  /** Including those that were not noted. */
  count: number;
  /** For a `lazy` site, the times that its view really ran. The first argument is the view. */
  bodies: NotedCall[];
}

export interface Trace {
  sites: Map<CallSite, SiteCalls>;
  work: number;
  output: unknown;
}

export class Tracer implements CallWatcher {
  private readonly sites: CallSite[];
  private readonly literals: Literal[];
  /** What first gave each object or function, in any run. */
  readonly origins = new WeakMap<object, NotedCall | Literal>();
  readonly spent: () => number;
  private readonly lazies: unknown[] = [];
  private bySite: (SiteCalls | undefined)[] = [];
  private top: NotedCall | undefined;
  /** How things stood when each running call began. A lazy view's parent is not its `top`. */
  private running: { top: NotedCall | undefined; start: number }[] = [];
  private noted = MAX_CALLS;
  private marks = 0;

  /** `spent` is that of a copy that counts its work. */
  constructor({ sites, literals }: Instrumenter, spent: () => number) {
    this.sites = sites;
    this.literals = literals;
    this.spent = spent;
  }

  trace(run: () => unknown): Trace {
    this.bySite = [];
    this.top = undefined;
    this.running = [];
    this.noted = 0;
    const start = this.spent();
    try {
      const output = run();
      return {
        sites: new Map(this.bySite.flatMap((calls, i) => (calls ? [[this.sites[i]!, calls] as const] : []))),
        work: this.spent() - start,
        output,
      };
    } finally {
      this.bySite = [];
      this.noted = MAX_CALLS;
    }
  }

  /** Two marks that no call has yet. */
  newMarks(): [number, number] {
    return [++this.marks, ++this.marks];
  }

  siteThatMade(value: object | undefined): CallSite | undefined {
    const origin = value && this.origins.get(value);
    return origin && "site" in origin ? origin.site : undefined;
  }

  enter(site: number, variables: unknown[]): unknown {
    // Each item makes a call of its own. This one only collects the arguments that they share.
    if (this.sites[site]!.perItem > 0)
      return [
        site,
        (this.top = {
          site: this.sites[site]!,
          parent: this.top,
          variables,
          args: [],
          result: undefined,
          work: 0,
          later: 0,
          mark: 0,
        }),
      ];
    return this.begin(site, "calls", variables, [], this.top);
  }

  argument<T>(site: number, value: T): T {
    const { top } = this;
    if (top && top.site === this.sites[site] && top.args.length < top.site.args.length) top.args.push(value);
    return value;
  }

  leave<T>(entered: unknown, result: T): T {
    const call = entered as NotedCall | undefined;
    if (!call) return result;
    const { top, start } = this.running.pop()!;
    call.work = this.spent() - start;
    call.result = result;
    this.top = top;
    this.noteOrigin(result, call);
    return result;
  }

  perItem(entered: unknown, fn: unknown): unknown {
    const [site, { parent, variables, args }] = entered as [number, NotedCall];
    this.top = parent;
    return curry(this.sites[site]!.perItem, (...item) =>
      this.leave(this.begin(site, "calls", variables, [...args, ...item], this.top), applyAll(fn as ElmFunction, item)),
    );
  }

  /** A view always gets the same wrapper, so the lazy node hits and misses just as it would. */
  lazy(site: number, lazy: unknown): unknown {
    if (this.lazies[site]) return this.lazies[site];
    const arity = lazyArity(this.sites[site]!.head);
    const wrappers = new WeakMap<object, unknown>();
    const wrap = (view: ElmFunction): unknown =>
      curry(arity, (...args) => {
        const body = this.begin(site, "bodies", [], [view, ...args], this.bySite[site]?.calls.at(-1));
        const result = this.leave(body, applyAll(view, args));
        // A caller that is still running has no result yet, and counts this work itself.
        for (let at = body?.parent?.parent; at; at = at.parent) if (at.result !== undefined) at.later += body!.work;
        return result;
      });
    return (this.lazies[site] = curry(arity + 1, (view, ...args) => {
      if (!wrappers.has(view as object)) wrappers.set(view as object, wrap(view as ElmFunction));
      return applyAll(lazy as ElmFunction, [wrappers.get(view as object), ...args]);
    }));
  }

  made<T>(literal: number, value: T): T {
    if (this.top || this.noted < MAX_CALLS) this.noteOrigin(value, this.literals[literal]!);
    return value;
  }

  private begin(
    site: number,
    list: "calls" | "bodies",
    variables: unknown[],
    args: unknown[],
    parent: NotedCall | undefined,
  ): NotedCall | undefined {
    const own = (this.bySite[site] ??= { calls: [], count: 0, bodies: [] });
    if (list === "calls") own.count++;
    if (own[list].length >= MAX_CALLS_OF_SITE || this.noted >= MAX_CALLS) return undefined;
    this.noted++;
    const call = { site: this.sites[site]!, parent, variables, args, result: undefined, work: 0, later: 0, mark: 0 };
    own[list].push(call);
    this.running.push({ top: this.top, start: this.spent() });
    return (this.top = call);
  }

  private noteOrigin(value: unknown, origin: NotedCall | Literal): void {
    if ((isObject(value) || typeof value === "function") && !this.origins.has(value)) this.origins.set(value, origin);
  }
}
