/** A page whose Elm asks a worker's Elm, and what is checked of it in every set-up. */
import assert from "node:assert/strict";
import { click, gainAt, named, report, visited } from "./suite.js";

/** After the worker has `Elm`, from the fixture `Calls`. */
export const WORKER_GLUE = `const { ports } = Elm.Calls.init();
  onmessage = ({ data }) => ports.run.send(data);
  ports.done.subscribe(() => postMessage(7));`;

/** After the page has `app`, from the fixture `Kitchen`, and `worker`. */
export const PAGE_GLUE = `window.heard = [];
  app.ports.request.subscribe(() => worker.postMessage("vectors"));
  worker.onmessage = ({ data }) => (heard.push(data), app.ports.reply.send(data));`;

export async function askWorker(page, times) {
  for (let i = 1; i <= times; i++) {
    await click(page, "#ask");
    await page.waitForFunction((count) => window.heard.length === count, { polling: 50 }, i);
  }
}

export async function checkWorker(page) {
  await askWorker(page, 2);
  assert.deepEqual(await page.evaluate(() => window.heard), [7, 7]);
  const { impacts } = await visited(page, "Ask → Replied", 2);
  assert.ok(gainAt(named(impacts, "Calls.orbit"), 1) > 0.1);
  const { functions, threads } = await report(page);
  assert.equal(named(functions, "Calls.orbit").calls, 2);
  assert.equal(threads.filter(({ name }) => name.startsWith("worker")).length, 1);
}
