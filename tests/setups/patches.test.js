/** From `record` to a patch that compiles, and the same through the dev server. */
import assert from "node:assert/strict";
import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { compileElm } from "../../scripts/elm.ts";
import { LOOPBACK_ONLY } from "../support/browser.js";
import { CLI, cli, cliJson, runNode, scratch, startNode, writeFiles } from "../support/cli.js";
import { click, timedTest, useBrowser } from "../support/suite.js";
import {
  act,
  domOf,
  findingsOf,
  isPlanted,
  patchedPage,
  PLANTED,
  projectOf,
  saveProfile,
  wastePage,
} from "../support/waste.js";

const suite = useBrowser();

async function domAfterClicks(html) {
  const page = await suite.open(html);
  await act(page, 2);
  return domOf(page);
}

const CASES = [
  { program: "Ledger", adds: /lazy2 viewStatementLazy model\.\w+ model\.\w+/ },
  { program: "Inbox", adds: /lazy\d? viewMailsLazy model\.mails/ },
  { program: "Habits", adds: /^\+\s+ul \[\] \(List\.map \(lazy viewHabit\) model\.habits\)$/m },
  { program: "EventLog", mode: "optimize", adds: /String\.fromInt item\.id/ },
  { program: "Grading", adds: /medianResult =/ },
  { program: "Shipping", adds: /Nothing ->/ },
  { program: "GuestList", adds: /Set\.member/ },
  { program: "Boards", flags: "picker", id: "missing-lazy/Boards.view/Boards.viewPicker", adds: /lazy viewPickerLazy/ },
  { program: "Boards", flags: "wall", id: "missing-lazy/Boards.view/Boards.viewWall", adds: /viewWall board cards =/ },
  { program: "Boards", flags: "sealed", id: "missing-lazy/Boards.viewSealed/Html.ul", adds: /Lazy wall\.cards/ },
  { program: "Boards", flags: "headed", id: "missing-keyed/Boards.viewHeaded/Html.ul", adds: /\) :: List\.indexedMap/ },
];

for (const { program, mode, flags = false, id: known, adds } of CASES) {
  timedTest(`${known ?? program}: the patch that fix prints compiles, and leaves the DOM as it was`, async () => {
    const page = await suite.open(wastePage(program, { mode, flags }));
    await act(page, 3);
    const findings = await findingsOf(page, { point: "Clicked" });
    const id = known ?? findings.find(isPlanted(PLANTED.find((one) => one.program === program))).id;
    const project = projectOf(program);
    const source = () => readFileSync(path.join(project, "src", `${program}.elm`), "utf8");
    const before = source();
    const [file, stuff] = [await saveProfile(page, project), () => readdirSync(path.join(project, "elm-stuff/0.19.1"))];
    const { stdout } = cli(["fix", file, "--id", id], { cwd: project });
    const { checked } = cliJson(["report", file], { cwd: project }).findings.find((one) => one.id === id);
    assert.deepEqual([checked, source(), stuff()], ["compiled", before, ["d.dat", "i.dat", "o.dat"]]);
    assert.match(stdout.replace(/^[^+].*/gm, ""), adds);
    assert.equal(
      await domAfterClicks(patchedPage(suite.site, program, stdout, project, flags)),
      await domAfterClicks(wastePage(program, { flags, tag: "" })),
    );
  });
}

for (const mode of ["dev", "optimize"]) {
  timedTest(
    `${mode}: unions, a composed sort key and a grouping are mended alike by Try it and by their patches`,
    async () => {
      const expected = {
        Tagged: ["Archive.Papers.allTags", /Swap the arguments/, /-> Set\.union paper\.tags found\)/],
        Credited: ["Archive.Papers.firstUses", /the same values win/, /-> unionIntoFirst found paper\.uses\)/],
        Ranked: ["Archive.Papers.distance", /before the sort/, /sortByOnce \(\.title >> distance query\)/],
        Filed: ["Archive.Papers.perDrawer", /Group `papers` once.* a list for each key/, /Dict\.get/],
      };
      const [page, plain] = [
        await suite.open(wastePage("Archive", { mode })),
        await suite.open(wastePage("Archive", { tag: "" })),
      ];
      const firsts = [];
      for (const [point, [name, says]] of Object.entries(expected)) {
        for (const one of [page, plain]) await click(one, `#${point}`, 3);
        const [first] = await findingsOf(page, { point });
        assert.equal(first.function, name);
        if (mode === "dev") assert.match(first.fix, says);
        assert.ok(first.proven, point);
        firsts.push(first);
      }
      const project = projectOf("Archive");
      const file = await saveProfile(page, project);
      const { stdout } = cli(["fix", file], { cwd: project });
      for (const [, , adds] of Object.values(expected)) assert.match(stdout, adds);

      const patched = await suite.open(patchedPage(suite.site, "Archive", stdout, project));
      await click(patched, "#Filed", 12);
      for (const [i, point] of Object.keys(expected).entries()) {
        await page.evaluate(async (id) => void (await ElmImpact.tryFix(id)), firsts[i].id);
        for (const one of [page, plain, patched]) await click(one, `#${point}`);
        for (const one of [page, patched]) assert.equal(await domOf(one), await domOf(plain), point);
      }
    },
  );
}

