/** Programs that nobody here wrote. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { COMPILE_PORTS, compileRequest, tryMorphirPage, workerPage } from "../support/morphir.js";
import { Overlay } from "../support/overlay.js";
import { TAG } from "../support/site.js";
import { ask, CAPTURES, gainAt, named, report, timedTest, useBrowser } from "../support/suite.js";

const suite = useBrowser();

test("the CLI worker gives byte-identical answers", async () => {
  const compile = async (tag, isolated) => {
    const page = await suite.open(workerPage(tag), { isolated });
    const answer = JSON.stringify(await ask(page, COMPILE_PORTS[0], compileRequest(3), COMPILE_PORTS[1]));
    return { page, answer };
  };
  const plain = await compile("");
  assert.match(plain.answer, /^\[null,.*"cost"/);
  for (const { isolated } of CAPTURES) {
    const { page, answer } = await compile(TAG, isolated);
    assert.equal(answer, plain.answer);
    assert.equal(named((await report(page)).functions, "Morphir.Elm.Frontend.packageDefinitionFromSource").calls, 1);
  }
});

timedTest("try-morphir shows named flames and curves while you type", async () => {
  const page = await suite.open(tryMorphirPage());
  const overlay = await Overlay.show(page);
  await page.focus("textarea");
  await page.keyboard.type("  ", { delay: 100 });
  await overlay.find(/^Make Morphir\..* 2× faster and typing \(ChangeSource\) takes/);
  await overlay.find("Best first");
  await overlay.click("Timeline");
  await overlay.find(/^(.*\.)?packageDefinitionFromSource$/);
  const [point] = (await report(page, { points: ["ChangeSource"] })).points;
  assert.equal(point.visits, 2);
  assert.match(point.impacts[0].function, /^Morphir\./);
  assert.ok(gainAt(point.impacts[0], 1) > gainAt(point.impacts[0], 0.5));
});

timedTest("elm/http: a reply waits for its server", async () => {
  const library = { formatVersion: 3, distribution: ["Library", [["my"]], [], { modules: [] }] };
  suite.site.route("/server/morphir-ir.json", JSON.stringify(library), { delay: 400 });
  suite.site.route("/server/morphir-tests.json", "[]");
  suite.site.route("/server/decorations", "{}");
  const page = await suite.open(
    `<!doctype html><meta charset="utf-8">${TAG}<body><script src="/morphir/cli/web/index.js"></script>
    <script>Elm.Morphir.Web.DevelopApp.init({ flags: { version: "1" } })</script>`,
    { pathname: "/home" },
  );
  const chain = "start-up → ServerGetIRResponse";
  await page.waitForFunction(
    async (name) => (await ElmImpact.report({ points: [name] })).points.length > 0,
    { polling: 600 },
    chain,
  );
  const point = named((await report(page)).points, chain);
  const wait = named(point.waits, "GET /server/morphir-ir.json");
  // A server that answers at once saves its 400 ms, as far as the thread is free to take the reply.
  assert.ok(gainAt(wait, 1) > 0);
  assert.ok(gainAt(wait, 0.5) <= gainAt(wait, 1));
  assert.ok(point.meanMs > 400);

  const overlay = await Overlay.show(page);
  await overlay.open("Traffic");
  await overlay.find("GET /server/morphir-ir.json");
  await overlay.find("GET /server/morphir-ir.json → ServerGetIRResponse");
  await overlay.find(/^200 after .*, \d+ B, drawn in/);
});

/** The page's text once it has stopped changing. */
async function settledHtml(page) {
  for (let before, after = ""; ; before = after) {
    await sleep(400);
    after = await page.$eval("body", (body) => body.innerHTML);
    if (after === before) return after;
  }
}

// With the two workers, these are all of the package's programs that are not minified.
const PROGRAMS = {
  "try-morphir.html": { html: tryMorphirPage, use: (page) => page.type("textarea", "x") },
  "index.js": {
    html: (tag) =>
      `<!doctype html><meta charset="utf-8">${tag}<body><script src="/morphir/cli/web/index.js"></script><script>Elm.Morphir.Web.DevelopApp.init({ flags: { version: "1" } })</script>`,
    use: (page) => page.type("input", "cost"),
  },
  "insight.js": {
    html: (
      tag,
    ) => `<!doctype html><meta charset="utf-8">${tag}<div id="app"></div><script src="/morphir/cli/web/insight.js"></script>
      <script>fetch("/server/morphir-ir.json").then(async (ir) => {
        window.app = Elm.Morphir.Web.Insight.init({ node: document.getElementById("app"), flags: { distribution: await ir.json(), config: { fontSize: 12, decimalDigit: 2 } } });
      })</script>`,
    use: (page) => page.evaluate(() => app.ports.receiveFunctionName.send("Test:cost0")),
  },
};
for (const [name, { html, use }] of Object.entries(PROGRAMS)) {
  test(`${name} draws the same with probes as without`, async () => {
    const [, definition] = await ask(
      await suite.open(workerPage("")),
      COMPILE_PORTS[0],
      compileRequest(1),
      COMPILE_PORTS[1],
    );
    suite.site.route("/server/morphir-ir.json", JSON.stringify(definition));
    suite.site.route("/server/morphir-tests.json", "[]");
    suite.site.route("/server/decorations", "{}");
    const drawn = [];
    for (const tag of ["", TAG]) {
      const page = await suite.open(html(tag), { pathname: "/home" });
      const first = await settledHtml(page);
      await use(page);
      drawn.push([first, await settledHtml(page)]);
      if (tag) assert.ok((await report(page, { points: [] })).functions.length > 50);
    }
    assert.ok(drawn[0][0] !== drawn[0][1]);
    assert.ok(drawn[0].join() === drawn[1].join());
  });
}
