/** `run` and `register`, on programs that use processes and threads as elm-test and elm-review do. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { compileElm } from "../../scripts/elm.ts";
import { inRoot } from "../../scripts/paths.ts";
import { CLI, cli, cliJson, runNode, scratch, writeFiles } from "../support/cli.js";
import { FIXTURES } from "../support/site.js";
import { named } from "../support/suite.js";

const SHAPES = readFileSync(`${FIXTURES}/Shapes.dev.js`);
const ASK = 'const { ports } = require("./shapes.cjs").Elm.Shapes.init();';

test("test workers that are ended by SIGTERM give one profile, with a point for each test, and findings", () => {
  const cwd = scratch({
    "elm.json": readFileSync(inRoot("tests/fixtures/elm.json")),
    "worker.cjs": `const { ports } = require("./tests.js").Elm.Test.Generated.Main.init();
      ports.finished.subscribe((passed) => process.send(passed));
      process.on("message", (index) => ports.start.send(index));`,
    "runner.cjs": `for (const index of [0, 1]) {
        const worker = require("child_process").fork("worker.cjs");
        worker.on("message", (passed) => (console.log(passed), worker.kill())).send(index);
      }
      process.exitCode = 3;`,
  });
  cpSync(inRoot("tests/fixtures/runner/src"), path.join(cwd, "src"), { recursive: true });
  compileElm(cwd, ["src/Test/Generated/Main.elm"], path.join(cwd, "tests.js"));
  // elm-test marks its tests with a symbol that it declares outside the compiled code. Its kernel has plain names.
  const compiled = readFileSync(path.join(cwd, "tests.js"), "utf8");
  const marked = compiled.replace("var $author$project$Suite$tests =", "var mark = outerSymbol;\n$& mark &&");
  assert.notEqual(marked, compiled);
  writeFiles(cwd, { "tests.js": `var outerSymbol = Symbol();\n${marked}` });
  const { status, stdout } = cli(["run", "--", process.execPath, "runner.cjs"], { cwd });
  assert.deepEqual([status, stdout], [3, "true\ntrue\n"]);
  const { actions, points, threads, findings } = cliJson(["report", "elm-impact.elmimpact"], { cwd });
  assert.equal(threads.length, 2);
  assert.equal(actions[0].name, "Shares › stay below the total");
  for (const name of ["Sums › adds up", "Shares › stay below the total"]) assert.equal(named(points, name).visits, 1);
  const { kind, site, patch } = named(findings, "Suite.total");
  assert.deepEqual([kind, site.file], ["repeated-call", "src/Suite.elm"]);
  assert.match(patch, /^\+ +total count/m);
  assert.deepEqual(cliJson(["report", "elm-impact.elmimpact", "--point", "Sums › adds up"], { cwd }).findings, []);
});

test("a thread that is terminated, and one that outlives its process, are both saved", () => {
  const cwd = scratch({
    "shapes.cjs": SHAPES,
    "thread.cjs": `${ASK} const { parentPort } = require("worker_threads");
      ports.answer.subscribe(() => parentPort.postMessage(0));
      parentPort.on("message", () => ports.ask.send(4));`,
    "main.cjs": `const { Worker } = require("worker_threads");
      const ask = (worker) => new Promise((resolve) => worker.once("message", resolve).postMessage(0));
      const workers = [new Worker("./thread.cjs"), new Worker("./thread.cjs")];
      Promise.all(workers.map(ask)).then(() => workers[0].terminate()).then(() => process.exit());`,
  });
  assert.equal(
    cli(["run", "--no-findings", "-o", "all.elmimpact", "--", process.execPath, "main.cjs"], { cwd }).status,
    0,
  );
  assert.equal(named(cliJson(["report", "all.elmimpact"], { cwd }).points, "Ask").visits, 2);
});

test("a command that is missing, or runs no Elm, is told and saves nothing", () => {
  const cwd = scratch();
  assert.match(cli(["run", "--", "no-such-program"], { cwd }).stderr, /no-such-program could not be started/);
  const { status, stderr } = cli(["run", "--", process.execPath, "-e", "0"], { cwd });
  assert.match(stderr, /no Node process loaded Elm code/);
  assert.deepEqual([status, existsSync(path.join(cwd, "elm-impact.elmimpact"))], [2, false]);
});

test("a write that fails leaves the earlier profile, and fails aloud", async () => {
  const cwd = scratch({
    "shapes.cjs": SHAPES,
    "kept.elmimpact": "earlier",
    "main.cjs": `${ASK} ports.ask.send(4);
      require("fs").writeSync = require("fs").writeFileSync = () => { throw Object.assign(new Error(), { code: "ENOSPC" }); };
      require("module").syncBuiltinESMExports();`,
  });
  const env = { ...process.env, ELM_IMPACT_OUTPUT: "kept.elmimpact" };
  const { status, stderr } = await runNode(["--import", inRoot("dist/register.js"), "main.cjs"], { cwd, env });
  assert.match(stderr, /kept.elmimpact could not be written \(ENOSPC\)/);
  assert.deepEqual([status, readFileSync(path.join(cwd, "kept.elmimpact"), "utf8")], [2, "earlier"]);
});

const ENDLESS = `const { ports } = require("./noisy.cjs").Elm.Noisy.init();
  ports.act.send(["spin", 10]);
  require("fs").writeSync(1, "pid " + process.pid + "\\n");
  ports.act.send(["spin", 1e15]);`;

for (const [signal, code, node] of [
  ["SIGINT", 130, process.execPath],
  ["SIGTERM", 143, process.env.OLDEST_NODE],
  ["SIGHUP", 129, process.execPath],
]) {
  test(`${signal} ends a process in the middle of an update, and its recording is saved`, async () => {
    const cwd = scratch({ "noisy.cjs": readFileSync(`${FIXTURES}/Noisy.dev.js`), "main.cjs": ENDLESS });
    const run = spawn(process.execPath, [CLI, "run", "--", node, "main.cjs"], { cwd });
    const exit = once(run, "exit");
    let printed = "";
    while (!/pid \d+\n/.test(printed)) printed += await once(run.stdout, "data");
    // One goes to the process itself, and the others through `run`.
    process.kill(signal === "SIGHUP" ? Number(/pid (\d+)/.exec(printed)[1]) : run.pid, signal);
    assert.deepEqual(await exit, [code, null]);
    assert.equal(named(cliJson(["report", "elm-impact.elmimpact"], { cwd }).functions, "Part.Work.spin").calls, 2);
  });
}

test("a signal that the program handles is the program's alone", () => {
  const cwd = scratch({
    "shapes.cjs": SHAPES,
    "main.cjs": `${ASK} ports.ask.send(4); const alive = setInterval(() => {}, 1000);
      console.log(process.listenerCount("SIGTERM"));
      process.once("SIGTERM", () => setTimeout(() => (console.log("handled"), clearInterval(alive)), 400));
      process.kill(process.pid, "SIGTERM");`,
  });
  const { status, stdout } = cli(["run", "--no-findings", "--", process.execPath, "main.cjs"], { cwd });
  assert.deepEqual([status, stdout], [0, "0\nhandled\n"]);
});

test("run says so when a process cannot write its profile", () => {
  const cwd = scratch({ "shapes.cjs": SHAPES, "main.cjs": `${ASK} ports.ask.send(4);` });
  const { status, stderr } = cli(
    ["run", "--", "sh", "-c", `trap "" XFSZ; ulimit -f 0; "${process.execPath}" main.cjs`],
    { cwd },
  );
  assert.match(stderr, /EFBIG[^]*A profile could not be written in /);
  assert.deepEqual([status, /no Node process/.test(stderr)], [2, false]);
});
