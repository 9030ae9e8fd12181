/** `serve` and `record`, on folders and on servers that the tests start. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync, symlinkSync } from "node:fs";
import { request } from "node:http";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { compileElm } from "../../scripts/elm.ts";
import { LOOPBACK_ONLY } from "../support/browser.js";
import { CLI, cli, cliJson, runNode, scratch, writeFiles } from "../support/cli.js";
import { checkEditor, checkProfiled, hotProject, WORK_SOURCE } from "../support/hot-app.js";
import { freePort, mock, serve } from "../support/serving.js";
import { appPage, FIXTURES } from "../support/site.js";
import { named, timedTest, useBrowser } from "../support/suite.js";
import { checkWorker, PAGE_GLUE, WORKER_GLUE } from "../support/worker-app.js";

const suite = useBrowser();
const PAGE =
  '<!doctype html><html><head><meta charset="utf-8"></head><body><script src="/main.js"></script><script>Elm.Main.init()</script>';

function builtApp() {
  const app = hotProject(scratch(), { "public/index.html": PAGE, "public/.env": "secret", "secret.txt": "secret" });
  compileElm(app.cwd, ["src/Main.elm"], path.join(app.cwd, "public/main.js"));
  return { ...app, code: readFileSync(path.join(app.cwd, "public/main.js")) };
}

/** With the path and the headers exactly as given. */
async function statusOf(address, pathname, options) {
  const [response] = await once(request(address, { path: pathname, ...options }).end(), "response");
  return response.resume().statusCode;
}

timedTest("a folder: profiled with no change, on any route, with sources", async (t) => {
  const app = builtApp();
  const page = await suite.visit(`${await serve(t, ["public"], app)}some/route`);
  await checkProfiled(page);
  await checkEditor(page, app.cwd);
  assert.ok(
    (await page.evaluate(() => ElmImpact.verify({ point: "Increment", function: "Main.work", speedup: 1 }))).measured >
      0,
  );
});

test("it serves nothing outside its folder, and only to its own host", async (t) => {
  const app = builtApp();
  symlinkSync(path.join(app.cwd, "secret.txt"), path.join(app.cwd, "public/link.txt"));
  const address = await serve(t, ["public"], app);
  assert.equal(await statusOf(address, "/main.js"), 200);
  const asPage = { headers: { accept: "text/html" } };
  assert.equal(await statusOf(address, "/packages/elm/core/1.0.5", asPage), 200);
  assert.equal(await statusOf(address, "/missing.js", asPage), 404);
  for (const outside of [
    "/../secret.txt",
    "/%2e%2e/secret.txt",
    "/..%2fsecret.txt",
    "/link.txt",
    "/.env",
    "/%zz",
    "/%00",
  ]) {
    assert.equal(await statusOf(address, outside), 404, outside);
  }
  assert.equal(await statusOf(address, "/main.js", { headers: { host: "rebound.test" } }), 403);
  const edit = (source, origin) =>
    statusOf(address, `/@elm-impact/open?project=0&source=${source}`, { method: "POST", headers: { origin } });
  assert.equal(await edit(WORK_SOURCE, "http://elsewhere.test"), 403);
  assert.equal(await edit("secret.txt:1", address), 403);
  assert.equal(await edit(WORK_SOURCE, address), 204);
  assert.match(cli(["serve", "nowhere"]).stderr, /nowhere is not a folder/);
});

