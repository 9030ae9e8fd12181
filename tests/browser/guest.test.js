/** The app behaves as it would without the profiler, whatever goes wrong on either side. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { transform } from "esbuild";
import { Overlay } from "../support/overlay.js";
import { appPage, FIXTURES, TAG } from "../support/site.js";
import { ask, assertBetween, CAPTURES, click, named, nextFrame, report, textOf, useBrowser } from "../support/suite.js";

const suite = useBrowser();
const complaints = (page) => page.logs.filter((line) => line.startsWith("elm-impact:"));
const badge = (part) => `elm-impact >>> .badge .${part}`;

const thrownBy = (page, action) =>
  page.evaluate((sent) => {
    try {
      app.ports.act.send(sent);
    } catch ({ name, message, stack }) {
      return { name, message, stack };
    }
  }, action);

test("the console shows what it would have", async () => {
  const logsWith = async (tag) => {
    const page = await suite.app("Noisy", { tag });
    await ask(page, "act", ["spin", 10], "done");
    return page.logs;
  };
  const logs = await logsWith(TAG);
  assert.deepEqual(logs, await logsWith(""));
  assert.equal(logs.filter((line) => line === "top level: 1").length, 1);
});

for (const inline of [false, true]) {
  test(`an exception keeps its message, file and lines: ${inline ? "inline" : "external"}`, async () => {
    const crashWith = async (tag) => {
      const code = `\n\n<script>\n${readFileSync(`${FIXTURES}/Noisy.dev.js`, "utf8")}</script>`;
      const html = appPage("Noisy", { tag }).replace(inline ? /<script src="\/elm.*/ : /^$/, () => code);
      const { message, stack } = await thrownBy(await suite.open(html, { pathname: "/crash.html" }), ["crash", 0]);
      return { message, places: stack.match(/\(?http:\S+:\d+(?=:\d+)/g).slice(0, 4) };
    };
    const plain = await crashWith("");
    assert.match(plain.message, /mod 0/);
    assert.deepEqual(await crashWith(TAG), plain);
  });
}

for (const { capture, isolated } of CAPTURES) {
  test(`records stay right after an exception and a stack overflow: ${capture}`, async () => {
    const page = await suite.app("Noisy", { isolated });
    assert.equal((await thrownBy(page, ["crash", 0])).name, "Error");
    assert.equal((await thrownBy(page, ["recurse", 1e7])).name, "RangeError");
    await page.evaluate(() => ElmImpact.clear());
    assert.equal(await ask(page, "act", ["recurse", 3000], "done"), 3000);
    // Or the next message would be taken to have queued behind this one.
    await nextFrame(page);
    await ask(page, "act", ["spin", 2e7], "done");
    const { functions, points, dropped } = await report(page);
    assert.equal(named(functions, "Noisy.depth").calls, 3001);
    assert.ok(!functions.some(({ name }) => name === "Noisy.divide"));
    assert.ok(!named(points, "Spin").impacts.some((impact) => impact.function === "Noisy.depth"));
    assert.ok(named(named(points, "Spin").impacts, "Part.Work.spin").share > 0.5);
    assert.equal(dropped, 0);
  });
}

test("the off switch lasts across reloads, and leaves the code as it is", async () => {
  const page = await suite.app("Sandbox");
  const isRewritten = () => page.evaluate(() => !String(Elm.Sandbox.init).includes("return fun("));
  assert.equal(await isRewritten(), true);
  await page.click(badge("switch"));
  await page.reload();
  assert.equal(await isRewritten(), false);
  assert.equal(await textOf(page, badge("main")), "elm-impact is off");
  await assert.rejects(report(page), /turned off/);
  await page.evaluate(() => ElmImpact.begin("harmless").end());
  await click(page, "#up");
  assert.equal(await textOf(page, "#count"), "1");

  await page.click(badge("switch"));
  await page.reload();
  assert.equal(await isRewritten(), true);
});

