/** Findings on programs whose waste was planted: what is said, what is tried, and what the app notices. */
import assert from "node:assert/strict";
import { Overlay } from "../support/overlay.js";
import { TAG } from "../support/site.js";
import { assertBetween, click, named, report, timedTest, useBrowser } from "../support/suite.js";
import { act, domOf, findingsOf, isPlanted, PLANTED, wastePage } from "../support/waste.js";

const suite = useBrowser();
const open = (program, options = {}) => suite.open(wastePage(program, options), options);

async function plantedIn(page, program) {
  const findings = await findingsOf(page);
  const finding = findings.slice(0, 2).find(isPlanted(PLANTED.find((one) => one.program === program)));
  assert.ok(finding, `found only: ${findings.map(({ id }) => id).join(", ")}`);
  return finding;
}

const tryFix = (page, id) => page.evaluate(async (given) => void (window.tried = await ElmImpact.tryFix(given)), id);

const CASES = [
  { program: "Ledger", says: /reads only model\.(amounts|currency) and model\.(amounts|currency)/ },
  { program: "Habits", isolated: true, says: /of its \d+ calls had the same arguments/ },
  { program: "Stockroom", mode: "debug", says: /Argument 1 is a record literal in Stockroom\.view/ },
  { program: "Inbox", mode: "optimize", says: /List\.filter builds it anew in Inbox\.view/ },
  { program: "Rota", says: /of its 600 rows changed places because the list was reordered/ },
  { program: "Grading", mode: "optimize", isolated: true, says: /calls it 350 times, with the same inputs/ },
  { program: "Shipping", mode: "debug", says: /an argument of Maybe\.withDefault.*never used/ },
  { program: "GuestList", says: /List\.member is called 2,000 times on a list of 1,000 items/ },
  { program: "Badges", says: /600 <style> tags, and only 1 different sheet/ },
];

for (const { program, says, ...setting } of CASES) {
  timedTest(`${program}: the waste is named, and its fix leaves the DOM as it is without the profiler`, async () => {
    const [page, plain] = [await open(program, setting), await open(program, { ...setting, tag: "" })];
    const bothAct = async (times) => {
      for (const one of [page, plain]) await act(one, times);
      assert.equal(await domOf(page), await domOf(plain));
    };
    await bothAct(3);
    const finding = await plantedIn(page, program);
    assert.match(finding.evidence, says);
    // What the sheets cost is small beside a busy machine's noise, so their gain may stay a bound.
    if (finding.kind !== "style-tags") assert.deepEqual([finding.proven, finding.checked], [true, "copy"]);

    await tryFix(page, finding.id);
    await bothAct(2);
    await page.evaluate(() => window.tried.undo());
    await bothAct(1);
    const { points } = await report(page);
    assert.deepEqual([named(points, "Clicked").visits, named(points, "Clicked (with fix)").visits], [4, 2]);
  });
}

timedTest("a finding's gain is that of the mended program, by the browser's own clock", async () => {
  const pages = [
    await open("Grading"),
    await open("Grading", { tag: "" }),
    await open("Grading", { tag: "", mended: true }),
  ];
  const times = [[], [], []];
  for (let round = -3; round < 12; round++) {
    if (round === 0) await pages[0].evaluate(() => ElmImpact.clear());
    for (const [i, page] of pages.entries()) times[i].push(...(await act(page)).slice(0, round < 0 ? 0 : 1));
  }
  const [, wasteful, mended] = times.map((all) => all.toSorted((a, b) => a - b)[all.length / 2]);
  const { gain, low, high } = await plantedIn(pages[0], "Grading");
  assertBetween(gain - (1 - mended / wasteful), -0.12, 0.12);
  assertBetween(high - low, 0.02, 0.25);
});

timedTest("waste in update is found in its less usual shapes, and its fixes change no result", async () => {
  const expected = {
    Sorted: ["repeated-call", "Tallies.rank", /before the sort/],
    Summed: ["unused-result", "Tallies.checksum", /the field check of a record/],
    Paged: ["unused-result", "Tallies.grade", /goes to List\.take/],
    Counted: ["unused-result", "Tallies.grade", /the let value complaint/],
    Joined: ["quadratic", "Tallies.join", /Tallies\.find is called 801 times on a list of 801 items/],
    Numbered: ["quadratic", "Tallies.number", /Dict\.size is called 1,801 times/],
    Cleared: ["quadratic", "Tallies.clear", /Keep `left` as a `Dict`/],
  };
  // These need another data structure, for which there is no treatment.
  const unprovable = ["Joined", "Numbered", "Cleared"];
  const [page, plain] = [await open("Tallies"), await open("Tallies", { tag: "" })];
  for (const [point, [kind, name, says]] of Object.entries(expected)) {
    await click(page, `#${point}`, 2);
    const [first] = await findingsOf(page, { point });
    assert.deepEqual([first.kind, first.function], [kind, name]);
    assert.match(`${first.evidence} ${first.fix}`, says);
    assert.equal(first.proven, !unprovable.includes(point), point);
    if (first.proven) await tryFix(page, first.id);
    await click(page, `#${point}`);
    if (first.proven) await page.evaluate(() => window.tried.undo());
    await click(plain, `#${point}`, 3);
    assert.equal(await domOf(page), await domOf(plain));
  }
});

