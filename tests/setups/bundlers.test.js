/** The packed package, installed outside the checkout, with each real tool. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { Overlay } from "../support/overlay.js";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { SourceMap } from "node:module";
import path from "node:path";
import { before, test } from "node:test";
import { compileElm } from "../../scripts/elm.ts";
import { inRoot } from "../../scripts/paths.ts";
import { LOOPBACK_ONLY } from "../support/browser.js";
import { runNode, scratch, startNode, writeFiles } from "../support/cli.js";
import { checkEditor, checkHotReload, checkProfiled, hotProject } from "../support/hot-app.js";
import { freePort, serve } from "../support/serving.js";
import { FIXTURES } from "../support/site.js";
import { click, named, report, useBrowser } from "../support/suite.js";

const suite = useBrowser();
const workspace = scratch({ "package.json": "{}" });
const ADDRESS = /http:\/\/127\.0\.0\.1:\d+\//;
const npm = (args, cwd) =>
  execFileSync("npm", [...args, "--silent", "--no-audit", "--prefer-offline"], { cwd, encoding: "utf8" });

before(() => {
  const tarball = npm(["pack", "--ignore-scripts", "--pack-destination", workspace], inRoot())
    .trim()
    .split("\n")
    .at(-1);
  npm(["install", `./${tarball}`], workspace);
  const tools = inRoot("tests/setups/node_modules");
  for (const name of Object.keys(JSON.parse(readFileSync(inRoot("tests/setups/package.json"))).dependencies)) {
    const link = path.join(workspace, "node_modules", name);
    mkdirSync(path.dirname(link), { recursive: true });
    if (!existsSync(link)) symlinkSync(path.join(tools, name), link);
  }
});

function project(name, files) {
  mkdirSync(path.join(workspace, name));
  return hotProject(path.join(workspace, name), files);
}

const tool = (file) => path.join(workspace, "node_modules", file);
const builtText = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((file) => /\.(js|html)$/.test(file))
    .map((file) => readFileSync(path.join(folder, file), "utf8"))
    .join();

async function assertCleanBuild(args, { cwd }) {
  const { status, stdout, stderr } = await runNode(args, { cwd });
  assert.equal(status, 0, stdout + stderr);
  const built = builtText(path.join(cwd, "dist"));
  assert.match(built, /before|after/);
  assert.doesNotMatch(built, /ElmImpact|elm-impact/);
}

/** The map must lead from a place in the code that runs to the same place in the compiler's output. */
function assertMapped(code, map) {
  const place = (text, index) => [
    text.slice(0, index).split("\n").length - 1,
    index - text.lastIndexOf("\n", index) - 1,
  ];
  const { originalSource, originalLine, originalColumn } = new SourceMap(map).findEntry(
    ...place(code, code.indexOf("$author$project$Main$work(")),
  );
  const line = map.sourcesContent[map.sources.indexOf(originalSource)].split("\n")[originalLine];
  assert.ok(line.slice(originalColumn).startsWith("$author$project$Main$work("), line);
}
const inlineMap = (code) =>
  JSON.parse(
    Buffer.from(
      code
        .match(/sourceMappingURL=data:.*?base64,(\S+)/g)
        .at(-1)
        .split("base64,")[1],
      "base64",
    ),
  );

/** For a server whose configuration names the host `named.test` and the origin `http://backend.test`. */
async function checkCallers(address) {
  const { host, origin } = new URL(address);
  const answerTo = async (headers) => {
    const options = { method: "POST", path: "/@elm-impact/locate?project=0", headers };
    const [answer] = await once(request(address, options).end('{"module":"Main","calls":[]}'), "response");
    const body = await text(answer);
    // A refusal of Vite's own has Vite's own headers.
    if (!body.startsWith("Blocked request"))
      assert.notEqual(answer.headers["access-control-allow-origin"], headers.origin ?? "");
    return body.includes("module Main");
  };
  const callers = [
    [true, host, origin],
    [true, host, "http://localhost:3000"],
    [true, host, "http://backend.test"],
    [true, "named.test", "http://named.test"],
    [false, "stranger.test", "http://stranger.test"],
    [false, "stranger.test", origin],
    [false, "localhost.stranger.test", "http://localhost.stranger.test"],
    [false, host, "http://stranger.test"],
    [false, host, "http://backend.test:81"],
    [false, host, "null"],
  ];
  for (const [isLetIn, ...given] of callers)
    assert.equal(await answerTo({ host: given[0], origin: given[1] }), isLetIn, given.join(" from "));
}

