/** Everything that has been released, used as a user's program would. Add to these lists, and take nothing out. */
import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { inRoot } from "../../scripts/paths.ts";
import { CLI, cli, cliJson, fixture, runNode, scratch, startNode } from "../support/cli.js";
import { LOOPBACK_ONLY, startDisplay } from "../support/browser.js";
import { findChromium } from "../../js-bridge/node/browser.ts";
import { appPage, FIXTURES, TAG } from "../support/site.js";
import { Overlay } from "../support/overlay.js";
import { click, named, nextFrame, report, useBrowser, visited } from "../support/suite.js";
import { wastePage } from "../support/waste.js";

const suite = useBrowser();
const PROFILE = fixture("version-1.elmimpact");

const MEMBERS = `ready show hide toggle pause resume clear mark counter progress begin watch pairPorts report verify export
  load close pin unpin compare link view select overlay findings tryFix tape`;
const PANELS = "findings impact timeline flames functions source messages lazy traffic compare warnings";
const FORMATS = "elm-impact trace speedscope collapsed coz html";
const CHANGE = "before after change margin verdict";
const FINDING = `id kind point function site gain low high beforeMs savedMs proven title evidence fix outcome certainty
  overlaps patch`;
const FIELDS = {
  report:
    "capture unit window busyMs functions phases threads points lazy dropped warnings clockResolutionMs memoryBytes findings inspections actions requests censuses verifications",
  function: "name calls total self",
  phase: "name total self",
  point: "name kind origin visits meanMs p50Ms p95Ms phaseMs impacts modules phases waits together advice caveats",
  phaseMs: "update view diff patch render",
  impact: "function curve share reordersFrom",
  curvePoint: "speedup gain low high apparentSpeedup impactScore",
  lazy: "function hits misses missMs missesByArgument equalByArgument missesByFunction",

  verdict: "predicted measured low high",
  comparison: `${CHANGE} unit point summary points functions predictions merged inOrder regressions warnings`,
  pointChange: `${CHANGE} name visitsBefore visitsAfter`,
  functionChange: `${CHANGE} name self`,
  box: `${CHANGE} name depth`,
  overlay: "open settled texts",
  text: "text x y width height",
};

const words = (text) => text.split(/\s+/);
function assertHas(object, names) {
  assert.deepEqual(
    words(names).filter((name) => object[name] === undefined),
    [],
  );
}

