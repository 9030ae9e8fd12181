/** When a fix is switched on, sets what the profiler predicted beside what happens. */
import type { ElmImpact, Point } from "../js-bridge/protocol/types.ts";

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
const REFRESH_MS = 700;

interface Reading {
  point: Point;
  msPerCall: number;
}

const outcome = document.querySelector<HTMLElement>("#outcome")!;
let refresh: number | undefined;
let fixIsOn = false;

export function say(text: string): void {
  outcome.textContent = text;
  outcome.hidden = text === "";
}

async function read(fix: Fix): Promise<Reading | undefined> {
  const { points, functions } = await ElmImpact.report({ points: [fix.point], top: 100 });
  const totals = functions.find(({ name }) => name === fix.function);
  return points[0] && totals?.calls ? { point: points[0], msPerCall: totals.total / totals.calls } : undefined;
}

/** The curve is from before the fix. All that is taken from after it is how much faster the function became. */
function compare(fix: Fix, before: Reading, after: Reading): string {
  const speedup = Math.max(0, 1 - after.msPerCall / before.msPerCall);
  const curve = before.point.impacts.find((impact) => impact.function === fix.function)?.curve ?? [];
  const gain = curve[Math.round(speedup * (curve.length - 1))]?.gain ?? 0;
  const show = (ms: number): string =>
    before.point.kind === "throughput" ? `${Math.round(1000 / ms)} fps` : `${Math.round(ms)} ms`;
  return (
    `The fix removed ${Math.round(speedup * 100)}% of ${fix.function}. For that, the curve predicted ` +
    `${show(before.point.meanMs * (1 - gain))} instead of ${show(before.point.meanMs)}. Measured now: ${show(after.point.meanMs)}.`
  );
}

function startOver(): void {
  clearInterval(refresh);
  ElmImpact.clear();
  say("");
}

export async function onSwitch(name: string, on: boolean): Promise<void> {
  const fix = FIXES[name]!;
  const unfixed = !fixIsOn;
  fixIsOn = on;
  const before = on && unfixed ? await read(fix) : undefined;
  startOver();
  if (!on) return;
  if (!before) return say(`There is no prediction yet. Switch the fix off, and try the slow version first.`);
  say(`${fix.action} again, to see whether the prediction comes true.`);
  const timer = (refresh = window.setInterval(() => {
    void read(fix).then((after) => after && refresh === timer && fixIsOn && say(compare(fix, before, after)));
  }, REFRESH_MS));
}

export function onSceneOpened(): void {
  fixIsOn = false;
  startOver();
}