/** A page on another port, which takes its scripts from the dev server. */
async function checkBackEnd(scripts, cwd) {
  const page = await suite.open(`<!doctype html><meta charset="utf-8"><body>${scripts}`, { ready: false });
  await checkProfiled(page);
  await checkEditor(page, cwd);
  await page.evaluate(() => ElmImpact.select({ panel: "source", function: "Main.work" }));
  await new Overlay(page).find(/work count =/);
  await page.close();
}

const VITE_PLUGINS = {
  "vite-plugin-elm": 'import { Elm } from "./src/Main.elm"; Elm.Main.init();',
  "vite-plugin-elm-watch": 'import Main from "./src/Main.elm"; Main.init();',
};
for (const [plugin, main] of Object.entries(VITE_PLUGINS)) {
  test(`Vite with ${plugin}`, async (t) => {
    const isolate = plugin === "vite-plugin-elm";
    const app = project(plugin, {
      "index.html": '<!doctype html><script type="module" src="/main.js"></script>',
      "main.js": main,
      "vite.config.mjs": `import elm from "${plugin}"; import elmImpact from "elm-impact/vite";
        export default { plugins: [elm(), elmImpact(${isolate ? "{ isolate: true }" : ""})], server: { host: "127.0.0.1", allowedHosts: ["named.test"],
          cors: { origin: ["http://backend.test", /^http:..127.0.0.1:/] } } };`,
    });
    const address = await startNode(t, [tool("vite/bin/vite.js")], ADDRESS, app);
    const page = await suite.visit(address, { ready: false });
    await checkProfiled(page);
    assert.equal(await page.evaluate(() => crossOriginIsolated), isolate);
    const code = await (await fetch(`${address}src/Main.elm?import`)).text();
    assertMapped(code, inlineMap(code));
    await checkCallers(address);
    if (isolate) await checkEditor(page, app.cwd);
    else await checkBackEnd(`<script type="module" src="${address}main.js"></script>`, app.cwd);
    await page.bringToFront();
    await checkHotReload(page, app.cwd);
    await assertCleanBuild([tool("vite/bin/vite.js"), "build"], app);
  });
}

test("Vite, with Elm in a module worker", async (t) => {
  const app = project("vite-worker", {
    "src/Shapes.elm": readFileSync(inRoot("tests/fixtures/src/Shapes.elm")),
    "src/Part/Names.elm": readFileSync(inRoot("tests/fixtures/src/Part/Names.elm")),
    "index.html": '<!doctype html><script type="module" src="/main.js"></script>',
    "main.js": `import { Elm } from "./src/Main.elm"; Elm.Main.init();
      const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
      worker.onmessage = ({ data }) => (window.answer = data);`,
    // vite-plugin-elm's hot reloading looks for a page, with or without the profiler.
    "worker.js": `import { Elm } from "./src/Shapes.elm"; self.document = { body: {} }; const { ports } = Elm.Shapes.init();
      ports.answer.subscribe((answer) => postMessage(answer)); ports.ask.send(4);`,
    "vite.config.mjs": `import elm from "vite-plugin-elm"; import elmImpact from "elm-impact/vite";
      export default { plugins: [elm({ debug: false }), elmImpact()], server: { host: "127.0.0.1" } };`,
  });
  const page = await suite.visit(await startNode(t, [tool("vite/bin/vite.js")], ADDRESS, app), { ready: false });
  await page.waitForFunction(() => window.answer, { polling: 100 });
  await click(page, "#up");
  const { functions } = await report(page);
  assert.deepEqual([named(functions, "Shapes.fib").calls, named(functions, "Main.work").calls], [192, 1]);
});

