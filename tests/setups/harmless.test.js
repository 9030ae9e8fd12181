/** Each host page runs without the profiler and with each way in, and all must agree. */
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { inRoot } from "../../scripts/paths.ts";
import { cli } from "../support/cli.js";
import { serve } from "../support/serving.js";
import { FIXTURES, TAG } from "../support/site.js";
import { click, report, textOf, useBrowser } from "../support/suite.js";

const suite = useBrowser();
const { default: postprocess } = await import(inRoot("dist/elm-watch.js"));
const ONE = readFileSync(`${FIXTURES}/Guest.dev.js`, "utf8");
/** As long as the first, so that only its text tells it apart. */
const TWO = ONE.replace("café one", "café two").replace("'said'", "'told'");
const HEAD = '<!doctype html><meta charset="utf-8">';
const START = `window.log = [];
  function start(node = document.querySelector("#app")) {
    const app = Elm.Guest.init({ node, flags: null });
    app.ports.said.subscribe((text) => log.push(text));
  }`;
const BODY = '<div id="app"></div><script src="elm.js"></script><script>start()</script>';
const JS = { type: "text/javascript" };

const instrumented = new Map();
function instrument(bytes) {
  const key = bytes.toString("latin1");
  if (!instrumented.has(key))
    instrumented.set(key, cli(["instrument", "-"], { input: bytes, encoding: "buffer" }).stdout);
  return instrumented.get(key);
}

/** `build` is what the way does to the compiler's output. All plugins share elm-watch's core. */
const WAYS = {
  tag: { tag: TAG },
  instrument: { tag: TAG, build: instrument },
  "instrument, without the tag": { build: instrument, isInert: true },
  plugin: {
    build: (bytes) => Buffer.from(postprocess({ code: String(bytes), targetName: "Guest", runMode: "hot", argv: [] })),
  },
  serve: { proxied: true },
};

async function greet(page) {
  await page.waitForSelector("#greet");
  await click(page, "#greet");
  return [await textOf(page, "#line"), await page.evaluate(() => window.log)];
}

/**
 * `files` gets `elm`, which builds a script in the way at hand. `run` returns what must agree, and `plain` is what that
 * is without the profiler. `declined` is the warning of the tag, where it has to leave the code as it is.
 */