test("the API's members, and the fields of their results", async () => {
  const page = await suite.app("Kitchen");
  assert.deepEqual(await page.evaluate((names) => names.filter((name) => !ElmImpact[name]), words(MEMBERS)), []);
  await page.evaluate(() => {
    ElmImpact.watch("Kitchen.big", true);
    ElmImpact.mark("here", { n: 1 });
    ElmImpact.counter("rows", 3);
    ElmImpact.begin("section").end();
    ElmImpact.progress("step");
    ElmImpact.pairPorts("request", "reply");
    ElmImpact.pause();
    ElmImpact.resume();
  });
  await click(page, "#heavy", 2);
  const all = await report(page, { top: 2, time: "total", together: ["Kitchen.big", "update"] });
  const heavy = named(all.points, "Heavy");
  for (const name of ["Kitchen.big", "section", "step", "start-up"]) named(all.points, name);
  const results = await page.evaluate(async (formats) => {
    const verdict = await ElmImpact.verify({ point: "Heavy", function: "Kitchen.big", speedup: 1 });
    const sizes = await Promise.all(formats.map(async (format) => (await ElmImpact.export(format)).length));
    await ElmImpact.pin();
    const comparison = await ElmImpact.compare({ point: "Heavy", failAbove: 0.1 });
    await ElmImpact.load(await ElmImpact.export(), { as: "merge", name: "again", offsetMs: 5, onProgress() {} });
    const { threads } = await ElmImpact.report();
    ElmImpact.close();
    await ElmImpact.unpin();
    return { verdict, sizes, comparison, threads, link: await ElmImpact.link({ viewer: "/viewer.html" }) };
  }, words(FORMATS));
  assert.ok(results.sizes.every((size) => size > 50));
  assert.match(results.link, /viewer.html#.*profile=/);
  assertHas(results.threads[0], "name startMs endMs");

  for (const panel of words(PANELS)) {
    const view = { panel, point: "Heavy", function: "Kitchen.big", range: { startMs: 1, endMs: 9000 } };
    assert.deepEqual(await page.evaluate((given) => ElmImpact.select(given).then(ElmImpact.view), view), view);
  }
  await page.waitForFunction(() => ElmImpact.overlay().texts.length > 0);
  const overlay = await page.evaluate(() => ElmImpact.overlay());
  const opens = await page.evaluate(() =>
    ["hide", "toggle", "hide", "show"].map((name) => (ElmImpact[name](), ElmImpact.overlay().open)),
  );
  assert.deepEqual(opens, [false, true, false, true]);

  const { comparison, verdict } = results;
  const examples = {
    report: all,
    function: all.functions[0],
    phase: all.phases[0],
    point: heavy,
    phaseMs: heavy.phaseMs,
    impact: heavy.impacts[0],
    curvePoint: heavy.impacts[0].curve[1],
    lazy: all.lazy[0],
    verdict,
    comparison,
    pointChange: comparison.points[0],
    functionChange: comparison.functions[0],
    box: comparison.merged[0],
    overlay,
    text: overlay.texts[0],
  };
  for (const kind in FIELDS) assertHas(examples[kind], FIELDS[kind]);
  await page.evaluate(() => ElmImpact.clear());
  assert.deepEqual((await report(page)).points, []);
});

test("findings, and trying one", async () => {
  const page = await suite.open(wastePage("GuestList"));
  await click(page, "#act", 3);
  const [finding] = await page.evaluate(() =>
    ElmImpact.findings({ point: "Clicked", signal: new AbortController().signal, onProgress() {} }),
  );
  assertHas(finding, FINDING);
  assertHas((await report(page)).inspections[0], "point steps");
  assertHas(
    (await report(page)).actions[0],
    "name visits meanMs points verdict background partsMs forcedLayoutMs scripts",
  );
  assertHas((await report(page)).censuses[0], "point nodes calls views");
  await page.evaluate(async (id) => (await ElmImpact.tryFix(id)).undo(), finding.id);
});

test("the tag's attributes", async () => {
  const attributes = `data-include="Kitchen, Part.*" data-exclude="Part.Work" data-capture="polled" data-memory-mb="8"
    data-port-pairs="request:reply" data-badge="false" data-open data-viewer="/v.html"`;
  const after = "app.ports.request.subscribe((n) => setTimeout(() => app.ports.reply.send(n), 20))";
  const page = await suite.app("Kitchen", { isolated: true, after, tag: TAG.replace(">", ` ${attributes}>`) });
  // A click before the page's first frame may be lost, and drawing the overlay without a GPU delays that frame.
  await new Overlay(page).find("elm-impact");
  await nextFrame(page);
  await click(page, "#ask");
  await visited(page, "Ask → Replied");
  const { capture, functions, warnings } = await report(page);
  assert.deepEqual([capture, functions.some(({ name }) => name === "Part.Work.spin")], ["polled", false]);
  assert.doesNotMatch(warnings.join(), /is ignored/);
  assert.match(await page.evaluate(() => ElmImpact.link()), /\/v.html#/);
  const badgeIsHidden = () => document.querySelector("elm-impact").shadowRoot.querySelector(".badge").hidden;
  assert.deepEqual(
    [await page.evaluate(badgeIsHidden), await page.evaluate(() => ElmImpact.overlay().open)],
    [true, true],
  );
  const viewer = await suite.open(TAG.replace(">", " data-standalone>"));
  await viewer.waitForFunction(() => ElmImpact.overlay().texts.some(({ text }) => text === "Drop a profile here"));
});

test("the package's exports, and the variables of register", async () => {
  const cwd = scratch({
    "node_modules/.keep": "",
    "shapes.cjs": readFileSync(`${FIXTURES}/Shapes.dev.js`),
    "use.mjs": `import { createRequire } from "node:module";
      const require = createRequire(import.meta.url);
      const options = { include: [], exclude: [], capture: "auto", memoryMb: 8, portPairs: [], badge: true, open: false,
        viewer: "", isolate: true, editor: "zed", enabled: true };
      const made = async (name) => (await import("elm-impact/" + name)).default;
      console.log((await made("vite"))(options).name, typeof (await made("webpack"))(options).apply,
        (await made("esbuild"))(options).name, (await made("elm-watch"))({ code: "as it is", argv: [], runMode: "make" }),
        ["", "/elm-impact.js", "/package.json"].map((name) => require.resolve("elm-impact" + name).split("/").at(-1)).join());
      require("./shapes.cjs").Elm.Shapes.init().ports.ask.send(4);`,
  });
  symlinkSync(inRoot(), path.join(cwd, "node_modules/elm-impact"));
  const variables = {
    OUTPUT: "out.elmimpact",
    INCLUDE: "Shapes, Part.*",
    EXCLUDE: "Part.*",
    MEMORY_MB: "8",
    PORT_PAIRS: "a:b",
  };
  const env = {
    ...process.env,
    ...Object.fromEntries(Object.entries(variables).map(([name, value]) => [`ELM_IMPACT_${name}`, value])),
  };
  const { stdout } = await runNode(["--import", "elm-impact/register", "use.mjs"], { cwd, env });
  assert.equal(stdout, "elm-impact function elm-impact as it is elm-impact.js,elm-impact.js,package.json\n");
  const { functions } = cliJson(["report", "out.elmimpact"], { cwd });
  assert.deepEqual(
    [named(functions, "Shapes.everything").calls, functions.some(({ name }) => name.startsWith("Part."))],
    [1, false],
  );
});

test("the commands and their flags", async (t) => {
  const cwd = scratch({
    "elm.json": "{}",
    "site/index.html": appPage("Sandbox", { tag: "" }),
    "site/elm/Sandbox.dev.js": readFileSync(`${FIXTURES}/Sandbox.dev.js`),
    "clicks.mjs": 'export default (page) => page.click("#up")',
  });
  const probes = "--include Sandbox,Part.* --exclude Nothing --project .";
  const lines = [
    `report ${PROFILE} --json --top 1 --point Heavy --self --project .`,
    ...["--full", "--compact", "--markdown"].map((flag) => `report ${PROFILE} ${flag}`),
    `fix ${PROFILE} --project .`,
    `fix ${PROFILE} --compiler ${inRoot("node_modules/.bin/elm")}`,
    `diff ${PROFILE} ${PROFILE} --json --top 1 --point Heavy --fail-above 10%`,
    `convert ${PROFILE} --output a.json.gz --to trace`,
    `convert ${PROFILE} -o a.txt -t collapsed`,
    `merge ${PROFILE} a.json.gz --offset 5 -o b.elmimpact -t elm-impact`,
    `instrument site/elm/Sandbox.dev.js -o c.js --source-map ${probes}`,
    `run -o e.elmimpact --no-findings ${probes} -- ${process.execPath} site/elm/Sandbox.dev.js`,
    "--version",
  ];
  for (const line of lines) assert.equal(cli(words(line), { cwd }).status, 0, line);
  const record = words(`record site -o d.elmimpact -s clicks.mjs --no-findings --isolate --port-pairs a:b ${probes}`);
  assert.equal(cli([...record, "--browser", findChromium(), "--browser-arg", LOOPBACK_ONLY], { cwd }).status, 0);
  assert.equal(named(cliJson(["report", "d.elmimpact"], { cwd }).points, "Increment").visits, 1);
  for (const file of ["a.json.gz", "a.txt", "b.elmimpact", "c.js"]) assert.ok(existsSync(path.join(cwd, file)), file);

  const url = await startNode(
    t,
    [CLI, ...words(`serve site --port 0 --insecure --isolate --port-pairs a:b ${probes}`)],
    /http:\S+/,
    { cwd },
  );
  assert.equal((await fetch(url)).headers.get("Cross-Origin-Opener-Policy"), "same-origin");
});

test("record's flags for experiments and for comparing two builds", async (t) => {
  const site = (folder) => ({
    [`${folder}/index.html`]: appPage("Kitchen", { tag: "" }),
    [`${folder}/elm/Kitchen.dev.js`]: readFileSync(`${FIXTURES}/Kitchen.dev.js`),
  });
  const cwd = scratch({
    ...site("new"),
    ...site("old"),
    "clicks.mjs": `export default async (page) => {
      console.log(await page.evaluate(() => navigator.userAgent));
      for (let i = 0; i < 2; i++) await page.click("#heavy", { delay: 150 });
    }`,
  });
  const { display, env } = await startDisplay();
  t.after(() => display?.kill());
  const flags =
    "--output new.elmimpact --script clicks.mjs --verify --repeat 2 --baseline old --baseline-output old.elmimpact --headed";
  const { status, stdout } = cli([...words(`record new ${flags} --browser-arg`), LOOPBACK_ONLY], { cwd, env });
  assert.deepEqual([status, stdout.match(/ Chrome\//g)?.length, stdout.includes("Headless")], [0, 4, false]);
  // Each file holds its last run.
  for (const file of ["new.elmimpact", "old.elmimpact"])
    assert.equal(named(cliJson(["report", file], { cwd }).points, "Heavy").visits, 2);
  assert.ok(cliJson(["report", "new.elmimpact"], { cwd }).verifications.some(({ point }) => point === "Heavy"));
});

test("a program that is typed against the released API still compiles", async () => {
  const cwd = scratch({
    "released.ts": readFileSync(fixture("version-2.types.ts")),
    "today.d.ts": readFileSync(inRoot("dist/index.d.ts")),
    "use.ts": `import type * as Released from "./released"; import type * as Today from "./today";
      export const api = (today: Today.ElmImpact): Released.ElmImpact => today;`,
  });
  const tsc = [inRoot("node_modules/typescript/bin/tsc"), ...words("--noEmit --strict --skipLibCheck --target es2022")];
  const { status, stdout } = await runNode([...tsc, "--module", "preserve", "use.ts"], { cwd });
  assert.deepEqual([status, stdout], [0, ""]);
});
