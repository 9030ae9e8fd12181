/** One tag, on every kind of program and build. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { build } from "esbuild";
import { FIXTURES, TAG } from "../support/site.js";
import { ask, assertBetween, CAPTURES, click, named, report, textOf, timedTest, useBrowser } from "../support/suite.js";

const suite = useBrowser();
const MODES = ["dev", "debug", "optimize"];

/** Worked by hand from Shapes.elm: `init`, then one message. fib 5 makes 15 calls, and fib 10 makes 177. */
const CALLS = {
  "Shapes.fib": 15 + 177,
  "Shapes.everything": 1,
  "Shapes.one": 4,
  "Shapes.two": 2,
  "Shapes.ten": 1,
  "Shapes.loop": 1,
  "Shapes.caseInside": 1,
  "Shapes.partial": 1,
  "Shapes.composed": 1,
  "Shapes.alias_": 1,
  "Shapes.withLet": 1,
  "Shapes.withLet.step": 3,
  "Shapes.returnsLambda": 1,
  "Shapes.size": 4,
  "Part.Names.größe": 1,
  "Part.Names.größe.class": 1,
  "Json.Decode.decodeString": 1,
  "(==)": 3,
};
const ANSWERS = [5, 16, 13, 5050, 55, 5, 12, 6, 5, 3, 18, 14, 4, 4, 3];

for (const { capture, isolated } of CAPTURES) {
  for (const mode of MODES) {
    test(`every function shape is counted exactly: ${mode}, ${capture}`, async () => {
      const page = await suite.app("Shapes", { mode, isolated });
      assert.deepEqual(await ask(page, "ask", 4, "answer"), ANSWERS);
      const { functions, ...rest } = await report(page);
      const calls = Object.fromEntries(functions.map((one) => [one.name, one.calls]));
      assert.deepEqual({ ...calls, ...CALLS }, calls);
      // A sample may fall in a constant, which is then listed, but never counted.
      assert.equal(calls["Shapes.constant"] ?? null, null);
      assert.equal(rest.capture, capture);
      assert.equal(named(rest.points, "Ask").visits, 1);
      assert.equal(rest.dropped, 0);
    });
  }
}

const INCREMENTS = {
  Sandbox: "Increment",
  Element: "Page.Increment",
  Document: "Increment",
  Application: "Counted.Increment",
};
for (const [program, message] of Object.entries(INCREMENTS)) {
  for (const mode of MODES) {
    timedTest(`${program}, ${mode}: messages are named and phases are timed`, async () => {
      const page = await suite.app(program, { mode, isolated: true });
      await click(page, "#up", 3);
      assert.equal(await textOf(page, "#count"), "3");
      await click(page, "#admin");
      const { points, functions, phases } = await report(page);
      assert.equal(named(functions, "Part.Counter.update").calls, 4);
      assert.equal(named(points, "start-up").visits, 1);
      for (const phase of ["update", "view", "diff", "patch", "render"]) assert.ok(named(phases, phase).total > 0);
      if (mode === "debug") assert.ok(named(phases, "debugger").total > 0);
      assert.equal(named(points, message).visits, 3);
      assert.equal(named(points, message.replace("Increment", "Set")).visits, 1);
    });
  }
}

test("links and history make messages too", async () => {
  const page = await suite.app("Application");
  await click(page, "#link");
  assert.equal(await page.title(), "there");
  assert.equal(named((await report(page)).points, "Clicked → Arrived").visits, 1);
});

const source = () => readFileSync(`${FIXTURES}/Sandbox.dev.js`, "utf8");
const START = 'Elm.Sandbox.init({ node: document.getElementById("app") })';
const LOADERS = {
  inline: () => `<script>${source()};${START}</script>`,
  deferred: () =>
    `<script defer src="/elm/Sandbox.dev.js"></script><script>addEventListener("load", () => ${START})</script>`,
  "inserted by a script": () =>
    `<script>document.head.append(Object.assign(document.createElement("script"), { src: "/elm/Sandbox.dev.js", onload: () => ${START} }))</script>`,
  async "in a CommonJS bundle"() {
    const stdin = { contents: `const { Elm } = require("./Sandbox.dev.js"); ${START}`, resolveDir: FIXTURES };
    const { outputFiles } = await build({
      stdin,
      bundle: true,
      write: false,
      tsconfigRaw: "{}",
      plugins: [asCommonJs],
    });
    suite.site.route("/bundle.js", outputFiles[0].text);
    return '<script src="/bundle.js"></script>';
  },
};
const asCommonJs = {
  name: "commonjs",
  setup(bundler) {
    bundler.onResolve({ filter: /Sandbox/ }, () => ({ path: "main.cjs", namespace: "elm" }));
    bundler.onLoad({ filter: /./, namespace: "elm" }, () => ({ contents: source() }));
  },
};
for (const [how, script] of Object.entries(LOADERS)) {
  test(`Elm that is ${how}`, async () => {
    const page = await suite.open(`<!doctype html><meta charset="utf-8">${TAG}<div id="app"></div>${await script()}`);
    await click(page, "#up", 2);
    assert.equal(named((await report(page)).functions, "Part.Counter.update").calls, 2);
    assert.equal(await page.evaluate(() => "Elm" in {}), false);
  });
}

