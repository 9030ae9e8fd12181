/** Programs that the obvious fix would break. Each gets a safe one, which behaves as the app does when tried and when patched. */
import assert from "node:assert/strict";
import { cli, cliJson } from "../support/cli.js";
import { useAtRandom } from "../support/random-user.js";
import { report, timedTest, useBrowser } from "../support/suite.js";
import { act, findingsOf, patchedPage, projectOf, saveProfile, wastePage } from "../support/waste.js";

const suite = useBrowser();
const SEED = 20_261;
const STEPS = 8;

const CASES = [
  {
    program: "Digits",
    fixes: ["missing-lazy/Digits.viewForm/Html.ul"],
    passedOver: { "Digits.viewForm": /sets a field's `value` or `checked`/ },
    adds: /Html\.Lazy\.lazy \w+ amount/,
  },
  { program: "Rename", fixes: ["missing-keyed/Rename.view/Html.ul"], adds: /\( idToKey item\.id, viewRow item \)/ },
  {
    program: "Guarded",
    fixes: ["repeated-call/Guarded.viewRows/Guarded.bucket"],
    adds: /if List\.isEmpty rows then[^]*else if size == 0 then[^]*bucketResult =/,
  },
  ...["dev", "optimize"].map((mode) => ({
    program: "Planner",
    mode,
    fixes: [
      "missing-lazy/Planner.Forecast.view/Planner.Forecast.viewWeeks",
      "missing-lazy/Planner.viewNote/Html.div",
      "missing-keyed/Planner.viewJobs/Html.ul",
    ],
    passedOver: { "Planner.Forecast.view": /`value` or `checked`/, "Planner.viewNote": /Another branch shows/ },
    adds: /Id\.toInt item\.ticket/,
  })),
];

for (const { program, mode = "dev", fixes, passedOver = {}, adds } of CASES) {
  timedTest(`${program}, ${mode}: its fixes are safe, whatever the user does`, async () => {
    const setting = { mode, flags: null };
    const tried = await suite.open(wastePage(program, setting));
    await act(tried, 4);
    const found = (await findingsOf(tried)).filter(({ proven }) => proven).map(({ id }) => id);
    assert.deepEqual(
      fixes.filter((id) => !found.includes(id)),
      [],
      `found only ${found.join(", ")}`,
    );
    const reasons = (await report(tried)).inspections.flatMap((inspection) => inspection.passedOver);
    for (const [name, reason] of Object.entries(passedOver))
      assert.match(reasons.find((one) => one.function === name && one.kind === "missing-lazy").reason, reason);

    const project = projectOf(program);
    const file = await saveProfile(tried, project);
    const checked = cliJson(["report", file], { cwd: project }).findings.filter(({ id }) => fixes.includes(id));
    assert.deepEqual(
      checked.map((finding) => finding.checked),
      fixes.map(() => "compiled"),
    );
    const patch = cli(["fix", file], { cwd: project }).stdout;
    assert.match(patch, adds);
    for (const id of fixes) await tried.evaluate(async (given) => void (await ElmImpact.tryFix(given)), id);

    const plain = await suite.open(wastePage(program, { ...setting, tag: "" }));
    const patched = await suite.open(patchedPage(suite.site, program, patch, project, null));
    for (const page of [plain, patched]) await act(page, 4);
    await useAtRandom({ plain, tried, patched }, SEED, STEPS);
  });
}
