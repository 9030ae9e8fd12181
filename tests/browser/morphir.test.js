/** Programs that nobody here wrote. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { COMPILE_PORTS, compileRequest, tryMorphirPage, workerPage } from "../support/morphir.js";
import { Overlay } from "../support/overlay.js";
import { TAG } from "../support/site.js";
import { ask, CAPTURES, gainAt, named, report, useBrowser } from "../support/suite.js";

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

test("try-morphir shows named flames and curves while you type", async () => {
  const page = await suite.open(tryMorphirPage());
  const overlay = await Overlay.show(page);
  await page.focus("textarea");
  await page.keyboard.type("  ", { delay: 100 });
  await overlay.find(/^Make Morphir\..* 2× faster and typing \(ChangeSource\) takes/);
  await overlay.find("Best first");
  await overlay.click("Timeline");
  await overlay.find(/TryMorphir\.update$/);
  const [point] = (await report(page, { points: ["ChangeSource"] })).points;
  assert.equal(point.visits, 2);
  assert.match(point.impacts[0].function, /^Morphir\./);
  assert.ok(gainAt(point.impacts[0], 1) > gainAt(point.impacts[0], 0.5));
});

test("elm/http: a reply waits for its server", async () => {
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
  await overlay.click("Traffic");
  await overlay.find("GET /server/morphir-ir.json");
  await overlay.find(/^ServerGetIRResponse after/);
});
