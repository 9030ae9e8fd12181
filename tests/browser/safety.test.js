/** Nothing is lost by accident, and what is shared is what the sender saw. */
import assert from "node:assert/strict";
import { hash } from "node:crypto";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { scratch } from "../support/cli.js";
import { Overlay } from "../support/overlay.js";
import { TAG } from "../support/site.js";
import { click, named, report, useBrowser } from "../support/suite.js";

const suite = useBrowser();
const VIEWER = "/dist/site/viewer.html";
const load = (page, text, options) =>
  page.evaluate((body, given) => ElmImpact.load(new Blob([body]), given), text, options);
const callsOf = async (page, name) => (await report(page)).functions.find((one) => one.name === name)?.calls ?? 0;
const totals = async (page) => {
  const { before, after } = await page.evaluate(() => ElmImpact.compare());
  return [before, after];
};

test("Clear can be undone, a double click does not reach it, and Verify's result outlasts a file", async () => {
  const page = await suite.app("Kitchen");
  await click(page, "#heavy", 2);
  await page.evaluate(() => ElmImpact.verify({ point: "Heavy", function: "Kitchen.big", speedup: 1 }));
  const overlay = await Overlay.show(page);
  await page.evaluate(async () => ElmImpact.load(await ElmImpact.export()));
  assert.equal((await report(page)).verifications.length, 1);
  const back = await overlay.find("Back to the app");
  const spot = [back.x + back.width - 4, back.cy];
  await page.mouse.move(...spot);
  await overlay.items();
  await page.mouse.click(...spot, { count: 2, delay: 40 });
  await overlay.find("Clear");
  assert.equal(await callsOf(page, "Kitchen.big"), 2);
  assert.equal((await report(page)).verifications.length, 1);

  await page.evaluate(() => ElmImpact.select({ panel: "functions", point: "Heavy", function: "Kitchen.big" }));
  await page.mouse.move(10, 10);
  await overlay.click("Layout");
  await overlay.find("Float");
  await page.keyboard.press("Escape");
  assert.ok(!(await overlay.has("Float")));
  await overlay.click("Clear");
  assert.equal(await callsOf(page, "Kitchen.big"), 0);
  assert.deepEqual(await page.evaluate(() => ElmImpact.view()), { panel: "functions" });
  await click(page, "#heavy");
  await overlay.click("Undo Clear");
  assert.equal(await callsOf(page, "Kitchen.big"), 3);
});

test("the baseline outlasts an empty Pin, a failed drop, and Unpin of a dropped one; two files can be swapped", async () => {
  const page = await suite.visit(VIEWER);
  const overlay = new Overlay(page);
  await load(page, "main 100\n");
  await page.evaluate(() => ElmImpact.pin());
  await page.reload();
  await assert.rejects(
    page.evaluate(() => (performance.mark("an extension's mark"), ElmImpact.pin())),
    /nothing to pin/,
  );
  await overlay.find(/^There is nothing to pin/);
  await load(page, "main 70\n");

  const folder = scratch({ "a.txt": "main 10\n", "b.txt": "main 20\n", "c.json": "[{,}]" });
  const devtools = await page.createCDPSession();
  // On the title bar.
  const drop = async (...names) => {
    const data = { items: [], files: names.map((name) => path.join(folder, name)), dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await devtools.send("Input.dispatchDragEvent", { type, x: 40, y: 12, data });
  };
  await drop("a.txt", "c.json");
  await overlay.find(/^c.json could not be opened/);
  assert.deepEqual(await totals(page), [100, 70]);
  await drop("a.txt", "b.txt");
  await overlay.click("Swap");
  assert.deepEqual(await totals(page), [20, 10]);
  await page.evaluate(() => ElmImpact.unpin());
  assert.deepEqual(await totals(page), [100, 10]);

  await page.evaluate(() => ElmImpact.select({ panel: "compare" }));
  const linked = await suite.visit(await page.evaluate(() => ElmImpact.link()));
  await new Overlay(linked).find(/^The total is 10 instead of 100/);
});

test("a merged file moves and goes, a stalled address is cancelled, and search counts its matches", async () => {
  const page = await suite.visit(VIEWER);
  const overlay = new Overlay(page);
  const trace = (name) =>
    JSON.stringify([0, 2000, 4000].map((ts) => ({ ph: "X", name, pid: 1, tid: 1, ts, dur: 1000 })));
  await load(page, trace("own"));
  for (const offsetMs of [1, 30]) await load(page, trace("other"), { as: "merge", name: "api", offsetMs });
  assert.deepEqual(
    (await report(page)).threads.map(({ startMs }) => startMs),
    [0, 30],
  );
  await overlay.click("File");
  await overlay.click("Remove api");
  assert.equal((await report(page)).threads.length, 1);

  await overlay.click("Search");
  await page.keyboard.type("own");
  await overlay.find("3 matches");
  await overlay.click("Previous");
  await overlay.find("3 of 3");

  suite.site.route("/stalled.json", "", { delay: 5000 });
  const opening = assert.rejects(
    page.evaluate(() => ElmImpact.load("/stalled.json")),
    /cancelled/,
  );
  await overlay.click("Cancel");
  await opening;
  assert.equal(await callsOf(page, "own"), 3);
});

test("a saved page opens on its view, and a long recording is cut down to fit a link", async () => {
  const page = await suite.app("Kitchen", { tag: TAG.replace(">", ` data-viewer="${VIEWER}">`) });
  await click(page, "#heavy", 2);
  const { window: recorded } = await report(page);
  const range = { startMs: Math.floor(recorded.startMs) + 1, endMs: Math.ceil(recorded.endMs) };
  const view = {
    panel: "flames",
    point: "Heavy",
    function: "Kitchen.big",
    range,
    action: "click → Heavy",
    speedup: 0.75,
    ranked: "modules",
    zoom: { startMs: -5, endMs: 900 },
    flameZoom: { from: 0.25, to: 0.5 },
    focus: "Kitchen.big",
    switches: ["inverted", "by-module"],
  };
  await page.evaluate((given) => ElmImpact.select(given), view);
  const html = await page.evaluate(async () => new TextDecoder().decode(await ElmImpact.export("html")));
  assert.match(html, /<meta name="viewport"/);
  const saved = await suite.visit(pathToFileURL(path.join(scratch({ "saved.html": html }), "saved.html")).href);
  await new Overlay(saved).find("Kitchen.big  ×");
  assert.deepEqual(await saved.evaluate(() => ElmImpact.view()), view);

  await page.bringToFront();
  await page.evaluate(
    (marks) => {
      for (const text of marks) (app.ports.document.send([]), ElmImpact.mark("noise", text));
    },
    Array.from({ length: 3000 }, (_, i) => hash("sha256", `${i}`)),
  );
  const overlay = new Overlay(page);
  await overlay.click("File");
  await overlay.click("Copy a link");
  await overlay.find(/To fit in a link, only .* of the recording's .* were kept: 2 of the 2 times that Heavy happened/);
  const link = await overlay.clipboard();
  assert.ok(link.length <= 64_000);
  const viewer = await suite.visit(link);
  await new Overlay(viewer).find("Kitchen.big  ×");
  assert.deepEqual(await viewer.evaluate(() => ElmImpact.view()), view);
  assert.equal(named((await report(viewer)).points, "Heavy").visits, 2);
});
