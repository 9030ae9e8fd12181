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
