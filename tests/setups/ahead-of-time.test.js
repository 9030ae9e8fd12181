/** `instrument`, Node, and the set-ups that a tag meets. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { transform } from "esbuild";
import { inRoot } from "../../scripts/paths.ts";
import { cli, cliJson, runNode, scratch } from "../support/cli.js";
import { withDirectCalls } from "../support/direct-calls.js";
import { COMPILE_PORTS, compileRequest } from "../support/morphir.js";
import { appPage, FIXTURES, MORPHIR, TAG } from "../support/site.js";
import { ask, click, named, report, textOf, timedTest, useBrowser } from "../support/suite.js";
import { act, findingsOf, wastePage } from "../support/waste.js";

const suite = useBrowser();
const REGISTER = ["--import", inRoot("dist/register.js")];

test("instrumented, then minified, under a strict policy; and without the tag", async () => {
  const instrumented = cli([
    "instrument",
    `${FIXTURES}/Element.optimize.js`,
    "--project",
    inRoot("tests/fixtures"),
  ]).stdout;
  suite.site.route("/small.js", (await transform(instrumented, { minify: true })).code);
  suite.site.route("/start.js", 'Elm.Element.init({ node: document.getElementById("app") })');
  const headers = { "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
  for (const tag of [TAG, ""]) {
    const page = await suite.open(
      `<!doctype html>${tag}<div id="app"></div><script src="/small.js"></script><script src="/start.js"></script>`,
      { headers },
    );
    await click(page, "#up", 2);
    assert.equal(await textOf(page, "#count"), "2");
    if (!tag) continue;
    const { functions, warnings } = await report(page);
    assert.equal(named(functions, "Part.Counter.update").calls, 2);
    assert.match(named(functions, "Part.Counter.update").source, /^src\/Part\/Counter.elm:\d+$/);
    // Two clicks take so little time that the probes' share of it is chance.
    assert.deepEqual(
      warnings.filter((warning) => !warning.includes("probes slowed it")),
      [],
    );
  }
  assert.match(cli(["instrument", "-"], { input: instrumented }).stderr, /instrumented already/);
  assert.match(cli(["instrument", "-"], { input: "1 + 1" }).stderr, /no compiled Elm/);
});

test("elm-optimize-level-2's output", async () => {
  const folder = scratch({ "in.js": readFileSync(`${FIXTURES}/Shapes.optimize.js`) });
  await runNode([inRoot("tests/setups/node_modules/.bin/elm-optimize-level-2"), "in.js", "--output", "out.js"], {
    cwd: folder,
  });
  suite.site.route("/elm/Shapes.level-2.js", readFileSync(path.join(folder, "out.js")));
  const page = await suite.app("Shapes", { mode: "level-2" });
  assert.deepEqual(
    await ask(page, "ask", 4, "answer"),
    await ask(await suite.app("Shapes", { tag: "" }), "ask", 4, "answer"),
  );
  const { functions, points } = await report(page);
  const calls = {
    "Shapes.fib": 192,
    "Shapes.two": 2,
    "Shapes.loop": 1,
    "Shapes.withLet.step": 3,
    "Json.Decode.decodeString": 1,
  };
  for (const name in calls) assert.equal(named(functions, name).calls, calls[name], name);
  assert.deepEqual(
    functions.filter(({ name }) => /_(fn|a\d)/.test(name)),
    [],
  );
  assert.equal(named(points, "Ask").visits, 1);
});

timedTest("output in the shape of Lamdera's has the same functions and counts, and gives findings", async () => {
  const direct = (name) => {
    suite.site.route(`/elm/${name}.direct.js`, withDirectCalls(readFileSync(`${FIXTURES}/${name}.dev.js`, "utf8")));
    return { mode: "direct" };
  };
  const results = [];
  for (const options of [{}, direct("Shapes")]) {
    const page = await suite.app("Shapes", options);
    const answer = await ask(page, "ask", 4, "answer");
    // A constant has no count, and is listed only if it happened to take a tick of the clock.
    const counted = (await report(page)).functions.filter(({ calls }) => calls !== null);
    results.push([answer, Object.fromEntries(counted.map(({ name, calls }) => [name, calls]))]);
  }
  assert.deepEqual(results[1], results[0]);
  assert.equal(results[1][1]["Shapes.two"], 2);

  wastePage("Catalogue");
  const page = await suite.app("Catalogue", { ...direct("Catalogue"), flags: false });
  await act(page, 3);
  assert.equal(named(await findingsOf(page), "Catalogue.viewShelf").kind, "missing-lazy");
});

test("a runtime in the shape of elm-safe-virtual-dom's names mapped Msgs, and says that patch holds diff", async () => {
  const reshape = (name, body) => (source) => source.replace(RegExp(`(?<=^function ${name}\\(.*\\)\\n\\{)`, "m"), body);
  const source = [
    (text) => text.replace(/(?<=^function _VirtualDom_diff\(x, y\)\n\{)[^}]*/m, "return y;"),
    reshape("_VirtualDom_applyPatches", "_VirtualDom_diffHelp(oldVirtualNode, patches, patches = [], 0);"),
    reshape(
      "_VirtualDom_render",
      "if (vNode.$ === 4) return _VirtualDom_render(vNode.k, function (msg) { return eventNode(vNode.j(msg)) });",
    ),
  ].reduce((text, change) => change(text), readFileSync(`${FIXTURES}/Element.dev.js`, "utf8"));
  suite.site.route("/elm/Element.safe.js", source);
  const page = await suite.app("Element", { mode: "safe" });
  await click(page, "#up", 2);
  assert.equal(await textOf(page, "#count"), "2");
  const { points, warnings } = await report(page);
  assert.equal(named(points, "Page.Increment").visits, 2);
  assert.match(warnings.join(), /patch includes all of diff/);
});

