/** How often `record --repeat` and `diff --fail-above` fail a build: against itself, and when it is 20% slower. */
import { readFileSync } from "node:fs";
import { LOOPBACK_ONLY } from "../support/browser.js";
import { CLI, cli, runNode, scratch } from "../support/cli.js";
import { FIXTURES, appPage } from "../support/site.js";
import { interleave, spread, verdict } from "./figures.js";

const ROUNDS = Number(process.env.ROUNDS ?? 20);
const RECORD = "-s scenario.mjs -o b.elmimpact --no-findings --repeat 11 --baseline base --baseline-output a.elmimpact";
const SCENARIO = `export default async (page) => {
  for (let i = 0; i < 5; i++) {
    await page.click("#heavy");
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  }
};`;

/** The Kitchen, with every loop that many times as long. */
function build(folder, factor) {
  const code = readFileSync(`${FIXTURES}/Kitchen.dev.js`, "utf8");
  return {
    [`${folder}/index.html`]: appPage("Kitchen", { tag: "" }),
    [`${folder}/elm/Kitchen.dev.js`]: code.replace(/(?<=Work\$spin, )\d+/g, (turns) => Math.round(turns * factor)),
  };
}

export default async function () {
  // The loops are some four fifths of a click's latency, so a quarter more of them makes that 20% longer.
  const builds = { ...build("base", 2), ...build("same", 2), ...build("slower", 2 * 1.25) };
  const cwd = scratch({ "scenario.mjs": SCENARIO, ...builds });
  const gate = (folder) => async () => {
    const recorded = await runNode([CLI, "record", folder, ...RECORD.split(" "), "--browser-arg", LOOPBACK_ONLY], {
      cwd,
    });
    if (recorded.status !== 0) throw new Error(recorded.stderr);
    const { status, stdout } = cli(["diff", "a.elmimpact", "b.elmimpact", "--fail-above", "10", "--json"], { cwd });
    return {
      failed: status === 1,
      change: 100 * JSON.parse(stdout).points.find(({ name }) => name === "Heavy").change,
    };
  };
  const { same, slower } = await interleave({ same: gate("same"), slower: gate("slower") }, ROUNDS);
  const failures = (runs) => runs.filter(({ failed }) => failed).length;
  const changes = (runs) =>
    spread(
      runs.map(({ change }) => change),
      "%",
      1,
    );
  const missed = ROUNDS - failures(slower);
  console.log(
    `Against itself: ${changes(same)}. False alarms in ${ROUNDS}: ${failures(same)}, ${verdict(failures(same), 0)}`,
  );
  console.log(`20% slower: ${changes(slower)}. Missed in ${ROUNDS}: ${missed}, ${verdict(missed, ROUNDS / 20)}`);
}
