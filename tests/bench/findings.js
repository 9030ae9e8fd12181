/**
 * Findings, beside each program's mended twin timed without the profiler. The programs take the six kinds of page and
 * build in turn, from TURN on. PROGRAMS and ROUNDS narrow it.
 */

import { setTimeout as sleep } from "node:timers/promises";
import { cliJson } from "../support/cli.js";
import {
  act,
  domOf,
  findingsOf,
  isPlanted,
  patchedPage,
  PLANTED,
  projectOf,
  saveProfile,
  wastePage,
} from "../support/waste.js";
import { interleave, mean, printTable, spread, verdict } from "./figures.js";

/** A JIT compiles each page differently, by up to a third of a program's time, so the real gain needs several. */
const PAGES = 4;
const ROUNDS = Number(process.env.ROUNDS ?? 7);
const WARM_UPS = 6;
const SETTINGS = [false, true].flatMap((isolated) => ["dev", "debug", "optimize"].map((mode) => ({ mode, isolated })));
const points = (share) => (100 * share).toFixed(1);

/** One stall of the machine would outweigh the fix, so the slowest click counts as the second slowest. */
function withoutStalls(times) {
  const limit = times.toSorted((a, b) => a - b).at(-2);
  return times.map((time) => Math.min(time, limit));
}

/** From opening the overlay, which is not asked for anything. */
const firstFinding = (page) =>
  page.evaluate(async () => {
    const start = performance.now();
    ElmImpact.show();
    while ((await ElmImpact.report({ points: [] })).findings.length === 0 && performance.now() - start < 20_000)
      await new Promise((resolve) => setTimeout(resolve, 50));
    return performance.now() - start;
  });

async function patchesOf({ site, open }, page, program, mode) {
  const project = projectOf(program);
  const patches = cliJson(["report", await saveProfile(page, project), "--project", project]).findings.flatMap(
    ({ patch }) => patch ?? [],
  );
  const after = async (html) => {
    const other = await open(html);
    await act(other, 2);
    return domOf(other).finally(() => other.close());
  };
  const expected = patches.length > 0 && (await after(wastePage(program, { tag: "" })));
  const results = [];
  for (const patch of patches) {
    try {
      results.push((await after(patchedPage(site, program, patch))) === expected);
    } catch (error) {
      console.error(`${program}, ${mode}:\n${patch}\n${error.message}`);
      results.push(false);
    }
  }
  return results;
}

async function measure(bench, planted, setting) {
  const { program, kind } = planted;
  const open = (options) => bench.open(wastePage(program, { ...setting, ...options }), setting);
  const profiled = await open({});
  await act(profiled, WARM_UPS);
  await profiled.evaluate(() => ElmImpact.clear());
  const means = { wasteful: [], mended: [] };
  for (let batch = 0; batch < PAGES; batch++) {
    // A poll has no click to time, and its twin no visit.
    const plain =
      kind === "idle-message"
        ? {}
        : { wasteful: await open({ tag: "" }), mended: await open({ tag: "", mended: true }) };
    for (const page of Object.values(plain)) await act(page, WARM_UPS);
    const pages = Object.entries({ profiled, ...plain });
    const times = await interleave(
      Object.fromEntries(pages.map(([name, page]) => [name, async () => (await act(page))[0]])),
      ROUNDS,
    );
    for (const [, { errors }] of pages) if (errors.length > 0) throw errors[0];
    for (const [name, page] of Object.entries(plain)) {
      means[name].push(mean(withoutStalls(times[name])));
      await page.close();
    }
  }

  await sleep(400);
  const firstMs = await firstFinding(profiled);
  await profiled.evaluate(() => ElmImpact.hide());
  const findings = await findingsOf(profiled);
  const patches = await patchesOf(bench, profiled, program, setting.mode);
  await profiled.close();

  const twin = await open({ mended: true });
  await act(twin, 6);
  const left = (await findingsOf(twin)).filter((finding) => finding.kind === kind && finding.gain > 0.1);
  await twin.close();
  const finding = findings.find(isPlanted(planted));
  const { mended, wasteful } = means;
  const real = mended.length > 0 ? 1 - mean(mended) / mean(wasteful) : undefined;
  const deviations = mended.map((time, i) => time - (1 - real) * wasteful[i]);
  const noise = Math.sqrt(mean(deviations.map((one) => one * one)) / (PAGES - 1)) / mean(wasteful);
  return { finding, rank: findings.indexOf(finding) + 1, real, noise, firstMs, patches, left };
}

export default async function (bench) {
  const rows = [["program", "kind", "page", "rank", "ms", "said", "real", "first ms", "patches", "on the twin"]];
  const results = [];
  for (const [i, planted] of PLANTED.entries()) {
    if (process.env.PROGRAMS && !process.env.PROGRAMS.split(",").includes(planted.program)) continue;
    const setting = SETTINGS[(i + Number(process.env.TURN ?? 0)) % SETTINGS.length];
    const result = await measure(bench, planted, setting);
    const { finding, rank, real, noise, firstMs, patches, left } = result;
    results.push(result);
    rows.push([
      planted.program,
      planted.kind,
      `${setting.mode}${setting.isolated ? ", isolated" : ""}`,
      rank || "none",
      finding?.beforeMs.toFixed(0) ?? "",
      finding ? `${finding.proven ? "" : "≤ "}${points(finding.gain)}` : "",
      real === undefined ? "" : `${points(real)} ±${points(2 * noise)}`,
      firstMs.toFixed(0),
      patches.map((isRight) => (isRight ? "right" : "WRONG")).join(),
      left.map((one) => `${one.function} ${points(one.gain)}`).join(),
    ]);
    if (process.env.PROGRESS) console.error(rows.at(-1).join("  "));
  }
  printTable(rows);

  const timed = results.filter(({ finding, real }) => finding && real !== undefined);
  const errors = timed.map(({ finding, real }) => 100 * Math.abs(finding.gain - real));
  const [meanError, worst] = [mean(errors), Math.max(...errors)];
  const missed = results.filter(({ rank }) => rank < 1 || rank > 2).length;
  const left = results.filter((result) => result.left.length > 0).length;
  const patches = results.flatMap((result) => result.patches);
  const wrong = patches.filter((isRight) => !isRight).length;
  const firsts = timed
    .filter(({ finding }) => finding.beforeMs >= 35 && finding.beforeMs <= 65)
    .map(({ firstMs }) => firstMs);
  console.log(`Not first or second: ${missed} of ${results.length}, ${verdict(missed, 0)}`);
  console.log(
    `Error in points: mean ${meanError.toFixed(1)}, ${verdict(meanError, 4)}; worst ${worst.toFixed(1)}, ${verdict(worst, 10)}`,
  );
  console.log(`Twins with the planted kind above 10%: ${left}, ${verdict(left, 0)}`);
  console.log(`Wrong patches: ${wrong} of ${patches.length}, ${verdict(wrong, 0)}`);
  console.log(
    `First finding, for messages of 35–65 ms: ${spread(firsts, " ms", 0)}; longest ${Math.max(...firsts).toFixed(0)} ms, ${verdict(Math.max(...firsts), 2000)}`,
  );
}