test("a tag from another origin", async () => {
  const tag = TAG.replace("/dist", `${suite.site.origin.replace("127.0.0.1", "localhost")}/dist`);
  const page = await suite.open(appPage("Sandbox", { tag }));
  await click(page, "#up");
  assert.equal(named((await report(page)).functions, "Part.Counter.update").calls, 1);
  assert.ok((await page.evaluate(async () => (await ElmImpact.export("html")).length)) > 500_000);
});

test("where a tag cannot reach the code, the badge names the route", async () => {
  const source = readFileSync(`${FIXTURES}/Sandbox.dev.js`, "utf8");
  const { toESModule } = await import("elm-esm");
  const { inject } = await import("elm-hot");
  const start = 'Elm.Sandbox.init({ node: document.getElementById("app") })';
  const scripts = [
    `<script type="module">${toESModule(source)};${start}</script>`,
    `<script>var module = {};${inject(source)};${start}</script>`,
  ];
  for (const script of scripts) {
    const page = await suite.open(`<!doctype html><meta charset="utf-8">${TAG}<div id="app"></div>${script}`);
    await click(page, "#up");
    assert.equal(await textOf(page, "#count"), "1");
    await (await page.waitForSelector("elm-impact >>> [data-state=problem] .main", { visible: true })).click();
    assert.match(await textOf(page, "elm-impact >>> .notice"), /elm-impact\/vite.*elm-impact serve/);
  }
});

for (const ending of ["", "process.exit(3)"]) {
  test(`Morphir's worker under Node writes a profile at ${ending || "its natural end"}`, async () => {
    const cwd = scratch({
      "tool.cjs": `const app = require(${JSON.stringify(`${MORPHIR}/cli/Morphir.Elm.CLI.js`)}).Elm.Morphir.Elm.CLI.init();
        app.ports.${COMPILE_PORTS[1]}.subscribe((answer) => { require("fs").writeFileSync("answer.json", JSON.stringify(answer)); ${ending} });
        app.ports.${COMPILE_PORTS[0]}.send(${JSON.stringify(compileRequest(2))});`,
    });
    const run = async (flags) => {
      const { status } = await runNode([...flags, "tool.cjs"], {
        cwd,
        env: { ...process.env, ELM_IMPACT_OUTPUT: "tool.elmimpact" },
      });
      return { status, answer: readFileSync(path.join(cwd, "answer.json"), "utf8") };
    };
    assert.deepEqual(await run(REGISTER), await run([]));
    const { functions, points } = cliJson(["report", "tool.elmimpact"], { cwd });
    assert.equal(named(functions, "Morphir.Elm.Frontend.packageDefinitionFromSource").calls, 1);
    assert.equal(named(points, "PackageDefinitionFromSource").impacts.length, 20);
  });
}

test("recursion deeper than the shadow stack runs as it would, is counted, and is told", async () => {
  // Only a thread of Node's can be given so large a stack.
  const cwd = scratch({
    "deep.cjs": readFileSync(`${FIXTURES}/Deep.optimize.js`),
    "thread.cjs":
      'const { ports } = require("./deep.cjs").Elm.Deep.init(); ports.done.subscribe(console.log); ports.run.send(100000);',
    "main.cjs": 'new (require("worker_threads").Worker)("./thread.cjs", { resourceLimits: { stackSizeMb: 64 } });',
  });
  const { stdout } = await runNode([...REGISTER, "main.cjs"], {
    cwd,
    env: { ...process.env, ELM_IMPACT_OUTPUT: "deep.elmimpact" },
  });
  assert.match(stdout, /5000050000/);
  const { functions, warnings } = cliJson(["report", "deep-thread-1.elmimpact"], { cwd });
  assert.equal(named(functions, "Deep.descend").calls, 100_001);
  assert.match(warnings.join(), /more than 65,535 calls deep/);
});
