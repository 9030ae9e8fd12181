/** Saving, opening, comparing, merging and sharing. */
import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { cliJson, fixture, scratch } from "../support/cli.js";
import { Overlay } from "../support/overlay.js";
import { FIXTURES, TAG } from "../support/site.js";
import { assertBetween, click, named, report, textOf, timedTest, useBrowser, visited } from "../support/suite.js";

const suite = useBrowser();
const VIEWER = "/dist/site/viewer.html";
const HOSTILE = '</script><img onerror="window.broken=1" src=x>';

const exported = async (page, format) =>
  Buffer.from(await page.evaluate(async (as) => (await ElmImpact.export(as)).toBase64(), format), "base64");
const load = (page, bytes, options) =>
  page.evaluate(
    (text, given) => ElmImpact.load(Uint8Array.fromBase64(text), given),
    Buffer.from(bytes).toString("base64"),
    options,
  );
const figures = ({ functions, points, lazy, window, capture }) => ({ functions, points, lazy, window, capture });

async function choose(overlay, item, files) {
  const [chooser] = await Promise.all([overlay.page.waitForFileChooser(), overlay.click(item)]);
  await chooser.accept(files);
}

async function recorded(options) {
  const page = await suite.app("Kitchen", options);
  for (const button of ["#heavy", "#heavy", "#load"]) await click(page, button);
  await visited(page, "Load → Loaded");
  await page.evaluate(() => ElmImpact.pause());
  return page;
}

test("a saved profile gives the same curves in a clean page and on the command line", async () => {
  const page = await recorded();
  const folder = scratch();
  await page.browserContext().setDownloadBehavior({ policy: "allow", downloadPath: folder });
  const overlay = await Overlay.show(page);
  await overlay.click("File");
  await overlay.click("Save");
  while (!readdirSync(folder)[0]?.endsWith(".elmimpact")) await sleep(50);
  const [name] = readdirSync(folder);
  assert.match(name, /^Kitchen-\d{4}-\d\d-\d\d-\d{6}\.elmimpact$/);
  const file = path.join(folder, name);
  const live = figures(await report(page));
  assert.deepEqual(figures(cliJson(["report", file])), live);

  const viewer = new Overlay(await suite.visit(VIEWER));
  await choose(viewer, "Open a profile…", [file]);
  await viewer.find(name);
  await viewer.click("Impact");
  await viewer.find(/is hot .* waiting for Process.sleep/);
  assert.deepEqual(figures(await report(viewer.page)), live);
  await assert.rejects(
    viewer.page.evaluate(() => ElmImpact.verify({ point: "Heavy", function: "Kitchen.big", speedup: 1 })),
    /A file holds no messages/,
  );
});

test("a page that was saved from Compare opens there with its baseline, and a file keeps its name", async () => {
  const page = await suite.visit(VIEWER);
  await load(page, "main;parse 100\n", { as: "baseline" });
  await load(page, "main;parse 40\n", { name: "app.v2.3.folded" });
  const folder = scratch();
  await page.browserContext().setDownloadBehavior({ policy: "allow", downloadPath: folder });
  const overlay = await Overlay.show(page, "compare");
  await overlay.click("File");
  await overlay.click("Save as a web page");
  while (!readdirSync(folder)[0]?.endsWith(".html")) await sleep(50);
  assert.deepEqual(readdirSync(folder), ["app.v2.3.html"]);

  const viewer = await Overlay.show(await suite.visit(VIEWER), "timeline");
  await choose(viewer, "Open a profile…", [path.join(folder, "app.v2.3.html")]);
  await viewer.find("The total is 40 instead of 100: 60% less.");
});

