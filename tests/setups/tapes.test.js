/** `record --tape`, `check` and `fix`, on programs that are changed and compiled as a user would. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { compileElm } from "../../scripts/elm.ts";
import { LOOPBACK_ONLY } from "../support/browser.js";
import { CLI, cli, cliJson, runNode, scratch, writeFiles } from "../support/cli.js";
import { appPage } from "../support/site.js";
import { assertBetween, click, timedTest, useBrowser } from "../support/suite.js";
import { checkJson, saveTape } from "../support/tapes.js";
import { projectOf, WASTE, wastePage } from "../support/waste.js";

const suite = useBrowser();
const sourceOf = (program) => readFileSync(path.join(WASTE, "src", `${program}.elm`), "utf8");

function compiledIn(project, program, name = "app.js") {
  compileElm(project, [`src/${program}.elm`], path.join(project, name));
  return path.join(project, name);
}

/** Each edit is a text of the source, and what takes its place. */
function edited(program, ...edits) {
  const source = edits.reduce(
    (text, [old, fresh]) => (assert.ok(text.includes(old), old), text.replace(old, fresh)),
    sourceOf(program),
  );
  return compiledIn(projectOf(program, source), program);
}

const importing = (line) => ["import Browser\n", `import Browser\nimport ${line}\n`];
const keyedBy = (key) => [
  importing("Html.Keyed"),
  ["ul [] (List.map viewRow rows)", `Html.Keyed.ul [] (List.map (\\row -> ( ${key}, viewRow row )) rows)`],
];

const UNSAFE = {
  Digits: {
    use: (page) => page.type("#field", "12abc"),
    unsafe: [importing("Html.Lazy"), [", viewForm model.amount", ", Html.Lazy.lazy viewForm model.amount"]],
    parting: {
      kind: "fields",
      action: "typing → Typed",
      where: "div/div[0]/input[0]: value",
      before: '"12"',
      after: '"12a"',
    },
    safe: [
      importing("Html.Lazy"),
      [
        "ul [] (List.map (\\n -> li [] [ text (rate (n + String.length amount)) ]) (List.range 1 400))",
        "Html.Lazy.lazy rates amount",
      ],
      [
        "update : ",
        "rates amount =\n    ul [] (List.map (\\n -> li [] [ text (rate (n + String.length amount)) ]) (List.range 1 400))\n\n\nupdate : ",
      ],
    ],
  },
  Rename: {
    use: (page) => page.type("li:nth-child(2) input", "xyz"),
    unsafe: keyedBy("row.title"),
    parting: { kind: "focus", action: "typing → Retitled", where: "", before: "div/ul[0]/li[1]/input[0]", after: "" },
    safe: keyedBy("Debug.toString row.id"),
  },
  Guarded: {
    use: (page) => click(page, "#empty"),
    unsafe: [
      [
        "    div []\n        (List.map",
        "    let\n        shared =\n            bucket size\n    in\n    div []\n        (List.map",
      ],
      ["row + bucket size", "row + shared"],
    ],
    parting: { kind: "crash", action: "click → Emptied", where: "second", before: "", after: "Error" },
    safe: [
      [
        "    div []\n        (List.map",
        "    let\n        shared =\n            bucket (max 1 size)\n    in\n    div []\n        (List.map",
      ],
      ["row + bucket size", "row + shared"],
    ],
  },
};

for (const [program, { use, unsafe, parting, safe }] of Object.entries(UNSAFE)) {
  test(`check tells the unsafe fix of ${program} from the safe one`, async () => {
    const page = await suite.open(wastePage(program, { flags: null }));
    await click(page, "#act", 3);
    await use(page);
    const [tape, before, broken] = [await saveTape(page), edited(program), edited(program, ...unsafe)];

    const found = checkJson(tape, before, broken);
    assert.deepEqual([found.status, found.same, { ...found.parting, input: 0 }], [3, false, { ...parting, input: 0 }]);
    assert.match(found.difference, /^The builds part at input \d+/);
    assert.equal(cli(["check", tape, before, broken, "--allow-changes"]).status, 0);
    assert.doesNotMatch(cli(["check", tape, before, broken, "--markdown"]).stdout.split("\n")[0], /12a|Before|xyz/);

    const { status, same, difference, actions } = checkJson(
      tape,
      before,
      edited(program, ...safe),
      "--fail-above",
      "50",
    );
    assert.deepEqual([status, same, difference], [0, true, null]);
    const { work, visits } = actions.find(({ name }) => name === "click → Go");
    assert.equal(visits, 3);
    assert.ok(work.after < 0.7 * work.before, `${work.before} became ${work.after}`);
  });
}

