/** The demo's three scenes, as a visitor meets them. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Overlay } from "../support/overlay.js";
import {
  assertBetween,
  click,
  gainAt,
  named,
  report,
  textOf,
  timedTest,
  useBrowser,
  visited,
} from "../support/suite.js";

const suite = useBrowser();

async function scene(index) {
  const page = await suite.visit("/dist/site/");
  await click(page, `nav button:nth-child(${index})`);
  return { page, overlay: new Overlay(page) };
}

/** Switches a fix on, and returns the figures that the page then gives: before, predicted and measured. */
async function fix(page, name, action) {
  await click(page, `#fix-${name}`);
  await page.waitForFunction(() => /again/.test(document.querySelector("#outcome").textContent));
  await action();
  await page.waitForFunction(() => /Measured now/.test(document.querySelector("#outcome").textContent), {
    polling: 300,
  });
  // Until the figures are of all that was done.
  await sleep(800);
  const [predicted, before, measured] = (await textOf(page, "#outcome")).match(/\d+(?=\s(ms|fps))/g).map(Number);
  return { before, predicted, measured };
}

/** The gain is within 25 points of the one that was predicted. */
const assertCameTrue = ({ before, predicted, measured }) => assertBetween((measured - predicted) / before, -0.25, 0.25);

timedTest("typing: the sort is to blame, and not the fuzzy match, and the page writes the patch", async () => {
  const { page, overlay } = await scene(1);
  const type = async () => {
    await page.focus("#query");
    for (const key of ["a", "Backspace", "e", "Backspace"]) await page.keyboard.press(key, { delay: 250 });
  };
  // The first keys of a page also pay for its JIT and the overlay's shaders, which the fix would seem to save.
  await type();
  await page.evaluate(() => ElmImpact.clear());
  await type();
  await overlay.find(/^Collate.key works out the same result/);
  await overlay.find("Try it");
  await overlay.find(/^this fix: /);
  await overlay.reach(/^\+\s+sortByOnce /);
  await overlay.click("Impact");
  await overlay.find(/^Make (Collate|Scene.Search)\.\w+ 2× faster and typing/);
  await tryLeadingFinding(page, "typing → Search.Typed", type);
  // The switch still gives a prediction, with that fix left in force.
  assertCameTrue(await fix(page, "keys", type));
  await page.evaluate(() => ElmImpact.select({ panel: "impact", point: "Search.Typed", function: "Collate.key" }));
  await click(page, "nav button:nth-child(2)");
  assert.deepEqual(await page.evaluate(() => ElmImpact.view()), { panel: "impact" });
  assert.equal(new URL(page.url()).hash, "#scene=frames");
});

timedTest("frames: the fix gives about the rate that was predicted", async () => {
  const { page } = await scene(2);
  await click(page, "#run");
  const frames = await visited(page, "frames", 16);
  assert.ok(named(frames.impacts, "Scene.Swarm.neighbours").share > 0.2);
  const [lead] = (await report(page, { points: [] })).actions;
  assert.deepEqual([lead.name, /Scene\.Swarm/.test(lead.verdict)], ["frames", true]);
  const { predicted } = await fix(page, "grid", () => undefined);
  const seen = await page.evaluate(async () => {
    const frame = () => new Promise(requestAnimationFrame);
    const start = await frame();
    for (let i = 1; i < 40; i++) await frame();
    return 40_000 / ((await frame()) - start);
  });
  assertBetween(predicted / seen, 0.6, 1.7);
  await click(page, "#more");
  assert.match(await textOf(page, "#outcome"), /no prediction for this yet/);
});

timedTest(
  "a load: the hottest function is hidden behind the wait, on a slow machine too, and both fixes come true",
  async () => {
    const page = await suite.visit("/dist/site/#scene=load", { prepare: (fresh) => fresh.emulateCPUThrottling(2) });
    // Without a GPU, drawing the overlay would slow the load.
    await page.evaluate(() => ElmImpact.hide());
    const load = async () => {
      await click(page, await page.waitForSelector("#load:enabled").then(() => "#load"));
      return visited(page, "Report.Requested → Report.Arrived");
    };
    const { impacts } = await load();
    const [hot, useful] = ["glossary", "totals"].map((name) => named(impacts, `Scene.Report.${name}`));
    assert.ok(hot.share > useful.share);
    assert.ok(gainAt(hot, 1) < gainAt(useful, 1));
    await (await Overlay.show(page)).find(/is hot .* waiting for reportFetched/);
    await (await Overlay.show(page, "traffic")).find(/^reportFetched → Report.Arrived after /);
    await page.evaluate(() => ElmImpact.hide());
    const findings = await page.evaluate(() => ElmImpact.findings());
    const decoy = findings.find((one) => one.point === "Report.Prepared");
    assert.match(decoy.certainty, /runs while click → Report.Requested is waiting/);
    const [{ finding, verdict, savedMs = 0, meanMs }] = (await report(page, { points: [] })).actions;
    assert.deepEqual([finding === decoy.id, /glossary/.test(verdict)], [false, false]);
    assert.match(verdict, /Scene\.Report\.(totals|addSale)/);
    assertBetween(savedMs / meanMs, 0, gainAt(useful, 1) + 0.1);
    for (const name of ["glossary", "totals"]) assertCameTrue(await fix(page, name, load));
  },
);

/** What the first screen says of the scene's action, and the mean that it then has with that finding tried. */
async function tryLeadingFinding(page, name, action) {
  await page.evaluate(() => ElmImpact.findings());
  const lead = (await report(page, { points: [] })).actions[0];
  assert.equal(lead.name, name);
  assert.ok(lead.finding, lead.verdict);
  await page.evaluate(async (id) => void (await ElmImpact.tryFix(id)), lead.finding);
  // The fix's code is new to the JIT, which its first visits pay for.
  for (let i = 0; i < 3; i++) await action();
  const { meanMs } = named((await report(page, { points: [] })).actions, `${name} (with fix)`);
  assertBetween((lead.meanMs - lead.savedMs - meanMs) / lead.meanMs, -0.25, 0.25);
  return lead;
}

test("with the profiler off, the demo says so in words", async () => {
  const page = await suite.visit("/dist/site/");
  await page.click("elm-impact >>> .switch");
  await page.reload();
  await click(page, "#fix-keys");
  assert.equal(await textOf(page, "#outcome"), "elm-impact is turned off. Turn it on with its badge, and reload.");
});
