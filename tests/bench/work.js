/** The change in work from each wasteful program to its mended twin, beside the change in Chromium's script time. */
import { cliJson } from "../support/cli.js";
import { FIXTURES } from "../support/site.js";
import { saveTape } from "../support/tapes.js";
import { PLANTED, wastePage } from "../support/waste.js";
import { interleave, mean, median, printTable, ratios, sum, verdict } from "./figures.js";

const PAGES = 3;
const WARM_UPS = 4;
const ROUNDS = 7;
/** A click often undoes the one before it, so they are timed in twos. */
const CLICKS = 2;

/** From inside the page, since Puppeteer's own clicks run scripts too. */
const click = (page, times) =>
  page.evaluate(async (left) => {
    while (left-- > 0) {
      document.querySelector("#act").click();
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    }
  }, times);

async function workOf(open, program, mended) {
  const page = await open(wastePage(program, { mended }));
  await click(page, WARM_UPS);
  const { actions } = cliJson(["play", await saveTape(page), `${FIXTURES}/${program}.dev.js`]);
  await page.close();
  return sum(actions.map(({ name, work, visits }) => (name === "start-up" ? 0 : work * visits)));
}

async function changeInScript(open, program) {
  const pages = [
    await open(wastePage(program, { tag: "" })),
    await open(wastePage(program, { tag: "", mended: true })),
  ];
  const timer = (page) => async () => {
    await page.bringToFront();
    const before = (await page.metrics()).ScriptDuration;
    await click(page, CLICKS);
    return (await page.metrics()).ScriptDuration - before;
  };
  for (const page of pages) await click(page, WARM_UPS);
  const { plain, mended } = await interleave({ plain: timer(pages[0]), mended: timer(pages[1]) }, ROUNDS);
  for (const page of pages) await page.close();
  return median(ratios(mended, plain)) - 1;
}

export default async function ({ open }) {
  const rows = [["Program", "Work", "Script time", "Over its pages", "Off by"]];
  const errors = [];
  // What an idle timer wastes depends on how long the page is left open, so no two runs of that program have the same inputs.
  const programs = PLANTED.filter(({ kind }) => kind !== "idle-message").map(({ program }) => program);
  for (const program of process.env.PROGRAMS?.split(",") ?? programs) {
    const work = (await workOf(open, program, true)) / (await workOf(open, program, false)) - 1;
    const changes = [];
    while (changes.length < PAGES) changes.push(await changeInScript(open, program));
    errors.push(100 * Math.abs(work - median(changes)));
    const points = (share) => (100 * share).toFixed(0);
    const range = `${points(Math.min(...changes))} to ${points(Math.max(...changes))}`;
    rows.push([program, points(work), points(median(changes)), range, errors.at(-1).toFixed(0)]);
  }
  printTable(rows);
  const worst = Math.max(...errors);
  console.log(
    `Off by ${mean(errors).toFixed(1)} points on average, and ${worst.toFixed(1)} at worst, ${verdict(worst, 15)}`,
  );
}
