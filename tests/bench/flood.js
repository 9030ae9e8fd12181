/** Thousands of messages a second, and thousands of requests. */
import { appPage } from "../support/site.js";
import { pageWithKernel } from "../support/stand-ins.js";
import { verdict } from "./figures.js";
import { prepare, takeTasks } from "./own-tasks.js";

async function flood(selector, total, perSecond) {
  const button = document.querySelector(selector);
  const { port1, port2 } = new MessageChannel();
  const start = performance.now();
  for (let sent = 0; sent < total;) {
    const due = Math.min(total, sent + 100, ((performance.now() - start) * perSecond) / 1000);
    for (; sent < due; sent++) button.click();
    await new Promise((resolve) => ((port1.onmessage = resolve), port2.postMessage(0)));
  }
}

async function timeReport(page, message, what) {
  const { seconds, visits } = await page.evaluate(async (name) => {
    const start = performance.now();
    const { points } = await ElmImpact.report();
    return { seconds: (performance.now() - start) / 1000, visits: points.find((one) => one.name === name).visits };
  }, message);
  console.log(`report() of ${visits} ${what}: ${seconds.toFixed(2)} s, ${verdict(seconds, 2)}`);
  await page.close();
}

export default async function ({ site, open }) {
  for (const total of [12_500, 50_000, 100_000]) {
    const page = await open(appPage("Sandbox"));
    await page.evaluate(flood, "#up", total, 1e9);
    await timeReport(page, "Increment", "messages");
  }
  const after = 'sent = 0; nextRequest = () => ["GET", "/items/" + sent++]';
  const requests = await open(pageWithKernel(site, "_Http_toTask", { after }));
  await requests.evaluate(flood, "#nap", 2000, 1000);
  await requests.waitForFunction(() => window.latest.readyState === 4);
  await timeReport(requests, "Nap → Woke", "requests for different URLs");

  for (const panel of [undefined, "findings", "impact", "messages", "timeline"]) {
    const page = await open(appPage("Sandbox"), { prepare });
    if (panel) await page.evaluate((shown) => ElmImpact.select({ panel: shown }), panel);
    await page.evaluate(flood, "#up", 5000, 5000);
    await takeTasks(page);
    await page.evaluate(flood, "#up", 30_000, 5000);
    const times = (await takeTasks(page)).map(({ ms }) => ms);
    console.log(
      `6 s at 5,000 messages a second, ${panel ? `showing ${panel}` : "overlay closed"}: ` +
        `${times.filter((ms) => ms > 16).length} of our ${times.length} tasks take over 16 ms, the longest ${Math.max(...times).toFixed(0)}`,
    );
    await page.close();
  }
}
