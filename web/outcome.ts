/** When a fix is switched on, sets what the profiler predicted beside what happens. */
import type { ElmImpact, Point, Report } from "../js-bridge/protocol/types.ts";

declare const ElmImpact: ElmImpact;

interface Fix {
  point: string;
  function: string;
  /** What the visitor does to reach the point. */
  action: string;
}

const LOAD = { point: "Report.Requested → Report.Arrived", action: "Load the report" };
const FIXES: Record<string, Fix> = {
  keys: { point: "Search.Typed", function: "Scene.Search.alphabetical", action: "Type something" },
  grid: { point: "frames", function: "Scene.Swarm.neighbours", action: "Let the swarm run" },
  glossary: { ...LOAD, function: "Scene.Report.glossary" },
  totals: { ...LOAD, function: "Scene.Report.totals" },
};
const NO_PREDICTION = "There is no prediction for this yet. Switch the fix off, and try the slow version first.";
const REFRESH_MS = 700;

interface Reading {
  point: Point;
  msPerCall: number;
}

const outcome = document.querySelector<HTMLElement>("#outcome")!;
let refresh: number | undefined;
let fixIsOn = false;
/** The latest recording of this scene with no fix on, from which every prediction for it is made. */
let unfixed: Report | undefined;

export function say(text: string): void {
  outcome.textContent = text;
  outcome.hidden = text === "";
}

/** Of the recording, and with its point as it is named while a fix is being tried. An opened file is not this page's. */
async function report({ point }: Fix): Promise<Report | undefined> {
  if (ElmImpact.overlay().showsFile) return undefined;
  const { fixesLabel } = await ElmImpact.report({ points: [] });
  const recorded = await ElmImpact.report({ points: [point, `${point} (${fixesLabel ?? ""})`], top: 100 });
  return { ...recorded, points: recorded.points.filter(({ visits }) => visits > 0).slice(-1) };
}

function read(fix: Fix, { points, functions }: Report): Reading | undefined {
  const totals = functions.find(({ name }) => name === fix.function);
  return points[0] && totals?.calls ? { point: points[0], msPerCall: totals.total / totals.calls } : undefined;
}

/** The curve is from before the fix. All that is taken from after it is how much faster the function became. */
function compare(fix: Fix, before: Reading, after: Reading): string {
  const speedup = Math.max(0, 1 - after.msPerCall / before.msPerCall);
  const curve = before.point.impacts.find((impact) => impact.function === fix.function)?.curve ?? [];
  const gain = curve[Math.round(speedup * (curve.length - 1))]?.gain ?? 0;
  const show = (ms: number): string =>
    before.point.kind === "throughput" ? `${Math.round(1000 / ms)}\u00a0fps` : `${Math.round(ms)}\u00a0ms`;
  return (
    `The fix removed ${Math.round(speedup * 100)}% of ${fix.function}. For that, the curve predicted ` +
    `${show(before.point.meanMs * (1 - gain))} instead of ${show(before.point.meanMs)}. Measured now: ${show(after.point.meanMs)}.`
  );
}

function startOver(): void {
  clearInterval(refresh);
  refresh = undefined;
  ElmImpact.clear();
  say("");
}

export async function onSwitch(name: string, on: boolean): Promise<void> {
  const fix = FIXES[name]!;
  const wasFixed = fixIsOn;
  fixIsOn = on;
  const recorded = wasFixed ? undefined : await report(fix);
  if (recorded && read(fix, recorded)) unfixed = recorded;
  startOver();
  if (!on) return;
  const before = unfixed && read(fix, unfixed);
  if (!before) return say(NO_PREDICTION);
  say(`${fix.action} again, to see whether the prediction comes true.`);
  const timer = (refresh = window.setInterval(() => {
    void report(fix).then((now) => {
      const after = now && read(fix, now);
      if (after && refresh === timer) say(compare(fix, before, after));
    });
  }, REFRESH_MS));
}

export function onSceneChanged(fixed: boolean): void {
  fixIsOn = fixed;
  unfixed = undefined;
  startOver();
  if (fixed) say(NO_PREDICTION);
}
