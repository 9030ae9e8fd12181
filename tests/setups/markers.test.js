/** The page puts a marker in every place that it can, and none may reach anything that can be shared. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { LOOPBACK_ONLY } from "../support/browser.js";
import { CLI, cliJson, runNode, scratch } from "../support/cli.js";
import { FIXTURES, TAG } from "../support/site.js";
import { withKernel } from "../support/stand-ins.js";
import { click, report, useBrowser, visited } from "../support/suite.js";
import { WORKER_GLUE } from "../support/worker-app.js";

const suite = useBrowser();
/** Each marker has this in it, and is an ordinary word otherwise. */
const MARKER = /zebra|5550100/i;
const REQUESTS = [
  ["GET", "/api/users/zebraname/orders?q=zebraquery#zebrafragment"],
  ["ZEBRA", "/api/users/eyJ.zebratoken.sig/orders"],
  ["GET", "/api/search/zebra typed/+15550100/jane.zebra;zebra=1"],
  ["GET", "http://zebrauser:zebrapass@zebrahost.localhost:1/api/17.json"],
  ["GET", "zebrascheme:text"],
];
const busy = "for (const t = performance.now(); performance.now() - t < 70; );";

const FILES = {
  "/zebrapath/index.html": `<!doctype html><meta charset="utf-8"><title>zebratitle</title>${TAG}<body>
    <script src="/waits.js"></script><script src="/zebrascript.js?zebraversion"></script>
    <script>
      window.name = "zebrawindow";
      const queue = ${JSON.stringify(REQUESTS)};
      window.nextRequest = () => queue.shift();
      Elm.Waits.init();
      performance.mark("page-loaded", { detail: { user: "zebradetail", 5550100: 5550100 } });
      performance.measure("page-measured", { start: 0, detail: "zebradetail" });
      ElmImpact.mark("own-mark", { passed: "on-purpose" });
      const add = (tag, fields) => document.documentElement.appendChild(Object.assign(document.createElement(tag), fields));
      add("button", { id: "zebraid", className: "slow", textContent: "zebratext", onclick: [() => { ${busy} }][0] })
        .addEventListener("zebraevent", () => { ${busy} });
      add("iframe", { title: "zebraframe", name: "zebraname", src: "/zebrapath/zebraframe.html?zebra" });
      window.worker = new Worker("/zebraworker.js?zebra", { name: "zebraworker" });
      worker.postMessage("vectors");
      worker.onmessage = () => (window.answered = true);
      ${busy}
    </script>`,
  "/zebrapath/zebraframe.html": `<!doctype html><meta charset="utf-8">${TAG}<div id="app"></div><script src="/guest.js"></script>
    <script>
      window.app = Elm.Guest.init({ node: document.querySelector("#app"), flags: "zebraevent" });
      app.ports.heard.send("zebraport");
      document.querySelector("#guest").dispatchEvent(new Event("zebraevent"));
    </script>`,
  "/zebrascript.js": busy,
  "/zebraworker.js": `importScripts("/dist/elm-impact.js", "/calls.js"); ${WORKER_GLUE}`,
  "/waits.js": withKernel("_Http_toTask", ["/api/users/", "/orders", "api/search", ".json"]),
  "/guest.js": readFileSync(`${FIXTURES}/Guest.dev.js`),
  "/calls.js": readFileSync(`${FIXTURES}/Calls.dev.js`),
};

const SCENARIO = async (page) => {
  await page.waitForFunction(() => window.answered, { polling: 100 });
  await page.click(".slow");
  for (let i = 0; i < 5; i++) await page.click("#nap");
  await page.frames()[1].type("#field", "zebratyped");
};

function assertClean(bytes, what) {
  const text = Buffer.from(bytes).toString("latin1");
  assert.doesNotMatch(text, MARKER, `${what}: ${/.{0,60}(zebra|5550100).{0,30}/is.exec(text)?.[0]}`);
}

function assertReadable({ requests, threads }) {
  assert.deepEqual(
    requests.map(({ name }) => name),
    [
      "GET /api/users/:id/orders",
      ":method /api/users/:id/orders",
      "GET /api/search/:id/:id/:id",
      "GET :host/api/:id.json",
      "GET (bad URL)",
    ],
  );
  assert.deepEqual(
    threads
      .map(({ name }) => name)
      .slice(1)
      .sort(),
    ["frame Guest", "worker Calls"],
  );
}

test("exports, links, saved pages and baselines hold no marker", async () => {
  for (const [name, body] of Object.entries(FILES)) suite.site.route(name, body);
  const page = await suite.visit("/zebrapath/index.html?zebraquery#zebrahash");
  await SCENARIO(page);
  await visited(page, "Woke", 4);
  await click(page, "#both");
  await page.evaluate(() => ElmImpact.findings());
  const whole = await report(page);
  assertClean(JSON.stringify(whole), "the report");
  assertReadable(whole);

  const exported = async (format) =>
    Buffer.from(await page.evaluate(async (as) => (await ElmImpact.export(as)).toBase64(), format), "base64");
  for (const format of ["elm-impact", "trace", "speedscope", "collapsed", "coz"])
    assertClean(await exported(format), format);
  const trace = String(await exported("trace"));
  for (const kept of ["own-mark", "on-purpose", "page-loaded", "page-measured"]) assert.ok(trace.includes(kept), kept);

  const [, markup, embedded] = /^(.*id="elm-impact-profile">)([^<]*)/s.exec(await exported("html"));
  assertClean(Buffer.concat([Buffer.from(markup), gunzipSync(Buffer.from(embedded, "base64"))]), "a saved page");
  const [viewer, packed] = (await page.evaluate(() => ElmImpact.link({ viewer: "/viewer.html" }))).split("profile=");
  assertClean(Buffer.concat([Buffer.from(viewer), gunzipSync(Buffer.from(packed, "base64url"))]), "a link");
  const baseline = await page.evaluate(async () => {
    await ElmImpact.pin();
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const store = (await result(indexedDB.open("elm-impact"))).transaction("profiles").objectStore("profiles");
    const { title, bytes } = await result(store.get("baseline"));
    return title + new TextDecoder().decode(bytes);
  });
  assertClean(baseline, "the baseline");
});

test("nor does what record saves, even when its scenario fails with one", async () => {
  const cwd = scratch({
    ...Object.fromEntries(Object.entries(FILES).map(([name, body]) => [`site${name}`, body])),
    "site/index.html": "<script>location = '/zebrapath/index.html?zebra'</script>",
    "site/dist/elm-impact.js": "",
    "scenario.mjs": `export default async (page) => {
      await page.waitForSelector(".slow");
      await (${SCENARIO})(page);
      await page.reload();
      await page.evaluate(() => ElmImpact.ready);
      throw new Error("zebraerror");
    }`,
  });
  const args = [CLI, ..."record site -s scenario.mjs -o out.elmimpact --browser-arg".split(" "), LOOPBACK_ONLY];
  assert.match((await runNode(args, { cwd })).stderr, /Saved out.elmimpact[^]*zebraerror/);
  assertClean(readFileSync(path.join(cwd, "out.elmimpact")), "the file");
  const { threads, requests } = cliJson(["report", "out.elmimpact"], { cwd });
  assert.deepEqual([threads[0].name, requests[0].name], ["page 1: Waits", "GET /api/users/:id/orders"]);
});
