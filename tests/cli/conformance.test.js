/** Other profilers' sample files, with the values that those profilers give. ELM_IMPACT_SAMPLES names their folder. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { cli, cliJson } from "../support/cli.js";
import { named } from "../support/suite.js";

const folder = process.env.ELM_IMPACT_SAMPLES;
const sample = (name) => path.join(folder, name);

/** Where docs/files.md states a policy that differs from speedscope's: our stacks, with their lengths. */
const OUR_POLICY = {
  "trace-event/invalid-x-nesting.json": [
    [
      ["alpha", 5],
      ["alpha;beta", 5],
    ],
  ],
  "trace-event/mismatched-name.json": [[["alpha", 10]]],
};
const NANOSECONDS = { µs: 1e3, ms: 1e6, s: 1e9, "": 1 };

/** Each thread's stacks in time order, from our export in speedscope's format. */
function stacksOf(file) {
  const { profiles, shared } = JSON.parse(cli(["convert", file, "--to", "speedscope"]).stdout);
  return profiles.map(({ events }) => {
    const open = [];
    return events.flatMap(({ type, frame, at }, i) => {
      const held = open.length > 0 && at > events[i - 1].at ? [[open.join(";"), at - events[i - 1].at]] : [];
      if (type === "O") open.push(shared.frames[frame].name);
      else open.pop();
      return held;
    });
  });
}

function checkStacks(name, { profiles }) {
  // speedscope adds an event's arguments to its name, and prints three digits or so.
  const parse = (line) => {
    const [, stack, amount, unit] = /^(.*) ([\d.]+)(\D*)$/.exec(line);
    return [stack.replace(/ \{.*?\}/g, ""), amount * NANOSECONDS[unit], 0.005 * NANOSECONDS[unit]];
  };
  const theirs = profiles
    .map((one) => one.stacks_in_time_order.map(parse).filter(([stack]) => stack))
    .filter((stacks) => stacks.length > 0);
  const expected =
    OUR_POLICY[name]?.map((stacks) => stacks.map(([stack, length]) => [stack, length * 1e3, 0])) ?? theirs;
  const ours = stacksOf(sample(name));
  // A sample whose node is not declared, or whose parent is not, lands elsewhere: only the total is the same.
  if (name.includes("chrome141"))
    return assert.equal(
      ours[0].reduce((sum, [, length]) => sum + length, 0),
      profiles[0].sum_self * 1e3,
    );
  assert.deepEqual(
    ours.map((stacks) => stacks.map(([stack]) => stack)),
    expected.map((stacks) => stacks.map(([stack]) => stack)),
  );
  expected.forEach((stacks, i) =>
    stacks.forEach(([, length, slack], j) =>
      assert.ok(Math.abs(ours[i][j][1] - length) <= slack, `${ours[i][j]} is not ${length}`),
    ),
  );
}

function checkTotals(name, { self_total: totals, unit }) {
  const { functions } = cliJson(["report", sample(name)]);
  const scale = unit === "seconds" ? 1000 : 1;
  assert.deepEqual(
    Object.fromEntries(functions.map((one) => [one.name, [one.self / scale, one.total / scale]])),
    totals,
  );
}

function checkCurves(name, expected) {
  const [point] = cliJson(["report", sample(name)]).points;
  const plots = (least) => point.impacts.filter(({ curve }) => curve.length >= least);
  assert.deepEqual([plots(5).length, plots(10).length], [expected.plots_min_points_5, expected.plots_min_points_10]);
  if (plots(5).length === 0) assert.match(point.caveats.join(), /more than twice as slow/);
  const rounded = (gain) => Math.round(gain * 1e7) + 0;
  assert.deepEqual(
    plots(10)
      .slice(0, 3)
      .map((impact) => [impact.function, impact.curve.map(({ speedup, gain }) => [speedup, rounded(gain)])]),
    expected.top3_by_impact_min_points_10.map(({ line, curve }) => [
      line,
      curve.map(([speedup, gain]) => [speedup, rounded(gain)]),
    ]),
  );
}

describe("sample files", { skip: !folder && "ELM_IMPACT_SAMPLES is not set" }, () => {
  for (const [name, { independent, speedscope_snapshot: snapshot }] of Object.entries(
    JSON.parse(readFileSync(sample("expected.json"))).files,
  )) {
    test(name, () => {
      if (independent.invalid)
        return assert.match(cli(["report", sample(name)]).stderr, /In profile 1, .*(never closed|not on top)/);
      if (name.startsWith("coz/")) return checkCurves(name, independent);
      const totals = independent.profiles?.[0] ?? independent;
      if (totals.self_total) checkTotals(name, totals);
      if (snapshot) checkStacks(name, snapshot);
    });
  }

  test("the worked diff", () => {
    const diff = cliJson(["diff", sample("diff/old.json"), sample("diff/new.json")]);
    assert.deepEqual([diff.before, diff.after], [1001, 1185]);
    for (const boxes of [diff.merged, diff.inOrder]) {
      const verdicts = {
        init: "slower",
        input: "same",
        output: "same",
        migration: "same",
        nested: "faster",
        postprocessing: "slower",
      };
      for (const name in verdicts) assert.equal(named(boxes, name).verdict, verdicts[name], name);
      for (const name of ["reticulating splines", "read char", "write char"])
        assert.equal(named(boxes, name).before, 0);
      assert.equal(Math.round(named(boxes, "postprocessing").change * 10), 11);
    }
  });
});
