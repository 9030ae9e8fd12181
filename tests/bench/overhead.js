/**
 * What recording costs with the overlay closed: the main thread's busy time, draining the ring included. And how the
 * time that is reported compares with the plain app's. PAGES and WORKLOADS narrow it.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { COMPILE_PORTS, compileRequest, workerPage } from "../support/morphir.js";
import { appPage, TAG } from "../support/site.js";
import { ask } from "../support/suite.js";
import { buildWideApp } from "../support/wide-app.js";
import { interleave, median, printTable, quantile, spread } from "./figures.js";

/** A page's JIT can be lucky, so each figure is the median over several. */
const PAGES = Number(process.env.PAGES ?? 5);
const ROUNDS = 8;
/** Each run is this many messages, and then a wait that is long enough for the ring to be drained. */
const MESSAGES = 2;
const SETTLE_MS = 105;

const fixture = (name, mode, value) => ({
  page: (tag) => appPage(name, { tag, mode }),
  run: (page) => ask(page, "run", value, "done"),
});
const WORKLOADS = {
  morphir: { page: workerPage, run: (page) => ask(page, COMPILE_PORTS[0], compileRequest(6), COMPILE_PORTS[1]) },
  distances: fixture("Dense", "optimize", "marbles"),
  vectors: fixture("Calls", "dev", "vectors"),
  comparisons: fixture("Calls", "dev", "comparisons"),
  pipelines: fixture("Calls", "dev", "pipelines"),
  modules: fixture("Wide", "dev", "x"),
};
/** No more than four pages are open at once, so each group has a plain page of its own. */
const GROUPS = [
  ["plain", "sampled", "polled", "no tape"],
  ["plain", "paused", "V8's sampler"],
];

async function runnerFor(open, workload, variant) {
  const profiled = ["sampled", "polled", "no tape", "paused"].includes(variant);
  const tag = variant === "no tape" ? TAG.replace("src", 'data-tape-mb="0" src') : TAG;
  const page = await open(workload.page(profiled ? tag : ""), { isolated: variant === "sampled" });
  if (variant === "paused") await page.evaluate(() => ElmImpact.pause());
  const devtools = await page.createCDPSession();
  await devtools.send("Profiler.enable");
  await devtools.send("Profiler.setSamplingInterval", { interval: 200 });
  if (variant === "V8's sampler") await devtools.send("Profiler.start");
  const run = async () => {
    await page.evaluate(() => window.ElmImpact?.clear());
    const before = (await page.metrics()).TaskDuration;
    for (let i = 0; i < MESSAGES; i++) await workload.run(page);
    if (profiled && variant !== "paused") await sleep(SETTLE_MS);
    const busy = 1000 * ((await page.metrics()).TaskDuration - before);
    return {
      busy,
      reported: await page.evaluate(async () => (await window.ElmImpact?.report({ points: [] }))?.busyMs),
    };
  };
  return { page, run };
}

export default async function ({ open }) {
  buildWideApp();
  const rows = [
    ["", "plain", "sampled", "polled", "no tape", "paused", "V8's sampler", "sampled reported", "polled reported"],
  ];
  for (const title of process.env.WORKLOADS?.split(",") ?? Object.keys(WORKLOADS)) {
    const costs = Object.fromEntries(rows[0].map((column) => [column, []]));
    for (const group of Array(PAGES).fill(GROUPS).flat()) {
      const opened = {};
      for (const variant of group) opened[variant] = await runnerFor(open, WORKLOADS[title], variant);
      for (const { page } of Object.values(opened)) for (let i = 0; i < 5; i++) await WORKLOADS[title].run(page);
      const runners = Object.fromEntries(Object.entries(opened).map(([variant, { run }]) => [variant, run]));
      const { plain, ...others } = await interleave(runners, ROUNDS);
      // Other work on the machine only ever adds time, so each page's lower quartile stands for it.
      const typical = (runs, key) =>
        quantile(
          runs.map((run) => run[key]),
          0.25,
        );
      costs.plain.push(typical(plain, "busy") / MESSAGES);
      for (const [variant, runs] of Object.entries(others)) {
        costs[variant].push(typical(runs, "busy") / typical(plain, "busy"));
        costs[`${variant} reported`]?.push(typical(runs, "reported") / typical(plain, "busy"));
      }
      for (const { page } of Object.values(opened)) await page.close();
    }
    rows.push([
      title,
      `${median(costs.plain).toFixed(0)} ms`,
      ...rows[0].slice(2).map((column) => spread(costs[column])),
    ]);
  }
  printTable(rows);
  console.log("Targets: 1.03 for Morphir and 1.10 for the rest, 1.02 paused, and 0.90 to 1.10 reported.");
}
