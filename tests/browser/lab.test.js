/** Where the lab runs: in a worker from the tape, and on the page only if that is brief or has been asked for. */
import assert from "node:assert/strict";
import { Overlay } from "../support/overlay.js";
import { TAG } from "../support/site.js";
import { ask, named, nextFrame, report, timedTest, useBrowser } from "../support/suite.js";
import { act, findingsOf, wastePage } from "../support/waste.js";

const suite = useBrowser();
const viewport = { width: 1400, height: 1100 };
const open = (program, options = {}) => suite.open(wastePage(program, options), { viewport, ...options });
const FINISH = /^Finish on the page/;
const GRADING = /^Grading\.\w+ works out the same result/;
const idsOf = (findings) => findings.map(({ id }) => id);

/** Every copy of the program is made by `eval`. */
const countCopies = (page) =>
  page.evaluate(() => {
    const { eval: evaluate } = window;
    window.copies = 0;
    window.eval = (code) => (window.copies++, evaluate(code));
  });

for (const mode of ["dev", "debug", "optimize"]) {
  timedTest(
    `${mode}: nothing runs again on the page, and the worker follows the tape until the overlay closes`,
    async () => {
      const page = await open("Grading", { mode });
      await countCopies(page);
      await act(page, 2);
      const overlay = await Overlay.show(page, null);
      await overlay.find(GRADING);
      const [worker] = page.workers();
      await act(page, 2);
      assert.ok((await findingsOf(page))[0].proven);
      assert.deepEqual([await page.evaluate(() => window.copies), page.workers()], [0, [worker]]);
      const gone = new Promise((resolve) => page.once("workerdestroyed", resolve));
      await page.evaluate(() => ElmImpact.hide());
      await gone;
    },
  );
}

timedTest("without a tape, long steps wait until the user allows them on the page", async () => {
  const page = await open("Ledger", { tag: TAG.replace("src", 'data-tape-mb="0" src') });
  await countCopies(page);
  await act(page, 3);
  const overlay = await Overlay.show(page, null);
  await overlay.find(/^Clicked was not inspected\. No tape is kept.*data-tape-mb.* would hold up the app/);
  assert.equal(await page.evaluate(() => window.copies), 0);
  await overlay.click(FINISH);
  await overlay.find("Try it");
});

timedTest("a long list's keys are a bound that can be tried, until its layout may be timed on the page", async () => {
  const page = await open("Rota");
  await act(page, 3);
  const overlay = await Overlay.show(page, null);
  const keyed = async () => (await report(page)).findings.find(({ kind }) => kind === "missing-keyed");
  await overlay.find(FINISH);
  assert.equal((await keyed()).proven, false);
  await overlay.find("Try it");
  await overlay.click(FINISH);
  await findingsOf(page);
  assert.deepEqual([(await keyed()).proven, await overlay.has(FINISH)], [true, false]);
});

timedTest("looking can be stopped, and stays so until the user asks again", async () => {
  const page = await open("Ledger");
  await act(page, 2);
  const overlay = await Overlay.show(page, null);
  await overlay.click("Stop looking");
  await overlay.find("Look again");
  await act(page, 3);
  assert.deepEqual([await overlay.has("Stop looking"), page.workers()], [false, []]);
  await overlay.click("Look again");
  await overlay.find("Try it");
});

timedTest("a page that forbids workers, or whose thread is slow, gets the same findings", async () => {
  const resultOf = async (options) => {
    const page = await open("Shipping", options);
    await act(page, 3);
    const ids = idsOf(await findingsOf(page, { point: "Clicked" }));
    await page.close();
    return ids;
  };
  const usual = await resultOf({});
  assert.match(usual[0], /^unused-result/);
  const headers = { "Content-Security-Policy": "worker-src 'none'" };
  assert.deepEqual(await resultOf({ headers, prepare: (page) => page.emulateCPUThrottling(2) }), usual);
});

timedTest(
  "a recursion that only a worker's stack is too small for is inspected on the page, and is no crash",
  async () => {
    const page = await suite.app("Deep");
    await ask(page, "run", 7000, "done");
    const point = (await report(page)).points.find(({ name }) => name !== "start-up").name;
    await findingsOf(page, { point });
    const { inspections, crashes } = await report(page);
    assert.deepEqual([inspections.map(({ steps }) => steps), crashes], [[1], []]);
  },
);

timedTest(
  "thousands of lazy misses are all counted, and their equal arguments as far as a task can afford",
  async () => {
    const page = await suite.app("Misses");
    const draw = () => ask(page, "run", 3000, "done").then(() => nextFrame(page));
    await draw();
    await page.evaluate(() => ElmImpact.clear());
    for (let i = 0; i < 3; i++) await draw();
    const { hits, misses, missesByArgument, equalByArgument } = named((await report(page)).lazy, "Misses.viewCell");
    assert.deepEqual([hits, misses, missesByArgument, equalByArgument[0]], [0, 9000, [9000, 9000], 0]);
    assert.ok(equalByArgument[1] >= 3 * 25 && equalByArgument[1] <= 9000);
  },
);
