/** Predicted gains, beside the same program really made faster and run without the profiler. ROUNDS and SCENARIOS narrow it. */
import { setTimeout as sleep } from "node:timers/promises";
import { appPage, TAG } from "../support/site.js";
import { interleave, mean, median, printTable, verdict } from "./figures.js";

const ROUNDS = Number(process.env.ROUNDS ?? 80);
/** A page's JIT can be lucky, so the rounds are spread over several. */
const PAGES = 5;
const KEYS = 4;
const KEY_INTERVAL_MS = 15;

/** `ends` is how many times the program reports in one run. */
const SCENARIOS = [
  { name: "critical", about: "on the critical path", point: "Go" },
  { name: "before-wait", about: "before a wait", point: "Go → Last" },
  { name: "hidden", about: "behind a wait", point: "Go → Last" },
  { name: "knee", about: "partly behind a wait", point: "Go → Last" },
  { name: "parallel", about: "parallel requests", point: "Go → Last" },
  { name: "slow-frames", about: "frames over budget", point: "frames", ends: 24, rounds: ROUNDS / 4 },
  { name: "quick-frames", about: "frames within budget", point: "frames", ends: 24, rounds: ROUNDS / 4 },
  { name: "typing", about: "queued input", point: "Typed", ends: KEYS },
  { name: "short-burst", about: "100 messages from one loop", point: "Item", sends: 100 },
  { name: "long-burst", about: "1,000 messages from one loop", point: "Item", sends: 1000, rounds: ROUNDS / 4 },
  { name: "recursion", about: "recursion", point: "Go", target: "recursion" },
  { name: "allocation", about: "allocation-heavy code", point: "Go", target: "allocate" },
  { name: "lazy", about: "lazy views", point: "Go" },
  { name: "layout", about: "a view heavy to lay out", point: "Go" },
];

/** The page's own stopwatch: from each event to the end of rendering the frame that shows its last message. */
function stopwatch() {
  const run = { events: [], reported: [], shown: [] };
  let drawn = 0;
  const noteShown = () => {
    for (; drawn > 0; drawn--) if (run.shown.push(performance.now()) === run.ends) run.finish();
  };
  // A frame has been rendered when the next task begins, and queued input goes before a message.
  for (const type of ["click", "keydown"])
    addEventListener(type, (event) => (noteShown(), run.events.push(event.timeStamp)), true);
  const rendered = new MessageChannel();
  rendered.port1.onmessage = noteShown;
  const noteFinished = () => {
    run.reported.push(performance.now());
    requestAnimationFrame(() => (drawn++, rendered.port2.postMessage(0)));
  };
  // Elm spaces a port's values with timers, which queued keys hold up, so those would tell of a key long after it was drawn.
  addEventListener("keydown", () => (run.typing = true), true);
  document.querySelector("#keys").addEventListener("input", noteFinished);
  app.ports.finished.subscribe(() => run.typing || noteFinished());
  window.prepare = (config, ends) => {
    app.ports.configure.send(config);
    document.querySelector("#keys").focus();
    Object.assign(run, { events: [], reported: [], shown: [], ends, typing: false });
    window.finished = new Promise((resolve) => (run.finish = () => resolve({ ...run, finish: 0 })));
  };
}

/** In the page: the mean time from each message's sending to the end of the frame that shows them all. */
async function sendBurst(length) {
  let sent = 0;
  for (let i = 0; i < length; i++) {
    sent += performance.now() / length;
    app.ports.item.send(null);
  }
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => ((port1.onmessage = resolve), requestAnimationFrame(() => port2.postMessage(0))));
  return performance.now() - sent;
}

