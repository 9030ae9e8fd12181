/** Workers, frames, and the overlay in a window of its own. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Overlay } from "../support/overlay.js";
import { appPage, TAG } from "../support/site.js";
import { click, named, report, textOf, timedTest, useBrowser } from "../support/suite.js";
import { askWorker, checkWorker, PAGE_GLUE, WORKER_GLUE } from "../support/worker-app.js";

const suite = useBrowser();

function withWorker(options) {
  suite.site.route(
    "/worker.js",
    `importScripts("/dist/elm-impact.js"); importScripts("/elm/Calls.dev.js"); ${WORKER_GLUE}`,
  );
  return suite.app("Kitchen", { after: `window.worker = new Worker("/worker.js"); ${PAGE_GLUE}`, ...options });
}

test("with one line in a worker, a curve crosses from the page to the worker and back", async () => {
  const page = await withWorker();
  await checkWorker(page);
  await page.evaluate(() => window.worker.terminate());
  assert.equal(named((await report(page)).functions, "Calls.orbit").calls, 2);
  await (await Overlay.show(page, "timeline")).find("worker Calls");
});

test("that line does nothing when the page is not profiled", async () => {
  const page = await withWorker({ tag: "" });
  await askWorker(page, 1);
  assert.deepEqual(await page.evaluate(() => window.heard), [7]);
});

timedTest("one overlay shows the Elm of all frames, also of one that has gone", async () => {
  suite.site.route("/left.html", appPage("Sandbox"));
  suite.site.route("/right.html", appPage("Kitchen"));
  const page = await suite.open(`<!doctype html>${TAG}<iframe title="left" src="/left.html"></iframe>
    <iframe src="/right.html" height="500"></iframe>`);
  const frameAt = (name) => page.frames().find((frame) => frame.url().endsWith(name));
  const [left, right] = ["left.html", "right.html"].map(frameAt);
  await click(left, "#up", 2);
  await click(right, "#heavy", 2);
  assert.equal(await textOf(left, "#count"), "2");
  assert.equal(await left.$("elm-impact"), null);
  const verdict = await page.evaluate(() => ElmImpact.verify({ point: "Heavy", function: "Kitchen.big", speedup: 1 }));
  assert.ok(verdict.measured > 0.1);

  await page.evaluate(() => document.querySelector("iframe").remove());
  const { functions, threads, warnings } = await report(page);
  assert.deepEqual([named(functions, "Part.Counter.update").calls, named(functions, "Kitchen.big").calls], [2, 2]);
  assert.deepEqual(
    threads
      .map(({ name }) => name)
      .filter((name) => name.startsWith("frame"))
      .sort(),
    ["frame Kitchen", "frame Sandbox"],
  );
  assert.doesNotMatch(warnings.join(), /No Elm/);
});

test("the overlay pops out, takes input there, and comes back", async () => {
  const page = await suite.app("Kitchen");
  await click(page, "#heavy");
  const overlay = await Overlay.show(page);
  await overlay.click("Layout");
  const opened = new Promise((resolve) => page.once("popup", resolve));
  await overlay.click("A window of its own");
  const popup = await opened;
  assert.equal((await overlay.place()).width, 0);
  const tab = await overlay.find("Code");
  await popup.mouse.move(tab.cx, tab.cy);
  await overlay.items();
  await popup.mouse.click(tab.cx, tab.cy);
  await overlay.find("Top-down");
  for (const key of "33") await popup.keyboard.press(key);
  await overlay.find("Heavy");
  await popup.close();
  await page.waitForSelector("elm-impact >>> .window", { visible: true });
  await overlay.open("Lazy");
  await overlay.find("Kitchen.viewStatus");
});

test("the messages of a worker that is not profiled are read by the app alone", async () => {
  suite.site.route("/counter.js", "for (const number of [1, 2, 3]) postMessage(number);");
  const page = await suite.app("Kitchen");
  const [received, reads] = await page.evaluate(async () => {
    const worker = new Worker("/counter.js");
    const { get } = Object.getOwnPropertyDescriptor(MessageEvent.prototype, "data");
    let count = 0;
    Object.defineProperty(MessageEvent.prototype, "data", {
      get() {
        if (this.target === worker) count++;
        return get.call(this);
      },
    });
    const all = [];
    await new Promise((resolve) => (worker.onmessage = ({ data }) => all.push(data) === 3 && resolve()));
    return [all, count];
  });
  assert.deepEqual([received, reads], [[1, 2, 3], 3]);
});
