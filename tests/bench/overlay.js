/** What the overlay and the engine cost the page: idle, live, and when panning across very many spans. */
import { setTimeout as sleep } from "node:timers/promises";
import { Overlay } from "../support/overlay.js";
import { appPage } from "../support/site.js";
import { CAPTURES, click } from "../support/suite.js";
import { interleave, median, quantile, ratios, spread, verdict } from "./figures.js";
import { prepare, takeTasks } from "./own-tasks.js";

const frameTimes = (tasks) => tasks.filter(({ drew }) => drew).map(({ ms }) => ms);

async function shown(page) {
  const overlay = await Overlay.show(page);
  await overlay.onCanvas((canvas) => {
    const gl = canvas.getContext("webgl2");
    const viewport = gl.viewport.bind(gl);
    gl.viewport = (...args) => ((window.draws = (window.draws ?? 0) + 1), viewport(...args));
  });
  return overlay;
}

async function idle(open) {
  for (const { capture, isolated } of CAPTURES) {
    const page = await open(appPage("Kitchen"), { isolated });
    await click(page, "#heavy", 2);
    await sleep(2500);
    await page.tracing.start({ categories: ["devtools.timeline"] });
    await sleep(3000);
    const { traceEvents } = JSON.parse(Buffer.from(await page.tracing.stop()));
    const wakeUps = traceEvents.filter(({ name }) =>
      /^(TimerFire|FireAnimationFrame|FunctionCall|HandlePostMessage)$/.test(name),
    ).length;
    console.log(
      `Idle for 3 s, overlay closed, ${capture}: ${wakeUps} timers, frames and messages, ${verdict(wakeUps, 0)}`,
    );
    await page.close();
  }
}

async function live({ site, browser }) {
  const page = await site.visit(browser, "/dist/site/#scene=frames", {
    prepare,
    viewport: { width: 1280, height: 800, deviceScaleFactor: 1 },
  });
  await shown(page);
  await click(page, "#run");
  await sleep(3000);
  await takeTasks(page);
  await sleep(10_000);
  const tasks = await takeTasks(page);
  const frames = frameTimes(tasks);
  const longest = Math.max(...tasks.map(({ ms }) => ms));
  console.log(`Live on the demo's animation: ${spread(frames, " ms")} a frame, ${verdict(median(frames), 2)}`);
  console.log(`Its longest task of ${tasks.length}: ${longest.toFixed(1)} ms, ${verdict(longest, 16)}`);
  await page.close();
}

async function delay(open) {
  const page = await open(appPage("Kitchen"));
  await Overlay.show(page);
  const delays = [];
  for (let visits = 1; visits <= 15; visits++) {
    const untilShown = async (count) => {
      document.querySelector("#heavy").click();
      const start = performance.now();
      while (!ElmImpact.overlay().texts.some(({ text }) => text.startsWith(`Heavy · ${count} time`)))
        await new Promise((resolve) => setTimeout(resolve, 5));
      return performance.now() - start;
    };
    delays.push(await page.evaluate(untilShown, visits));
    await sleep(300);
  }
  console.log(`From a message to its curves: ${spread(delays, " ms", 0)}, ${verdict(median(delays), 250)}`);
  await page.close();
}

/** A sampled profile in which each of ten rows changes at every sample. */
function loadSpans(count) {
  const stackOf = (i) => Array.from({ length: 10 }, (_, depth) => (i * 7 + depth * 13) % 200);
  const block = Array.from({ length: 10_000 }, (_, i) => `[${stackOf(i)}]`).join();
  const repeated = (text) => Array.from({ length: count / 100_000 }, (_, i) => (i > 0 ? [",", text] : [text])).flat();
  const frames = JSON.stringify(Array.from({ length: 200 }, (_, i) => ({ name: `Module${i % 20}.function${i}` })));
  const weights = Array.from({ length: 10_000 }, (_, i) => 20 + (i % 17) * 10).join();
  const parts = [
    `{"shared":{"frames":${frames}},"profiles":[{"type":"sampled","name":"many","unit":"microseconds","samples":[`,
    ...repeated(block),
    '],"weights":[',
    ...repeated(weights),
    "]}]}",
  ];
  return ElmImpact.load(new Blob(parts));
}

async function panAndZoom({ site, browser }) {
  const runners = {};
  for (const count of [1e5, 1e7]) {
    const page = await site.visit(browser, "/dist/site/viewer.html", { prepare });
    const overlay = await shown(page);
    await page.evaluate(loadSpans, count);
    const { memoryBytes } = await page.evaluate(() => ElmImpact.report());
    if (count === 1e7) console.log(`Memory: ${(memoryBytes / count).toFixed(1)} bytes a span, room to grow included`);
    runners[count] = async () => {
      await overlay.click("Show all");
      await page.mouse.move(700, 600);
      await takeTasks(page);
      for (let step = 0; step < 4; step++) {
        await page.mouse.wheel({ deltaY: -200 });
        await overlay.drag([700, 600], [step % 2 ? 760 : 640, 600]);
      }
      return frameTimes(await takeTasks(page));
    };
    runners[count].page = page;
  }
  const { [1e5]: few, [1e7]: many } = await interleave(runners, 5);
  const cost = ratios(many.map(median), few.map(median));
  console.log(`Pan and zoom, 100,000 spans: ${spread(few.flat(), " ms")} a frame`);
  console.log(
    `Pan and zoom, 10 million spans: ${spread(many.flat(), " ms")} a frame, p95 ${quantile(many.flat(), 0.95).toFixed(1)}, ${verdict(median(many.flat()), 4)}`,
  );
  console.log(`The one over the other: ${spread(cost, "×")}, ${verdict(median(cost), 2)}`);
  for (const { page } of Object.values(runners)) await page.close();
}

export default async function (bench) {
  await idle(bench.open);
  await live(bench);
  await delay(bench.open);
  await panAndZoom(bench);
}
