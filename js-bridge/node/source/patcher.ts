/** Turns a finding's recipe into a line of the source and, where the fix is mechanical, a patch that compiles. */
import type { Located, Patched, PatchTrouble } from "../../protocol/evidence.ts";
import type { SourceQuestion } from "../../protocol/hooks.ts";
import type { Edit, Recipe } from "../../protocol/results.ts";
import type { Listing } from "../../protocol/source.ts";
import { defer } from "./edits/defer.ts";
import { hoist, useSet } from "./edits/hoist.ts";
import { makeKeyed } from "./edits/keyed.ts";
import { makeLazy, removeLazy, wrapperOf } from "./edits/lazy.ts";
import { uniteIntoFirst } from "./edits/union.ts";
import { listingOf } from "./listing.ts";
import { findPlace, type Place } from "./place.ts";
import { NotMechanical, type Parse } from "./syntax.ts";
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
    return this.write(recipe).located;
  }

  async patch(recipe: Recipe, compile: Compile): Promise<Patched> {
    const first = this.write(recipe);
    // A key that was a whole number at run time may be a `Float` in the source, where no annotation tells.
    const second = recipe.keyType === "Int" ? this.write({ ...recipe, keyType: "Float" }) : first;
    const attempts = [first, ...(second.patch === first.patch ? [] : [second])].filter(({ patch }) => patch);
    for (const { located, patch, texts } of attempts) {
      const all = new Map([...this.patched, ...texts]);
      const trouble = await compile(all);
      if (trouble === "patch-fails") continue;
      this.patched = all;
      return { located, patch, trouble };
    }
    return { located: first.located, patch: "", trouble: attempts.length > 0 ? "patch-fails" : "none" };
  }

  private write(recipe: Recipe): Written {
    const located: Located = { file: "", line: 0, inputs: [], wrapper: "", isMechanical: false };
    const unwritten = { located, patch: "", texts: new Map<string, string>() };
    return this.inWorkspace((workspace) => {
      const place = findPlace(workspace, recipe);
      if (!place) return unwritten;
      const { module, holder, head } = place;
      Object.assign(located, { file: module.file, line: (head ?? holder).startPosition.row + 1 });
      if (!head || module.root.hasError) return unwritten;
      try {
        if (recipe.edit === "lazy") located.wrapper = wrapperOf({ ...place, head })?.name ?? "";
        const inputs = EDITS[recipe.edit]?.({ ...place, head });
        const { texts, patch } = workspace.result();
        const named = Array.isArray(inputs) ? (inputs as string[]) : [];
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
