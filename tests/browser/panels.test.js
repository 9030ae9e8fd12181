/** Each panel, driven by the mouse and the keyboard. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Overlay } from "../support/overlay.js";
import {
  assertBetween,
  click,
  IN_FIREFOX,
  named,
  nextFrame,
  report,
  timedTest,
  useBrowser,
  visited,
} from "../support/suite.js";

const suite = useBrowser();
const ECHO = "app.ports.request.subscribe((n) => setTimeout(() => app.ports.reply.send(n), 40));";

/** Presses each button of the Kitchen, and then opens a panel. */
async function panelAfter(buttons, tab, options) {
  const page = await suite.app("Kitchen", { after: ECHO, ...options });
  for (const button of buttons) await click(page, button);
  const overlay = await Overlay.show(page);
  await overlay.open(tab);
  return { page, overlay };
}

timedTest("Impact: sentences, the slider, groups, and Verify", async () => {
  const { page, overlay } = await panelAfter(["#heavy", "#heavy", "#heavy"], "Impact");
  await overlay.find(/^Make .* 2× faster and Heavy takes .* instead of /);
  await overlay.find("Replayed");
  await overlay.click("Kitchen.big");
  await overlay.find(/^Make Kitchen.big 2× faster/);
  await overlay.click("Verify");
  await overlay.find(/^Measured by running without it: 2× faster gains/);
  await overlay.find("measured");

  const slider = await overlay.find("(speed-up slider)");
  await overlay.drag([slider.x + slider.width / 2, slider.cy], [slider.x + slider.width + 20, slider.cy]);
  await overlay.find(/^Make Kitchen.big free/);
  await page.keyboard.down("Shift");
  await overlay.click("Kitchen.small");
  await page.keyboard.up("Shift");
  await overlay.find(/^Make Kitchen.big and Kitchen.small free/);
  await overlay.click("Phases");
  await overlay.find("render");
});

test("Timeline: tooltips, zoom, pan, fit, measure and search", async () => {
  const { page, overlay } = await panelAfter(["#heavy", "#heavy"], "Flame chart");
  // The first match is the span, unless a button or a tooltip holds the name too.
  const span = async (name) => {
    const top = (await overlay.find("Main thread")).y;
    await overlay.find(new RegExp(`^(Kitchen\\.)?${name}$`));
    return (await overlay.items()).find(({ text, y }) => y > top && text.split(".").at(-1) === name);
  };
  await overlay.hover("update");
  await overlay.find(/, timed exactly$/);
  await overlay.hover("Kitchen.big");
  await overlay.find(/, sampled: /);

  await page.mouse.move(900, 780);
  const before = await span("big");
  await page.mouse.move(before.x + before.width / 2, before.y + 150);
  await page.mouse.wheel({ deltaY: 200 });
  const out = await span("big");
  assertBetween(out.width / before.width, 0.5, 0.62);
  assertBetween(out.x + out.width / 2 - (before.x + before.width / 2), -3, 3);

  await overlay.drag([out.x, out.y + 150], [out.x + 40, out.y + 150]);
  assertBetween((await span("big")).x - out.x, 38, 42);
  await overlay.hold("s");
  const smaller = await span("big");
  assert.ok(smaller.width < out.width);
  await overlay.hold("a");
  assert.ok((await span("big")).x > smaller.x);

  await overlay.click(/^(Kitchen\.)?big$/, { count: 2 });
  await page.mouse.move(900, 780);
  const fitted = await span("big");
  assert.ok(fitted.width > 420);

  // The range is shared: within it, Kitchen.small has no time.
  await page.keyboard.down("Shift");
  await overlay.drag([fitted.x + 50, fitted.y + 150], [fitted.x + 250, fitted.y + 150]);
  await page.keyboard.up("Shift");
  await overlay.find(/^Range of /);
  await overlay.open("Flame graph");
  await overlay.find(/^All: /);
  assert.ok(!(await overlay.has(/small$/)));
  await overlay.click(/^Range of /);
  await overlay.find(/small$/);

  await overlay.click("Timeline");
  await overlay.click("Search");
  await page.keyboard.type("kitchen.SMALL");
  await overlay.find("2 matches");
  await page.keyboard.press("Enter");
  assertBetween((await span("small")).width, 120, 200);
  const minimap = await overlay.find("(minimap)");
  await overlay.drag([minimap.x + 5, minimap.cy], [minimap.x + 1, minimap.cy]);
  assert.ok(!(await overlay.has(/^(Kitchen\.)?small$/)));
});

