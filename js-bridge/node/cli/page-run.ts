/** One run of a scenario in one clean page. Whatever ends it, what the page has recorded up to then is kept. */
import { once } from "node:events";
import type { Browser, CDPSession, Page } from "puppeteer-core";
import { sleep } from "../../base/clock.ts";
import { describe } from "../../base/problem.ts";
import { SETTLED, SNAPSHOT, type Snapshot, TAPE_NOW, WHOLE_TAPE } from "../../protocol/hooks.ts";
import type { RecordedTape } from "../../protocol/tape.ts";
import type { ElmImpact } from "../../protocol/types.ts";
import { printable } from "./text.ts";

declare const ElmImpact: ElmImpact | undefined;

const HAND_OVER = "$$elmImpactHandOver";
/** A page that has not answered by then is stuck in a task. */
const ANSWER_MS = 1500;
const RESCUE_TRIES = 3;
/** A crash takes the page's recording with it, so a copy is taken this often, or less if that would cost over 2%. */
const BACKUP_MS = 500;
const BACKUP_SHARE = 0.02;

export type Scenario = (page: Page) => unknown;

export interface RunPlan {
  /** As the user named it, and where it is served. */
  target: string;
  url: string;
  scenario: Scenario | undefined;
  findings: boolean;
  verify: boolean;
  tape: boolean;
  /** Whether nothing else could be saved if the page crashed. */
  needsBackups: boolean;
  timeoutSeconds: number;
  stop: AbortSignal;
}

export interface RunOutcome {
  /** Each page that the run came by. */
  pages: { name: string; bytes: Uint8Array<ArrayBuffer> }[];
  /** What entered each of them, if that was asked for. */
  tapes: RecordedTape[];
  failure: Error | undefined;
  /** Whether the scenario came to its end. The search for waste may still have failed. */
  isWhole: boolean;
}

// The next four functions run in the page.

function callHidden(key: string): unknown {
  return (globalThis as { ElmImpact?: Record<string, () => unknown> }).ElmImpact?.[key]?.();
}

function handOverOnLeaving(keys: string[], handOver: string): void {
  const page = globalThis as unknown as Record<string, Record<string, () => unknown> & ((...parts: unknown[]) => void)>;
  if (self !== top) return;
  addEventListener("beforeunload", () => {
    const takers = keys.flatMap((key) => page["ElmImpact"]?.[key] ?? []);
    if (takers.length > 0) page[handOver]!(...takers.map((take) => take()));
  });
}

/** Returns the warnings. */
async function endRecording(): Promise<string[]> {
  if (typeof ElmImpact === "undefined") return ["The scenario ended on a page that elm-impact did not serve."];
  const { warnings } = await ElmImpact.report({ points: [] });
  ElmImpact.pause();
  return warnings;
}

/** Returns why experiments were refused. */
async function inspect(withFindings: boolean, withVerify: boolean): Promise<string[]> {
  if (typeof ElmImpact === "undefined") return [];
  const MAX_EXPERIMENTS = 3;
  const api = ElmImpact;
  // Why a point could not be inspected is saved with the profile.
  if (withFindings) await api.findings().catch(() => undefined);
  const refusals: string[] = [];
  const { actions = [], points = [] } = withVerify ? await api.report({ top: Infinity }) : {};
  for (const action of actions
    .filter(({ name, background }) => !background && name !== "start-up")
    .slice(0, MAX_EXPERIMENTS)) {
    const [point] = points.filter(({ name }) => action.points.includes(name)).sort((a, b) => b.meanMs - a.meanMs);
    const best = action.function ?? point?.impacts[0]?.function;
    if (point && best)
      await api
        .verify({ point: point.name, function: best, speedup: 0.5 })
        .catch((error: unknown) => refusals.push((error as Error).message));
  }
  return refusals;
}

/** A dialog holds up its page until it is answered. A scenario that listens for dialogs gives its own answers. */
function answerDialogs(page: Page): void {
  page.on("dialog", (dialog) => {
    if (page.listenerCount("dialog") > 1) return;
    if (["confirm", "prompt"].includes(dialog.type()))
      console.error(`The page's ${dialog.type()}() got OK. For another answer, listen for "dialog" in the scenario.`);
    dialog.accept(dialog.defaultValue()).catch(() => undefined);
  });
}

/** An error is an answer too. */
function isAnswered(question: Promise<unknown>): Promise<boolean> {
  return Promise.race([Promise.allSettled([question]).then(() => true), sleep(ANSWER_MS).then(() => false)]);
}

class PageRun {
  private readonly page: Page;
  private readonly plan: RunPlan;
  private readonly crash = new AbortController();
  /** The latest of each page, by its time origin. */
  private readonly snapshots = new Map<number, Snapshot>();
  private readonly tapes = new Map<number, RecordedTape[]>();
  private isPlaying = false;

  constructor(page: Page, plan: RunPlan) {
    this.page = page;
    this.plan = plan;
    page.once("error", () => this.crash.abort(new Error("The page crashed, perhaps because it ran out of memory.")));
    answerDialogs(page);
    page.on("popup", (popup) => popup && answerDialogs(popup));
  }

