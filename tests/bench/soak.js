/** Half an hour of animation, beside the same page without the profiler. SOAK_MINUTES shortens it. */
import { setTimeout as sleep } from "node:timers/promises";
import { appPage, TAG } from "../support/site.js";
import { printTable } from "./figures.js";

const MINUTES = Number(process.env.SOAK_MINUTES ?? 30);
const READINGS = 10;
/** Small, so that most of the run is spent dropping old data. */
const BUDGET_MB = 16;
const FLAGS = { scenario: "quick-frames", fast: false, unit: 40_000 };

/** Keeps the animation going, and notes when each of its messages was handled. */
function animate() {
  window.ticks = 0;
  window.times = new Float64Array(2 ** 18);
  app.ports.finished.subscribe(() => {
    window.times[window.ticks++] = performance.now();
    if (window.ticks % 12 === 0 && !window.stopped) document.querySelector("#go").click();
  });
  document.querySelector("#go").click();
}

function noteMemory() {
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...args) => {
    const instance = await instantiate(...args);
    window.wasm = Object.values(instance.exports).find((one) => one instanceof WebAssembly.Memory);
    return instance;
  };
}

async function read(page) {
  await page.evaluate(() => window.gc());
  const { TaskDuration, JSHeapUsedSize } = await page.metrics();
  return {
    busy: TaskDuration * 1000,
    heap: JSHeapUsedSize / 2 ** 20,
    ...(await page.evaluate(() => ({ ticks: window.ticks, wasm: window.wasm?.buffer.byteLength / 2 ** 20 }))),
  };
}

export default async function ({ open }) {
  const pageWith = (tag) =>
    open(appPage("Scenarios", { tag, flags: FLAGS, after: `(${animate})()` }), {
      prepare: (page) => page.evaluateOnNewDocument(noteMemory),
    });
  const pages = [
    await pageWith(TAG.replace(">", ` data-memory-mb="${BUDGET_MB}" data-tape-mb="0">`)),
    await pageWith(""),
  ];
  const rows = [["Minute", "fps", "ms a frame", "plain", "ratio", "JS heap MB", "Wasm MB"]];
  let before = await Promise.all(pages.map(read));
  for (let reading = 1; reading <= READINGS; reading++) {
    await sleep((MINUTES * 60_000) / READINGS);
    const after = await Promise.all(pages.map(read));
    const [ours, plain] = after.map(({ busy, ticks }, i) => (busy - before[i].busy) / (ticks - before[i].ticks));
    const fps = (after[0].ticks - before[0].ticks) / ((MINUTES * 60) / READINGS);
    rows.push([
      (reading * MINUTES) / READINGS,
      ...[fps, ours, plain, ours / plain, after[0].heap, after[0].wasm].map((figure) => figure.toFixed(2)),
    ]);
    before = after;
  }
  printTable(rows);

  await pages[0].evaluate(() => (window.stopped = true));
  await sleep(2000);
  const { handled, recorded, dropped, memoryBytes } = await pages[0].evaluate(async () => {
    const { window: held, points, ...rest } = await ElmImpact.report({ points: ["Tick"], top: 0 });
    return { ...rest, handled: window.times.filter((time) => time >= held.startMs).length, recorded: points[0].visits };
  });
  console.log(`In the part still held: ${handled} messages handled, ${recorded} recorded, ${dropped} records dropped`);
  console.log(`The profile holds ${(memoryBytes / 2 ** 20).toFixed(1)} MB of a budget of ${BUDGET_MB}`);
}
