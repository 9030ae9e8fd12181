/** What every browser test file shares: one browser, one site, and ways to read a report. */
import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { launchChromium, launchFirefox } from "./browser.js";
import { appPage, startSite } from "./site.js";

export const IN_FIREFOX = process.env.TEST_BROWSER === "firefox";

export const CAPTURES = [
  { capture: "polled", isolated: false },
  { capture: "sampled", isolated: true },
];

/** A test that judges real timings. `./dev test` gives these, and no others, a second try. */
export const timedTest = (name, ...rest) => test(`${name} (timed)`, ...rest);

/** Pages are closed after each test, which fails if one of them threw. */
export function useBrowser(launch = IN_FIREFOX ? launchFirefox : launchChromium) {
  const pages = [];
  const track = (page) => (pages.push(page), page);
  const suite = {
    open: async (html, options) => track(await suite.site.open(suite.browser, html, options)),
    visit: async (pathname, options) => track(await suite.site.visit(suite.browser, pathname, options)),
    app: (name, options) => suite.open(appPage(name, options), options),
  };
  before(async () => {
    suite.site = await startSite();
    suite.browser = await launch();
  });
  afterEach(async () => {
    const errors = pages.flatMap((page) => page.errors);
    for (const page of pages.splice(0)) await page.close();
    assert.deepEqual(errors, []);
  });
  after(async () => {
    await suite.browser?.close();
    suite.site.close();
  });
  return suite;
}

export const report = (page, options) => page.evaluate((given) => ElmImpact.report(given), options);

export function named(list, name) {
  const found = list.find((item) => (item.name ?? item.function) === name);
  assert.ok(found, `${name} is not among: ${list.map((item) => item.name ?? item.function).join(", ")}`);
  return found;
}

export const gainAt = (impact, speedup) => impact.curve[Math.round(speedup * 20)].gain;

export function assertBetween(value, low, high) {
  assert.ok(value >= low && value <= high, `${value} is not between ${low} and ${high}`);
}

export const nextFrame = (page) =>
  page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 20))));

/** Clicks, and waits each time for the frame that shows it. */
export async function click(page, selector, times = 1) {
  for (let i = 0; i < times; i++) {
    await page.click(selector);
    await nextFrame(page);
  }
}

export const textOf = (page, selector) => page.$eval(selector, (element) => element.textContent);

/** Waits until a point has had this many visits, and returns it. */
export async function visited(page, name, visits = 1) {
  const enough = async (point, wanted) => (await ElmImpact.report({ points: [point] })).points[0]?.visits >= wanted;
  await page.waitForFunction(enough, { polling: 450 }, name, visits);
  return (await report(page, { points: [name] })).points[0];
}

/** Sends a value to one port of `window.app`, and resolves with the next value of another. */
export const ask = (page, request, value, reply) =>
  page.evaluate(
    (to, sent, from) =>
      new Promise((resolve) => {
        const listen = (answer) => (app.ports[from].unsubscribe(listen), resolve(answer));
        app.ports[from].subscribe(listen);
        app.ports[to].send(sent);
      }),
    request,
    value,
    reply,
  );
