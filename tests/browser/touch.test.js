/** A phone, and people who do not use a mouse or cannot see a canvas. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Overlay } from "../support/overlay.js";
import { assertBetween, click, useBrowser, visited } from "../support/suite.js";
import { act, wastePage } from "../support/waste.js";

const suite = useBrowser();
const PHONE = { viewport: { width: 390, height: 844, hasTouch: true, isMobile: true } };

async function viewerOf(text, options) {
  const page = await suite.visit("/dist/site/viewer.html", options);
  await page.evaluate((given) => ElmImpact.load(new Blob([given])), text);
  return new Overlay(page);
}

async function tap(overlay, wanted) {
  const { cx, cy } = await overlay.find(wanted);
  await overlay.page.touchscreen.tap(cx, cy);
  await overlay.items();
}

/** Each finger goes from its first place to its second. */
async function swipe(overlay, ...fingers) {
  const devtools = await overlay.page.createCDPSession();
  const send = async (type, share) => {
    const touchPoints = fingers.map(([x, y, toX, toY], id) => ({
      id,
      x: x + (toX - x) * share,
      y: y + (toY - y) * share,
    }));
    await devtools.send("Input.dispatchTouchEvent", { type, touchPoints: type === "touchEnd" ? [] : touchPoints });
    await (type === "touchStart" ? undefined : overlay.items());
  };
  await send("touchStart", 0);
  for (const share of [0.25, 0.5, 0.75, 1]) await send("touchMove", share);
  await send("touchEnd", 1);
}

test("taps, scrolling, dragging, pinching and a long press", async () => {
  const spans = Array.from({ length: 80 }, (_, i) => ({
    ph: "X",
    name: `f${i}`,
    pid: 1,
    tid: 1,
    ts: 1000 * i,
    dur: 900 - i,
  }));
  const middle = { ph: "X", name: "middle", pid: 1, tid: 2, ts: 30_000, dur: 20_000 };
  const overlay = await viewerOf(JSON.stringify([...spans, middle]), PHONE);
  const before = await overlay.find("middle");
  const [x, y] = [before.x + before.width / 2, before.y + 120];
  await swipe(overlay, [x - 40, y, x - 80, y], [x + 40, y, x + 80, y]);
  const zoomed = await overlay.find("middle");
  assertBetween(zoomed.width / before.width, 1.8, 2.2);
  await swipe(overlay, [x, y, x + 60, y]);
  const moved = await overlay.find("middle");
  assertBetween(moved.x - zoomed.x, 40, 62);

  await overlay.page.touchscreen.touchStart(moved.cx, moved.cy);
  await sleep(600);
  await overlay.find(/^20 ms/);
  await overlay.page.touchscreen.touchEnd();

  for (const tab of ["Code", "Functions"]) await tap(overlay, tab);
  assert.equal((await overlay.page.evaluate(() => ElmImpact.view())).panel, "functions");
  const row = await overlay.find("f20");
  await swipe(overlay, [100, 700, 100, 500]);
  assertBetween(row.y - (await overlay.find("f20")).y, 190, 210);
});

for (const viewport of [PHONE.viewport, { width: 800, height: 600 }]) {
  test(`at ${viewport.width} pixels the demo and the overlay share the screen, and the Gain column fits`, async () => {
    const page = await suite.visit("/dist/site/", { viewport });
    const overlay = new Overlay(page);
    await page.type("#query", "a");
    for (const side of [undefined, ...(viewport.isMobile ? [] : ["left"]), "top"]) {
      if (side) for (const item of ["Layout", `Dock ${side}`]) await overlay.click(item);
      await overlay.find("elm-impact");
      const [own, app] = [
        await overlay.place(),
        await page.$eval("main", (main) => main.getBoundingClientRect().toJSON()),
      ];
      const overlap = (at, size) => Math.min(own[at] + own[size], app[at] + app[size]) - Math.max(own[at], app[at]);
      assert.ok(Math.min(overlap("x", "width"), overlap("y", "height")) < 1 && app.width >= 380 && app.height >= 250);
    }
    await overlay.open("Functions");
    const [gain, place] = [await overlay.find("Gain"), await overlay.place()];
    assert.ok(gain.x + gain.width <= place.x + place.width);
  });
}