async function runOnce(page, scenario, config) {
  await page.evaluate((given, ends) => window.prepare(given, ends), config, scenario.ends ?? 1);
  // Anywhere in a display interval, and after the page has gone quiet.
  await sleep(45 + 17 * Math.random());
  if (scenario.sends) return page.evaluate(sendBurst, scenario.sends);
  const finished = page.evaluate(() => window.finished);
  if (scenario.name === "typing") {
    const press = (i) => sleep(i * KEY_INTERVAL_MS).then(() => page.keyboard.down("a"));
    await Promise.all(Array.from({ length: KEYS }, (_, i) => press(i)));
  } else {
    await page.mouse.click(20, 18);
  }
  const { events, reported, shown } = await finished;
  if (scenario.point === "frames") return (reported.at(-1) - reported[1]) / (reported.length - 2);
  return mean(shown.map((time, i) => time - events[i]));
}

/** Turns of the programs' busy loop in a millisecond, as the machine is now. */
async function calibrate(page) {
  const guess = 400_000;
  const time = () => runOnce(page, SCENARIOS[0], { scenario: "critical", fast: false, unit: guess });
  return Math.round((guess * 63) / median((await interleave({ time }, 4)).time));
}

async function measureOnce(open, scenario) {
  const pageOf = (tag, isolated) =>
    open(appPage("Scenarios", { tag, flags: { scenario: "", fast: false, unit: 1 }, after: `(${stopwatch})()` }), {
      isolated,
    });
  const pages = { plain: await pageOf("", true), sampled: await pageOf(TAG, true), polled: await pageOf(TAG, false) };
  const unit = await calibrate(pages.plain);
  const runner = (page, fast) => () => runOnce(page, scenario, { scenario: scenario.name, fast, unit });
  const runners = {
    slow: runner(pages.plain, false),
    fast: runner(pages.plain, true),
    sampled: runner(pages.sampled, false),
    polled: runner(pages.polled, false),
  };
  await interleave(runners, scenario.rounds ? 1 : 3);
  for (const page of [pages.sampled, pages.polled]) await page.evaluate(() => ElmImpact.clear());
  const result = await interleave(runners, Math.ceil((scenario.rounds ?? ROUNDS) / PAGES));
  for (const capture of ["polled", "sampled"]) {
    const { points } = await pages[capture].evaluate((point) => ElmImpact.report({ points: [point] }), scenario.point);
    const impact = points[0].impacts.find((one) => one.function === `Scenarios.${scenario.target ?? "target"}`);
    Object.assign(result, { [capture]: 100 * impact.curve[10].gain, share: 50 * impact.share });
  }
  for (const page of Object.values(pages)) await page.close();
  return result;
}

async function measure(open, scenario) {
  const runs = [];
  for (let i = 0; i < PAGES; i++) runs.push(await measureOnce(open, scenario));
  const all = (key) => runs.flatMap((run) => run[key]);
  const [slow, fast] = [all("slow"), all("fast")];
  const gain = 1 - mean(fast) / mean(slow);
  const residuals = fast.map((time, i) => (time - (1 - gain) * slow[i]) ** 2);
  const margin = (200 * Math.sqrt(mean(residuals) / slow.length)) / mean(slow);
  return {
    real: 100 * gain,
    margin,
    sampled: mean(all("sampled")),
    polled: mean(all("polled")),
    share: mean(all("share")),
  };
}

export default async function ({ open }) {
  const chosen = SCENARIOS.filter(({ name }) => process.env.SCENARIOS?.split(",").includes(name) ?? true);
  const results = [];
  for (const scenario of chosen) results.push({ ...scenario, ...(await measure(open, scenario)) });
  const ways = ["sampled", "polled", "share"];
  printTable([
    ["Gain at 2× faster, in %", "really", "sampled", "polled", "plain share"],
    ...results.map((one) => [
      one.about,
      `${one.real.toFixed(1)} ±${one.margin.toFixed(1)}`,
      ...ways.map((way) => one[way].toFixed(1)),
    ]),
  ]);
  for (const way of ways) {
    const errors = results.map((one) => Math.abs(one[way] - one.real));
    const [typical, worst] = [mean(errors), Math.max(...errors)];
    const verdicts = way === "share" ? "" : ` (mean ${verdict(typical, 1.5)}; worst ${verdict(worst, 4)})`;
    console.log(`Error, ${way}: mean ${typical.toFixed(1)} points, worst ${worst.toFixed(1)}${verdicts}`);
  }
}
