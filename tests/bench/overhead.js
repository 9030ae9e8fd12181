/**
 * What recording costs with the overlay closed: the main thread's CPU time, draining the ring included. And how the
 * time that is reported, and the cost that the profile owns up to, compare. WORKLOADS and VARIANTS choose others.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { COMPILE_PORTS, compileRequest, workerPage } from "../support/morphir.js";
import { appPage, TAG } from "../support/site.js";
import { ask, nextFrame } from "../support/suite.js";
import { buildWideApp } from "../support/wide-app.js";
import { interleave, mean, median, printTable, quantile, ratioInterval } from "./figures.js";

/** A page's JIT can be lucky, so fresh pages are added until the 95% interval is this narrow. */
const MARGIN = 0.03;
const [LEAST_PAGES, MOST_PAGES] = [6, Number(process.env.PAGES ?? 40)];
const [WARM_UPS, ROUNDS] = [3, 6];
/** Each run is some messages, and then a wait that is long enough for the ring to be drained. */
const SETTLE_MS = 105;

const fixture = (name, mode, value, messages = 2) => ({
  page: (tag) => appPage(name, { tag, mode }),
  run: (page) => ask(page, "run", value, "done"),
  messages,
});
const WORKLOADS = {
  morphir: {
    page: workerPage,
    run: (page) => ask(page, COMPILE_PORTS[0], compileRequest(6), COMPILE_PORTS[1]),
    messages: 2,
  },
  distances: fixture("Dense", "optimize", "marbles"),
  vectors: fixture("Calls", "dev", "vectors"),
  loop: fixture("Calls", "dev", "loop", 4),
  comparisons: fixture("Calls", "dev", "comparisons"),
  pipelines: fixture("Calls", "dev", "pipelines"),
  modules: fixture("Wide", "dev", "x", 4),
  misses: {
    ...fixture("Misses", "dev", 0, 6),
    run: (page) => ask(page, "run", 3000, "done").then(() => nextFrame(page)),
  },
};
/** Or "no tape" and "paused". No more than four pages are open at once, so give at most three. */
const VARIANTS = process.env.VARIANTS?.split(",") ?? ["sampled", "polled"];

async function runnerFor(open, workload, variant) {
  const tag = variant === "no tape" ? TAG.replace("src", 'data-tape-mb="0" src') : TAG;
  const page = await open(workload.page(variant === "plain" ? "" : tag), { isolated: variant === "sampled" });
  if (variant === "paused") await page.evaluate(() => ElmImpact.pause());
  const devtools = await page.createCDPSession();
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const cpuMs = async () =>
    1000 * (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
  const run = async () => {
    await page.bringToFront();
    const before = await cpuMs();
    for (let i = 0; i < workload.messages; i++) await workload.run(page);
    await sleep(SETTLE_MS);
    return (await cpuMs()) - before;
  };
  for (let i = 0; i < WARM_UPS; i++) await run();
  await page.evaluate(() => window.ElmImpact?.clear());
  return { page, run };
}

/** Only after the last run, since the next would have to collect a report's garbage. */
async function ownFiguresOf(page) {
  const { busyMs, warnings = [] } = await page.evaluate(
    async () => (await window.ElmImpact?.report({ points: [] })) ?? {},
  );
  return { reported: busyMs / ROUNDS, warned: Number(/slowed it by about (\d+)%/.exec(warnings.join())?.[1] ?? 0) };
}

/** Other work on the machine only ever adds time, so a page's lower quartile stands for it. */
const typical = ({ runs }) => quantile(runs, 0.25);

async function measure(open, workload) {
  const pages = [];
  const costOf = (variant) => ratioInterval(pages.map((one) => typical(one[variant]) / typical(one.plain)));
  const isNarrow = () => pages.length >= LEAST_PAGES && VARIANTS.every((variant) => costOf(variant).margin <= MARGIN);
  while (pages.length < MOST_PAGES && !isNarrow()) {
    const opened = [];
    for (const variant of ["plain", ...VARIANTS]) opened.push([variant, await runnerFor(open, workload, variant)]);
    const runs = await interleave(Object.fromEntries(opened.map(([variant, { run }]) => [variant, run])), ROUNDS);
    const figures = {};
    for (const [variant, { page }] of opened) {
      figures[variant] = { runs: runs[variant], ...(await ownFiguresOf(page)) };
      await page.close();
    }
    pages.push(figures);
  }
  const over = (figure) => median(pages.map(figure));
  return [
    pages.length,
    `${(over(({ plain }) => typical(plain)) / workload.messages).toFixed(0)} ms`,
    ...VARIANTS.flatMap((variant) => [
      `${costOf(variant).ratio.toFixed(2)} ±${costOf(variant).margin.toFixed(2)}`,
      over((one) => one[variant].reported / mean(one.plain.runs)).toFixed(2),
      `${over((one) => one[variant].warned).toFixed(0)}%`,
    ]),
  ];
}

export default async function ({ open }) {
  buildWideApp();
  const rows = [["", "pages", "plain", ...VARIANTS.flatMap((variant) => [variant, "reported", "warned"])]];
  for (const title of process.env.WORKLOADS?.split(",") ?? Object.keys(WORKLOADS))
    rows.push([title, ...(await measure(open, WORKLOADS[title]))]);
  printTable(rows);
  console.log("Targets: 1.05 sampled for Morphir, 1.20 for the modules, and otherwise 1.10. Warned within 10 points.");
}
