/** `record` ends whatever the page or the scenario does, and saves what there is. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { LOOPBACK_ONLY } from "../support/browser.js";
import { CLI, cli, cliJson, runNode, scratch } from "../support/cli.js";
import { appPage, FIXTURES } from "../support/site.js";
import { named } from "../support/suite.js";

const ARGS = [
  CLI,
  ..."record . -s scenario.mjs -o out.elmimpact --no-findings --browser-arg".split(" "),
  LOOPBACK_ONLY,
];

/** The scenario greets twice, and then does the rest. */
const projectWith = (rest, after = "") =>
  scratch({
    "index.html": appPage("Guest", { tag: "", after }),
    "elm/Guest.dev.js": readFileSync(`${FIXTURES}/Guest.dev.js`),
    "tmp/.keep": "",
    "scenario.mjs": `const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
      export default async (page) => { await page.click("#greet"); await page.click("#greet"); ${rest} }`,
  });

function assertSaved(cwd, isWhole) {
  const { points, warnings } = cliJson(["report", "out.elmimpact"], { cwd });
  assert.equal(named(points, "Greet").visits, 2);
  assert.equal(/did not come to its end/.test(warnings.join()), !isWhole);
  const gate = cli(["diff", "out.elmimpact", "out.elmimpact", "--fail-above", "10"], { cwd });
  assert.equal(gate.status, isWhole ? 0 : 2);
}

const FAILURES = {
  "a scenario that throws": ['await sleep(100); await page.click("#missing")', /The scenario failed: No element/],
  "a scenario that throws before its last message is shown": ['throw new Error("Early")', /The scenario failed: Early/],
  "a promise that the scenario does not await": ['page.click("#missing"); await sleep(5000)', /nothing awaited/],
  "a page that reloads just after the scenario": [
    "await sleep(100); await page.evaluate(() => { ElmImpact.report = () => new Promise(() => location.reload()); })",
    /reloaded, left or closed just after the scenario/,
  ],
  "a page that crashes": [
    'await sleep(1500); await (await page.createCDPSession()).send("Page.crash")',
    /The page crashed/,
  ],
  "a page that is stuck": ["await sleep(100); await page.evaluate(() => { for (;;); })", /took over 4 s.*--timeout/],
};
for (const [name, [rest, cause]] of Object.entries(FAILURES)) {
  test(name, async () => {
    const cwd = projectWith(rest);
    const { status, stderr } = await runNode([...ARGS, "--timeout", /stuck/.test(name) ? "4" : "60"], { cwd });
    assert.match(stderr, cause);
    assert.equal(status, 2);
    assertSaved(cwd, false);
  });
}

test("dialogs are answered, and the output goes through a symbolic link", async () => {
  const dialogs = 'app.ports.said.subscribe(() => { alert(1); window.answers = [confirm(2), prompt(3, "default")]; })';
  const cwd = projectWith('await sleep(200); console.log(await page.evaluate("answers"))', dialogs);
  symlinkSync("tmp/real.elmimpact", path.join(cwd, "out.elmimpact"));
  const { status, stdout } = await runNode(ARGS, { cwd });
  assert.deepEqual([status, stdout], [0, "[ true, 'default' ]\n"]);
  assertSaved(cwd, true);
  assert.ok(lstatSync(path.join(cwd, "out.elmimpact")).isSymbolicLink());

  const twice = cli([...ARGS.slice(1), "--baseline", ".", "--baseline-output", "./tmp/real.elmimpact"], { cwd });
  assert.deepEqual([twice.status, /name the same file/.test(twice.stderr)], [2, true]);
  assert.ok(existsSync(path.join(cwd, "tmp/real.elmimpact")));
});

test("Ctrl+C saves, and leaves no browser profile behind", async () => {
  const cwd = projectWith('await sleep(100); console.log("waiting"); await sleep(60_000)');
  const child = spawn(process.execPath, ARGS, { cwd, env: { ...process.env, TMPDIR: path.join(cwd, "tmp") } });
  await once(child.stdout, "data");
  child.kill("SIGINT");
  assert.deepEqual(await once(child, "exit"), [130, null]);
  assert.deepEqual(readdirSync(path.join(cwd, "tmp")), [".keep"]);
  assertSaved(cwd, false);
});