test("Parcel, behind serve", async (t) => {
  const app = project("parcel", {
    "package.json": "{}",
    "index.html": '<!doctype html><body><script type="module" src="main.js"></script>',
    "main.js": 'import { Elm } from "./src/Main.elm"; Elm.Main.init();',
  });
  symlinkSync(inRoot("tests/setups/node_modules"), path.join(app.cwd, "node_modules"));
  const flags = ["--host", "127.0.0.1", "--port", `${await freePort()}`, "--no-autoinstall"];
  const env = { PARCEL_WORKERS: "0", PARCEL_ELM_NO_DEBUG: "1" };
  const printed = await startNode(t, ["node_modules/.bin/parcel", "index.html", ...flags], /http:\S+[^]*Built in/, {
    ...app,
    env,
  });
  await checkProfiled(await suite.visit(await serve(t, [printed.split(/\s/)[0]], app), { ready: false }));
});

test("the oldest Node that is promised records, runs, reports and compares", async () => {
  const { cwd } = project("oldest", {
    "index.html": '<!doctype html><body><script src="main.js"></script><script>Elm.Main.init()</script>',
    "scenario.mjs": 'export default (page) => page.click("#up");',
    "shapes.cjs": readFileSync(`${FIXTURES}/Shapes.dev.js`),
    "tool.cjs": 'require("./shapes.cjs").Elm.Shapes.init().ports.ask.send(4);',
  });
  compileElm(cwd, ["src/Main.elm"], path.join(cwd, "main.js"));
  const node = process.env.OLDEST_NODE;
  const run = async (...args) => {
    const { status, stdout, stderr } = await runNode([tool("elm-impact/dist/cli.js"), ...args], { cwd, node });
    assert.equal(status, 0, stderr);
    return stdout;
  };
  assert.match((await runNode(["--version"], { node })).stdout, /^v20\.19\./);
  await run(
    "record",
    ".",
    "-s",
    "scenario.mjs",
    "-o",
    "app.elmimpact",
    "--no-findings",
    "--browser-arg",
    LOOPBACK_ONLY,
  );
  assert.match(await run("report", "app.elmimpact"), /Main.work.*src\/Main.elm:\d+/);
  await run("run", "-o", "tool.elmimpact", "--", node, "tool.cjs");
  assert.match(await run("diff", "tool.elmimpact", "tool.elmimpact"), /Ask/);
});

test("webpack with elm-webpack-loader and elm-hot", async (t) => {
  const app = project("webpack", {
    "public/index.html": '<!doctype html><body><script src="/main.js"></script>',
    "src/index.js": 'require("./Main.elm").Elm.Main.init();',
    "run.cjs": `const webpack = require("webpack"), Server = require("webpack-dev-server"), elmImpact = require("elm-impact/webpack");
      const mode = process.argv[2], use = [...(mode === "development" ? ["elm-hot-webpack-loader"] : []), "elm-webpack-loader"];
      const compiler = webpack({ mode, devtool: "source-map", plugins: [elmImpact({ isolate: true })],
        module: { rules: [{ test: /\\.elm$/, use }] }, devServer: { host: "127.0.0.1", port: 0, hot: true,
          allowedHosts: ["named.test"], headers: { "Access-Control-Allow-Origin": "http://backend.test", "Cross-Origin-Resource-Policy": "cross-origin" } } });
      if (mode === "production") compiler.run((error, stats) => { console.log(error, String(stats)); compiler.close(() => {}); });
      else new Server(compiler.options.devServer, compiler).start();`,
  });
  const address = await startNode(t, ["run.cjs", "development"], ADDRESS, app);
  const page = await suite.visit(address, { ready: false });
  await checkProfiled(page);
  assert.equal(await page.evaluate(() => crossOriginIsolated), true);
  assertMapped(await (await fetch(`${address}main.js`)).text(), await (await fetch(`${address}main.js.map`)).json());
  await checkCallers(address);
  await checkBackEnd(`<script src="${address}main.js"></script>`, app.cwd);
  await page.bringToFront();
  await checkHotReload(page, app.cwd);
  await assertCleanBuild(["run.cjs", "production"], app);
});

