/** Estimates for more data, against the same app when it is really given that much. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { cli, cliJson, scratch } from "../support/cli.js";
import { BUTTONS, depotFile, depotPage, useDepot } from "../support/depot.js";
import { Overlay } from "../support/overlay.js";
import { assertBetween, click, named, useBrowser } from "../support/suite.js";
import { saveTape } from "../support/tapes.js";

const suite = useBrowser();

async function tapeOf(size, buttons) {
  const page = await suite.open(depotPage(size));
  await useDepot(page, buttons);
  return saveTape(page);
}

test("play --scale gives the work that ten times the data takes, its law and its place, and none of the data", async () => {
  const [small, large] = [await tapeOf(100), await tapeOf(1000)];
  const profile = path.join(scratch(), "grown.elmimpact");
  const { actions } = cliJson(["play", small, depotFile(), "--scale", "10", "-o", profile]);
  const real = cliJson(["play", large, depotFile()]).actions;
  const of = (button) => named(actions, `click → ${BUTTONS[button]}`).atScale;
  for (const { name, atScale } of actions) assertBetween(atScale.work / named(real, name).work, 0.75, 1.25);
  assert.deepEqual(
    ["sum", "sort", "index", "dedupe", "join", "page"].map((button) => of(button).growth),
    ["n", "n log n", "n log n", "n²", "n²", "constant"],
  );
  assert.deepEqual(of("join").growsWith, [
    { place: "flags: shop.orders", items: 100 },
    { place: "port customers", items: 50 },
  ]);
  assert.deepEqual([of("dedupe").function, /Set\.member/.test(of("dedupe").fix)], ["Depot.Sums.distinct", true]);
  assert.deepEqual(
    actions
      .flatMap(({ atScale }) => (atScale.recursion ? [[atScale.recursion.function, atScale.overflows]] : []))
      .sort(),
    [
      ["Depot.Sums.checked", null],
      ["Depot.Sums.weight", null],
    ],
  );
  assert.doesNotMatch(JSON.stringify(actions) + readFileSync(profile, "latin1"), /MARKER/);

  // The browser says whether the stack holds at each end of the range.
  const { leastItems, mostItems } = of("check").recursion;
  for (const [size, errors] of [
    [0.8 * leastItems, 0],
    [mostItems, 1],
  ]) {
    const page = await suite.open(depotPage(2 * Math.round(size / 2), { tag: "" }));
    await click(page, "#check");
    assert.equal(page.errors.splice(0).length, errors);
  }
});

test("check --scale fails a change that is small today and quadratic, and a scale must be a number", async () => {
  const tape = await tapeOf(40, ["sum"]);
  const source = readFileSync(depotFile(), "utf8");
  const start = "var $author$project$Depot$Sums$turnover = function (orders) {";
  const slower = `${start} for (var a = orders; a.b; a = a.b) for (var b = a; b.b; b = b.b);`;
  const after = path.join(scratch({ "after.js": source.replace(start, () => slower) }), "after.js");
  const check = (...flags) => cli(["check", tape, depotFile(), after, "--fail-above", "20", ...flags]);
  assert.equal(check().status, 0);
  const { status, stderr } = check("--scale", "10");
  assert.deepEqual([status, /at 10× the data: click → Summed/.test(stderr)], [1, true]);
  assert.match(check("--scale", "lots").stderr, /must be a number from 1 to 1000/);
});

test("the demo's quick action is quadratic, its fix is offered, and a link carries the estimate", async () => {
  const page = await suite.visit("/dist/site/#scene=growth");
  await click(page, "#check", 2);
  const overlay = new Overlay(page);
  await overlay.click("×100");
  const { text } = await overlay.find(/^At 100× the data, click → Guests.Checked would take about /);
  await overlay.find(
    /^Its work grows as n² with `flags: guests.invited` \(120 items today\) and `flags: guests.replied`/,
  );
  await overlay.find(/^Scene.Guests.yetToReply walks a long list/);
  const link = await page.evaluate(() => ElmImpact.link());
  await new Overlay(await suite.visit(link)).find(text);
});

test("a coming overflow leads, and gets its fix though many actions are slower today", async () => {
  const page = await suite.open(depotPage(100));
  await useDepot(page);
  const overlay = await Overlay.show(page, "findings");
  await overlay.click("×100");
  await overlay.find(/^At 100× the data, click → Checked would crash/);
  const kinds = (await page.evaluate(() => ElmImpact.findings())).map(({ kind }) => kind);
  assert.ok(kinds.includes("stack-overflow"), kinds.join());
});
