/** Runs the benchmarks that are named, or all but the two long ones. Each prints its figures beside its targets. */
import { availableParallelism, cpus } from "node:os";
import { launchChromium } from "../support/browser.js";
import { startSite } from "../support/site.js";

const QUICK = [
  "shares",
  "overhead",
  "loading",
  "memory",
  "lab",
  "accuracy",
  "coverage",
  "flood",
  "long-update",
  "overlay",
  "curves",
  "findings",
  "work",
  "tapes",
  "growth",
  "rewrite",
  "files",
  "depth",
];
const ALL = [...QUICK, "gate", "soak"];

const names = process.argv.length > 2 ? process.argv.slice(2) : QUICK;
const unknown = names.find((name) => !ALL.includes(name));
if (unknown) {
  console.error(`There is no benchmark ${unknown}. Choose from: ${ALL.join(", ")}.`);
  process.exit(2);
}

const site = await startSite();
const browser = await launchChromium(["--js-flags=--expose-gc", "--enable-precise-memory-info"]);
console.log(`${await browser.version()}, Node ${process.version}, ${availableParallelism()} × ${cpus()[0].model}`);
try {
  for (const name of names) {
    console.log(`\n== ${name}`);
    const { default: run } = await import(`./${name}.js`);
    await run({ site, browser, open: (html, options) => site.open(browser, html, options) });
  }
} finally {
  await browser.close();
  site.close();
}
