/** Thousands of messages a second, and thousands of requests. */
import { appPage } from "../support/site.js";
import { verdict } from "./figures.js";

/** Sends clicks at a rate, and returns the longest that any other task held the thread meanwhile. */
async function flood(total, perSecond) {
  const up = document.querySelector("#up");
  const { port1, port2 } = new MessageChannel();
  const start = performance.now();
  const stalls = [];
  for (let sent = 0; sent < total;) {
    const due = Math.min(total, sent + 100, ((performance.now() - start) * perSecond) / 1000);
    for (; sent < due; sent++) up.click();
    const paused = performance.now();
    await new Promise((resolve) => ((port1.onmessage = resolve), port2.postMessage(0)));
    stalls.push(performance.now() - paused);
  }
  return stalls.filter((ms) => ms > 16).sort((a, b) => b - a);
}

async function timedReport() {
  const start = performance.now();
  const { points } = await ElmImpact.report();
  return { seconds: (performance.now() - start) / 1000, visits: points.at(-1).visits };
}

export default async function ({ open }) {
  for (const total of [12_500, 50_000]) {
    const page = await open(appPage("Sandbox"));
    await page.evaluate(flood, total, Infinity);
    const { seconds, visits } = await page.evaluate(timedReport);
    console.log(`report() of ${visits} messages: ${seconds.toFixed(2)} s, ${verdict(seconds, 2)}`);
    await page.close();
  }
  for (const panel of [undefined, "findings", "impact"]) {
    const page = await open(appPage("Sandbox"));
    if (panel) await page.evaluate((shown) => ElmImpact.select({ panel: shown }), panel);
    await page.evaluate(flood, 5000, 5000);
    const stalls = await page.evaluate(flood, 40_000, 5000);
    console.log(
      `8 s at 5,000 messages a second, ${panel ? `showing ${panel}` : "overlay closed"}: ` +
        `${stalls.length} waits of over 16 ms, the longest ${(stalls[0] ?? 0).toFixed(0)} ms`,
    );
    await page.close();
  }
}
