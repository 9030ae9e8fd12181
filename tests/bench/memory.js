/** What the agent adds to a worker's heap and buffers, and to what a page keeps of each hot reload. */
import { readFileSync } from "node:fs";
import { Instrumenter } from "../../js-bridge/node/instrument.ts";
import { ISOLATION_HEADERS } from "../../js-bridge/node/isolation.ts";
import { heapOf } from "./figures.js";
import { appPage, MORPHIR, TAG } from "../support/site.js";
import { CAPTURES, visited } from "../support/suite.js";
import { askWorker, PAGE_GLUE, WORKER_GLUE } from "../support/worker-app.js";

const MESSAGES = 10;
const RELOADS = 6;

async function megabytesOf(open, options) {
  const after = `window.worker = new Worker("/worker.js"); ${PAGE_GLUE}`;
  const page = await open(appPage("Kitchen", { after, ...options }), options);
  await askWorker(page, MESSAGES);
  if (options.tag) await visited(page, "Ask → Replied", MESSAGES);
  const { client } = page.workers().find((worker) => worker.url().includes("/worker.js"));
  return heapOf(client).finally(() => page.close());
}

/** As with Vite, no script that has been loaded is ever collected. */
async function keptOfReload({ site, open }, tag, code) {
  const page = await open(`<!doctype html>${tag}<script>all = []</script>`);
  const devtools = await page.createCDPSession();
  const heaps = [];
  for (let i = 0; i < RELOADS + 2; i++) {
    site.route(`/reload${i}.js`, `all.push({}); (function () { ${code}\n}).call(all[${i}]);`);
    await page.addScriptTag({ url: `/reload${i}.js` });
    await page.evaluate(() => window.ElmImpact?.report({ points: [] }));
    heaps.push(await heapOf(devtools));
  }
  await page.close();
  return (heaps.at(-1) - heaps[1]) / RELOADS;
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

  const code = readFileSync(`${MORPHIR}/cli/Morphir.Elm.CLI.js`, "utf8");
  const probed = new Instrumenter({ verifiable: true }).instrument(code, "app").code;
  const [plain, tagged] = [
    await keptOfReload({ site, open }, "", code),
    await keptOfReload({ site, open }, TAG, probed),
  ];
  console.log(
    `A hot reload of ${(code.length / 2 ** 20).toFixed(1)} MB keeps ${tagged.toFixed(2)} MB, and ${plain.toFixed(2)} MB without the profiler`,
  );
}
