/** What the agent adds to a worker's heap and buffers. */
import { ISOLATION_HEADERS } from "../../js-bridge/node/isolation.ts";
import { appPage, TAG } from "../support/site.js";
import { CAPTURES, visited } from "../support/suite.js";
import { askWorker, PAGE_GLUE, WORKER_GLUE } from "../support/worker-app.js";

const MESSAGES = 10;

async function megabytesOf(open, options) {
  const after = `window.worker = new Worker("/worker.js"); ${PAGE_GLUE}`;
  const page = await open(appPage("Kitchen", { after, ...options }), options);
  await askWorker(page, MESSAGES);
  if (options.tag) await visited(page, "Ask → Replied", MESSAGES);
  const { client } = page.workers().find((worker) => worker.url().includes("/worker.js"));
  await client.send("HeapProfiler.collectGarbage");
  const { usedSize, backingStorageSize } = await client.send("Runtime.getHeapUsage");
  await page.close();
  return (usedSize + backingStorageSize) / 2 ** 20;
}

export default async function ({ site, open }) {
  const script = (first) =>
    site.route("/worker.js", `${first} importScripts("/elm/Calls.dev.js"); ${WORKER_GLUE}`, {
      headers: ISOLATION_HEADERS,
    });
  for (const { capture, isolated } of CAPTURES) {
    script("");
    const plain = await megabytesOf(open, { isolated, tag: "" });
    script('importScripts("/dist/elm-impact.js");');
    const recorded = await megabytesOf(open, { isolated, tag: TAG });
    console.log(`A worker, ${capture}: ${recorded.toFixed(1)} MB, and ${plain.toFixed(1)} MB without the profiler`);
  }
}
