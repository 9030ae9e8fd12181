/**
 * A page of 2.5 MB of Elm, from its request to `DOMContentLoaded`: with the tag and without, and the parts of that cost.
 * Code that is instrumented ahead of time shows the most that keeping the rewritten code for a reload could save.
 */
import { readFileSync } from "node:fs";
import { Instrumenter } from "../../js-bridge/node/instrument.ts";
import { workerPage } from "../support/morphir.js";
import { MORPHIR, TAG } from "../support/site.js";
import { interleave, median, ratios, spread, verdict } from "./figures.js";

const ROUNDS = 7;
const SCRIPT = "/cli/Morphir.Elm.CLI.js";

const loadTime = (page) =>
  page.evaluate(() => performance.getEntriesByType("navigation")[0].domContentLoadedEventStart);

export default async function ({ open, site }) {
  const source = readFileSync(MORPHIR + SCRIPT, "utf8");
  site.route("/instrumented.js", new Instrumenter({ verifiable: true }).instrument(source, "app").code);
  const visit = (html) => async () => {
    const page = await open(html);
    const first = await loadTime(page);
    const reloads = [];
    for (let i = 0; i < 3; i++) {
      await page.reload();
      await page.evaluate(() => window.ElmImpact?.ready);
      reloads.push(await loadTime(page));
    }
    await page.close();
    return { "A first load": first, "A reload": median(reloads) };
  };
  const { plain, ...others } = await interleave(
    {
      plain: visit(workerPage("")),
      "with the tag": visit(workerPage(TAG)),
      "with no probes": visit(workerPage(TAG.replace("src", 'data-include="None" src'))),
      "instrumented ahead of time": visit(workerPage(TAG).replace(`/morphir${SCRIPT}`, "/instrumented.js")),
      "with our script but nothing profiled": visit(workerPage(`<script>ElmImpact = {}</script>${TAG}`)),
    },
    ROUNDS,
  );
  for (const [load, target] of Object.entries({ "A first load": 1.5, "A reload": 1.2 })) {
    const without = plain.map((one) => one[load]);
    console.log(`${load}: ${median(without).toFixed(0)} ms plain`);
    for (const [title, visits] of Object.entries(others)) {
      const cost = ratios(
        visits.map((one) => one[load]),
        without,
      );
      console.log(`  ${title}: ${spread(cost, "×")}, ${verdict(median(cost), target)}`);
    }
  }
}
