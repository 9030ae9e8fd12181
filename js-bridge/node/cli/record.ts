/** Drives an installed browser through a scenario, and takes the profile from the page. */
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "puppeteer-core";
import { findChromium, sandboxArguments } from "../browser.ts";
import { describe } from "../../base/problem.ts";
import type { Project } from "../project.ts";
import { serve, type ServeOptions } from "../serve/server.ts";
import type { RunResult } from "../../protocol/results.ts";
import { report } from "../../host/engine/questions.ts";
import { runInPage, type RunOutcome, type Scenario } from "./page-run.ts";
import { openTogether, startEngine } from "./profiles.ts";
import { STOP_SIGNALS, Stopped } from "./stopped.ts";

const GAP = "`record` did not come to its end, so this is only what had been recorded until then.";

export interface RecordOptions extends Omit<ServeOptions, "port"> {
  script?: string;
  browser?: string;
  browserArg?: string[];
  headed?: boolean;
  findings: boolean;
  verify?: boolean;
  tape?: string;
  repeat: number;
  timeout: number;
}

export interface Recorded {
  /** The pages of the last run. */
  pages: RunOutcome["pages"];
  /** Of a run that came to its end. */
  tapes?: RunOutcome["tapes"] | undefined;
  project: Project | undefined;
  /** Each point's median in each run. */
  runs: RunResult[];
  /** Why it is not whole. The cause itself is left out, since an error can quote the app's data. */
  gap?: string | undefined;
}

async function scenarioFrom(file: string): Promise<Scenario> {
  const module = (await import(pathToFileURL(path.resolve(file)).href).catch((error: unknown) => {
    throw new Error(`${file} could not be loaded (${describe(error).split("\n")[0]!}).`);
  })) as { default?: unknown };
  if (typeof module.default !== "function")
    throw new Error(`${file} must have a default export: a function that takes a Puppeteer page.`);
  return module.default as Scenario;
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
    // `--timeout` bounds the whole. Puppeteer's own way with signals would lose the recording and leave its files.
    protocolTimeout: 0,
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
    args: [...(isFirefox ? [] : sandboxArguments()), ...(options.browserArg ?? [])],
    defaultViewport: { width: 1280, height: 800 },
  });
}

/** A signal ends the recording, and so does an error in a promise that the scenario did not await. */
function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const signal of STOP_SIGNALS) process.on(signal, () => stop.abort(new Stopped(signal)));
  process.setUncaughtExceptionCaptureCallback((error) =>
    stop.abort(new Error(`An error was thrown that nothing awaited: ${describe(error)}`)),
  );
  return stop.signal;
}

/**
 * The targets take turns, each run in a clean page, so that the machine's drift falls on all alike. After a `failure`,
 * each has whatever was recorded of it last.
 */
export async function record(
  targets: string[],
  options: RecordOptions,
): Promise<{ recorded: Recorded[]; failure: Error | undefined }> {
  const scenario = options.script ? await scenarioFrom(options.script) : undefined;
  const sides: (Recorded & { target: string; server: Awaited<ReturnType<typeof serve>> })[] = [];
  const stop = stopSignal();
  let [browser, failure]: [Browser?, Error?] = [];
  try {
    for (const target of targets) {
      const server = await serve(target, { ...options, port: 0, data: { ...options.data, badge: "false" } });
      sides.push({ target, server, project: undefined, pages: [], runs: [], gap: GAP });
    }
    browser = await launch(options);
    const access = await startEngine();
    for (let left = options.repeat; left > 0; left--) {
      for (const side of left % 2 === 0 ? sides.toReversed() : sides) {
        const isLast = left === 1;
        const outcome = await runInPage(browser, {
          target: side.target,
          url: side.server.url,
          scenario,
          findings: isLast && options.findings,
          verify: isLast && (options.verify ?? false),
          tape: isLast && side === sides[0] && options.tape !== undefined,
          needsBackups: side.pages.length === 0,
          timeoutSeconds: options.timeout,
          stop,
        });
        if (outcome.isWhole || side.pages.length === 0) side.pages = outcome.pages;
        if (outcome.isWhole && side.pages.length > 0) {
          if (isLast) Object.assign(side, { gap: undefined, tapes: outcome.tapes });
          await openTogether(access, side.pages);
          for (const { name, visits, p50Ms } of (await report(access, { top: 0 })).points)
            if (visits > 0) side.runs.push({ point: name, ms: p50Ms ?? 0 });
        }
        if (outcome.failure) throw outcome.failure;
      }
    }
  } catch (error) {
    failure = error as Error;
  }
  await browser?.close().catch(() => undefined);
  for (const { server } of sides) server.close();
  const recorded = sides.map(({ pages, tapes, runs, gap, server }) => ({
    pages,
    tapes,
    runs,
    gap,
    project: server.project,
  }));
  return { recorded, failure: failure ?? (stop.reason as Error | undefined) };
}
