/** The pages of `Studio`: each has the finding that an expert would name, and its fix leaves the page as it was. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { inRoot } from "../../scripts/paths.ts";
import { cli } from "../support/cli.js";
import { appPage } from "../support/site.js";
import { click, report, timedTest, useBrowser } from "../support/suite.js";
import { act, domOf, findingsOf, patchedPage, projectOf, saveProfile, wastePage } from "../support/waste.js";

const suite = useBrowser();

const PAGES = {
  hover: ["broken-lazy", "Studio.Card.view", /lazy2 Card\.view \(.*desk\.hovered == take\.id\) take/],
  clock: ["missing-lazy", "Studio.Takes.viewPrices", /lazy2 Takes\.viewPrices \(Session\.currency model\.session\)/],
  stamps: ["missing-lazy", "Studio.Takes.viewEntry", /case Dict\.get take\.id model\.stamps of\n.*Just stamp ->/],
  script: ["missing-lazy", "Studio.Takes.viewCue", /\\place line -> lazy2 viewCueLazy \(place < model\.clicks\) line/],
  picked: ["missing-lazy", "Studio.Takes.viewPick", /if take\.isLead then\n.*model\.picked\n/],
  through: ["missing-lazy", "Studio.Reviews.review", /lazy2 review model\.stars 2000/],
  siblings: ["missing-lazy", undefined, /(lazy\d? view[^]*){5}/],
  partial: ["unused-result", "Studio.Menus.entriesFor", /\(\\event -> Opened \(entriesFor row\) event\)/],
  message: [
    "unused-result",
    "Studio.Menus.entriesFor",
    /on "click" \(Decode\.lazy \(\\\(\) -> Decode\.succeed \(Chose/,
  ],
  racks: ["large-dom", "Studio.Menus.viewRack", /class "rack", style "content-visibility" "auto"/],
  vowels: ["quadratic", undefined, /memberSet : Set Char/],
  commas: ["dev-only", "Studio.Texts.countComma", /case char of\n.*',' ->/],
  bars: ["quadratic", "Studio.Texts.barsOf", /\(beat \/\/ 4\) :: bars[^]*\|> List\.reverse/],
};

const withoutHints = (dom) => dom.replace(/ style="content-visibility[^"]*"/g, "");

/** The page after each of two more clicks, and after one on a row. */
async function domsOf(page) {
  const doms = [];
  for (const selector of ["#act", "#act", ...((await page.$(".row")) ? [".row"] : [])]) {
    await click(page, selector);
    doms.push(withoutHints(await domOf(page)));
  }
  return doms;
}

for (const [flags, [kind, name, adds]] of Object.entries(PAGES)) {
  timedTest(`${flags}: Try it and the patch show the same page, and the patched one has no such finding`, async () => {
    const page = await suite.open(wastePage("Studio", { flags }));
    await act(page, 3);
    const [first] = await findingsOf(page, { point: "Clicked" });
    assert.deepEqual([first?.kind, name && first?.function, first?.proven], [kind, name, true]);
    assert.equal(first.changes !== null, flags === "racks");

    const project = projectOf("Studio");
    const { stdout } = cli(["fix", await saveProfile(page, project), "--id", first.id], { cwd: project });
    assert.match(stdout.replace(/^[^+].*\n/gm, ""), adds);
    assert.doesNotMatch(stdout, /^\+\n\+\w+( \w+)* =$/m, "a new function has no annotation");
    const others = [patchedPage(suite.site, "Studio", stdout, project, flags), wastePage("Studio", { flags, tag: "" })];
    for (const [, file] of stdout.matchAll(/^\+\+\+ b\/(.*)/gm)) {
      const input = readFileSync(path.join(project, file), "utf8");
      assert.equal(
        input,
        execFileSync(inRoot("node_modules/.bin/elm-format"), ["--stdin"], { input, encoding: "utf8" }),
      );
    }

    await page.evaluate(async (id) => void (await ElmImpact.tryFix(id)), first.id);
    const tried = await domsOf(page);
    await page.close();
    for (const html of others) {
      const other = await suite.open(html);
      await click(other, "#act", 3);
      assert.deepEqual(tried, await domsOf(other));
      await other.close();
    }

    const mended = await suite.open(appPage("Studio", { mode: "patched", flags }));
    // Enough clicks that one stall of the machine does not set their mean.
    await act(mended, 9);
    // The one row that does change is built whole, and on a slow machine that alone can be worth a finding.
    const isLeft = (one) => one.kind === kind && one.savedMs > first.savedMs / 10;
    const left = (await findingsOf(mended, { point: "Clicked" })).filter(isLeft);
    assert.deepEqual(
      left.map(({ id }) => id),
      [],
    );
  });
}

