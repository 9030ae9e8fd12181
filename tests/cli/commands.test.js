import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { cli, cliJson, fixture, scratch } from "../support/cli.js";
import { named } from "../support/suite.js";

const reportOf = (input) => cliJson(["report", "-"], { input });

const utf16 = (text) => Buffer.from(text, "utf16le");
const RESAVED = {
  "a BOM": (text) => `\ufeff${text}`,
  "UTF-16": (text) => utf16(`\ufeff${text}`),
  "UTF-16, big-endian": (text) => utf16(`\ufeff${text}`).swap16(),
  "UTF-16 without a BOM": utf16,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "blank lines": (text) => `\n\n${text.replaceAll("\n", "\n \n")}`,
  "gzip around UTF-16": (text) => gzipSync(utf16(`\ufeff${text}`)),
};
for (const name of [
  "trace.json",
  "nodes.cpuprofile",
  "two.speedscope.json",
  "stacks.folded",
  "lines.coz",
  "tabs.coz",
  "firefox-raw.json",
]) {
  test(`${name} gives the same however it was saved`, () => {
    const text = readFileSync(fixture(name), "utf8");
    const expected = reportOf(text);
    assert.ok(expected.functions.length + expected.points.length > 0);
    for (const [how, resave] of Object.entries(RESAVED)) assert.deepEqual(reportOf(resave(text)), expected, how);
  });
}

test("report: counts, unknown calls, and a table", () => {
  const { unit, capture, functions } = cliJson(["report", fixture("stacks.folded")]);
  assert.deepEqual(
    [unit, capture, named(functions, "main")],
    ["count", "imported", { name: "main", total: 5.5, self: 4, calls: null }],
  );
  assert.match(cli(["report", fixture("trace.json")]).stdout, /^ +6 ms +6 ms +1 {2}query$/m);
  assert.match(
    cli(["report", fixture("version-1.elmimpact"), "--point", "Heavy"]).stdout,
    /^ {2}Make .* 2× faster and Heavy takes/m,
  );
  assert.doesNotMatch(cli(["report", "-"], { input: "a\x1b[2Jb 1" }).stdout, /\p{Cc}(?<!\n)/u);
});

test("diff: exit codes", () => {
  const cwd = scratch({ "old.txt": "a;b 100\n", "new.txt": "a;b 108\n" });
  const diff = (...args) => cli(["diff", "old.txt", "new.txt", ...args], { cwd });
  assert.deepEqual([diff().status, diff("--fail-above", "10").status, diff("--fail-above", "5%").status], [0, 0, 1]);
  assert.deepEqual(JSON.parse(diff("--json", "--fail-above", "5").stdout).regressions, ["total"]);
  assert.match(diff("--fail-above", "lots").stderr, /must be a number/);
  assert.equal(diff("--fail-above", "lots").status, 2);
});

test("convert and merge, through files and pipes", () => {
  const cwd = scratch();
  const ours = fixture("version-1.elmimpact");
  const total = (report) => named(report.functions, "Kitchen.big").total;
  const expected = total(cliJson(["report", ours]));
  for (const name of ["a.elmimpact", "a.json.gz", "a.speedscope.json"]) {
    assert.equal(cli(["convert", ours, "-o", name], { cwd }).status, 0);
    assert.equal(total(cliJson(["report", name], { cwd })), expected);
  }
  assert.ok(Math.abs(total(reportOf(cli(["convert", ours, "--to", "collapsed"]).stdout)) - 1000 * expected) < 10);

  const merged = reportOf(
    cli(["merge", ours, fixture("trace.json"), "--offset", "5", "--to", "elm-impact"], { encoding: "buffer" }).stdout,
  );
  assert.ok(
    Math.abs(named(merged.threads, "trace.json: server (pid 1, tid 1)").startMs - merged.window.startMs - 5) < 1e-6,
  );
  assert.deepEqual(merged.points, cliJson(["report", ours]).points);
});

test("a failure names its cause, exits with 2, and writes nothing", () => {
  const whole = gzipSync(readFileSync(fixture("trace.json")));
  // Its end states 3 GB, as that of a real one would.
  const bomb = Buffer.concat([whole, Buffer.alloc(4e6), Buffer.from(Uint32Array.of(3e9).buffer)]);
  const cwd = scratch({
    "cut.gz": whole.subarray(0, 200),
    "bomb.gz": bomb,
    "zeros.gz": gzipSync(Buffer.alloc(1e8)),
    "kept.json": "mine",
  });
  const failures = [
    [["report", "missing"], /missing could not be opened. There is no such file/],
    [["report", "."], /It is a folder/],
    [["report", "cut.gz"], /gzip data is damaged or cut short/],
    [["report", "bomb.gz"], /larger than 2 GB/],
    [["convert", "zeros.gz", "-o", "kept.json"], /binary file/],
    [["convert", fixture("trace.json"), "-o", "out.pdf"], /Choose a format with --to/],
    [["convert", fixture("trace.json"), "-o", "no/out.json"], /could not be written \(ENOENT\)/],
    [["merge", fixture("trace.json"), fixture("stacks.folded"), "-o", "out.json"], /Only profiles with a clock/],
    [["report", fixture("trace.json"), "--point", "Nope"], /no point named Nope/],
    [["explain"], /unknown command/],
  ];
  for (const [args, message] of failures) {
    const { status, stderr } = cli(args, { cwd });
    assert.match(stderr, message);
    assert.equal(status, 2);
  }
  assert.equal(readFileSync(path.join(cwd, "kept.json"), "utf8"), "mine");
  assert.ok(!existsSync(path.join(cwd, "out.json")));
  assert.match(cli(["diff", "--help"]).stdout, /--fail-above/);
});

test("a file that is cut short passes no gate, even after it has been saved again, and fix tells of the cut", () => {
  const whole = fixture("version-2-findings.elmimpact");
  const cwd = scratch({ "cut.elmimpact": readFileSync(whole).subarray(0, 6000) });
  cli(["convert", "cut.elmimpact", "-o", "again.elmimpact"], { cwd });
  for (const files of [
    [whole, "cut.elmimpact"],
    ["again.elmimpact", whole],
  ]) {
    const { status, stdout, stderr } = cli(["diff", ...files, "--fail-above", "10"], { cwd });
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, /neither pass nor fail. The file is cut short at byte 6,000/);
  }
  assert.match(cli(["fix", "cut.elmimpact"], { cwd }).stderr, /cut short/);
});

test("a name stays text in Markdown, and outlasts its path in a narrow table", () => {
  const cwd = scratch({ "names.folded": "``` <img src=x> `[a](http://b)` 5\n" });
  const { stdout } = cli(["report", "names.folded", "--markdown"], { cwd });
  assert.match(stdout, /^\| (&#96;){3} &#60;img src=x&#62; &#96;&#91;a&#93;\(http&#58;\/\/b\)&#96; \| 5 \|/m);
});
