/** Recording tapes, and playing them to what the browser showed. */
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "node:test";
import { cli, cliJson, scratch } from "../support/cli.js";
import { logged, officeFile, officePage, officeSource, useOffice } from "../support/office.js";
import { Overlay } from "../support/overlay.js";
import { appPage, FIXTURES, MORPHIR, TAG } from "../support/site.js";
import { click, nextFrame, useBrowser } from "../support/suite.js";
import { domsOf, entriesIn, playHere, saveTape } from "../support/tapes.js";
import { askWorker, PAGE_GLUE, WORKER_GLUE } from "../support/worker-app.js";

const suite = useBrowser();
const MODES = ["dev", "debug", "optimize"];
const compiled = (name, mode = "dev") => readFileSync(`${FIXTURES}/${name}.${mode}.js`, "utf8");
const refusalOf = (page) =>
  page.evaluate(() =>
    ElmImpact.tape().then(
      () => "saved",
      ({ message }) => message,
    ),
  );

async function assertShowsTheSame(player, page, selector) {
  const [played, shown] = await domsOf(player, page, selector);
  assert.deepEqual(played, shown);
}

for (const recorded of MODES) {
  test(`a tape of every kind of input, from a ${recorded} build, plays on all three to the browser's DOM`, async () => {
    const page = await suite.open(officePage(suite.site, { mode: recorded }));
    await useOffice(page);
    const tape = await saveTape(page, { keepSecrets: true });
    const [title, sent, gets] = await page.evaluate(() => [document.title, window.sent, window.gets]);
    assert.equal(gets, 1, "a getter is called only by Elm");
    for (const mode of MODES) {
      const player = playHere(tape, officeSource(mode));
      await assertShowsTheSame(player, page, ["#app", player.page.rootOf(1).firstChild]);
      assert.deepEqual([player.page.title, player.sent.save], [title, sent]);
    }
  });
}

test("the player's DOM follows Chromium's through random trees, typing and focus", async () => {
  let state = 20_261;
  const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
  const pick = (...all) => all[below(all.length)];
  const factsOf = (...names) =>
    Object.fromEntries(names.filter(() => below(2)).map((name) => [name, pick("red", "blue")]));
  const field = () => ({
    how: "plain",
    tag: "input",
    facts: below(3) ? factsOf("value", "class") : { type: "checkbox", ...factsOf("checked") },
    children: {},
  });
  const childrenOf = (make) =>
    Object.fromEntries(
      [..."abcdef"]
        .map((key) => [below(9), key])
        .sort()
        .slice(below(3))
        .map(([, key]) => [key, make(key)]),
    );
  // Each key keeps its kind, as in an app, and a field its type: the player does not model how a browser converts one.
  const fields = {};
  const tree = (depth, at = "") => ({
    how: below(6) ? ["keyed", "plain", "lazy", "mapped"][(depth + at.length) % 4] : pick("keyed", "plain"),
    tag: below(12) ? "div" : "section",
    facts: factsOf("class", "title", "color", "data-x"),
    children: childrenOf((key) => {
      if (key < "c" && depth < 2) return tree(depth + 1, at + key);
      if (key > "e") return pick("", "one", "two");
      const { facts } = (fields[depth] ??= field());
      return {
        ...fields[depth],
        facts: facts.type ? { type: "checkbox", ...factsOf("checked") } : factsOf("value", "class"),
      };
    }),
  });
  const page = await suite.app("Trees");
  for (let step = 1; step <= 36; step++) {
    const inputs = await page.$$("input");
    const input = inputs[below(inputs.length + 1)];
    await input?.click();
    if (below(2)) await page.keyboard.type("k");
    await page.evaluate((given) => app.ports.show.send(given), tree(0));
    await nextFrame(page);
    if (step % 6 === 0) await assertShowsTheSame(playHere(await saveTape(page), compiled("Trees")), page, ["#root"]);
  }
});

