/** `play` and `check` on the tape of a release, which is a use of all of `Office`. */
import assert from "node:assert/strict";
import { readFileSync, truncateSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { cli, cliJson, fixture, scratch } from "../support/cli.js";
import { officeFile } from "../support/office.js";
import { checkJson } from "../support/tapes.js";

const TAPE = fixture("version-1.elmtape");
const TEXT = readFileSync(TAPE, "utf8");
const APP = officeFile("dev");
const changed = (old, fresh) =>
  officeFile("dev", (source) => (assert.ok(source.includes(old), old), source.replace(old, () => fresh)));
const saved = (contents) => path.join(scratch({ "t.elmtape": contents }), "t.elmtape");

test("a tape of version 1 plays whole, to the same work in every run, however the file was saved", () => {
  const played = cliJson(["play", TAPE, APP]);
  const visits = Object.fromEntries(played.actions.map(({ name, visits: count }) => [name, count]));
  assert.deepEqual(
    [played.warnings, visits["start-up"], visits["typing → GotBoard.Typed"], visits["click → Followed"]],
    [[], 1, 3, 3],
  );
  for (const contents of [
    `\ufeff${TEXT.replaceAll("\n", "\r\n")}\r\n`,
    TEXT.trimEnd(),
    gzipSync(TEXT),
    Buffer.from(`\ufeff${TEXT}`, "utf16le"),
  ])
    assert.deepEqual(cliJson(["play", "-", APP], { input: contents }), played);
  assert.deepEqual(cliJson(["play", TAPE, officeFile("debug")]).actions[0], played.actions[0]);
  assert.equal(checkJson(TAPE, APP, officeFile("optimize")).same, true);
});

test("a loop of 1,000 turns in one function is 1,000 more work there, and fails the gate", () => {
  const start = "var $author$project$Office$Board$viewCard = function (card) {";
  // Five cards are drawn once in the start-up.
  const { status, same, grown, actions } = checkJson(
    TAPE,
    APP,
    changed(start, `${start} for (var i = 0; i < 200; i++) {}`),
    "--fail-above",
    "1",
  );
  const { work, functions } = actions.find(({ name }) => name === "start-up");
  assert.deepEqual(
    [status, same, work.after - work.before, functions[0].name],
    [1, true, 1000, "Office.Board.viewCard"],
  );
  assert.ok(grown.includes("start-up"));
  assert.equal(cli(["check", TAPE, APP, APP, "--fail-above", "0"]).status, 0);
});

const DIFFERENCES = [
  [
    "a port's value",
    "'kept',",
    "'held',",
    /other commands to `save`\. Before: \{"kept":"made"\}\. After: \{"held":"made"\}/,
  ],
  [
    "a delay",
    "$elm$core$Process$sleep(40)",
    "$elm$core$Process$sleep(45)",
    /other commands to `Process.sleep`\. Before: .*40.* After: .*45/,
  ],
  ["a request", "'/slow?t='", "'/slow?u='", /other commands to `Http`/],
  ["the title", "'Office '", "'Bureau '", /input 1 .*at `title`/],
  ["a text", "'Away'", "'Gone'", /something else, at `body\/div\[0\]\/a\[1\]: text`\. Before: "Away"\. After: "Gone"/],
  ["a listener", "'dblclick'", "'auxclick'", /treat an event differently .*listener for dblclick/],
  [
    "a stopped event",
    "Happened('alone'),\n\t\t\t\t\t\t\t\t\t\ttrue",
    "Happened('alone'), false",
    /treat an event differently.*Before: stops click\. After: nothing/,
  ],
  ["a subscription", "'resize'", "'scroll'", /other subscriptions/],
];

test("check names the first input at which two builds part, and what differs", () => {
  for (const [what, old, fresh, expected] of DIFFERENCES) {
    const after = officeFile("dev", (source) =>
      source.replace(new RegExp(RegExp.escape(old).replace(/(\\n|\\t)+/g, "\\s*")), () => fresh),
    );
    const { status, difference } = checkJson(TAPE, APP, after);
    assert.equal(status, 3, what);
    assert.match(difference, expected, what);
  }
});

test("a timer of another length fires as it was recorded, and check says so", () => {
  const slower = changed("$elm$core$Process$sleep(40)", "$elm$core$Process$sleep(4000)");
  assert.match(cli(["check", TAPE, APP, slower]).stderr, /a timer that the second build sets for another time/);
});

test("what a build needs and the tape does not have is said, and is never a silent failure", () => {
  for (const [old, fresh, expected] of [
    ["'clientX'", "'pageX'", /reads `pageX` of one of the page's objects, which is not on this tape/],
    ["'/slow?t='", "'/elsewhere?t='", /reply to a request that is not on this tape \(GET \/elsewhere\)/],
    ["'authToken'", "'apiToken'", /`Office` fails to start with the tape's flags/],
    ["'told'", "'heard'", /has no port `told`/],
  ]) {
    const after = changed(old, fresh);
    const { status, plays, difference } = checkJson(TAPE, APP, after, "--allow-changes");
    assert.deepEqual([status, plays], [3, false]);
    assert.match(difference, expected);
    assert.equal(cli(["play", TAPE, after]).status, 2);
  }
});

test("check's Markdown says where builds differ and none of the values, and its profiles can be compared", () => {
  const cwd = scratch();
  const { stdout } = cli(["check", TAPE, APP, changed("' at '", "' in '"), "--markdown", "-o", "pr.elmimpact"], {
    cwd,
  });
  assert.match(stdout, /ol\[0\]\/li\[0\]: text[^]*\| Action \| Visits \| Work before/);
  assert.doesNotMatch(stdout, /Ada/);
  assert.ok(cliJson(["diff", "pr.before.elmimpact", "pr.elmimpact"], { cwd }).points.length > 3);
  // This click sends requests, and a played one is never waited for.
  const started = cliJson(["report", "pr.elmimpact"], { cwd }).actions.find(({ name }) => name === "click → Started");
  assert.equal(started.partsMs.network, 0);
});

test("a profile never replaces the tape or a build", () => {
  const [tape, app] = [saved(TEXT), changed("' at '", "' in '")];
  const contents = () => [tape, app].map((file) => readFileSync(file, "utf8"));
  const before = contents();
  for (const output of [tape, app]) {
    assert.match(cli(["play", tape, app, "-o", output]).stderr, /would replace/);
    assert.match(cli(["check", tape, APP, app, "-o", output]).stderr, /would replace/);
  }
  assert.deepEqual(contents(), before);
});

test("an edited tape plays once it has the last line that its refusal gives", () => {
  const redacted = TEXT.replace("Ada", "Eva");
  const [, last] = /make its last line (.*)/.exec(cli(["play", saved(redacted), APP]).stderr);
  assert.equal(cli(["play", saved(redacted.replace(/.*\n$/, `${last}\n`)), APP]).status, 0);
});

test("a file that is no whole tape is refused, with the cause", () => {
  const huge = saved(TEXT);
  truncateSync(huge, 2 ** 29);
  for (const [args, expected] of [
    [[saved(TEXT.slice(0, TEXT.length / 2)), APP], /cut short/],
    [[saved(TEXT.replace("Ada", "Eva")), APP], /damaged, or has been edited/],
    [[saved(TEXT.replace('"version":1', '"version":2')), APP], /version 2.*Upgrade/],
    [[APP, TAPE], /is a tape\. It goes first/],
    [[huge, APP], /larger than 256 MB/],
    [[fixture("version-2.elmimpact"), APP], /not a tape/],
    [[TAPE, fixture("version-2.elmimpact")], /not compiled Elm/],
    [["absent.elmtape", APP], /no such file/],
  ]) {
    const { status, stdout, stderr } = cli(["play", ...args]);
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, expected);
  }
  assert.match(cli(["report", TAPE]).stderr, /It is a tape.*elm-impact play/);
  assert.match(cli(["fix", TAPE]).stderr, /--main/);
});
