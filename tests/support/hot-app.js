/** A project of one Elm app, and what is checked of it in every set-up. */
import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { seedPackages } from "../../scripts/elm.ts";
import { inRoot } from "../../scripts/paths.ts";
import { writeFiles } from "./cli.js";
import { Overlay } from "./overlay.js";
import { assertBetween, click, named, report, textOf } from "./suite.js";

const SOURCE = readFileSync(inRoot("tests/fixtures/hot/src/Main.elm"), "utf8");
const lineOf = (start) => 1 + SOURCE.split("\n").findIndex((line) => line.trimStart().startsWith(start));
export const WORK_SOURCE = `src/Main.elm:${lineOf("work count =")}`;

/** It comes with an editor, which only notes what it was asked to open. */
export function hotProject(folder, files = {}) {
  const forElmWatch = folder.includes("elm-watch");
  const editor = `#!/bin/sh\necho "$@" > "${folder}/edited"\n`;
  writeFiles(folder, {
    "elm.json": readFileSync(inRoot("tests/fixtures/elm.json")),
    "src/Main.elm": SOURCE,
    "src/Spin.elm": readFileSync(inRoot("tests/fixtures/hot/src/Spin.elm")),
    editor,
    ...files,
  });
  chmodSync(path.join(folder, "editor"), 0o755);
  seedPackages(folder);
  // elm-watch calls a kernel function by the name that it has had since elm/core 1.0.5. The core at hand is older.
  const objects = path.join(folder, "elm-stuff/0.19.1/o.dat");
  if (forElmWatch)
    writeFileSync(
      objects,
      readFileSync(objects, "latin1").replaceAll("_Platform_dispatchEffects", "_Platform_enqueueEffects "),
      "latin1",
    );
  return { cwd: folder, env: { LAUNCH_EDITOR: path.join(folder, "editor") } };
}

export async function checkProfiled(page, { sources = true } = {}) {
  await page.waitForSelector("#up");
  await page.evaluate(() => ElmImpact.ready);
  await click(page, "#up", 3);
  assert.equal(await textOf(page, "#count"), "3");
  const { functions, points, warnings } = await report(page);
  assert.equal(named(functions, "Main.work").calls, 3);
  assert.equal(named(points, "Increment").visits, 3);
  const tape = await page.evaluate(async () => new TextDecoder().decode(await ElmImpact.tape()));
  assert.equal(tape.match(/"type":"event"/g).length, 3);
  assert.ok(named(named(points, "Increment").impacts, "Main.work").share > 0.2);
  // Whether the probes' cost is worth a warning depends on how busy the machine is.
  assert.deepEqual(
    warnings.filter((warning) => !/debugger|probes slowed it/.test(warning)),
    [],
  );
  if (!sources) return;
  assert.equal(named(functions, "Main.work").source, WORK_SOURCE);
  assert.equal(named(functions, "Main.work.round").source, `src/Main.elm:${lineOf("round n =")}`);
}

export async function checkEditor(page, folder) {
  await page.evaluate(() => ElmImpact.select({ panel: "functions", function: "Main.work" }));
  await new Overlay(page).click(WORK_SOURCE);
  const note = path.join(folder, "edited");
  for (let tries = 0; tries < 100 && !(existsSync(note) && readFileSync(note).length > 0); tries++) await sleep(50);
  assert.match(readFileSync(note, "utf8"), /src\/Main\.elm/);
  await page.evaluate(() => ElmImpact.hide());
}

/** After `checkProfiled`: makes the work four times shorter while the page runs. */
export async function checkHotReload(page, folder) {
  // In one step, or a watcher may see the emptied file as a change of its own.
  writeFiles(folder, { edit: SOURCE.replace("8000000", "2000000").replace('"before"', '"after"') });
  renameSync(path.join(folder, "edit"), path.join(folder, "src/Main.elm"));
  await page.waitForFunction(() => document.querySelector("#up")?.textContent === "after", { polling: 100 });
  await click(page, "#up", 3);
  assert.equal(await textOf(page, "#count"), "6");
  assert.equal(named((await report(page)).functions, "Main.work").calls, 6);
  const trace = await page.evaluate(async () => new TextDecoder().decode(await ElmImpact.export("trace")));
  await assert.rejects(
    page.evaluate(() => ElmImpact.tape()),
    /hot reloaded.*Reload the page/,
  );
  // How often a watcher fires for one save is its own affair.
  assert.match(trace, /"ph":"i","name":"hot reload"/);

  const overlay = await Overlay.show(page);
  await overlay.click("Compare with it");
  await overlay.find(/^Increment takes .* instead of /);
  const { points, functions } = await page.evaluate(() => ElmImpact.compare());
  assert.deepEqual([named(points, "Increment").visitsBefore, named(points, "Increment").visitsAfter], [3, 3]);
  assert.ok(named(functions, "Main.work").change < 0);

  const { measured, low, high } = await page.evaluate(() =>
    ElmImpact.verify({ point: "Increment", function: "Main.work", speedup: 1 }),
  );
  assertBetween(measured, Math.max(low, 0.01), high);
}
