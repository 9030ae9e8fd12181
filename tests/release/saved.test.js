/** What each release saved opens whole. Its fixtures must never be saved again. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { cli, cliJson, fixture, scratch } from "../support/cli.js";
import { Overlay } from "../support/overlay.js";
import { named, report, useBrowser } from "../support/suite.js";
import { projectOf } from "../support/waste.js";

const suite = useBrowser();

/** `expected` is the report that the release itself gave. The memory that a profile takes is no part of the promise. */
function release(name, point, fn) {
  const file = fixture(`${name}.elmimpact`);
  const expected = JSON.parse(readFileSync(fixture(`${name}.report.json`)));
  delete expected.memoryBytes;
  return { name, file, bytes: readFileSync(file), expected, view: { panel: "functions", point, function: fn } };
}
const FIRST = release("version-1", "Heavy", "Kitchen.big");
const SECOND = release("version-2-findings", "Clicked", "Catalogue.viewBook");

/** Worked out anew each time that a file is opened: advice and caveats from the curves, and a patch from the source. */
const WORDED_ANEW = /\.(actions\.\d+\.verdict|points\.\d+\.caveats\.\d+|findings\.\d+\.patch)$/;

/** Later releases may add fields, and round differently. */
function assertHolds(actual, expected, path = "report") {
  if (WORDED_ANEW.test(path)) return;
  if (typeof expected === "number") return assert.ok(Math.abs(actual - expected) < 1e-5, `${path} is ${actual}`);
  if (expected === null || typeof expected !== "object") return assert.equal(actual, expected, path);
  // The fixture keeps three points of each curve.
  if (path.endsWith(".curve")) actual = actual.filter(({ speedup }) => [0.25, 0.5, 1].includes(speedup));
  if (Array.isArray(expected)) assert.equal(actual.length, expected.length, path);
  for (const key in expected) assertHolds(actual[key], expected[key], `${path}.${key}`);
}

test("version 1, with Coz's experiments and with a merged thread", () => {
  assert.equal(cliJson(["report", fixture("version-1-coz.elmimpact")]).points[1].impacts[0].curve[1].gain, 0.5);
  const { threads, functions } = cliJson(["report", fixture("version-1-merged.elmimpact")]);
  assert.deepEqual(
    threads.map(({ name }) => name),
    ["two.speedscope.json: first", "two.speedscope.json: second"],
  );
  assert.equal(named(functions, "Kitchen.big").calls, named(FIRST.expected.functions, "Kitchen.big").calls);
});

test("a finding of version 2 still gives its patch", () => {
  const cwd = projectOf("Catalogue", readFileSync(fixture("version-2-findings.elm"), "utf8"));
  const { stdout } = cli(["fix", SECOND.file, "--project", "."], { cwd });
  assert.match(stdout, /^- +viewShelf model\n\+ +lazy \w+ model\.books$/m);
});

for (const { name, file, bytes, expected, view } of [FIRST, SECOND]) {
  test(`${name}: from a file, and after it has been saved again`, () => {
    assertHolds(cliJson(["report", file, "--top", "2"]), expected);
    const input = cli(["convert", file, "--to", "elm-impact"], { encoding: "buffer" }).stdout;
    assert.equal(input.readUInt32LE(8), 2);
    assertHolds(cliJson(["report", "-", "--top", "2"], { input }), expected);
  });

  test(`${name}: from a link, with its view`, async () => {
    const fields = new URLSearchParams({ ...view, profile: gzipSync(bytes).toString("base64url") });
    const page = await suite.visit(`/dist/site/viewer.html#${fields}`);
    await new Overlay(page).find("Callers");
    assertHolds(await report(page, { top: 2 }), expected);
    assert.deepEqual(await page.evaluate(() => ElmImpact.view()), view);
  });

  test(`${name}: from a saved page, shown by today's script or opened as a file`, async () => {
    const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>elm-impact profile</title>
<script type="application/octet-stream" id="elm-impact-profile">${gzipSync(bytes).toString("base64")}</script>
<script data-standalone src="/dist/elm-impact.js"></script>
</html>
`;
    const page = await suite.open(html);
    await new Overlay(page).find("shared profile");
    assertHolds(await report(page, { top: 2 }), expected);
    const folder = scratch({ "saved.html": html, "other.html": "<!doctype html><p>Hello 1" });
    assertHolds(cliJson(["report", path.join(folder, "saved.html"), "--top", "2"]), expected);
    assert.match(cli(["report", path.join(folder, "other.html")]).stderr, /not one that elm-impact saved/);
  });

  test(`${name}: from a pinned baseline`, async () => {
    const page = await suite.app("Kitchen");
    await page.evaluate(
      async (saved) => {
        const opening = indexedDB.open("elm-impact");
        opening.onupgradeneeded = () =>
          opening.result.createObjectStore("profiles").put({ title: "old", bytes: Uint8Array.from(saved) }, "baseline");
        await new Promise((resolve) => (opening.onsuccess = resolve));
        opening.result.close();
        localStorage.setItem("elm-impact", JSON.stringify({ pinned: true, tab: 7, dock: "left" }));
      },
      [...bytes],
    );
    await page.reload();
    const { points } = await page.evaluate(() => ElmImpact.compare());
    for (const { name, visits, meanMs, origin } of expected.points.filter((point) => point.origin !== "progress"))
      assertHolds(named(points, name), { visitsBefore: visits, before: meanMs }, `${origin} ${name}`);
  });
}
