/** How deep recursion can go, with probes and without: the deepest that a page's first call survives. */
import { appPage, TAG } from "../support/site.js";

async function deepest(open, tag) {
  let [low, high] = [1000, 40_000];
  while (high - low > 50) {
    const depth = (low + high) >> 1;
    const page = await open(appPage("Deep", { tag }));
    const survives = await page.evaluate(
      (given) =>
        Promise.try(() => app.ports.run.send(given)).then(
          () => true,
          () => false,
        ),
      depth,
    );
    [low, high] = survives ? [depth, high] : [low, depth];
    await page.close();
  }
  return low;
}

export default async function ({ open }) {
  const [plain, probed] = [await deepest(open, ""), await deepest(open, TAG)];
  console.log(
    `The smallest recursive function: ${plain} calls deep plain, ${probed} with probes, which is ${Math.round((100 * probed) / plain)}%`,
  );
}
