/** Makes a fix's treatment from its recipe alone, as `node/source/patcher.ts` makes its patch. */
import type { Edit, Recipe } from "../../protocol/results.ts";
import { freeIn } from "../../rewrite/code/bindings.ts";
import { type CallSite, callSitesIn } from "../../rewrite/code/call-sites.ts";
import type { CompiledFile } from "../../rewrite/code/compiled-file.ts";
import { Deferrals } from "../../rewrite/code/deferral.ts";
import { handlerAround } from "../../rewrite/code/handlers.ts";
import { combined, type Treatment, UNTREATED } from "../run/treatment.ts";
import { ViewLibraries } from "../run/view-libraries.ts";
import { matchingChars } from "./chars.ts";
import { type Counts, deferring, deferringHandler, deferringItems } from "./defer.ts";
import { containing, droppingDraws, sharingSheets, withoutLazy } from "./draws.ts";
import { groupingRows } from "./group.ts";
import { omittingHidden } from "./hidden.ts";
import { indexing } from "./index-list.ts";
import { inputsOf } from "./inputs.ts";
import { keying } from "./keyed.ts";
import { consing, grouping, searchingConstant } from "./loops.ts";
import { parsingOnce } from "./parsers.ts";
import { propagating } from "./propagate.ts";
import { keepingEqual, lazyOn, remembering } from "./reuse.ts";
import { looping } from "./tail-call.ts";
import { unitingIntoFirst } from "./union.ts";

/** A Msg's name may hold a `|`, which a finding's id may not. */
export const asCallee = (message: string): string => message.replaceAll("|", "-");

export class Treatments {
  private readonly file: CompiledFile;
  private readonly nameOf: (msg: unknown) => string;
  private readonly libraries: ViewLibraries;
  private readonly deferrals: Deferrals;

  constructor(file: CompiledFile, nameOf: (msg: unknown) => string) {
    this.file = file;
    this.nameOf = nameOf;
    this.libraries = new ViewLibraries(file);
    this.deferrals = new Deferrals(file);
  }

  /** A treatment that defers a value tells `counts` how often it was used. */
  of(recipe: Recipe, counts?: Counts): Treatment {
    const { file, libraries, deferrals } = this;
    const at = (make: (site: CallSite, others: CallSite[]) => Treatment) => (): Treatment =>
      make(
        this.siteOf(recipe),
        recipe.others.map((other) => this.siteOf(other)),
      );
    const makers: Record<Edit, () => Treatment> = {
      none: () => UNTREATED,
      lazy: at((site) =>
        recipe.group
          ? groupingRows(file, libraries, site, recipe)
          : {
              ...lazyOn(site, inputsOf(file, site, recipe), (scope) => libraries.lazyOf(recipe.library, scope)),
              intends: { skipsFields: recipe.skipsFields },
            },
      ),
      unlazy: at(withoutLazy),
      keyed: at((site, others) => keying(file, site, others, recipe)),
      hoist: at((site) =>
        remembering([site], inputsOf(file, site, recipe), site.variables.length + site.perItem > 0 ? "step" : "always"),
      ),
      defer: at(({ unit, node }) => deferring(deferrals, unit, deferrals.around(unit, node)!, counts)),
      set: at((site) =>
        freeIn(site.unit.bindings, site.args[1]!).length > 0 ? indexing(site) : searchingConstant(site),
      ),
      remember: at((site, others) => remembering([site, ...others], inputsOf(file, site, recipe), "step")),
      keep: at((site) => remembering([site], inputsOf(file, site, recipe), "next-step")),
      "keep-equal": at(keepingEqual),
      "defer-part": at(({ unit, node }) => deferring(deferrals, unit, deferrals.partAround(unit, node)!, counts)),
      "defer-items": at((site, drops) => deferringItems(site, drops, counts)),
      index: at(indexing),
      "skip-draws": () => droppingDraws((msg) => asCallee(this.nameOf(msg)) === recipe.callee),
      "share-sheets": sharingSheets,
      union: at(unitingIntoFirst),
      "defer-handler": at(({ unit, node }) => deferringHandler(unit, handlerAround(file, unit, node)!, counts)),
      contain: at((site) => containing(site, recipe.height)),
      case: at(matchingChars),
      group: at(grouping),
      cons: at(consing),
      "tail-call": () => looping(file.ownDefinitions().get(recipe.holder)!),
      "omit-hidden": at((site) => omittingHidden(site, recipe.inputs)),
      "parse-once": () => parsingOnce(file, recipe.inputs),
      propagate: () => propagating(file.ownDefinitions().get(recipe.holder)!, recipe),
      batch: () => ({ ...UNTREATED, merges: true }),
    };
    return makers[recipe.edit]();
  }

  /** Of a fix that has a recipe for each of its parts. */
  ofAll(recipes: Recipe[]): Treatment {
    return combined(recipes.map((recipe) => this.of(recipe)));
  }

  private siteOf({ holder, callee, ordinal }: Pick<Recipe, "holder" | "callee" | "ordinal">): CallSite {
    const sites = callSitesIn(this.file, this.file.ownDefinitions().get(holder)!, holder);
    return sites.find((site) => site.callee === callee && site.ordinal === ordinal)!;
  }
}
