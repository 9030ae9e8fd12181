/** How deep recursion can go, with probes and without. Frames differ in size between V8's tiers, so each is held still. */
import { launchChromium } from "../support/browser.js";
import { appPage, TAG } from "../support/site.js";

const TIERS = {
  interpreted: "--js-flags=--no-opt --no-maglev --no-sparkplug",
  Maglev: "--js-flags=--no-concurrent-recompilation --no-opt",
  TurboFan: "--js-flags=--no-concurrent-recompilation --no-maglev",
  "the one, then the other": "--js-flags=--no-concurrent-recompilation",
};

const SHAPES = { run: "The smallest recursive function", runPointFree: "Through a point-free definition" };

async function deepest(port) {
  const survives = (depth) =>
    Promise.try(() => app.ports[port].send(depth)).then(
      () => true,
      () => false,
    );
  for (let i = 0; i < 300; i++) await survives(1000);
  let depth = 1000;
  for (let step = 1250; step >= 50; step /= 5) while (await survives(depth + step)) depth += step;
  return depth;
}

export default async function ({ site }) {
  for (const [tier, flags] of Object.entries(TIERS)) {
    const browser = await launchChromium([flags]);
    for (const [port, shape] of Object.entries(SHAPES)) {
      const depthWith = async (tag) => {
        const page = await site.open(browser, appPage("Deep", { tag }));
        return page.evaluate(deepest, port).finally(() => page.close());
      };
      const [plain, probed] = [await depthWith(""), await depthWith(TAG)];
      console.log(
        `${shape}, ${tier}: ${plain} calls deep plain, ${probed} with probes, which is ${Math.round((100 * probed) / plain)}%`,
      );
    }
    await browser.close();
  }
}
