/** Drives an installed browser through a scenario, and takes the profile from the page. */
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "puppeteer-core";
import { findChromium, sandboxArguments } from "../browser.ts";
import { describe } from "../../base/problem.ts";
import type { Project } from "../project.ts";
import { serve, type ServeOptions } from "../serve/server.ts";
import type { ElmImpact } from "../../protocol/types.ts";

declare const ElmImpact: ElmImpact | undefined;

export interface RecordOptions extends Omit<ServeOptions, "port"> {
  script?: string;
  browser?: string;
  browserArg?: string[];
  headed?: boolean;
  findings: boolean;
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

/** Runs in the page. */
async function takeProfile(withFindings: boolean): Promise<string> {
  if (typeof ElmImpact === "undefined") throw new Error("The scenario ended on a page that elm-impact did not serve.");
  const { functions, points, warnings } = await ElmImpact.report({ top: 0 });
  if (functions.length + points.length === 0) throw new Error(`Nothing was recorded. ${warnings.join(" ")}`);
  ElmImpact.pause();
  // Why a point could not be inspected is saved with the profile.
  if (withFindings) await ElmImpact.findings().catch(() => undefined);
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([(await ElmImpact.export()) as Uint8Array<ArrayBuffer>]));
  await new Promise((resolve) => (reader.onload = resolve));
  return (reader.result as string).split(",")[1]!;
}

export async function record(
  target: string,
  options: RecordOptions,
): Promise<{ profile: Uint8Array<ArrayBuffer>; project: Project | undefined }> {
  const scenario = options.script ? await scenarioFrom(options.script) : undefined;
  const executablePath = options.browser ?? findChromium();
  if (!executablePath) throw new Error("No Chrome, Chromium or Edge was found. Give its path with --browser.");
  const { default: puppeteer } = await import("puppeteer-core");
  const server = await serve(target, { ...options, port: 0, data: { ...options.data, badge: "false" } });
  try {
    const isFirefox = /firefox/i.test(path.basename(executablePath));
    const args = [...(isFirefox ? [] : sandboxArguments()), ...(options.browserArg ?? [])];
    const browser = await puppeteer.launch({
      browser: isFirefox ? "firefox" : "chrome",
      executablePath,
      headless: !options.headed,
      // Making findings takes as long as the app is slow.
      protocolTimeout: 0,
      args,
      defaultViewport: { width: 1280, height: 800 },
    });
    try {
      const page = await browser.newPage();
      const answer = await page.goto(server.url);
      if (answer && answer.status() >= 400)
        throw new Error(
          `${target} answered with status ${answer.status()}: ${(await answer.text()).trim().slice(0, 200)}`,
        );
      await page.evaluate("globalThis.ElmImpact?.ready");
      await Promise.resolve()
        .then(() => scenario?.(page))
        .catch((error: unknown) => {
          throw new Error(`The scenario failed: ${describe(error)}`);
        });
      const profile = Uint8Array.from(Buffer.from(await page.evaluate(takeProfile, options.findings), "base64"));
      return { profile, project: server.project };
    } finally {
      await browser.close();
    }
  } finally {
    server.close();
  }
}