timedTest("rows are found to move without a List.map, and in a helper's element", async () => {
  const [page, plain] = [await open("Boards", { flags: "folded" }), await open("Boards", { flags: "folded", tag: "" })];
  await act(page, 3);
  const [first] = await findingsOf(page, { point: "Clicked" });
  assert.deepEqual([first.kind, first.function], ["missing-keyed", "Boards.viewFolded"]);
  await tryFix(page, first.id);
  await page.evaluate(() => (window.row = document.querySelectorAll("li")[1]));
  await act(page, 2);
  await act(plain, 5);
  assert.equal(await domOf(page), await domOf(plain));
  assert.equal(await page.evaluate(() => [...document.querySelectorAll("li")].indexOf(window.row)), 3);
});

timedTest("a fix in force really spares the calls, keeps the page's elements, and outlasts Clear", async () => {
  const page = await open("TimesTable");
  await act(page, 3);
  await page.evaluate(() => (window.cell = document.querySelector("td")));
  await tryFix(page, (await plantedIn(page, "TimesTable")).id);
  await act(page);
  await page.evaluate(() => ElmImpact.clear());
  const callsAfter = async (clicks) => {
    await act(page, clicks);
    return (await report(page)).functions.find(({ name }) => name === "TimesTable.viewGrid")?.calls ?? 0;
  };
  assert.equal(await callsAfter(2), 0);
  assert.match(await page.$eval("elm-impact", ({ shadowRoot }) => shadowRoot.textContent), /a fix is in force/);
  await (await Overlay.show(page, null)).click("Undo");
  await page.evaluate(() => ElmImpact.hide());
  assert.ok((await callsAfter(2)) >= 2);
  assert.ok(await page.evaluate(() => window.cell.isConnected));
});

timedTest("a mended program has no such finding, and a lazy view's body counts as view", async () => {
  const mended = await open("Inbox", { mended: true });
  await act(mended, 3);
  assert.deepEqual(
    (await findingsOf(mended, { point: "Clicked" })).filter(({ kind }) => kind.endsWith("lazy")),
    [],
  );

  const page = await open("Inbox");
  await act(page, 3);
  const { points, functions } = await report(page);
  const { view, diff } = named(points, "Clicked").phaseMs;
  assert.ok(view > diff, `view took ${view} ms, and diff ${diff}`);
  assert.ok(named(functions, "Inbox.viewMails").calls >= 3);
});

timedTest("a timer that changes nothing", async () => {
  const page = await open("Heartbeat");
  await page.waitForFunction(async () => (await ElmImpact.report({ points: ["Woke"] })).points[0]?.visits > 5, {
    polling: 300,
  });
  const [first] = await findingsOf(page, { point: "Woke" });
  assert.equal(first.kind, "idle-message");
  assert.match(first.evidence, /^(\d+) of \1 of these changed nothing\. Their draws take \d+% of the thread/);
});

const THRASH = `window.sent = 0;
app.ports.resize.subscribe((n) => {
  sent++;
  for (const gauge of document.querySelectorAll(".gauge")) gauge.style.paddingTop = ((gauge.offsetTop + n) % 7) + "px";
});`;

timedTest(
  "a port that forces layout; and inspection prints nothing, sends nothing and leaves the DOM alone",
  async () => {
    const page = await open("Gauges", { after: THRASH });
    await act(page, 3);
    const printed = page.logs.length;
    await page.evaluate(() => {
      window.changes = 0;
      const watched = { subtree: true, childList: true, attributes: true, characterData: true };
      new MutationObserver((records) => (window.changes += records.length)).observe(
        document.body.firstElementChild,
        watched,
      );
    });
    const findings = await findingsOf(page, { point: "Clicked" });
    assert.deepEqual([page.logs.length, await page.evaluate(() => [window.sent, window.changes])], [printed, [3, 0]]);
    const forced = findings.find(({ kind }) => kind === "forced-layout");
    assert.match(forced.function, /resize/);
    assert.equal(forced.proven, false);
    await assert.rejects(tryFix(page, forced.id), /cannot be tried/);
  },
);

timedTest("a large page is blamed for a slow start, as a bound", async () => {
  const page = await open("Glossary", { mended: true });
  await act(page);
  const [{ kind, evidence, proven, low }] = await findingsOf(page, { point: "start-up" });
  assert.deepEqual([kind, proven, low], ["large-dom", false, null]);
  assert.match(evidence, /one list of [36],000 rows/);
});

timedTest("a question that cannot be answered gets its reason", async () => {
  const page = await open("Grading");
  await act(page, 2);
  await assert.rejects(findingsOf(page, { point: "Nothing" }), /no point named Nothing/);
  await assert.rejects(tryFix(page, "missing-lazy/Nothing"), /cannot be tried/);
  await assert.rejects(
    page.evaluate(() => ElmImpact.findings({ signal: AbortSignal.abort(new Error("enough")) })),
    /enough/,
  );
  assertBetween((await plantedIn(page, "Grading")).gain, 0.3, 1);
});

timedTest("the overlay opens on findings, makes them unasked, and a saved profile keeps them", async () => {
  const page = await open("Grading");
  await act(page, 3);
  assert.deepEqual((await report(page)).inspections, []);
  const overlay = await Overlay.show(page, null);
  await overlay.find(/^Grading.median works out the same result/);
  await overlay.find(/^[\d.]+ ms → [\d.]+ ms$/);
  await overlay.click("Try it");
  await act(page, 2);
  await overlay.find(/^With the fix in the running app/);
  await overlay.click("Undo");
  await overlay.find("Try it");

  const findings = await findingsOf(page);
  const saved = await page.evaluate(async () => (await ElmImpact.export()).toBase64());
  const viewer = await suite.open(TAG.replace(">", " data-standalone>"));
  await viewer.evaluate((bytes) => ElmImpact.load(Uint8Array.fromBase64(bytes)), saved);
  assert.deepEqual(await findingsOf(viewer), findings);
});
