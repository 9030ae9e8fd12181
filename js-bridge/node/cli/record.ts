/** Drives an installed browser through a scenario, and takes the profile from the page. */
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "puppeteer-core";
import { findChromium, sandboxArguments } from "../browser.ts";
import { describe } from "../../base/problem.ts";
import type { Project } from "../project.ts";
import { serve, type ServeOptions } from "../serve/server.ts";
import type { RunResult } from "../../protocol/results.ts";
import type { ElmImpact } from "../../protocol/types.ts";
import { report } from "../../host/engine/questions.ts";
import { SNAPSHOT, type Snapshot } from "../../protocol/hooks.ts";
import { openTogether, startEngine } from "./profiles.ts";
import { printable } from "./text.ts";

declare const ElmImpact: ElmImpact | undefined;

export interface RecordOptions extends Omit<ServeOptions, "port"> {
  script?: string;
  browser?: string;
  browserArg?: string[];
  headed?: boolean;
  findings: boolean;
  verify?: boolean;
  repeat: number;
}

export interface Recorded {
  /** The pages of the last run. */
  pages: { name: string; bytes: Uint8Array<ArrayBuffer> }[];
  project: Project | undefined;
  /** Each point's median in each run. */
  runs: RunResult[];
}

interface Finished {
  last?: Snapshot;
  refusals: string[];
  warnings: string[];
}

type Scenario = (page: Page) => unknown;

async function scenarioFrom(file: string): Promise<Scenario> {
  const module = (await import(pathToFileURL(path.resolve(file)).href).catch((error: unknown) => {
    throw new Error(`${file} could not be loaded (${describe(error).split("\n")[0]!}).`);
  })) as { default?: unknown };
  if (typeof module.default !== "function")
    throw new Error(`${file} must have a default export: a function that takes a Puppeteer page.`);
  return module.default as Scenario;
}

const HAND_OVER = "$$elmImpactHandOver";

/** These two run in the page. The first hands over what a page has, as it is about to go. */
function handOverOnLeaving(snapshot: string, handOver: string): void {
  const page = globalThis as unknown as Record<string, Record<string, () => Snapshot> & ((one: Snapshot) => void)>;
  if (self !== top) return;
  addEventListener("beforeunload", () => {
    const take = page["ElmImpact"]?.[snapshot];
    if (take) page[handOver]!(take());
  });
}

async function finish(snapshot: string, withFindings: boolean, withProofs: boolean): Promise<Finished> {
  if (typeof ElmImpact === "undefined")
    return { refusals: [], warnings: ["The scenario ended on a page that elm-impact did not serve."] };
  const { warnings } = await ElmImpact.report({ points: [] });
  ElmImpact.pause();
  const MAX_PROOFS = 3;
  const api = ElmImpact;
  // Why a point could not be inspected is saved with the profile.
  if (withFindings) await api.findings().catch(() => undefined);
  const refusals: string[] = [];
  const { actions = [], points = [] } = withProofs ? await api.report({ top: Infinity }) : {};
  for (const action of actions
    .filter(({ name, background }) => !background && name !== "start-up")
    .slice(0, MAX_PROOFS)) {
    const [point] = points.filter(({ name }) => action.points.includes(name)).sort((a, b) => b.meanMs - a.meanMs);
    const best = action.function ?? point?.impacts[0]?.function;
    if (point && best)
      await api
        .verify({ point: point.name, function: best, speedup: 0.5 })
        .catch((error: unknown) => refusals.push((error as Error).message));
  }
  return { last: (api as unknown as Record<string, () => Snapshot>)[snapshot]!(), refusals, warnings };
}