test("a back end: compression, a policy, a checksum, redirects, posts and WebSockets", async (t) => {
  const app = builtApp();
  const integrity = `sha256-${createHash("sha256").update(app.code).digest("base64")}`;
  const backEnd = await mock(t, (url, response, incoming) => {
    if (url.pathname === "/") return response.writeHead(302, { location: `${backEnd.origin}/app` }).end();
    if (url.pathname === "/echo") return incoming.pipe(response);
    const isPage = url.pathname === "/app";
    const headers = {
      "content-type": isPage ? "text/html" : "text/javascript",
      "content-encoding": "gzip",
      "content-security-policy": "script-src 'self' 'unsafe-inline'",
    };
    response
      .writeHead(200, headers)
      .end(gzipSync(isPage ? PAGE.replace('main.js"', `main.js" integrity="${integrity}"`) : app.code));
  });
  backEnd.server.on("upgrade", ({ headers }, socket) => {
    const accept = createHash("sha1")
      .update(`${headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`)
      .digest("base64");
    socket.write(
      `HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
    );
    socket.on("error", () => undefined).once("data", () => socket.end(Buffer.from("\x81\x04pong", "latin1")));
  });
  let strays = 0;
  const other = await mock(t, (_url, response) => response.end(String(++strays)));

  const address = await serve(t, [backEnd.origin], app);
  const page = await suite.visit(address);
  assert.equal(page.url(), `${address}app`);
  await checkProfiled(page);
  assert.equal(
    await page.evaluate(async () => (await fetch("/echo", { method: "POST", body: "größe" })).text()),
    "größe",
  );
  const reply = await page.evaluate(() => {
    const socket = new WebSocket(`ws://${location.host}/live`);
    socket.onopen = () => socket.send("ping");
    return new Promise((resolve) => (socket.onmessage = ({ data }) => resolve(data)));
  });
  assert.equal(reply, "pong");

  assert.equal(await statusOf(address, `${other.origin}/`), 403);
  await statusOf(address, `//${new URL(other.origin).host}/`);
  await statusOf(address, "/echo", { headers: { host: new URL(other.origin).host } });
  assert.equal(strays, 0);
  backEnd.server.close().closeAllConnections();
  assert.equal(await statusOf(address, "/"), 502);
});

test("elm reactor, whose page has no place for a tag", async (t) => {
  const app = builtApp();
  const port = await freePort();
  const reactor = spawn("elm", ["reactor", `--port=${port}`], {
    cwd: app.cwd,
    stdio: "ignore",
    detached: true,
  });
  t.after(() => process.kill(-reactor.pid));
  const address = await serve(t, [`http://127.0.0.1:${port}/src/Main.elm`], app);
  for (let tries = 0; tries < 100 && (await fetch(address)).status === 502; tries++) await sleep(100);
  await checkProfiled(await suite.visit(address));
});

for (const isolate of [false, true]) {
  test(`a popup login and a third party's iframe ${isolate ? "are cut off by --isolate" : "work by default"}`, async (t) => {
    const { origin } = await mock(t, (url, response) =>
      response
        .writeHead(200, { "content-type": "text/html" })
        .end(
          `<script>(${url.pathname === "/login" ? "opener" : "parent"})?.postMessage("${url.pathname}", "*")</script>`,
        ),
    );
    const thirdParty = origin.replace("127.0.0.1", "localhost");
    const app = builtApp();
    const page = await suite.visit(await serve(t, ["public", ...(isolate ? ["--isolate"] : [])], app));
    await checkProfiled(page);
    assert.equal((await page.evaluate(() => ElmImpact.report())).capture, isolate ? "sampled" : "polled");
    await page.evaluate((base) => {
      window.heard = [];
      addEventListener("message", ({ data }) => window.heard.push(data));
      document.documentElement.append(Object.assign(document.createElement("iframe"), { src: `${base}/widget` }));
      open(`${base}/login`);
    }, thirdParty);
    await (isolate ? sleep(1500) : page.waitForFunction(() => window.heard.length === 2, { polling: 100 }));
    assert.deepEqual((await page.evaluate(() => window.heard)).sort(), isolate ? [] : ["/login", "/widget"]);
  });
}

timedTest("record and diff fail a build that gets slower", async () => {
  const app = builtApp();
  writeFiles(app.cwd, {
    "scenario.mjs": `export default async (page) => {
      for (let i = 1; i <= 8; i++) {
        await page.click("#up");
        await page.waitForFunction((count) => document.querySelector("#count").textContent === count, {}, String(i));
      }
    };`,
  });
  const record = (script, output) =>
    runNode([CLI, "record", "public", "--script", script, "-o", output, "--browser-arg", LOOPBACK_ONLY], {
      cwd: app.cwd,
    });
  assert.equal((await record("scenario.mjs", "before.elmimpact")).status, 0);
  writeFiles(app.cwd, { "public/main.js": app.code.toString().replace("8000000", "48000000") });
  assert.equal((await record("scenario.mjs", "after.elmimpact")).status, 0);
  assert.equal(named(cliJson(["report", "after.elmimpact"], { cwd: app.cwd }).functions, "Main.work").calls, 8);

  const diff = (...files) => cli(["diff", ...files, "--point", "Increment", "--fail-above", "25"], { cwd: app.cwd });
  assert.deepEqual(
    [diff("before.elmimpact", "after.elmimpact").status, diff("after.elmimpact", "before.elmimpact").status],
    [1, 0],
  );
  // In turn with the first build, the slower one is judged by whole runs, so even the start-up has an interval.
  writeFiles(app.cwd, { "base/main.js": app.code, "base/index.html": readFileSync(`${app.cwd}/public/index.html`) });
  const inTurn =
    "record public -s scenario.mjs -o b.elmimpact --no-findings --repeat 2 --baseline base --baseline-output a.elmimpact";
  await runNode([CLI, ...inTurn.split(" "), "--browser-arg", LOOPBACK_ONLY], { cwd: app.cwd });
  const { points } = cliJson(["diff", "a.elmimpact", "b.elmimpact"], { cwd: app.cwd });
  assert.ok(named(points, "Increment").change > 0.25);
  assert.notEqual(named(points, "start-up").margin, null);
});

/** The Kitchen, with a worker of each kind and a frame. None of them knows of the profiler. */
function appWithRealms() {
  const compiled = (name) => readFileSync(`${FIXTURES}/${name}.dev.js`, "utf8");
  const pageWith = (worker) =>
    appPage("Kitchen", { tag: "", after: `window.worker = new Worker(${worker}); ${PAGE_GLUE}` });
  return {
    cwd: scratch({
      "index.html": `${pageWith('"classic.js"')}<iframe src="frame.html"></iframe>`,
      "module.html": pageWith('"module.js", { type: "module" }'),
      "frame.html": appPage("Sandbox", { tag: "" }),
      "classic.js": `importScripts("elm/Calls.dev.js"); ${WORKER_GLUE}`,
      "module.js": `import { Elm } from "./calls.mjs"; ${WORKER_GLUE}`,
      "calls.mjs": `const scope = {}; (function () { ${compiled("Calls")} }).call(scope); export const { Elm } = scope;`,
      ...Object.fromEntries(["Kitchen", "Calls", "Sandbox"].map((name) => [`elm/${name}.dev.js`, compiled(name)])),
    }),
  };
}

test("classic and module workers are recorded with no change to the app", async (t) => {
  const address = await serve(t, ["."], appWithRealms());
  for (const name of ["", "module.html"]) await checkWorker(await suite.visit(address + name));
});

test("record keeps frames, workers and the pages before a reload, and ends whatever the script left", async () => {
  const { cwd } = appWithRealms();
  writeFiles(cwd, {
    "scenario.mjs": `export default async (page) => {
      setInterval(() => undefined, 1000);
      await page.frames()[1].click("#up");
      await page.click("#heavy");
      await page.reload();
      await page.click("#heavy");
      await page.click("#ask");
      await page.waitForFunction(() => heard.length === 1);
    };`,
  });
  const record = (script, output) =>
    runNode([CLI, "record", ".", "-s", script, "-o", output, "--no-findings", "--browser-arg", LOOPBACK_ONLY], { cwd });
  assert.equal((await record("scenario.mjs", "all.elmimpact")).status, 0);
  const { functions } = cliJson(["report", "all.elmimpact"], { cwd });
  assert.deepEqual(
    ["Part.Counter.update", "Kitchen.big", "Calls.orbit"].map((name) => named(functions, name).calls),
    [1, 3, 1],
  );
  assert.match((await record("missing.mjs", "nowhere/none.elmimpact")).stderr, /nowhere.* could not be written/);
});
