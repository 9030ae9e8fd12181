/** The change in work from each wasteful program to its mended twin, beside the change in Chromium's script time. */
import { cliJson } from "../support/cli.js";
import { FIXTURES } from "../support/site.js";
import { click } from "../support/suite.js";
import { saveTape } from "../support/tapes.js";
import { PLANTED, wastePage } from "../support/waste.js";
import { interleave, mean, median, printTable, sum, verdict } from "./figures.js";

const PAGES = 3;
const WARM_UPS = 4;
const ROUNDS = 4;
/** A click often undoes the one before it, so they are timed in twos. */
const CLICKS = 2;

async function workOf(open, program, mended) {
  const page = await open(wastePage(program, { mended }));
  await click(page, "#act", WARM_UPS + ROUNDS * CLICKS);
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
    await click(page, "#act", CLICKS);
    return (await page.metrics()).ScriptDuration - before;
  };
  for (const page of pages) await click(page, "#act", WARM_UPS);
  const { plain, mended } = await interleave({ plain: timer(pages[0]), mended: timer(pages[1]) }, ROUNDS);
  for (const page of pages) await page.close();
  return median(mended) / median(plain) - 1;
}

export default async function ({ open }) {
  const rows = [["Program", "Work", "Script time", "Off by"]];
  const errors = [];
  for (const program of process.env.PROGRAMS?.split(",") ?? PLANTED.map((one) => one.program)) {
    const work = (await workOf(open, program, true)) / (await workOf(open, program, false)) - 1;
    const changes = [];
    while (changes.length < PAGES) changes.push(await changeInScript(open, program));
    errors.push(100 * Math.abs(work - median(changes)));
    rows.push([program, ...[100 * work, 100 * median(changes), errors.at(-1)].map((points) => points.toFixed(1))]);
  }
  printTable(rows);
  const worst = Math.max(...errors);
  console.log(
    `Off by ${mean(errors).toFixed(1)} points on average, and ${worst.toFixed(1)} at worst, ${verdict(worst, 15)}`,
  );
}
