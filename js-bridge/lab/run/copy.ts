/** A copy of a program, without probes or effects, in which kept steps are run again. */
import { now } from "../../base/clock.ts";
import type { StepTimes } from "../../protocol/evidence.ts";
import type { AnyFunction, Scope } from "../../protocol/hooks.ts";
import type { Unit } from "../../rewrite/code/compiled-file.ts";
import { apply2, type ElmObject, isObject } from "../../agent/hooks/elm.ts";
import { TEST_RUNNER, withOwnTests } from "../../agent/hooks/test-runner.ts";
import type { Step } from "../../agent/steps/kept-steps.ts";
import type { Parts } from "../../agent/hooks/swap.ts";
import type { Behaviour } from "../compare/behaviour.ts";
import type { Linker } from "./linker.ts";
import type { Meter } from "./meter.ts";
import { Unsound } from "./pace.ts";
import { compareTrees, DIFF, plainKernel } from "./safe-virtual-dom.ts";
import { textsWith, together, type Treating, type Treatment } from "./treatment.ts";
import { ASK, openPartials } from "./partials.ts";
import { forceNew, type Thunk, type VirtualNode, walk } from "./virtual-dom.ts";

/** The copy's lazy nodes have this field, and the app's do not. */
const OWN_MARK = "copied";
const TIMED = "$$timed";
const HELPER = "$$fix";

export class Copy {
  readonly linker: Linker;
  readonly scope: Scope;
  /** The texts of the definitions that its fixes change. */
  readonly fixed = new Map<Unit, string>();
  private readonly fixes: Treatment[] = [];
  /** What its runs have cost so far: in work if it has a meter, and otherwise in milliseconds. */
  readonly spent: () => number;
  private readonly lazyViews = { cost: 0 };
  private readonly meter: Meter | undefined;

  constructor(linker: Linker, meter?: Meter) {
    this.linker = linker;
    this.meter = meter;
    const spent = (this.spent = meter?.read ?? now);
    const { file } = linker;
    const texts = new Map<Unit, string>([
      ...openPartials(file),
      ...(file.manifest.diffsInPatch ? plainKernel(file) : []),
    ]);
    for (const unit of file.declarers("_VirtualDom_thunk"))
      texts.set(
        unit,
        (texts.get(unit) ?? unit.text)
          .replace("$:", () => `${OWN_MARK}:true,$:`)
          .replace(/\bm: thunk\b/, () => `m:${TIMED}(thunk)`),
      );
    const timed = (make: () => unknown) => (): unknown => {
      const [start, view] = [spent(), make()];
      this.lazyViews.cost += spent() - start;
      return view;
    };
    const given = { [DIFF]: compareTrees, [TIMED]: timed, ...ASK, ...meter?.given };
    this.scope = linker.copy({ texts, given, finish: meter?.finish }).scope;
  }

  /** The same copy, each of whose versions has these fixes too. The definitions that they change are not watched. */
  withFixes(fixes: Treatment[]): Copy {
    const fixed = textsWith(...fixes.map((fix, i) => fix.splices(`${HELPER}${i}`)));
    return Object.assign(Object.create(this) as Copy, { fixes, fixed });
  }

  /** `name` is what the treatment's text knows its helper by. */
  treated(treatment: Treatment, name = HELPER): Treated {
    const treatings = [...this.fixes, treatment].map((one) => one.start(this.scope));
    const given = Object.fromEntries(
      treatings.map(({ helper }, i) => [i < this.fixes.length ? `${HELPER}${i}` : name, helper]),
    );
    const version = this.linker.link(this.scope, {
      texts: new Map([...this.fixed, ...textsWith(treatment.splices(name))]),
      given: { ...given, ...this.meter?.given },
      finish: this.meter?.finish,
    });
    const treating = together(treatings);
    const partsOf = (path: string): Parts =>
      treating.wrap(path === TEST_RUNNER ? withOwnTests(version.partsOf(path)) : version.partsOf(path));
    const { lazyViews, spent, fixes } = this;
    const { ownsModels } = this.linker;
    return { scope: version.scope, treating, partsOf, spent, lazyViews, ownsModels, hasFixes: fixes.length > 0 };
  }
}