test("a failed open names the cause and keeps what is shown, and recording goes on behind a file", async () => {
  const page = await suite.app("Kitchen");
  const overlay = await Overlay.show(page);
  suite.site.route("/trace.json", readFileSync(fixture("trace.json")));
  await page.evaluate(() => ElmImpact.load("/trace.json?token=1"));
  await overlay.find("trace.json");
  await overlay.find("server (pid 1, tid 1)");
  await assert.rejects(load(page, '[{"ph":"X",\n"ts":,}, {}]'), /broken at line 2/);
  await overlay.find(/^profile could not be opened. The JSON is broken/);
  await assert.rejects(
    page.evaluate(() => ElmImpact.load("/dist/none.json")),
    /status 404/,
  );
  await assert.rejects(
    page.evaluate(() => ElmImpact.load(7)),
    /must be bytes/,
  );
  await click(page, "#heavy");
  assert.equal(named((await report(page)).functions, "query").total, 6);
  await overlay.click("Back to the app");
  assert.equal(named((await report(page)).functions, "Kitchen.big").calls, 1);
});

test("a large file opens with a progress bar, while the page goes on", async () => {
  const page = await suite.visit(VIEWER);
  const seen = await page.evaluate(async () => {
    const events = Array.from(
      { length: 400_000 },
      (_, i) => `{"ph":"X","name":"f${i % 50}","pid":1,"tid":1,"ts":${(i * 7919) % 400_000},"dur":1}`,
    );
    const seen = { shares: [], turns: 0, bar: false };
    const timer = setInterval(() => {
      seen.turns++;
      seen.bar ||= ElmImpact.overlay().texts.some(({ text }) => text === "Opening big.json…");
    });
    await ElmImpact.load(new File([`[${events}]`], "big.json"), { onProgress: (share) => seen.shares.push(share) });
    clearInterval(timer);
    return seen;
  });
  assert.ok(seen.bar && seen.turns > 3);
  assert.deepEqual(
    seen.shares,
    seen.shares.toSorted((a, b) => a - b),
  );
  assert.equal((await report(page)).busyMs, 400);
});

test("two files dropped on the viewer are compared, and a Coz file shows its curves", async () => {
  const page = await suite.visit(VIEWER);
  const overlay = new Overlay(page);
  await overlay.find("Drop a profile here");
  assert.deepEqual((await report(page)).warnings, []);
  const folder = scratch({ "old.txt": "main;parse 100\nmain;draw 50\n" });
  await sleep(20);
  writeFileSync(path.join(folder, "new.txt"), "main;parse 40\nmain;draw 51\nmain;log 30\n");
  const devtools = await page.createCDPSession();
  const drop = async (files) => {
    for (const type of ["dragEnter", "dragOver", "drop"])
      await devtools.send("Input.dispatchDragEvent", {
        type,
        x: 400,
        y: 400,
        data: { items: [], files, dragOperationsMask: 1 },
      });
  };
  await drop(["new.txt", "old.txt"].map((name) => path.join(folder, name)));
  await overlay.find("The total is 121 instead of 150: 19% less.");
  assert.deepEqual((await overlay.row("parse", -1)).slice(-4), ["parse", "100", "40", "-60%"]);
  await overlay.click("In time order");
  await overlay.hover("draw");
  await overlay.find("50 → 51 (+2.0%, within noise)");

  await drop([fixture("lines.coz")]);
  await overlay.click("request");
  assert.deepEqual(await overlay.row("a.c:1"), ["a.c:1", "2", "25%"]);
});

timedTest("a pinned baseline outlasts a reload, and its prediction stands beside the real gain", async () => {
  const source = readFileSync(`${FIXTURES}/Kitchen.dev.js`, "utf8");
  // On a quick machine, less work would hide in the wait for a frame.
  suite.site.route("/elm/Kitchen.edited.js", source.replace("6000000", "24000000"));
  const page = await suite.app("Kitchen", { mode: "edited" });
  await click(page, "#heavy", 12);
  let overlay = await Overlay.show(page);
  await overlay.click("Compare");
  await overlay.click("Pin this as the baseline");
  await overlay.find(/^Pinned as the baseline/);
  await overlay.find(/^Heavy takes .* no clear change/);
  await page.evaluate(() => ElmImpact.hide());

  suite.site.route("/elm/Kitchen.edited.js", source.replace("6000000", "60000"));
  await page.reload();
  await click(page, "#heavy", 8);
  overlay = await Overlay.show(page, null);
  await overlay.find(/ lost \d+% of its time. For that the baseline predicted a gain of \d+%; the real gain is \d+%/);
  const { point, functions, predictions } = await page.evaluate(() => ElmImpact.compare());
  assert.deepEqual([point, named(functions, "Kitchen.big").verdict], ["Heavy", "faster"]);
  assertBetween(predictions[0].predicted - predictions[0].real, -0.25, 0.25);

  await overlay.click("Unpin");
  await overlay.find("Nothing to compare with yet");
  await page.reload();
  await assert.rejects(
    page.evaluate(() => ElmImpact.compare()),
    /no baseline/,
  );
});

