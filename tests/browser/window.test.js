/** The overlay's window: its place, its look, and what it survives. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Overlay } from "../support/overlay.js";
import { assertBetween, click, useBrowser } from "../support/suite.js";

const suite = useBrowser();

test("it docks, floats, resizes, changes theme, and remembers", async () => {
  const page = await suite.app("Kitchen");
  let overlay = await Overlay.show(page);
  const choose = async (item) => (await overlay.click("Layout"), overlay.click(item));
  assert.deepEqual(await overlay.place(), { x: 640, y: 0, width: 640, height: 800 });
  await choose("Dock bottom");
  assert.deepEqual(await overlay.place(), { x: 0, y: 360, width: 1280, height: 440 });
  await choose("Float");
  await overlay.drag([200, 55], [300, 75]);
  await overlay.drag([780, 700], [830, 650]);
  const place = { x: 140, y: 60, width: 690, height: 590 };
  assert.deepEqual(await overlay.place(), place);
  assert.ok((await overlay.brightness()) < 0.3);
  await choose("Light theme");
  await overlay.open("Lazy");

  await page.reload();
  overlay = await Overlay.show(page, null);
  await overlay.find("No lazy views were compared");
  assert.deepEqual(await overlay.place(), place);
  assert.ok((await overlay.brightness()) > 0.8);
});

test("it fits 800×600 at 125%, with a canvas pixel for each of the screen's", async () => {
  const page = await suite.app("Kitchen", { viewport: { width: 800, height: 600, deviceScaleFactor: 1.25 } });
  await click(page, "#heavy", 2);
  const overlay = await Overlay.show(page);
  for (const text of [/^Make /, "Verify", "Best first", "Compare", "×"]) {
    const { x, y, width, height } = await overlay.find(text);
    assert.ok(x + width <= 800 && y + height <= 600);
  }
  await overlay.open("Functions");
  await overlay.find("Kitchen.big");
  assert.deepEqual(
    await overlay.onCanvas((canvas) => [canvas.width, canvas.height, canvas.clientWidth]),
    [500, 750, 400],
  );
});

test("it stays visible above a modal dialog", async () => {
  const page = await suite.app("Kitchen");
  const overlay = await Overlay.show(page);
  await page.evaluate(() => {
    const dialog = document.body.appendChild(document.createElement("dialog"));
    dialog.style.cssText = "width:100vw;height:100vh;max-width:none;max-height:none;background:white";
    dialog.showModal();
  });
  assert.ok((await overlay.brightness()) < 0.3);
});

test("it stays visible above an element that goes full screen", async () => {
  const page = await suite.app("Kitchen");
  const overlay = await Overlay.show(page);
  await page.evaluate(async () => {
    const stage = document.body.appendChild(document.createElement("div"));
    stage.style.background = "white";
    const changed = new Promise((resolve) => (document.onfullscreenchange = resolve));
    await Promise.all([stage.requestFullscreen(), changed]);
  });
  assert.ok((await overlay.brightness()) < 0.3);
});

test("it survives a lost GL context", async () => {
  const page = await suite.app("Kitchen");
  await click(page, "#heavy");
  const overlay = await Overlay.show(page);
  await overlay.open("Flame graph");
  await page.mouse.move(10, 400);
  const before = await overlay.brightness();
  await overlay.onCanvas(async (canvas) => {
    const extension = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
    const event = (type) => new Promise((resolve) => canvas.addEventListener(type, () => setTimeout(resolve)));
    await Promise.all([event("webglcontextlost"), extension.loseContext()]);
    await Promise.all([event("webglcontextrestored"), extension.restoreContext()]);
  });
  assertBetween((await overlay.brightness()) - before, -0.002, 0.002);
});

test("it redraws only when something changed", async () => {
  const page = await suite.app("Kitchen");
  const overlay = await Overlay.show(page);
  await overlay.onCanvas((canvas) => {
    const gl = canvas.getContext("webgl2");
    const draw = gl.drawElements.bind(gl);
    gl.drawElements = (...args) => (canvas.draws++, draw(...args));
  });
  const drawsDuring = async (action) => {
    await sleep(500);
    await overlay.items();
    await overlay.onCanvas((canvas) => (canvas.draws = 0));
    await action();
    await sleep(400);
    return overlay.onCanvas((canvas) => canvas.draws);
  };
  assert.ok((await drawsDuring(() => click(page, "#heavy"))) > 0);
  // Looking for waste draws its progress.
  await page.evaluate(() => ElmImpact.findings());
  assert.equal(await drawsDuring(() => undefined), 0);
  await overlay.click("×");
  assert.equal(await drawsDuring(() => click(page, "#heavy")), 0);
});