test("a real application's requests play", async () => {
  const library = { formatVersion: 3, distribution: ["Library", [["my"]], [], { modules: [] }] };
  suite.site.route("/server/morphir-ir.json", JSON.stringify(library));
  suite.site.route("/server/morphir-tests.json", "[]", { delay: 50 });
  suite.site.route("/server/decorations", "{}");
  const page = await suite.open(
    `<!doctype html><meta charset="utf-8">${TAG}<body><script src="/morphir/cli/web/index.js"></script>
    <script>Elm.Morphir.Web.DevelopApp.init({ flags: { version: "1" } })</script>`,
    { pathname: "/home" },
  );
  await (await page.waitForSelector("input")).type("cost");
  await page.waitForNetworkIdle({ idleTime: 100 });
  const tape = await saveTape(page);
  assert.equal(entriesIn(tape).filter(({ type }) => type === "reply").length, 3);
  const player = playHere(tape, readFileSync(`${MORPHIR}/cli/web/index.js`, "utf8"));
  await assertShowsTheSame(player, page, [
    "body > div",
    player.page.rootOf(1).childNodes.find(({ localName }) => localName === "div"),
  ]);
});

test("the programs of a page, of its frames and of its workers are all on its tape", async () => {
  suite.site.route(
    "/worker.js",
    `importScripts("/dist/elm-impact.js"); importScripts("/elm/Calls.dev.js"); ${WORKER_GLUE}`,
  );
  suite.site.route("/inner.html", appPage("Sandbox"));
  const page = await suite.open(
    `${appPage("Kitchen", { after: `window.worker = new Worker("/worker.js"); ${PAGE_GLUE}` })}<iframe src="/inner.html"></iframe>`,
  );
  await askWorker(page, 2);
  await click(
    page.frames().find((frame) => frame.url().endsWith("inner.html")),
    "#up",
    3,
  );
  const tape = await saveTape(page);
  for (const [name, action, visits] of [
    ["Kitchen", /^click → Ask$/, 2],
    ["Sandbox", /^click → /, 3],
    ["Calls", /^port run → /, 2],
  ]) {
    const { actions, warnings } = cliJson(["play", tape, `${FIXTURES}/${name}.optimize.js`]);
    assert.equal(actions.find((one) => action.test(one.name))?.visits, visits, name);
    assert.match(warnings.join(), /also has runs of \w+, \w+, which were left out/);
  }
});

