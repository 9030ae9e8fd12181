/** Shares of time, beside clocks that are put around those calls alone in a page without the profiler. */
import { readFileSync } from "node:fs";
import { appPage, FIXTURES } from "../support/site.js";
import { ask } from "../support/suite.js";
import { interleave, mean, printTable, sum, verdict } from "./figures.js";

const FUNCTIONS = ["tailLoop", "kernelSort", "tinyCalls", "recursive", "midCalls"];
/** A page's JIT can be lucky, so each figure is the mean over several. */
const PAGES = 5;
const ROUNDS = 12;

function clockedSource() {
  const clocks = FUNCTIONS.map((name) => `$author$project$Shares$${name}`).map(
    (id, i) => `${id} = (function (fn) {
      var run = fn.f || fn;
      var timed = function (a, b) { var start = performance.now(), result = run(a, b); spent[${i}] += performance.now() - start; return result; };
      return fn.f ? F2(timed) : timed;
    })(${id});`,
  );
  const source = readFileSync(`${FIXTURES}/Shares.optimize.js`, "utf8");
  return source.replace("_Platform_export({", (call) => `${clocks.join("\n")}\n${call}`);
}

const sharesOf = (times) => times.map((time) => (100 * time) / sum(times));

async function measure(open) {
  const html = appPage("Shares", { mode: "optimize" });
  const pages = {
    clocks: await open(appPage("Shares", { mode: "clocked", tag: "<script>spent = [0, 0, 0, 0, 0]</script>" }), {
      isolated: true,
    }),
    sampled: await open(html, { isolated: true }),
    polled: await open(html),
  };
  const runners = Object.fromEntries(
    Object.entries(pages).map(([name, page]) => [name, () => ask(page, "run", 1, "done")]),
  );
  await interleave(runners, 5);
  for (const page of Object.values(pages))
    await page.evaluate(() => (window.spent?.fill(0), window.ElmImpact?.clear()));
  await interleave(runners, ROUNDS);

  const shares = { clocks: sharesOf(await pages.clocks.evaluate(() => window.spent)) };
  for (const capture of ["sampled", "polled"]) {
    const { functions, busyMs } = await pages[capture].evaluate(() => ElmImpact.report({ points: [] }));
    shares[capture] = sharesOf(FUNCTIONS.map((name) => functions.find((one) => one.name === `Shares.${name}`).total));
    shares[`${capture} self`] = Object.fromEntries(functions.map(({ name, self }) => [name, (100 * self) / busyMs]));
  }
  for (const page of Object.values(pages)) await page.close();
  return shares;
}

export default async function ({ site, open }) {
  site.route("/elm/Shares.clocked.js", clockedSource());
  const runs = [];
  for (let i = 0; i < PAGES; i++) runs.push(await measure(open));
  const share = (how, key) => mean(runs.map((run) => run[how][key] ?? 0));
  const table = (title, keys, label, columns) =>
    printTable([
      [title, ...columns],
      ...keys.map((key) => [label(key), ...columns.map((how) => `${share(how, key).toFixed(1)}%`)]),
    ]);
  const worst = (title, keys, how, reference, target) => {
    const error = Math.max(...keys.map((key) => Math.abs(share(how, key) - share(reference, key))));
    console.log(`${title}: ${error.toFixed(1)} points, ${verdict(error, target)}`);
  };

  const indices = [...FUNCTIONS.keys()];
  table("Total time", indices, (i) => FUNCTIONS[i], ["clocks", "sampled", "polled"]);
  worst("Worst error, sampled", indices, "sampled", "clocks", 3);
  worst("Worst error, polled", indices, "polled", "clocks", 5);

  const large = Object.keys(runs[0]["sampled self"]).filter(
    (name) => Math.max(share("sampled self", name), share("polled self", name)) > 5,
  );
  table("Self time", large, String, ["sampled self", "polled self"]);
  worst("Worst difference, polled against sampled", large, "polled self", "sampled self", 3);
}
