/** Waits, frames, ports and the user's own points in a real browser, and proof by experiment. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { TAG } from "../support/site.js";
import {
  assertBetween,
  CAPTURES,
  click,
  gainAt,
  named,
  nextFrame,
  report,
  textOf,
  timedTest,
  useBrowser,
  visited,
} from "../support/suite.js";

const suite = useBrowser();
const verify = (page, point, name, speedup = 0.5) =>
  page.evaluate((options) => ElmImpact.verify(options), { point, function: name, speedup });

/** The recipe of the docs: sections that Elm begins and ends through a port. */
const SECTIONS = `const open = new Map();
app.ports.section.subscribe(([name, begins]) => (begins ? open.set(name, ElmImpact.begin(name)) : open.get(name)?.end()));`;
const ECHO = "app.ports.request.subscribe((n) => setTimeout(() => app.ports.reply.send(n), 40));";

for (const { capture, isolated } of CAPTURES) {
  timedTest(`work behind a wait is hot and gains nothing: ${capture}`, async () => {
    const page = await suite.app("Kitchen", { isolated, after: SECTIONS });
    await click(page, "#load");
    for (const name of ["Load → Loaded", "loading"]) {
      const point = await visited(page, name);
      const hidden = named(point.impacts, "Kitchen.hidden");
      assert.ok(point.meanMs >= 890);
      assert.ok(hidden.share > named(point.impacts, "Kitchen.small").share);
      assertBetween(gainAt(hidden, 1), -0.01, 0.02);
      assert.ok(gainAt(named(point.impacts, "Kitchen.small"), 1) > 0);
      assertBetween(gainAt(named(point.waits, "Process.sleep"), 0.5), 0.3, 0.5);
      assert.match(point.advice.at(-1), /is hot .* waiting for Process.sleep/);
      assert.match(point.caveats[0], /It happened only once/);
      assert.equal(hidden.curve[10].low, null);
    }
  });
}

timedTest("a port's reply has no cause until the pair is declared", async () => {
  const page = await suite.app("Kitchen", { after: ECHO });
  await click(page, "#ask");
  assert.match((await visited(page, "Replied")).caveats.join(), /data-port-pairs="request:reply"/);
  assert.ok(!(await report(page)).points.some(({ name }) => name === "Ask → Replied"));

  await page.evaluate(() => ElmImpact.pairPorts("request", "reply"));
  const chain = await visited(page, "Ask → Replied");
  assert.ok(gainAt(named(chain.impacts, "Kitchen.big"), 1) > 0.05);
  assert.ok(gainAt(named(chain.waits, "reply"), 1) > 0.05);
  assert.doesNotMatch(chain.caveats.join(), /data-port-pairs/);
});

test("pairs can be declared on the tag", async () => {
  const page = await suite.app("Kitchen", { after: ECHO, tag: TAG.replace(">", ' data-port-pairs="request:reply">') });
  await click(page, "#ask");
  assert.equal((await visited(page, "Ask → Replied")).origin, "chain");
});

timedTest("frames are a throughput point whose gain stops at the display's rate", async () => {
  const page = await suite.app("Kitchen", {
    after: `window.starts = [];
      new MutationObserver(() => starts.push(performance.now())).observe(document.querySelector("#frames"), { characterData: true, subtree: true });`,
  });
  await click(page, "#animate");
  await page.waitForFunction(() => document.querySelector("#frames").textContent === "0", { polling: 300 });
  const frames = await visited(page, "frames", 24);
  assert.equal(frames.kind, "throughput");
  const starts = await page.evaluate(() => window.starts);
  const periods = starts.slice(1).map((start, i) => start - starts[i]);
  assertBetween(frames.meanMs / ((starts.at(-1) - starts[0]) / periods.length), 0.85, 1.15);
  // A period of under 17 ms was in time, and one of over 25 ms was not.
  const shareOver = (ms) => periods.filter((period) => period > ms).length / periods.length;
  assertBetween(frames.missedShare, shareOver(25) - 0.15, shareOver(17) + 0.15);
  // Without Kitchen.step a frame has next to no work, so they come at 60 Hz.
  assertBetween(frames.meanMs * (1 - gainAt(named(frames.impacts, "Kitchen.step"), 1)), 16, 20);
});

