/** A page of 2.5 MB of Elm, from its request to `DOMContentLoaded`, with the tag and without. */
import { TAG } from "../support/site.js";
import { workerPage } from "../support/morphir.js";
import { interleave, median, ratios, spread, verdict } from "./figures.js";

const ROUNDS = 7;

const loadTime = (page) =>
  page.evaluate(() => performance.getEntriesByType("navigation")[0].domContentLoadedEventStart);

export default async function ({ open }) {
  const visit = (tag) => async () => {
    const page = await open(workerPage(tag));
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
  const { plain, tagged } = await interleave({ plain: visit(""), tagged: visit(TAG) }, ROUNDS);
  for (const [load, target] of Object.entries({ "A first load": 1.5, "A reload": 1.2 })) {
    const [without, withTag] = [plain, tagged].map((visits) => visits.map((one) => one[load]));
    const cost = ratios(withTag, without);
    console.log(
      `${load}: ${median(without).toFixed(0)} ms plain, ${spread(cost, "×")}, ${verdict(median(cost), target)}`,
    );
  }
}