const HOSTS = {
  "a cache-first service worker that holds an older build": {
    files({ elm }) {
      let served = 0;
      const worker = `addEventListener("install", (e) => e.waitUntil(caches.open("a").then((c) => c.add("elm.js"))));
        addEventListener("fetch", (e) => e.respondWith(caches.match(e.request).then((hit) => hit ?? fetch(e.request))));`;
      return { "elm.js": [() => elm(served++ < 1 ? ONE : TWO), JS], "sw.js": [worker, JS], "app.html": [BODY] };
    },
    body: "",
    async run(page) {
      await page.evaluate(() => navigator.serviceWorker.register("sw.js").then(() => navigator.serviceWorker.ready));
      await page.goto(`${page.url()}app.html`);
      return greet(page);
    },
    plain: ["café one", ["café one"]],
    declined: /service worker.*Bypass or unregister/,
  },
  "a file that changes after the page has checked its integrity": {
    files({ elm }) {
      let served = 0;
      const integrity = `sha384-${createHash("sha384").update(elm(ONE)).digest("base64")}`;
      const page = BODY.replace("src=", `integrity="${integrity}" src=`);
      return { "elm.js": [() => elm(served++ < 1 ? ONE : TWO), JS], "": [page] };
    },
    plain: ["café one", ["café one"]],
    declined: /has changed since the page loaded it/,
  },
  "UTF-8 that the page reads as Latin-1": {
    head: '<!doctype html><meta charset="windows-1252">',
    plain: ["cafÃ© one", ["cafÃ© one"]],
  },
  "a script that is written in Latin-1": {
    files: ({ elm }) => ({ "elm.js": [elm(Buffer.from(ONE, "latin1")), JS] }),
    body: BODY.replace("src=", 'charset="iso-8859-1" src='),
    // A bundler gives its plugins text.
    except: "plugin",
    plain: ["café one", ["café one"]],
  },
  "a draft that takes all of sessionStorage as the page goes": {
    body: `${BODY}<script>
      window.found = { ...sessionStorage };
      addEventListener("pagehide", () => {
        sessionStorage.draft = "x".repeat(5 * 2 ** 20 - "draft".length);
      })</script>`,
    async run(page) {
      await greet(page);
      await page.reload();
      return page.evaluate(async () => [
        Object.entries(window.found).map(([key, value]) => key.length + value.length),
        [localStorage.length, document.cookie, await indexedDB.databases(), await caches.keys()],
      ]);
    },
    plain: [[5 * 2 ** 20], [0, "", [], []]],
  },
  "requestAnimationFrame stubbed after load": {
    body: `${BODY}<script>{ const real = requestAnimationFrame; requestAnimationFrame = () => 0;
      window.frame = () => new Promise((resolve) => real(() => real(resolve))); }</script>`,
    async run(page) {
      await page.evaluate(() => (document.querySelector("#greet").click(), window.frame()));
      return textOf(page, "#line");
    },
    plain: "café one",
  },
  "setTimeout stubbed after load, which Elm looks up at each use": {
    body: `${BODY}<script>window.delays = []; setTimeout = (run, ms) => delays.push(ms)</script>`,
    run: (page) => page.evaluate(() => (document.querySelector("#nap").click(), window.delays.filter(Boolean))),
    plain: [20],
  },
  "programs that are made and removed": {
    async run(page) {
      await page.evaluate(() => {
        for (let i = 0; i < 100; i++) {
          const holder = document.body.appendChild(document.createElement("div"));
          window.start(holder.appendChild(document.createElement("div")));
          holder.querySelector("#greet").click();
          holder.remove();
        }
      });
      const devtools = await page.createCDPSession();
      // Each has 16 nodes, and Elm itself holds on to the last.
      for (let tries = 0; tries < 10; tries++) {
        await sleep(100);
        await devtools.send("HeapProfiler.collectGarbage");
        if ((await page.metrics()).Nodes < 200) return "collected";
      }
      return (await page.metrics()).Nodes;
    },
    plain: "collected",
  },
  "a loader that asks whether Elm is there": {
    body: `<div id="app"></div><script>
      window.asked = ["Elm" in window, "Elm" in {}, Object.getOwnPropertyNames(window).includes("Elm"), Math.atan2(0, 1)];
      if (!("Elm" in window)) document.head.append(Object.assign(document.createElement("script"), { src: "elm.js", onload: () => start() }));
      </script>`,
    run: async (page) => [
      await greet(page),
      await page.evaluate(() => [
        window.asked,
        Object.keys(Object.getOwnPropertyDescriptor(window, "Elm")),
        "f" in Object,
      ]),
    ],
    plain: [
      ["café one", ["café one"]],
      [[false, false, false, 0], ["value", "writable", "enumerable", "configurable"], false],
    ],
  },
  "Elm emptied, and loaded again": {
    body: `<script src="elm.js"></script><script>window.Elm = undefined</script>${BODY}`,
    plain: ["café one", ["café one"]],
  },
  "a mock server in place of XMLHttpRequest, and a formatter of stacks": {
    body: `<script>window.seen = [];
      XMLHttpRequest = function () { seen.push("request") };
      Error.prepareStackTrace = () => "formatted"; Error.stackTraceLimit = 0;</script>${BODY}`,
    run: async (page) => [await greet(page), await page.evaluate(() => [window.seen, new Error().stack])],
    plain: [
      ["café one", ["café one"]],
      [[], "formatted"],
    ],
  },
};

let proxy;
const endings = [];
before(async () => void (proxy = await serve({ after: (end) => endings.push(end) }, [suite.site.origin])));
after(() => endings.forEach((end) => end()));

let folders = 0;
async function open({ files, head = HEAD, body = BODY }, { tag = "", build = (bytes) => bytes, proxied }) {
  const folder = `/host-${++folders}/`;
  const elm = (code) => build(Buffer.from(code));
  for (const [name, [contents, options]] of Object.entries({
    "": [body],
    "elm.js": [elm(ONE), JS],
    ...files?.({ elm }),
  })) {
    const page = `${head}${tag}<script>${START}</script>${contents}`;
    suite.site.route(folder + name, options ? contents : page, options ?? { type: "text/html" });
  }
  return suite.visit(new URL(folder, proxied ? proxy : suite.site.origin).href, { ready: false });
}

for (const [name, host] of Object.entries(HOSTS)) {
  test(name, async () => {
    const { run = greet, plain, declined, except } = host;
    for (const [way, options] of Object.entries({ "no profiler": { isInert: true }, ...WAYS })) {
      if (way === except) continue;
      const page = await open(host, options);
      assert.deepEqual([way, await run(page), page.errors], [way, plain, []]);
      if (!options.isInert) {
        const { points, warnings } = await report(page, { top: 0 });
        if (way === "tag" && declined) assert.match(warnings.join(), declined);
        else
          assert.ok(
            points.some((point) => point.name === "start-up"),
            `${way}: ${warnings}`,
          );
      }
      await page.close();
    }
  });
}