timedTest("points by choice, self time, and several functions together", async () => {
  const page = await suite.app("Kitchen", {
    after: `${ECHO} app.ports.request.subscribe(() => ElmImpact.progress("asked"));
      window.spun = [];
      addEventListener("click", () => spun.push(-performance.now()), true);
      addEventListener("click", () => (spun[spun.length - 1] += performance.now()));`,
  });
  await page.evaluate(() => ["Kitchen.big", "request"].forEach((name) => ElmImpact.watch(name)));
  await click(page, "#heavy", 3);
  await click(page, "#ask", 3);
  const { points } = await report(page, { together: ["Kitchen.big", "Kitchen.small"] });
  assert.equal(named(points, "Kitchen.big").visits, 6);
  assert.equal(named(points, "request").visits, 3);
  assert.deepEqual([named(points, "asked").kind, named(points, "asked").visits], ["throughput", 3]);

  const heavy = named(points, "Heavy");
  // Of three visits, the 50th percentile is the middle one and the 95th the longest. Each spins for two
  // functions, which the page has timed around its clicks.
  const spun = (await page.evaluate(() => window.spun)).slice(0, 3).sort((a, b) => a - b);
  assertBetween(heavy.p50Ms, spun[1] * 0.9, spun[1] + 120);
  assertBetween(heavy.p95Ms, spun[2] * 0.9, spun[2] + 120);
  assert.ok(gainAt(heavy.together, 0.5) > gainAt(named(heavy.impacts, "Kitchen.big"), 0.5));
  assert.ok(gainAt(named(heavy.modules, "Part.Work"), 0.5) >= gainAt(heavy.together, 0.5) - 0.05);
  const [self] = (await report(page, { points: ["Heavy"], time: "self" })).points;
  assert.equal(self.impacts[0].function, "Part.Work.spin");
  await assert.rejects(
    report(page, { together: ["Nope.nothing"] }),
    /no function, module, phase or wait named Nope.nothing/,
  );
});

test("lazy views tell which argument changed, and whether it had to", async () => {
  const page = await suite.app("Kitchen");
  await click(page, "#heavy", 3);
  const { lazy } = await report(page);
  const { missMs, ...status } = named(lazy, "Kitchen.viewStatus");
  assert.deepEqual(status, {
    function: "Kitchen.viewStatus",
    hits: 0,
    misses: 3,
    missesByArgument: [3, 3],
    equalByArgument: [0, 3],
    missesByFunction: 0,
  });
  assert.ok(missMs > 0);
  assert.deepEqual([named(lazy, "Kitchen.viewRows").hits, named(lazy, "Kitchen.viewRows").misses], [3, 0]);
});

timedTest("an experiment measures what was predicted, and leaves no trace", async () => {
  const page = await suite.app("Kitchen", {
    after: `window.sent = window.spun = 0;
      app.ports.request.subscribe(() => sent++);
      addEventListener("click", () => (spun -= performance.now()), true);
      addEventListener("click", () => (spun += performance.now()));`,
  });
  // Enough for a coarse clock to see the small view below.
  const clicks = 8;
  await click(page, "#ask", clicks);
  const state = async () => {
    const { functions, lazy } = await report(page);
    return {
      functions,
      lazy,
      html: await page.$eval("body", (body) => body.innerHTML),
      sent: await page.evaluate(() => window.sent),
    };
  };
  const before = await state();
  const { predicted, measured, low, high } = await verify(page, "Ask", "Kitchen.big");
  // Kitchen.big is all of Ask's update, which the browser has timed. Half of that goes away.
  const { meanMs } = named((await report(page)).points, "Ask");
  const halved = (await page.evaluate(() => window.spun)) / clicks / 2 / meanMs;
  for (const gain of [predicted, measured]) assertBetween(gain / halved, 0.7, 1.3);
  assertBetween(high - low, 1e-6, 0.3);
  assert.deepEqual(await state(), before);

  // In a lazy view. The app's own cache still holds afterwards.
  // It spins a twentieth as long as Kitchen.big does.
  assertBetween((await verify(page, "Ask", "Kitchen.viewStatus", 1)).measured / (2 * halved), 0.025, 0.085);
  await click(page, "#heavy");
  assert.equal(named((await report(page)).lazy, "Kitchen.viewRows").misses, 0);
  assert.equal(await textOf(page, "#clicks"), "1");
});

test("an experiment shows progress, yields to the app, and can be cancelled", async () => {
  const page = await suite.app("Kitchen");
  await click(page, "#heavy", 2);
  const outcome = await page.evaluate(async () => {
    const controller = new AbortController();
    const onProgress = (share) => {
      if (share > 0) controller.abort();
      else document.querySelector("#heavy").click();
    };
    const options = { point: "Heavy", function: "Kitchen.big", speedup: 0.5, signal: controller.signal, onProgress };
    return ElmImpact.verify(options).catch((error) => error.name);
  });
  assert.equal(outcome, "AbortError");
  await nextFrame(page);
  assert.ok(Number(await textOf(page, "#clicks")) > 2);
});

test("an unsound experiment is refused, with the reason", async () => {
  const page = await suite.app("Kitchen");
  for (const button of ["#closures", "#compare"]) await click(page, button);
  await page.evaluate(() => app.ports.document.send(Array(500).fill({ name: "A", age: 3 })));
  await assert.rejects(verify(page, "Closures", "Kitchen.adder"), /returns a function/);
  await assert.rejects(verify(page, "Compare", "(==)"), /part of Elm's own packages/);
  await assert.rejects(verify(page, "Received", "Kitchen.person"), /decoder/);
  await assert.rejects(verify(page, "Compare", "Kitchen.big"), /was not seen running/);
  await assert.rejects(verify(page, "Nothing", "Kitchen.big"), /no point named Nothing/);
  await assert.rejects(verify(page, "Compare", "Kitchen.sameLetters", 2), /at most 1/);

  const { functions, warnings } = await report(page);
  assert.equal(named(functions, "Kitchen.person").calls, 500);
  assert.match(warnings.join(), /compares Chars/);
});