test("several programs, from two scripts", async () => {
  const page = await suite.open(`<!doctype html>${TAG}<p id="a"><b></b></p><p id="b"><b></b></p><p id="c"><b></b></p>
    <script src="/elm/Sandbox.dev.js"></script><script src="/elm/Element.dev.js"></script>
    <script>for (const [id, name] of [["a", "Sandbox"], ["b", "Sandbox"], ["c", "Element"]])
      Elm[name].init({ node: document.querySelector("#" + id + " b") })</script>`);
  for (const id of ["a", "b", "c", "c"]) await click(page, `#${id} #up`);
  assert.equal(await textOf(page, "#c #count"), "2");
  const { points, functions } = await report(page);
  assert.equal(named(points, "Increment").visits, 2);
  assert.equal(named(points, "Page.Increment").visits, 2);
  assert.equal(named(functions, "Part.Counter.update").calls, 4);
});

test("a package's module is not the app's module of that name", async () => {
  // Shapes.one becomes a package's function.
  const renamed = readFileSync(`${FIXTURES}/Shapes.dev.js`, "utf8").replaceAll(
    "$author$project$Shapes$one",
    "$some$elm_lib$Shapes$two",
  );
  suite.site.route("/renamed.js", renamed);
  const page = await suite.open(`${TAG}<script src="/renamed.js"></script><script>app = Elm.Shapes.init()</script>`);
  await ask(page, "ask", 4, "answer");
  const both = (await report(page)).functions.filter(({ name }) => name === "Shapes.two");
  assert.deepEqual(both.map((one) => [one.calls, one.package, one.label]).sort(), [
    [2, undefined, undefined],
    [4, "some/elm-lib", "Shapes.two (some/elm-lib)"],
  ]);
});

test("a second script is profiled after the page has deleted Elm", async () => {
  const page = await suite.app("Element", { after: "delete window.Elm; document.body.innerHTML = '<p></p>'" });
  await page.addScriptTag({ url: "/elm/Sandbox.dev.js" });
  await page.evaluate(() => Elm.Sandbox.init({ node: document.querySelector("p") }));
  await click(page, "#up");
  assert.equal(named((await report(page)).points, "Increment").visits, 1);
});

test("a reload gives the same counts, follows an edit, and shows the app nothing in its storage", async () => {
  let code = readFileSync(`${FIXTURES}/Shapes.dev.js`, "utf8");
  suite.site.route("/elm/Shapes.edited.js", () => code);
  const page = await suite.app("Shapes", { mode: "edited" });
  for (const name of ["fib", "fib", "fob"]) {
    code = code.replaceAll("$Shapes$fib", `$Shapes$${name}`);
    await page.reload();
    assert.deepEqual(await ask(page, "ask", 4, "answer"), ANSWERS);
    assert.equal(named((await report(page)).functions, `Shapes.${name}`).calls, CALLS["Shapes.fib"]);
    assert.equal(await page.evaluate(() => sessionStorage.length), 0);
  }
});

test("a script is profiled if it comes back the same, and left alone if it has changed", async () => {
  const elm = readFileSync(`${FIXTURES}/Sandbox.dev.js`, "utf8");
  const headers = { "Cache-Control": "no-store" };
  suite.site.route("/elm/Sandbox.fresh.js", elm, { headers });
  named((await report(await suite.app("Sandbox", { mode: "fresh" }))).points, "start-up");
  let served = 0;
  suite.site.route("/elm/Sandbox.fresh.js", () => " ".repeat(served++) + elm, { headers });
  const { warnings, points } = await report(await suite.app("Sandbox", { mode: "fresh" }));
  assert.deepEqual([/has changed since/.test(warnings.join()), points], [true, []]);
});

timedTest("a brief function is counted, and says that its time is its caller's", async () => {
  const page = await suite.app("Calls");
  await ask(page, "run", "vectors", "done");
  const { functions } = await report(page, { points: [] });
  // 12 steps of 200 bodies, each pulled by 200, and then the length of each.
  const { calls, total, countedOnly } = named(functions, "Calls.dot");
  assert.deepEqual([calls, total, countedOnly], [12 * 200 * 200 + 200, 0, true]);
  assert.ok(named(functions, "Calls.force").total > named(functions, "Calls.vectors").total / 2);
});

test("options choose the modules to probe", async () => {
  const tag = TAG.replace(">", ' data-include="Shapes, Part.*, List" data-exclude="Part.Names">');
  const page = await suite.app("Shapes", { tag });
  assert.deepEqual(await ask(page, "ask", 4, "answer"), ANSWERS);
  const { functions } = await report(page);
  assert.equal(named(functions, "List.sum").calls, 6);
  assert.ok(!functions.some(({ name }) => name.startsWith("Part.")));
});

