/** Each figure of a verdict is true of its own action: start-up, gestures that share a Msg, crashes, and fixes in force. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Instrumenter } from "../../js-bridge/node/instrument.ts";
import { Overlay } from "../support/overlay.js";
import { FIXTURES } from "../support/site.js";
import { assertBetween, click, named, nextFrame, report, timedTest, useBrowser, visited } from "../support/suite.js";
import { act, findingsOf, wastePage } from "../support/waste.js";

const suite = useBrowser();
const DATA = "app.ports.wanted.subscribe(() => setTimeout(() => app.ports.arrived.send(100), 300));";
const atlas = (options) => wastePage("Atlas", { flags: null, after: DATA, ...options });

/** The loop that `gazetteer` runs is made to take 50 ms by the page's own clock, on any machine. */
function withKnownConstant() {
  atlas();
  return readFileSync(`${FIXTURES}/Atlas.dev.js`, "utf8").replace(
    "spin, 8000000, 2)",
    "spin, (function () { for (var t = performance.now(); performance.now() - t < 50; ); return 1; })(), 2)",
  );
}

for (const [route, prepare] of Object.entries({
  "the tag": (code) => code,
  "a plugin": (code) => new Instrumenter({ verifiable: true }).instrument(code, "app").code,
})) {
  timedTest(`start-up is whole under ${route}: download, constants, and data by port`, async () => {
    suite.site.route("/elm/Atlas.known.js", prepare(withKnownConstant()), { delay: 200 });
    const page = await suite.open(atlas().replace("Atlas.dev.js", "Atlas.known.js"));
    await visited(page, "start-up → Arrived");
    const findings = await findingsOf(page, { point: "start-up" });
    const [{ name, meanMs, partsMs, detailMs, constants, scriptBytes }] = (await report(page)).actions;
    assert.equal(name, "start-up");
    assertBetween(named(constants, "Atlas.gazetteer").ms, 40, 60);
    assertBetween(detailMs.download, 195, 400);
    assertBetween(detailMs.port, 200, 400);
    assertBetween(scriptBytes, 100_000, 200_000);
    assertBetween(Object.values(partsMs).reduce((sum, ms) => sum + ms) / meanMs, 0.999, 1.001);
    const eager = findings.filter(({ kind }) => kind === "eager-constant");
    assert.deepEqual(
      eager.map((one) => [one.function, one.action]),
      [["Atlas.gazetteer", "start-up"]],
    );
    const { impacts, waits } = named((await report(page)).points, "start-up");
    assertBetween(
      named(impacts, "Atlas.gazetteer").curve[20].gain * named((await report(page)).points, "start-up").meanMs,
      30,
      70,
    );
    assert.ok(named(waits, "download").curve[20].gain > 0.2);
  });
}

timedTest(
  "a hover and a drag that share a Msg have findings of their own, and typing is named after its text",
  async () => {
    const page = await suite.open(atlas());
    await visited(page, "Arrived");
    const move = async (y) => {
      for (let x = 20; x < 26; x++) await page.mouse.move(x, y).then(() => nextFrame(page));
    };
    await move(40);
    await page.mouse.down();
    await move(50);
    await page.mouse.up();
    await page.type("#query", "ab", { delay: 100 });
    await findingsOf(page);
    const { actions } = await report(page);
    const [hover, drag] = ["mousemove → Moved", "drag → Moved"].map((name) => named(actions, name));
    assert.deepEqual(
      [hover.finding, drag.finding],
      ["viewPlaces", "viewGrid"].map((name) => `missing-lazy/Atlas.view/Atlas.${name}`),
    );
    // Each view is nearly all that its draw does, but for the wait for a frame.
    for (const { savedMs, partsMs } of [hover, drag])
      assertBetween(savedMs, 0.4 * partsMs.view, 1.1 * partsMs.view + 17);
    assert.deepEqual(
      (await findingsOf(page, { point: drag.name })).map(({ action }) => action),
      [drag.name],
    );
    assert.equal(actions[0].name, drag.name);
    assert.equal(named(actions, "typing → Typed").visits, 2);
  },
);

timedTest("a line of a pipeline has its own time, and a definition's lines add up to it", async () => {
  const page = await suite.open(atlas());
  await visited(page, "Arrived");
  await act(page, 3);
  await findingsOf(page, { point: "Searched" });
  await page.evaluate(() => ElmImpact.select({ panel: "source", function: "Atlas.distances" }));
  const overlay = new Overlay(page);
  const timeOf = async (line) => {
    const [, value, unit] = /^≈?([\d.]+) ([mµ]s)$/.exec((await overlay.row(line)).find((text) => / [mµ]s$/.test(text)));
    return unit === "ms" ? Number(value) : value / 1000;
  };
  const whole = await timeOf("Atlas.distances");
  assertBetween((await timeOf("    Atlas.spin")) / whole, 0.85, 1.01);
  assertBetween((await timeOf("    List.take")) / whole, 0, 0.05);
});

test("a crash is recorded with its recursion, leads the first screen, and reaches the page as it would", async () => {
  const pages = [
    await suite.open(wastePage("Balance", { flags: null })),
    await suite.open(wastePage("Balance", { flags: null, tag: "" })),
  ];
  for (const page of pages) await click(page, "#act", 7);
  const [seen, expected] = pages.map((page) =>
    page.errors.splice(0).map(({ name, message }) => [name, message.split("\n")[0]]),
  );
  assert.deepEqual([seen, seen.length], [expected, 2]);
  const { crashes, points } = await report(pages[0]);
  const [{ explanation, ...crash }] = crashes;
  assert.deepEqual(crash, { message: "Go", function: "Balance.total", error: "RangeError", count: 2 });
  assert.match(
    explanation,
    /Balance\.total overflowed the stack\. It calls itself through Result\.andThen, so that is no tail call/,
  );
  assert.equal(named(points, "Go").visits, 5);
  await (await Overlay.show(pages[0], "findings")).find(explanation);
});

timedTest(
  "with a fix in force it goes on inspecting and verifying, and Compare sets with against without",
  async () => {
    const page = await suite.open(wastePage("Planner", { flags: null }));
    await act(page, 4);
    const id = "missing-lazy/Planner.Forecast.view/Planner.Forecast.viewWeeks";
    const { title } = (await findingsOf(page)).find((one) => one.id === id);
    await page.evaluate(async (given) => void (await ElmImpact.tryFix(given)), id);
    await act(page, 4);
    const point = "Rotated (with fix)";
    assert.deepEqual(named((await report(page)).points, point).fixes, [id]);
    const next = (await findingsOf(page, { point })).map((one) => one.id);
    assert.deepEqual([next.includes(id), next.includes("missing-lazy/Planner.viewNote/Html.div")], [false, true]);
    const { predicted, measured } = await page.evaluate(
      (given) => ElmImpact.verify({ point: given, function: "Planner.viewNote", speedup: 1 }),
      point,
    );
    assertBetween(measured - predicted, -0.1, 0.1);

    const { points } = await report(page);
    const { before, after } = named((await page.evaluate(() => ElmImpact.compare())).points, point);
    assert.deepEqual(
      [before, after].map(Math.round),
      ["Rotated", point].map((name) => Math.round(named(points, name).meanMs)),
    );
    await page.evaluate(() => ElmImpact.clear());
    await (await Overlay.show(page, "findings")).find(`The fix for this is in the running app: ${title}`);
  },
);