  async run(): Promise<RunOutcome> {
    const { page, plan } = this;
    // Only Chromium has one, and it cannot be opened once the page is stuck.
    const devtools = await page.createCDPSession().catch(() => undefined);
    let [failure, isWhole, warnings]: [Error | undefined, boolean, string[]] = [undefined, false, []];
    try {
      await this.within("The scenario", this.play());
      warnings = await this.within("Ending the recording", this.afterScenario(page.evaluate(endRecording)));
      await this.within("Saving", this.afterScenario(this.takeSnapshot()));
      if (plan.tape) await this.within("Saving", this.afterScenario(this.takeTape()));
      isWhole = true;
      if (plan.findings && process.stderr.isTTY) console.error("Looking for wasted work. --no-findings skips this.");
      const inspected = this.afterScenario(page.evaluate(inspect, plan.findings, plan.verify));
      for (const refusal of await this.within("The search for waste", inspected))
        console.error(printable(`Not verified. ${refusal}`));
      if (plan.findings || plan.verify) await this.within("Saving", this.afterScenario(this.takeSnapshot()));
    } catch (error) {
      this.isPlaying = false;
      failure = (this.crash.signal.reason ?? error) as Error;
      if (!this.crash.signal.aborted) await this.rescue(devtools);
    }
    const pages = this.pages();
    if (pages.length === 0) failure ??= new Error(`Nothing was recorded. ${warnings.join(" ")}`);
    return { pages, tapes: [...this.tapes.values()].flat(), failure, isWhole };
  }

  private async play(): Promise<void> {
    const { page } = this;
    const { target, url, scenario, needsBackups, tape } = this.plan;
    await page.exposeFunction(HAND_OVER, (one: Snapshot, tapes?: RecordedTape[]) => {
      this.keep(one);
      if (tapes) this.tapes.set(one.timeOrigin, tapes);
    });
    await page.evaluateOnNewDocument(handOverOnLeaving, tape ? [SNAPSHOT, TAPE_NOW] : [SNAPSHOT], HAND_OVER);
    const answer = await page.goto(url, { timeout: 0 });
    if (answer && answer.status() >= 400)
      throw new Error(
        `${target} answered with status ${answer.status()}: ${(await answer.text()).trim().slice(0, 200)}`,
      );
    await page.evaluate("globalThis.ElmImpact?.ready");
    this.isPlaying = true;
    if (needsBackups) {
      await this.takeSnapshot();
      void this.takeBackups();
    }
    try {
      await scenario?.(page);
    } catch (error) {
      throw new Error(`The scenario failed: ${describe(error)}`, { cause: error });
    } finally {
      this.isPlaying = false;
    }
  }

  private async takeBackups(): Promise<void> {
    for (let wait = BACKUP_MS; await sleep(wait).then(() => this.isPlaying);) {
      const costMs = await this.takeSnapshot().catch(() => 0);
      wait = Math.max(BACKUP_MS, costMs / BACKUP_SHARE);
    }
  }

  /** Returns how long it took the page. */
  private async takeSnapshot(): Promise<number> {
    const snapshot = (await this.page.evaluate(callHidden, SNAPSHOT)) as Snapshot | undefined;
    if (snapshot) this.keep(snapshot);
    return snapshot?.costMs ?? 0;
  }

  private async takeTape(): Promise<void> {
    const tapes = (await this.page.evaluate(callHidden, WHOLE_TAPE)) as RecordedTape[] | undefined;
    if (tapes) this.tapes.set(await this.page.evaluate(() => performance.timeOrigin), tapes);
  }

  private keep(snapshot: Snapshot): void {
    this.snapshots.set(snapshot.timeOrigin, snapshot);
  }

  /**
   * Takes what the page has now, ending the task that it is stuck in if need be. A message counts once it is shown, so
   * a page that still runs is then given its next frame, and asked again.
   */
  private async rescue(devtools: CDPSession | undefined): Promise<void> {
    const taken = this.takeSnapshot();
    for (let tries = 0; tries < RESCUE_TRIES && !(await isAnswered(taken)); tries++)
      devtools?.send("Runtime.terminateExecution").catch(() => undefined);
    await isAnswered(this.page.evaluate(callHidden, SETTLED).then(() => this.takeSnapshot()));
  }

  private afterScenario<T>(work: Promise<T>): Promise<T> {
    return work.catch((error: unknown) => {
      throw new Error(
        `The page was reloaded, left or closed just after the scenario. Have the scenario wait for that. (${describe(error)})`,
      );
    });
  }

  /** Rejects as soon as the time is up, the page crashes or the command is stopped. */
  private async within<T>(what: string, work: Promise<T>): Promise<T> {
    const { timeoutSeconds, stop } = this.plan;
    const late = new AbortController();
    const message = `${what} took over ${timeoutSeconds} s. If it needs that long, raise --timeout.`;
    const timer = setTimeout(() => late.abort(new Error(message)), timeoutSeconds * 1000);
    const ended = AbortSignal.any([late.signal, this.crash.signal, stop]);
    const reason = async (): Promise<never> => {
      if (!ended.aborted) await once(ended, "abort");
      throw ended.reason;
    };
    return Promise.race([reason(), work]).finally(() => clearTimeout(timer));
  }

  private pages(): RunOutcome["pages"] {
    const withElm = [...this.snapshots.values()].filter(({ hasElm }) => hasElm);
    for (const { name } of withElm.filter(({ base64 }) => !base64))
      console.error(
        printable(`A page of ${name} was left before the profiler had loaded, so it is not in the profile.`),
      );
    return withElm
      .filter(({ base64 }) => base64)
      .map(({ name, base64 }, i) => ({
        name: `page ${i + 1}${name && `: ${name}`}`,
        bytes: Uint8Array.from(Buffer.from(base64, "base64")),
      }));
  }
}

export async function runInPage(browser: Browser, plan: RunPlan): Promise<RunOutcome> {
  const context = await browser.createBrowserContext();
  const outcome = await new PageRun(await context.newPage(), plan).run();
  // After a failure the whole browser is closed, which a stuck page cannot hold up.
  if (!outcome.failure) await context.close();
  return outcome;
}
