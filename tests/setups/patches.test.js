/** From `record` to a patch that compiles, and the same through the dev server. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { compileElm } from "../../scripts/elm.ts";
import { CLI, cli, cliJson, startNode, writeFiles } from "../support/cli.js";
import { useBrowser } from "../support/suite.js";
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
  { program: "EventLog", mode: "optimize", adds: /String\.fromInt item\.id/ },
  { program: "Grading", adds: /medianResult =/ },
  { program: "Shipping", adds: /Nothing ->/ },
  { program: "GuestList", adds: /Set\.member/ },
];

for (const { program, mode, adds } of CASES) {
  test(`${program}: the patch that fix prints compiles, and leaves the DOM as it was`, async () => {
    const page = await suite.open(wastePage(program, { mode }));
    await act(page, 3);
    const { id } = (await findingsOf(page, { point: "Clicked" })).find(
      isPlanted(PLANTED.find((one) => one.program === program)),
    );
    const project = projectOf(program);
    const source = () => readFileSync(path.join(project, "src", `${program}.elm`), "utf8");
    const before = source();
    const { stdout } = cli(["fix", await saveProfile(page, project), "--id", id], { cwd: project });
    assert.equal(source(), before);
    assert.match(stdout.replace(/^[^+].*/gm, ""), adds);
    assert.equal(
      await domAfterClicks(patchedPage(suite.site, program, stdout, project)),
      await domAfterClicks(wastePage(program, { tag: "" })),
    );
  });
}

test("through the dev server a finding has its line and its patch, also from a file with Windows line ends", async (t) => {
  const project = projectOf("Catalogue");
  const source = readFileSync(path.join(project, "src/Catalogue.elm"), "utf8");
  writeFiles(project, {
    "src/Catalogue.elm": source.replaceAll("\n", "\r\n"),
    "index.html": `<!doctype html><div id="app"></div><script src="main.js"></script>
<script>Elm.Catalogue.init({ node: document.getElementById("app"), flags: false })</script>`,
  });
  compileElm(project, ["src/Catalogue.elm"], path.join(project, "main.js"));
  const page = await suite.visit(await startNode(t, [CLI, "serve", project, "--port", "0"], /http:\/\/127\S+/));
  await act(page, 3);
  const [{ site, patch }] = await findingsOf(page, { point: "Clicked" });
  assert.equal(site.file, "src/Catalogue.elm");
  assert.match(source.split("\n")[site.line - 1], /^\s+viewShelf model$/);

  // The file keeps the finding and not the source, from which `report` writes the patch again.
  const file = await saveProfile(page, project);
  assert.equal(cliJson(["report", file, "--project", project]).findings[0].patch, patch);
  assert.equal(cliJson(["report", file], { cwd: path.dirname(project) }).findings[0].patch, null);
  assert.match(cli(["report", file]).stdout.split("\n").slice(0, 4).join("\n"), /Catalogue\.viewShelf is built again/);
  assert.match(cli(["fix", file, "--id", "other"]).stderr, /has no finding other\. It has: missing-lazy/);
  assert.match(await domAfterClicks(patchedPage(suite.site, "Catalogue", patch, project)), /id="act"/);
});
