/** Turns a finding's recipe into a line of the source and, where the fix is mechanical, a patch. */
import type { Located } from "../../protocol/evidence.ts";
import type { Edit, Recipe } from "../../protocol/results.ts";
import type { Listing, ListingRequest } from "../../protocol/source.ts";
import { defer } from "./edits/defer.ts";
import { hoist, useSet } from "./edits/hoist.ts";
import { makeKeyed } from "./edits/keyed.ts";
import { makeLazy, removeLazy } from "./edits/lazy.ts";
import { listingOf } from "./listing.ts";
import { findPlace, type Place } from "./place.ts";
import { NotMechanical, type Parse } from "./syntax.ts";
import { type Sources, Workspace } from "./workspace.ts";

/** Some return the recipe's inputs as the source names them. */
const EDITS: Record<Edit, (place: Place) => unknown> = {
  none: () => undefined,
  lazy: makeLazy,
  unlazy: removeLazy,
  keyed: makeKeyed,
  hoist,
  defer,
  set: useSet,
};

export class Patcher {
  private readonly sources: Sources;
  private readonly parse: Parse;
  /** By file, the text after the patches so far. */
  private readonly patched = new Map<string, string>();

  /** Each patch applies on top of those that this has made before. No file is ever written. */
  constructor(sources: Sources, parse: Parse) {
    this.sources = sources;
    this.parse = parse;
  }

  answer(question: Recipe | ListingRequest): Located | Listing {
    if (!("module" in question)) return this.locate(question);
    const workspace = new Workspace(this.sources, this.parse, this.patched);
    try {
      return listingOf(workspace, question);
    } finally {
      workspace.close();
    }
  }

  locate(recipe: Recipe): Located {
    const located: Located = { file: "", line: 0, patch: "", inputs: [] };
    const workspace = new Workspace(this.sources, this.parse, this.patched);
    try {
      const place = findPlace(workspace, recipe);
      if (!place) return located;
      const { module, holder, head } = place;
      Object.assign(located, { file: module.file, line: (head ?? holder).startPosition.row + 1 });
      if (!head || module.root.hasError) return located;
      const inputs = EDITS[recipe.edit]({ ...place, head });
      const { files, patch } = workspace.result();
      for (const [file, text] of files) this.patched.set(file, text);
      return { ...located, patch, inputs: Array.isArray(inputs) ? (inputs as string[]) : [] };
    } catch (error) {
      if (error instanceof NotMechanical) return located;
      throw error;
    } finally {
      workspace.close();
    }
  }
}
