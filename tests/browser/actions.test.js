/** One verdict for each action, with its traffic, its callers and its nodes. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Overlay } from "../support/overlay.js";
import { pageWithKernel } from "../support/stand-ins.js";
import {
  ask,
  assertBetween,
  click,
  named,
  nextFrame,
  report,
  timedTest,
  useBrowser,
  visited,
} from "../support/suite.js";

const suite = useBrowser();
const sum = (values) => values.reduce((total, value) => total + value, 0);

timedTest("a click's action holds its chain, and its parts name the page's script", async () => {
  suite.site.route(
    "/tracker.js",
    "addEventListener('click', function track() { for (const t = performance.now(); performance.now() - t < 150;); })",
  );
  const page = await suite.app("Waits", { head: '<script src="/tracker.js"></script>' });
  await click(page, "#nap");
  await visited(page, "Woke");
  const [nap] = (await report(page)).actions;
  assert.deepEqual([nap.name, nap.visits, nap.background], ["click → Nap", 1, false]);
  assert.deepEqual(nap.points, ["Nap", "Nap → Woke", "Woke"]);
  assertBetween(sum(Object.values(nap.partsMs)) / nap.meanMs, 0.999, 1.001);
  assert.ok(nap.meanMs >= 400);
  assert.match(nap.verdict, /^click → Nap takes .* timers/);

  await click(page, "#both");
  await nextFrame(page);
  const both = named((await report(page)).actions, "click → Both");
  assertBetween(both.partsMs.scripts, 120, both.meanMs);
  assert.equal(both.scripts[0].name, "track");
});

test("requests tell their outcomes apart, and have one reply each", async () => {
  suite.site.route("/fine", "x".repeat(2000));
  suite.site.route("/missing", "", { status: 404 });
  suite.site.route("/broken", "no", { status: 500 });
  suite.site.route("/slow", "", { delay: 4000 });
  const requests = [
    ["GET", "/fine"],
    ["GET", "/missing"],
    ["POST", "/broken"],
    ["GET", "/slow", 50],
    ["GET", "/slow"],
    ["GET", "/slow"],
    ["GET", "http://[bad"],
  ];
  const after = `queue = ${JSON.stringify(requests)}; nextRequest = () => queue.shift()`;
  const page = await suite.open(
    pageWithKernel(suite.site, "_Http_toTask", { after, texts: requests.map(([, url]) => url) }),
  );
  await click(page, "#nap", 5);
  await page.evaluate(() => window.latest.abort());
  await visited(page, "Woke", 4);
  await click(page, "#nap", 2);
  assert.deepEqual(
    (await report(page)).requests.map(({ name, sentBy, outcome, bytes }) => `${sentBy} ${name} ${outcome} ${bytes}`),
    [
      "Nap GET /fine 200 2000",
      "Nap GET /missing 404 0",
      "Nap POST /broken 500 2",
      "Nap GET /slow timeout 0",
      "Nap GET /slow cancelled 0",
      "Nap GET /slow pending 0",
      "Nap GET (bad URL) bad URL 0",
    ],
  );
  const texts = await (await Overlay.show(page, "traffic")).texts();
  assert.equal(texts.filter((text) => /^200 after .*, 2 KB, drawn in/.test(text)).length, 1);
  assert.equal(texts.filter((text) => / after /.test(text)).length, 6);
  assert.equal(texts.filter((text) => text.startsWith("failed: ")).length, 4);
  assert.ok(texts.includes("no reply yet, from Nap"));
});

test("a brief function's callers are counted, and so are those of (==)", async () => {
  const page = await suite.app("Calls");
  for (const kind of ["comparisons", "vectors"]) await ask(page, "run", kind, "done");
  await page.evaluate(() => ElmImpact.findings());
  const { censuses, functions } = await report(page, { points: [] });
  // 12 steps of 200 bodies, each pulled by 200, and then the length of each.
  assert.deepEqual(
    censuses[0].calls.filter(({ callee }) => callee === "Calls.dot").map(({ caller, count }) => [caller, count]),
    [
      ["Calls.pull", 480_000],
      ["Calls.orbit", 200],
    ],
  );
  // 200 cells, each against 400, and for all but itself an order against LT.
  assert.deepEqual(named(functions, "(==)").calls, 200 * (400 + 399));
  await page.evaluate(() => ElmImpact.select({ panel: "functions", function: "Calls.dot" }));
  await new Overlay(page).find("Each time");
});

test("a draw's nodes are told by view function, and the first screen has the verdict", async () => {
  const page = await suite.app("Kitchen");
  await click(page, "#heavy", 2);
  await page.evaluate(() => ElmImpact.findings({ point: "click → Heavy" }));
  const [{ nodes, views }] = (await report(page)).censuses;
  const inDom = () => {
    const walker = document.createTreeWalker(document.querySelector("#total").parentNode);
    let count = 1;
    while (walker.nextNode()) count++;
    return count;
  };
  assert.equal(nodes, await page.evaluate(inDom));
  // Each click changes one text in `view` and one in `viewStatus`, which is a span. `viewRows` is lazy, and is left alone.
  assert.deepEqual(named(views, "Kitchen.viewStatus"), {
    function: "Kitchen.viewStatus",
    built: 0,
    removed: 0,
    patched: 1,
    unchanged: 1,
  });
  assert.deepEqual([views.length, named(views, "Kitchen.view").patched], [2, 1]);
  const texts = await (await Overlay.show(page, "findings")).texts();
  assert.match(texts.join(" "), /click → Heavy takes .*: \d+% update.*Copy as prompt/);
});