test("passwords and credentials are replaced wherever they are, and the tape still plays", async () => {
  const markers = {
    typed: "Qz7&mark",
    shown: "erJv",
    flag: "FLAGMARKER1",
    body: "BODYMARKER2",
    header: "HEADMARKER3",
    url: "URLMARKER4",
  };
  const jwt = "eyJhbGciOiJIUzI1NiJ9.eyJKV1RNQVJLRVIiOjF9.SldUU0lHTkFUVVJF";
  const password = markers.typed + markers.shown;
  suite.site.route(
    `/login/${encodeURIComponent(password)}`,
    JSON.stringify({ name: "Ada", session: { refresh_token: markers.body }, note: jwt }),
    {
      headers: { "X-Csrf-Token": markers.header },
    },
  );
  const page = await suite.open(officePage(suite.site, { authToken: markers.flag }));
  await page.type("#word", markers.typed);
  await click(page, "#show");
  await page.focus("#word");
  await page.keyboard.press("End");
  await page.keyboard.type(markers.shown);
  await click(page, "#enter");
  await logged(page, "refresh_token");
  await click(page, "#fetch");
  await logged(page, "tortoise");
  await page.evaluate(
    (url, echo) => {
      history.pushState({}, "", `/back#access_token=${url}`);
      dispatchEvent(new PopStateEvent("popstate"));
      app.ports.told.send(`You typed ${echo}!`);
    },
    markers.url,
    password,
  );
  await nextFrame(page);

  const tape = await saveTape(page);
  const text = readFileSync(tape, "utf8");
  for (const marker of [...Object.values(markers), ...jwt.split("."), "Qz7"]) assert.ok(!text.includes(marker), marker);
  const reads = entriesIn(tape).flatMap(({ type, fields }) => (type === "read" ? [fields] : []));
  assert.deepEqual(new Set(reads.flatMap(({ key }) => key ?? [])), new Set(["x", "End"]));
  assert.deepEqual(new Set(reads.flatMap(({ keyCode }) => keyCode ?? [])), new Set([88, 35]));
  assert.match(page.logs.at(-1), /holds the app's data.*1 password field.*5 credentials \(.*authToken/);
  const [played] = await domsOf(playHere(tape, officeSource("dev")), page, ["body"]);
  for (const shown of ['["Xx0*xxxxxxXx",false]', "You typed Xx0*xxxxxxXx!", '\\"name\\":\\"Ada\\"'])
    assert.ok(played.join().includes(shown), shown);
  assert.ok(readFileSync(await saveTape(page, { keepSecrets: true }), "utf8").includes(password));
});

test("a tape that would not play is refused, with the cure", async () => {
  const tag = (megabytes) => TAG.replace("src", `data-tape-mb="${megabytes}" src`);
  assert.match(await refusalOf(await suite.open(`<!doctype html>${TAG}`)), /No Elm program has started/);
  assert.match(await refusalOf(await suite.app("Sandbox", { tag: tag(0) })), /No tape is kept.*data-tape-mb/);

  const flooded = await suite.open(officePage(suite.site, { tag: tag(1) }));
  await flooded.evaluate(() => app.ports.told.send({ name: "x".repeat(2 ** 20) }));
  await click(flooded, "#ask");
  await logged(flooded, "then");
  assert.match(await refusalOf(flooded), /outgrew its budget of 1 MB.*Raise data-tape-mb/);
  await flooded.close();

  const moved = await suite.open(officePage(suite.site));
  await moved.evaluate(() => {
    const button = document.querySelector("#cards button");
    const wrapper = document.createElement("b");
    button.replaceWith(wrapper);
    wrapper.append(button);
    button.click();
  });
  assert.match(await refusalOf(moved), /does not play.*no element at `.*li\[0\]\/b\[0\]\/button\[0\]`/);
});

test("the debugger's own window is left out, until it goes back in time", async () => {
  const page = await suite.app("Sandbox", { mode: "debug" });
  await click(page, "#up", 2);
  const [popup] = await Promise.all([
    new Promise((resolve) => page.once("popup", resolve)),
    page.click("body > div:last-of-type"),
  ]);
  await popup.waitForSelector(".elm-debugger-entry");
  await page.bringToFront();
  assert.equal(entriesIn(await saveTape(page)).filter(({ type }) => type === "event").length, 2);
  await popup.evaluate(() => [...document.querySelectorAll(".elm-debugger-entry")].at(-1).click());
  assert.match(await refusalOf(page), /gone back in time.*Reload/);
});

test("File > Save a tape says what it holds, and a page that forbids workers saves one too", async () => {
  const headers = { "Content-Security-Policy": "worker-src 'none'" };
  const page = await suite.app("Sandbox", { headers });
  await click(page, "#up", 2);
  await page.evaluate(() => ElmImpact.clear());
  const overlay = await Overlay.show(page);
  await overlay.click("File");
  const folder = scratch();
  await page.browserContext().setDownloadBehavior({ policy: "allow", downloadPath: folder });
  await overlay.click("Save a tape");
  await overlay.find(/^The tape holds the app's data/);
  while (!readdirSync(folder)[0]?.endsWith(".elmtape")) await sleep(50);
  const file = path.join(folder, readdirSync(folder)[0]);
  assert.match(file, /Sandbox-.*\.elmtape$/);
  assert.match(cli(["play", file, `${FIXTURES}/Sandbox.dev.js`]).stdout, /2 .* click → /);
  assert.match(cli(["play", file, officeFile("dev")]).stderr, /The tape is of Sandbox, and .* has no such program/);
});