/** For each panel, a text from each of its parts, from the top down. */
const PARTS = {
  findings: ["Copy as prompt", /^Gain from a faster/, /^Inspected: /, "Kitchen.big"],
  impact: ["Verify", /^Speed-up: /, "Best first", "Replayed"],
  timeline: ["Search", "Main thread"],
  messages: ["Load → Loaded", /^at [\d.]+ s$/],
  traffic: ["request", "reply → Replied"],
  flames: ["Inverted", /^All: /, "Kitchen.update"],
  functions: ["Part.Work.spin", "Copy callers", "Callers", /update\.with$|Kitchen\.update$/],
  source: ["(selected function)"],
  lazy: [/viewStatus$/, /^Argument 1 /],
  compare: [/^Orange is slower/, "Before", /^[+-]?[\d.]+%$/],
};

for (const viewport of [
  { ...PHONE.viewport, height: 720 },
  { width: 800, height: 600 },
]) {
  test(`at ${viewport.width}×${viewport.height} every part of every panel can be reached, and so can the off switch`, async () => {
    const after = "app.ports.request.subscribe((n) => app.ports.reply.send(n));";
    const page = await suite.app("Kitchen", { viewport, after });
    for (const button of ["#heavy", "#heavy", "#ask", "#load"]) await click(page, button);
    await visited(page, "Load → Loaded");
    await page.evaluate(() => ElmImpact.findings().then(ElmImpact.pin));
    const overlay = await Overlay.show(page);
    for (const item of ["Layout", "Dock bottom"]) await overlay.click(item);
    for (const [panel, parts] of Object.entries(PARTS)) {
      await page.evaluate(
        (given) => ElmImpact.select({ panel: given, point: "Heavy", function: "Kitchen.big" }),
        panel,
      );
      for (const part of parts) await overlay.reach(part);
    }
    const { y } = await overlay.place();
    const off = await (await page.$("elm-impact >>> .switch")).boundingBox();
    assert.ok(off.y + off.height <= y);
    assertBetween((await (await page.$("elm-impact >>> .handle")).boundingBox()).y - y, -8, 0);
  });
}

test("a tap on a text field gives the focus to a real one, which a phone shows its keyboard for", async () => {
  const overlay = await viewerOf("main;parse 3\nmain;draw 2\n", PHONE);
  for (const text of ["Functions", "Filter"]) await tap(overlay, text);
  assert.equal(await overlay.onCanvas(({ ownerDocument }) => ownerDocument.activeElement.localName), "input");
  // As a phone's keyboard does, it sends text and no keys.
  await overlay.page.keyboard.sendCharacter("pars");
  await overlay.find("pars");
  assert.deepEqual([await overlay.has("parse"), await overlay.has("draw")], [true, false]);
});

test("letters that the overlay's fonts lack are drawn by the browser", async () => {
  const overlay = await viewerOf("处理 1\n?? 1\n");
  await overlay.open("Functions");
  const pictureOf = async (name) => {
    const { x, y, height } = await overlay.find(name);
    const clip = { x, y, width: 8, height };
    const image = await overlay.page.screenshot({ clip, encoding: "base64" });
    return overlay.page.evaluate(async (png) => {
      const context = new OffscreenCanvas(8, 40).getContext("2d");
      context.drawImage(await createImageBitmap(new Blob([Uint8Array.fromBase64(png)])), 0, 0);
      return context
        .getImageData(0, 0, 8, 40)
        .data.map((value) => Number(value > 110))
        .join("");
    }, image);
  };
  assert.notEqual(await pictureOf("处理"), await pictureOf("??"));
});

test("verdicts and findings are there as text, and the keyboard can try a fix", async () => {
  const page = await suite.open(wastePage("PrimeQuiz"));
  await act(page, 3);
  await page.evaluate(() => ElmImpact.findings());
  await Overlay.show(page, "findings");
  await page.waitForSelector("elm-impact >>> .text button", { visible: true });
  const { role } = await page.accessibility.snapshot({
    root: await page.$("elm-impact >>> .text"),
    interestingOnly: false,
  });
  assert.equal(role, "region");
  assert.ok(await page.evaluate(() => window.find("What to change")));
  assert.match(await page.$eval("elm-impact >>> .text", (text) => text.textContent), /click → \w+ takes /);

  const focused = () => page.evaluate(() => document.querySelector("elm-impact").shadowRoot.activeElement?.textContent);
  await click(page, "#act");
  for (let tabs = 0; tabs < 10 && (await focused()) !== "Try it"; tabs++) await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.waitForSelector("elm-impact >>> [data-state=fixed]", { visible: true });
});
