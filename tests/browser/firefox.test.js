import assert from "node:assert/strict";
import { test } from "node:test";
import { build } from "esbuild";
import { inRoot } from "../../scripts/paths.ts";
import { launchChromium, launchFirefox } from "../support/browser.js";
import { officePage, officeSource, useOffice } from "../support/office.js";
import { Overlay } from "../support/overlay.js";
import { CAPTURES, click, named, report, useBrowser } from "../support/suite.js";
import { domsOf, entriesIn, playHere, saveTape } from "../support/tapes.js";
import { countsOf } from "../support/work-in-worker.js";

const suite = useBrowser(launchFirefox);

for (const { capture, isolated } of CAPTURES) {
  test(`Firefox records, draws and takes input: ${capture}`, async () => {
    const page = await suite.app("Kitchen", { isolated });
    await click(page, "#heavy", 3);
    const { functions, warnings, ...rest } = await report(page);
    assert.equal(rest.capture, capture);
    assert.equal(named(functions, "Kitchen.big").calls, 3);
    assert.equal(/clock ticks only every/.test(warnings.join()), !isolated);
    const overlay = await Overlay.show(page);
    await overlay.find(/^Make .* 2× faster and Heavy takes/);
    await overlay.open("Functions");
    assert.equal((await overlay.row("Kitchen.big"))[1], "3");
    assert.ok((await overlay.brightness()) < 0.3);
  });
}

test("work is the same in Node and in a worker of Chromium or Firefox, and Firefox's own tape plays", async (t) => {
  const page = await suite.open(officePage(suite.site));
  await useOffice(page);
  const tape = await saveTape(page, { keepSecrets: true });
  const job = { entries: entriesIn(tape), source: officeSource("dev") };
  const [played, shown] = await domsOf(playHere(tape, job.source), page, ["body"]);
  const texts = (lines) => lines.filter((line) => /^[2-9] "/.test(line));
  assert.deepEqual(texts(played), texts(shown).slice(0, texts(played).length));

  const { outputFiles } = await build({
    entryPoints: [inRoot("tests/support/work-in-worker.js")],
    bundle: true,
    write: false,
  });
  suite.site.route("/counting.js", outputFiles[0].text);
  const chromium = await launchChromium();
  t.after(() => chromium.close());
  for (const one of [page, await suite.site.open(chromium, "<!doctype html>")]) {
    const counts = await one.evaluate(
      (given) =>
        new Promise((resolve) =>
          Object.assign(new Worker("/counting.js"), { onmessage: ({ data }) => resolve(data) }).postMessage(given),
        ),
      job,
    );
    assert.deepEqual(counts, countsOf(job));
  }
});