test("a back end's trace joins the timeline and the traffic by wall time", async () => {
  const page = await suite.app("Kitchen", {
    after:
      "app.ports.request.subscribe(() => { window.sent = performance.timeOrigin + performance.now(); setTimeout(() => app.ports.reply.send(1), 80) })",
  });
  await click(page, "#ask");
  await visited(page, "Replied");
  const ts = ((await page.evaluate(() => window.sent)) + 10) * 1000;
  const folder = scratch({
    "api.json": JSON.stringify([{ ph: "X", name: "handle", pid: 1, tid: 1, ts, dur: 50_000 }]),
  });
  const overlay = await Overlay.show(page);
  await overlay.click("File");
  await choose(overlay, "Merge a file…", [path.join(folder, "api.json")]);
  await overlay.find("recording + api.json");
  await overlay.open("Traffic");
  const heights = [];
  for (const text of ["request", "handle took 50 ms", "reply → Replied"]) heights.push((await overlay.find(text)).y);
  assert.deepEqual(
    heights,
    heights.toSorted((a, b) => a - b),
  );
  await overlay.click("handle took 50 ms", { count: 2 });
  await overlay.find("api.json: pid 1, tid 1");
  await overlay.find("handle");
});

timedTest("a trace and a CPU profile that Chromium has just recorded open", async () => {
  const page = await suite.app("Kitchen", { tag: "" });
  await page.tracing.start({
    categories: ["devtools.timeline", "v8.execute", "blink.user_timing", "disabled-by-default-v8.cpu_profiler"],
  });
  const devtools = await page.createCDPSession();
  await devtools.send("Profiler.enable");
  await devtools.send("Profiler.start");
  await click(page, "#heavy", 3);
  const { profile } = await devtools.send("Profiler.stop");
  const trace = Buffer.from(await page.tracing.stop());
  // V8 has no name for the function that F2 wraps, which is where the Kitchen spends its time.
  for (const input of [trace, JSON.stringify(profile)]) {
    const { functions } = cliJson(["report", "-"], { input });
    assert.ok(named(functions, "A2").total > 10);
    assert.ok(functions.some(({ name }) => /^\(anonymous Kitchen.dev.js:\d+\)$/.test(name)));
  }
  const dispatches = JSON.parse(trace).traceEvents.filter(({ name, dur }) => name === "EventDispatch" && dur > 0);
  assert.equal(named(cliJson(["report", "-"], { input: trace }).functions, "EventDispatch").calls, dispatches.length);
});

