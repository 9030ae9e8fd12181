/** Turns a finding's recipe into a line of the source and, where the fix is mechanical, a patch that compiles. */
import type { Located, Patched, PatchTrouble } from "../../protocol/evidence.ts";
import type { SourceQuestion } from "../../protocol/hooks.ts";
import type { Edit, Recipe } from "../../protocol/results.ts";
import type { Listing } from "../../protocol/source.ts";
import { matchChar } from "./edits/chars.ts";
import { contain } from "./edits/contain.ts";
import { defer } from "./edits/defer.ts";
import { deferHandler } from "./edits/handler.ts";
import { omitHidden } from "./edits/hidden.ts";
import { hoist, useSet } from "./edits/hoist.ts";
import { makeKeyed } from "./edits/keyed.ts";
import { makeLazy, removeLazy } from "./edits/lazy.ts";
import { cons, group } from "./edits/loops.ts";
import { wrapperOf } from "./edits/new-view.ts";
import { propagate } from "./edits/propagate.ts";
import { makeTailCalls } from "./edits/tail-call.ts";
import { uniteIntoFirst } from "./edits/union.ts";
import { listingOf } from "./listing.ts";
import { findPlace, type Place } from "./place.ts";
import { NotMechanical, type Parse, required } from "./syntax.ts";
import { type Sources, Workspace } from "./workspace.ts";

/** Some return the recipe's inputs as the source names them. */
const EDITS: Partial<Record<Edit, (place: Place) => unknown>> = {
  lazy: makeLazy,
  unlazy: removeLazy,
  keyed: makeKeyed,
  hoist,
  defer,
  set: useSet,
  union: uniteIntoFirst,
  "defer-handler": deferHandler,
  contain,
  case: matchChar,
  group,
  cons,
  "tail-call": makeTailCalls,
  "omit-hidden": omitHidden,
  propagate,
};

/** Compiles the project with these texts in place of their modules' own. */
export type Compile = (texts: ReadonlyMap<string, string>) => Promise<PatchTrouble>;

interface Written {
  located: Located;
  patch: string;
  texts: Map<string, string>;
}

export class Patcher {
  private readonly sources: Sources;
  private readonly parse: Parse;
  /** By module, the text after the patches so far. */
  private patched = new Map<string, string>();

  /** Each patch applies on top of those that this has given before. No file is ever written. */
  constructor(sources: Sources, parse: Parse) {
    this.sources = sources;
    this.parse = parse;
  }

  async answer(question: SourceQuestion, compile: Compile): Promise<Located | Patched | Listing> {
    if ("patchOf" in question) return this.patch(question.patchOf, compile);
    return "module" in question
      ? this.inWorkspace((workspace) => listingOf(workspace, question))
      : this.locate(question);
  }

  locate(recipe: Recipe): Located {
    return this.write([recipe], false).located;
  }

  /** One patch for all the recipes. The first gives its place. */
  async patch(recipes: Recipe[], compile: Compile): Promise<Patched> {
    const sure = this.write(recipes, false);
    // A number that was whole at run time may be a `Float` in the source, where no annotation tells.
    const asFloat = (type: string): string => (type === "Int" ? "Float" : type);
    const withFloats = recipes.map((recipe) => ({
      ...recipe,
      keyType: asFloat(recipe.keyType),
      lifted: recipe.lifted.map((one) => ({ ...one, valueType: asFloat(one.valueType) })),
    }));
    const written = [this.write(recipes, true), sure, this.write(withFloats, false)].filter(({ patch }) => patch);
    const attempts = [...new Map(written.map((one) => [one.patch, one])).values()];
    for (const attempt of attempts) {
      const trouble = await compile(new Map([...this.patched, ...attempt.texts]));
      if (trouble === "patch-fails") continue;
      const { located, patch, texts } = trouble === "none" ? attempt : sure;
      this.patched = new Map([...this.patched, ...texts]);
      return { located, patch, trouble };
    }
    return { located: sure.located, patch: "", trouble: attempts.length > 0 ? "patch-fails" : "none" };
  }

  private write(recipes: Recipe[], isBold: boolean): Written {
    const located: Located = { file: "", line: 0, inputs: [], wrapper: "", isMechanical: false };
    const unwritten = { located, patch: "", texts: new Map<string, string>() };
    return this.inWorkspace((workspace) => {
      const first = findPlace(workspace, recipes[0]!);
      if (!first) return unwritten;
      Object.assign(located, { file: first.module.file, line: (first.head ?? first.holder).startPosition.row + 1 });
      try {
        let named: string[] = [];
        // Later calls of a function come first, so that each of the others is still the one that its recipe counts to.
        for (const recipe of recipes.toSorted((a, b) => b.ordinal - a.ordinal)) {
          workspace.reparse();
          const found = required(findPlace(workspace, recipe));
          const place = { ...found, head: required(!found.module.root.hasError && found.head), isBold };
          if (recipe === recipes[0] && recipe.edit === "lazy") located.wrapper = wrapperOf(place)?.name ?? "";
          const inputs = EDITS[recipe.edit]?.(place);
          if (recipe === recipes[0] && Array.isArray(inputs)) named = inputs as string[];
        }
        workspace.layOut();
        const { texts, patch } = workspace.result();
        return { located: { ...located, inputs: named, isMechanical: patch !== "" }, patch, texts };
      } catch (error) {
        if (error instanceof NotMechanical) return unwritten;
        throw error;
      }
    });
  }

  private inWorkspace<T>(use: (workspace: Workspace) => T): T {
    const workspace = new Workspace(this.sources, this.parse, this.patched);
    try {
      return use(workspace);
    } finally {
      workspace.close();
    }
  }
}
