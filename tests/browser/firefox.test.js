import assert from "node:assert/strict";
import { test } from "node:test";
import { launchFirefox } from "../support/browser.js";
import { Overlay } from "../support/overlay.js";
import { CAPTURES, click, named, report, useBrowser } from "../support/suite.js";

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
    await overlay.click("Functions");
    assert.equal((await overlay.row("Kitchen.big"))[1], "3");
    assert.ok((await overlay.brightness()) < 0.3);
  });
}
