/** When something of the profiler's gives way, the app never notices and the user is told. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ask, assertBetween, click, named, nextFrame, report, textOf, useBrowser } from "../support/suite.js";

const suite = useBrowser();

/** Keeps the sampler's worker and its memory where a test can get at them. */
const exposeSampler = (page) =>
  page.evaluateOnNewDocument(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (start) {
      window.sampler = { worker: this, words: new Int32Array(start.buffer) };
      postMessage.call(this, start);
    };
  });
/** Offsets in words, as in ring/memory.ts. */
const STACK = 32;
const MAIN_LANE = STACK + 2 ** 16;

test("a full ring", async () => {
  const page = await suite.app("Sandbox");
  const sent = 60_000;
  await page.$eval("#up", (up, count) => Array.from({ length: count }, () => up.click()).length, sent);
  await nextFrame(page);
  assert.equal(await textOf(page, "#count"), `${sent}`);
  const { dropped, warnings, functions } = await report(page, { points: [] });
  const recorded = named(functions, "Part.Counter.update").calls;
  assertBetween(recorded, sent - dropped, sent - 1);
  assert.match(warnings.join(), /records were dropped/);
});

test("ring counters that wrap", async () => {
  const page = await suite.app("Sandbox", { isolated: true, prepare: exposeSampler });
  await report(page);
  await page.evaluate((lane) => {
    ElmImpact.clear();
    window.sampler.words.fill(2 ** 31 - 50, lane, lane + 2);
  }, MAIN_LANE);
  await click(page, "#up", 3);
  const { dropped, points } = await report(page);
  assert.ok((await page.evaluate((lane) => window.sampler.words[lane], MAIN_LANE)) < 0);
  assert.deepEqual([dropped, named(points, "Increment").visits], [0, 3]);
});

test("a torn read of the stack", async () => {
  const page = await suite.app("Kitchen", { isolated: true, prepare: exposeSampler });
  // A subscriber runs inside the task, where it can leave frames that no function pushed.
  await page.evaluate((stack) => {
    app.ports.request.subscribe(() => {
      window.sampler.words.set([2, -5, 2 ** 30], stack);
      for (const start = performance.now(); performance.now() - start < 60;);
    });
  }, STACK);
  await click(page, "#ask");
  await click(page, "#heavy");
  const { dropped, warnings, functions } = await report(page);
  assert.ok(dropped > 0);
  assert.match(warnings.join(), /could not be read/);
  assert.equal(named(functions, "Kitchen.big").calls, 2);
  assert.equal(await textOf(page, "#clicks"), "1");
});

test("a dead sampler", async () => {
  const page = await suite.app("Kitchen", { isolated: true, prepare: exposeSampler });
  await page.evaluate(() => window.sampler.worker.terminate());
  let clicks = 0;
  for (; clicks < 200 && !/sampler/.test((await report(page, { points: [] })).warnings); clicks++)
    await click(page, "#heavy");
  await page.evaluate(() => ElmImpact.clear());
  await click(page, "#heavy");
  const { capture, warnings, functions } = await report(page);
  assert.equal(capture, "polled");
  assert.match(warnings.join(), /sampler is not running, so stacks are polled: it stopped answering/);
  assert.ok(named(functions, "Kitchen.big").total > 0);
  assert.equal(await textOf(page, "#clicks"), `${clicks + 1}`);
});

test("a hidden tab", async () => {
  const page = await suite.app("Kitchen");
  await (await page.browserContext().newPage()).bringToFront();
  await page.waitForFunction(() => document.hidden, { polling: 50 });
  for (let i = 0; i < 2; i++) {
    await page.evaluate(() => app.ports.reply.send(1));
    await sleep(700);
  }
  const { warnings, points } = await report(page);
  assert.match(warnings.join(), /tab was hidden/);
  // The wait for a frame that does not come is no part of the message's time.
  assert.ok(named(points, "Replied").meanMs < 500);
  await page.bringToFront();
  await click(page, "#heavy");
  assert.equal(await textOf(page, "#clicks"), "1");
});

test("Wasm out of memory", async () => {
  const page = await suite.app("Deep");
  await page.evaluate(async () => {
    WebAssembly.Memory.prototype.grow = () => {
      throw new RangeError("out of memory");
    };
    for (let round = 0; round < 100 && (await ElmImpact.report({ points: [] }).catch(() => false)); round++) {
      for (let i = 0; i < 5000; i++) app.ports.run.send(1);
    }
  });
  assert.equal(await ask(page, "run", 7, "done"), 28);
  await assert.rejects(report(page), /engine stopped .* lower data-memory-mb/);
  assert.equal(page.logs.filter((line) => line.startsWith("elm-impact:")).length, 1);
  await page.waitForSelector("elm-impact >>> [data-state=problem]", { visible: true });
});
