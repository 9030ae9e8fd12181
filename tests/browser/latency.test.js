/** A visit is what the user waited, and a Msg has one name in every build. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { appPage } from "../support/site.js";
import { pageWithKernel } from "../support/stand-ins.js";
import { assertBetween, click, named, nextFrame, report, timedTest, useBrowser, visited } from "../support/suite.js";

const suite = useBrowser();

timedTest("a slow script of the page's is part of the visit, as Event Timing has it", async () => {
  const after = `addEventListener("click", () => { for (const t = performance.now(); performance.now() - t < 800;); });
    window.timed = new Promise((resolve) => new PerformanceObserver((list) =>
      list.getEntriesByName("click").forEach(({ duration }) => resolve(duration))).observe({ type: "event" }));`;
  const page = await suite.app("Sandbox", { after });
  await click(page, "#up");
  const { meanMs } = await visited(page, "Increment");
  // The browser's figure is rounded to 8 ms, and goes on until the pixels are shown.
  assertBetween(meanMs, 800, (await page.evaluate(() => window.timed)) + 30);
});

timedTest("a lazy body is view, and render is layout and paint", async () => {
  const page = await suite.app("Waits");
  await click(page, "#both", 3);
  const { phases, functions } = await report(page);
  const total = (name, list = phases) => named(list, name).total;
  assert.ok(total("view") >= total("Waits.costly", functions));
  for (const phase of ["diff", "patch"]) assert.equal(total(phase), named(phases, phase).self);
  assertBetween((total("layout") + total("paint")) / total("render"), 0.5, 1.001);
});

test("chains go through Browser.Dom and the history", async () => {
  const page = await suite.app("Waits");
  for (const button of ["#focus", "#push", "#back"]) await click(page, button);
  assert.equal((await visited(page, "Focus → Focused")).visits, 1);
  const back = await visited(page, "Back → Arrived");
  assert.deepEqual([back.visits, back.waits.map((wait) => wait.function)], [1, ["Navigation.back"]]);
});

test("a chain goes through reading a file", async () => {
  const page = await suite.open(pageWithKernel(suite.site, "_File_toString"));
  await click(page, "#nap");
  assert.equal((await visited(page, "Nap → Woke")).waits[0].function, "File.toString");
});

timedTest("time in the back-forward cache is nobody's latency", async () => {
  const after = 'addEventListener("pageshow", (event) => (window.restored = event.persisted))';
  const page = await suite.app("Waits", { after });
  suite.site.route("/away.html", "<script>setTimeout(() => history.back(), 1200)</script>");
  await page.evaluate(() => {
    document.querySelector("#nap").click();
    location.href = "/away.html";
  });
  await sleep(1500);
  await page.waitForFunction(() => window.restored, { polling: 100 });
  await visited(page, "Woke");
  for (const { name, meanMs } of (await report(page)).points) assert.ok(meanMs < 1000, `${name}: ${meanMs}`);
});

test("the debugger's second draw is told of", async () => {
  const page = await suite.app("Kitchen", { mode: "debug" });
  await page.type("#query", "a");
  await nextFrame(page);
  assert.match((await report(page)).warnings.join(), /view runs twice for each key/);
});

for (const mode of ["dev", "optimize"]) {
  test(`types that share their tags keep their own names: ${mode}`, async () => {
    const page = await suite.open(appPage("Shop", { mode }));
    for (const button of ["add", "remove", "empty", "off", "on", "count"]) await click(page, `#${button}`);
    assert.deepEqual(
      (await report(page)).points.filter(({ origin }) => origin === "message").map(({ name }) => name),
      ["Basket.Added", "Basket.Removed", "Basket.Emptied", "Lamp.TurnedOff", "Lamp.TurnedOn", "Counted"],
    );
  });
}