/** Clicks, and gives the finding of a kind, with the lines that its patch adds. */
async function findingOn(flags, kind, use = () => undefined) {
  const page = await suite.open(wastePage("Studio", { flags }));
  for (let i = 0; i < 3; i++) {
    await use(page);
    await act(page);
  }
  const found = (await findingsOf(page)).find((one) => one.kind === kind);
  const project = projectOf("Studio");
  const { stdout } = cli(["fix", await saveProfile(page, project), "--id", found.id], { cwd: project });
  const patched = () => suite.open(patchedPage(suite.site, "Studio", stdout, project, flags));
  const tryIt = () => page.evaluate(async (id) => void (await ElmImpact.tryFix(id)), found.id);
  return { page, found, patched, tryIt, added: stdout.replace(/^[^+].*\n/gm, "") };
}

timedTest("closed menus are left empty by Try it and by the patch, and the open one is not", async () => {
  const { page, found, patched, tryIt, added } = await findingOn("closed", "unused-result");
  assert.match(found.title, /^Studio\.Menus\.viewMenu is built while it is hidden/);
  assert.match(found.changes, /CSS alone cannot show it/);
  assert.ok(found.proven);
  assert.match(added, /if isOpen row then\n.*\[ viewMenu row \]\n.*else\n.*\[\]/);
  await tryIt();
  await click(page, "#act");
  const tried = await domOf(page);
  assert.equal(tried.match(/Rename/g).length, 1);
  const other = await patched();
  await click(other, "#act", 4);
  assert.equal(await domOf(other), tried);
});

timedTest("parsers that begin alike are timed as if they read the text once", async () => {
  const { page, found, tryIt } = await findingOn("chords", "repeated-call");
  assert.match(found.title, /^Studio\.Texts\.held and Studio\.Texts\.chord parse the same text again/);
  assert.deepEqual([found.proven, found.changes], [true, null]);
  await tryIt();
  await click(page, "#act");
  const plain = await suite.open(wastePage("Studio", { flags: "chords", tag: "" }));
  await click(plain, "#act", 4);
  assert.equal(await domOf(page), await domOf(plain));
});

timedTest("a handler that forces a draw for each event lets its events go on, by Try it and by the patch", async () => {
  /** How many of five clicks reach the page. */
  const burst = (page) =>
    page.$eval("#stop", (button) => {
      let heard = 0;
      document.onclick = () => void heard++;
      for (let i = 0; i < 5; i++) button.click();
      return heard;
    });
  const { page, found, patched, tryIt } = await findingOn("burst", "forced-draw", burst);
  assert.match(found.title, /^Clicked makes Elm draw for each event/);
  assert.match(found.changes, /also reaches the handlers around/);
  assert.ok(found.proven);
  assert.equal(await burst(page), 0);
  await tryIt();
  assert.deepEqual([await burst(page), await burst(await patched())], [5, 5]);
});