/** The page of a bundle that has `declarations` around the Elm code. */
function wrapped(declarations) {
  const elm = readFileSync(`${FIXTURES}/Sandbox.dev.js`, "utf8");
  suite.site.route("/elm/Sandbox.wrapped.js", `(function () { ${declarations};\n${elm}\n}).call(window);`);
  return appPage("Sandbox", { mode: "wrapped" });
}

test("names around the Elm code that it does not use are no obstacle", async () => {
  const page = await suite.open(wrapped("var a, key, model, translate"));
  await click(page, "#up");
  assert.equal(named((await report(page)).points, "Increment").visits, 1);
});

test("fake timers that are there when the tag loads do no harm", async () => {
  const page = await suite.app("Sandbox", {
    tag: `<script>real = setTimeout; setTimeout = () => 0</script>${TAG}<script>setTimeout = real</script>`,
  });
  await click(page, "#up");
  assert.equal(named((await report(page)).points, "Increment").visits, 1);
});

test("old models are let go", async () => {
  const page = await suite.app("Waits");
  const heapMb = async () => {
    await (await page.createCDPSession()).send("HeapProfiler.collectGarbage");
    return (await page.metrics()).JSHeapUsedSize / 2 ** 20;
  };
  const grow = (times) =>
    page.evaluate((count) => Array.from({ length: count }, () => app.ports.grow.send(1e6)).length, times);
  const empty = await heapMb();
  await grow(1);
  const model = (await heapMb()) - empty;
  await grow(12);
  // The app's own, and the budget of 32 MB. Steps as large as these are measured once the app is quiet.
  const limit = empty + 2.2 * model + 32;
  for (let tries = 0; tries < 20 && (await heapMb()) > limit; tries++) await sleep(300);
  assertBetween(await heapMb(), empty, limit);
});

const FAILURES = {
  async "minified code"() {
    const { code } = await transform(readFileSync(`${FIXTURES}/Sandbox.optimize.js`, "utf8"), { minify: true });
    suite.site.route("/min.js", code);
    return [appPage("Sandbox").replace("/elm/Sandbox.dev.js", "/min.js"), {}, /minified.*not minified/];
  },
  "a CSP without eval": () => [
    appPage("Sandbox"),
    { headers: { "Content-Security-Policy": "script-src 'self' 'unsafe-inline'" } },
    /Content Security Policy.*'unsafe-eval'/,
  ],
  "Trusted Types": () => [
    appPage("Sandbox"),
    { headers: { "Content-Security-Policy": "require-trusted-types-for 'script'" } },
    /requires Trusted Types.*require-trusted-types-for/,
  ],
  "a bundle that gives Elm a name of its own": () => [
    wrapped(
      "var a, key, model; const setTimeout = (run, ms) => window.setTimeout(run, ms / 2); function XMLHttpRequest() {}",
    ),
    {},
    /uses `setTimeout` of the script around it/,
  ],
  "Wasm that fails to load": () => [
    appPage("Sandbox", {
      tag: `<script>WebAssembly.compile = () => Promise.reject(new Error("no room"))</script>${TAG}`,
    }),
    {},
    /WebAssembly could not be loaded \(no room\)/,
  ],
  "a tag that comes too late": () => [
    appPage("Sandbox", { tag: "" }) + TAG,
    {},
    /comes after the Elm script.*Move the tag/,
  ],
};
for (const [name, setUp] of Object.entries(FAILURES)) {
  test(`${name}: the app runs on, and one message gives the cause and the cure`, async () => {
    const [html, options, message] = await setUp();
    const page = await suite.open(html, { ...options, ready: false });
    await page.evaluate(() => ElmImpact.ready.catch(() => undefined));
    await click(page, "#up", 2);
    assert.equal(await textOf(page, "#count"), "2");
    assert.equal(complaints(page).length, 1);
    assert.match(complaints(page)[0], message);
    await page.click(badge("main"));
    assert.match(await textOf(page, "elm-impact >>> .notice"), message);
  });
}