test("esbuild", async () => {
  const app = project("esbuild", {
    "main.js": 'import { Elm } from "./src/Main.elm"; Elm.Main.init();',
    "build.mjs": `import { build } from "esbuild"; import elm from "esbuild-plugin-elm"; import elmImpact from "elm-impact/esbuild";
      const minify = process.argv[2] === "production";
      await build({ entryPoints: ["main.js"], bundle: true, format: "esm", minify, sourcemap: true, outdir: minify ? "dist" : "dev",
        plugins: [elmImpact(), elm({ pathToElm: "elm" })] });`,
  });
  assert.equal((await runNode(["build.mjs"], { cwd: app.cwd })).stderr, "");
  const code = readFileSync(path.join(app.cwd, "dev/main.js"), "utf8");
  assertMapped(code, JSON.parse(readFileSync(path.join(app.cwd, "dev/main.js.map"))));
  suite.site.route("/esbuild.js", code);
  await checkProfiled(await suite.open('<!doctype html><script type="module" src="/esbuild.js"></script>'));
  await assertCleanBuild(["build.mjs", "production"], app);
});

test("elm-watch, through postprocess", async (t) => {
  const config = {
    postprocess: ["elm-watch-node", "../node_modules/elm-impact/dist/elm-watch.js"],
    targets: { Main: { inputs: ["src/Main.elm"], output: "dist/main.js" } },
  };
  const app = project("elm-watch", { "elm-watch.json": JSON.stringify(config) });
  await startNode(t, [tool("elm-watch/index.js"), "hot"], /Compilation finished/, app);
  // At first its output is a stub, which asks for the real code and reloads the page.
  suite.site.route("/watched.js", () => readFileSync(path.join(app.cwd, "dist/main.js")));
  const page = await suite.open(
    '<!doctype html><body><script src="/watched.js"></script><script>if (window.ElmImpact) Elm.Main.init()</script>',
    { ready: false },
  );
  await checkProfiled(page);
  await checkHotReload(page, app.cwd);
  const { default: postprocess } = await import(inRoot("dist/elm-watch.js"));
  const code = readFileSync(inRoot("build/fixtures/Sandbox.dev.js"), "utf8");
  const processed = postprocess({ code, targetName: "Main", runMode: "hot", argv: [] });
  assert.deepEqual([processed.length > code.length, processed.split("\n").length], [true, code.split("\n").length]);
  const production = project("elm-watch-make", { "elm-watch.json": JSON.stringify(config) });
  await assertCleanBuild([tool("elm-watch/index.js"), "make", "--optimize"], production);
});

test("the package's script and types", async () => {
  const app = project("plain", {});
  compileElm(app.cwd, ["src/Main.elm"], path.join(app.cwd, "main.js"));
  suite.site.route("/packed.js", readFileSync(tool("elm-impact/dist/elm-impact.js")));
  suite.site.route("/plain.js", readFileSync(path.join(app.cwd, "main.js")));
  const html =
    '<!doctype html><script src="/packed.js"></script><body><script src="/plain.js"></script><script>Elm.Main.init()</script>';
  await checkProfiled(await suite.open(html), { sources: false });

  writeFiles(app.cwd, {
    "typed.mts": `import type { Report } from "elm-impact"; import elmImpact from "elm-impact/vite";
      export const report: Promise<Report> = ElmImpact.report({ top: 3 });
      export const name: string = elmImpact({ isolate: true }).name;
      // @ts-expect-error
      elmImpact({ isolate: "yes" });`,
  });
  const checked = await runNode(
    [
      inRoot("node_modules/typescript/bin/tsc"),
      "--noEmit",
      "--strict",
      "--module",
      "nodenext",
      "--target",
      "es2022",
      "--skipLibCheck",
      "typed.mts",
    ],
    { cwd: app.cwd },
  );
  assert.equal(checked.stdout, "");
});