timedTest("a recursion that overflows through andThen gets the case that ends the crash", async () => {
  const page = await suite.open(wastePage("Balance", { flags: null }));
  await click(page, "#act", 6);
  assert.equal(page.errors.splice(0).length, 1);
  const found = (await findingsOf(page, { point: "Go" })).find(({ kind }) => kind === "stack-overflow");
  assert.deepEqual([found.function, found.changes], ["Balance.total", "It no longer crashes."]);
  const project = projectOf("Balance");
  const { stdout } = cli(["fix", await saveProfile(page, project), "--id", found.id], { cwd: project });
  await page.evaluate(async (id) => void (await ElmImpact.tryFix(id)), found.id);
  await click(page, "#act", 6);
  assert.deepEqual(page.errors, []);
  const patched = await suite.open(patchedPage(suite.site, "Balance", stdout, project, null));
  await click(patched, "#act", 6);
  // 5 + 6 + … + 100,000.
  assert.match(await domOf(patched), />5000049990</);
});

timedTest("thousands of messages between two draws are named, and one batch of them is not", async () => {
  const findingAfter = async (send) => {
    const page = await suite.open(wastePage("Readings"));
    for (let i = 0; i < 3; i++) {
      await page.evaluate(send);
      await sleep(50);
    }
    return (await findingsOf(page)).find(({ kind }) => kind === "unbatched");
  };
  const found = await findingAfter(() => Array.from({ length: 4000 }, (_, i) => app.ports.reading.send(i)));
  assert.deepEqual([found.proven, found.checked], [true, "copy"]);
  assert.equal(await findingAfter(() => app.ports.readings.send([...Array(4000).keys()])), undefined);
});

timedTest("a lazy around fields that nothing listens to is offered as a change", async () => {
  const { page, found, patched, tryIt, added } = await findingOn("previews", "missing-lazy");
  assert.deepEqual([found.function, found.proven], ["Studio.Reviews.viewPreviews", true]);
  assert.match(found.changes, /is not put back/);
  assert.match(added, /lazy Reviews\.viewPreviews model\.stars/);
  const textAfterClick = async (one) => {
    await one.type("input", "x");
    await click(one, "#act");
    return one.$eval("input", ({ value }) => value.includes("x"));
  };
  assert.equal(await textAfterClick(page), false);
  await tryIt();
  await click(page, "#act");
  assert.deepEqual([await textAfterClick(page), await textAfterClick(await patched())], [true, true]);
});

timedTest("styled rows that are spliced into an element get one lazy, around an element of their own", async () => {
  const page = await suite.open(wastePage("Tariffs"));
  await act(page, 3);
  const [found] = await findingsOf(page, { point: "Clicked" });
  assert.match(found.title, /^The rows of Tariffs\.viewZone are built again/);
  assert.deepEqual([found.proven, /one more element/.test(found.changes)], [true, true]);
  const project = projectOf("Tariffs", undefined, ["Html", "VirtualDom"]);
  const { stdout } = cli(["fix", await saveProfile(page, project), "--id", found.id], { cwd: project });
  assert.match(
    stdout,
    /:: \[ Html\.Styled\.Lazy\.lazy viewRowsLazy model\.zones \][^]*viewRowsLazy : List Int -> Html Msg/,
  );
  await page.evaluate(async (id) => void (await ElmImpact.tryFix(id)), found.id);
  await click(page, "#act");
  const patched = await suite.open(patchedPage(suite.site, "Tariffs", stdout, project));
  await click(patched, "#act", 4);
  assert.match(await domOf(page), /<\/button><div style="display: contents;"><p>/);
  assert.equal(await domOf(page), await domOf(patched));
});

timedTest("a loop whose turns each sort a list of their own is not called quadratic", async () => {
  const page = await suite.open(wastePage("Studio", { flags: "burst" }));
  await act(page, 3);
  await findingsOf(page);
  const { findings, inspections } = await report(page);
  const all = [...findings, ...inspections.flatMap(({ passedOver }) => passedOver)];
  assert.deepEqual([inspections.length > 0, all.filter(({ kind }) => kind === "quadratic")], [true, []]);
});

timedTest("a lazy view that hits, and is given its last argument by a map, is inspected and left alone", async () => {
  const page = await suite.open(wastePage("Studio", { flags: "mended" }));
  await act(page, 4);
  const findings = await findingsOf(page, { point: "Clicked" });
  assert.deepEqual(
    findings.filter(({ kind }) => kind.endsWith("-lazy")),
    [],
  );
});
