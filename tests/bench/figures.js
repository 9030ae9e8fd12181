/** Interleaved runs, and how their figures are summed up and printed. */

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const mean = (values) => sum(values) / values.length;

export function quantile(values, share) {
  const sorted = values.toSorted((a, b) => a - b);
  const at = share * (sorted.length - 1);
  return sorted[Math.floor(at)] + (at % 1) * (sorted[Math.ceil(at)] - sorted[Math.floor(at)]);
}
export const median = (values) => quantile(values, 0.5);

/** The median, with the quartiles as its spread. */
export function spread(values, unit = "", digits = 2) {
  const [low, middle, high] = [0.25, 0.5, 0.75].map((share) => quantile(values, share).toFixed(digits));
  return `${middle}${unit} (${low}–${high})`;
}

/** Calls each runner once a round, in an order that rotates, and returns each one's results. */
export async function interleave(runners, rounds) {
  const names = Object.keys(runners);
  const results = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const turn of names.keys()) {
      const name = names[(turn + round) % names.length];
      results[name].push(await runners[name](round));
    }
  }
  return results;
}

/** Round by round, so that the machine's drift cancels. */
export const ratios = (values, baseline) => values.map((value, round) => value / baseline[round]);

/** The geometric mean of some ratios, without the tenth at each end, and half the width of its 95% interval. */
export function ratioInterval(values) {
  const logs = values.map(Math.log).sort((a, b) => a - b);
  const cut = Math.floor(logs.length / 10);
  const kept = logs.slice(cut, logs.length - cut);
  // The error of a trimmed mean follows from the variance with the cut values drawn in to the ends.
  const drawnIn = logs.map((value) => Math.min(Math.max(value, kept[0]), kept.at(-1)));
  const squares = sum(drawnIn.map((value) => (value - mean(drawnIn)) ** 2));
  const studentsT = 1.96 + 2.4 / (kept.length - 1) + 3.2 / (kept.length - 1) ** 2;
  const ratio = Math.exp(mean(kept));
  return { ratio, margin: ratio * studentsT * Math.sqrt(squares / (kept.length * (kept.length - 1))) };
}

export function timed(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

export const verdict = (value, most) => `target ${most}: ${value <= most ? "met" : "MISSED"}`;

export function printTable(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => String(row[column] ?? "").length)));
  for (const row of rows) console.log(row.map((cell, column) => String(cell).padEnd(widths[column] ?? 0)).join("  "));
}

/** The megabytes of JavaScript's heap and buffers, after a collection. */
export async function heapOf(devtools) {
  await devtools.send("HeapProfiler.collectGarbage");
  const { usedSize, backingStorageSize } = await devtools.send("Runtime.getHeapUsage");
  return (usedSize + backingStorageSize) / 2 ** 20;
}
