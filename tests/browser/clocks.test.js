/** A clock that is not the browser's gives the right figure, or none and the cause. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { transform } from "esbuild";
import { appPage, FIXTURES, TAG } from "../support/site.js";
import { assertBetween, gainAt, named, report, textOf, timedTest, useBrowser } from "../support/suite.js";

const suite = useBrowser();

/** What Playwright's `clock.install()` does to the page's readings, with a clock that began a minute ago. */
const INSTALL = `{
  const real = performance;
  window.performance = { now: () => real.now() - 60000, timeOrigin: 0, mark() {} };
  Object.defineProperty(Event.prototype, "timeStamp", { get: () => performance.now() });
}`;
const TIMER_FRAMES = "requestAnimationFrame = (draw) => setTimeout(() => draw(Date.now()), 16)";
const WRAPPED_FRAMES =
  "{ const real = requestAnimationFrame; requestAnimationFrame = (draw) => real((t) => draw(t)); }";

/** Returns the mean time from before a click until the page has answered after it, which no latency can pass. */
async function clicks(page, selector, frame = page) {
  let total = 0;
  for (let i = 0; i < 4; i++) {
    const start = performance.now();
    await frame.click(selector);
    await sleep(200);
    total += performance.now() - start;
  }
  return total / 4;
}

async function assertTrueTimes(page, frame) {
  const most = await clicks(page, "#update", frame);
  const { actions, functions } = await report(page);
  const { meanMs, partsMs } = named(actions, "click → Update");
  assertBetween(meanMs, named(functions, "Guest.inUpdate").total / 4, most);
  assert.ok(partsMs.inputDelay < meanMs / 2);
}

test("a fake clock that is installed after the tag", async () => {
  await assertTrueTimes(await suite.app("Guest", { after: INSTALL }));
});

test("a program on a node of a frame that was made later", async () => {
  const page = await suite.open(`${TAG}<script src="/elm/Guest.dev.js"></script><body>`);
  await sleep(1500);
  await page.evaluate(() => {
    const { body } = document.body.appendChild(document.createElement("iframe")).contentDocument;
    Elm.Guest.init({ node: body.appendChild(document.createElement("div")), flags: null });
  });
  await assertTrueTimes(page, page.frames()[1]);
});

for (const fake of ["performance.now = Date.now", "performance.now = () => 0", INSTALL]) {
  test(`a fake clock before the tag gives the cause and no figure: ${fake.slice(0, 28).replace("\n", "")}`, async () => {
    const page = await suite.app("Guest", { tag: `<script>${fake}</script>${TAG}` });
    await assert.rejects(report(page), /fake clock.*Load elm-impact first/);
    await page.click("#greet");
    await page.waitForFunction(() => document.querySelector("#line").textContent !== "");
    assert.equal(await textOf(page, "#line"), "café one");
  });
}

const FRAMES = {
  "made of setTimeout, before the tag": [`<script>${TIMER_FRAMES}</script>${TAG}`, true],
  "made of setTimeout, after the tag": [`${TAG}<script>${TIMER_FRAMES}</script>`, true],
  "only wrapped": [`<script>${WRAPPED_FRAMES}</script>${TAG}`, false],
};
for (const [name, [tag, isTimer]] of Object.entries(FRAMES)) {
  timedTest(`requestAnimationFrame ${name}`, async () => {
    const page = await suite.app("Guest", { tag });
    for (const selector of ["#update", "#draw"]) await clicks(page, selector);
    const { points, functions, warnings } = await report(page);
    for (const [point, fn] of Object.entries({ Update: "Guest.inUpdate", Draw: "Guest.inView" })) {
      const { meanMs, impacts, visits } = named(points, point);
      // Without the function the click would be shorter by its time, give or take a frame.
      const ownMs = named(functions, fn).total / visits;
      assertBetween(gainAt(named(impacts, fn), 1) * meanMs, ownMs - 17, ownMs + 17);
    }
    assert.equal(/replaced requestAnimationFrame/.test(warnings.join()), isTimer);
  });
}

test("a second Elm file that cannot be profiled gets a warning", async () => {
  const second = readFileSync(`${FIXTURES}/Sandbox.optimize.js`, "utf8");
  const minified = async (pure) => (await transform(second, { minify: true, pure })).code;
  const { toESModule } = await import("../setups/node_modules/elm-esm/src/index.js");
  const cases = [
    ["", await minified([]), /minified/],
    ["", await minified([]).then((code) => code.replace("Math.atan2", "0")), /Sandbox is not profiled: it is minified/],
    ['type="module"', second.replace(/\(this\)\);\s*$/, "(window));"), /ES module/],
    ['type="module"', toESModule(second), /ES module/],
  ];
  for (const [type, code, warning] of cases) {
    suite.site.route("/second.js", code);
    const page = await suite.open(`${appPage("Guest")}<script ${type} src="/second.js"></script>`);
    const { warnings, points } = await report(page);
    assert.match(warnings.join(), warning);
    named(points, "start-up");
    await page.close();
  }
});
