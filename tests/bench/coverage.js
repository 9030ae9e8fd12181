/** How often the interval of a curve, or of Verify, holds the true gain. `Grains.small` is a quarter of its message's work. */
import { appPage } from "../support/site.js";
import { CAPTURES } from "../support/suite.js";
import { median, printTable } from "./figures.js";

const TRUE_GAIN = 0.25;
const LOADS = 10;
const VISITS = 12;
const TURNS_IN_VISIT = 2e6;
const CASES = [{ turns: 50 }, { turns: 500 }, { turns: 50_000 }, { turns: 50_000, verified: true }];

async function gainOfSmall(turns, times, visits, verified) {
  for (let i = -2; i < visits; i++) {
    if (i === 0) ElmImpact.clear();
    app.ports.run.send([times, turns]);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  const { points } = await ElmImpact.report();
  if (verified) {
    const verdict = await ElmImpact.verify({ point: points[0].name, function: "Grains.small", speedup: 1 });
    return { ...verdict, gain: verdict.measured };
  }
  return points[0].impacts.find((one) => one.function === "Grains.small")?.curve[20] ?? { gain: 0, low: 0, high: 0 };
}

export default async function ({ open }) {
  const rows = [["Turns in a call", "Capture", "Gains", "Median margin", "Intervals that hold 25%"]];
  const percent = (share) => (100 * share).toFixed(1);
  for (const { turns, verified } of CASES) {
    for (const { capture, isolated } of CAPTURES) {
      const results = [];
      for (let load = 0; load < LOADS; load++) {
        const page = await open(appPage("Grains"), { isolated });
        results.push(await page.evaluate(gainOfSmall, turns, TURNS_IN_VISIT / turns, VISITS, verified));
        await page.close();
      }
      const gains = results.map(({ gain }) => gain);
      const held = results.filter(({ low, high }) => low <= TRUE_GAIN && TRUE_GAIN <= high).length;
      const margin = median(results.map(({ gain, low }) => gain - low));
      rows.push([
        verified ? `${turns}, Verify` : turns,
        capture,
        `${percent(Math.min(...gains))}–${percent(Math.max(...gains))}`,
        `±${percent(margin)}`,
        `${held} of ${LOADS}`,
      ]);
    }
  }
  printTable(rows);
}