test("a build that draws in a frame what the recorded one drew at once is given that frame", async () => {
  const page = await suite.open(wastePage("Digits", { flags: null }));
  await page.type("#field", "123", { delay: 80 });
  const later = edited("Digits", importing("Json.Decode"), [
    "onInput Typed",
    'Html.Events.on "input" (Json.Decode.map Typed Html.Events.targetValue)',
  ]);
  const { status, parting, actions } = checkJson(await saveTape(page), edited("Digits"), later, "--allow-changes");
  const { work, visits } = actions.find(({ name }) => name === "typing → Typed");
  assert.deepEqual([status, parting.kind, visits], [0, "events", 3]);
  assertBetween(work.after / work.before, 0.99, 1.01);
});

timedTest("fix keeps the patches that gain on a tape, in one diff, and changes no file", async () => {
  const page = await suite.open(wastePage("Planner", { flags: null }));
  await click(page, "#act", 4);
  const [tape, project] = [await saveTape(page), projectOf("Planner")];
  const before = compiledIn(project, "Planner");
  const files = () =>
    readdirSync(project, { recursive: true }).map((name) => [
      name,
      name.endsWith(".elm") && readFileSync(path.join(project, name), "utf8"),
    ]);
  const untouched = files();

  const { status, stdout, stderr } = await runNode([CLI, "fix", tape, "--main", "src/Planner.elm"], { cwd: project });
  assert.equal(status, 0, stderr);
  assert.deepEqual(files(), untouched);
  assert.match(stderr, /Looking for wasted work[^]*Kept: [^]*Looking again/);
  assert.ok(stdout.match(/^# {3}[\d.]+% less work in click → /gm).length >= 2, stdout);

  execFileSync("git", ["apply"], { cwd: project, input: stdout });
  const { same, actions } = checkJson(tape, before, compiledIn(project, "Planner", "after.js"));
  const { work } = actions.find(({ name }) => name.startsWith("click"));
  const promised = Number(/^# With this patch .*? ([\d.]+)% less work/.exec(stdout)[1]);
  assert.ok(same && Math.abs(100 * (1 - work.after / work.before) - promised) <= 0.5, stdout);
});

test("fix drops a patch that the tape shows to be unsafe, and says why", async () => {
  // The steps that are inspected never empty the list, but the tape does.
  const page = await suite.open(wastePage("Guarded", { flags: null }));
  await click(page, "#empty");
  await click(page, "#act", 4);
  const project = projectOf("Guarded");
  const elm = path.resolve("node_modules/.bin/elm");
  const spoiler = `#!/bin/sh\nsed 's/if size == 0 then/if size == 99 then/' src/Guarded.elm > spoilt\ngrep -q bucketResult spoilt && cp spoilt src/Guarded.elm\nexec ${elm} "$@"\n`;
  const compiler = path.join(writeFiles(scratch(), { elm: spoiler }), "elm");
  execFileSync("chmod", ["+x", compiler]);
  const args = ["fix", await saveTape(page), "--main", "src/Guarded.elm", "--compiler", compiler];
  const { patch, kept, dropped } = cliJson(args, { cwd: project });
  assert.deepEqual([patch, kept], ["", []]);
  assert.match(dropped[0].reason, /click → Emptied.*only the second build crashes/);
});

timedTest("a tape of several pages gives findings for the earlier ones, whose model holds lazy Html", async () => {
  const source = sourceOf("Guarded")
    .replace("import Browser\n", "import Browser\nimport Html.Lazy\n")
    .replace("{ clicks : Int, size : Int }", "{ clicks : Int, size : Int, banner : Html Msg }")
    .replace("{ clicks = 0, size = 7 }", '{ clicks = 0, size = 7, banner = Html.Lazy.lazy text "Hello" }')
    .replace("        , viewRows", "        , model.banner\n        , viewRows");
  const project = projectOf("Guarded", source);
  const app = compiledIn(project, "Guarded", "site/elm/Guarded.dev.js");
  writeFiles(project, {
    "site/index.html": appPage("Guarded", { tag: "" }),
    "scenario.mjs": `export default async (page) => {
      for (let i = 0; i < 4; i++) {
        await page.click("#act");
        await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
      }
      await page.reload();
      await page.click("#empty");
    };`,
  });
  const flags = ["-s", "scenario.mjs", "--tape", "use.elmtape", "--browser-arg", LOOPBACK_ONLY];
  const recorded = await runNode([CLI, "record", "site", ...flags], { cwd: project });
  assert.match(recorded.stderr, /Saved use\.elmtape\. The tape holds the app's data/);

  const { actions } = cliJson(["play", "use.elmtape", app, "-o", "played.elmimpact"], { cwd: project });
  assert.deepEqual(Object.fromEntries(actions.map(({ name, visits }) => [name, visits])), {
    "start-up": 2,
    "click → Go": 4,
    "click → Emptied": 1,
  });
  const report = cliJson(["report", "played.elmimpact"], { cwd: project });
  assert.deepEqual(report.actions.map(({ name }) => name).sort(), actions.map(({ name }) => name).sort());
  const [{ id, site, checked }] = report.findings;
  assert.deepEqual(
    [id, site.file, checked],
    ["repeated-call/Guarded.viewRows/Guarded.bucket", "src/Guarded.elm", "compiled"],
  );
});
