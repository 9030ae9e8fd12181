/** A copy of a program, without probes or effects, in which one function can be made to cost nothing. */
import { evaluateCopy } from "../evaluate.ts";
import { fromBase64 } from "../../base/bytes.ts";
import {
  type AnyFunction,
  apply2,
  curry,
  type ElmFunction,
  type ElmObject,
  isObject,
  programsOf,
} from "../hooks/elm.ts";
import { SiteKind } from "../../protocol/ring.ts";
import { Edits } from "../../rewrite/edits.ts";
import type { ElmFile } from "../../protocol/hooks.ts";
import type { Step } from "./kept-steps.ts";
import { forceThunks, type Thunk } from "./virtual-dom.ts";

/** The experiment would not measure what it claims to. */
export class Unsound extends Error {
  override name = "ElmImpactUnsound";
}

interface Parts {
  update: ElmFunction;
  view: ElmFunction;
  diff: AnyFunction;
  body: (children: unknown) => unknown;
}

/** A step that can be run again, with the results that the function gave in it. */
export interface Rerun {
  readonly results: unknown[];
  /** `skipped` is the share of the calls that get their result handed back. `phase` shifts which ones. */
  run: (skipped: number, phase: number) => void;
}

export class Copy {
  /** Whether a lambda or `let` function written in the target ran after the target had returned. */
  escaped = false;

  private readonly exports;
  private readonly thunks = new WeakSet<object>();
  private newThunks: Thunk[] | undefined;
  private results: unknown[] = [];
  private recording = false;
  private depth = 0;
  private call = 0;
  private skipped = 0;
  private credit = 0;

  /** A `watchful` copy looks for closures that escape, and is too slow to be timed. */
  constructor(file: ElmFile, target: string, watchful: boolean) {
    this.exports = evaluateCopy(codeOf(file, target, watchful), () => ({
      target: (arity: number, fn: unknown) => this.intercept(arity, fn),
      inner: (fn: ElmFunction) => this.watch(fn),
      thunk: (make: (refs: unknown[], body: () => unknown) => Thunk) => (refs: unknown[], body: () => unknown) => {
        const thunk = make(refs, watchful ? () => this.checked(body()) : body);
        if (watchful) this.thunks.add(thunk);
        this.newThunks?.push(thunk);
        return thunk;
      },
    }));
    if (!watchful) this.checked = (node) => node;
  }

  /** Runs a step once, keeping the target's results. */
  prepare(step: Step): Rerun {
    const module = programsOf(this.exports).find(({ path }) => path === step.path)?.module;
    if (!module) throw new Unsound("The program was started in a way that cannot be copied.");
    const work = this.workOf((module["init"] as AnyFunction)() as Parts, step);

    const results: unknown[] = (this.results = []);
    const thunks: Thunk[] = (this.newThunks = []);
    this.recording = true;
    this.begin(0, 0);
    work();
    this.recording = false;
    this.newThunks = undefined;

    return {
      results,
      run: (skipped, phase) => {
        // A result that is handed back may hold lazy nodes, whose work is not the target's.
        for (const thunk of thunks) thunk.k = undefined;
        this.results = results;
        this.begin(skipped, phase);
        work();
        if (this.call !== results.length) {
          throw new Unsound(
            "Handing back its results changes which lazy views run, so the two runs differ in more than its speed.",
          );
        }
      },
    };
  }

  private workOf({ update, view, diff, body }: Parts, step: Step): () => void {
    if (step.kind === "update") return () => void apply2(update, step.message, step.model);
    const nodeOf = (model: unknown): unknown => {
      const shown = view(model) as ElmObject;
      // A document is a record of a title and a list.
      return this.checked("$" in shown ? shown : body(Object.values(shown).find(isObject)));
    };
    this.begin(0, 0);
    const before = nodeOf(step.previous);
    forceThunks(before);
    return () => void diff(before, nodeOf(step.model));
  }

  /** Diffing writes into lazy nodes, so it must never meet one of the app's. */
  private checked = (node: unknown): unknown => {
    forceThunks(node, (thunk) => {
      if (this.thunks.has(thunk)) return false;
      throw new Unsound(
        "The model holds lazy Html, or a function that makes it, and drawing it again would touch the app's caches.",
      );
    });
    return node;
  };

  private begin(skipped: number, phase: number): void {
    this.depth = this.call = 0;
    this.skipped = skipped;
    this.credit = phase;
  }

  private intercept(arity: number, value: unknown): unknown {
    if (typeof value !== "function") return value;
    const fn = value as ElmFunction;
    const around =
      (run: AnyFunction): AnyFunction =>
      (...args) => {
        if (this.depth > 0) return run(...args);
        const call = this.call++;
        if ((this.credit += this.skipped) >= 1) {
          this.credit -= 1;
          if (call < this.results.length) return this.results[call];
        }
        this.depth++;
        const result = run(...args);
        this.depth--;
        if (this.recording) this.results.push(result);
        return result;
      };
    if (fn.f && typeof fn.a === "number") return curry(fn.a, around(fn.f));
    const awaiting = (partial: ElmFunction, missing: number): ElmFunction =>
      missing > 1 ? (argument) => awaiting(partial(argument) as ElmFunction, missing - 1) : around(partial);
    return awaiting(fn, arity);
  }

  private watch(fn: ElmFunction): ElmFunction {
    const around =
      (run: AnyFunction): AnyFunction =>
      (...args) => {
        if (this.depth === 0 && this.recording) this.escaped = true;
        return run(...args);
      };
    return fn.f && typeof fn.a === "number" ? curry(fn.a, around(fn.f)) : around(fn);
  }
}

/** The program's own code, whose `init` returns its parts instead of starting it. */
function codeOf({ manifest, source: plain, packedSource }: ElmFile, target: string, watchful: boolean): string {
  const source =
    packedSource === undefined ? plain : new TextDecoder("utf-8", { ignoreBOM: true }).decode(fromBase64(packedSource));
  if (source === undefined)
    throw new Unsound("A file from `elm-impact instrument` does not carry the source that an experiment needs.");
  if (manifest.programKinds.length === 0)
    throw new Unsound(
      "elm-optimize-level-2 has made the calls direct, so no function can be replaced. Verify a build without it.",
    );
  const { start, end } = manifest.body;
  const edits = new Edits();
  for (const { at, update, view } of manifest.programKinds) {
    const drawing = view ? `,view:${view},diff:_VirtualDom_diff,body:_VirtualDom_node("body")(_List_Nil)` : "";
    edits.insert(at, `return {update:${update}${drawing}};`);
  }
  for (const site of manifest.sites) {
    const isInner = site.owner === target || (site.owner !== undefined && `${site.name}.`.startsWith(`${target}.`));
    if (site.name === target && site.role !== SiteKind.Lambda)
      edits.wrapRange(site.start, site.end, `$$.target(${site.arity},`, ")");
    else if (watchful && isInner) edits.wrapRange(site.start, site.end, "$$.inner(", ")");
  }
  const thunk = source.indexOf("function _VirtualDom_thunk(", start);
  if (thunk >= 0 && thunk < end) edits.insert(thunk, "_VirtualDom_thunk=$$.thunk(_VirtualDom_thunk);");
  // The copy is no module, and has no hot reloading to reach.
  const body = edits.apply(source, start, end).replaceAll("import.meta", "({})");
  const exports = source.slice(manifest.exports.start, manifest.exports.end);
  return `(function($$){return function(scope){"use strict";${body}\n;scope.Elm=${exports}}})`;
}
