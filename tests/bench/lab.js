/** What looking for waste, Clear and Compare do to the page: its longest task, and the memory that stays. */
import { setTimeout as sleep } from "node:timers/promises";
import { appPage, TAG } from "../support/site.js";
import { ask, nextFrame } from "../support/suite.js";
import { act, wastePage } from "../support/waste.js";
import { buildWideApp } from "../support/wide-app.js";
import { heapOf, verdict } from "./figures.js";

const BUDGET_MB = 16;
const tag = TAG.replace("src", `data-memory-mb="${BUDGET_MB}" src`);
const SHAPES = {
  "Long steps": [appPage("Misses", { tag }), (page) => ask(page, "run", 40_000, "done").then(() => nextFrame(page))],
  "A large script": [appPage("Wide", { tag }), (page) => ask(page, "run", "x", "done")],
  "Moved rows": [wastePage("Rota", { tag }), act],
};

/** From now on, the longest that a timer has been kept waiting. Returns that of the time before. */
const longestTask = (page) =>
  page.evaluate(() => {
    const { longest } = window;
    let last = performance.now();
    clearInterval(window.watch);
    window.longest = 0;
    window.watch = setInterval(
      () => (window.longest = Math.max(window.longest, -last + (last = performance.now()))),
      4,
    );
    return longest;
  });
const isLooking = async (page) =>
  (await page.evaluate(() => ElmImpact.overlay())).texts.some(({ text }) => text === "Stop looking");

async function inspect(open, title, [html, use]) {
  const page = await open(html, { viewport: { width: 1400, height: 1100 } });
  const devtools = await page.createCDPSession();
  for (let i = 0; i < 4; i++) await use(page);
  await page.evaluate(() => ElmImpact.select({ panel: "help" }).then(() => ElmImpact.hide()));
  await sleep(1000);
  const before = await heapOf(devtools);
  const start = performance.now();
  await page.evaluate(() => ElmImpact.select({ panel: "findings" }));
  await nextFrame(page);
  await longestTask(page);
  do await sleep(500);
  while (await isLooking(page));
  const [seconds, longest] = [(performance.now() - start) / 1000, await longestTask(page)];
  await page.evaluate(() => (ElmImpact.hide(), ElmImpact.findings()));
  const kept = (await heapOf(devtools)) - before;
  console.log(
    `${title}: inspected unasked in ${seconds.toFixed(1)} s, with our longest task ${longest.toFixed(0)} ms, ${verdict(longest, 50)}. ` +
      `After findings() the page holds ${kept.toFixed(1)} MB more, ${verdict(kept, BUDGET_MB)}`,
  );
  await page.close();
}

async function clearAndCompare(open) {
  const page = await open(appPage("Sandbox"));
  for (let i = 0; i < 300; i++)
    await page.evaluate(() => {
      for (let n = 0; n < 500; n++) document.querySelector("#up").click();
    });
  await page.evaluate(async () => void (await ElmImpact.pin(), await ElmImpact.report({ points: [] })));
  await longestTask(page);
  await page.evaluate(async () => void (await ElmImpact.compare()));
  const comparing = await longestTask(page);
  const clearing = await page.evaluate(() => {
    const start = performance.now();
    ElmImpact.clear();
    return performance.now() - start;
  });
  console.log(
    `Of 150,000 messages, Compare's longest task takes ${comparing.toFixed(0)} ms and Clear ${clearing.toFixed(0)} ms, ${verdict(Math.max(comparing, clearing), 50)}`,
  );
  await page.close();
}

export default async function ({ open }) {
  buildWideApp();
  for (const [title, shape] of Object.entries(SHAPES)) await inspect(open, title, shape);
  await clearAndCompare(open);
}