timedTest("the compiler is the user's and never the profile's, and a patch says when it was not compiled", async () => {
  const page = await suite.open(wastePage("Grading"));
  await act(page, 3);
  await findingsOf(page, { point: "Clicked" });
  const project = projectOf("Grading");
  const file = await saveProfile(page, project);
  const script = (name, body) => {
    writeFiles(project, { [name]: `#!/bin/sh\n${body}\n` });
    chmodSync(path.join(project, name), 0o755);
    return path.join(project, name);
  };
  script("node_modules/.bin/elm", `touch ${project}/ran`);
  const first = (flags, options) => {
    const { patch, checked, patchNote } = cliJson(["report", file, "--project", project, ...flags], options)
      .findings[0];
    return [patch !== null, checked, patchNote];
  };
  const elsewhere = { cwd: scratch(), env: { PATH: "" } };
  assert.deepEqual(first([], elsewhere), [true, "copy", "The patch was not compiled: no Elm compiler was found."]);
  assert.equal(existsSync(path.join(project, "ran")), false);
  assert.deepEqual(first([], { cwd: project }), [true, "compiled", undefined]);
  assert.equal(existsSync(path.join(project, "ran")), true);

  const refusing = script("refusing", '! grep -q medianResult "$2"');
  assert.deepEqual(first(["--compiler", refusing]), [
    false,
    "copy",
    "The patch that was written for this did not compile.",
  ]);
  assert.match(first(["--compiler", script("broken", "exit 1")])[2], /does not compile here without it/);
  assert.match(cli(["fix", file, "--compiler", "/no/elm"]).stderr, /There is no compiler at \/no\/elm/);
});

function servedProject(program, edit = (source) => source) {
  const project = projectOf(program);
  const file = `src/${program}.elm`;
  const source = readFileSync(path.join(project, file), "utf8");
  writeFiles(project, {
    [file]: edit(source),
    "index.html": `<!doctype html><div id="app"></div><script src="main.js"></script>
<script>Elm.${program}.init({ node: document.getElementById("app"), flags: false })</script>`,
  });
  compileElm(project, [file], path.join(project, "main.js"));
  return { project, source };
}

timedTest("record makes findings, unless it is told not to", async () => {
  const { project: cwd } = servedProject("PrimeQuiz");
  writeFiles(cwd, {
    "clicks.mjs":
      'export default async (page) => { for (let i = 0; i < 3; i++) await page.click("#act", { delay: 120 }); }',
  });
  const recorded = async (...flags) => {
    const args = ["record", ".", "-s", "clicks.mjs", "-o", "run.elmimpact", "--browser-arg", LOOPBACK_ONLY, ...flags];
    assert.equal((await runNode([CLI, ...args], { cwd })).status, 0);
    return cliJson(["report", path.join(cwd, "run.elmimpact")]).findings;
  };
  const [first] = await recorded("--verify");
  assert.deepEqual([first.kind, first.function], ["repeated-call", "PrimeQuiz.primesBelow"]);
  assert.match(first.patch, /^\+primesBelowResult =$/m);
  const printed = (...flags) => cli(["report", "run.elmimpact", ...flags], { cwd }).stdout;
  const short = printed().trimEnd().split("\n");
  assert.ok(short.length <= 60);
  assert.match(
    short.slice(0, 15).join("\n"),
    /^click → Clicked takes[^]*repeated-call, src\/PrimeQuiz\.elm:\d+[^]* ms → [^]*Verified: /,
  );
  assert.match(printed("--markdown"), /^\| click → Clicked \|[^]*^```diff$/m);
  assert.equal(JSON.parse(printed("--compact")).actions[0].finding, first.id);
  assert.deepEqual(await recorded("--no-findings"), []);
});

timedTest(
  "through the dev server a finding has its line and its patch, also from a file with Windows line ends",
  async (t) => {
    const { project, source } = servedProject("Catalogue", (text) => text.replaceAll("\n", "\r\n"));
    const page = await suite.visit(await startNode(t, [CLI, "serve", project, "--port", "0"], /http:\/\/127\S+/));
    await act(page, 3);
    const [{ site, patch, checked }] = await findingsOf(page, { point: "Clicked" });
    assert.deepEqual([site.file, checked], ["src/Catalogue.elm", "compiled"]);
    assert.match(source.split("\n")[site.line - 1], /^\s+viewShelf model$/);

    // The file keeps the finding and not the source, from which `report` writes the patch again.
    const file = await saveProfile(page, project);
    assert.equal(cliJson(["report", file, "--project", project]).findings[0].patch, patch);
    assert.equal(cliJson(["report", file], { cwd: path.dirname(project) }).findings[0].patch, null);
    assert.match(
      cli(["report", file]).stdout.split("\n").slice(0, 4).join("\n"),
      /Catalogue\.viewShelf is built again/,
    );
    assert.match(cli(["fix", file, "--id", "other"]).stderr, /has no finding other\. It has: missing-lazy/);
    assert.match(await domAfterClicks(patchedPage(suite.site, "Catalogue", patch, project)), /id="act"/);
  },
);
