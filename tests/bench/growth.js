/** What `play --scale 10` makes of a tape, beside the same app when it is really given ten times the data. */
import { cliJson } from "../support/cli.js";
import { BUTTONS, depotFile, depotPage, useDepot } from "../support/depot.js";
import { appPage } from "../support/site.js";
import { nextFrame } from "../support/suite.js";
import { saveTape } from "../support/tapes.js";
import { median, printTable } from "./figures.js";

const SIZES = process.env.SIZES?.split(",").map(Number) ?? [60, 200];
const CLICKS = 5;

/** Of a click's handler and its frame's callbacks, on a page without the tag. */
async function scriptMsOf(page, name) {
  const times = [];
  for (let i = 0; i < CLICKS; i++) {
    await page.$eval(
      `#${name}`,
      (button) => ((window.spent = -performance.now()), button.click(), (window.spent += performance.now())),
    );
    await nextFrame(page);
    times.push(await page.evaluate(() => window.spent));
    await page.$eval("#close", (button) => button.click());
    await nextFrame(page);
  }
  return median(times);
}

const TIMES_FRAMES = `<script>const ask = requestAnimationFrame;
  requestAnimationFrame = (run) => ask(() => ((spent -= performance.now()), run(), (spent += performance.now())));
  spent = 0</script>`;

/** The fewest orders at which a button overflows a fresh page's stack. */
async function overflowOf(open, name) {
  let [fits, fails] = [500, 32_000];
  while (fails / fits > 1.04) {
    const size = Math.round(Math.sqrt(fits * fails));
    const orders = Array.from({ length: size }, (_, id) => ({ id, customerId: 0, cents: 1, code: "" }));
    const page = await open(appPage("Depot", { tag: "", flags: { shop: { orders } } }));
    await page.click(`#${name}`);
    await nextFrame(page);
    [fits, fails] = page.errors.length > 0 ? [fits, size] : [size, fails];
    await page.close();
  }
  return fails;
}

export default async function ({ open }) {
  const played = async (size, ...flags) => {
    const page = await open(depotPage(size));
    await useDepot(page, undefined, 2);
    const tape = await saveTape(page);
    await page.close();
    return cliJson(["play", tape, depotFile(), ...flags]).actions;
  };
  const rows = [["", "items", "grows as", "work, estimated over real", "script ms, estimated", "real", "ratio"]];
  const recursions = {};
  for (const size of SIZES) {
    const [small, large] = [await played(size, "--scale", "10"), await played(10 * size)];
    const plain = await open(depotPage(10 * size, { tag: "", head: TIMES_FRAMES }), { isolated: true });
    for (const [name, message] of Object.entries(BUTTONS)) {
      const [{ atScale }, real] = [small, large].map((all) => all.find((one) => one.name === `click → ${message}`));
      const ms = await scriptMsOf(plain, name);
      const figures = [atScale.work / real.work, atScale.ms, ms, atScale.ms / ms];
      rows.push([name, size, atScale.growth, ...figures.map((figure) => figure.toFixed(2))]);
      if (atScale.recursion) recursions[name] = `${atScale.recursion.leastItems} to ${atScale.recursion.mostItems}`;
    }
    await plain.close();
  }
  printTable(rows);
  console.log("Targets: work 0.75 to 1.25, and time 0.5 to 2.");
  for (const [name, items] of Object.entries(recursions))
    console.log(`${name} overflows at ${await overflowOf(open, name)} items, and was estimated to at ${items}.`);
}
