/** Outlines, pointing at an element, and the source beside its figures. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Overlay } from "../support/overlay.js";
import { click, useBrowser } from "../support/suite.js";

const suite = useBrowser();
const placeOf = (page, selector) =>
  page.$eval(selector, (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x, y, width, height].map(Math.round);
  });
const boxes = (page, kind) =>
  page.$$eval(`elm-impact >>> .${kind} .box`, (all) =>
    all.map(({ style }) =>
      [style.left, style.top, style.width, style.height].map((length) => Math.round(parseFloat(length))),
    ),
  );

test("outlines show what a draw changed, and pointing finds an element's view, with the app's DOM left alone", async () => {
  const [page, plain] = [await suite.app("Kitchen"), await suite.app("Kitchen", { tag: "" })];
  await click(plain, "#heavy", 2);
  await page.bringToFront();
  await click(page, "#heavy");
  const overlay = await Overlay.show(page, "findings");
  await overlay.click("Outline draws");
  await click(page, "#heavy");
  assert.deepEqual((await boxes(page, "changed")).at(-1), await placeOf(page, "#clicks"));

  await overlay.click("Point at an element");
  const [x, y] = await placeOf(page, "#clicks");
  for (let tries = 0; tries < 200 && (await boxes(page, "marked")).length === 0; tries++)
    await page.mouse.move(x + 2 + (tries % 2), y + 4);
  assert.match(await page.$eval("elm-impact >>> .marked span", (label) => label.textContent), /^Kitchen.viewStatus/);
  await page.mouse.click(x + 2, y + 4);
  await overlay.find("Kitchen.viewStatus  ×");
  assert.deepEqual(await boxes(page, "marked"), [await placeOf(page, "#clicks")]);
  const bodyOf = (one) => one.evaluate(() => document.body.innerHTML);
  assert.equal(await bodyOf(page), await bodyOf(plain));
});

test("while pointing, the wheel scrolls the app's own pane, and the buttons outlast a change of scene", async () => {
  const page = await suite.visit("/dist/site/");
  const overlay = new Overlay(page);
  await overlay.click("Point at an element");
  await page.mouse.move(300, 500);
  await page.mouse.wheel({ deltaY: 120 });
  await page.waitForFunction(() => document.querySelector("main").scrollTop === 120);
  await page.evaluate(() => ElmImpact.clear());
  await overlay.find("Use the app");
  await overlay.click("Point at an element");
  await page.waitForSelector("elm-impact >>> .pointing", { hidden: true });
});

test("the keyboard's Copy patch puts the patch on the clipboard", async () => {
  const page = await suite.visit("/dist/site/");
  const overlay = new Overlay(page);
  await overlay.clipboard();
  await page.type("#query", "ka", { delay: 200 });
  const [{ patch }] = await page.evaluate(() => ElmImpact.findings());
  await (await page.waitForSelector("elm-impact >>> button[id^=copy]", { visible: true })).focus();
  await page.keyboard.press("Enter");
  await overlay.find("Copied.");
  assert.equal(await overlay.clipboard(), patch);
});

test("the demo's source has calls beside a definition, and beside a call once it has been inspected", async () => {
  const page = await suite.visit("/dist/site/");
  await page.type("#query", "ka", { delay: 200 });
  await page.evaluate(() => ElmImpact.findings());
  await page.evaluate(() => ElmImpact.select({ panel: "source", function: "Scene.Search.update" }));
  const overlay = new Overlay(page);
  await overlay.find("src/Scene/Search.elm");
  assert.ok((await overlay.row(/^update fixed/)).includes("2×"));
  // Sorting 1,200 places takes two keys for each of about 11,000 comparisons.
  assert.match((await overlay.row(/List.sortBy \(.place/)).join(" "), /\b[12]\d,\d{3}×/);
});