test("Timeline: frames, counters, marks, async tasks and ports", async () => {
  const page = await suite.app("Kitchen", { after: ECHO });
  await nextFrame(page);
  await page.evaluate(() => (ElmImpact.clear(), ElmImpact.mark("mine", { user: 7 }), ElmImpact.counter("rows", 42)));
  await click(page, "#load");
  await visited(page, "Loaded");
  await page.evaluate(() => performance.measure("theirs", { start: performance.now() - 100, duration: 50 }));
  await click(page, "#ask");
  await visited(page, "Replied");
  const overlay = await Overlay.show(page);
  await overlay.click("Timeline");
  await overlay.click("Show all");
  for (const track of [
    "Frames",
    "Frame time (ms)",
    "Messages per frame",
    "DOM patches per frame",
    ...(IN_FIREFOX ? [] : ["Heap (MB)"]),
    "rows",
    "max 42",
    "Ports, HTTP",
    "theirs",
  ]) {
    await overlay.find(track);
  }
  await overlay.hover("mine");
  await overlay.find('{"user":7}');
  const wait = await overlay.find("Process.sleep", -1);
  await page.mouse.move(wait.x + wait.width / 2, wait.cy);
  await overlay.find(/^Waited (89\d ms|9\d\d ms|1\.\d+ s), active /);
});

test("Functions: sort, filter, callers, modules, and Markdown", async () => {
  const { page, overlay } = await panelAfter(["#heavy", "#heavy", "#compare"], "Functions");
  assert.equal((await overlay.row("Kitchen.big"))[1], "2");
  await overlay.find("Kitchen.update.with");
  await overlay.click("Calls");
  assert.ok((await overlay.find("(==)")).y < (await overlay.find("Kitchen.big")).y);
  await overlay.click("(==)");
  const callers = await overlay.find("Callers");
  assert.ok((await overlay.find("Kitchen.sameLetters", -1)).y > callers.y);

  await overlay.click("Filter");
  await page.keyboard.type("spinx");
  await page.keyboard.press("Backspace");
  await overlay.find("Part.Work.spin");
  assert.ok(!(await overlay.has("Kitchen.big")));
  const calls = named((await report(page)).functions, "Part.Work.spin").calls;
  await overlay.click("Copy as Markdown");
  const markdown = await overlay.clipboard();
  assert.match(
    markdown,
    new RegExp(
      `^\\| Function \\| Calls \\| Self \\| Total \\| Gain \\|\n(\\| --- ){5}\\|\n\\| Part.Work.spin \\| ${calls} \\|[^\n]*\n$`,
    ),
  );

  await page.evaluate(() => navigator.clipboard.writeText("Kitchen"));
  await overlay.click("spin");
  await overlay.chord("Control", "a");
  await overlay.chord("Control", "v");
  await overlay.find("Kitchen.big");
  await overlay.click("By module");
  await overlay.find("Module");
  assert.ok(!(await overlay.has("Kitchen.big")));
});

test("Messages: counts, phases, the slowest, and a selection that all panels share", async () => {
  const { page, overlay } = await panelAfter(["#heavy", "#heavy", "#compare"], "Messages");
  assert.equal((await overlay.row("Heavy"))[1], "2");
  await overlay.click("Heavy");
  for (const phase of ["update", "view", "diff", "patch"]) await overlay.find(new RegExp(`^${phase} [\\d.]+ [mµ]s$`));
  const [slower, faster] = await Promise.all(
    [0, 1].map(async (nth) => parseFloat((await overlay.row(/^at [\d.]+ s$/, nth)).at(-1))),
  );
  assert.ok(slower >= faster);
  await overlay.click(/^at [\d.]+ s$/);
  await overlay.find("Kitchen.big");
  for (const key of "44") await page.keyboard.press(key);
  await overlay.find("Kitchen.small");
  assert.ok(!(await overlay.has("Kitchen.sameLetters")));
  await page.keyboard.press("2");
  await overlay.find(/^Heavy · 2 times/);
  await page.keyboard.press("Escape");
  await overlay.find(/^Most costly: /);
});

test("Traffic: ports in order, and a pair declared with a click", async () => {
  const { page, overlay } = await panelAfter(["#ask"], "Traffic");
  assert.ok((await overlay.find("request")).y < (await overlay.find("reply → Replied")).y);
  await overlay.click("reply → Replied");
  await overlay.click("It answers request");
  await overlay.find(/^reply → Replied after \d+ ms$/);
  await overlay.click("Measure up to here");
  assert.equal((await visited(page, "reply")).origin, "watched");
  await overlay.click("request", { count: 2 });
  await overlay.find("Ports, HTTP");
});

test("Warnings: the debugger's cost and boxed Chars", async () => {
  const { overlay } = await panelAfter(["#compare"], /^Warnings \(\d\)$/);
  await overlay.find(/compares Chars/);
  const debugged = await suite.app("Sandbox", { mode: "debug" });
  await click(debugged, "#up");
  await debugged.evaluate(() => {
    ElmImpact.clear();
    for (let i = 0; i < 5000; i++) document.querySelector("#up").click();
  });
  assert.match((await report(debugged)).warnings.join(), /debugger takes/);
});