timedTest("an event that a script made long ago counts from its dispatch", async () => {
  const page = await suite.app("Sandbox");
  await page.evaluate(async () => {
    const event = new MouseEvent("click");
    await new Promise((resolve) => setTimeout(resolve, 300));
    window.dispatched = performance.now();
    document.querySelector("#up").dispatchEvent(event);
  });
  const { meanMs } = named((await report(page)).points, "Increment");
  assertBetween(meanMs, 0, await page.evaluate(() => performance.now() - window.dispatched));
});

test("marks lose the queries, fragments and credentials of their URLs", async () => {
  const page = await suite.app("Sandbox");
  const trace = await page.evaluate(async () => {
    performance.mark("GET /api?token=secret done?", { detail: { url: "https://me:secret@host.test/a?b=secret" } });
    performance.mark("/login?secret row#3", { detail: { "/cb#access_token=secret": "page.html?secret" } });
    performance.mark("?secret #access_token=secret find?secret");
    ElmImpact.mark("https://host.test/b#secret", ["//me:secret@host.test/c?secret"]);
    return new TextDecoder().decode(await ElmImpact.export("trace"));
  });
  assert.match(trace, /GET \/api done\?/);
  assert.match(trace, /"\/login row#3"/);
  assert.doesNotMatch(trace, /secret/);
});

test("pause, resume and clear", async () => {
  const page = await suite.app("Sandbox");
  await click(page, "#up");
  await page.evaluate(() => ElmImpact.pause());
  await click(page, "#up", 2);
  await page.evaluate(() => ElmImpact.resume());
  await click(page, "#up");
  const before = await report(page);
  assert.equal(named(before.functions, "Part.Counter.update").calls, 2);

  await page.evaluate(() => ElmImpact.clear());
  assert.deepEqual((await report(page)).points, []);
  await click(page, "#up");
  const after = await report(page);
  assert.equal(named(after.functions, "Part.Counter.update").calls, 1);
  assert.ok(after.window.startMs >= before.window.endMs);
  assert.equal(await textOf(page, "#count"), "5");
});

for (const { capture, isolated } of CAPTURES) {
  timedTest(`curves follow the shares of the work: ${capture}`, async () => {
    const after = `window.spun = 0;
      addEventListener("click", () => (spun -= performance.now()), true);
      addEventListener("click", () => (spun += performance.now()));`;
    const page = await suite.app("Kitchen", { isolated, after });
    await click(page, "#heavy", 6);
    const { functions, points } = await report(page, { top: 3 });
    // Kitchen.big spins three times as long as Kitchen.small.
    const [big, small] = ["Kitchen.big", "Kitchen.small"].map((name) => named(functions, name).total);
    assertBetween(big / (big + small), 0.6, 0.9);
    const { impacts } = named(points, "Heavy");
    assert.equal(impacts.length, 3);
    assert.deepEqual(
      impacts[0].curve.map((one) => one.speedup),
      Array.from({ length: 21 }, (_, i) => i / 20),
    );
    // Free, Part.Work.spin gives back the time that the browser measured around the clicks, and half at half the speed-up.
    const spun = (await page.evaluate(() => window.spun)) / 6 / named(points, "Heavy").meanMs;
    const { curve } = named(impacts, "Part.Work.spin");
    assertBetween(curve[20].gain, spun - 0.2, spun + 0.15);
    assertBetween(curve[10].gain, spun / 2 - 0.12, spun / 2 + 0.1);
  });

  timedTest(`a function gains its share of a burst of very short messages: ${capture}`, async () => {
    const page = await suite.app("Scenarios", { isolated, flags: { scenario: "", fast: false, unit: 300_000 } });
    await page.evaluate(() => ElmImpact.ready);
    for (let burst = 0; burst < 3; burst++) {
      await page.evaluate(() => void Array.from({ length: 1500 }, () => app.ports.item.send(null)));
      await report(page, { points: [] });
    }
    // Scenarios.target spins three times as long as Scenarios.other, and little else is done.
    const { impacts } = named((await report(page, { points: ["Item"] })).points, "Item");
    assertBetween(named(impacts, "Scenarios.target").curve[20].gain, 0.4, 0.8);
  });
}

timedTest("the memory budget drops the oldest data, and says so", async () => {
  const page = await suite.app("Shapes", { tag: TAG.replace(">", ' data-memory-mb="1">') });
  await page.evaluate(async () => {
    for (let i = 0; i < 6000; i++) {
      app.ports.ask.send(4);
      if (i % 100 === 0) await new Promise((resolve) => setTimeout(resolve));
    }
  });
  const { memoryBytes, warnings, functions } = await report(page, { points: [] });
  assert.ok(memoryBytes <= 2 ** 20);
  assert.match(warnings.join(), /oldest data was dropped/);
  // A message is a task of about 150 bytes and some twenty call counts of 8, so 1 MB holds a few thousand.
  assertBetween(named(functions, "Shapes.everything").calls, 500, 4000);
});
