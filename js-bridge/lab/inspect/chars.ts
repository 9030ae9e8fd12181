/** Comparisons of `Char`s, which a dev build boxes. */
import type { BoxedChars } from "../../protocol/evidence.ts";
import type { TracedSteps } from "./traced-steps.ts";

export function gatherChars(traced: TracedSteps, chars: BoxedChars[]): void {
  for (const site of traced.costly) {
    const removes = traced.callsOf(site);
    if (site.callee !== "(==)" || !removes.every(({ args }) => args[0] instanceof String)) continue;
    const recipe = traced.recipeFor(site, { edit: "case" });
    const candidate = traced.candidate(site.holder, recipe, traced.runsOf([site]), { removes });
    chars.push({ candidate, calls: traced.countOf(site) });
  }
}
