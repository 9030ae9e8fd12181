/** The programs of `tests/fixtures/waste`. Those that are `PLANTED` have one waste, and a flag that mends it. */
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, globSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { compileElm, seedPackages } from "../../scripts/elm.ts";
import { inRoot } from "../../scripts/paths.ts";
import { scratch } from "./cli.js";
import { appPage, FIXTURES } from "./site.js";

export const WASTE = inRoot("tests/fixtures/waste");
export const PLANTED = JSON.parse(readFileSync(path.join(WASTE, "planted.json"), "utf8"));

const changedAt = (program) =>
  Math.max(
    ...globSync([`${program}.elm`, `${program}/*.elm`], { cwd: path.join(WASTE, "src") }).map(
      (file) => statSync(path.join(WASTE, "src", file)).mtimeMs,
    ),
  );

export function wastePage(program, { mode = "dev", mended = false, ...options } = {}) {
  const output = path.join(FIXTURES, `${program}.${mode}.js`);
  if (!existsSync(output) || statSync(output).mtimeMs < changedAt(program))
    compileElm(WASTE, [`src/${program}.elm`], output, mode);
  return appPage(program, { mode, flags: mended, ...options });
}

/** A project that holds only this program and its own modules. It compiles offline, as one that has been built does. */
export function projectOf(program, source, libraries = []) {
  const project = scratch({ "elm.json": readFileSync(path.join(WASTE, "elm.json")) });
  for (const name of [`${program}.elm`, program, ...libraries].filter((one) =>
    existsSync(path.join(WASTE, "src", one)),
  ))
    cpSync(path.join(WASTE, "src", name), path.join(project, "src", name), { recursive: true });
  if (source) writeFileSync(path.join(project, "src", `${program}.elm`), source);
  seedPackages(project);
  return project;
}

/** Applies a patch to a project and compiles it. Returns a page that runs the result without the profiler. */
export function patchedPage(site, program, patch, project = projectOf(program), flags = false) {
  execFileSync("git", ["apply"], { cwd: project, input: patch });
  const output = path.join(project, "patched.js");
  compileElm(project, [`src/${program}.elm`], output);
  site.route(`/elm/${program}.patched.js`, readFileSync(output));
  return appPage(program, { mode: "patched", flags, tag: "" });
}

/** Clicks `#act`, and returns the page's own time from each event to the end of rendering its frame. */
export async function act(page, times = 1) {
  const latencies = [];
  for (let i = 0; i < times; i++) {
    const { x, y } = await page.evaluate(() => {
      const rendered = new MessageChannel();
      window.latency = new Promise((resolve) => {
        const watch = ({ timeStamp }) => {
          rendered.port1.onmessage = () => resolve(performance.now() - timeStamp);
          requestAnimationFrame(() => rendered.port2.postMessage(0));
        };
        addEventListener("click", watch, { once: true });
      });
      return document.querySelector("#act").getBoundingClientRect().toJSON();
    });
    // Anywhere in a display interval, and after the page has gone quiet.
    await sleep(25 + 17 * Math.random());
    await page.mouse.click(x + 4, y + 4);
    latencies.push(await page.evaluate(() => window.latency));
  }
  return latencies;
}

/** The app's DOM, but for its `<style>` tags. */
export const domOf = (page) =>
  page.evaluate(() => {
    const copy = document.body.firstElementChild.cloneNode(true);
    for (const sheet of copy.querySelectorAll("style")) sheet.remove();
    return copy.outerHTML;
  });

export const findingsOf = (page, options) => page.evaluate((given) => ElmImpact.findings(given), options);

export async function saveProfile(page, folder) {
  const file = path.join(folder, "run.elmimpact");
  writeFileSync(file, await page.evaluate(async () => (await ElmImpact.export()).toBase64()), "base64");
  return file;
}

export const isPlanted = (planted) => (finding) =>
  finding.kind === planted.kind && (planted.function ?? finding.function) === finding.function;