export interface Treated {
  scope: Scope;
  treating: Treating;
  hasFixes: boolean;
  ownsModels: Linker["ownsModels"];
  partsOf: (path: string) => Parts;
  spent: Copy["spent"];
  /** What lazy views have cost so far. They run during the diff, but are no part of it. */
  lazyViews: { cost: number };
}

/** One kept step in one version. `prime` comes first, and after `check`, `run` can be called any number of times. */
export class Rerun {
  readonly step: Step;
  /** For a draw, the tree of the draw before it. */
  before: VirtualNode | undefined;
  /** What its latest run would do to the DOM. */
  patches: unknown;
  /** What all its runs have spent on diffing. */
  diffCost = 0;
  private readonly version: Treated;
  private readonly parts: Parts;
  private memory: unknown;

  constructor(version: Treated, step: Step) {
    this.version = version;
    this.step = step;
    this.parts = version.partsOf(step.path);
  }

  /** Leaves lazy views and remembered results as the step before left them. For an update that is `earlier`, if any. */
  prime(earlier?: Step): void {
    const { step } = this;
    this.memory = this.version.treating.beginStep?.(undefined);
    if (step.kind === "draw" && step.previous) this.before = forced(this.treeOf(step.previous.model), this.version);
    // A fix that is in force has had the steps before this one to fill its memory.
    else if (earlier ?? this.version.hasFixes) this.outputOf(earlier ?? step);
  }

  /** Diffing writes into lazy nodes, so it must never meet one of the app's. Returns the step's output. */
  check(): unknown {
    this.version.treating.beginStep?.(this.memory);
    return this.step.kind === "draw" ? forced(this.treeOf(this.step.model), this.version) : this.outputOf(this.step);
  }

  /** Does what Elm would, up to the patches, which are not applied. */
  run(): unknown {
    this.version.treating.beginStep?.(this.memory);
    if (this.step.kind !== "draw") return this.outputOf(this.step);
    const tree = this.treeOf(this.step.model);
    const { scope, lazyViews, spent } = this.version;
    const start = spent() - lazyViews.cost;
    this.patches = this.before && (scope["_VirtualDom_diff"] as AnyFunction)(this.before, tree);
    forceNew(tree);
    this.diffCost += spent() - lazyViews.cost - start;
    return tree;
  }

  /** Runs it once, for the comparator, and tells what that run cost. */
  behaviour(): Behaviour & { cost: StepTimes } {
    const { spent, ownsModels } = this.version;
    if (this.step.kind === "draw" && !ownsModels) this.check();
    const [start, diffedBefore, output] = [spent(), this.diffCost, this.run()];
    const diff = this.diffCost - diffedBefore;
    const cost = { elm: spent() - start - diff, diff, patch: 0, layout: 0 };
    if (this.step.kind === "draw") return { before: this.before, after: output as VirtualNode, cost };
    const { a: model, b: commands } = (output ?? {}) as ElmObject;
    return { model, commands, subscriptions: commands && this.parts.subscriptions?.(model), cost };
  }

  private outputOf(step: Step): unknown {
    if (step.kind === "update") return apply2(this.parts.update, step.msg, step.model);
    return step.kind === "init" ? this.parts.init?.(step.flags) : undefined;
  }

  private treeOf(model: unknown): VirtualNode {
    const result = this.parts.view!(model) as ElmObject;
    if ("$" in result) return result as VirtualNode;
    // A document is a record of a title and a list.
    const { _VirtualDom_node: node, _List_Nil: nil } = this.version.scope;
    return apply2(
      (node as AnyFunction)("body") as AnyFunction,
      nil,
      Object.values(result).find(isObject),
    ) as VirtualNode;
  }
}

function forced(tree: VirtualNode, { ownsModels }: Treated): VirtualNode {
  walk(
    tree,
    () => undefined,
    (thunk: Thunk) => {
      if (ownsModels || OWN_MARK in thunk) return;
      throw new Unsound(
        "The model holds lazy Html, or a function that makes it, and drawing it again would touch the app's caches. Save a tape, and use `elm-impact play -o`.",
      );
    },
  );
  return tree;
}