test("the real speedscope opens our exports with the same totals", async () => {
  const page = await recorded();
  const { functions } = await report(page);
  for (const [format, name] of [
    ["speedscope", "a.speedscope.json"],
    ["trace", "a.json"],
    ["collapsed", "a.txt"],
  ]) {
    suite.site.route(`/${name}`, await exported(page, format));
    const theirs = await suite.visit(`/speedscope/index.html#view=sandwich&profileURL=${suite.site.origin}/${name}`);
    await theirs.waitForFunction(() => document.body.innerText.includes("Kitchen.big"), { polling: 200 });
    assert.doesNotMatch(theirs.logs.join(), /Tried to end/);
    const rows = await theirs.$$eval("tr", (all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
    for (const fn of ["Kitchen.big", "Kitchen.hidden", "Part.Work.spin"]) {
      const [total] = rows.find((cells) => cells[2] === fn);
      // It prints two decimals of whichever unit suits, and collapsed stacks as bare microseconds.
      const [, figure, unit] = /^([\d.,]+)(\S*)/.exec(total);
      const unitMs = { s: 1000, ms: 1, µs: 1e-3, "": 1e-3 }[unit];
      const ours = named(functions, fn).total;
      assert.ok(
        Math.abs(figure.replaceAll(",", "") * unitMs - ours) < 0.011 * Math.max(1, unitMs),
        `${format}: ${fn} takes ${total} there, and ${ours} ms here`,
      );
    }
  }
});

test("under a sub-path of a plain server, links restore the scene, the view and a profile in a clean browser", async () => {
  const page = await suite.visit("/dist/site/");
  await click(page, "nav button:nth-child(3)");
  await click(page, "#load");
  const point = "Report.Requested → Report.Arrived";
  await visited(page, point);
  const view = { panel: "functions", point, function: "Scene.Report.totals" };
  await page.evaluate((given) => ElmImpact.select(given), view);
  await click(page, "#share");
  const again = await suite.visit(page.url());
  await new Overlay(again).find("Scene.Report.totals  ×");
  assert.equal(await textOf(again, "nav .current"), "A slow load");
  assert.deepEqual(await again.evaluate(() => ElmImpact.view()), view);

  const overlay = new Overlay(page);
  await overlay.click("File");
  await overlay.click("Copy a link");
  await overlay.find(/^The link is on the clipboard/);
  const requests = [];
  const viewer = await suite.visit(await overlay.clipboard(), {
    prepare: (fresh) => fresh.on("request", (request) => requests.push(request.url().split("#")[0])),
  });
  await new Overlay(viewer).find("Callers");
  assert.deepEqual(await viewer.evaluate(() => ElmImpact.view()), view);
  assert.deepEqual(named((await report(viewer)).points, point), named((await report(page)).points, point));
  assert.deepEqual(
    requests.filter((url) => url.startsWith("http")),
    ["viewer.html", "elm-impact.js"].map((file) => `${suite.site.origin}/dist/site/${file}`),
  );

  await new Overlay(await suite.visit(viewer.url().slice(0, -200))).find(/cut short/);
});

test("a hostile name stays text: in a page that opens from disk, a link, and every export", async () => {
  const page = await suite.app("Sandbox", { tag: TAG.replace(">", ` data-viewer="${VIEWER}">`) });
  await load(page, JSON.stringify([{ ph: "X", name: HOSTILE, pid: HOSTILE, tid: 1, ts: 0, dur: 5000 }]), {
    name: HOSTILE,
  });
  for (const format of ["elm-impact", "trace", "speedscope", "collapsed"]) {
    assert.equal(cliJson(["report", "-"], { input: await exported(page, format) }).functions[0].name, HOSTILE);
  }
  await page.evaluate((name) => ElmImpact.select({ panel: "functions", function: name }), HOSTILE);
  const overlay = new Overlay(page);
  await overlay.click("Copy as Markdown");
  assert.match(await overlay.clipboard(), /\| &#60;\/script&#62;&#60;img/);

  const file = path.join(scratch({ "profile.html": await exported(page, "html") }), "profile.html");
  for (const address of [pathToFileURL(file).href, await page.evaluate(() => ElmImpact.link())]) {
    const viewer = await suite.visit(address);
    await new Overlay(viewer).find(HOSTILE);
    assert.deepEqual(await viewer.evaluate(() => [window.broken, document.images.length]), [null, 0]);
  }
});

test("a profile that is too large for a link says so", async () => {
  const page = await suite.visit(VIEWER);
  await load(page, Array.from({ length: 5000 }, (_, i) => `${hash("sha256", `${i}`)} 1`).join("\n"));
  await assert.rejects(
    page.evaluate(() => ElmImpact.link()),
    /Save it as a web page/,
  );
});
