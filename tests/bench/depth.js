/** How deep recursion can go, with probes and without. Frames differ in size between V8's tiers, so each is held still. */
import { launchChromium } from "../support/browser.js";
import { appPage, TAG } from "../support/site.js";

const TIERS = {
  interpreted: "--js-flags=--no-opt --no-maglev --no-sparkplug",
  Maglev: "--js-flags=--no-concurrent-recompilation --no-opt",
  TurboFan: "--js-flags=--no-concurrent-recompilation --no-maglev",
  "the one, then the other": "--js-flags=--no-concurrent-recompilation",
};

async function deepest() {
  const survives = (depth) =>
    Promise.try(() => app.ports.run.send(depth)).then(
      () => true,
      () => false,
    );
  for (let i = 0; i < 300; i++) await survives(1000);
  let depth = 1000;
  while (await survives(depth + 50)) depth += 50;
  return depth;
}

export default async function ({ site }) {
  for (const [tier, flags] of Object.entries(TIERS)) {
    const browser = await launchChromium([flags]);
    const depthWith = async (tag) => (await site.open(browser, appPage("Deep", { tag }))).evaluate(deepest);
    const [plain, probed] = [await depthWith(""), await depthWith(TAG)];
    await browser.close();
    console.log(
      `The smallest recursive function, ${tier}: ${plain} calls deep plain, ${probed} with probes, which is ${Math.round((100 * probed) / plain)}%`,
    );
  }
}
