/** The gate of `check`, its time and memory, and what taping costs where the inputs are many or large. */
import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { CLI, runNode, scratch } from "../support/cli.js";
import { officePage } from "../support/office.js";
import { FIXTURES, TAG } from "../support/site.js";
import { click } from "../support/suite.js";
import { saveTape } from "../support/tapes.js";
import { wastePage } from "../support/waste.js";
import { interleave, median, ratios, spread, sum, verdict } from "./figures.js";

const RUNS = 20;
const APP = `${FIXTURES}/Guarded.dev.js`;
const PRINT_MEMORY = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

async function tapeOf(open, clicks) {
  const page = await open(wastePage("Guarded", { flags: null }));
  await click(page, "#act", clicks);
  const elmMs = await page.evaluate(async () => {
    const { phases } = await ElmImpact.report({ points: [] });
    return phases.filter(({ name }) => name === "update" || name === "draw").reduce((all, { total }) => all + total, 0);
  });
  return { tape: await saveTape(page).finally(() => page.close()), elmMs };
}

async function check(tape, after, ...flags) {
  const start = performance.now();
  const { status, stdout, stderr } = await runNode([
    "--import",
    PRINT_MEMORY,
    CLI,
    "check",
    tape,
    APP,
    after,
    "--json",
    ...flags,
  ]);
  return {
    status,
    ms: performance.now() - start,
    megabytes: Number(stderr.trim().split("\n").at(-1)) / 1024,
    ...JSON.parse(stdout),
  };
}

async function gate(tape) {
  const { work } = (await check(tape, APP)).actions.find(({ name }) => name === "click → Go");
  const slower = path.join(scratch(), "slower.js");
  const loop = `for (var i = 0; i < ${Math.round(work.before * 0.02)}; i++) {}`;
  writeFileSync(
    slower,
    readFileSync(APP, "utf8").replace(/Guarded\$update = F2\(\s*function \(msg, model\) \{/, `$&${loop}`),
  );
  const busy = [0, 1].map(() => spawn(process.execPath, ["-e", "for (;;);"]));
  const fails = (after) => async () => Number((await check(tape, after, "--fail-above", "1")).status !== 0);
  const { same, more } = await interleave({ same: fails(APP), more: fails(slower) }, RUNS).finally(() =>
    busy.forEach((one) => one.kill()),
  );
  console.log(`With both cores busy, of ${RUNS} runs: the same build fails ${sum(same)}, ${verdict(sum(same), 0)}`);
  console.log(`2% more work in one action passes ${RUNS - sum(more)}, ${verdict(RUNS - sum(more), 0)}`);
}

async function growth(short, long) {
  const runs = await interleave({ short: () => check(short.tape, APP), long: () => check(long.tape, APP) }, 3);
  const of = (name, key) => runs[name].map((run) => run[key]);
  for (const [name, { elmMs }] of Object.entries({ short, long })) {
    const ms = median(of(name, "ms"));
    console.log(
      `check, ${elmMs.toFixed(0)} ms of Elm: ${ms.toFixed(0)} ms, ${verdict(ms, Math.round(3 * elmMs + 2000))}`,
    );
  }
  for (const key of ["ms", "megabytes"])
    console.log(`Ten times the tape, ${key}: ${spread(ratios(of("long", key), of("short", key)), "×")}`);
}

/** Each runs in the page, and does as little in Elm as an app can. */
const FLOODS = {
  "2,000 clicks": () => {
    const button = document.querySelector("#cards button");
    for (let i = 0; i < 2000; i++) button.click();
  },
  "20,000 records by port, all decoded": () =>
    app.ports.told.send(Array.from({ length: 20_000 }, (_, id) => ({ id, name: "", tags: [] }))),
};

async function taping({ site, open }) {
  for (const [name, flood] of Object.entries(FLOODS)) {
    const timer = (megabytes) => async () => {
      const page = await open(officePage(site, { tag: TAG.replace("src", `data-tape-mb="${megabytes}" src`) }));
      const ms = await page.evaluate(
        `{ const run = ${flood}; run(); const start = performance.now(); run(); performance.now() - start }`,
      );
      return page.close().then(() => ms);
    };
    const { on, off } = await interleave({ on: timer(128), off: timer(0) }, 9);
    console.log(`${name}: ${spread(ratios(on, off), "×")} of ${median(off).toFixed(0)} ms without a tape`);
  }
}

export default async function (bench) {
  const [short, long] = [await tapeOf(bench.open, 20), await tapeOf(bench.open, 200)];
  await growth(short, long);
  await taping(bench);
  await gate((await tapeOf(bench.open, 3)).tape);
}
