/** What recording costs with the overlay closed: the main thread's busy time, draining the ring included. */
import { setTimeout as sleep } from "node:timers/promises";
import { COMPILE_PORTS, compileRequest, workerPage } from "../support/morphir.js";
import { appPage, TAG } from "../support/site.js";
import { ask } from "../support/suite.js";
import { interleave, median, printTable, quantile, ratios, spread, verdict } from "./figures.js";

/** A page's JIT can be lucky, so each figure is the median over several. */
const PAGES = 7;
const ROUNDS = 12;
/** Long enough for the ring to be drained. */
const SETTLE_MS = 130;

const WORKLOADS = {
  "Morphir worker": {
    page: workerPage,
    run: (page) => ask(page, COMPILE_PORTS[0], compileRequest(6), COMPILE_PORTS[1]),
    targets: { sampled: 1.05, polled: 1.1, paused: 1.03 },
  },
  "Call-dense code": {
    page: (tag) => appPage("Dense", { tag, mode: "optimize" }),
    run: (page) => ask(page, "run", "marbles", "done"),
    targets: { sampled: 1.1, polled: 1.2, paused: 1.03 },
  },
};

async function runnerFor(open, workload, variant) {
  const profiled = ["sampled", "polled", "paused"].includes(variant);
  const page = await open(workload.page(profiled ? TAG : ""), { isolated: variant === "sampled" });
  if (variant === "paused") await page.evaluate(() => ElmImpact.pause());
  const devtools = await page.createCDPSession();
  await devtools.send("Profiler.enable");
  await devtools.send("Profiler.setSamplingInterval", { interval: 200 });
  if (variant === "V8's sampler") await devtools.send("Profiler.start");
  const run = async () => {
    const before = (await page.metrics()).TaskDuration;
    await workload.run(page);
    await sleep(SETTLE_MS);
    return 1000 * ((await page.metrics()).TaskDuration - before);
  };
  return { page, run };
}

export default async function ({ open }) {
  for (const [title, workload] of Object.entries(WORKLOADS)) {
    const times = { plain: [], sampled: [], polled: [], paused: [], "V8's sampler": [] };
    let calls = 0;
    for (let set = 0; set < PAGES; set++) {
      const opened = {};
      for (const variant in times) opened[variant] = await runnerFor(open, workload, variant);
      const runners = Object.fromEntries(Object.entries(opened).map(([variant, { run }]) => [variant, run]));
      await interleave(runners, 3);
      await opened.polled.page.evaluate(() => ElmImpact.clear());
      // Other work on the machine only ever adds time, so each page's lower quartile stands for it.
      for (const [variant, results] of Object.entries(await interleave(runners, ROUNDS)))
        times[variant].push(quantile(results, 0.25));
      const { functions } = await opened.polled.page.evaluate(() => ElmImpact.report({ points: [] }));
      calls = functions.filter(({ name }) => name.includes(".")).reduce((total, one) => total + one.calls, 0) / ROUNDS;
      for (const { page } of Object.values(opened)) await page.close();
    }
    const { plain, ...others } = times;
    console.log(
      `${title}: ${median(plain).toFixed(0)} ms plain, ${((1e6 * median(plain)) / calls).toFixed(0)} ns for each call of an Elm function`,
    );
    printTable(
      Object.entries(others).map(([variant, values]) => {
        const cost = ratios(values, plain);
        return [
          `  ${variant}`,
          spread(cost, "×"),
          variant in workload.targets ? verdict(median(cost), workload.targets[variant]) : "",
        ];
      }),
    );
  }
}