test("a published minified app is declined", async () => {
  const page = await suite.open(`${TAG}<script src="/doc-preview/static/js/elm.js"></script>`);
  assert.equal(await page.evaluate(() => typeof Elm.Main.init), "function");
  assert.match(complaints(page).join(), /minified/);
});

test("without WebGL2 the recording goes on", async () => {
  const prepare = (page) => page.evaluateOnNewDocument(() => (HTMLCanvasElement.prototype.getContext = () => null));
  const page = await suite.app("Sandbox", { prepare });
  await page.click(badge("main"));
  await page.waitForSelector("elm-impact >>> .notice:not([hidden])", { visible: true });
  assert.match(complaints(page).join(), /needs WebGL2.*hardware acceleration/);
  await click(page, "#up");
  assert.equal(named((await report(page)).points, "Increment").visits, 1);
});

test("a bad option is named, and the rest work", async () => {
  const page = await suite.app("Sandbox", {
    isolated: true,
    tag: TAG.replace(">", ' data-memory-mb="lots" data-capture="polled">'),
  });
  assert.deepEqual(complaints(page), [
    'elm-impact: data-memory-mb="lots" is ignored: it must be a number from 1 to 256.',
  ]);
  assert.equal((await report(page)).capture, "polled");
  await assert.rejects(report(page, { top: -1 }), /top must be a number/);
});

test("with the overlay open, the page keeps its keys, focus, scrolling and styles", async () => {
  const page = await suite.app("Kitchen", { head: "<style>body { height: 3000px } * { color: teal }</style>" });
  const footprint = () =>
    page.evaluate(() => [document.styleSheets.length, document.body.children.length, Object.keys(window).length]);
  const before = await footprint();
  await page.focus("#query");
  for (const key of ["Alt", "Shift", "KeyP"]) await page.keyboard.down(key);
  for (const key of ["KeyP", "Shift", "Alt"]) await page.keyboard.up(key);
  const overlay = new Overlay(page);
  await overlay.find("Impact");
  await page.keyboard.type("wasd 12x");
  await page.keyboard.press("Backspace");
  assert.equal(await page.$eval("#query", (input) => input.value), "wasd 12");
  await page.keyboard.down("Shift");
  await page.keyboard.press("Tab");
  await page.keyboard.up("Shift");
  assert.equal(await page.evaluate(() => document.activeElement.id), "closures");
  assert.deepEqual(await footprint(), before);

  await overlay.hover("Timeline");
  await page.mouse.wheel({ deltaY: 300 });
  await overlay.items();
  assert.equal(await page.evaluate(() => scrollY), 0);
  await page.mouse.move(100, 400);
  await page.mouse.wheel({ deltaY: 300 });
  await page.waitForFunction(() => scrollY > 0);

  await overlay.click("×");
  assert.deepEqual(await overlay.texts(), []);
  assert.equal(await page.evaluate(() => document.activeElement.id), "closures");
});

test("an idle page is left asleep, with the overlay closed or open", async () => {
  const prepare = (page) =>
    page.evaluateOnNewDocument(() => {
      window.wakeUps = 0;
      window.wait = setTimeout.bind(window);
      for (const name of ["setTimeout", "setInterval", "requestAnimationFrame"]) {
        const real = window[name].bind(window);
        window[name] = (run, ...rest) => real((...args) => (window.wakeUps++, run(...args)), ...rest);
      }
    });
  const page = await suite.app("Sandbox", { prepare });
  const fallsAsleep = () =>
    page.evaluate(async () => {
      for (let tries = 0; tries < 20; tries++) {
        const before = window.wakeUps;
        await new Promise((resolve) => window.wait(resolve, 700));
        if (window.wakeUps === before) return true;
      }
      return false;
    });
  await click(page, "#up");
  assert.equal(await fallsAsleep(), true);
  await Overlay.show(page);
  assert.equal(await fallsAsleep(), true);
});