async function launch(options: RecordOptions): Promise<Browser> {
  const executablePath = options.browser ?? findChromium();
  if (!executablePath) throw new Error("No Chrome, Chromium or Edge was found. Give its path with --browser.");
  const { default: puppeteer } = await import("puppeteer-core");
  const isFirefox = /firefox/i.test(path.basename(executablePath));
  return puppeteer.launch({
    browser: isFirefox ? "firefox" : "chrome",
    executablePath,
    headless: !options.headed,
    // Making findings takes as long as the app is slow.
    protocolTimeout: 0,
    args: [...(isFirefox ? [] : sandboxArguments()), ...(options.browserArg ?? [])],
    defaultViewport: { width: 1280, height: 800 },
  });
}

async function play(page: Page, target: string, url: string, scenario: Scenario | undefined): Promise<void> {
  const answer = await page.goto(url);
  if (answer && answer.status() >= 400)
    throw new Error(`${target} answered with status ${answer.status()}: ${(await answer.text()).trim().slice(0, 200)}`);
  await page.evaluate("globalThis.ElmImpact?.ready");
  await Promise.resolve()
    .then(() => scenario?.(page))
    .catch((error: unknown) => {
      throw new Error(`The scenario failed: ${describe(error)}`);
    });
}

/** One run, with every page that it came by. */
async function runOnce(
  page: Page,
  play: () => Promise<void>,
  findings: boolean,
  proofs: boolean,
): Promise<Recorded["pages"]> {
  const snapshots = new Map<number, Snapshot>();
  await page.exposeFunction(HAND_OVER, (one: Snapshot) => void snapshots.set(one.timeOrigin, one));
  await page.evaluateOnNewDocument(handOverOnLeaving, SNAPSHOT, HAND_OVER);
  await play();
  const { last, refusals, warnings } = await page.evaluate(finish, SNAPSHOT, findings, proofs);
  for (const refusal of refusals) console.error(printable(`Not verified. ${refusal}`));
  if (last) snapshots.set(last.timeOrigin, last);
  const withElm = [...snapshots.values()].filter(({ hasElm }) => hasElm);
  for (const { path: name } of withElm.filter(({ base64 }) => !base64))
    console.error(printable(`${name} was left before the profiler had loaded, so it is not in the profile.`));
  const kept = withElm.filter(({ base64 }) => base64);
  if (kept.length === 0) throw new Error(`Nothing was recorded. ${warnings.join(" ")}`);
  return kept.map(({ path: name, base64 }, i) => ({
    name: `page ${i + 1}: ${name}`,
    bytes: Uint8Array.from(Buffer.from(base64, "base64")),
  }));
}

/** The targets take turns, each run in a clean page, so that the machine's drift falls on all alike. */
export async function record(targets: string[], options: RecordOptions): Promise<Recorded[]> {
  const scenario = options.script ? await scenarioFrom(options.script) : undefined;
  const sides: (Recorded & { target: string; server: Awaited<ReturnType<typeof serve>> })[] = [];
  let browser: Browser | undefined;
  try {
    for (const target of targets) {
      const server = await serve(target, { ...options, port: 0, data: { ...options.data, badge: "false" } });
      sides.push({ target, server, project: undefined, pages: [], runs: [] });
    }
    browser = await launch(options);
    const access = await startEngine();
    for (let left = options.repeat; left > 0; left--) {
      for (const side of left % 2 === 0 ? sides.toReversed() : sides) {
        const context = await browser.createBrowserContext();
        const page = await context.newPage();
        const isLast = left === 1;
        const playing = (): Promise<void> => play(page, side.target, side.server.url, scenario);
        side.pages = await runOnce(page, playing, isLast && options.findings, isLast && (options.verify ?? false));
        await context.close();
        await openTogether(access, side.pages);
        for (const { name, visits, p50Ms } of (await report(access, { top: 0 })).points)
          if (visits > 0) side.runs.push({ point: name, ms: p50Ms ?? 0 });
      }
    }
    return sides.map(({ pages, runs, server }) => ({ pages, runs, project: server.project }));
  } finally {
    await browser?.close();
    for (const { server } of sides) server.close();
  }
}
